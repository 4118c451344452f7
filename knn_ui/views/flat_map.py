"""The rows on a flat map, with one of them tied to its true neighbours.

A point's number counts the training rows, and then the test rows.
"""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment, kept
from knn_core.knn.algorithm import Neighbours
from knn_core.teaching.flat_map import flat_map
from knn_ui.views import colours, displays, markup, ranked, wording
from knn_ui.views.chart import INK, Axis, Chart, by_label, extent
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

MOST_TRAINING, MOST_TEST = 1000, 500  # drawn as dots
IMAGE_GRID = np.array([15, 11])  # at most one image in each of these cells, so that few overlap
MOST_IMAGE_BYTES = 350_000


@kept("features")
def points_of(run: Experiment) -> np.ndarray:
    return flat_map(run.fitted().X_train, run.test_features())


def draw(scene: Scene, run: Experiment, chosen: int, table: Neighbours) -> Html:
    data, points, [nearest] = run.data, points_of(run), table.indices
    n, y = len(data.y_train), np.r_[data.y_train, data.y_test]
    sample = np.r_[: min(n, MOST_TRAINING), n : min(len(points), n + MOST_TEST)]
    shown = np.union1d(sample, [chosen, *nearest])
    hidden = {"showticklabels": False, "showgrid": False}
    chart = Chart(
        Axis("First principal component", extent(points[shown, 0]), hidden),
        Axis("Second principal component", extent(points[shown, 1]), hidden),
    )
    chart.traces = by_label(
        data,
        points[shown].astype(np.float32),
        y[shown],
        np.array([_choice(data, point) for point in shown]),
        size="0.4em" if len(shown) > 400 else "0.65em",
        symbol=np.where(shown < n, "circle", "x"),
        opacity=0.75,
    )
    chart.marks += _icons(chart, data, points, sample)
    in_order = list(enumerate(nearest, 1))
    chart.marks += [chart.spoke(points[chosen], points[p], ranked.mark(r)) for r, p in in_order]
    for rank, point in reversed(in_order):  # the nearest lies on top, and takes the click
        colour = INK if data.is_regression else colours.of_class(y[point])
        x, up = points[point]
        chart.marks.append(
            t'<circle {chart.place(x, up, "cx", "cy")} r="0.5em" fill="{colour}" stroke="#fff" '
            t'stroke-width="3" {ranked.mark(rank)} data-set="{_choice(data, point)}">'
            t"<title>Neighbour {rank}</title></circle>"
        )
    chart.marks.append(chart.star(points[chosen]))
    which = f"{len(sample):,} of {len(points):,} rows" if len(sample) < len(points) else "All rows"
    words = (
        t"{which}; crosses are test rows. In two dimensions, the star’s true neighbours "
        t"need not look nearest. {markup.served('Click any row.')}"
    )
    return [scene.chart(chart, "map", "A map of the rows"), markup.paragraph("remark", words)]


def _choice(data: Dataset, point: int) -> str:
    """What a click on a point sets in the link."""
    n = len(data.y_train)
    if point < n:
        return f"training_row={point}&test_row="
    return f"test_row={point - n}&training_row=&cell="


def _icons(chart: Chart, data: Dataset, points: np.ndarray, sample: np.ndarray) -> list[Html]:
    n, y = len(data.y_train), np.r_[data.y_train, data.y_test]
    shares = np.c_[chart.x.share(points[sample, 0]), chart.y.share(points[sample, 1])]
    cells, within = np.divmod(shares * IMAGE_GRID / 100, 1)
    central_first = np.argsort(np.abs(within - 0.5).max(axis=1))
    firsts = np.unique(cells[central_first], axis=0, return_index=True)[1]
    names, display, size = wording.all_short(data.class_names), displays.of(data), 0
    marks: list[Html] = []
    for point in np.sort(sample[central_first[firsts]]):
        source = display.icon(data.observation(point - n if point >= n else point, point >= n))
        if not source or (size := size + len(source)) > MOST_IMAGE_BYTES:
            break
        colour, name = (colours.of_class(y[point]), names[y[point]]) if names else (INK, "")
        square = t'x="-0.7em" y="-0.7em" width="1.4em" height="1.4em"'
        marks.append(
            t'<svg {chart.place(*points[point])} overflow="visible" data-trace="{name}" '
            t'data-set="{_choice(data, point)}"><rect {square} stroke="{colour}" stroke-width="4"/>'
            t'<image {square} href="{source}"/></svg>'
        )
    return marks
