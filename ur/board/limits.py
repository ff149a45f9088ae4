"""What a page may ask for. docs/web.md states each of these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BoardLimits:
    message_bytes: int = 1_000_000
    name_length: int = 30
    file_bytes: int = 700_000
    """A record that the page opens. In base64 it must fit in a message."""
    plies: int = 2000
    depth: int = 9
    search_seconds: float = 3
    small_solve_seconds: float = 10
    """For a solve that an analysis starts unasked. Some dice make the values of even a small game slow to settle."""
    house_solve_seconds: float = 600
    """For a solve, on request, of rules that are not a preset."""
    solve_bytes: int | None = None
    """The most memory for a solve, on a device that cannot say how much it has. Only the static site sets it."""
