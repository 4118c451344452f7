"""A module run as a process of its own, and the messages that pass to and from it.

The race needs one so that its Python loops hold nobody else's GIL, and the checker so that a
student's endless loop can be ended.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

ROOT = Path(__file__).parents[2]
NICENESS = 10  # it then gets about a tenth of a core that another process wants
_ENDED = object()


class Child:
    """The parent's end. The module calls `serve`. Close it to end the process."""

    def __init__(
        self,
        module: str,
        environment: Mapping[str, str] | None = None,
        low_priority: bool = False,
        quiet: bool = False,
    ) -> None:
        flags = 0
        if sys.platform == "win32" and low_priority:
            flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
        self._process = subprocess.Popen(
            [sys.executable, "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            cwd=ROOT,
            env={**os.environ, **(environment or {})},
            creationflags=flags,
        )
        if sys.platform != "win32" and low_priority:  # now, so that its threads inherit it
            with suppress(OSError):  # it has ended already, or we are nicer still
                os.setpriority(os.PRIO_PROCESS, self._process.pid, NICENESS)
        self._orders = cast(IO[bytes], self._process.stdin)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: object) -> None:
        with suppress(OSError):  # if the process has ended, `receive` says so
            _write(message, self._orders)

    def receive(self, seconds: float) -> Any:
        """The next reply. Raises TimeoutError if none comes in time, EOFError if none ever will."""
        try:
            reply = self._replies.get(timeout=seconds)
        except Empty:
            raise TimeoutError from None
        if reply is _ENDED:
            raise EOFError
        return reply

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._orders.close()

    def _listen(self) -> None:
        _read_all(cast(IO[bytes], self._process.stdout), self._replies)
        self._replies.put(_ENDED)


def serve(replies_to: Callable[[Any], Iterable[object]]) -> None:
    """The child's end: answer each message, for as long as the parent lives."""
    # The pipes move aside, so that `print` and `input` in the work cannot disturb the messages.
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    waiting: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        _read_all(orders, waiting)
        os._exit(0)  # the parent has gone, so stop even in the middle of the work

    threading.Thread(target=listen, daemon=True).start()
    with suppress(KeyboardInterrupt):  # Ctrl+C reaches the parent too, which reports it
        while True:
            for reply in replies_to(waiting.get()):
                _write(reply, replies)


def _write(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _read_all(pipe: IO[bytes], messages: SimpleQueue[Any]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))
