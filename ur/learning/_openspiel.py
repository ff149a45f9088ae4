"""The OpenSpiel adapter."""

import operator
from typing import Any

import numpy as np
import pyspiel

from ..agents.sampling import DEFAULT_MAX_PLIES
from ..errors import IllegalMoveError, UrError
from ..records.record import starting_state
from ..rules import DARK, LIGHT, State, Variant
from ..rules.settings import SETTINGS, written
from ..support.checks import shown
from ..support.naming import public
from ._actions import action_of, move_of
from ._encoding import action_count, observation_size
from ._episode import Episode, ply_limit

NAME = "royal_game_of_ur"

_SIDES = (LIGHT, DARK)


def _parameters(variant: Variant, max_plies: int) -> dict[str, Any]:
    # One parameter a setting: OpenSpiel's game strings cannot hold the commas of a variant's name. They would take
    # 1-2-0-3 or 2+6 for a number, so those get a word in front.
    parameters: dict[str, Any] = {"max_plies": max_plies}
    for name, value in variant._settings.items():
        if isinstance(value, tuple):
            value = f"{SETTINGS[name].kind}:{written(value)}"
        elif name == "dice" and value[0].isdecimal():
            value = f"weights:{value}"
        parameters[name] = "usual" if value is None else value
    return parameters


def _setting(parameter: object) -> object:
    """The value of a setting, from its parameter."""
    if parameter == "usual":
        return None
    return parameter.rpartition(":")[2] if isinstance(parameter, str) else parameter


_DEFAULTS = _parameters(Variant(), DEFAULT_MAX_PLIES)
_TYPE = pyspiel.GameType(
    short_name=NAME,
    long_name="Royal Game of Ur",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


def load(variant: Variant | str, max_plies: int) -> "SpielGame":
    """The game with these rules. Old pickles name this function."""
    return SpielGame(_parameters(Variant.named(variant), ply_limit(max_plies)))


@public("ur.learning")
class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """The rules. Player 0 is light, and a chance outcome is the roll."""

    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        if NAME not in pyspiel.registered_names():  # OpenSpiel restores saved states by the game's name.
            pyspiel.register_game(_TYPE, SpielGame)
        settings = _DEFAULTS | (parameters or {})
        max_plies = ply_limit(settings.pop("max_plies"))
        variant = Variant().replace(**{name: _setting(value) for name, value in settings.items()})
        info = pyspiel.GameInfo(
            num_distinct_actions=action_count(variant),
            max_chance_outcomes=len(variant.roll_chances),
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=max_plies,
        )
        super().__init__(_TYPE, info, _parameters(variant, max_plies))
        self.variant = variant

    def new_initial_state(self, start: State | str | None = None) -> "SpielState":
        """The start of a game, or the position `start`: a `ur.State` or its notation."""
        return SpielState(self, Episode(starting_state(self.variant, start), self.max_game_length()))

    def max_chance_nodes_in_history(self) -> int:
        return int(self.max_game_length())

    def make_py_observer(self, kind: Any = None, parameters: dict[str, Any] | None = None) -> Any:
        if isinstance(kind, dict):  # OpenSpiel passes the parameters alone when it wants the default kind.
            kind, parameters = None, kind
        if parameters:
            raise UrError(f"observations take no parameters, not {shown(parameters)}")
        if kind is None or (kind.public_info and not kind.perfect_recall):
            return _Observer(self.variant)
        return _HistoryObserver(kind.public_info)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (_parameters(self.variant, self.max_game_length()),)


@public("ur.learning")
class SpielState(pyspiel.State):  # type: ignore[misc]
    """A chance node before each roll, and a decision after it, even if the only move is to pass."""

    _start = ""  # The notation of the first position, if it is not the usual one.

    def __init__(self, game: SpielGame, episode: Episode) -> None:
        super().__init__(game)
        # OpenSpiel copies and pickles these fields, and its saved states must outlive any class of ours but State.
        self._state, self._plies_left = episode
        self._start = "" if episode.state == State(game.variant) else episode.state.notation()

    @property
    def game_state(self) -> State:
        """The position, with its roll unless this is a chance node."""
        return self._state

    @property
    def truncated(self) -> bool:
        """Whether the game was cut short at `max_plies`, which OpenSpiel sees as a draw."""
        return self._episode().truncated

    def current_player(self) -> Any:
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if self._state.roll is None else _SIDES.index(self._state.turn)

    def is_terminal(self) -> bool:
        return self._episode().over

    def returns(self) -> list[float]:
        return [self._episode().reward(side) for side in _SIDES]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self._state.variant._rolls.items())

    def _legal_actions(self, player: int) -> list[int]:
        return [action_of(move, self._state.variant) for move in self._state.legal_moves()]

    def _apply_action(self, action: int) -> None:
        if self.is_terminal():
            raise IllegalMoveError("the game is over")
        if self._state.roll is None:
            self._state = self._state.with_roll(action)
        else:
            self._state, self._plies_left = self._episode().play(move_of(self._state, action))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"roll {action}"
        return "pass" if action > self._state.variant.length else f"move {action}" if action else "enter"

    def _episode(self) -> Episode:
        return Episode(self._state, self._plies_left)

    def __str__(self) -> str:
        return self._state.notation()

    def __reduce__(self) -> tuple[Any, ...]:
        # The game goes first, since unpickling it registers it in a process that has not met it.
        return operator.methodcaller("deserialize_state", self.serialize()), (self.get_game(),)


def _restore(game: SpielGame, saved: str) -> Any:
    """Unpickles a state. Old pickles name this function."""
    return game.deserialize_state(saved)


class _Observer:
    """What OpenSpiel asks for a state's observation tensor and string."""

    def __init__(self, variant: Variant) -> None:
        self.tensor = np.zeros(observation_size(variant), np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[:] = state._episode().observation(_SIDES[player])

    def string_from(self, state: SpielState, player: int) -> str:
        return str(state)


class _HistoryObserver:
    """What OpenSpiel asks for a state's information-state string. Nothing in the game is private."""

    def __init__(self, public: bool) -> None:
        self.tensor = None
        self.dict: dict[str, Any] = {}
        self._public = public

    def set_from(self, state: SpielState, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: SpielState, player: int) -> str:
        if not self._public:
            return ""
        return f"{state._start}: {state.history_str()}" if state._start else str(state.history_str())
