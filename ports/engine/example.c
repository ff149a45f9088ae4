/* A whole game: the engine as light, against level 3 as dark.

   cc example.c -I dist/libur/include dist/libur/lib/libur.a -o example && ./example finkel */
#include <stdio.h>
#include <stdlib.h>
#include <ur.h>

static void check(ur_error error) {
  if (error == UR_OK) return;
  fprintf(stderr, "%s\n", ur_message(error));
  exit(1);
}

int main(int argc, char **argv) {
  static const char *const names[] = {"light", "dark"};
  static ur_options players[2]; /* all at their defaults */
  ur_engine *engine = ur_open(argc > 1 ? argv[1] : "finkel");
  ur_random dice = ur_seed(1), whims = ur_seed(2);
  ur_position position;
  ur_key key;
  players[UR_DARK].level = 3;
  players[UR_DARK].random = &whims;

  check(ur_start(engine, &key));
  check(ur_position_of(engine, key, &position));
  while (position.winner == UR_NOBODY) {
    int roll;
    ur_move move;
    check(ur_roll(engine, &dice, &roll));
    check(ur_with_roll(engine, key, roll, &key));
    check(ur_best_move(engine, key, &players[position.turn], &move));
    printf("%s rolls %d: %d-%d\n", names[position.turn], roll, move.src, move.dst);
    check(ur_play(engine, key, move, &key));
    check(ur_position_of(engine, key, &position));
  }
  printf("%s wins\n", names[position.winner]);
  ur_close(engine);
  return 0;
}
