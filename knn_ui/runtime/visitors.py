"""What belongs to one visitor. It stays in memory, and outlasts a locked phone or a reload.

Streamlit forgets a session two minutes after its connection drops. So a visitor has a secret token
as well, which their browser tab keeps and presents when it comes back.
"""

import secrets
import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from knn_core.errors import InputError
from knn_ui.runtime import memory
from knn_ui.runtime.store import Shelf

AWAY_SECONDS = 30 * 60  # how long their uploads wait for them
RESULTS_SECONDS = 20  # how long their results do, since those can be computed again
UPLOADS_BYTES = int(0.35 * memory.BUDGET)  # for all visitors together


@dataclass(eq=False)
class Visitor:
    token: str = field(default_factory=secrets.token_urlsafe)
    session: str = ""
    last_seen: float = field(default_factory=time.monotonic)
    things: dict[str, Any] = field(default_factory=dict)
    size: int = 0

    @property
    def shelf(self) -> Shelf:
        """For results that nobody else may see."""
        return Shelf(self.token)

    @property
    def seconds_away(self) -> float:
        if st.runtime.exists() and st.runtime.get_instance().is_active_session(self.session):
            self.last_seen = time.monotonic()
            return 0
        return time.monotonic() - self.last_seen

    def get(self, name: str, default: Any = None) -> Any:
        return self.things.get(name, default)

    def keep(self, name: str, value: Any) -> None:
        """Keep something that cannot be computed again. If it does not fit, nothing changes."""
        things = self.things | {name: value}
        size = memory.size_of(things)
        while size - self.size + sum(v.size for v in everyone()) > UPLOADS_BYTES:
            if size > UPLOADS_BYTES or not drop_longest_away():
                raise InputError(
                    f"The server has no room for another {(size - self.size) / memory.MB:,.0f} MB "
                    "of uploads. Send a smaller file, try again when others have left, or start "
                    "the server with a larger KNN_MEMORY_MB."
                )
        self.things, self.size = things, size

    def forget(self, *names: str) -> None:
        self.things = {name: thing for name, thing in self.things.items() if name not in names}
        self.size = memory.size_of(self.things) if self.things else 0


_visitors: dict[str, Visitor] = {}


def everyone() -> list[Visitor]:
    return list(_visitors.values())


def current() -> Visitor:
    """The visitor whose page is running."""
    visitor = _visitors.get(st.session_state.get("visitor", "")) or Visitor()
    context = get_script_run_ctx()
    visitor.session = context.session_id if context else ""
    _visitors[visitor.token], st.session_state["visitor"] = visitor, visitor.token
    return visitor


def welcome_back(token: str) -> bool:
    """Give this session the things of an earlier one. Says whether they are still there."""
    if token not in _visitors:
        return False
    st.session_state["visitor"] = token
    return bool(current().things)


def drop_longest_away() -> bool:
    """Make room at the cost of somebody who is offline. Says whether anybody was."""
    away = [visitor for visitor in everyone() if visitor.things and visitor.seconds_away]
    if away:
        _drop(min(away, key=lambda visitor: visitor.last_seen))
    return bool(away)


def tidy_up() -> bool:
    """Let go of what nobody came back for. Says whether there was anything."""
    dropped = False
    for visitor in everyone():
        away = visitor.seconds_away
        if away > RESULTS_SECONDS:
            dropped |= visitor.shelf.clear()
            if not visitor.things or away > AWAY_SECONDS:
                _drop(visitor)
                dropped = True
    return dropped


def _drop(visitor: Visitor) -> None:
    _visitors.pop(visitor.token, None)
    visitor.forget(*visitor.things)
    visitor.shelf.clear()
