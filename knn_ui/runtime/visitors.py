"""What a visitor holds: uploads, a drawing, added digits. All of it follows one rule.

It belongs to one browser tab, stays in memory, and outlasts a reload or a locked phone. A new
session is a new `Visitor`, who inherits from the one whose secret token the tab has kept. A
duplicated tab inherits too, and from then on each has its own. So held values are never changed in
place, only replaced. A setting or a chosen row is not held: it is in the link.
"""

import secrets
import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from knn_core.errors import InputError
from knn_ui.runtime import insides, memory
from knn_ui.runtime.store import SHARED, Cache

AWAY_SECONDS = 30 * 60  # how long their uploads wait for them
RESULTS_SECONDS = 20  # how long their results do, since those can be computed again
UPLOADS_BYTES = int(0.35 * memory.BUDGET)  # for all visitors together


@dataclass(eq=False)
class Visitor:
    token: str = field(default_factory=secrets.token_urlsafe)
    session: str = ""
    last_seen: float = field(default_factory=time.monotonic)
    held: dict[str, Any] = field(default_factory=dict)
    buffers: dict[int, int] = field(default_factory=dict)  # the memory of what is held
    cache: Cache = field(default_factory=lambda: Cache(secrets.token_urlsafe()))
    has_heir: bool = False

    @property
    def seconds_away(self) -> float:
        if insides.is_connected(self.session):
            self.last_seen = time.monotonic()
            return 0
        return time.monotonic() - self.last_seen

    def get(self, name: str, default: Any = None) -> Any:
        return self.held.get(name, default)

    def keep(self, name: str, value: Any) -> None:
        """Keep something that cannot be computed again. If it does not fit, nothing changes."""
        held = self.held | {name: value}
        buffers = memory.buffers(held)
        while _size(buffers, *(v.buffers for v in everyone() if v is not self)) > UPLOADS_BYTES:
            if _size(buffers) > UPLOADS_BYTES or not drop_longest_away():
                raise InputError(
                    f"The server has no room for another {memory.size_of(value) / memory.MB:,.0f} "
                    "MB of uploads. Send a smaller file, try again when others have left, or start "
                    "the server with a larger KNN_MEMORY_MB."
                )
        self.held, self.buffers = held, buffers

    def forget(self, *names: str) -> None:
        self._hold({name: value for name, value in self.held.items() if name not in names})

    def inherit(self, token: str) -> None:
        """Take on what the visitor with that token holds, if the server still has it."""
        if (earlier := _visitors.get(token)) and earlier is not self:
            self._hold(earlier.held | self.held)
            self.cache, earlier.has_heir = earlier.cache, True

    def _hold(self, held: dict[str, Any]) -> None:
        self.held, self.buffers = held, memory.buffers(held) if held else {}


_visitors: dict[str, Visitor] = {}


def everyone() -> list[Visitor]:
    return list(_visitors.values())


def current() -> Visitor:
    """The visitor whose page is running."""
    if not (visitor := _visitors.get(st.session_state.get("visitor", ""))):
        visitor = Visitor(session=insides.session_id())
        _visitors[visitor.token], st.session_state["visitor"] = visitor, visitor.token
    return visitor


def cache_for(is_private: bool) -> Cache:
    """Where results are kept: for this visitor alone, or for all."""
    return current().cache if is_private else SHARED


def held_offline() -> int:
    """The bytes that `drop_longest_away` could free."""
    return _size(*(visitor.buffers for visitor in everyone() if visitor.seconds_away))


def drop_longest_away() -> bool:
    """Make room at the cost of somebody who is offline. Says whether anybody was."""
    away = [visitor for visitor in everyone() if visitor.held and visitor.seconds_away]
    if away:
        longest = min(away, key=lambda visitor: (not visitor.has_heir, visitor.last_seen))
        _visitors.pop(longest.token, None)
    return bool(away)


def tidy_up() -> bool:
    """Let go of what nobody came back for. Says whether there was anything."""
    dropped = False
    in_use = {visitor.cache for visitor in everyone() if visitor.seconds_away <= RESULTS_SECONDS}
    for visitor in everyone():
        away = visitor.seconds_away
        if not away:
            visitor.has_heir = False  # it was a duplicate, not a reload
        if visitor.cache not in in_use:
            dropped |= visitor.cache.clear()
        is_awaited = bool(visitor.held) and not visitor.has_heir
        if away > (AWAY_SECONDS if is_awaited else RESULTS_SECONDS):
            _visitors.pop(visitor.token, None)
            dropped = True
    return dropped


def _size(*buffers: dict[int, int]) -> int:
    """What several visitors share counts once."""
    return sum({block: size for one in buffers for block, size in one.items()}.values())
