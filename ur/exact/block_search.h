/* One Bellman update for a block of positions (see block_moves.h), eight columns at a time:

    deeper(s) = sum over the rolls r of P(r) * max over the moves m of sign(m) * values(s after m)

where the sign is 1 if the mover rolls again, and otherwise -1. On the way it can score the move that attains each
maximum against the solution. Each move in turn is applied to all its rows, whose running maxima stay in the cache. A
panel is eight columns of a row. */
#ifndef UR_BLOCK_SEARCH_H
#define UR_BLOCK_SEARCH_H

#include "ur/evaluation/logistic.h"
#include "ur/search/mean.h"
#include "ur/simd.h"
#include "ur/solver/block_moves.h"

#define CERTAINTY 65535.f /* a chance of 1, in the unit of solved values and of losses */
#define RARE_VISITS 1e-13f /* all the rarer decisions together are lost in a float's rounding */

typedef struct {
  /* Logits, or chances less one half, for the side about to roll. Indexed by `again`, since colours may differ. */
  const float *values[2];
  int logits;
  float *deeper;       /* the result, or NULL */
  const float *visits; /* the weight of each position's decisions, or NULL to score none */
  const void *solved;  /* the solution's values: 16-bit integers, or doubles */
  int doubles;
  uint32_t slots;
  int rolls;
  float chances[7];
} Tables;

/* Weighted sums over the decisions, and the worst mistake. */
typedef struct {
  double decisions, loss, mistakes;
  float worst;
  uint32_t worst_index, worst_roll;
} Scores;

typedef float Tile[MAX_ROWS][MAX_ROWS]; /* a block in the cache, by row and column */

/* A target's values and solved values, for the mover. */
typedef struct {
  Tile values, solved;
} TargetTiles;

/* For eight columns of a row, and one roll: the maxima over the moves so far. */
typedef struct {
  Eight value;
  Eight second; /* for logits: the highest value that is below the maximum */
  Eight chosen; /* the solved value of the first move that attains the maximum */
  Eight solved; /* the highest solved value */
} Best;

typedef struct {
  Best best[MAX_ROWS][2];
  TargetTiles tiles[SHARED + 1]; /* the last serves each target that is not shared, in turn */
  Tile visits, by_roll[7];
} Workspace;

#define EACH_PANEL for (int panel = 0; panel < panels; panel++)
#define EACH_ELEMENT UR_UNROLL for (int k = 0; k < FLOATS; k++)

/* to[j * to_step + i] = from[i * from_step + j] for i < height and j < width, both rounded up to whole registers. With
`whole` in place of `from`, it reads integers. */
UR_INLINE void transpose(const float *from, const uint16_t *whole, size_t from_step, int height, int width, float *to,
                         size_t to_step) {
  Floats rows[FLOATS];
  for (int i = 0; i < height; i += FLOATS) {
    for (int j = 0; j < width; j += FLOATS) {
      const size_t at = i * from_step + j;
      if (from) EACH_ELEMENT rows[k] = floats_load(from + at + k * from_step);
      else EACH_ELEMENT rows[k] = floats_from_u16(whole + at + k * from_step);
      floats_transpose(rows);
      EACH_ELEMENT floats_store(to + (j + k) * to_step + i, rows[k]);
    }
  }
}

/* Reads a block that is stored column by column. */
static void read_tile(const float *from, int rows, int columns, Tile to) {
  if (rows > 1) transpose(from, NULL, rows, columns, rows, to[0], MAX_ROWS);
  else memcpy(to[0], from, sizeof to[0]);
}

static void write_tile(Tile from, int rows, int columns, float *to) {
  Tile by_column;
  float packed[MAX_ROWS * MAX_ROWS];
  if (rows > 1) {
    transpose(from[0], NULL, MAX_ROWS, rows, columns, by_column[0], MAX_ROWS);
    for (int column = 0; column < columns; column++) memcpy(packed + column * rows, by_column[column], sizeof(*from));
  }
  memcpy(to, rows > 1 ? packed : from[0], rows * columns * sizeof(float));
}

/* Whether whole registers can be read from the target's solved values. That table has no padding. */
UR_INLINE int solved_is_plain(const Tables *tables, const Target *target) {
  return !tables->doubles && target->first + 2 * sizeof(Tile) / sizeof(float) <= tables->slots;
}

UR_INLINE uint32_t index_in(const Target *target, int row, int column) {
  return target->first + row * target->row_step + column * target->column_step;
}

/* The mover's solved value. Doubles are taken relative to the block's own first row, so that floats keep their small
differences. */
static float solved_value(const Tables *tables, const Block *block, const Target *target, int row, int column) {
  const uint32_t index = index_in(target, row, column);
  if (tables->doubles) {
    const double *wide = (const double *)tables->solved, base = wide[index_in(&block->targets[OWN], 0, column)] - .5;
    return (float)(CERTAINTY * ((target->again ? wide[index] - .5 : .5 - wide[index]) - base));
  }
  const float whole = ((const uint16_t *)tables->solved)[index];
  return target->again ? whole : CERTAINTY - whole;
}

UR_INLINE float move_value(const Tables *tables, const Target *target, int row, int column) {
  const float value = tables->values[target->again][index_in(target, row, column)];
  return target->again ? value : -value;
}

/* Copies a target into tiles. Most that need it are stored column by column, since the mover rolls again there. */
static void read_target(const Tables *tables, const Block *block, const Target *target, int scoring, TargetTiles *to) {
  if (!target->column_step || (scoring && !solved_is_plain(tables, target))) {
    for (int row = 0; row < target->rows; row++) {
      for (int column = 0; column < block->columns; column++) {
        to->values[row][column] = move_value(tables, target, row, column);
        /* A move that wins has no solved value, and is never a choice. */
        if (scoring && target->column_step) to->solved[row][column] = solved_value(tables, block, target, row, column);
      }
    }
    return;
  }
  read_tile(tables->values[1] + target->first, target->rows, block->columns, to->values);
  if (!scoring) return;
  const uint16_t *solved = (const uint16_t *)tables->solved + target->first;
  if (target->rows > 1) transpose(NULL, solved, target->rows, block->columns, target->rows, to->solved[0], MAX_ROWS);
  else store8(to->solved[0], load8_u16(solved)), store8(to->solved[0] + 8, load8_u16(solved + 8));
}

/* Of equal moves, a search takes the first. */
UR_INLINE void consider(Best *best, Eight value, Eight solved, const int logits, const int scoring) {
  if (scoring) {
    if (logits) {
      const Eight second = if_above8(best->value, value, max8(value, best->second), best->second);
      best->second = if_above8(value, best->value, best->value, second);
    }
    best->chosen = if_above8(value, best->value, solved, best->chosen);
    best->solved = max8(solved, best->solved);
  }
  best->value = max8(value, best->value);
}

/* Fills in `work->best` for one roll. `loaded` has a bit for each shared target that is already in its tiles. */
UR_INLINE void find_best(const Tables *tables, const Block *block, int roll, unsigned *loaded, Workspace *work,
                         const int panels, const int logits, const int scoring) {
  const Eight zero = splat8(0), full = splat8(CERTAINTY);
  for (int at = 0; at < block->total_moves[roll]; at++) {
    const BlockMove move = block->moves[roll][at];
    const Target target = block->targets[move.target];
    if (!target.again && (!scoring || solved_is_plain(tables, &target))) { /* Its rows are rows in the table too. */
      const float *values = tables->values[0] + target.first;
      const uint16_t *solved = scoring ? (const uint16_t *)tables->solved + target.first : NULL;
      for (unsigned left = move.rows; left; left &= left - 1) {
        const size_t row = ur_lowest(left), start = move.lands[row] * (size_t)target.row_step;
        EACH_PANEL consider(&work->best[row][panel], sub8(zero, load8(values + start + 8 * panel)),
                            scoring ? sub8(full, load8_u16(solved + start + 8 * panel)) : zero, logits, scoring);
      }
      continue;
    }
    const int place = move.target < SHARED ? move.target : SHARED;
    TargetTiles *tiles = &work->tiles[place];
    if (!(*loaded >> place & 1)) read_target(tables, block, &target, scoring, tiles);
    *loaded |= (place < SHARED) << place;
    for (unsigned left = move.rows; left; left &= left - 1) {
      const size_t row = ur_lowest(left), lands = move.lands[row];
      EACH_PANEL consider(&work->best[row][panel], load8(tiles->values[lands] + 8 * panel),
                          load8(tiles->solved[lands] + 8 * panel), logits, scoring);
    }
  }
}

/* A search compares logits as the chances that they round to, so a slightly lower one may tie with the highest, or even
beat it. This makes a position's choice again in that way, and returns its solved value. */
static float choose_by_chance(const Tables *tables, const Block *block, int roll, int row, int column) {
  const BlockMove *move = block->moves[roll], *chosen = NULL;
  float highest = -INFINITY;
  for (int at = 0; at < block->total_moves[roll]; at++, move++) {
    if (!(move->rows >> row & 1)) continue;
    const float chance = squash(move_value(tables, &block->targets[move->target], move->lands[row], column));
    if (chance > highest) highest = chance, chosen = move;
  }
  return solved_value(tables, block, &block->targets[chosen->target], chosen->lands[row], column);
}

/* Does that wherever the two highest chances may be within their rounding errors, of 1e-7 each. For logits that are d
apart, they differ by more than 0.6 * min(d, 1) * p * (1 - p), where p is the higher. */
UR_INLINE void settle_near_ties(const Tables *tables, const Block *block, int roll, Workspace *work, const int panels) {
  const Eight zero = splat8(0), one = splat8(1);
  for (unsigned left = block->choice_rows[roll]; left; left &= left - 1) {
    const int row = ur_lowest(left);
    EACH_PANEL {
      Best *best = &work->best[row][panel];
      const Eight centred = load8(work->by_roll[roll][row] + 8 * panel), apart = sub8(best->value, best->second);
      const Eight gap = mul8(if_above8(apart, one, one, apart), sub8(splat8(.25f), mul8(centred, centred)));
      const Eight doubt = if_above8(load8(work->visits[row] + 8 * panel), zero, sub8(splat8(6e-7f), gap), zero);
      if (!any_above8(doubt, 0)) continue;
      float doubts[8], chosen[8];
      store8(doubts, doubt), store8(chosen, best->chosen);
      for (int k = 0; k < 8; k++) {
        if (doubts[k] > 0) chosen[k] = choose_by_chance(tables, block, roll, row, 8 * panel + k);
      }
      best->chosen = load8(chosen);
    }
  }
}

static void note_worst(const float *losses, const Target *own, int row, int column, int roll, Scores *scores) {
  for (int k = 0; k < 8; k++) {
    if (losses[k] <= scores->worst) continue;
    scores->worst = losses[k];
    scores->worst_index = index_in(own, row, column + k), scores->worst_roll = roll;
  }
}

UR_INLINE void score_roll(const Tables *tables, const Block *block, int roll, const Workspace *work, const int panels,
                          Scores *scores) {
  const Eight zero = splat8(0);
  Eight decisions = zero, loss = zero, mistakes = zero;
  for (unsigned left = block->choice_rows[roll]; left; left &= left - 1) {
    const int row = ur_lowest(left);
    EACH_PANEL {
      const Best *best = &work->best[row][panel];
      const Eight visits = load8(work->visits[row] + 8 * panel);
      const Eight gap = if_above8(visits, zero, sub8(best->solved, best->chosen), zero);
      decisions = add8(decisions, visits), loss = add8(loss, mul8(visits, gap));
      mistakes = add8(mistakes, if_above8(gap, zero, visits, zero));
      if (any_above8(gap, scores->worst) && any_above8(visits, RARE_VISITS)) {
        float losses[8];
        store8(losses, gap);
        note_worst(losses, &block->targets[OWN], row, 8 * panel, roll, scores);
      }
    }
  }
  scores->decisions += tables->chances[roll] * sum8(decisions);
  scores->loss += tables->chances[roll] * sum8(loss), scores->mistakes += tables->chances[roll] * sum8(mistakes);
}

/* Reads the block's visits, with zeros beyond its last column, and says whether any are worth scoring. */
UR_INLINE int read_visits(const Tables *tables, const Block *block, Workspace *work) {
  static const float COLUMNS[MAX_ROWS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const Eight zero = splat8(0), columns = splat8((float)block->columns);
  Eight most = zero;
  read_tile(tables->visits + block->targets[OWN].first, block->rows, block->columns, work->visits);
  for (int column = 0; column < block->columns; column += 8) {
    for (int row = 0; row < block->rows; row++) {
      const Eight visits = if_above8(columns, load8(COLUMNS + column), load8(work->visits[row] + column), zero);
      store8(work->visits[row] + column, visits), most = max8(visits, most);
    }
  }
  return any_above8(most, RARE_VISITS);
}

/* Fills in `work->by_roll` with the chance, less one half, of the best move of each roll. */
UR_INLINE void search_rolls(const Tables *tables, const Block *block, Workspace *work, Scores *scores, const int panels,
                            const int logits, const int scoring) {
  const Eight lowest = splat8(-INFINITY);
  const int rows = block->rows;
  unsigned loaded = 0;
  for (int roll = 0; roll < tables->rolls; roll++) {
    for (int row = 0; row < rows; row++) {
      EACH_PANEL {
        Best *best = &work->best[row][panel];
        best->value = lowest;
        if (scoring) best->solved = lowest;
      }
    }
    if (roll) find_best(tables, block, roll, &loaded, work, panels, logits, scoring);
    else find_best(tables, block, roll, &loaded, work, panels, 0, 0); /* It has only the pass. */
    for (int row = 0; row < rows; row++) {
      EACH_PANEL {
        store8(work->by_roll[roll][row] + 8 * panel, work->best[row][panel].value);
        if (tables->logits) squash_eight(work->by_roll[roll][row] + 8 * panel);
      }
    }
    if (!scoring || !block->choice_rows[roll]) continue;
    if (logits) settle_near_ties(tables, block, roll, work, panels);
    score_roll(tables, block, roll, work, panels, scores);
  }
}

/* Starts to bring the first lines of a block's targets into the cache. The processor fetches those that follow. */
UR_INLINE void block_prefetch(const Tables *tables, const Block *block) {
  for (int at = 0; at < block->total_targets; at++) {
    const Target *target = &block->targets[at];
    const float *values = tables->values[target->again] + target->first;
    ur_prefetch(values), ur_prefetch(values + 16);
    if (tables->visits) ur_prefetch((const uint16_t *)tables->solved + target->first);
  }
}

static void block_search(const Tables *tables, const Block *block, Workspace *work, Scores *scores) {
  const int scoring = tables->visits && read_visits(tables, block, work), panels = block->columns > 8 ? 2 : 1;
  if (!scoring && !tables->deeper) return;
  /* Constant arguments give each case loops of its own. */
  if (!scoring) search_rolls(tables, block, work, scores, panels, 0, 0);
  else if (tables->logits) search_rolls(tables, block, work, scores, panels, 1, 1);
  else if (panels == 1) search_rolls(tables, block, work, scores, 1, 0, 1);
  else search_rolls(tables, block, work, scores, 2, 0, 1);
  if (!tables->deeper) return;
  Tile means;
  for (int row = 0; row < block->rows; row++) {
    EACH_PANEL {
      float *by_roll = work->by_roll[0][row] + 8 * panel, *mean = means[row] + 8 * panel;
      const int step = sizeof(Tile) / sizeof(float);
      UR_VECTORISE
      for (int k = 0; k < 8; k++) mean[k] = roll_mean(tables->chances, by_roll + k, step, tables->rolls);
    }
  }
  write_tile(means, block->rows, block->columns, tables->deeper + block->targets[OWN].first);
}

#endif
