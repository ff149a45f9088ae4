# Action numbers: the source square of the move (0 enters a piece), and length + 1 for a pass. Trained policies depend
# on them, so they never change.

from libc.stdint cimport int64_t, uint64_t

from .._core cimport (
    NO_MOVE, NO_ROLL, Position, Rules, Squares, Step, key_dark_turn, key_position, key_roll, make_key, movable, step,
    to_roll,
)


cdef inline int action_count(const Rules* rules) noexcept nogil:
    return rules.length + 2


cdef inline int action_from(const Rules* rules, int source) noexcept nogil:
    return rules.length + 1 if source == NO_MOVE else source


cdef inline Squares legal_actions(const Rules* rules, Position position, int roll) noexcept nogil:
    # One bit an action, in an unfinished position.
    cdef Squares squares = movable(rules, position, roll)
    return squares | <Squares>(squares == 0) << (rules.length + 1)


cdef inline bint allows(const Rules* rules, uint64_t key, int64_t action) noexcept nogil:
    if not 0 <= action < action_count(rules):
        return False
    return (legal_actions(rules, key_position(key), key_roll(key)) >> action) & 1


cdef inline uint64_t play(const Rules* rules, uint64_t key, int action) noexcept nogil:
    # The key after a legal action, before the next roll.
    cdef Step made = Step(key_position(key), False, False)
    if action <= rules.length:
        made = step(rules, made.after, action, key_roll(key))
    return make_key(to_roll(made), key_dark_turn(key) ^ (not made.again), NO_ROLL)


cdef inline uint64_t with_roll(uint64_t key, int roll) noexcept nogil:
    return make_key(key_position(key), key_dark_turn(key), roll)
