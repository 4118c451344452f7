"""The race's lanes, each beside its code: before the start, under way and at the finish."""

import re
from functools import cache
from html import escape
from typing import NamedTuple

from knn_core.experiment import Experiment
from knn_core.teaching import listing
from knn_core.teaching.race import LANES, LOOPS, TIMED_K, Finish, Lap
from knn_ui.views import colours, markup, results, text
from knn_ui.views.scene import Scene

TWO, ONE, NONE, TUNED = LANES
IN_WORDS = {
    TWO: "One distance at a time.",
    ONE: "One test row at a time, against all training rows.",
    NONE: "All distances at once.",
    TUNED: f"Compiled code that finds only the {TIMED_K} nearest, and never fills the matrix.",
}


class Course(NamedTuple):
    run: Experiment
    n_train: int  # the first of its rows
    n_test: int
    width: int


def draw(course: Course, finish: Finish | None) -> Scene:
    run, n_train, n_test, width = course
    rows = f"{n_train:,} training × {n_test:,} test rows of {width:,} values"
    if (n_train, n_test) != run.sizes[:2]:
        rows = f"the first {rows}"
    scene = Scene(f"{run} · the race takes {rows}", follows_k=bool(finish))
    if not finish:
        question = f"Three ways to compute the same {n_train * n_test:,} distances. Which wins?"
        passes = {TWO: n_train * n_test, ONE: n_test}
        states = {lane: (f"<small>{n:,} turns</small>", 0.0) for lane, n in passes.items()}
        scene.html = markup.paragraph("lead", question) + _lanes(run.metric, states)
        return scene

    def state(lane: str) -> tuple[str, float]:
        seconds = finish.seconds[lane]
        gain = finish.seconds[TWO] / seconds
        measure = "error" if run.source.is_regression else "accuracy"
        scores = (f"{measure} {results.shown(run.source, s)}" for s in finish.scores[lane])
        words = (
            f"{text.duration(seconds)} <small>{gain:,.{0 if gain >= 20 else 1}f}× as fast · "
            f"<span {scene.live(scores)}></span></small>"
        )
        return words, seconds / max(finish.seconds.values())

    states = {lane: state(lane) for lane in LANES}
    scene.html = markup.paragraph("lead", _story(finish)) + _lanes(run.metric, states)
    return scene


def under_way(course: Course, words: str, laps: dict[str, Lap]) -> str:
    """The same lanes as plain HTML. The second line shows only once the page is stopped."""
    states = {lane: (text.duration(lap.seconds), lap.done) for lane, lap in laps.items()}
    return (
        '<div class="scene racing"><div class="stage">'
        f'<p class="lead" role="status">{words}</p><p class="lead halted">The race was stopped.</p>'
        f"{_lanes(course.run.metric, states)}</div></div>"
    )


def _story(finish: Finish) -> str:
    if not finish.agree:
        return "The distances differ: on these rows, the expanded square loses too many digits."
    if finish.disturbed:
        why = "The race gave way to other work on the server, so its times are too long."
    elif finish.seconds[ONE] > finish.seconds[TWO]:
        why = "One loop lost to two: its temporaries overflow the processor’s cache."
    else:
        why = "One loop beat two, with one Python call per row, not per pair."
    return f"<b>All agree on the distances.</b> {why}"


def _lanes(metric: str, states: dict[str, tuple[str, float]]) -> str:
    """`states` has a lane's words, and how much of its bar is filled."""
    parts = []
    for lane in LANES:
        words, share = states.get(lane, ("", 0))
        parts.append(
            f'<div class="lane"><p><b>{lane}</b> {words}</p>{markup.bar(share, colours.BLUE)}</div>'
        )
        if lane in LOOPS and not listing.is_hidden():
            parts.append(_code(LOOPS[lane], metric))
        else:
            parts.append(markup.paragraph("remark", IN_WORDS[lane]))
    return f'<div class="track scroll">{"".join(parts)}</div>'


@cache
def _code(loops: int, metric: str) -> str:
    code = listing.source(loops, metric)
    if loops == 0:
        code += "\n\n" + listing.shared_source(metric)
    code = re.sub(r"(?m)^( +)(\S.*)  (# .*)$", r"\1\3\n\1\2", code)  # comments go above their line
    marked = re.sub(r"(?m)(?<=  )for .*:$", r"<mark>\g<0></mark>", escape(code.rstrip(), False))
    marked = re.sub("#.*", r"<i>\g<0></i>", marked)
    return f'<div class="listing">{marked}</div>'
