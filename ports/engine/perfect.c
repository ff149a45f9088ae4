/* Only this object refers to the corrections, so a static program that never asks for a perfect move links none. */
#include "private.h"

ur_error ur_perfect_move(ur_engine *engine, ur_key key, ur_move *move) {
  return engine ? ur_corrected_move(engine, key, ur_find(ur_corrections, engine)->bytes, move) : UR_NO_ENGINE;
}
