"""One run of one visitor: the menu, the style, the title, the tour, and then the page."""

import streamlit as st

from knn_core.errors import InputError
from knn_ui import APP, frame
from knn_ui.controls import polls, tour
from knn_ui.frame import PAGES
from knn_ui.runtime import browser, inbox, jobs, link, static_files, turns, visitors
from knn_ui.views import colours, wording

SHEETS = [
    colours.LABEL_STYLE,
    *(path.read_text("utf-8") for path in sorted(static_files.WEB.glob("*.css"))),
]
STYLE = " ".join(SHEETS).replace("\n", " ")  # in one line, which Streamlit need not dedent each run


def draw_page() -> None:
    """Streamlit calls this for every run of every visitor."""
    with turns.taking():
        _draw_page()


def _draw_page() -> None:
    pages = {
        address: st.Page(APP / "pages" / f"{address}.py", title=title, default=address == "home")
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
    with frame.title_slot.set(beside), link.hidden.set(hidden), jobs.bar_slot.set(bar):
        try:
            with polls.kept_while_asked(address):
                tour.draw(step)
                if tour.shows_contents(address):
                    tour.contents()
                else:
                    page.run()
        except InputError as error:
            frame.problem(error)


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
