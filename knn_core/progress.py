"""How slow work reports how far it has got."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It may raise an exception to stop the work."""


def silent(done: float) -> None:
    """The `Progress` of a caller who is not watching."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of one step, which takes the whole from `start` to `end`."""
    return lambda done: progress(start + done * (end - start))
