"""The test score against the number of training rows, for every k."""

from itertools import pairwise

import numpy as np

from knn_core.experiment import Experiment
from knn_core.teaching.lessons import more_data
from knn_ui.views import colours, results, text
from knn_ui.views.chart import INK, Axis, Chart, extent
from knn_ui.views.lessons.layout import lesson
from knn_ui.views.scene import Scene


def draw(run: Experiment) -> Scene:
    largest, data = results.largest_k(run.sizes.n_train), run.source
    curve = more_data.learning_curve(run, largest)
    sizes, scores = list(curve), np.concatenate(list(curve.values()))
    ticks = {"tickvals": sizes, "tickformat": ",d"}
    x = Axis("Training rows (log scale)", (sizes[0] / 1.3, sizes[-1] * 1.3), ticks, log=True)
    if data.is_regression:
        y = Axis(f"Test error in {text.in_chart(data.target_name)} (RMSE)", extent(scores))
    else:
        y = Axis("Test accuracy", (0, 1.12 * scores.max() or 1), {"tickformat": ".0%"})
    # Plotly draws the axes, for which it needs a trace. The curve is marks, to follow k.
    chart = Chart(x, y, [{"x": sizes, "y": [None] * len(sizes), "showlegend": False}])
    by_k = [[(n, float(curve[n][k - 1])) for n in sizes if k <= n] for k in range(1, largest + 1)]

    def marks(points: list[tuple[int, float]]) -> str:
        lines = (
            f"<line {chart.place(*start, 'x1', 'y1')} {chart.place(*end, 'x2', 'y2')} "
            f'stroke="{colours.BLUE}" stroke-width="4"/>'
            for start, end in pairwise(points)
        )
        dots = (
            f'<circle {chart.place(n, score, "cx", "cy")} r="0.35em" fill="{colours.BLUE}"/>'
            f'<text {chart.place(n, score)} dy="-0.8em" text-anchor="middle" font-size="0.85em" '
            f'class="value" fill="{INK}">{results.shown(data, score)}</text>'
            for n, score in points
        )
        return "".join([*lines, *dots])

    def words(points: list[tuple[int, float]]) -> str:
        (n, last), measure = points[-1], "error" if data.is_regression else "accuracy"
        if len(points) == 1:
            return f"With all {n:,} rows, the {measure} is {results.shown(data, last)}."
        half, before = points[-2]
        return (
            f"Doubling the rows from {half:,} to {n:,} takes the {measure} from "
            f"{results.shown(data, before)} to {results.shown(data, last)}."
        )

    scene = Scene(str(run))
    chart.marks.append(f"<g {scene.live(map(marks, by_k))}></g>")
    scene.html = lesson(
        "What would twice as many training rows buy?",
        scene.chart(chart, "learning", "The test score against the number of training rows"),
        f"<span {scene.live(map(words, by_k))}></span>",
        "More rows bring the nearest neighbours nearer, but every search has more to look through. "
        f"Each point is measured on the same {run.sizes.n_test:,} test rows.",
    )
    return scene
