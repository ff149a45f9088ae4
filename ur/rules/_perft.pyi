from typing import SupportsIndex

from .state import State

MAX_PERFT_DEPTH: int

def perft(state: State, depth: SupportsIndex) -> int: ...
