"""The rooms that are open on a server: found by a phone's code, or by the lecturer's key."""

import secrets
import threading
import time

from knn_core.errors import InputError
from knn_core.room.lecture_room import Room

MOST_ROOMS = 10  # a full one takes about 15 MB, and its phones' connections as much again
CODE_DIGITS = 6  # for a phone's number pad; they spell no word
IDLE_SECONDS = 3 * 60 * 60  # after its lecturer last looked at any page, a room closes
EMPTY_SECONDS = 5 * 60  # after so long, a room that nobody has joined makes way for a new one


class Directory:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._lock = threading.RLock()

    def open(self) -> Room:
        with self._lock:
            if len(self.rooms()) >= MOST_ROOMS:
                unused = [r for r in self.rooms() if not r.phones and _idle(r) > EMPTY_SECONDS]
                if not unused:
                    raise InputError(
                        f"This server has {MOST_ROOMS} rooms open, and takes no more. Try again "
                        "when one has closed."
                    )
                self.close(max(unused, key=_idle))
            while (code := f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}") in self._rooms:
                pass
            self._rooms[code] = Room(code)
            return self._rooms[code]

    def close(self, room: Room) -> None:
        with self._lock:
            self._rooms.pop(room.code, None)

    def rooms(self) -> list[Room]:
        """Those that are open. Asking closes the ones that have been idle for too long."""
        with self._lock:
            self._rooms = {c: room for c, room in self._rooms.items() if _idle(room) < IDLE_SECONDS}
            return list(self._rooms.values())

    def with_code(self, code: str) -> Room | None:
        return self._rooms.get(code)

    def with_key(self, key: str) -> Room | None:
        """Whoever has its key is its lecturer, so asking keeps the room open."""
        for room in self.rooms():
            if secrets.compare_digest(room.key.encode(), key.encode(errors="replace")):
                room.used_at = time.monotonic()
                return room
        return None


def _idle(room: Room) -> float:
    return time.monotonic() - room.used_at
