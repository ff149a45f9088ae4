"""What the server allows. docs/web.md states each of these."""

from dataclasses import dataclass

DAY = 86_400


@dataclass(frozen=True)
class Limits:
    message_bytes: int = 1_000_000
    messages_a_second: float = 50
    message_burst: int = 200
    connections: int = 1000
    rooms: int = 1000
    watchers: int = 20
    """Onlookers in one room, besides its players."""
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
    reveal_seconds: float = 120
    unjoined_seconds: float = DAY
    idle_seconds: float = 14 * DAY
