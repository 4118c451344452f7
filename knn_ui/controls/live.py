"""The slider for k, and the views that follow it without asking the server."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from knn_core.knn.votes import USUAL_K
from knn_ui import frame
from knn_ui.controls import code, share, tour
from knn_ui.runtime import browser, inbox, jobs, link
from knn_ui.views import wording
from knn_ui.views.view import RunView, View


def k_slider(largest: int) -> int:
    """The page hears of a new k only when the slider is let go."""
    k = link.number("k", 1, largest, USUAL_K)
    with frame.beside_title():
        browser.mount("k", "k", {"k": k, "largest": largest, "heard": inbox.heard()})
    return k


def show(view: View, k: int = USUAL_K) -> None:
    """Show the view, which is drawn once for all who ask. `k` goes into its link and its code."""
    if isinstance(view, RunView) and link.has("neighbour"):
        labelled = len(view.run.source.y_train) + len(view.run.source.y_test)
        view = replace(view, neighbour=link.index("neighbour", labelled))
    scene = jobs.compute(_packed_scene, view)
    tour.answer(view, k)
    recipes = view.code(k)
    actions = ["Show code", "Share"] if recipes else ["Share"]
    browser.mount("live", "scene", {"scene": scene, "actions": actions})
    clicked = [action for _, action in inbox.take("action")][-1:]
    if clicked == ["Share"]:
        share.dialog(view, k)
    elif clicked == ["Show code"] and recipes:
        code.dialog(recipes)


def show_moment(view: View) -> None:
    """For a quick view that is out of date a second later, so it is neither kept nor shared."""
    browser.mount("live", "scene", {"scene": _packed_scene(view), "actions": []})


def download(label: str, file_name: str, columns: Callable[[], Mapping[str, Any]]) -> None:
    """A button for a CSV file, which is made only when it is clicked.

    Among a page's "options", it is an entry of the Save menu instead.
    """

    def content() -> bytes:
        return jobs.run(object(), lambda: wording.as_csv(columns()))

    icon = ":material/download:"
    st.download_button(label, content, file_name, "text/csv", on_click="ignore", icon=icon)


def _packed_scene(view: View) -> str:
    return view.scene().pack()
