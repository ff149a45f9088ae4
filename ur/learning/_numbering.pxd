# Action numbers: the source square of the move (0 enters a piece), and length + 1 for a pass. Trained policies depend
# on them, so they never change.

from .._core cimport NO_MOVE, Position, Rules, Squares, movable


cdef inline int action_count(const Rules* rules) noexcept nogil:
    return rules.length + 2


cdef inline int action_from(const Rules* rules, int source) noexcept nogil:
    return rules.length + 1 if source == NO_MOVE else source


cdef inline Squares legal_actions(const Rules* rules, Position position, int roll) noexcept nogil:
    # One bit an action, in an unfinished position.
    cdef Squares squares = movable(rules, position, roll)
    return squares | <Squares>(squares == 0) << (rules.length + 1)
