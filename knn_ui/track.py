"""Show a race while it runs. Any rerun of the page, as by the Stop button, ends it."""

import threading
from contextlib import closing

import streamlit as st

from knn_core.teaching.race import LANES, Entry, Finish
from knn_core.teaching.race_process import race_apart
from knn_ui import text

_places = threading.Semaphore(2)  # races at once, each with a few hundred MB


def run(entry: Entry) -> Finish:
    bars = {lane: st.progress(0, f"**{lane}**") for lane in LANES}
    notice = st.empty()
    while not _places.acquire(timeout=0.3):
        notice.info("Other visitors are racing. This race starts when one of theirs ends.")
    try:
        notice.empty()
        with closing(race_apart(entry)) as events:
            while not isinstance(event := next(events), Finish):
                bars[event.lane].progress(
                    float(event.done), f"**{event.lane}** {text.duration(event.seconds)}"
                )
            return event
    finally:
        _places.release()
