/* Reads a variant's name, and writes its canonical one, by the table of ur/rules/settings.py. */
#include "private.h"
#include "text.h"

typedef struct {
  const char *word; /* NULL ends a list */
  Value value;
} Word;

typedef struct {
  enum { CHOICE, NUMBER, DICE, SWITCH, SQUARES, ROLLS } kind;
  int low, high;
  const Word *words; /* the values that have names; of several names, the first is canonical */
  const char *refusal;
} Setting;

/* The lists of Words PRESET_NAMES and SETTING_NAMES, which give indices into PRESETS and SETTINGS; and PATHS. */
#include "tables.h"

/* Takes a whole word of the list. */
static int take_word(const char **at, const Word *words, Value *value) {
  for (; words->word; words++) {
    const char *next = *at;
    if (take(&next, words->word) && (!*(next = past_spaces(next)) || *next == ',' || *next == '=')) {
      *at = next, *value = words->value;
      return 1;
    }
  }
  return 0;
}

static int weight(Value dice, int roll) { return dice >> WEIGHT_BITS * roll & ((1 << WEIGHT_BITS) - 1); }

static int gcd(int one, int other) { return other ? gcd(other, one % other) : one; }

/* Takes weights such as 1-2-0-3, in their lowest terms. */
static int take_weights(const char **at, Value *dice) {
  int roll = 0, number, throws = 0, divisor = 0;
  do {
    if (roll > UR_MAX_ROLL || !take_number(at, 9, &number) || (throws += number) > MAX_THROWS) return 0;
    *dice |= (Value)number << WEIGHT_BITS * roll++;
    divisor = gcd(divisor, number);
  } while (take(at, "-"));
  if (!(*dice >> WEIGHT_BITS)) return 0;
  *dice /= divisor; /* It divides every weight, so nothing carries between them. */
  return 1;
}

static int take_value(const char **at, const Setting *setting, Value *value) {
  int number;
  if (take_word(at, setting->words, value)) return 1;
  if (setting->kind == CHOICE || setting->kind == SWITCH) return 0;
  *value = 0;
  if (setting->kind == DICE) return take_weights(at, value);
  do {
    if (!take_number(at, 9, &number) || number < setting->low || number > setting->high) return 0;
    *value |= setting->kind == NUMBER ? (Value)number : (Value)1 << number;
  } while (setting->kind != NUMBER && take(at, "+"));
  return 1;
}

static char *put_value(char *to, const Setting *setting, Value value) {
  for (const Word *word = setting->words; word->word; word++) {
    if (word->value == value) return put(to, word->word);
  }
  if (setting->kind == NUMBER) return put_number(to, "", value);
  const char *start = to;
  for (int at = 0; value; at++, value >>= setting->kind == DICE ? WEIGHT_BITS : 1) {
    if (setting->kind == DICE) to = put_number(to, at ? "-" : "", weight(value, 0));
    else if (value & 1) to = put_number(to, to > start ? "+" : "", at);
  }
  return to;
}

/* The preset that needs the fewest changes (the first of several), and those changes. */
static void put_name(char *to, const Settings *settings) {
  int nearest = 0, fewest = TOTAL_SETTINGS + 1;
  for (int preset = 0; PRESET_NAMES[preset].word; preset++) {
    int changes = 0;
    for (int at = 0; at < TOTAL_SETTINGS; at++) changes += settings->values[at] != PRESETS[preset].values[at];
    if (changes < fewest) nearest = preset, fewest = changes;
  }
  to = put(to, PRESET_NAMES[nearest].word);
  for (int at = 0; at < TOTAL_SETTINGS; at++) {
    if (settings->values[at] == PRESETS[nearest].values[at]) continue;
    to = put(put(put(to, ","), SETTING_NAMES[at].word), "=");
    to = put_value(to, &SETTINGS[at], settings->values[at]);
  }
}

/* Gives each setting its one spelling and refuses those that make no game together, as `checked` does in Python. */
static const char *complete(Variant *variant) {
  Settings *settings = &variant->settings;
  const Path *path = variant->path = &PATHS[settings->path];
  for (int at = 0; at < TOTAL_SETTINGS; at++) {
    const Value listed = settings->values[at];
    if (SETTINGS[at].kind != SQUARES || listed == IMPLIED) continue;
    if (listed >> path->length > 1) return SETTINGS[at].refusal;
    for (int square = 1; square <= path->length; square++) {
      if (listed >> square & 1) settings->values[at] |= path->same[square];
    }
  }
  int throws = 0;
  Value moving = 0;
  for (int roll = 0; roll <= UR_MAX_ROLL; roll++) throws += weight(settings->dice, roll);
  const int scale = 16 % throws ? 1 : 16 / throws; /* The odds are sixteenths where they can be. */
  for (int roll = 0; roll <= UR_MAX_ROLL; roll++) {
    variant->odds[roll] = scale * weight(settings->dice, roll);
    if (roll && variant->odds[roll]) moving |= 1 << roll;
  }
  if (settings->exact_exit && !variant->odds[1]) {
    return "these dice never roll 1, so a piece on the last square could not leave: add exact_exit=no";
  }
  settings->repeat_rolls &= moving;
  settings->entry_rolls &= moving; /* IMPLIED has every bit. */
  if (!settings->entry_rolls) return "no piece could ever enter: entry_rolls needs a roll, above 0, that the dice give";
  if (settings->rosettes == IMPLIED) settings->rosettes = path->rosettes;
  settings->safe_squares &= path->shared & ~(settings->safe_rosettes ? settings->rosettes : 0);

  Settings named = *settings;
  if (named.rosettes == path->rosettes) named.rosettes = IMPLIED;
  if (named.entry_rolls == moving) named.entry_rolls = IMPLIED;
  put_name(variant->name, &named);
  return 0;
}

const char *ur_read_name(const char *name, Variant *variant) {
  Value index, changed = 0;
  if (!name || !take_word(&name, PRESET_NAMES, &index) || *name == '=') return UNKNOWN_VARIANT;
  variant->settings = PRESETS[index];
  while (take(&name, ",")) {
    if (!take_word(&name, SETTING_NAMES, &index) || !take(&name, "=")) return UNKNOWN_SETTING;
    if (changed >> index & 1) return "the variant sets one setting twice";
    changed |= (Value)1 << index;
    const int taken = take_value(&name, &SETTINGS[index], &variant->settings.values[index]);
    name = past_spaces(name);
    if (!taken || (*name && *name != ',')) return SETTINGS[index].refusal;
  }
  return complete(variant);
}
