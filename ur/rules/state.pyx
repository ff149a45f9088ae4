# cython: binding=True
"""Positions and moves as Python objects."""

cimport cython
from cpython.object cimport PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport uint64_t

from .. cimport _core as core
from .._core cimport MAX_LENGTH, NO_MOVE, NO_ROLL, ROLLS, CompiledRules, Pieces, Position, Rules, Squares, Step

from collections.abc import Iterable

from ..errors import IllegalMoveError, MustRollError, UrError
from ..support.checks import flag, integer, shown
from . import notation, words
from .side import DARK, LIGHT, as_side
from .variant import Variant

cdef object _LIGHT = LIGHT, _DARK = DARK
cdef CompiledRules _FINKEL = Variant()._compiled


@cython.final
cdef class Move:
    """Move(src, dst, capture=False, extra_roll=False)\n--\n
    A piece's move along its own path. Immutable, hashable and picklable. `ur.PASS` has both squares at 0.

    Parameters
    ----------
    src, dst : int
        The squares that it leaves and reaches. 0 is the waiting tray, and the path's length + 1 is home.
    capture, extra_roll : bool, default False
        Whether it sends an opponent's piece back, and whether the same side rolls next. `State.play` works both out,
        so a move that you build needs only its squares.

    Examples
    --------
    >>> move = ur.State(roll=4).legal_moves()[0]
    >>> move, str(move)
    (ur.Move(0, 4, extra_roll=True), '0-4')
    """

    __module__ = "ur"

    def __cinit__(self, src, dst, capture=False, extra_roll=False):
        self.src = integer(src, "a move's source", 0, MAX_LENGTH)
        self.dst = integer(dst, "a move's destination", 0, MAX_LENGTH + 1)
        self.capture = flag(capture, "capture")
        self.extra_roll = flag(extra_roll, "extra_roll")

    def as_dict(self):
        """The move as the protocol's JSON has it.

        Examples
        --------
        >>> ur.Move(2, 5, capture=True).as_dict()
        {'move': '2-5', 'src': 2, 'dst': 5, 'capture': True, 'extra_roll': False}
        """
        return {
            "move": str(self), "src": self.src, "dst": self.dst, "capture": self.capture, "extra_roll": self.extra_roll
        }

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
        capture = ", capture=True" if self.capture else ""
        extra_roll = ", extra_roll=True" if self.extra_roll else ""
        return f"ur.Move({self.src}, {self.dst}{capture}{extra_roll})"


cdef inline int _code(Move move) noexcept:
    return move.src << 7 | move.dst << 2 | move.capture << 1 | move.extra_roll


PASS = Move(0, 0)
cdef Move _PASS = PASS
cdef tuple _ONLY_PASS = (PASS,)
cdef list _MOVES = [None] * ((MAX_LENGTH + 1) << 5)  # A cache for `move_from`, indexed by source, distance and flags.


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


cdef object _BLANK = object()  # Passed as the variant, it makes `State.__cinit__` skip its work.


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
        raise MustRollError(f"{decision.turn} must roll before moving: give the state its roll with with_roll()")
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
    """Checks and packs one side's pieces. `taken` maps each tile to its occupant, so that a clash can name both."""
    cdef const Rules* rules = &compiled.rules
    cdef int square, listed = 0, listed_home = 0
    cdef Pieces pieces = 0
    if isinstance(squares, (str, bytes, dict)):
        squares = None
    try:
        squares = iter(squares)
    except TypeError:
        raise UrError(f"{side}'s pieces must be a list of squares, such as [2, 8] or ['A3', 'B4']") from None
    for value in squares:
        if isinstance(value, str):
            value = compiled.variant.square(side, value)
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
    """State(variant='finkel', *, light=(), dark=(), light_home=0, dark_home=0, turn='light', roll=None)\n--\n
    A position, whose turn it is, and the roll if the dice are thrown. Immutable, hashable and picklable.

    `repr` rebuilds it, `str` draws the board, and a notebook shows a picture.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    light, dark : iterable of int or str
        Each side's pieces, as squares of its own path or as tiles such as "B4". 0 (waiting) and the path's length + 1
        (home) may be among them. Pieces that are neither listed nor home are waiting.
    light_home, dark_home : int, default 0
        The pieces borne off, besides any that are listed.
    turn : Side or str, default "light"
    roll : int, optional
        Without it, the dice have yet to be thrown.

    Raises
    ------
    UrError
        If the rules allow no such position, or a tile means two squares of a path that crosses itself.

    Examples
    --------
    >>> state = ur.State(light=["A3", "B4"], dark=[5], roll=3)
    >>> [str(move) for move in state.legal_moves()]
    ['0-3', '2-5', '8-11']
    >>> state.play("2-5")
    ur.State('finkel', light=[5, 8], turn=ur.DARK)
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
        """The state that `text` describes, in the notation that `notation()` writes.

        Letter case and extra spaces do not matter. The variant may be left out for Finkel, tiles may stand for squares,
        and `l` and `d` for the sides.

        Raises
        ------
        NotationError
            If `text` is malformed, or longer than 1,000 characters.

        Examples
        --------
        >>> ur.State.parse("A3,B4 +1 / 5 D 3")
        ur.State('finkel', light=[2, 8], dark=[5], light_home=1, turn=ur.DARK, roll=3)
        """
        return State(**notation.read_state(text))

    @staticmethod
    def from_key(key, variant="finkel"):
        """The state whose `key` this is. A key does not hold the rules, so `variant` gives them.

        Examples
        --------
        >>> state = ur.State("quick", light=[2], roll=1)
        >>> ur.State.from_key(state.key, "quick") == state
        True
        """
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
        """The squares of `side`'s pieces on the board, in ascending order. `side` is a `Side` or its name.

        Examples
        --------
        >>> ur.State(light=[8, 2], light_home=1).squares("light")
        (2, 8)
        """
        cdef Squares left = _pieces(self, side) & core.BOARD
        squares = []
        while left:
            squares.append(core.lowest(left))
            left &= left - 1
        return tuple(squares)

    def home(self, side):
        """How many pieces `side` has borne off.

        Examples
        --------
        >>> ur.State(light=[2, 8], light_home=1).home(ur.LIGHT)
        1
        """
        return core.home(&self.compiled.rules, _pieces(self, side))

    def waiting(self, side):
        """How many of `side`'s pieces have yet to enter.

        Examples
        --------
        >>> ur.State(light=[2, 8], light_home=1).waiting(ur.LIGHT)
        4
        """
        return core.waiting(_pieces(self, side))

    def pieces(self, side):
        """One square for each of `side`'s pieces, in ascending order, with 0 for waiting and length + 1 for home.

        Examples
        --------
        >>> ur.State("quick", light=[8], light_home=1).pieces(ur.LIGHT)
        (0, 8, 15)
        """
        return (0,) * self.waiting(side) + self.squares(side) + (self.compiled.rules.length + 1,) * self.home(side)

    def replace(self, **changes):
        """This state with other values for any of the keywords of `State`, `variant` among them.

        A side's pieces home stay, unless the change gives their number or lists some.

        Raises
        ------
        UrError
            If the rules allow no such position.

        Examples
        --------
        >>> ur.State(light=[2, 8], dark=[5], light_home=1, roll=3).replace(light=[2, 9], roll=None)
        ur.State('finkel', light=[2, 9], dark=[5], light_home=1)
        """
        fields = {"variant": Variant.named(changes.pop("variant", self.variant)), "turn": self.turn, "roll": self.roll}
        for side in _LIGHT, _DARK:
            pieces = changes.pop(str(side), self.squares(side))
            if isinstance(pieces, Iterable) and not isinstance(pieces, (str, bytes, dict)):
                pieces = list(pieces)
            lists_home = isinstance(pieces, list) and fields["variant"].length + 1 in pieces
            fields |= {str(side): pieces, f"{side}_home": 0 if lists_home else self.home(side)}
        return State(**fields | changes)

    def with_roll(self, roll):
        """This position after the dice give `roll`, in place of any roll that it has.

        Raises
        ------
        UrError
            If these dice cannot give `roll`, or the game is over.

        Examples
        --------
        >>> ur.State().with_roll(3).roll
        3
        """
        return make_state(self.compiled, self.position, self.dark_turn, _checked_roll(self, roll))

    def without_roll(self):
        """This position before the dice are thrown.

        Examples
        --------
        >>> ur.State(roll=3).without_roll() == ur.State()
        True
        """
        return make_state(self.compiled, self.position, self.dark_turn, NO_ROLL)

    def _with_turn(self, side):
        """The same pieces, with `side` about to roll."""
        cdef bint dark_turn = as_side(side) is _DARK
        cdef Position position = core.swapped_if(self.position, dark_turn != self.dark_turn)
        return make_state(self.compiled, position, dark_turn, NO_ROLL)

    def legal_moves(self):
        """The moves for this roll, by source square: `(PASS,)` if nothing can move, and `()` once the game is over.

        Raises
        ------
        IllegalMoveError
            If the state has no roll yet.

        Examples
        --------
        >>> ur.State(light=[2], dark=[5], roll=3).legal_moves()
        (ur.Move(0, 3), ur.Move(2, 5, capture=True))
        """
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
        """The state after `move`, before the next roll.

        Parameters
        ----------
        move : Move or str
            A legal move, or text that `parse_move` reads. A `Move` need not say that it captures or rolls again.

        Raises
        ------
        IllegalMoveError
            If the move cannot be played here. The message says why.

        Examples
        --------
        >>> ur.State(light=[2], dark=[5], roll=3).play(ur.Move(2, 5))
        ur.State('finkel', light=[5], turn=ur.DARK)
        """
        cdef int source = _source_of(self, move)
        if source == NO_MOVE:
            return make_state(self.compiled, core.swapped(self.position), not self.dark_turn, NO_ROLL)
        cdef Step made = core.step(&self.compiled.rules, self.position, source, self.rolled)
        return make_state(self.compiled, core.to_roll(made), self.dark_turn ^ (not made.again), NO_ROLL)

    def _legal(self, move):
        """The one of `legal_moves()` that `play(move)` makes."""
        return move_from(self, _source_of(self, move))

    def parse_move(self, text):
        """The legal move that `text` names: squares (`2-5`), a source square (`2`), tiles (`A3-B1`, `A3`) or `pass`.

        Raises
        ------
        NotationError
            If `text` is not a move.
        IllegalMoveError
            If the move cannot be played here. The message says why.

        Examples
        --------
        >>> ur.State(light=[2], dark=[5], roll=3).parse_move("A3-B1")
        ur.Move(2, 5, capture=True)
        """
        return notation.read_move(as_decision(self), text)

    def describe(self, move):
        """A move, as `play` takes it, in the words of `ur best`.

        Examples
        --------
        >>> ur.State(light=[5], roll=3).describe("5-8")
        '5 to 8 (B1 to B4), rolls again'
        """
        return words.describe(self, self._legal(move))

    def notation(self):
        """One line that `State.parse` reads back: the variant, light's squares / dark's, the turn and any roll.

        `+1` is one piece home, and `0` a side with no piece on the board or home.

        Examples
        --------
        >>> ur.State(light=[2, 8], dark=[5], light_home=1, turn=ur.DARK, roll=3).notation()
        'finkel 2,8+1/5 dark 3'
        """
        return notation.write_state(self)

    def as_dict(self):
        """The position as the protocol's JSON has it.

        Examples
        --------
        >>> ur.State(light=[2, 8], roll=3).as_dict()
        {'position': 'finkel 2,8/0 light 3', 'variant': 'finkel', 'turn': 'light', 'roll': 3, 'winner': None,
         'light': {'squares': [2, 8], 'waiting': 5, 'home': 0}, 'dark': {'squares': [], 'waiting': 7, 'home': 0}}
        """
        facts = {
            "position": self.notation(),
            "variant": self.variant.name,
            "turn": str(self.turn),
            "roll": self.roll,
            "winner": self.winner and str(self.winner),
        }
        for side in ("light", "dark"):
            facts[side] = {"squares": list(self.squares(side)), "waiting": self.waiting(side), "home": self.home(side)}
        return facts

    def __eq__(self, other):
        if type(other) is not State:
            return NotImplemented
        return self.compiled is (<State>other).compiled and _key(self) == _key(other)

    def __hash__(self):
        return core.scramble(_key(self)) >> 2

    def __reduce__(self):
        return State.from_key, (_key(self), self.compiled.variant.name)

    def __repr__(self):
        return notation.write_call(self)

    def __str__(self):
        from ..draw import text_board

        return f"{text_board(self)}\n{words.status(self)}"

    def _repr_svg_(self):
        from ..draw import svg_board

        return svg_board(self, caption=words.status(self))


# Pickles and tracebacks use the public names. A compiled class takes its `__module__` from `tp_name`.
(<PyTypeObject*>Move).tp_name = "ur.Move"
(<PyTypeObject*>State).tp_name = "ur.State"
State.from_key.__module__ = "ur"
_restore = State.from_key  # The name in the pickles of earlier releases.


cdef int _source_of(State state, object move) except -1:
    """The source square of the legal move that `move` means, or NO_MOVE for a forced pass."""
    as_decision(state)
    if type(move) is not Move:
        if not isinstance(move, str):
            raise IllegalMoveError(f"expected a Move or text such as '2-5', not {shown(move)}")
        move = notation.read_move(state, move)
    cdef const Rules* rules = &state.compiled.rules
    cdef Move wanted = <Move>move
    cdef Squares legal = core.movable(rules, state.position, state.rolled)
    cdef Step made
    if (legal >> wanted.src) & 1 and wanted.dst == core.landing(rules, wanted.src, state.rolled):
        made = core.step(rules, state.position, wanted.src, state.rolled)
        # A flag may be left out, but one that claims what does not happen comes from another position.
        if (made.capture or not wanted.capture) and (made.again or not wanted.extra_roll):
            return wanted.src
    elif not legal and _code(wanted) == 0:
        return NO_MOVE
    raise IllegalMoveError(notation.why_illegal(state, wanted))


cdef inline uint64_t _key(State state) noexcept:
    return core.make_key(state.position, state.dark_turn, state.rolled)


cdef inline Pieces _pieces(State state, object side) except? 0:
    if side is not _LIGHT and side is not _DARK:
        side = as_side(side)
    return state.position.me if state.dark_turn == (side is _DARK) else state.position.you


def hit_chance(state, side, square):
    """The chance that the other side's next single roll can capture `side`'s piece on `square`.

    It does not matter whose turn it is. Where `side` has no piece, it is the risk to one that lands there, after it
    has captured any opponent on that tile.

    Parameters
    ----------
    state : State
    side : Side or str
        Whose piece it is.
    square : int
        Counted along that side's path, from 1.

    Examples
    --------
    >>> ur.hit_chance(ur.State(light=[7], dark=[5, 6]), ur.LIGHT, 7)
    0.625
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
