"""Rooms in SQLite, so that online games outlast the server."""

import json
import os
import sqlite3
import time
from pathlib import Path

from ...errors import UrError
from ..limits import Limits
from .room import Room

SCHEMA_VERSION = 2

# Each script leads from the version that is its index to the next.
_UPGRADES = (
    """
    CREATE TABLE rooms (id TEXT PRIMARY KEY, expires REAL NOT NULL, facts TEXT NOT NULL);
    CREATE TABLE plies (
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        number INTEGER NOT NULL,
        move TEXT NOT NULL,
        note TEXT NOT NULL,
        PRIMARY KEY (room, number)
    ) WITHOUT ROWID;
    """,
    """
    ALTER TABLE plies ADD COLUMN seal TEXT;
    UPDATE rooms SET facts = json_set(
        facts,
        '$.rematch', json((SELECT json_group_object(value, NULL) FROM json_each(facts, '$.rematch'))),
        '$.consents', json_object()
    );
    """,
)


class Store:
    """A save appends to SQLite's log, which is quick enough for the event loop."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._limits = limits
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # It holds secrets that are not yet revealed.
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version <= SCHEMA_VERSION:
                self._db.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; "
                    f"BEGIN; {''.join(_UPGRADES[version:])} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
                )
                return
            problem = f"a later release of ur wrote it (schema {version}), so upgrade"
        except sqlite3.Error as error:
            problem = str(error)
        self._db.close()
        raise UrError(f"cannot keep online games in {path}: {problem}. UR_DATA_DIR chooses another folder")

    def save(self, room: Room) -> None:
        """Stores what has changed, and puts off the room's expiry."""
        seconds = self._limits.idle_seconds if room.full else self._limits.unjoined_seconds
        # Only the steps of a roll do not wait for the disk: if a power cut loses them, the pages send the same again.
        self._db.execute(
            f"PRAGMA synchronous = {'NORMAL' if room.throw.commitments and not room.game.over else 'FULL'}"
        )
        with self._db:
            self._db.execute(
                "INSERT INTO rooms VALUES (?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, facts = excluded.facts",
                (room.id, time.time() + seconds, json.dumps(room.facts())),
            )
            if not room.plies:
                self._db.execute("DELETE FROM plies WHERE room = ?", (room.id,))
            else:  # No change to a room adds more than one ply.
                last = room.plies[-1]
                self._db.execute(
                    "INSERT OR IGNORE INTO plies VALUES (?, ?, ?, ?, ?)",
                    (room.id, len(room.plies), last["move"], last["note"], last["seal"]),
                )

    def load(self, room_id: str) -> Room | None:
        query = "SELECT facts FROM rooms WHERE id = ? AND expires > ?"
        row = self._db.execute(query, (room_id, time.time())).fetchone()
        if row is None:
            return None
        query = "SELECT move, note, seal FROM plies WHERE room = ? ORDER BY number"
        plies = self._db.execute(query, (room_id,)).fetchall()
        return Room.restored(room_id, json.loads(row[0]), plies, self._limits.plies)

    def delete(self, room: Room) -> None:
        with self._db:
            self._db.execute("DELETE FROM rooms WHERE id = ?", (room.id,))

    def count(self) -> int:
        """The rooms that have not expired."""
        return int(self._db.execute("SELECT count(*) FROM rooms WHERE expires > ?", (time.time(),)).fetchone()[0])

    def expire(self) -> list[str]:
        """Deletes the rooms that have been idle too long, and returns their ids."""
        now = (time.time(),)
        with self._db:
            expired = [room_id for (room_id,) in self._db.execute("SELECT id FROM rooms WHERE expires <= ?", now)]
            self._db.execute("DELETE FROM rooms WHERE expires <= ?", now)
        return expired

    def close(self) -> None:
        self._db.close()
