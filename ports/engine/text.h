/* Reading and writing text, without the C library, which WebAssembly lacks. A reader that succeeds moves `at` past what
it took, and the spaces before that. A writer ends the text, and returns that end. */
#ifndef UR_TEXT_H
#define UR_TEXT_H

static inline int is_digit(char c) { return '0' <= c && c <= '9'; }

static inline int is_space(char c) { return c == ' ' || ('\t' <= c && c <= '\r'); }

static inline char lowered(char c) { return 'A' <= c && c <= 'Z' ? c - 'A' + 'a' : c; }

static inline const char *past_spaces(const char *at) {
  while (is_space(*at)) at++;
  return at;
}

/* Takes `word` in any letter case. A hyphen serves for an underscore. */
static inline int take(const char **at, const char *word) {
  const char *next = past_spaces(*at);
  for (; *word; word++, next++) {
    if (lowered(*next) != lowered(*word) && !(*next == '-' && *word == '_')) return 0;
  }
  *at = next;
  return 1;
}

/* Takes a number of at most so many digits, which are up to 9. */
static inline int take_number(const char **at, int digits, int *number) {
  const char *next = past_spaces(*at);
  if (!is_digit(*next)) return 0;
  for (*number = 0; is_digit(*next); next++) {
    if (!digits--) return 0;
    *number = 10 * *number + (*next - '0');
  }
  *at = next;
  return 1;
}

static inline char *put(char *to, const char *text) {
  while ((*to = *text++)) to++;
  return to;
}

static inline char *put_number(char *to, const char *before, int number) {
  to = number > 9 ? put_number(to, before, number / 10) : put(to, before);
  return put(to, (char[]){'0' + number % 10, 0});
}

#endif
