#include "ur.h"

const char *ur_message(ur_error error) {
  switch (error) {
    case UR_OK: return "no error";
    case UR_NO_ENGINE: return "there is no engine: the variant is not built in, or memory is short";
    case UR_NULL_ARGUMENT: return "an argument is NULL";
    case UR_BAD_KEY: return "the key is no position of this variant";
    case UR_BAD_SQUARE: return "a square is not on this variant's path";
    case UR_BAD_PIECES: return "a side has too many pieces, or a negative number of them";
    case UR_TILE_TAKEN: return "two pieces are on one tile";
    case UR_BOTH_WON: return "both sides have every piece home, but the game ends when the first does";
    case UR_BAD_TURN: return "the turn must be light's or dark's";
    case UR_BAD_ROLL: return "that roll is impossible with this variant's dice";
    case UR_MUST_ROLL: return "the side whose turn it is must roll before moving";
    case UR_GAME_OVER: return "the game is over";
    case UR_ILLEGAL_MOVE: return "the move is illegal here";
    case UR_BAD_DEPTH: return "depth must be from 1 to 32, or zero for a win chance before the roll";
    case UR_BAD_SECONDS: return "seconds must be a finite number above 0";
    case UR_BAD_LEVEL: return "level must be from 1 to 10";
    case UR_OPTIONS_CLASH: return "level and selective are only for the best move, and a level sets its own search";
  }
  return "unknown error";
}
