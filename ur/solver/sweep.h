/* A sweep over blocks, written once for any `real`. A panel_*.h comes first, and defines a row of a panel as VECS
values of the type `vec`. Every build does the same sums in the same order, so all give the same bits. */

#define AT(row) ((row) * VECS + part)
#define EACH_PART for (int part = 0; part < VECS; part++)

/* One side's part in the update of an arrangement. */
typedef struct {
  vec best[4][2 * 16 * VECS]; /* by roll, the best of the moves that leave the block */
  vec ended[2][16 * VECS];
  vec again[2][16 * VECS];
} NAME(Work);

UR_INLINE const vec* NAME(target)(const Shelf* shelf, int kind, int rank) {
  return (const vec*)(shelf->targets[kind].first + shelf->targets[kind].step * rank);
}

/* Sets one panel of `best` from the moves onto the lane. `onto` are the blocks for its first four squares. */
UR_INLINE void NAME(enter)(const int spare, const vec* const onto[4], int panel, NAME(Work)* restrict work) {
  const int rows = ROWS[spare], skipped = spare ? panel * ROWS[spare - 1] : 0;
  EACH_PART {
    UNROLLED for (int row = 0; row < rows; row++) {
      UNROLLED for (int roll = 1; roll <= 4; roll++) {
        vec best = SPLAT(NO_WAY);
        int found = 0;
        UNROLLED for (int source = 5 - roll; source <= 4; source++) {
          const int piece = 1 << (source - 1);
          if (!(ENTRY_SQUARES[row] & piece)) continue;
          const vec value = onto[source + roll - 5][AT(skipped + ENTRY_ROW[ENTRY_SQUARES[row] - piece])];
          best = found++ ? MAX(best, value) : value;
        }
        work->best[roll - 1][AT(panel * rows + row)] = best;
      }
    }
  }
}

UR_INLINE void NAME(improve)(vec* restrict best, const vec* restrict block, const int rows) {
  UNROLLED for (int row = 0; row < rows; row++) EACH_PART best[AT(row)] = MAX(best[AT(row)], block[AT(row)]);
}

UR_INLINE void NAME(gather)(const int spare, const Sweep* sweep, const LayerSide* side, const Shelf* shelf,
                            LaneSide lane, NAME(Work)* restrict work) {
  const int rows = ROWS[spare], panels = shelf->panels;
  const LaneMove* moves = sweep->moves + lane.first_move;
  const vec* onto[4];
  for (int at = 0; at < 4; at++) onto[at] = NAME(target)(shelf, moves[at].kind, moves[at].rank);
  for (int panel = 0; panel < panels; panel++) NAME(enter)(spare, onto, panel, work);
  for (int at = 4; at < lane.moves + side->tail_moves; at++) {
    const int tail = at - lane.moves;
    const LaneMove move = tail < 0 ? moves[at] : (LaneMove){lane.rank, TAIL + tail, side->tail_rolls[tail]};
    const vec* block = NAME(target)(shelf, move.kind, move.rank);
    NAME(improve)(work->best[move.roll], block, rows);
    if (panels > 1) NAME(improve)(work->best[move.roll] + rows * VECS, block + rows * VECS, rows);
  }
}

/* Works out one panel of `again` from `best` and the moves within the block: on the entry squares, and passes. */
UR_INLINE void NAME(average)(const int spare, const Sweep* sweep, const vec* restrict best_leaving,
                             const vec* restrict ended, vec* restrict again) {
  const int rows = ROWS[spare];
  const vec rolls = SPLAT((real)sweep->entry_rolls), stops = SPLAT((real)!sweep->entry_rolls);
  vec odds[5];
  for (int roll = 0; roll <= 4; roll++) odds[roll] = SPLAT((real)sweep->odds[roll]);
  EACH_PART {
    vec landed[16]; /* the value of a move to the last entry square, which always leads to a later row */
    UNROLLED for (int row = rows - 1; row >= 0; row--) {
      const int taken = ENTRY_SQUARES[row] << 1, sources = taken | (ENTRY_PIECES[row] < spare);
      vec total = MUL(odds[0], ended[AT(row)]);
      UNROLLED for (int roll = 1; roll <= 4; roll++) {
        vec best = best_leaving[(roll - 1) * 2 * 16 * VECS + AT(row)];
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
      again[AT(row)] = total;
      landed[row] = ADD(MUL(rolls, total), MUL(stops, ended[AT(row)]));
    }
  }
}

/* Updates one side's `again`, and from it the other side's `ended`. Panels of `ended` are `step` rows apart. */
UR_INLINE void NAME(turn)(const int spare, const Sweep* sweep, int panels, const vec* ended, int step,
                          NAME(Work)* work, NAME(Work)* other) {
  const int rows = ROWS[spare];
  for (int panel = 0; panel < panels; panel++) {
    vec* again = work->again[panel];
    NAME(average)(spare, sweep, work->best[0] + panel * rows * VECS, ended + panel * step * VECS, again);
    NAME(hand_over)(again, rows, other->ended[0] + panel * PANEL * VECS);
    if (rows > PANEL) NAME(hand_over)(again + PANEL * VECS, rows - PANEL, other->ended[1] + panel * PANEL * VECS);
  }
}

/* Writes a side's blocks back, and raises `change` to the most that a value moved. */
UR_INLINE void NAME(store)(const int spare, int panels, const NAME(Work)* restrict work, vec* restrict ended,
                           vec* restrict again, vec* restrict change) {
  const int rows = ROWS[spare];
  for (int panel = 0; panel < panels; panel++, ended += rows * VECS) {
    EACH_PART {
      vec most = change[part];
      UNROLLED for (int row = 0; row < rows; row++) {
        most = MAX(most, ABS(SUB(work->ended[panel][AT(row)], ended[AT(row)])));
        ended[AT(row)] = work->ended[panel][AT(row)];
      }
      change[part] = most;
    }
    if (!again) continue;
    UNROLLED for (int row = 0; row < rows; row++) EACH_PART again[AT(panel * rows + row)] = work->again[panel][AT(row)];
  }
}

/* With the spare pieces constant, so are the rows and all their moves. More than five behave like five. */
typedef struct {
  void (*gather)(const Sweep*, const LayerSide*, const Shelf*, LaneSide, NAME(Work)*);
  void (*turn)(const Sweep*, int, const vec*, int, NAME(Work)*, NAME(Work)*);
  void (*store)(int, const NAME(Work)*, vec*, vec*, vec*);
} NAME(Steps);

#define STEPS_FOR(spare)                                                                                              \
  static void NAME(gather_##spare)(const Sweep* sweep, const LayerSide* side, const Shelf* shelf, LaneSide lane,      \
                                   NAME(Work)* work) {                                                                \
    NAME(gather)(spare, sweep, side, shelf, lane, work);                                                              \
  }                                                                                                                   \
  static void NAME(turn_##spare)(const Sweep* sweep, int panels, const vec* ended, int step, NAME(Work)* work,        \
                                 NAME(Work)* other) {                                                                 \
    NAME(turn)(spare, sweep, panels, ended, step, work, other);                                                       \
  }                                                                                                                   \
  static void NAME(store_##spare)(int panels, const NAME(Work)* work, vec* ended, vec* again, vec* change) {          \
    NAME(store)(spare, panels, work, ended, again, change);                                                           \
  }
#define STEPS(spare) {NAME(gather_##spare), NAME(turn_##spare), NAME(store_##spare)}
STEPS_FOR(0) STEPS_FOR(1) STEPS_FOR(2) STEPS_FOR(3) STEPS_FOR(4) STEPS_FOR(5)
static const NAME(Steps) NAME(steps)[8] = {STEPS(0), STEPS(1), STEPS(2), STEPS(3), STEPS(4), STEPS(5), STEPS(5), STEPS(5)};

/* Updates both sides' blocks for each of `lanes` in turn, and gives the largest change. The two depend on each other,
so they take several turns while they are in the cache: that is cheap, and saves whole sweeps. */
static double NAME(sweep_lanes)(const Sweep* sweep, const Lane* lanes, size_t total) {
  NAME(Work) work[2];
  vec change[VECS];
  EACH_PART change[part] = SPLAT(0);
  for (const Lane* lane = lanes; lane < lanes + total; lane++) {
    const Shelf* shelves[2];
    const NAME(Steps)* steps[2];
    vec* ended[2];
    UNROLLED for (int side = 0; side < 2; side++) {
      shelves[side] = &sweep->sides[side].shelves[lane->sides[side].pieces][lane->sides[!side].pieces];
      steps[side] = &NAME(steps)[shelves[side]->spare];
      ended[side] = (vec*)NAME(target)(shelves[side], 0, lane->sides[side].rank);
      steps[side]->gather(sweep, &sweep->sides[side], shelves[side], lane->sides[side], &work[side]);
    }
    steps[0]->turn(sweep, shelves[0]->panels, ended[0], ROWS[shelves[0]->spare], &work[0], &work[1]);
    for (int turn = 1; turn < sweep->rounds; turn++) {
      const int side = turn & 1;
      steps[side]->turn(sweep, shelves[side]->panels, work[side].ended[0], 16, &work[side], &work[!side]);
    }
    UNROLLED for (int side = 0; side < 2; side++) {
      const int is_read = lane->sides[side].on_rosette | sweep->sides[side].always_again;
      vec* again = is_read ? (vec*)NAME(target)(shelves[side], AGAIN, lane->sides[side].rank) : NULL;
      steps[side]->store(shelves[side]->panels, &work[side], ended[side], again, change);
    }
  }
  return NAME(largest)(change);
}

#undef real
#undef NAME
#undef vec
#undef VECS
#undef SPLAT
#undef ADD
#undef SUB
#undef MUL
#undef MAX
#undef ABS
#undef UNLESS_NO_WAY
