"""The playground's picture and its panel. web/plane.js draws the marks from the scene's data."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import algorithm
from knn_core.knn.distances import METRICS
from knn_core.knn.minkowski import minkowski
from knn_core.teaching import regions, toy
from knn_core.teaching.plane import Plane, Point, edited, places
from knn_ui import keys
from knn_ui.views import ballot, colours, error_chart, markup, wording
from knn_ui.views.chart import INK, Axis, Chart, Trace, line
from knn_ui.views.point_sources import Points, PointSource, digits_of
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings, View

MOST_EDITS = 100  # moved and added points
LARGEST_QUERY = 1e30  # far below where a distance would overflow
TALLY_LINES = 6
MOST_TOOLS = len(colours.PALETTE)
TOOL_LETTERS = 28  # if the names need more, the buttons have only their colours
MOST_RUN_NUMBERS = 700_000  # packed, each takes little more than a byte
CONDENSED_SIDE = 257  # nodes of the grid on which the condensed points' boundary is traced
CURVE_SAMPLES = 1001
ROUGH_CURVES = 20  # from this k on, a curve's steps are so low that a quarter of the samples do
MEANS = {"uniform": "Plain mean", "distance": "1/d mean"}


@dataclass(frozen=True)
class Choice:
    """How the points are measured, and what has been done to them."""

    p: float | None  # Minkowski's; None for cosine
    weights: str
    moved: tuple[tuple[int, float, float], ...] = ()  # row, x, y
    added: tuple[Point, ...] = ()
    shows_condensed: bool = False

    def plane(self, points: Points) -> Plane:
        moved = {row: Point(x, y) for row, x, y in self.moved}
        metric = METRICS["cosine"] if self.p is None else minkowski(self.p)
        return Plane(edited(points.data, moved, self.added), metric, self.weights, points.features)


class Pointer(NamedTuple):
    """What the browser changes by itself, without a new scene."""

    x: float
    y: float
    click: str = "Query"  # one of `tools`
    bayes: bool = True  # whether its boundary is shown


@dataclass(frozen=True)
class Playground(View):
    script = "plane"

    source: PointSource
    choice: Choice
    points: Points = field(compare=False)  # which `source` has made
    pointer: Pointer = field(compare=False)

    @property
    def caption(self) -> str:
        choice, parts = self.choice, [self.points.caption]
        if choice.moved:
            parts.append(f"{len(choice.moved)} moved")
        if choice.added:
            parts.append(f"{len(choice.added)} added")
        if not self.points.data.is_regression:
            parts.append((METRICS["cosine"] if choice.p is None else minkowski(choice.p)).title)
        if choice.weights == "distance":
            parts.append("1/d weights")
        return " · ".join(parts)

    @property
    def settings(self) -> Settings:
        choice, (x, y, _, bayes) = self.choice, self.pointer
        named = {None: "cosine", 1.0: "l1", 2.0: "l2"}.get(choice.p)
        own: Settings = {"metric": named} if named else {"p": choice.p}
        own |= {"weights": choice.weights, "x": x, "y": y, "bayes": None if bayes else False}
        own["condensed"] = choice.shows_condensed or None
        for name, edits in (("moved", choice.moved), ("added", choice.added)):
            own[name] = "_".join(f"{value:.15g}" for edit in edits for value in edit) or None
        return self.source.settings | own

    def draw(self, scene: Scene) -> Html:
        points, plane = self.points, self.choice.plane(self.points)
        data, scene.data = points.data, self._facts(plane)
        if data.is_regression:
            picture, alt = _curves(scene, points, plane), "The fitted curve"
        else:
            picture, alt = _regions(scene, points, plane), "Decision regions"
        panel = markup.column(
            ballot.VERDICT,
            t'<p class="remark steady"><span data-part="note"></span>'
            t'<span data-part="remark"></span></p>',
            t'<table class="rows tally" aria-label="Votes">'
            t'<tbody data-part="tally"></tbody></table>',
            t'<div class="lines">{_query_boxes(points)}{_tools(points.data)}</div>',
            error_chart.draw(scene, plane, points.bayes),
            _condensed(scene, points, plane) if self.choice.shows_condensed else "",
            _key(scene, points),
        )
        lines, chart = min(len(data.class_names), TALLY_LINES), scene.chart(picture, "plane", alt)
        return t'<div class="playground" style="--lines:{lines}">{chart}{panel}</div>'

    def facts(self, k: int) -> dict[str, str]:
        return error_chart.facts(self.choice.plane(self.points), self.points.bayes, k)

    def query(self, plane: Plane) -> dict[str, Any]:
        """For web/query.js: the pointer's settings, and the query's neighbours and answers."""
        table = plane.neighbours(np.array([self.pointer[: plane.data.X_train.shape[1]]]))
        answer = ballot.count(plane.data, table, plane.weights) | {
            "rows": table.indices[0].tolist()
        }
        return self._names() | {"settings": self._changeable(self.pointer), "answer": answer}

    def _names(self) -> dict[str, str]:
        """They tell the browser which settings and which answers belong to which scene."""
        return {"ground": str(hash(keys.key_of(self.source))), "stamp": str(hash(self.key))}

    def _changeable(self, pointer: Pointer) -> dict[str, Any]:
        """What the scene itself can change in the link."""
        return pointer._asdict() | {"moved": self.choice.moved, "added": self.choice.added}

    def _facts(self, plane: Plane) -> dict[str, Any]:
        """What web/plane.js draws from."""
        points, data = self.points, self.points.data
        labels = range(len(data.class_names))
        looks = ballot.looks(data, labels, self.choice.weights, TALLY_LINES - 1)
        return self._names() | {
            "places": places(data),
            "classes": np.zeros(len(data.y_train), int) if data.is_regression else data.y_train,
            "colours": [colours.of_class(label) for label in labels] or [colours.GREY],
            "ballot": looks | {"isSteady": True},
            "span": points.span,
            "steps": [10.0 ** -digits_of(ends) for ends in points.span],
            "rules": rules(points, self.choice),
            "settings": self._changeable(Pointer(*points.query)),
            "tools": tools(data),
            "largest": plane.largest_k,
            "mostEdits": MOST_EDITS,
            "largestQuery": LARGEST_QUERY,
        }


def plane_of(source: PointSource, choice: Choice) -> Plane:
    return choice.plane(source.make())


def tools(data: Dataset) -> list[str]:
    """What a click can do."""
    names = wording.all_short(data.class_names[:MOST_TOOLS]) or ["a point"]
    return ["Query", *(f"Add {name}" for name in names)]


def rules(points: Points, choice: Choice) -> dict[str, Any]:
    """What web/ranking.js needs to give the same answer as Python during a drag."""
    return {
        "p": None if choice.p is None else str(choice.p).replace("inf", "Infinity"),
        "weights": choice.weights,
        "columns": points.data.X_train.shape[1],
        "standardised": points.features == "standardised",
    }


# The picture.


def _regions(scene: Scene, points: Points, plane: Plane) -> Chart:
    scene.data["regions"] = _within_limit(regions.by_k(plane, points.span))
    if points.bayes and points.bayes.best.max() > 0:
        scene.data["bayes"] = _runs(points.bayes.best)
    layers = t'<g data-part="regions"></g><g data-part="bayes"></g><g data-part="condensed"></g>'
    return _square(points, [line([], [], "", INK)], layers, "")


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


def _curves(scene: Scene, points: Points, plane: Plane) -> Chart:
    """Both kinds of mean. The chosen one stands out."""
    x, (bottom, top) = np.linspace(*points.span[0], CURVE_SAMPLES), points.span[1]
    table, traces, paths = plane.neighbours(x[:, None]), [], []
    scene.data["curves"] = {}
    for weights, title in MEANS.items():
        means = algorithm.means(table, plane.data.y_train, weights).T
        heights = np.rint(1000 * (means - bottom) / (top - bottom)).astype(int)
        kept = [*heights[:ROUGH_CURVES], *heights[ROUGH_CURVES:, ::4]]
        scene.data["curves"][weights] = [np.diff(curve, prepend=0) for curve in kept]
        colour, width = (colours.BLUE, 4) if weights == plane.weights else (colours.ORANGE, 2)
        traces.append(line([None], [None], title, colour, width=width))
        look = t'fill="none" stroke="{colour}" stroke-width="{16 * width}" stroke-linejoin="round"'
        paths.append(t'<path data-part="{weights}" data-trace="{title}" {look}/>')
    if points.has_true_curve:
        traces.append(line(x[::5], toy.true_curve(x[::5]), "Truth", INK, "dot", 2))
    if plane.weights == "uniform":
        paths.reverse()  # the chosen one is drawn last, on top
    return _square(points, traces, "", paths)


def _square(points: Points, traces: list[Trace], below: Html, above: Html) -> Chart:
    """A square chart, with layers below and above the points."""
    (left, right), (bottom, top) = points.span
    across, up = wording.all_short([*points.data.feature_names, points.data.target_name][:2])
    options = {"showgrid": False, "constrain": "domain", "ticks": "outside", "nticks": 8}
    square = {"scaleanchor": "x", "scaleratio": (right - left) / (top - bottom)}
    layers = (
        t'<svg viewBox="0 0 10000 10000" preserveAspectRatio="none" width="100%" height="100%">'
        t'{below}<g data-part="neighbours"></g><g data-part="points"></g>{above}'
        t'<g data-part="query"></g></svg>'
        t'<rect width="100%" height="100%" fill="none" stroke="{INK}" stroke-opacity="0.4"/>'
    )
    x, y = Axis(across, (left, right), options), Axis(up, (bottom, top), options | square)
    return Chart(x, y, [trace | {"hoverinfo": "skip"} for trace in traces], [layers]).compact()


# The panel.


def _query_boxes(points: Points) -> Html:
    boxes = []
    for name, column, ends in zip("xy", points.data.feature_names, points.span, strict=False):
        letters = max(len(f"{end:.{max(0, digits_of(ends))}f}") for end in ends)
        boxes.append(
            t'<label>{wording.short(column)} <input type="number" name="{name}" step="any" '
            t'style="--letters:{letters}" aria-label="Query {column}"></label>'
        )
    return t'<div class="line"><b>Query</b>{boxes}</div>'


def _tools(data: Dataset) -> Html:
    _, *adders = tools(data)
    if len("  ".join(data.class_names)) > TOOL_LETTERS:
        data = replace(data, class_names=[""] * len(adders))
    faces = [markup.label(data, label) for label in range(len(data.class_names))]
    buttons = [
        t'<button class="plain" data-tool="{tool}" aria-label="{tool}" '
        t'title="{tool}">{face}</button>'
        for tool, face in [("Query", "Query"), *zip(adders, faces or ["+ Point"], strict=False)]
    ]
    undo = (
        t'<button class="plain" data-part="undo" title="Put the points back as they were" '
        t"hidden>Reset</button>"
    )
    start = t'<div class="line served" role="group" aria-label="A click in the picture">'
    return t"{start}Click:{buttons}{undo}</div>"


def _condensed(scene: Scene, points: Points, plane: Plane) -> Html:
    """Hart's points and their boundary at k = 1, beside that of all the points."""
    (kept, fewer), classes = plane.condensed(), len(plane.data.class_names)
    grid = regions.nodes(points.span, CONDENSED_SIDE)
    before, after = (regions.outcomes(one, grid, 1)[0] // classes for one in (plane, fewer))
    scene.data["condensed"] = {"kept": kept, "runs": _runs(after.reshape(CONDENSED_SIDE, -1))}
    return markup.paragraph(
        "remark",
        t"<b>{len(kept)} solid points of {len(plane.data.y_train)}</b> give the dashed boundary. "
        t"They change 1-NN’s answer on {wording.share(np.mean(before != after))} of the plane.",
    )


def _key(scene: Scene, points: Points) -> Html:
    if points.data.is_regression:
        return markup.paragraph("remark", "The band holds the query’s neighbours.")
    key = [markup.paragraph("remark", "Where the plane is hatched, the vote is tied.")]
    if "bayes" in scene.data:
        key.append(
            t'<label><input type="checkbox" data-part="reveal"> Bayes boundary and error</label>'
        )
    return t'<div class="lines">{key}</div>'
