/* A sweep over blocks, written once for any `real`. A panel_*.h comes first, and defines a panel's row as VECS values
of the type `vec`. Every build does the same sums in the same order, so all give the same bits.

Blocks are packed in memory, so a panel's row may run on into the next. Those extra columns are worked on like the
others, and then dropped. */

#define AT(row) ((row) * VECS + part)
#define EACH_PART for (int part = 0; part < VECS; part++)
#define EACH_ROW UNROLLED for (int row = 0; row < ROWS[spare]; row++)
#define PACKED(block, row, columns) LOAD((block) + (row) * (size_t)(columns) + part)

/* Where one side's moves lead from an arrangement. */
typedef struct {
  const real* block;
  int columns, roll;
} NAME(Exit);

typedef struct {
  const BlockGroup* group;
  real *ended, *again; /* its own blocks; `again` is NULL if nothing reads it */
  int exits;
  NAME(Exit) exit[MAX_EXITS]; /* the first four are from the entry squares */
} NAME(Plan);

/* One side's blocks while it is updated, by panel. */
typedef struct {
  vec best[2][4][16 * VECS]; /* by roll, the best of the moves that leave the block */
  vec ended[2][16 * VECS];
  vec again[2][16 * VECS];
  vec largest[VECS]; /* the largest change in each column so far */
  real boost;
} NAME(Work);

UR_INLINE real* NAME(block)(const Blocks* blocks, int rank) {
  return (real*)(blocks->first + (size_t)blocks->step * rank);
}

/* Finds the blocks that a side will need. */
UR_INLINE void NAME(plan)(const Sweep* sweep, const Lane* lane, int side, NAME(Plan)* restrict plan) {
  const LayerSide* layer = &sweep->sides[side];
  const LaneSide view = lane->sides[side];
  const BlockGroup* group = plan->group = &layer->groups[view.pieces][lane->sides[!side].pieces];
  const LaneMove* moves = sweep->moves + view.first_move;
  NAME(Exit)* exit = plan->exit;
  plan->ended = NAME(block)(&group->targets[0], view.rank);
  plan->again = view.on_rosette | layer->always_again ? NAME(block)(&group->targets[AGAIN], view.rank) : NULL;
  for (int at = 0; at < layer->tail_moves; at++) {
    const Blocks* blocks = &group->targets[TAIL + at];
    exit[4 + at] = (NAME(Exit)){NAME(block)(blocks, view.rank), blocks->columns, layer->tail_rolls[at]};
  }
  UNROLLED for (int at = 0; at < 4; at++) {
    const Blocks* blocks = &group->targets[moves[at].kind];
    exit[at] = (NAME(Exit)){NAME(block)(blocks, moves[at].rank), blocks->columns, at};
  }
  exit += 4 + layer->tail_moves;
  for (int at = 4; at < view.moves; at++) {
    const Blocks* blocks = &group->targets[moves[at].kind];
    *exit = (NAME(Exit)){NAME(block)(blocks, moves[at].rank), blocks->columns, moves[at].roll};
    exit += ~layer->blocked >> moves[at].kind & 1;
  }
  plan->exits = (int)(exit - plan->exit);
}

/* Starts to bring a plan's blocks into the cache. */
UR_INLINE void NAME(fetch)(const NAME(Plan)* plan) {
  const int size = plan->group->targets[0].step + 32;
  for (int line = 0; line < size; line += 64) {
    ur_prefetch((const char*)plan->ended + line);
    ur_prefetch((const char*)(plan->again ? plan->again : plan->ended) + line);
    for (int at = 0; at < plan->exits; at++) ur_prefetch((const char*)plan->exit[at].block + line);
  }
}

/* Fills in one panel of `best`, and of `ended` as it was. */
UR_INLINE void NAME(gather)(const int spare, const NAME(Plan)* restrict plan, int panel, NAME(Work)* restrict work) {
  const NAME(Exit)* exits = plan->exit;
  EACH_PART {
    EACH_ROW {
      work->ended[panel][AT(row)] = PACKED(plan->ended + panel * PANEL, row, plan->group->columns);
      UNROLLED for (int roll = 1; roll <= 4; roll++) {
        vec best = SPLAT(NO_WAY);
        int found = 0;
        UNROLLED for (int source = 5 - roll; source <= 4; source++) {
          const int piece = 1 << (source - 1);
          if (!(ENTRY_SQUARES[row] & piece)) continue;
          const NAME(Exit)* onto = &exits[source + roll - 5];
          const vec value = PACKED(onto->block + panel * PANEL, ENTRY_ROW[ENTRY_SQUARES[row] - piece], onto->columns);
          best = found++ ? MAX(best, value) : value;
        }
        work->best[panel][roll - 1][AT(row)] = best;
      }
    }
  }
  for (const NAME(Exit)* exit = exits + 4; exit < exits + plan->exits; exit++) {
    vec* restrict best = work->best[panel][exit->roll];
    const real* restrict block = exit->block + panel * PANEL;
    EACH_PART EACH_ROW best[AT(row)] = MAX(best[AT(row)], PACKED(block, row, exit->columns));
  }
}

/* Works out one panel of `again` from `best` and the moves within the block: on the entry squares, and passes. */
UR_INLINE void NAME(average)(const int spare, const Sweep* sweep, int panel, NAME(Work)* restrict work) {
  const vec rolls = SPLAT((real)sweep->entry_rolls), stops = SPLAT((real)!sweep->entry_rolls);
  const vec* ended = work->ended[panel];
  vec odds[5];
  for (int roll = 0; roll <= 4; roll++) odds[roll] = SPLAT((real)sweep->odds[roll]);
  EACH_PART {
    vec landed[16]; /* the value of a move to the last entry square, which always leads to a later row */
    UNROLLED for (int row = ROWS[spare] - 1; row >= 0; row--) {
      const int taken = ENTRY_SQUARES[row] << 1, sources = taken | (ENTRY_PIECES[row] < spare);
      vec total = MUL(odds[0], ended[AT(row)]);
      UNROLLED for (int roll = 1; roll <= 4; roll++) {
        vec best = work->best[panel][roll - 1][AT(row)];
        int found = 0;
        UNROLLED for (int source = 0; source + roll <= 4; source++) {
          if (!(sources >> source & 1) || taken >> (source + roll) & 1) continue;
          const int next = ENTRY_ROW[((taken & ~(1 << source)) | 1 << (source + roll)) >> 1];
          best = MAX(best, source + roll == 4 ? landed[next] : ended[AT(next)]);
          found = 1;
        }
        if (!found) best = UNLESS_NO_WAY(best, ended[AT(row)]);
        total = ADD(total, MUL(odds[roll], best));
      }
      work->again[panel][AT(row)] = total;
      landed[row] = ADD(MUL(rolls, total), MUL(stops, ended[AT(row)]));
    }
  }
}

/* Updates one panel of a side's `again`, and from it the other side's `ended`. */
UR_INLINE void NAME(turn)(const int spare, const Sweep* sweep, int panel, NAME(Work)* work, NAME(Work)* other) {
  const vec* again = work->again[panel];
  const int rows = ROWS[spare];
  NAME(average)(spare, sweep, panel, work);
  NAME(hand_over)(again, rows, other->ended[0] + panel * PANEL * VECS);
  if (rows > PANEL) NAME(hand_over)(again + PANEL * VECS, rows - PANEL, other->ended[1] + panel * PANEL * VECS);
}

/* Notes how far a panel of `ended` has moved, and moves it further by that times `boost`. */
UR_INLINE void NAME(measure)(const int spare, const NAME(Plan)* plan, int panel, NAME(Work)* restrict work) {
  static const real IN_USE[3 * PANEL] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  const int columns = plan->group->columns;
  const real* restrict old = plan->ended + panel * PANEL;
  const vec boost = SPLAT(work->boost);
  EACH_PART {
    const vec in_use = LOAD(IN_USE + 16 - columns + panel * PANEL + part);
    vec largest = SPLAT(0);
    EACH_ROW {
      const vec moved = SUB(work->ended[panel][AT(row)], PACKED(old, row, columns));
      work->ended[panel][AT(row)] = ADD(work->ended[panel][AT(row)], MUL(boost, moved));
      largest = MAX(largest, ABS(moved));
    }
    work->largest[part] = MAX(work->largest[part], MUL(in_use, largest));
  }
}

/* Each row overwrites the extra columns of the one before, and the first panel those of the second. */
UR_INLINE void NAME(pack)(const int spare, const vec (*panels)[16 * VECS], size_t columns, real* restrict block) {
  for (int panel = columns > PANEL; panel >= 0; panel--) {
    EACH_ROW EACH_PART STORE(block + row * columns + panel * PANEL + part, panels[panel][AT(row)]);
  }
}

/* With the spare pieces constant, so are the rows and all their moves. More than five behave like five. */
typedef struct {
  void (*load)(const NAME(Plan)*, NAME(Work)*);
  void (*turn)(const Sweep*, int, NAME(Work)*, NAME(Work)*);
  void (*store)(const NAME(Plan)*, NAME(Work)*);
} NAME(Steps);

#define EACH_PANEL(columns) for (int panel = 0; panel * PANEL < (columns); panel++)
#define STEPS_FOR(spare)                                                                                    \
  static void NAME(load_##spare)(const NAME(Plan)* plan, NAME(Work)* work) {                                \
    EACH_PANEL(plan->group->columns) NAME(gather)(spare, plan, panel, work);                                \
  }                                                                                                         \
  static void NAME(turn_##spare)(const Sweep* sweep, int columns, NAME(Work)* work, NAME(Work)* other) {    \
    EACH_PANEL(columns) NAME(turn)(spare, sweep, panel, work, other);                                       \
  }                                                                                                         \
  static void NAME(store_##spare)(const NAME(Plan)* plan, NAME(Work)* work) {                               \
    EACH_PANEL(plan->group->columns) NAME(measure)(spare, plan, panel, work);                               \
    NAME(pack)(spare, work->ended, plan->group->columns, plan->ended);                                      \
    if (plan->again) NAME(pack)(spare, work->again, plan->group->columns, plan->again);                     \
  }
#define STEPS(spare) {NAME(load_##spare), NAME(turn_##spare), NAME(store_##spare)}
STEPS_FOR(0) STEPS_FOR(1) STEPS_FOR(2) STEPS_FOR(3) STEPS_FOR(4) STEPS_FOR(5)
static const NAME(Steps) NAME(steps)[8] = {STEPS(0), STEPS(1), STEPS(2), STEPS(3),
                                           STEPS(4), STEPS(5), STEPS(5), STEPS(5)};

/* Updates both sides' blocks for each of `lanes` in turn, and gives the largest change. The two depend on each other,
so they take several turns while they are in the cache: that is cheap, and saves whole sweeps. */
static double NAME(sweep_lanes)(const Sweep* sweep, const Lane* lanes, size_t total, double boost) {
  NAME(Plan) plans[2][2];
  NAME(Work) work[2];
  for (int side = 0; side < 2; side++) {
    EACH_PART work[side].largest[part] = SPLAT(0);
    work[side].boost = (real)boost;
    NAME(plan)(sweep, lanes, side, &plans[0][side]);
  }
  for (size_t at = 0; at < total; at++) {
    const NAME(Plan)* plan = plans[at & 1];
    const NAME(Steps)* steps[2] = {&NAME(steps)[plan[0].group->spare], &NAME(steps)[plan[1].group->spare]};
    UNROLLED for (int side = 0; side < 2; side++) steps[side]->load(&plan[side], &work[side]);
    for (int round = 0; round < ROUNDS; round++) {
      if (round < 2 && at + 1 < total) {
        NAME(plan)(sweep, lanes + at + 1, round, &plans[~at & 1][round]);
        NAME(fetch)(&plans[~at & 1][round]);
      }
      steps[0]->turn(sweep, plan[0].group->columns, &work[0], &work[1]);
      steps[1]->turn(sweep, plan[1].group->columns, &work[1], &work[0]);
    }
    UNROLLED for (int side = 0; side < 2; side++) steps[side]->store(&plan[side], &work[side]);
  }
  real largest[PANEL], most = 0;
  EACH_PART STORE(largest + part, MAX(work[0].largest[part], work[1].largest[part]));
  for (int column = 0; column < PANEL; column++) most = largest[column] > most ? largest[column] : most;
  return most;
}

#undef real
#undef NAME
#undef vec
#undef VECS
#undef SPLAT
#undef LOAD
#undef STORE
#undef ADD
#undef SUB
#undef MUL
#undef MAX
#undef ABS
#undef UNLESS_NO_WAY
