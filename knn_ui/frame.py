"""What surrounds every page: the menu, the style, the title and messages."""

from contextvars import ContextVar
from pathlib import Path
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.errors import InputError
from knn_ui import APP
from knn_ui.controls import polls, tour
from knn_ui.runtime import browser, inbox, jobs, link, static_files, turns, visitors
from knn_ui.views import colours, wording

SHEETS = [
    colours.LABEL_STYLE,
    *(path.read_text("utf-8") for path in sorted(static_files.WEB.glob("*.css"))),
]
STYLE = " ".join(SHEETS).replace("\n", " ")  # in one line, which Streamlit need not dedent each run
PAGES = {  # address: title, the question that it answers
    "home": ("Home", "What does kNN do?"),
    "explore": ("Explore", "What is in the data?"),
    "choose_k": ("Choose k", "How many neighbours?"),
    "mistakes": ("Mistakes", "Where does it go wrong?"),
    "race": ("Race", "How much do loops cost?"),
    "digit": ("Digit", "What is my digit like?"),
    "predict": ("Predict", "What about new rows?"),
    "playground": ("Playground", "Where is the boundary?"),
    "lessons": ("Lessons", "What trips kNN up?"),
    "room": ("Room", "Can the class teach it?"),
}

_beside_title: ContextVar[DeltaGenerator] = ContextVar("the place beside the title")


def draw_page() -> None:
    """Streamlit calls this for every run of every visitor."""
    with turns.taking():
        _draw_page()


def _draw_page() -> None:
    pages = {
        address: st.Page(script(address), title=title, default=address == "home")
        for address, (title, _) in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    address = page.url_path or "home"
    title, question = PAGES[address]
    st.set_page_config(f"{title} · kNN dashboard", "🔵", "wide", 250)
    st.html(f"<style>/* knn */{STYLE}</style>")
    _hear_the_browser(address)
    if step := tour.begin(address, pages):
        question = wording.markdown(step.title)
    elif tour.shows_contents(address):
        question = tour.CONTENTS

    with st.container(key="top", horizontal=True, vertical_alignment="center"):
        hidden = st.container(key="hidden")
        with hidden, link.hidden.set(hidden):
            _tell_the_browser()
        st.title(question, anchor=False, width="content")
        beside = st.container(key="beside_title")
        bar = st.container(key="bar").empty()
    with _beside_title.set(beside), link.hidden.set(hidden), jobs.bar_slot.set(bar):
        try:
            with polls.kept_while_asked(address):
                tour.draw(step)
                if tour.shows_contents(address):
                    tour.contents()
                else:
                    page.run()
        except InputError as error:
            problem(error)


def script(address: str) -> Path:
    return APP / "pages" / f"{address}.py"


def beside_title() -> DeltaGenerator:
    """The place for a page's main control."""
    return _beside_title.get()


def options(key: str = "options", align: Literal["bottom", "center"] = "bottom") -> DeltaGenerator:
    """A line for a page's other controls. On a phone, "options" go below the picture."""
    return st.container(horizontal=True, vertical_alignment=align, key=key)


def problem(error: InputError | str) -> None:
    st.error(wording.markdown(str(error)), icon=":material/error:")


def _hear_the_browser(address: str) -> None:
    visitor = visitors.current()
    inbox.receive(st.session_state.get("page", {}).get("outbox"), visitor.token)
    link.begin(address)
    for _, earlier in inbox.take("back"):
        visitor.inherit(earlier["token"])
        if earlier["holds"] and not visitor.held and not earlier["sendsAgain"]:
            link.notice("What you had sent is no longer on the server. Please send it again.")


def _tell_the_browser() -> None:
    visitor = visitors.current()
    state = {
        "present": link.flag("present"),
        **link.address(),
        "pages": list(PAGES),
        "token": visitor.token,
        "holds": bool(visitor.held),
        "heard": inbox.heard(),
    }
    browser.mount("page", "page", state, on_outbox_change=lambda: None)
