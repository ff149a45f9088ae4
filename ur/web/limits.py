"""What the server allows. docs/web.md states each of these."""

from dataclasses import dataclass

from ..board.limits import BoardLimits

DAY = 86_400


@dataclass(frozen=True)
class Limits(BoardLimits):
    messages_a_second: float = 50
    message_burst: int = 200
    connections: int = 1000
    table_bytes: float = 4e9
    """On disk, for the tables that the server solves."""
    rooms: int = 1000
    rooms_a_page: int = 64
    watchers: int = 20
    """Onlookers in one room, besides its players."""
    heartbeat_seconds: float = 4
    """A page that is silent for this long gets a heartbeat, and after twice as long it counts as asleep."""
    reveal_seconds: float = 120
    away_seconds: float = 600
    """A player who has been away or asleep for this long may find the game called off."""
    unjoined_seconds: float = DAY
    idle_seconds: float = 14 * DAY
