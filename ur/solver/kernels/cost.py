"""What a solve will cost, from the rules alone. `benchmarks/test_solver.py` compares it with real solves."""

from ...rules import Variant
from ..ranking import ranker
from .general.kernel import GeneralKernel
from .run import _kernel_for, _plainly_ends

# Seconds on one core to update a position once. A longer lane stands for its extra sweeps too.
_SHORT_LANE, _LONG_LANE, _GENERAL = 7e-9, 16e-9, 150e-9
_SWEEP_OVERHEAD = 100_000  # A sweep of every layer costs so many updates, however small the game.
_ENDLESS_SEARCH = 500e-9  # Seconds a position, on a single thread.


def core_seconds(variant: Variant) -> float:
    """An estimate of the processor time for a solve in single precision. It errs towards too much."""
    ranking, chances = ranker(variant), variant.roll_chances
    mean_roll = sum(roll * chance for roll, chance in enumerate(chances))
    if isinstance(_kernel_for(variant, "single"), GeneralKernel):
        update = _GENERAL
        mean_roll /= 1 - chances[0]  # That kernel solves runs of passes in closed form.
    else:
        update = _SHORT_LANE if ranking.lane <= 8 else _LONG_LANE
    sweeps = max(10, 20 / mean_roll)
    if 0.5 < (likeliest := max(chances[1:])) < 1:  # Cycles of captures are then slow to die out.
        sweeps *= (0.5 / (1 - likeliest)) ** 2
    if update != _GENERAL:  # Sides that wait for a rare entry roll pass back and forth.
        sweeps = max(sweeps, 1 / sum(chances[roll] for roll in variant.entry_rolls))
    seconds: float = (ranking.positions + _SWEEP_OVERHEAD) * sweeps * update
    if not _plainly_ends(variant):
        seconds += ranking.positions * _ENDLESS_SEARCH
    return seconds
