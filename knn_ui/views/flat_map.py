"""The rows on a flat map, with one of them tied to its true neighbours."""

from html import escape

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.teaching.flat_map import flat_map
from knn_ui.views import colours, markup, text
from knn_ui.views.chart import INK, Axis, Chart, by_label, extent
from knn_ui.views.scene import Scene

MOST_TRAINING, MOST_TEST = 1000, 500  # drawn as dots
IMAGE_GRID = np.array([15, 11])  # at most one image in each of these cells, so that few overlap
MOST_IMAGE_BYTES = 350_000


def points_of(run: Experiment) -> np.ndarray:
    """The training rows, and then the test rows."""

    def project() -> np.ndarray:
        test, train = run.test_features(), run.fitted().X_train
        return flat_map(train, test)

    return run.memo.get(("map", run.identity, run.features), project)


def draw(scene: Scene, data: Dataset, points: np.ndarray, chosen: int, nearest: np.ndarray) -> str:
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
        np.array([f"point={point}" for point in shown]),
        size="0.4em" if len(shown) > 400 else "0.65em",
        symbol=np.where(shown < n, "circle", "x"),
        opacity=0.75,
    )
    if data.image_shape:
        chart.marks += _images(chart, data, points, sample)
    ranked = list(enumerate(nearest, 1))
    chart.marks += [chart.spoke(points[chosen], points[p], f'data-rank="{r}"') for r, p in ranked]
    for rank, point in reversed(ranked):  # the nearest lies on top, and takes the click
        colour = INK if data.is_regression else colours.of_class(y[point])
        x, up = points[point]
        chart.marks.append(
            f'<circle {chart.place(x, up, "cx", "cy")} r="0.5em" fill="{colour}" '
            f'stroke="#fff" stroke-width="3" data-rank="{rank}" data-set="point={point}">'
            f"<title>Neighbour {rank}</title></circle>"
        )
    chart.marks.append(chart.star(points[chosen]))
    which = f"{len(sample):,} of {len(points):,} rows" if len(sample) < len(points) else "All rows"
    words = (
        f"{which}; crosses are test rows. In two dimensions, the star’s true neighbours "
        'need not look nearest. <span class="served">Click any row.</span>'
    )
    return scene.chart(chart, "map", "A map of the rows") + markup.paragraph("remark", words)


def _images(chart: Chart, data: Dataset, points: np.ndarray, sample: np.ndarray) -> list[str]:
    n, y = len(data.y_train), np.r_[data.y_train, data.y_test]
    shares = np.c_[chart.x.share(points[sample, 0]), chart.y.share(points[sample, 1])]
    cells, within = np.divmod(shares * IMAGE_GRID / 100, 1)
    central_first = np.argsort(np.abs(within - 0.5).max(axis=1))
    firsts = np.unique(cells[central_first], axis=0, return_index=True)[1]
    names, marks, size = text.all_in_chart(data.class_names), [], 0
    for point in np.sort(sample[central_first[firsts]]):
        source = markup.address(data, point - n if point >= n else point, test=point >= n)
        if (size := size + len(source)) > MOST_IMAGE_BYTES:
            break
        colour, name = (colours.of_class(y[point]), names[y[point]]) if names else (INK, "")
        square = 'x="-0.7em" y="-0.7em" width="1.4em" height="1.4em"'
        marks.append(
            f'<svg {chart.place(*points[point])} overflow="visible" data-set="point={point}" '
            f'data-trace="{escape(name)}"><rect {square} stroke="{colour}" stroke-width="4"/>'
            f'<image {square} href="{source}"/></svg>'
        )
    return marks
