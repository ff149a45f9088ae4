/* The exact chance that each of several random numbers is the highest. */
#ifndef UR_HIGHEST_H
#define UR_HIGHEST_H

/* Adds `weight` times P(X_i is the highest) to chances[i], for `total` independent numbers, at most seven. X_i is a
 * mixture: uniform on [lows[i][1], lows[i][1] + 1] with the chance `second`, and otherwise on the lower range that
 * starts at lows[i][0].
 *
 *     P(X_i is the highest) = integral of density_i(x) * product over j != i of P(X_j < x) dx
 *
 * Between neighbouring ends of the ranges the integrand is a polynomial of degree 6 at most, so four-point
 * Gauss-Legendre quadrature is exact on each piece. */
static void add_chances_of_highest(double (*lows)[2], int total, double second, double weight, double *chances) {
  static const double POINTS[4] = {0.0694318442029737, 0.3300094782075719, 0.6699905217924281, 0.9305681557970263};
  static const double WEIGHTS[4] = {0.1739274225687269, 0.3260725774312731, 0.3260725774312731, 0.1739274225687269};
  double from = lows[0][0], to;
  for (int i = 1; i < total; i++) from = lows[i][0] > from ? lows[i][0] : from;
  for (;; from = to) {
    to = from + 1e9;
    for (int end = 0; end < 4 * total; end++) {
      const double at = lows[end / 4][end & 1] + (end >> 1 & 1);
      to = at > from && at < to ? at : to;
    }
    if (to == from + 1e9) return;
    for (int point = 0; point < 4; point++) {
      double density[7] = {0}, below[7] = {0};
      for (int i = 0; i < total; i++) {
        for (int part = 0; part < 2; part++) {
          const double past = from + (to - from) * POINTS[point] - lows[i][part], share = part ? second : 1 - second;
          density[i] += past > 0 && past < 1 ? share : 0;
          below[i] += share * (past < 0 ? 0 : past > 1 ? 1 : past);
        }
      }
      for (int i = 0; i < total; i++) {
        double chance = weight * WEIGHTS[point] * (to - from) * density[i];
        for (int other = 0; other < total; other++) chance *= other == i ? 1 : below[other];
        chances[i] += chance;
      }
    }
  }
}

#endif
