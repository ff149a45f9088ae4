/* One Gauss-Seidel sweep of value iteration over blocks, which layout.h pictures. sweep_types.h includes this once for
each type `real`. Every build does the same sums in the same order, so all give the same bits.

For each arrangement in turn, and for both sides:

  plan     find its blocks and those that its moves lead to, and prefetch them
  load     copy `ended` into a Work; for each row and roll, take the best of the moves that leave the block
  update   a few Bellman updates, alternating sides, in which only the moves within the block change their values
  store    over-relax `ended`, note the largest change, and write the blocks back

Blocks are packed in memory, so the last panel of a row may run on into the next row. Those extra columns are computed
like the others, and then dropped. */

#define EACH_ROW UR_UNROLL for (int row = 0; row < ROWS[spare]; row++)
#define EACH_ROLL(top) UR_UNROLL for (int roll = 1; roll <= MAX_ROLL; roll++) if (roll <= 4 || roll <= (top))
#define PACKED(block, row, columns) V(load)((block) + panel * PANEL + (row) * (size_t)(columns))
#define IF_LEGAL(a, b) V(if_above)(a, V(splat)(ILLEGAL), a, b)

/* The block that a move leads to, when that is another block. */
typedef struct {
  const real* block;
  size_t columns;
} NAME(Exit);

/* The addresses that one side needs for one arrangement. */
typedef struct {
  const BlockGroup* group;
  real *ended, *again; /* its own blocks; `again` is NULL if nothing reads it */
  int exits;
  int one_update;             /* whether all its moves leave the block, so that more updates would change nothing */
  NAME(Exit) exit[MAX_EXITS]; /* in sets, as `LaneSide` has them, and then those of the tail */
  NAME(Exit) repeated[MAX_ROLL]; /* the first set again, for the rolls that repeat */
} NAME(Plan);

/* One side's blocks while it is updated, by panel. */
typedef struct {
  vec ended[16 / PANEL][16];
  vec again[16 / PANEL][16];
  vec best[16 / PANEL][16][MAX_ROLL]; /* by roll, the best of the moves that leave the block */
  vec odds[MAX_ROLL + 1], boost;
  vec largest;         /* the largest change in each column so far */
  const vec* onto[5];  /* by entry square, `again` if it gives another roll and otherwise `ended` */
  int top_roll, zeros; /* whether 0 is ever rolled */
  int no_entry, repeat_rolls;
} NAME(Work);

UR_INLINE real* NAME(block)(const Blocks* blocks, size_t rank) { return (real*)(blocks->first + blocks->step * rank); }

UR_INLINE NAME(Exit) NAME(exit_to)(const Blocks* blocks, const LaneMove* move) {
  return (NAME(Exit)){NAME(block)(blocks, move->rank[0] | move->rank[1] << 8), blocks->columns};
}

UR_INLINE void NAME(plan)(const Sweep* sweep, const Arrangement* arrangement, int side, NAME(Plan)* restrict plan) {
  const LayerSide* layer = &sweep->sides[side];
  const LaneSide view = arrangement->sides[side];
  const BlockGroup* group = plan->group = &layer->groups[view.pieces][arrangement->sides[!side].pieces];
  const LaneMove* moves = sweep->moves + view.first_move;
  const int top_roll = sweep->top_roll;
  NAME(Exit)* exit = plan->exit;
  plan->ended = NAME(block)(&group->targets[0], view.rank);
  plan->again = view.on_rosette | layer->always_again ? NAME(block)(&group->targets[AGAIN], view.rank) : NULL;
  plan->one_update = view.never_passes & !group->spare;
  if (sweep->repeat_rolls) {
    for (int at = 0; at < top_roll; at++) {
      plan->repeated[at] = NAME(exit_to)(&group->targets[moves[at].kind | AGAIN], moves + at);
    }
  }
  for (int set = 0; set <= view.pieces; set++) {
    EACH_ROLL(top_roll) {
      *exit++ = NAME(exit_to)(&group->targets[moves->kind], moves);
      moves++;
    }
  }
  for (int set = 0; set < layer->tail_sets; set++) {
    for (int roll = 0; roll < top_roll; roll++) {
      const Blocks* blocks = &group->targets[layer->tail_kinds[set][roll]];
      *exit++ = (NAME(Exit)){NAME(block)(blocks, view.rank), blocks->columns};
    }
  }
  plan->exits = (int)(exit - plan->exit);
}

/* Skips the first set of exits, those of the spare pieces, whose blocks were swept a moment ago. */
UR_INLINE void NAME(prefetch)(const NAME(Plan)* plan, int top_roll) {
  const int size = plan->group->targets[0].step + 32;
  for (int line = 0; line < size; line += 64) {
    ur_prefetch((const char*)plan->ended + line);
    ur_prefetch((const char*)(plan->again ? plan->again : plan->ended) + line);
    for (const NAME(Exit)* set = plan->exit + top_roll; set < plan->exit + plan->exits; set += top_roll) {
      EACH_ROLL(top_roll) ur_prefetch((const char*)set[roll - 1].block + line);
    }
  }
}

/* Fills in one panel of `best` for a roll: first from the spare pieces that reach the lane, then from the others. */
UR_INLINE void NAME(best_exits)(const int spare, const int by_roll, const int roll, const NAME(Plan)* plan, int panel,
                                NAME(Work)* work) {
  const NAME(Exit)* onto_lane = by_roll && work->repeat_rolls >> roll & 1 ? plan->repeated : plan->exit;
  const int enters = !(by_roll && work->no_entry >> roll & 1);
  vec best[16];
  EACH_ROW {
    const int taken = ENTRY_SQUARES[row] << 1, sources = taken | (ENTRY_PIECES[row] < spare && enters);
    int found = 0;
    best[row] = V(splat)(ILLEGAL);
    UR_UNROLL for (int source = 0; source <= 4; source++) {
      if (source + roll <= 4 || !(sources >> source & 1)) continue;
      const NAME(Exit)* onto = &onto_lane[source + roll - 5];
      const vec value = PACKED(onto->block, ENTRY_ROW[(taken & ~(1 << source)) >> 1], onto->columns);
      best[row] = found++ ? V(max)(best[row], value) : value;
    }
  }
  for (int at = work->top_roll + roll - 1; at < plan->exits; at += work->top_roll) {
    const NAME(Exit) exit = plan->exit[at];
    EACH_ROW best[row] = V(max)(best[row], PACKED(exit.block, row, exit.columns));
  }
  EACH_ROW work->best[panel][row][roll - 1] = best[row];
}

UR_INLINE void NAME(load)(const int spare, const int by_roll, const NAME(Plan)* plan, int panel, NAME(Work)* work) {
  const real* ended = plan->ended;
  const size_t columns = plan->group->columns;
  EACH_ROW work->ended[panel][row] = PACKED(ended, row, columns);
  EACH_ROLL(work->top_roll) NAME(best_exits)(spare, by_roll, roll, plan, panel, work);
}

/* The Bellman update of one panel of `again`, from `best` and the moves within the block: passes, and moves that end on
an entry square. Those lead to a later row, so the rows are taken from last to first. */
UR_INLINE void NAME(bellman)(const int spare, const int by_roll, int panel, NAME(Work)* work) {
  const int zeros = work->zeros, top_roll = work->top_roll;
  const int no_entry = by_roll ? work->no_entry : 0, repeat_rolls = by_roll ? work->repeat_rolls : 0;
  const vec *onto[5], *odds = work->odds;
  UR_UNROLL for (int square = 1; square <= 4; square++) onto[square] = work->onto[square] + panel * 16;
  UR_UNROLL for (int row = ROWS[spare] - 1; row >= 0; row--) {
    const int taken = ENTRY_SQUARES[row] << 1, sources = taken | (ENTRY_PIECES[row] < spare);
    const vec passed = work->ended[panel][row], *leaving = work->best[panel][row];
    vec total = passed;
    UR_UNROLL for (int roll = 1; roll <= 4; roll++) {
      vec best = leaving[roll - 1];
      int found = 0;
      UR_UNROLL for (int source = 0; source + roll <= 4; source++) {
        if (!(sources >> source & 1) || taken >> (source + roll) & 1) continue;
        if (source == 0 && no_entry >> roll & 1) continue;
        const vec* after = repeat_rolls >> roll & 1 ? work->again[panel] : onto[source + roll];
        best = V(max)(best, after[ENTRY_ROW[((taken & ~(1 << source)) | 1 << (source + roll)) >> 1]]);
        found = 1;
      }
      best = V(mul)(odds[roll], found ? best : IF_LEGAL(best, passed));
      total = roll > 1 ? V(add)(total, best) : zeros ? V(add)(V(mul)(odds[0], passed), best) : best;
    }
    if (top_roll > 4) {
      total = V(add)(total, V(mul)(odds[5], IF_LEGAL(leaving[4], passed)));
      total = V(add)(total, V(mul)(odds[6], IF_LEGAL(leaving[5], passed)));
    }
    work->again[panel][row] = total;
  }
}

/* Negates and transposes PANEL rows, of which the first `rows` exist and the rest count as 0. */
UR_INLINE void NAME(negate_transpose)(const vec* from, const int rows, vec* to) {
  vec tile[PANEL];
  UR_UNROLL for (int row = 0; row < PANEL; row++) tile[row] = row < rows ? V(sub)(V(splat)(0), from[row]) : V(splat)(0);
  V(transpose)(tile);
  UR_UNROLL for (int row = 0; row < PANEL; row++) to[row] = tile[row];
}

/* Updates one panel of a side's `again`, and from it the other side's `ended`. */
UR_INLINE void NAME(update)(const int spare, const int by_roll, int panel, NAME(Work)* work, NAME(Work)* other) {
  NAME(bellman)(spare, by_roll, panel, work);
  UR_UNROLL for (int row = 0; row < ROWS[spare]; row += PANEL) {
    NAME(negate_transpose)(work->again[panel] + row, ROWS[spare] - row, other->ended[row / PANEL] + panel * PANEL);
  }
}

/* Successive over-relaxation of one panel of `ended`: new += boost (new - old). Notes the largest |new - old|. */
UR_INLINE void NAME(relax)(const int spare, const NAME(Plan)* plan, int panel, NAME(Work)* work) {
  static const real IN_USE[16 + WIDEST_PANEL] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  const size_t columns = plan->group->columns;
  const real* old = plan->ended;
  const vec boost = work->boost;
  vec largest = V(splat)(0);
  EACH_ROW {
    const vec moved = V(sub)(work->ended[panel][row], PACKED(old, row, columns));
    work->ended[panel][row] = V(add)(work->ended[panel][row], V(mul)(boost, moved));
    largest = V(max)(largest, V(abs)(moved));
  }
  work->largest = V(max)(work->largest, V(mul)(V(load)(IN_USE + 16 - columns + panel * PANEL), largest));
}

/* Writes panels back to a packed block. The last panel goes first and the rows in order, so that every extra column is
overwritten afterwards by the value that belongs at its address. */
UR_INLINE void NAME(pack)(const int spare, const vec (*panels)[16], size_t columns, real* block) {
  for (int panel = (int)(columns - 1) / PANEL; panel >= 0; panel--) {
    EACH_ROW V(store)(block + row * columns + panel * PANEL, panels[panel][row]);
  }
}

/* The three steps are compiled once for each number of spare pieces. That makes the rows and their moves constants, so
that the loops unroll into straight-line code. More than five spare pieces behave like five. The first two are
compiled again `by_roll`, for rules under which some roll enters no piece or repeats, so that others never ask. */
typedef struct {
  void (*load)(const NAME(Plan)*, NAME(Work)*);
  void (*update)(int, NAME(Work)*, NAME(Work)*);
  void (*store)(const NAME(Plan)*, NAME(Work)*);
} NAME(Steps);

#define EACH_PANEL(columns) for (int panel = 0; panel * PANEL < (columns); panel++)
#define STEPS_BY(spare, by_roll)                                                                 \
  static void NAME(load_##spare##by_roll)(const NAME(Plan)* plan, NAME(Work)* work) {            \
    EACH_PANEL(plan->group->columns) NAME(load)(spare, by_roll, plan, panel, work);              \
  }                                                                                              \
  static void NAME(update_##spare##by_roll)(int columns, NAME(Work)* work, NAME(Work)* other) {  \
    EACH_PANEL(columns) NAME(update)(spare, by_roll, panel, work, other);                        \
  }
#define STEPS_FOR(spare)                                                                \
  STEPS_BY(spare, 0) STEPS_BY(spare, 1)                                                 \
  static void NAME(store_##spare)(const NAME(Plan)* plan, NAME(Work)* work) {           \
    EACH_PANEL(plan->group->columns) NAME(relax)(spare, plan, panel, work);             \
    NAME(pack)(spare, work->ended, plan->group->columns, plan->ended);                  \
    if (plan->again) NAME(pack)(spare, work->again, plan->group->columns, plan->again); \
  }
#define STEPS(spare, by_roll) {NAME(load_##spare##by_roll), NAME(update_##spare##by_roll), NAME(store_##spare)}
#define BY_SPARE(b) \
  {STEPS(0, b), STEPS(1, b), STEPS(2, b), STEPS(3, b), STEPS(4, b), STEPS(5, b), STEPS(5, b), STEPS(5, b)}
STEPS_FOR(0) STEPS_FOR(1) STEPS_FOR(2) STEPS_FOR(3) STEPS_FOR(4) STEPS_FOR(5)
static const NAME(Steps) NAME(steps)[2][8] = {BY_SPARE(0), BY_SPARE(1)};

static void NAME(prepare)(const Sweep* sweep, double boost, NAME(Work)* work) {
  memset(work, 0, sizeof(*work));
  for (int roll = 0; roll <= MAX_ROLL; roll++) work->odds[roll] = V(splat)((real)sweep->odds[roll]);
  for (int square = 1; square <= 4; square++) {
    work->onto[square] = sweep->again_squares >> square & 1 ? work->again[0] : work->ended[0];
  }
  work->boost = V(splat)((real)boost), work->top_roll = sweep->top_roll, work->zeros = sweep->odds[0] > 0;
  work->no_entry = sweep->no_entry, work->repeat_rolls = sweep->repeat_rolls;
}

/* Sweeps the arrangements of `list` in order, and returns the largest change. The two sides' blocks depend on each
other, so they are updated ROUNDS times while they are in the cache: that is cheap, and saves whole sweeps. */
static double NAME(sweep)(const Sweep* sweep, const Arrangement* list, size_t total, double boost) {
  NAME(Plan) plans[2][2];
  NAME(Work) work[2];
  const NAME(Steps)* by_spare = NAME(steps)[sweep->no_entry || sweep->repeat_rolls];
  for (int side = 0; side < 2; side++) {
    NAME(prepare)(sweep, boost, &work[side]);
    NAME(plan)(sweep, list, side, &plans[0][side]);
  }
  for (size_t at = 0; at < total; at++) {
    const NAME(Plan)* plan = plans[at & 1];
    const NAME(Steps)* steps[2] = {&by_spare[plan[0].group->spare], &by_spare[plan[1].group->spare]};
    const int one_update = plan[0].one_update | plan[1].one_update;
    if (at + 32 < total) ur_prefetch(list + at + 32);
    UR_UNROLL for (int side = 0; side < 2; side++) {
      if (at + 8 < total) ur_prefetch(sweep->moves + list[at + 8].sides[side].first_move);
      steps[side]->load(&plan[side], &work[side]);
    }
    UR_UNROLL for (int round = 0; round < ROUNDS; round++) {
      if (round < 2 && at + 1 < total) { /* The next arrangement's cache misses overlap with this one's arithmetic. */
        NAME(plan)(sweep, list + at + 1, round, &plans[~at & 1][round]);
        NAME(prefetch)(&plans[~at & 1][round], sweep->top_roll);
      }
      /* If one update is enough for a side, that side goes first, and then one is enough for the other too. */
      if (!one_update || round == !plan[0].one_update) steps[0]->update(plan[0].group->columns, work, work + 1);
      if (!one_update || round == 0) steps[1]->update(plan[1].group->columns, work + 1, work);
    }
    UR_UNROLL for (int side = 0; side < 2; side++) steps[side]->store(&plan[side], &work[side]);
  }
  real largest[PANEL], most = 0;
  V(store)(largest, V(max)(work[0].largest, work[1].largest));
  for (int column = 0; column < PANEL; column++) most = largest[column] > most ? largest[column] : most;
  return most;
}

#undef real
#undef vec
#undef PANEL
#undef V
#undef NAME
