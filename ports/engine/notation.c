/* Positions as text, as ur/rules/notation.py has them. */
#include <string.h>

#include "private.h"
#include "text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

ur_error ur_notation(const ur_engine *engine, ur_key key, char text[UR_MAX_TEXT]) {
  ur_position position;
  const ur_error error = ur_position_of(engine, key, text ? &position : NULL);
  if (error) return error;
  text = put(text, ur_variant_of(engine)->name);
  for (int side = UR_LIGHT; side <= UR_DARK; side++) {
    const ur_pieces *pieces = &position.sides[side];
    text = put(text, side == UR_LIGHT ? " " : "/");
    for (int at = 0; at < pieces->count; at++) text = put_number(text, at ? "," : "", pieces->squares[at]);
    if (pieces->home) text = put_number(text, "+", pieces->home);
    if (!pieces->count && !pieces->home) text = put(text, "0");
  }
  text = put(text, position.turn == UR_LIGHT ? " light" : " dark");
  if (position.roll != UR_NO_ROLL) put_number(text, " ", position.roll);
  return UR_OK;
}

/* Takes the variant's name, if there is one. It ends at the first space that is not beside a comma or an equals sign,
since "rosettes=4 +1/0" has a piece at home. */
static ur_error take_name(const char **at, const Variant *own) {
  char name[UR_MAX_TEXT] = "";
  Variant named;
  const char *next = past_spaces(*at);
  if (lowered(next[0]) < 'a' || lowered(next[1]) < 'a') return UR_OK; /* A tile has a digit after its letter. */
  for (int length = 0; *next && !is_space(*next); length++) {
    if (length == UR_MAX_TEXT - 1) return UR_BAD_NOTATION;
    name[length] = *next++;
    const char *ahead = past_spaces(next);
    if (name[length] == ',' || name[length] == '=' || *ahead == ',' || *ahead == '=') next = ahead;
  }
  *at = next;
  if (ur_read_name(name, &named)) return UR_BAD_NOTATION;
  return strcmp(named.name, own->name) ? UR_OTHER_VARIANT : UR_OK;
}

/* Takes a square's number, or its tile. */
static ur_error take_square(const char **at, const Path *path, int side, int *square) {
  const char *start = *at;
  int found = 0;
  if (take_number(at, 2, square)) return UR_OK;
  for (int index = 0; index < path->length; index++) {
    const char *next = start;
    if (take(&next, path->tiles[side][index]) && !is_digit(*next)) *at = next, *square = index + 1, found++;
  }
  if (found == 1) return UR_OK;
  return found || take(at, "a") || take(at, "b") || take(at, "c") ? UR_BAD_TILE : UR_BAD_NOTATION;
}

static ur_error take_side(const char **at, const Path *path, int side, ur_pieces *pieces) {
  if (*past_spaces(*at) != '+') {
    do {
      if (pieces->count == UR_MAX_PIECES) return UR_BAD_PIECES;
      const ur_error error = take_square(at, path, side, &pieces->squares[pieces->count++]);
      if (error) return error;
    } while (take(at, ","));
  }
  return take(at, "+") && !take_number(at, 2, &pieces->home) ? UR_BAD_NOTATION : UR_OK;
}

ur_error ur_parse(const ur_engine *engine, const char *text, ur_key *key) {
  if (!engine) return UR_NO_ENGINE;
  if (!text || !key) return UR_NULL_ARGUMENT;
  const Variant *variant = ur_variant_of(engine);
  ur_position position = {.roll = UR_NO_ROLL};
  take(&text, BYTE_ORDER_MARK);
  ur_error error = take_name(&text, variant);
  if (!error) error = take_side(&text, variant->path, UR_LIGHT, &position.sides[UR_LIGHT]);
  if (!error && !take(&text, "/")) error = UR_BAD_NOTATION;
  if (!error) error = take_side(&text, variant->path, UR_DARK, &position.sides[UR_DARK]);
  if (error) return error;
  if (!is_space(*text)) return UR_BAD_NOTATION;
  position.turn = take(&text, "dark") || take(&text, "d") ? UR_DARK : UR_LIGHT;
  if (position.turn == UR_LIGHT && !take(&text, "light") && !take(&text, "l")) return UR_BAD_NOTATION;
  take_number(&text, 2, &position.roll);
  return *past_spaces(text) ? UR_BAD_NOTATION : ur_key_of(engine, &position, key);
}
