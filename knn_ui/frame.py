"""What surrounds every page: navigation, style, progress and messages."""

import importlib
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.errors import InputError
from knn_core.progress import Progress
from knn_core.search.index import compiling
from knn_core.search.warm_up import warm_up_gently
from knn_ui import text, visitor

WEB = Path(__file__).parent / "web"
STYLE = f"<style>{(WEB / 'style.css').read_text(encoding='utf-8')}</style>"
PAGES = {  # address: title, icon, the question that it answers
    "home": ("Home", "home", "What does kNN do?"),
    "explore": ("Explore", "grid_view", "What is in the data?"),
    "choose_k": ("Choose k", "show_chart", "How many neighbours?"),
    "mistakes": ("Mistakes", "grid_on", "Where does it go wrong?"),
    "race": ("Race", "timer", "How much do loops cost?"),
    "digit": ("Digit", "draw", "What is my digit like?"),
    "playground": ("Playground", "scatter_plot", "Where is the boundary?"),
    "lessons": ("Lessons", "school", "What trips kNN up?"),
}
KEEP: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
"""For a widget whose value lives in the URL and survives a change of page."""

_progress_slot: ContextVar[DeltaGenerator] = ContextVar("progress slot")
_first_page = threading.Lock()
compiling.set()


def navigation() -> st.Page:
    # First, or the browser would fetch the page's own icon from Google for its tab.
    st.set_page_config(page_icon="🔵", layout="wide", initial_sidebar_state=250)
    pages = [
        st.Page(
            f"pages/{address}.py", title=title, icon=f":material/{icon}:", default=address == "home"
        )
        for address, (title, icon, _) in PAGES.items()
    ]
    return st.navigation(pages, position="top")


@contextmanager
def page(address: str) -> Iterator[DeltaGenerator]:
    """Draw the frame and the title. Gives the place beside the title, for the main control."""
    navigation()  # a link to a fresh server runs its page without dashboard.py
    title, _, question = PAGES[address]
    st.set_page_config(f"{title} · kNN dashboard")
    st.html(STYLE)
    if "page" not in st.session_state:
        _drop_infinities()
    st.session_state["page"] = address
    visitor.watch_for_leaving()
    _progress_slot.set(st.container(key="progress").empty())
    left, right = st.columns([6, 5], vertical_alignment="center")
    left.title(question, anchor=False)
    try:
        yield right
    except InputError as error:
        problem(error)
    finally:
        if _first_page.acquire(blocking=False):
            threading.Thread(target=_get_ready, daemon=True).start()


def rerun_alone(draw: Callable[[], None]) -> None:
    """Draw a part whose own controls redraw only that part, which takes half the time."""
    visitor.belongings()["part"] = draw  # it may hold their data, and Streamlit would keep it
    st.fragment(lambda: visitor.belongings()["part"]())()


def problem(error: InputError) -> None:
    st.error(text.markdown(str(error)), icon=":material/error:")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar over the page, which appears only if progress is reported."""
    slot, shown = _progress_slot.get(), False

    def show(done: float) -> None:
        nonlocal shown
        shown = True
        slot.progress(min(1.0, done), f"{label}…")

    try:
        yield show
    finally:
        if shown:
            slot.empty()


def _drop_infinities() -> None:
    """Streamlit ignores any other nonsense in a link, but raises an error on `?train=inf`."""
    for name, value in st.query_params.to_dict().items():
        with suppress(ValueError):
            if math.isinf(float(value)):
                del st.query_params[name]
                st.rerun()


def _get_ready() -> None:
    """Once the first page is drawn, load what the others need."""
    time.sleep(1)
    try:
        warm_up_gently()
    finally:
        compiling.clear()
    for module in (
        "knn_core.digit.prepare",
        "knn_core.teaching.lessons",
        "knn_core.data.own.upload",
    ):
        importlib.import_module(module)
