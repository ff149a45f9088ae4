# cython: binding=True
"""Positions and moves as Python objects."""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport uint64_t

from .. cimport _core as core
from .._core cimport MAX_LENGTH, NO_MOVE, NO_ROLL, ROLLS, CompiledRules, Pieces, Position, Rules, Squares, Step
from ..support.interrupt cimport check_interrupt

from . import notation, words
from ..support.checks import flag, integer, shown
from ..errors import IllegalMoveError, UrError
from .side import DARK, LIGHT, as_side
from .variant import Variant

MAX_PERFT_DEPTH = 13  # A count that would not fit in 64 bits takes centuries.

cdef object _LIGHT = LIGHT, _DARK = DARK
cdef CompiledRules _FINKEL = Variant()._compiled


@cython.final
cdef class Move:
    """A piece's move from square `src` to square `dst` of its own path. `PASS` has both at 0."""

    def __cinit__(self, src, dst, capture=False, extra_roll=False):
        self.src = integer(src, "a move's source", 0, MAX_LENGTH)
        self.dst = integer(dst, "a move's destination", 0, MAX_LENGTH + 1)
        self.capture = flag(capture, "capture")
        self.extra_roll = flag(extra_roll, "extra_roll")

    def __eq__(self, other):
        return _code(self) == _code(other) if isinstance(other, Move) else NotImplemented

    def __hash__(self):
        return _code(self)

    def __reduce__(self):
        return "PASS" if self is _PASS else (Move, (self.src, self.dst, self.capture, self.extra_roll))

    def __str__(self):
        return "pass" if self == _PASS else f"{self.src}-{self.dst}"

    def __repr__(self):
        if self == _PASS:
            return "ur.PASS"
        flags = ", capture=True" * self.capture + ", extra_roll=True" * self.extra_roll
        return f"ur.Move({self.src}, {self.dst}{flags})"


cdef inline int _code(Move move) noexcept:
    return move.src << 7 | move.dst << 2 | move.capture << 1 | move.extra_roll


PASS = Move(0, 0)
cdef Move _PASS = PASS
cdef tuple _ONLY_PASS = (PASS,)
cdef list _MOVES = [None] * ((MAX_LENGTH + 1) << 5)  # Filled as the moves occur.


cdef Move move_from(State state, int source):
    if source == NO_MOVE:
        return _PASS
    cdef Step made = core.step(&state.compiled.rules, state.position, source, state.rolled)
    cdef int target = core.landing(&state.compiled.rules, source, state.rolled)
    cdef int index = source << 5 | (target - source) << 2 | made.capture << 1 | made.again
    move = _MOVES[index]
    if move is None:
        move = _MOVES[index] = Move(source, target, made.capture, made.again)
    return <Move>move


cdef object _BLANK = object()  # As the variant, it leaves a new state for `make_state` to fill.


cdef State make_state(CompiledRules compiled, Position position, bint dark_turn, int roll):
    cdef State state = State.__new__(State, _BLANK)
    state.compiled = compiled
    state.position = position
    state.dark_turn = dark_turn
    state.rolled = roll
    return state


cpdef State as_state(object state, object roll=None):
    if type(state) is not State:
        raise UrError(f"expected a State, not {shown(state)}; State.parse(text) reads the notation")
    return <State>state if roll is None else as_decision(state, roll)


cpdef State as_decision(object state, object roll=None):
    cdef State decision = as_state(state)
    if core.finished(decision.position):
        raise IllegalMoveError(f"the game is over: {decision.winner} has won")
    if roll is not None:
        return make_state(decision.compiled, decision.position, decision.dark_turn, _checked_roll(decision, roll))
    if decision.rolled == NO_ROLL:
        raise IllegalMoveError(f"{decision.turn} must roll before moving: give the state its roll with with_roll()")
    return decision


cdef int _checked_roll(State state, object roll) except -1:
    if type(roll) is not int:
        roll = integer(roll, "a roll")
    if not 0 <= roll < ROLLS or state.compiled.rules.odds[<int>roll] == 0:
        variant = state.compiled.variant
        raise UrError(f"a roll of {shown(roll)} is impossible: the {variant.dice} dice give {words.rolls(variant)}")
    if core.finished(state.position):
        raise UrError(f"the game is over, so there is no roll: {state.winner} has won")
    return roll


cdef Pieces _place(CompiledRules compiled, object side, object squares, object home, dict taken) except? 0:
    """One side's pieces. `taken` collects what stands on each tile."""
    cdef const Rules* rules = &compiled.rules
    cdef int square, listed = 0, listed_home = 0
    cdef Pieces pieces = 0
    if isinstance(squares, (str, bytes, dict)):
        squares = None
    try:
        squares = iter(squares)
    except TypeError:
        raise UrError(f"{side}'s pieces must be a list of squares, such as [2, 8]") from None
    for value in squares:
        square = integer(value, f"{side}'s square on this path", 0, rules.length + 1)
        listed += 1
        if listed > rules.pieces:
            raise UrError(f"{side} has too many pieces: these rules give each side {rules.pieces}")
        if square > rules.length:
            listed_home += 1
        elif square:
            tile = compiled.variant.tile(side, square)
            if tile in taken:
                raise UrError(f"two pieces are on tile {tile}: {taken[tile]} and {side}'s on square {square}")
            taken[tile] = f"{side}'s on square {square}"
            pieces |= rules.piece[square]
    home = integer(home, f"{side}_home", 0)
    if listed + home > rules.pieces:
        raise UrError(
            f"{side} has too many pieces: {listed} listed and {shown(home)} home, "
            f"where these rules give each side {rules.pieces}"
        )
    return pieces | <Pieces>(rules.pieces - core.count(pieces) - listed_home - home) << core.TRAY_SHIFT


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class State:
    """A position, whose turn it is, and the roll if the dice are thrown. Immutable, hashable and picklable.

    State(variant="finkel", *, light=(), dark=(), light_home=0, dark_home=0, turn=LIGHT, roll=None)

    `light` and `dark` list squares along each side's own path; 0 (waiting) and length + 1 (home) may be among them.
    Pieces that are neither listed nor home are waiting.
    """

    def __cinit__(self, variant=_FINKEL.variant, *, light=(), dark=(), light_home=0, dark_home=0, turn=_LIGHT,
                  roll=None):
        if variant is _BLANK:
            return
        self.compiled = Variant.named(variant)._compiled
        self.dark_turn = as_side(turn) is _DARK
        taken = {}
        cdef Position sides
        sides.me = _place(self.compiled, _LIGHT, light, light_home, taken)
        sides.you = _place(self.compiled, _DARK, dark, dark_home, taken)
        if sides.me == 0 and sides.you == 0:
            raise UrError("both sides have every piece home, but the game ends when the first does")
        self.position = core.swapped(sides) if self.dark_turn else sides
        self.rolled = NO_ROLL if roll is None else _checked_roll(self, roll)

    @staticmethod
    def parse(text):
        """The state that `text`, as `notation()` writes it, describes."""
        return State(**notation.read_state(text))

    @staticmethod
    def from_key(key, variant="finkel"):
        """The state whose `key` this is, under `variant`."""
        cdef CompiledRules compiled = Variant.named(variant)._compiled
        cdef uint64_t bits = integer(key, "a key", 0, 0xffffffffffffffff)
        if not core.key_is_valid(&compiled.rules, bits):
            raise UrError(f"the key {bits:#x} is no position of {compiled.variant}")
        return make_state(compiled, core.key_position(bits), core.key_dark_turn(bits), core.key_roll(bits))

    @property
    def variant(self):
        """The rules."""
        return self.compiled.variant

    @property
    def turn(self):
        """The side to roll or move. After a winning move it is the loser."""
        return _DARK if self.dark_turn else _LIGHT

    @property
    def roll(self):
        """The roll, or None before it."""
        return None if self.rolled == NO_ROLL else self.rolled

    @property
    def winner(self):
        """The side with every piece home, or None while the game goes on."""
        if not core.finished(self.position):
            return None
        return _DARK if self.dark_turn == (self.position.me == 0) else _LIGHT

    @property
    def key(self):
        """The pieces, turn and roll as an unsigned 64-bit integer, which leaves out the variant."""
        return _key(self)

    def squares(self, side):
        """The squares of `side`'s pieces on the board, rising."""
        cdef Squares left = _pieces(self, side) & core.BOARD
        squares = []
        while left:
            squares.append(core.lowest(left))
            left &= left - 1
        return tuple(squares)

    def home(self, side):
        """How many pieces `side` has borne off."""
        return core.home(&self.compiled.rules, _pieces(self, side))

    def waiting(self, side):
        """How many of `side`'s pieces have yet to enter."""
        return core.waiting(_pieces(self, side))

    def pieces(self, side):
        """One square for each of `side`'s pieces, rising, with 0 for waiting and length + 1 for home."""
        return (0,) * self.waiting(side) + self.squares(side) + (self.compiled.rules.length + 1,) * self.home(side)

    def with_roll(self, roll):
        """This position after the dice give `roll`."""
        return make_state(self.compiled, self.position, self.dark_turn, _checked_roll(self, roll))

    def without_roll(self):
        """This position before the dice are thrown."""
        return make_state(self.compiled, self.position, self.dark_turn, NO_ROLL)

    def legal_moves(self):
        """The moves for this roll, by source square: `(PASS,)` if nothing can move, and `()` once the game is over."""
        if core.finished(self.position):
            return ()
        as_decision(self)
        cdef Squares left = core.movable(&self.compiled.rules, self.position, self.rolled)
        if not left:
            return _ONLY_PASS
        cdef int index, total = core.count(left)
        cdef tuple moves = PyTuple_New(total)
        for index in range(total):
            move = move_from(self, core.lowest(left))
            Py_INCREF(move)
            PyTuple_SET_ITEM(moves, index, move)
            left &= left - 1
        return moves

    def play(self, move):
        """The state after `move`, which must be one of `legal_moves()`."""
        as_decision(self)
        if type(move) is not Move:
            raise IllegalMoveError(f"expected a Move, not {shown(move)}; parse_move(text) reads one")
        cdef Move wanted = <Move>move
        cdef Squares legal = core.movable(&self.compiled.rules, self.position, self.rolled)
        cdef Step made
        if (legal >> wanted.src) & 1 and wanted.dst == core.landing(&self.compiled.rules, wanted.src, self.rolled):
            made = core.step(&self.compiled.rules, self.position, wanted.src, self.rolled)
            if made.capture == wanted.capture and made.again == wanted.extra_roll:
                return make_state(self.compiled, core.to_roll(made), self.dark_turn ^ (not made.again), NO_ROLL)
        elif not legal and _code(wanted) == 0:
            return make_state(self.compiled, core.swapped(self.position), not self.dark_turn, NO_ROLL)
        raise IllegalMoveError(notation.why_illegal(self, wanted))

    def parse_move(self, text):
        """The legal move that `text` names: `0-2`, a source square, tiles such as `B2-B5`, or `pass`."""
        return notation.read_move(as_decision(self), text)

    def describe(self, move):
        """A legal move in words, such as `5 to 8 (B1 to B4), rolls again`."""
        self.play(move)
        return words.describe(self, move)

    def notation(self):
        """One line that `State.parse` reads back, such as `finkel 2,8+1/5 dark 3`."""
        return notation.write_state(self)

    def __eq__(self, other):
        if type(other) is not State:
            return NotImplemented
        return self.compiled is (<State>other).compiled and _key(self) == _key(other)

    def __hash__(self):
        return core.scramble(_key(self)) >> 2

    def __reduce__(self):
        return _restore, (_key(self), self.compiled.variant.name)

    def __repr__(self):
        return notation.write_call(self)

    def __str__(self):
        from ..draw import text_board

        return f"{text_board(self)}\n{words.status(self)}"

    def _repr_svg_(self):
        from ..draw import svg_board

        return svg_board(self, caption=words.status(self))


def _restore(key, variant):
    """Unpickles a state. Stored pickles name this function."""
    return State.from_key(key, variant)


cdef inline uint64_t _key(State state) noexcept:
    return core.make_key(state.position, state.dark_turn, state.rolled)


cdef inline Pieces _pieces(State state, object side) except? 0:
    if side is not _LIGHT and side is not _DARK:
        side = as_side(side)
    return state.position.me if state.dark_turn == (side is _DARK) else state.position.you


def hit_chance(state, side, square):
    """The chance that the other side's next single roll can capture `side`'s piece on `square`.

    It does not matter whose turn it is. Where `side` has no piece, it is the chance that one would run after landing
    there, and so after capturing any opponent on that tile.
    """
    cdef State checked = as_state(state)
    cdef const Rules* rules = &checked.compiled.rules
    cdef int target = integer(square, "a square on this path", 0, rules.length + 1)
    cdef Pieces hunter = _pieces(checked, as_side(side).other)
    if core.finished(checked.position):
        return 0.0
    if hunter & rules.clash[target]:
        hunter += core.TRAY - (hunter & rules.clash[target])
    return core.hit_odds(rules, hunter, target) / <double>rules.throws


cdef uint64_t _count_leaves(const Rules* rules, Position position, int depth, int only_roll) except? 0 nogil:
    cdef uint64_t leaves = 0
    cdef double due = 0
    cdef int roll
    cdef Squares left
    if depth == 0 or core.finished(position):
        return 1
    if depth == 6:
        check_interrupt(&due)
    for roll in range(rules.rolls):
        if rules.odds[roll] == 0 or only_roll not in (NO_ROLL, roll):
            continue
        left = core.movable(rules, position, roll)
        if depth == 1:
            leaves += core.count(left) + (left == 0)
        elif left == 0:
            leaves += _count_leaves(rules, core.swapped(position), depth - 1, NO_ROLL)
        else:
            while left:
                leaves += _count_leaves(
                    rules, core.to_roll(core.step(rules, position, core.lowest(left), roll)), depth - 1, NO_ROLL
                )
                left &= left - 1
    return leaves


def perft(state, depth):
    """The number of ways to play `depth` plies from `state`.

    A ply is a possible roll with one of its moves, or with a pass. A finished game is one leaf, and a state that has
    its roll keeps it for the first ply.
    """
    cdef State root = as_state(state)
    cdef int plies = integer(depth, "depth", 0, MAX_PERFT_DEPTH)
    cdef uint64_t leaves
    with nogil:
        leaves = _count_leaves(&root.compiled.rules, root.position, plies, root.rolled)
    return leaves
