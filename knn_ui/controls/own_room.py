"""The room that this browser has opened. Its key is in the browser alone, and never in a link."""

from functools import lru_cache
from urllib.parse import urljoin

import streamlit as st

from knn_core.room.lecture_room import Room
from knn_ui.controls import share
from knn_ui.join.connections import ROOMS
from knn_ui.runtime import browser, inbox, visitors
from knn_ui.views.room.lobby import Invitation

KEY = "knn_room"  # the name of its cookie, and of what the visitor holds


def current() -> Room | None:
    """A session sees only the cookies that it began with, so the visitor holds the key as well."""
    keys = visitors.current().get(KEY), st.context.cookies.get(KEY)
    return next(filter(None, (ROOMS.with_key(key) for key in keys if key)), None)


def open_new() -> Room:
    room = ROOMS.open()
    visitors.current().keep(KEY, room.key)
    return room


def watch(room: Room, version: int) -> None:
    """At the end of a page that shows that version of the room, which runs again at the next."""
    list(inbox.take("room changed"))
    with st.container(key="unseen"):
        state = {"cookie": f"{KEY}={room.key}", "code": room.code, "version": version}
        browser.mount("room_page", "room", state)


def close(room: Room) -> None:
    ROOMS.close(room)
    visitors.current().forget(KEY)


def join_address() -> tuple[str, bool]:
    """The address of /join, and whether other devices can reach it."""
    if "join address" not in st.session_state:  # finding it asks the system for its routes
        base = st.get_option("server.baseUrlPath").strip("/")
        here = urljoin(st.context.url or "", f"/{base}/join" if base else "/join")
        reachable = share.reachable(here, st.get_option("server.address"))
        st.session_state["join address"] = (reachable or [here])[0], bool(reachable)
    return st.session_state["join address"]


def invitation(room: Room) -> Invitation:
    address, _ = join_address()
    return Invitation(address, room.code, _qr_code(address, room.code), room.head_count)


@lru_cache(maxsize=20)  # the page asks several times a second
def _qr_code(address: str, code: str) -> str:
    return share.qr_code(f"{address}?room={code}") or ""
