#include "ur.h"

const char *ur_version(void) { return UR_VERSION; }

const char *ur_message(ur_error error) {
  switch (error) {
    case UR_OK: return "no error";
    case UR_NO_ENGINE: return "there is no engine: the name was wrong or memory was short, and ur_open_with says which";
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
    case UR_BAD_SIDE: return "a side must be light or dark";
    case UR_BAD_NOTATION:
      return "that is not a position: write the variant, light's squares / dark's squares (0 for none, +N for pieces "
             "home), the side to move and any roll, as in 'finkel 2,8+1/5 dark 3'";
    case UR_BAD_TILE: return "a tile is not on its side's path, or is on it twice: write the square's number";
    case UR_OTHER_VARIANT: return "the position names other rules than this game's";
    case UR_NO_PERFECT_MOVES: return "perfect moves need the net, and the rules of a preset or those with fewer pieces";
  }
  return "unknown error";
}
