"""How large work asks for memory before it takes it.

The code that allocates knows the shapes, so it says how much it needs. In a script nobody is
listening. On a server the scheduler is, and lets the work wait until there is room.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

type Keeper = Callable[[float], AbstractContextManager[object]]

keeper: ContextVar[Keeper] = ContextVar("who keeps the budget", default=nullcontext)


def reserve(nbytes: float) -> AbstractContextManager[object]:
    """For a `with` block that allocates at most so many bytes at its peak, its result included.

    A reservation inside another one is in addition to it. It may wait, or raise `InputError`.
    """
    return keeper.get()(nbytes)
