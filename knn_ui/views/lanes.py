"""The race's lanes, each beside its code: before the start, under way and at the finish."""

import re
from dataclasses import dataclass
from functools import cache

from knn_core.experiment import Experiment
from knn_core.teaching import listing
from knn_core.teaching.race import LANES, LOOPS, TIMED_K, Finish, Lap, race_sizes
from knn_ui.views import colours, markup, results, wording
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import RunView, Settings

type States = dict[str, tuple[Html, float]]  # each lane's words, and how much of its bar is full
TWO, ONE, NONE, TUNED = LANES
IN_WORDS = {
    TWO: "One distance at a time.",
    ONE: "One test row at a time, against all training rows.",
    NONE: "All distances at once.",
    TUNED: f"Compiled code that finds only the {TIMED_K} nearest, and never fills the matrix.",
}


@dataclass(frozen=True)
class Lanes(RunView):
    width: int  # of the rows' features
    is_quick: bool
    finish: Finish | None = None

    @property
    def sizes(self) -> tuple[int, int]:
        """How many of the first training rows and test rows take part."""
        n_train, n_test, _ = self.run.sizes
        return race_sizes(n_train, n_test, self.width, self.is_quick)

    @property
    def caption(self) -> str:
        n_train, n_test = self.sizes
        rows = f"{n_train:,} training × {n_test:,} test rows of {self.width:,} values"
        if self.sizes != self.run.sizes[:2]:
            rows = f"the first {rows}"
        return f"{self.run} · the race takes {rows}"

    @property
    def settings(self) -> Settings:
        return super().settings | {"size": None if self.is_quick else "full"}

    @property
    def follows_k(self) -> bool:
        return self.finish is not None

    def draw(self, scene: Scene) -> Html:
        run, finish, (n_train, n_test) = self.run, self.finish, self.sizes
        states: States = {}
        if not finish:
            for lane, turns in {TWO: n_train * n_test, ONE: n_test}.items():
                states[lane] = t"<small>{turns:,} turns</small>", 0
            words = f"Three ways to compute the same {n_train * n_test:,} distances. Which loses?"
            return [markup.paragraph("lead", words), _lanes(run.metric, states)]
        measure = "error" if run.source.is_regression else "accuracy"
        for lane, seconds in finish.seconds.items():
            gain = finish.seconds[TWO] / seconds
            scores = (f"{measure} {results.shown(run.source, s)}" for s in finish.scores[lane])
            result = (
                t"{wording.duration(seconds)} <small>{gain:,.{0 if gain >= 20 else 1}f}× as fast · "
                t"<span {scene.live(scores)}></span></small>"
            )
            states[lane] = result, seconds / max(finish.seconds.values())
        return [markup.paragraph("lead", _story(finish)), _lanes(run.metric, states)]

    def under_way(self, words: str, laps: dict[str, Lap]) -> Html:
        """The same lanes, outside a scene. The second line shows only once the page is stopped."""
        states: States = {name: (wording.duration(s), done) for name, done, s in laps.values()}
        return t"""<div class="scene racing"><div class="stage">
            <p class="lead" role="status">{words}</p>
            <p class="lead halted">The race was stopped.</p>
            {_lanes(self.run.metric, states)}</div></div>"""


def width_of(run: Experiment) -> int:
    return run.fitted().X_train.shape[1]


def _story(finish: Finish) -> Html:
    if not finish.agree:
        return "The distances differ: on these rows, the expanded square loses too many digits."
    if finish.disturbed:
        why = "The race gave way to other work on the server, so its times are too long."
    elif finish.seconds[ONE] > finish.seconds[TWO]:
        why = "One loop lost to two: its temporaries overflow the processor’s cache."
    else:
        why = "One loop beat two, with one Python call per row, not per pair."
    return t"<b>All agree on the distances.</b> {why}"


def _lanes(metric: str, states: States) -> Html:
    parts: list[Html] = []
    for lane in LANES:
        words, share = states.get(lane, ("", 0))
        parts.append(
            t'<div class="lane"><p><b>{lane}</b> {words}</p>{markup.bar(share, colours.BLUE)}</div>'
        )
        if lane in LOOPS and not listing.is_hidden():
            parts.append(_code(LOOPS[lane], metric))
        else:
            parts.append(markup.paragraph("remark", IN_WORDS[lane]))
    return t'<div class="track scroll">{parts}</div>'


@cache
def _code(loops: int, metric: str) -> Html:
    code = listing.source(loops, metric)
    if loops == 0:
        code += "\n\n" + listing.shared_source(metric)
    code = re.sub(r"(?m)^( +)(\S.*)  (# .*)$", r"\1\3\n\1\2", code)  # comments go above their line
    parts: list[Html] = []
    for piece in re.split(r"(?m)((?<=  )for .*:$|#.*)", code.rstrip()):
        if piece.startswith("for "):
            parts.append(t"<mark>{piece}</mark>")
        else:
            parts.append(t"<i>{piece}</i>" if piece.startswith("#") else piece)
    return t'<div class="listing">{parts}</div>'
