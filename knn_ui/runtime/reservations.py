"""The memory that running work has been promised, set against what the server really holds."""

import threading
from collections.abc import Callable

from knn_ui.runtime import memory

SMALL_BYTES = 20 * memory.MB  # so little fits in the budget's headroom, and never waits


class Reservations:
    """`make_room(nbytes, urgent)` lets go of about so much, if it can. `used` measures."""

    def __init__(
        self,
        make_room: Callable[[float, bool], None],
        used: Callable[[], int] = memory.used,
        limit: int = memory.BUDGET - memory.HEADROOM,
    ) -> None:
        self._make_room, self._used, self._limit = make_room, used, limit
        self._promised = self._peak = 0.0
        self._lock = threading.Lock()

    def claim(self, nbytes: float, urgent: bool = False) -> bool:
        """Promise so much, if it fits. It is urgent when no running work will free any."""
        with self._lock:
            if (short := self._expected_peak() + nbytes - self._limit) > 0:
                before = self._used()
                self._make_room(short, urgent)
                self._peak -= max(0, before - self._used())
            if (peak := self._expected_peak() + nbytes) > self._limit:
                return False
            self._promised, self._peak = self._promised + nbytes, peak
            return True

    def release(self, nbytes: float) -> None:
        """The work is done. What it keeps is measured from now on."""
        with self._lock:
            self._promised -= nbytes
            self._peak = self._expected_peak()

    def _expected_peak(self) -> float:
        """Memory that was promised, and has since been taken, counts only once."""
        used = self._used()
        return min(max(self._peak, used), used + self._promised)
