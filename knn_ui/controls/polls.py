"""How a page puts a question to the phones of the room that this browser has open."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from knn_core.room.lecture_room import Room
from knn_core.room.poll import Poll
from knn_ui.controls import own_room
from knn_ui.views.room import poll_bars
from knn_ui.views.template import render

COUNT_SECONDS = 1  # between two counts of the answers


def ask(
    question: str, choices: Sequence[str], right: int | None = None, is_open: bool = True
) -> bool:
    """Show how many have answered or, given the `right` choice, the bars. False without a room.

    The question stays on the phones for as long as each run of the page asks it.
    """
    room, state = own_room.current(), st.session_state
    if not room or state.setdefault("asking", question) != question:  # a run's first one counts
        return False
    poll = room.ask(question, choices, is_open, right)
    st.fragment(_show, run_every=COUNT_SECONDS if poll.is_open else None)(room, poll)
    return True


@contextmanager
def kept_while_asked(page: str) -> Iterator[None]:
    """Around each run. Another tab's question stays for as long as this tab stands still."""
    state, room = st.session_state, own_room.current()
    if room and state.get("page with polls") != page:
        room.stop_asking()
    state["page with polls"] = page
    state.pop("asking", None)
    yield
    if room and state.get("was asking") and "asking" not in state:
        room.stop_asking()
    state["was asking"] = "asking" in state


def _show(room: Room, poll: Poll) -> None:
    st.html(render(poll_bars.draw(poll, own_room.invitation(room))))
