"""The link is the view: every setting is a parameter of the address, and nothing else holds it.

A page reads its settings from here, and a control only asks for a change. So the screen cannot
differ from the address. A setting that nobody chose is left out, and takes its default.
Only the browser writes the address, since only it knows which history entry is the current one.
"""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from urllib.parse import parse_qsl, urlencode

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.knn.votes import USUAL_K
from knn_ui.runtime import browser, inbox
from knn_ui.views.wording import markdown

FLAGS = {False: "false", True: "true"}
DEFAULT_DATASET = "default dataset"  # the link's, in a session whose visitor has chosen none

hidden: ContextVar[DeltaGenerator | None] = ContextVar("a place for scripts", default=None)


def begin(page: str) -> None:
    """At the start of a run. The address is news only in a new session and on another page."""
    state, address = st.session_state, st.query_params.to_dict()
    # Our addresses always name k, so an empty one comes from the menu, which keeps the settings.
    if address and state.get("page shown") != page:
        state["link"] = address
    if not address and "page shown" not in state and page == "home":
        state[DEFAULT_DATASET] = ""
    state["page shown"] = page
    for _, message in inbox.take("link"):
        follow(**message)
    _view().setdefault("k", str(USUAL_K))


def address() -> dict[str, object]:
    """What web/address.js needs in order to make the browser's address true."""
    return {"page": st.session_state["page shown"], "link": urlencode(_view()), "time": time.time()}


def has(name: str) -> bool:
    return name in _view()


def text(name: str, default: str = "") -> str:
    return _view().get(name, default)


def choice[Option](name: str, titles: Mapping[Option, str], default: Option) -> Option:
    """One of `titles`. A link may give its title, as we write it, or its name, as Python does."""
    if not has(name):
        return default
    spellings = [*titles.items(), *((option, str(option)) for option in titles)]
    for same in (str, str.casefold):
        for option, spelling in spellings:
            if same(spelling) == same(text(name)):
                return option
    _refuse(name, titles[default])
    return default


def flag(name: str, default: bool = False) -> bool:
    return choice(name, FLAGS, default)


def number[Number: (int, float)](name: str, low: Number, high: Number, default: Number) -> Number:
    """A number of the default's type, moved as little as it must to lie within its bounds."""
    default = min(max(low, default), high)
    if not has(name):
        return default
    with suppress(ValueError):
        if not math.isnan(wanted := float(text(name))):
            value = type(default)(min(max(low, wanted), high))
            settle(**{name: value})
            return value
    _refuse(name, default)
    return default


def index(name: str, count: int) -> int | None:
    """The number of one of so many, such as a row. None if the link names none of them."""
    if not has(name):
        return None
    if text(name).isdecimal() and len(text(name)) < 12 and int(text(name)) < count:
        return int(text(name))
    settle(**{name: None})
    return None


def change(**settings: object) -> None:
    """For a callback: the visitor has chosen these. None goes back to the default."""
    for name, value in settings.items():
        _write(name, value)


def follow(query: str, whole: bool = False) -> None:
    """Like `change`, for settings written as `cell=12&row=`. `whole` drops all others."""
    if whole:
        _view().clear()
    pairs = parse_qsl(query.removeprefix("?"), keep_blank_values=True)
    change(**{name: value or None for name, value in pairs if not name.startswith("embed")})


def settle(**settings: object) -> None:
    """For a page: this is what it really shows. None goes back to the default."""
    changed = [_write(name, value) for name, value in settings.items()]
    if any(changed) and (place := hidden.get()) is not None:  # a callback has none, and needs none
        with place:
            browser.mount("address", None, address())


def notice(message: str) -> None:
    """Tell the visitor why the page is not what they asked for."""
    st.toast(message, icon=":material/info:", duration="long")


def _refuse(name: str, shown: object) -> None:
    notice(markdown(f"The link’s {name} “{text(name)[:40]}” does not apply. This is {shown}."))
    settle(**{name: shown if name == "k" else None})


def _view() -> dict[str, str]:
    return st.session_state.setdefault("link", {})


def _write(name: str, value: object) -> bool:
    view = _view()
    before = view.get(name)
    if value is None:
        view.pop(name, None)
    else:
        view[name] = FLAGS[value] if isinstance(value, bool) else str(value)
    return view.get(name) != before
