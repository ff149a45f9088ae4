"""Why a move is worse than the best one: facts about the two positions, the weightiest first."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from ..evaluation.classic import MIDDLE
from ..rules import DARK, LIGHT, PASS, Move, Side, State, Variant, hit_chance

_MAX_FACTS = 2
_NOTABLE_SQUARES = 0.5  # A smaller difference in the progress that one roll can expect to capture explains nothing.
_NOTABLE_CHANCE = 0.125


def reason(state: State, played: Move, best: Move) -> str:
    """One sentence on what `played` does that the better move `best` does not."""
    moves = _Comparison(state, played, best)
    facts = list(islice(moves.plain_facts(), _MAX_FACTS)) or list(islice(moves.quiet_facts(), 1))
    sentence = ", and ".join(facts)
    return f"{sentence[0].upper()}{sentence[1:]}."


class _Comparison:
    """The move played and the best move, and the positions that they lead to."""

    def __init__(self, state: State, played: Move, best: Move) -> None:
        self.state, self.played, self.best = state, played, best
        self.worse, self.better = state.play(played), state.play(best)
        self.me, self.variant, self.shared = state.turn, state.variant, _shared_squares(state.variant)

    def plain_facts(self) -> Iterator[str]:
        """Captures, rosettes and risks."""
        played, best, rosettes = self.played, self.best, self.variant.rosettes
        if best.capture and self._victim(self.better) > self._victim(self.worse):
            lost = self._victim(self.better)
            yield (
                f"misses the {'bigger ' * played.capture}capture on {self._at(best.dst)}, "
                f"which costs {self.me.other} {lost} square{'s' * (lost > 1)}"
                + " and earns an extra roll"
                * (best.extra_roll and not played.extra_roll)
            )
        elif best.extra_roll and not played.extra_roll:
            source = self._rosette(best.dst) if best.dst in rosettes else f"the capture on {self._at(best.dst)}"
            yield f"misses the extra roll from {source}"
        elif best.dst == MIDDLE and MIDDLE in rosettes and self.variant.safe_rosettes:
            yield f"passes up {self._rosette(MIDDLE)}"
        if played.src in rosettes and self.variant.safe_rosettes and played.src in self.shared:
            yield f"gives up {self._rosette(played.src)}"
        if not played.extra_roll:  # Otherwise the opponent does not roll at this position.
            yield from self._risk()

    def quiet_facts(self) -> Iterator[str]:
        """What is left to say of a move that misses nothing at once. The last always holds."""
        played, best, home = self.played, self.best, self.variant.length + 1
        if square := _most_exposed(self.better, self.worse, self.me.other):
            kept, left = (hit_chance(state, self.me.other, square) for state in (self.better, self.worse))
            if square in self.worse.squares(self.me.other):
                target = f"{self.me.other}'s piece on {self.variant.tile(self.me.other, square)}"
                yield f"leaves {_odds(left, 'only ')} of hitting {target}, against {kept:.0%} after {best}"
        (again, stuck), (best_again, best_stuck) = self._prospects(self.worse), self._prospects(self.better)
        if best_again - again >= _NOTABLE_CHANCE:
            yield f"leaves {_odds(again, 'only ')} of an extra roll next throw, against {best_again:.0%} after {best}"
        if stuck - best_stuck >= _NOTABLE_CHANCE:
            yield f"leaves {_odds(stuck)} of having no move next throw, against {best_stuck:.0%} after {best}"
        if played.capture and not best.capture:
            yield f"takes a piece that had run {self._victim(self.worse)} squares, but {best} is worth more"
        if played.src and played.src not in self.shared and played.dst in self.shared and best.dst not in self.shared:
            yield f"steps from safety on to the shared square {self._at(played.dst)}, where {best} stays out of reach"
        if best.src in self.shared and best.dst not in self.shared:
            yield f"leaves the piece on {self._at(best.src)} on the shared squares, which {best} gets clear of"
        if best.dst == home:
            yield f"keeps the piece on {self._at(best.src)} on the board, when this roll could bear it off"
        spent = "bringing on a piece" if not played.src else "bearing off" if played.dst == home else None
        wanted = f"moving the piece on {self._at(best.src)}" if best.src else "bringing on a new piece"
        yield f"spends the roll on {spent or f'the piece on {self._at(played.src)}'}, when {wanted} is worth more"

    def _risk(self) -> Iterator[str]:
        square = _most_exposed(self.worse, self.better, self.me)
        if not square:
            return
        # Where the same piece stands after the best move.
        twin = self.played.src if square == self.played.dst else self.best.dst if square == self.best.src else square
        risk, otherwise = hit_chance(self.worse, self.me, square), hit_chance(self.better, self.me, twin)
        fact = f"leaves the piece on {self._at(square)} {_odds(risk)} of being hit"
        yield fact + (f", against {otherwise:.0%} after {self.best}" if 0 < otherwise < risk else "")

    def _prospects(self, after: State) -> tuple[float, float]:
        """The chances that the mover's next roll offers an extra roll, and no move, if nothing else changes."""
        mine = State(self.variant, light=after.pieces(LIGHT), dark=after.pieces(DARK), turn=self.me)
        rolls = [
            (odds, mine.with_roll(roll).legal_moves()) for roll, odds in enumerate(self.variant.roll_chances) if odds
        ]
        again = sum(odds for odds, moves in rolls if any(move.extra_roll for move in moves))
        return again, sum(odds for odds, moves in rolls if moves == (PASS,))

    def _victim(self, after: State) -> int:
        """The square of the piece that was captured on the way to `after`, or 0."""
        return sum(self.state.squares(self.me.other)) - sum(after.squares(self.me.other))

    def _at(self, square: int) -> str:
        return f"{square} ({self.variant._cell(self.me, square)})"

    def _rosette(self, square: int) -> str:
        return "the middle rosette" if square == MIDDLE else f"the rosette on {self._at(square)}"


@cache
def _shared_squares(variant: Variant) -> frozenset[int]:
    """The squares of either side's path that the other's crosses."""
    squares = range(1, variant.length + 1)
    theirs = {variant.tile(DARK, square) for square in squares}
    return frozenset(square for square in squares if variant.tile(LIGHT, square) in theirs)


def _most_exposed(here: State, there: State, side: Side) -> int:
    """The square of `side`'s piece that does most to make `here` riskier than `there`. 0 if it is not riskier."""
    now, otherwise = (
        {square: square * hit_chance(state, side, square) for square in state.squares(side)} for state in (here, there)
    )
    if sum(now.values()) - sum(otherwise.values()) < _NOTABLE_SQUARES:
        return 0
    return max(now, key=lambda square: now[square] - otherwise.get(square, 0))


def _odds(chance: float, stress: str = "") -> str:
    article = "an" if round(100 * chance) in (8, 11, 18, *range(80, 90)) else "a"
    return f"{stress}{article} {chance:.0%} chance" if chance else "no chance"
