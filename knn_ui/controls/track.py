"""Start, watch and stop a race. Visitors who ask for the same one while it runs share it."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import streamlit as st

from knn_core import budget
from knn_core.experiment import Experiment
from knn_core.progress import report
from knn_core.teaching import race
from knn_core.teaching.race import LOOPS, Finish, Lap
from knn_core.teaching.race_process import race_apart
from knn_ui.controls import polls
from knn_ui.runtime import jobs
from knn_ui.runtime.scheduler import Job
from knn_ui.views import lanes, results
from knn_ui.views.lanes import Lanes
from knn_ui.views.template import render

_laps: dict[Hashable, dict[str, Lap]] = {}  # of each running race, every lane's latest


def follow(run: Experiment, is_quick: bool, start: bool, stop: bool) -> Lanes:
    """The lanes, with the result of this visitor's race. While it runs, the page waits here."""
    view = Lanes(run, jobs.compute(lanes.width_of, run), is_quick)
    state, key = st.session_state, ("race", run.key, view.sizes)
    bet = st.empty()
    running = state.pop("race running", None)
    if start or (running == key and not stop and jobs.is_running(key)):
        state["race running"], state["race result"] = key, None
        with bet:
            _take_bets(view, is_open=False)
        state["race result"] = key, _watch(view, key)
        state["race running"] = None
    elif running:
        st.info("The race was stopped.", icon=":material/stop:")
    ran, finish = state.get("race result") or (None, None)
    view = replace(view, finish=finish) if ran == key else view
    with bet:
        _take_bets(view)
    return view


def _take_bets(view: Lanes, is_open: bool = True) -> None:
    """From the phones of an open room. Everybody knows which lane wins, but not which loses."""
    slowest = int(np.argmax([view.finish.seconds[lane] for lane in LOOPS])) if view.finish else None
    rows = f"{view.sizes[0]:,} × {view.sizes[1]:,} rows of {view.width:,} values"
    choices = [f"{lane} comes last" for lane in LOOPS]
    polls.ask(f"The race, on {rows}. What is your bet?", choices, slowest, is_open)


def _watch(view: Lanes, key: Hashable) -> Finish:
    largest_k, slot, shown = results.largest_k(view.run), st.empty(), None

    def on_lap(lap: Lap | None) -> None:
        if lap:
            _laps[key] = _laps.get(key, {}) | {lap.lane: lap}
        report("Racing", 0)

    def work() -> Finish:
        contest = race.enter(view.run, *view.sizes, largest_k)
        try:
            with budget.reserve(race.peak_bytes(*view.sizes, view.width, largest_k)):
                return race_apart(contest, on_lap)
        finally:
            _laps.pop(key, None)

    def show(job: Job | None) -> None:
        nonlocal shown
        laps = _laps.get(key, {})
        words = jobs.status(job, "Racing") if job and not laps else "Racing…"
        if job and laps and len(job.waiters) > 1:
            words += f" {len(job.waiters)} visitors are watching this race."
        if (words, laps) != shown:
            shown = words, laps
            slot.html(render(view.under_way(words, laps)))

    show(None)
    try:
        finish = jobs.run(key, work, watch=show)
    except Exception:  # not Streamlit's own ways of ending a run, after which the race may go on
        st.session_state["race running"] = None
        slot.empty()
        raise
    slot.empty()
    return finish
