/* One move of search for a row of positions, in panels of eight. */
#ifndef UR_ROW_SEARCH_H
#define UR_ROW_SEARCH_H

#include "ur/exact/row.h"
#include "ur/evaluation/logistic.h"
#include "ur/search/mean.h"
#include "ur/simd.h"

typedef struct {
  const float *values; /* for the side about to roll: logits, or chances less one half */
  int logits;
  float *deeper;       /* the values one move deeper, or NULL */
  const float *visits; /* by which decisions are weighed, or NULL to score none */
  const void *solved;  /* the solution's values */
  int doubles;
  uint32_t slots;
  int rolls;
  float chances[7];
} Tables;

/* Weighted sums over decisions, for each place in a panel, and the worst mistake. Losses are in 65,535ths. */
typedef struct {
  float decisions[8], loss[8], mistakes[8], worst;
  uint32_t worst_index, worst_roll;
} Scores;

UR_INLINE Eight row_values(const float *values, const Lead *lead, int at) {
  return mul8(splat8(lead->sign), gather8(values + lead->first + at * lead->step, lead->step));
}

UR_INLINE Eight row_squashed(Eight logits) {
  float chances[8];
  store8(chances, logits);
  squash_eight(chances);
  return load8(chances);
}

/* As `row_solved`, for doubles, and for rows so near the end of the table that a whole panel cannot be read. */
static void row_solved_slowly(const Tables *tables, const Lead *lead, const Lead *base, int at, int size, float *out) {
  const uint16_t *single = (const uint16_t *)tables->solved;
  const double *wide = (const double *)tables->solved;
  for (int k = 0; k < 8; k++) {
    const uint32_t place = at + k < size ? at + k : 0, index = lead->first + place * lead->step;
    const double first = tables->doubles ? base->sign * (wide[base->first + place * base->step] - .5) : 0;
    out[k] = (float)(tables->doubles ? 65535 * (lead->sign * (wide[index] - .5) - first)
                                     : lead->sign * (single[index] - 32767.5));
  }
}

/* The mover's exact chances, less anything that is the same for all the moves of the roll, whose first is `base`. */
UR_INLINE Eight row_solved(const Tables *tables, const Lead *lead, const Lead *base, int at, int size) {
  float slowly[8];
  if (tables->doubles || lead->first + 256 > tables->slots) {
    row_solved_slowly(tables, lead, base, at, size, slowly);
    return load8(slowly);
  }
  const Eight whole = gather8_u16((const uint16_t *)tables->solved + lead->first + at * lead->step, lead->step);
  return mul8(splat8(lead->sign), sub8(whole, splat8(32767.5f)));
}

static void row_note_worst(const Row *row, int roll, int at, const float *losses, Scores *scores) {
  for (int k = 0; k < 8; k++) {
    if (losses[k] <= scores->worst) continue;
    scores->worst = losses[k];
    scores->worst_index = row->own.first + (at + k) * row->own.step, scores->worst_roll = roll;
  }
}

/* Of equal moves a search takes the first, and it compares logits as the chances that they round to. */
UR_INLINE void row_panel(const Tables *tables, const Row *row, int at, const int logits, Scores *__restrict scores) {
  static const float PLACES[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  const Eight zero = splat8(0);
  float by_roll[7][8], mean[8];
  Eight visits = zero, decisions = zero, loss = zero, mistakes = zero;
  if (tables->visits) {
    visits = if_above8(splat8((float)(row->size - at)), load8(PLACES), row_values(tables->visits, &row->own, at), zero);
  }
  const int scoring = any_above8(visits, 1e-13f); /* all the rarer decisions together are lost in a float's rounding */
  for (int roll = 0; roll < tables->rolls; roll++) {
    const Lead *leads = row->leads[roll], *end = leads + row->moves[roll];
    Eight best = row_values(tables->values, leads, at);
    if (scoring && leads + 1 < end) {
      Eight chosen = row_solved(tables, leads, leads, at, row->size), most = chosen;
      Eight favourite = logits ? row_squashed(best) : best;
      for (const Lead *lead = leads + 1; lead < end; lead++) {
        const Eight value = row_values(tables->values, lead, at), chance = logits ? row_squashed(value) : value;
        const Eight solved = row_solved(tables, lead, leads, at, row->size);
        chosen = if_above8(chance, favourite, solved, chosen);
        favourite = max8(chance, favourite), best = max8(value, best), most = max8(solved, most);
      }
      const Eight weight = mul8(visits, splat8(tables->chances[roll]));
      const Eight gap = if_above8(weight, zero, sub8(most, chosen), zero);
      decisions = add8(decisions, weight), loss = add8(loss, mul8(weight, gap));
      mistakes = add8(mistakes, if_above8(gap, zero, weight, zero));
      if (any_above8(gap, scores->worst)) {
        store8(mean, gap);
        row_note_worst(row, roll, at, mean, scores);
      }
    } else {
      for (const Lead *lead = leads + 1; lead < end; lead++) best = max8(row_values(tables->values, lead, at), best);
    }
    store8(by_roll[roll], logits ? row_squashed(best) : best);
  }
  store8(scores->decisions, add8(load8(scores->decisions), decisions));
  store8(scores->loss, add8(load8(scores->loss), loss));
  store8(scores->mistakes, add8(load8(scores->mistakes), mistakes));
  if (!tables->deeper) return;
  UR_VECTORISE
  for (int k = 0; k < 8; k++) mean[k] = roll_mean(tables->chances, &by_roll[0][k], 8, tables->rolls);
  for (int k = 0; k < 8 && at + k < row->size; k++) tables->deeper[row->own.first + (at + k) * row->own.step] = mean[k];
}

UR_INLINE void row_search(const Tables *tables, const Row *row, Scores *__restrict scores) {
  for (int at = 0; at < row->size; at += 8) {
    if (tables->logits) row_panel(tables, row, at, 1, scores);
    else row_panel(tables, row, at, 0, scores);
  }
}

#endif
