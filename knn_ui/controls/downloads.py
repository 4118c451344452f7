"""A download that any visitor may start, and that goes on without them."""

from collections.abc import Callable

import streamlit as st

from knn_ui.runtime import jobs


def offer_download(name: str, title: str, size: str, fetch: Callable[[], None]) -> None:
    """A button, and then the progress for all who look. When it is done, the page starts again."""
    job, label = ("download", name), f"Download {title} ({size})"
    clicked = st.button(label, f"download {name}", type="primary", icon=":material/download:")
    if clicked or jobs.is_running(job):
        jobs.run(job, fetch, f"Downloading {title}", is_download=True)
        st.rerun()
