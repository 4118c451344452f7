"""Messages from the page's scripts. Each is acted on once and in order, whatever the connection.

`web/outbox.js` numbers them, and sends each along with every rerun until the server has `heard` it.
"""

from collections.abc import Iterator
from typing import Any

import streamlit as st

MOST_WAITING = 50  # for a page that the visitor left before it could act on them


def receive(sent: dict[str, Any] | None, token: str) -> None:
    """Note those that are new. Any that were meant for an earlier session are left."""
    if not sent or sent["to"] != token:
        return
    waiting = _waiting()
    for number, name, value in sent["messages"]:
        if number > heard():
            st.session_state["heard"] = number
            waiting.append((name, value))
    del waiting[:-MOST_WAITING]


def heard() -> int:
    """The number of the last message that has arrived."""
    return st.session_state.get("heard", 0)


def take(*names: str) -> Iterator[tuple[str, Any]]:
    """The waiting messages of these names. One stays until its turn of the loop is over, so that
    the next run sees to it if this one is cut short."""
    waiting = _waiting()
    for message in [message for message in waiting if message[0] in names]:
        yield message
        if message in waiting:
            waiting.remove(message)


def _waiting() -> list[tuple[str, Any]]:
    return st.session_state.setdefault("inbox", [])
