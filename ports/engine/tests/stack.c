/* Runs the deepest searches on a thread with a stack of 128 kB, and prints how many bytes of it they used. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ur.h>

enum { SIZE = 128 * 1024, PAINT = 0xa5 };

static void *search(void *unused) {
  /* So few positions are left that a search of the greatest depth ends. */
  const char *names[] = {"quick", "finkel,dice=d6", "finkel,path=murray"};
  const char *endings[] = {"13+2/12+2 light 1", "10,13+5/12+6 light 1", "25+6/26+6 light 1"};
  for (int at = 0; at < 3; at++) {
    ur_engine *engine = ur_open(names[at]);
    ur_options deepest = {.depth = UR_MAX_DEPTH};
    ur_choice choices[UR_MAX_MOVES];
    ur_key key;
    int count;
    if (ur_parse(engine, endings[at], &key) || ur_analyse(engine, key, &deepest, choices, &count)) exit(1);
    ur_close(engine);
  }
  return unused;
}

int main(void) {
  unsigned char *stack = memset(aligned_alloc(4096, SIZE), PAINT, SIZE);
  pthread_attr_t attributes;
  pthread_t thread;
  int untouched = 0;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstack(&attributes, stack, SIZE) || pthread_create(&thread, &attributes, search, NULL)) return 1;
  pthread_join(thread, NULL);
  while (stack[untouched] == PAINT) untouched++;
  printf("%d\n", SIZE - untouched);
  return 0;
}
