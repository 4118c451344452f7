"""What many dimensions do to distances, and to indexes."""

from dataclasses import dataclass

import numpy as np

from knn_core.teaching.lessons import curse, indexes
from knn_ui.views import colours, markup
from knn_ui.views.chart import Axis, Chart, Trace, dots, line
from knn_ui.views.lessons.layout import DOTTED, Lesson, lesson, mark, once, steps_axis
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings

PER_CENT = {"tickformat": ".0%"}

_distances, _trials = once(curse.measure), once(indexes.trials)


@dataclass(frozen=True)
class TheCurse(Lesson):
    dimensions: int

    @property
    def caption(self) -> str:
        return f"{curse.QUERIES} queries among {curse.POINTS:,} uniform points or MNIST digits · L2"

    @property
    def settings(self) -> Settings:
        return {"lesson": "curse", "d": self.dimensions}

    def facts(self, k: int) -> dict[str, str]:
        return {"box width": f"{curse.box_width(self.dimensions):.1%}"}

    def draw(self, scene: Scene) -> Html:
        found = _distances()
        chosen, pixels = (
            found.uniform[curse.DIMENSIONS.index(self.dimensions)],
            curse.DIMENSIONS[-1],
        )
        charts = {
            "bunching": ("Distances bunch up", _histogram(chosen, self.dimensions, found.digits)),
            "box": (
                f"A box for {curse.K} of {curse.POINTS:,} points",
                mark(_boxes(), self.dimensions),
            ),
            "escape": ("Real digits escape", mark(_nearest(found), self.dimensions)),
        }
        parts = (
            markup.column(markup.heading(title), scene.chart(chart, name, title))
            for name, (title, chart) in charts.items()
        )
        return lesson(
            "The curse of dimensionality: is the nearest point still near?",
            markup.row(*parts),
            f"In {_counted(self.dimensions)}, the nearest is at {chosen.nearest:.0%} of the mean "
            f"distance, and the box spans {curse.box_width(self.dimensions):.1%} of every axis.",
            f"Digits have {pixels} pixels, but their nearest is at {found.digits.nearest:.0%}, as "
            f"in about {found.digit_dimensions:.0f} dimensions: pixels vary together. Shuffle each "
            f"pixel among the digits, and it is at {found.shuffled.nearest:.0%}.",
        )


def _counted(dimensions: int) -> str:
    return "1 dimension" if dimensions == 1 else f"{dimensions} dimensions"


def _histogram(uniform: curse.Spread, dimensions: int, digits: curse.Spread) -> Chart:
    middles = (curse.BIN_EDGES[1:] + curse.BIN_EDGES[:-1]) / 2

    def hill(spread: curse.Spread, name: str, colour: str, dash: str) -> Trace:
        fill: Trace = {
            "fill": "tozeroy",
            "fillcolor": colours.faded(colour, 0.2),
            "hoverinfo": "skip",
        }
        return line(middles, spread.shares, name, colour, dash, **fill)

    traces = [
        hill(uniform, _counted(dimensions), colours.BLUE, "solid"),
        hill(digits, "Digits", colours.ORANGE, "dot"),
    ]
    x = Axis("Distance ÷ mean distance", (0, curse.BIN_EDGES[-1]))
    return Chart(x, Axis("Share of pairs", options=PER_CENT | {"rangemode": "tozero"}), traces)


def _against_dimensions(title: str, traces: list[Trace]) -> Chart:
    x = Axis("Dimensions", (0.8, 1200), {"tickvals": [1, 10, 100, 784]}, log=True)
    return Chart(x, Axis(title, (-0.03, 1.05), PER_CENT), traces)


def _boxes() -> Chart:
    widths = [curse.box_width(dimensions) for dimensions in curse.DIMENSIONS]
    curve = line(curse.DIMENSIONS, widths, "Uniform points", colours.BLUE, **DOTTED)
    return _against_dimensions("Its width, of the cube’s", [curve])


def _nearest(found: curse.Curse) -> Chart:
    nearest, last = [spread.nearest for spread in found.uniform], curse.DIMENSIONS[-1]
    level, big = found.digits.nearest, {"size": "0.9em"}
    traces = [
        line(curse.DIMENSIONS, nearest, "", colours.BLUE, **DOTTED),
        line([found.digit_dimensions, last], [level, level], "", colours.ORANGE, "dot", 2),
        dots([last], [level], "Digits", big | {"color": colours.ORANGE}),
        dots(
            [last],
            [found.shuffled.nearest],
            "Shuffled",
            big | {"color": colours.RED, "symbol": "x"},
        ),
    ]
    return _against_dimensions("Nearest ÷ mean distance", traces)


@dataclass(frozen=True)
class TreeOrNot(Lesson):
    dimensions: int

    @property
    def caption(self) -> str:
        return (
            f"Timed on this server · {indexes.POINTS:,} uniform points · k = {indexes.K} · the "
            "same compiled code on one thread, without building the tree"
        )

    @property
    def settings(self) -> Settings:
        return {"lesson": "indexes", "dimensions": self.dimensions}

    def draw(self, scene: Scene) -> Html:
        trials = _trials()
        at, x = indexes.DIMENSIONS.index(self.dimensions), np.arange(len(trials))
        tree, brute, _ = 1e6 * np.array(trials).T
        traces = [
            line(x, tree, "KD-tree", colours.BLUE, **DOTTED),
            line(x, brute, "Brute force", colours.ORANGE, "dash", **DOTTED),
        ]
        y = Axis("µs a query (log scale)", options={"dtick": 1}, log=True)
        chart = mark(Chart(steps_axis("Dimensions", indexes.DIMENSIONS), y, traces), at)
        losses = [d for d, lost in zip(indexes.DIMENSIONS, tree > brute, strict=True) if lost]
        turn = f"it first loses in {_counted(losses[0])}" if losses else "its lead shrinks"
        return lesson(
            "Must a search look at every point?",
            scene.chart(chart, "times", "The time of each search"),
            f"KD-tree {tree[at]:,.1f} µs · brute force {brute[at]:,.1f} µs · "
            f"{'the same' if trials[at].same else 'different'} neighbours",
            "A KD-tree skips regions that are too far away. As distances bunch up, it can skip "
            f"little: here {turn}.",
        )
