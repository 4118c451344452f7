"""Start, watch and stop a race. Visitors who ask for the same one while it runs share it."""

from collections.abc import Hashable

import streamlit as st

from knn_core.progress import report
from knn_core.teaching import race
from knn_core.teaching.race import Finish, Lap
from knn_core.teaching.race_process import race_apart
from knn_ui.runtime import costs, jobs
from knn_ui.runtime.scheduler import Cost, Job
from knn_ui.views import lanes, results
from knn_ui.views.lanes import Course

LEAST_SECONDS = 5  # so that even a short race queues with the long jobs, and never before a search

_laps: dict[Hashable, dict[str, Lap]] = {}  # of each running race, every lane's latest


def follow(course: Course, start: bool, stop: bool) -> Finish | None:
    """The result of this visitor's race on this course. While it runs, the page waits here."""
    state, key = st.session_state, ("race", course)
    running = state.pop("race running", None)
    if start or (running == key and not stop and jobs.is_running(key)):
        state["race running"], state["race result"] = key, None
        state["race result"] = key, _watch(course, key)
        state["race running"] = None
    elif running:
        st.info("The race was stopped.", icon=":material/stop:")
    ran, finish = state.get("race result") or (None, None)
    return finish if ran == key else None


def _watch(course: Course, key: Hashable) -> Finish:
    run, n_train, n_test, width = course
    largest_k, slot, shown = results.largest_k(run.sizes.n_train), st.empty(), None

    def work() -> Finish:
        def on_lap(lap: Lap | None) -> None:
            if lap:
                _laps[key] = _laps.get(key, {}) | {lap.lane: lap}
            report("Racing", 0)

        try:
            return race_apart(race.enter(run, n_train, n_test, largest_k), on_lap)
        finally:
            _laps.pop(key, None)

    def show(job: Job | None) -> None:
        nonlocal shown
        words = jobs.status("", job) if job and job.started is None else "Racing…"
        if job and job.started and len(job.waiters) > 1:
            words += f" {len(job.waiters)} visitors are watching this race."
        laps = _laps.get(key, {})
        if (words, laps) != shown:
            shown = words, laps
            slot.html(lanes.under_way(course, words, laps))

    seconds = max(LEAST_SECONDS, race.expected_seconds(n_train, n_test, width))
    cost = Cost(seconds, race.peak_bytes(n_train, n_test, width, largest_k)) + costs.features(run)
    show(None)
    try:
        finish = jobs.run(key, work, cost, show)
    except Exception:  # not Streamlit's own ways of ending a run, after which the race may go on
        st.session_state["race running"] = None
        slot.empty()
        raise
    slot.empty()
    return finish
