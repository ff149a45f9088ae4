"""What a solve will cost, from the rules alone. `benchmarks/test_solver.py` compares it with real solves."""

from ...rules import Variant
from ..ranking import ranker
from .general.kernel import GeneralKernel
from .run import _kernel_for, _plainly_ends

# Seconds on one core to update a position once. The figure for a long lane includes the extra sweeps it needs.
_SHORT_LANE, _LONG_LANE, _GENERAL = 7e-9, 16e-9, 150e-9
_SWEEP_OVERHEAD = 100_000  # A sweep of every layer costs so many updates, however small the game.
# Seconds a position to search for endless play. With few rolls, it takes many passes.
_MANY_ROLLS, _FEW_ROLLS = 100e-9, 500e-9


def core_seconds(variant: Variant) -> float:
    """An estimate of the processor time for a solve in single precision. It is fitted to real solves, and rough."""
    ranking, chances = ranker(variant), variant.roll_chances
    mean_roll = sum(roll * chance for roll, chance in enumerate(chances))
    entering = sum(chances[roll] for roll in variant.entry_rolls)
    if isinstance(_kernel_for(variant, "single"), GeneralKernel):
        update, moving = _GENERAL, 1 - chances[0]  # That kernel solves runs of 0s in closed form.
    else:
        update, moving = _SHORT_LANE if ranking.lane <= 8 else _LONG_LANE, 1.0
    # Finkel takes 10 sweeps, with a mean roll of 2. Short rolls take more, and so does waiting for a rare entry roll.
    sweeps: float = max(10, 10 * (2 * moving / mean_roll) ** 1.5, moving / entering)
    # Where most or all moves have one length, cycles of captures are slow to die out, and more so with each piece.
    if 0.5 < (likeliest := max(chances[1:])) < 1:
        sweeps *= (0.5 / (1 - likeliest)) ** max(2, variant.pieces)
    if sum(map(bool, chances[1:])) == 1:
        sweeps *= variant.pieces
    seconds: float = (ranking.positions + _SWEEP_OVERHEAD) * sweeps * update
    if not _plainly_ends(variant):
        seconds += ranking.positions * (_MANY_ROLLS if sum(map(bool, chances)) >= 4 else _FEW_ROLLS)
    return seconds
