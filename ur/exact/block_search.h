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
  Eight chance; /* for logits: a search chooses by the chances that they round to */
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

/* For wins, doubles and the end of the solved table. Doubles are taken relative to the block's own first row, so
that floats keep their small differences. */
static void read_target_slowly(const Tables *tables, const Block *block, const Target *target, TargetTiles *to) {
  const double *wide = (const double *)tables->solved, sign = target->again ? 1 : -1;
  const Target *own = &block->targets[OWN];
  for (int row = 0; row < target->rows; row++) {
    for (int column = 0; column < block->columns; column++) {
      const uint32_t index = target->first + row * target->row_step + column * target->column_step;
      to->values[row][column] = (float)sign * tables->values[target->again][index];
      if (!tables->visits || index == tables->slots) continue; /* A move that wins is never a choice. */
      if (tables->doubles) {
        const double base = wide[own->first + column * own->column_step] - .5;
        to->solved[row][column] = (float)(CERTAINTY * (sign * (wide[index] - .5) - base));
      } else {
        const float whole = ((const uint16_t *)tables->solved)[index];
        to->solved[row][column] = target->again ? whole : CERTAINTY - whole;
      }
    }
  }
}

/* Copies a target into tiles. Most that need it are stored column by column, since the mover rolls again there. */
static void read_target(const Tables *tables, const Block *block, const Target *target, int scoring, TargetTiles *to) {
  if (!target->column_step || (scoring && !solved_is_plain(tables, target))) {
    read_target_slowly(tables, block, target, to);
    return;
  }
  read_tile(tables->values[1] + target->first, target->rows, block->columns, to->values);
  if (!scoring) return;
  const uint16_t *solved = (const uint16_t *)tables->solved + target->first;
  if (target->rows > 1) transpose(NULL, solved, target->rows, block->columns, target->rows, to->solved[0], MAX_ROWS);
  else store8(to->solved[0], load8_u16(solved)), store8(to->solved[0] + 8, load8_u16(solved + 8));
}

UR_INLINE Eight squash8(Eight logits) {
  float chances[8];
  store8(chances, logits);
  squash_eight(chances);
  return load8(chances);
}

/* Of equal moves, a search takes the first. */
UR_INLINE void consider(Best *best, Eight value, Eight solved, const int logits, const int scoring) {
  if (scoring) {
    const Eight chance = logits ? squash8(value) : value, highest = logits ? best->chance : best->value;
    best->chosen = if_above8(chance, highest, solved, best->chosen);
    best->solved = max8(solved, best->solved);
    if (logits) best->chance = max8(chance, highest);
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

static void note_worst(const float *losses, const Target *own, int row, int column, int roll, Scores *scores) {
  for (int k = 0; k < 8; k++) {
    if (losses[k] <= scores->worst) continue;
    scores->worst = losses[k];
    scores->worst_index = own->first + row + (column + k) * own->column_step, scores->worst_roll = roll;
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

UR_INLINE void search_rolls(const Tables *tables, const Block *block, Workspace *work, Scores *scores, const int panels,
                            const int logits, const int scoring) {
  const Eight lowest = splat8(-INFINITY);
  const int rows = block->rows;
  unsigned loaded = 0;
  for (int roll = 0; roll < tables->rolls; roll++) {
    const int choices = scoring && block->choice_rows[roll];
    for (int row = 0; row < rows; row++) {
      EACH_PANEL {
        Best *best = &work->best[row][panel];
        best->value = lowest;
        if (scoring) best->solved = lowest;
        if (logits) best->chance = lowest;
      }
    }
    if (roll) find_best(tables, block, roll, &loaded, work, panels, logits, scoring);
    else find_best(tables, block, roll, &loaded, work, panels, 0, 0); /* It has only the pass. */
    if (choices) score_roll(tables, block, roll, work, panels, scores);
    for (int row = 0; row < rows; row++) {
      EACH_PANEL store8(work->by_roll[roll][row] + 8 * panel, work->best[row][panel].value);
    }
  }
}

/* Starts to bring a block's targets into the cache. */
UR_INLINE void block_prefetch(const Tables *tables, const Block *block) {
  for (int at = 0; at < block->total_targets; at++) {
    const Target *target = &block->targets[at];
    const float *values = tables->values[target->again];
    const size_t end = target->first + target->rows * (target->again ? block->columns : target->row_step);
    for (size_t index = target->first; index < end + 16; index += 32) {
      ur_prefetch(values + index), ur_prefetch(values + index + 16);
      if (tables->visits) ur_prefetch((const uint16_t *)tables->solved + index);
    }
  }
}

static void block_search(const Tables *tables, const Block *block, Workspace *work, Scores *scores) {
  const int scoring = tables->visits && read_visits(tables, block, work), panels = block->columns > 8 ? 2 : 1;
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
      for (int roll = 0; tables->logits && roll < tables->rolls; roll++) squash_eight(by_roll + roll * step);
      UR_VECTORISE
      for (int k = 0; k < 8; k++) mean[k] = roll_mean(tables->chances, by_roll + k, step, tables->rolls);
    }
  }
  write_tile(means, block->rows, block->columns, tables->deeper + block->targets[OWN].first);
}

#endif
