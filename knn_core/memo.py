"""Where an experiment keeps the steps that it has computed."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol


class Memo(Hashable, Protocol):
    def get[Result](self, key: Hashable, work: Callable[[], Result]) -> Result:
        """What is kept under the key or, the first time, the result of `work`."""


class KeepEverything:
    """The memo of an experiment made in Python. It lasts as long as the experiment does."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def get[Result](self, key: Hashable, work: Callable[[], Result]) -> Result:
        if key not in self._results:
            self._results[key] = work()
        return self._results[key]
