"""What surrounds every page: the menu, the style, the title and messages."""

from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.errors import InputError
from knn_ui import APP
from knn_ui.runtime import browser, link, static_files, turns, visitors
from knn_ui.views import colours, text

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
}

_beside_title: ContextVar[DeltaGenerator] = ContextVar("the place beside the title")


def draw_page() -> None:
    """Streamlit calls this for every run of every visitor."""
    with turns.taking():
        _draw_page()


def _draw_page() -> None:
    pages = [
        st.Page(script(address), title=title, default=address == "home")
        for address, (title, _) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    address = page.url_path or "home"
    title, question = PAGES[address]
    st.set_page_config(f"{title} · kNN dashboard", "🔵", "wide", 250)
    st.html(f"<style>/* knn */{STYLE}</style>")
    link.begin(address)

    with st.container(key="top", horizontal=True, vertical_alignment="center"):
        _connect()
        st.title(question, anchor=False, width="content")
        _beside_title.set(st.container(key="beside_title"))
    try:
        page.run()
    except InputError as error:
        problem(error)


def script(address: str) -> Path:
    return APP / "pages" / f"{address}.py"


def beside_title() -> DeltaGenerator:
    """The place for a page's main control."""
    return _beside_title.get()


def problem(error: InputError) -> None:
    st.error(text.markdown(str(error)), icon=":material/error:")


def _connect() -> None:
    """Give web/page.js what it needs to come back after a reload or a dropped connection."""
    visitor = visitors.current()
    state = {
        "link": link.query(),
        "present": link.flag("present"),
        "token": visitor.token,
        "holds": bool(visitor.things),
    }
    sent = browser.mount("page", "page", state, back=lambda _: None, follow=link.follow)
    if sent["back"]:
        _come_back(sent["back"])
        st.rerun()
    if st.session_state.pop("things lost", False):
        link.notice("What you had sent is no longer on the server. Please send it again.")


def _come_back(message: dict[str, Any]) -> None:
    link.follow(message["link"], whole=True)
    if message["token"] and not visitors.welcome_back(message["token"]):
        st.session_state["things lost"] = True
