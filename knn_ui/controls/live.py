"""The slider for k, and the scenes that follow it without asking the server."""

import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext
from typing import Any

import streamlit as st

from knn_core.knn.votes import USUAL_K
from knn_core.memo import Memo
from knn_ui import frame
from knn_ui.controls import share
from knn_ui.runtime import browser, jobs, link
from knn_ui.runtime.scheduler import Cost, Job
from knn_ui.runtime.store import EVERYONE
from knn_ui.views.scene import Scene


def k_slider(largest: int) -> int:
    """The page hears of a new k only when the slider is let go."""
    k = link.number("k", 1, largest, USUAL_K)
    with frame.beside_title():
        browser.mount("slider", "k", {"k": k, "largest": largest}, k=lambda k: link.change(k=k))
    return k


def show(
    key: Hashable,
    draw: Callable[[], Scene],
    cost: Cost = jobs.LIGHT,
    memo: Memo = EVERYONE,
    label: str = "Searching",
    actions: Mapping[str, Callable[[], None]] | None = None,
    on_event: Callable[[Any], None] | None = None,
    patience: float = 0,
) -> None:
    """Show the scene that `draw` makes. It is drawn once per key, so the key names all it uses.

    Each of `actions` is a button below the scene, and runs during the page, so it may open a
    dialog. `on_event` is a callback for the scene's `data-event` elements and its script.
    For `patience` seconds the old scene stays, as one must that is being dragged.
    """
    slot, bar, began = None, None, time.monotonic()

    def watch(job: Job) -> None:
        """The bar takes the place of the old numbers. Its slot hides them, so it is made late."""
        nonlocal slot, bar
        if not bar and time.monotonic() - began > patience:
            bar = jobs.bar(label, slot := st.empty())
        if bar:
            bar(job)

    packed = jobs.compute(("scene", key), lambda: draw().pack(), cost, memo, watch)
    actions = {**(actions or {}), "Share": share.dialog}
    with slot or nullcontext():
        browser.mount(
            "live",
            "scene",
            {"scene": packed, "actions": list(actions)},
            follow=link.follow,
            action=lambda name: st.session_state.update(action=name),
            event=on_event or (lambda _: None),
        )
    if (name := st.session_state.pop("action", None)) in actions:
        actions[name]()
