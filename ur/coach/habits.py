"""A player's habits: what their mistakes in many games have in common."""

import functools
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

from ..display.formatting import Result
from ..display.notebook import Block
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..records import Game
from ..reviews import Review
from ..reviews.explanations import explanation
from ..reviews.judge import Judge, bulk_judge
from ..reviews.reports.words import short_name
from ..rules import LIGHT, Side, as_side
from ..support.checks import shown
from ..support.forks import cached_property
from ..support.naming import public
from ..support.progress import Report, checked_progress
from ..support.text import plural
from . import habit_reports
from .habit_figures import Decision, HabitFigures, JudgedGame, Tally
from .puzzles import Puzzle, puzzles_in

_MAX_NAMES = 20  # In a message.

_Player = str | Side | Sequence[Side | str] | None


@public()
class Habits(HabitFigures, Result):
    """What `habits` finds. `str` gives it on one screen, and a notebook shows it with boards.

    Loss and luck are chances of winning, from 0 to 1, summed over the games.

    Attributes
    ----------
    player : str
        Whose habits they are.
    method : str
        Where the figures come from: the solution, or a search.
    games, wins, decisions : int
        A decision is a ply of the player's with at least two legal moves.
    left_out : dict of str to int
        How many games were not counted, by the cause: `other players`, or `no names` at all.
    total_loss : float
        What the player's moves gave up against the best ones. The themes' losses add up to it, as do the phases'.
    opponent_loss : float
        The same for the opponents.
    luck : float
        What the dice gave the player, less what they gave the opponents. By a search, it also holds what the search
        did not foresee.
    accuracy : float or None
        1 for the best move at every decision, and 0 for the worst. None without any decision.
    trend : tuple of float
        The accuracy in up to five runs of consecutive games, oldest first.
    direction : str
        `improving` or `slipping`, if at least 10 games' accuracies rise or fall by more than chance would explain
        19 times in 20. Otherwise `no clear change`.
    examples : tuple of Explanation
        The costliest mistake of each theme, costliest first. The move played is `other`.
    """

    @cached_property
    def puzzles(self) -> list[Puzzle]:
        """Every one of the player's mistakes, costliest first. Some have several good `answers`.

        It raises `UrError` under rules that have nothing sound to judge by: see `Puzzle`.
        """
        return puzzles_in(state for state, _, _ in self._mistakes)

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each of `THEMES`, costliest first: its `theme`, `mistakes` (moves with a verdict) and `loss`.

        Examples
        --------
        >>> game = ur.Game(start="quick 8/0 light 1")
        >>> ply = game.play("8-9")
        >>> ur.habits([game], ur.LIGHT, depth=3).rows()[0]
        {'theme': 'middle rosette', 'mistakes': 1, 'loss': 0.03...}
        """
        return [dict(row) for row in self._themes]

    def as_dict(self) -> dict[str, Any]:
        """The attributes in JSON's types, with `themes` (the rows), `phases`, and each game's figures in `by_game`.

        Examples
        --------
        >>> [phase["phase"] for phase in ur.habits([ur.Game()], ur.LIGHT).as_dict()["phases"]]
        ['opening', 'middle game', 'ending']
        """
        return habit_reports.as_dict(self)

    def html(self) -> str:
        """One page with charts and a board for each example. It has no script, and loads nothing.

        Examples
        --------
        >>> ur.habits([ur.Game()], ur.LIGHT).html()
        '<!doctype html>...'
        """
        return habit_reports.page(self)

    def __str__(self) -> str:
        return habit_reports.screen(self)

    def _blocks(self) -> list[Block]:
        return habit_reports.for_notebook(self)

    def __repr__(self) -> str:
        return f"<ur.habits of {self.player!r} in {plural(self.games, 'game')}>"


def habits(
    games: Iterable[Game | Review],
    player: _Player = None,
    *,
    evaluator: EvaluatorLike = None,
    depth: SupportsIndex | None = None,
    progress: Report | None = None,
) -> Habits:
    """What a player's mistakes in many games have in common: the loss by theme and phase, the trend, and the luck.

    With neither `evaluator` nor `depth`, moves are weighed by the solution if it is cached or takes only a moment, and
    otherwise by a search.

    Parameters
    ----------
    games : iterable of Game or Review
        Oldest first, under any rules. An unfinished one counts as far as it goes. A review keeps its own figures.
    player : str, Side or list of Side, optional
        A name, and then games without it are left out; a side; or a side for each game. By default, the one name that
        is in every game. Letter case, spacing and the encoding of accents do not matter. A game against oneself
        counts as two.
    evaluator : optional
        As for `best_move`.
    depth : int, optional
        Moves to look ahead, 3 by default.
    progress : callable, optional
        Called with the fraction done.

    Returns
    -------
    Habits

    Raises
    ------
    UrError
        If there are no games, or none has that player. The message lists the names found.

    Examples
    --------
    >>> games = ur.match("easy", "hard", "quick", games=4, seed=1, records=True).records
    >>> report = ur.habits(games, player="easy", depth=3)
    >>> report.games, abs(sum(row["loss"] for row in report.rows()) - report.total_loss) < 1e-9
    (4, True)
    """
    tell, given = checked_progress(progress), _checked_games(games)
    records = [each if isinstance(each, Game) else each.game for each in given]
    name, seats = _seats(records, player)
    judge_of, tally = functools.cache(lambda variant: bulk_judge(variant, evaluator, depth)), Tally()
    for done, (index, side) in enumerate(seats, 1):
        each = given[index]
        judged = _from_review(each) if isinstance(each, Review) else _from_game(each, judge_of(each.variant))
        tally.add(judged, side)
        tell(done / len(seats))
    counted = dict(seats)
    others = [game for index, game in enumerate(records) if index not in counted]
    left_out = Counter("other players" if any(_named(game, side) for side in Side) else "no names" for game in others)
    return Habits(name, tally, left_out)


def _from_review(review: Review) -> JudgedGame:
    plies = [
        Decision(ply.state, ply.move, list(ply.choices), functools.partial(ply.explained, review.method))
        for ply in review.plies
        if not ply.forced
    ]
    return JudgedGame(review.game.winner, plies, review.end_chance - review.start_chance, review.method)


def _from_game(game: Game, judge: Judge) -> JudgedGame:
    """Quicker than a review, since it weighs neither the rolls nor the forced moves."""
    plies = []
    for state, move, _ in game.plies:
        if len(state.legal_moves()) > 1:
            choices = judge.analyse(state)
            plies.append(Decision(state, move, choices, functools.partial(explanation, state, choices, move, judge)))
    start, end = (judge.win_chance(state.without_roll(), LIGHT) for state in (game.start, game.state))
    return JudgedGame(game.winner, plies, end - start, judge.method)


def _checked_games(games: Any) -> list[Game | Review]:
    listed = list(games) if isinstance(games, Iterable) and not isinstance(games, str | bytes) else [games]
    for game in listed:
        if not isinstance(game, Game | Review):
            raise UrError(f"expected a list of Games, not one with {shown(game)}; Game.load(path) reads one")
    if not listed:
        raise UrError("there are no games to find habits in")
    return listed


def _seats(games: list[Game], player: _Player) -> tuple[str, list[tuple[int, Side]]]:
    """The player's name, and the index and side of each of their games."""
    if not isinstance(player, str | None):
        sides = list(map(as_side, player)) if isinstance(player, Sequence) else [as_side(player)] * len(games)
        if len(sides) != len(games):
            raise UrError(f"player must have a side for each of the {len(games)} games, not {len(sides)}")
        names = list(map(Game.name, games, sides))
        return statistics.mode(names) if len(set(map(_key, names))) == 1 else "You", list(enumerate(sides))
    seats: dict[str, list[tuple[int, Side]]] = {}
    for index, game in enumerate(games):
        for side in Side:
            seats.setdefault(_key(game.name(side)), []).append((index, side))
    spelling = {key: statistics.mode(games[index].name(side) for index, side in found) for key, found in seats.items()}
    counts = Counter({spelling[key]: len(dict(found)) for key, found in seats.items()})
    if player is None:
        in_all = [name for name, count in counts.items() if count == len(games)]
        if len(in_all) != 1:
            raise UrError(f"say which player to study: {_listed(counts)}")
        key = _key(in_all[0])
    else:
        key = _key(player)
        if key in map(str, Side) and not any(_named(games[index], side) for index, side in seats.get(key, ())):
            return _seats(games, as_side(key))
        if key not in seats:
            raise UrError(f"no game has a player called {shown(player)}: {_listed(counts)}")
    return spelling[key], seats[key]


def _key(name: str) -> str:
    """What all spellings of a name share, by Unicode's caseless matching."""
    return " ".join(unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold()).split())


def _named(game: Game, side: Side) -> bool:
    """Whether the player has a name other than their colour."""
    return _key(game.name(side)) != str(side)


def _listed(counts: Counter[str]) -> str:
    names = ", ".join(f"{short_name(name)} ({count})" for name, count in counts.most_common(_MAX_NAMES))
    if len(counts) > _MAX_NAMES:
        names += " and others"
    return f"the names, with their games, are {names}"
