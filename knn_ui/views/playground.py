"""The playground's picture and its panel. web/plane.js draws the marks from the scene's data."""

import math
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import algorithm, votes
from knn_core.knn.distances import METRICS
from knn_core.knn.minkowski import minkowski
from knn_core.teaching import regions, toy
from knn_core.teaching.bayes import Bayes
from knn_core.teaching.plane import Plane, Point, edited, places
from knn_core.teaching.regions import Span
from knn_ui.views import colours, error_chart, markup, text
from knn_ui.views.chart import INK, Axis, Chart, Trace, line
from knn_ui.views.scene import Scene

MOST_EDITS = 100  # moved and added points; the link with them still fits in a QR code
LARGEST_QUERY = 1e30  # far below where a distance would overflow
TALLY_LINES = 6
MOST_TOOLS = len(colours.PALETTE)
TOOL_LETTERS = 28  # if the names need more, the buttons have only their colours
STEPS_ACROSS = 250  # at least; a dragged place is rounded to a power of ten that gives so many
MOST_RUN_NUMBERS = 700_000  # packed, each takes little more than a byte
CURVE_SAMPLES = 1001
ROUGH_CURVES = 20  # from this k on, a curve's steps are so low that a quarter of the samples do
MEANS = {"uniform": "Plain mean", "distance": "1/d mean"}


class Ground(NamedTuple):
    """The points before anyone has touched them."""

    data: Dataset
    span: Span
    query: tuple[float, float]  # where it stands at first
    caption: str
    bayes: Bayes | None = None  # of generated classes
    has_true_curve: bool = False

    @property
    def tools(self) -> list[str]:
        """What a click can do."""
        names = text.all_short(self.data.class_names[:MOST_TOOLS]) or ["a point"]
        return ["Query", *(f"Add {name}" for name in names)]


@dataclass(frozen=True)
class Choice:
    """All else that the picture depends on. The query is not part of it."""

    p: float | None  # Minkowski's; None for cosine
    weights: str
    features: str
    moved: tuple[tuple[int, float, float], ...]  # row, x, y
    added: tuple[Point, ...]

    def plane(self, data: Dataset) -> Plane:
        moved = {row: Point(x, y) for row, x, y in self.moved}
        metric = METRICS["cosine"] if self.p is None else minkowski(self.p)
        return Plane(edited(data, moved, self.added), metric, self.weights, self.features)


def digits_of(ends: tuple[float, float]) -> int:
    """To how many decimals a place on this axis is rounded; negative for tens and above."""
    return -math.floor(math.log10((ends[1] - ends[0]) / STEPS_ACROSS))


def settings(choice: Choice, query: tuple[float, float], click: str, bayes: bool) -> dict[str, Any]:
    """What the scene itself can change in the link."""
    edits = {"moved": choice.moved, "added": choice.added}
    return {"x": query[0], "y": query[1], "click": click, "bayes": bayes, **edits}


def rules(data: Dataset, choice: Choice) -> dict[str, Any]:
    """What web/ranking.js needs to give the same `answer` during a drag."""
    return {
        "p": None if choice.p is None else str(choice.p).replace("inf", "Infinity"),
        "weights": choice.weights,
        "columns": data.X_train.shape[1],
        "standardised": choice.features == "standardised",
    }


def answer(plane: Plane, query: tuple[float, float]) -> dict[str, Any]:
    """The query's neighbours and, for every k, their answer."""
    data = plane.data
    table = plane.neighbours(np.array([query[: data.X_train.shape[1]]]))
    [rows], [distances] = table.indices, table.distances
    found = {"rows": rows, "distances": distances}
    if data.is_regression:
        found["answers"] = algorithm.means(table, data.y_train, plane.weights)[0]
    else:
        counts = votes.tally_by_k(table, data.y_train, plane.weights, len(data.class_names))
        found["answers"], found["tied"] = algorithm.winner(counts), votes.is_tied(counts)
        found["totals"] = counts[np.arange(len(rows)), data.y_train[rows]]  # of each voter's class
    return {name: values.tolist() for name, values in found.items()}


def draw(ground: Ground, choice: Choice, names: dict[str, str]) -> Scene:
    """`names` tell the browser which settings and which answers belong to this scene."""
    plane, data = choice.plane(ground.data), ground.data
    scene = Scene(_caption(ground, choice, plane), script="plane")
    scene.data = names | _facts(ground, choice) | {"largest": plane.largest_k}
    if data.is_regression:
        picture, alt = _curves(scene, ground, plane), "The fitted curve"
    else:
        picture, alt = _regions(scene, ground, plane), "Decision regions"
    panel = markup.column(
        '<p class="verdict" data-part="verdict"></p>',
        '<p class="remark steady" data-part="remark"></p>',
        '<table class="rows tally" aria-label="Votes"><tbody data-part="tally"></tbody></table>',
        f'<div class="lines">{_query_boxes(ground)}{_tools(ground)}</div>',
        error_chart.draw(scene, plane, ground.bayes),
        _key(scene, ground),
    )
    start = f'<div class="playground" style="--lines:{min(len(data.class_names), TALLY_LINES)}">'
    scene.html = f"{start}{scene.chart(picture, 'plane', alt)}{panel}</div>"
    return scene


def _caption(ground: Ground, choice: Choice, plane: Plane) -> str:
    parts = [ground.caption]
    if choice.moved:
        parts.append(f"{len(choice.moved)} moved")
    if choice.added:
        parts.append(f"{len(choice.added)} added")
    if not ground.data.is_regression:
        parts.append(plane.metric.title)
    if choice.weights == "distance":
        parts.append("1/d weights")
    return " · ".join(parts)


def _facts(ground: Ground, choice: Choice) -> dict[str, Any]:
    data, labels = ground.data, range(len(ground.data.class_names))
    return {
        "places": places(data),
        "classes": np.zeros(len(data.y_train), int) if data.is_regression else data.y_train,
        "labels": [markup.label(data, label) for label in labels],
        "colours": [colours.of_class(label) for label in labels] or [colours.GREY],
        "span": ground.span,
        "steps": [10.0 ** -digits_of(ends) for ends in ground.span],
        "rules": rules(data, choice),
        "settings": settings(choice, ground.query, "Query", bayes=True),
        "tools": ground.tools,
        "tallyLines": TALLY_LINES,
        "mostEdits": MOST_EDITS,
        "largestQuery": LARGEST_QUERY,
    }


# The picture.


def _regions(scene: Scene, ground: Ground, plane: Plane) -> Chart:
    scene.data["regions"] = _within_limit(regions.by_k(plane, ground.span))
    if ground.bayes and ground.bayes.best.max() > 0:
        scene.data["bayes"] = _runs(ground.bayes.best)
    layers = '<g data-part="regions"></g><g data-part="bayes"></g>'
    return _square(ground, [line([], [], "", INK)], layers, "")


def _within_limit(squares: list[np.ndarray]) -> list[np.ndarray]:
    """Their runs. Classes that are mere noise have too many; then the largest k get coarser."""
    runs = [_runs(square) for square in squares]
    excess = sum(map(len, runs)) - MOST_RUN_NUMBERS
    for i in reversed(range(len(runs))):
        if excess > 0:
            coarser = _runs(squares[i][::2, ::2])
            excess, runs[i] = excess - len(runs[i]) + len(coarser), coarser
    return runs


def _runs(square: np.ndarray) -> np.ndarray:
    """Its side and then, row after row, each value and how often it repeats."""
    values = square.ravel()
    lasts = np.append(np.flatnonzero(values[1:] != values[:-1]), len(values) - 1)
    runs = np.empty(1 + 2 * len(lasts), int)
    runs[0], runs[1::2], runs[2::2] = len(square), values[lasts], np.diff(lasts, prepend=-1)
    return runs


def _curves(scene: Scene, ground: Ground, plane: Plane) -> Chart:
    """Both kinds of mean. The chosen one stands out."""
    x, (bottom, top) = np.linspace(*ground.span[0], CURVE_SAMPLES), ground.span[1]
    table, traces, paths = plane.neighbours(x[:, None]), [], []
    scene.data["curves"] = {}
    for weights, title in MEANS.items():
        means = algorithm.means(table, plane.data.y_train, weights).T
        heights = np.rint(1000 * (means - bottom) / (top - bottom)).astype(int)
        kept = [*heights[:ROUGH_CURVES], *heights[ROUGH_CURVES:, ::4]]
        scene.data["curves"][weights] = [np.diff(curve, prepend=0) for curve in kept]
        colour, width = (colours.BLUE, 4) if weights == plane.weights else (colours.ORANGE, 2)
        traces.append(line([None], [None], title, colour, width=width))
        look = f'fill="none" stroke="{colour}" stroke-width="{16 * width}" stroke-linejoin="round"'
        paths.append(f'<path data-part="{weights}" data-trace="{title}" {look}/>')
    if ground.has_true_curve:
        traces.append(line(x[::5], toy.true_curve(x[::5]), "Truth", INK, "dot", 2))
    if plane.weights == "uniform":
        paths.reverse()  # the chosen one is drawn last, on top
    return _square(ground, traces, "", "".join(paths))


def _square(ground: Ground, traces: list[Trace], below: str, above: str) -> Chart:
    """A square chart, with layers below and above the points."""
    (left, right), (bottom, top) = ground.span
    across, up = text.all_in_chart([*ground.data.feature_names, ground.data.target_name][:2])
    options = {"showgrid": False, "constrain": "domain", "ticks": "outside", "nticks": 8}
    square = {"scaleanchor": "x", "scaleratio": (right - left) / (top - bottom)}
    layers = (
        '<svg viewBox="0 0 10000 10000" preserveAspectRatio="none" width="100%" height="100%">'
        f'{below}<g data-part="neighbours"></g><g data-part="points"></g>{above}'
        '<g data-part="query"></g></svg>'
        f'<rect width="100%" height="100%" fill="none" stroke="{INK}" stroke-opacity="0.4"/>'
    )
    x, y = Axis(across, (left, right), options), Axis(up, (bottom, top), options | square)
    return Chart(x, y, [trace | {"hoverinfo": "skip"} for trace in traces], [layers]).compact()


# The panel.


def _query_boxes(ground: Ground) -> str:
    boxes = []
    for name, column, ends in zip("xy", ground.data.feature_names, ground.span, strict=False):
        letters = max(len(f"{end:.{max(0, digits_of(ends))}f}") for end in ends)
        boxes.append(
            f'<label>{escape(text.short(column))} <input type="number" name="{name}" step="any" '
            f'style="--letters:{letters}" aria-label="Query {escape(column)}"></label>'
        )
    return f'<div class="line"><b>Query</b>{"".join(boxes)}</div>'


def _tools(ground: Ground) -> str:
    data, (_, *adders) = ground.data, ground.tools
    if len("  ".join(data.class_names)) > TOOL_LETTERS:
        data = replace(data, class_names=[""] * len(adders))
    faces = [markup.label(data, label) for label in range(len(data.class_names))]
    buttons = [
        f'<button class="plain" data-tool="{escape(tool)}" aria-label="{escape(tool)}" '
        f'title="{escape(tool)}">{face}</button>'
        for tool, face in [("Query", "Query"), *zip(adders, faces or ["+ Point"], strict=False)]
    ]
    undo = (
        '<button class="plain" data-part="undo" title="Put the points back as they were" '
        "hidden>Reset</button>"
    )
    start = '<div class="line served" role="group" aria-label="A click in the picture">'
    return f"{start}Click:{''.join(buttons)}{undo}</div>"


def _key(scene: Scene, ground: Ground) -> str:
    if ground.data.is_regression:
        return markup.paragraph("remark", "The band holds the query’s neighbours.")
    key = markup.paragraph("remark", "Where the plane is hatched, the vote is tied.")
    if "bayes" in scene.data:
        key += '<label><input type="checkbox" data-part="reveal"> Bayes boundary (dotted)</label>'
    return f'<div class="lines">{key}</div>'
