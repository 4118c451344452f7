"""How slow work reports how far it has got.

A loop says what it is doing, and need not know who is watching. In a script nobody is. A page
shows a bar, and stops work that is no longer wanted by raising an exception from its watcher.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Watcher = Callable[[str, float], None]

_watcher: ContextVar[Watcher] = ContextVar("who is watching", default=lambda doing, done: None)


def report(doing: str, done: float) -> None:
    """Say what is being done, such as "Searching", and the share of it from 0 to 1."""
    _watcher.get()(doing, done)


def track[Item](items: Collection[Item], doing: str) -> Iterator[Item]:
    """The items of a slow loop, which reports before each of them."""
    for number, item in enumerate(items):
        report(doing, number / len(items))
        yield item


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Within this block, and in this thread, every report goes to `watcher`."""
    with _watcher.set(watcher):
        yield
