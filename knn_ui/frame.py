"""The pages, and the places that each of them has for controls and messages."""

from contextvars import ContextVar
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.errors import InputError
from knn_ui.views import wording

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

title_slot: ContextVar[DeltaGenerator] = ContextVar("the place beside the title")


def beside_title() -> DeltaGenerator:
    """The place for a page's main control."""
    return title_slot.get()


def options(key: str = "options", align: Literal["bottom", "center"] = "bottom") -> DeltaGenerator:
    """A line for a page's other controls. On a phone, "options" go below the picture."""
    return st.container(horizontal=True, vertical_alignment=align, key=key)


def problem(error: InputError | str) -> None:
    st.error(wording.markdown(str(error)), icon=":material/error:")
