"""The test score against the number of training rows, for every k."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from knn_core.teaching.lessons import more_data
from knn_ui.views import colours, results, wording
from knn_ui.views.chart import INK, Axis, Chart, extent
from knn_ui.views.lessons.layout import lesson
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import RunView, Settings


@dataclass(frozen=True)
class LearningCurve(RunView):
    @property
    def settings(self) -> Settings:
        return super().settings | {"lesson": "more_data"}

    def facts(self, k: int) -> dict[str, str]:
        data, curve = self.run.source, more_data.learning_curve(self.run, k)
        scores = [by_k[k - 1] for rows, by_k in curve.items() if k <= rows][-2:]
        half, whole = scores[0], scores[-1]
        gain = wording.number(half - whole) if data.is_regression else f"{100 * (whole - half):.1f}"
        shown = {"score with half": results.shown(data, half), "score": results.shown(data, whole)}
        return shown | {"gain": gain}

    def draw(self, scene: Scene) -> Html:
        run = self.run
        largest, data = results.largest_k(run), run.source
        curve = more_data.learning_curve(run, largest)
        sizes, scores = list(curve), np.concatenate(list(curve.values()))
        ticks = {"tickvals": sizes, "tickformat": ",d"}
        x = Axis("Training rows (log scale)", (sizes[0] / 1.3, sizes[-1] * 1.3), ticks, log=True)
        if data.is_regression:
            y = Axis(f"Test error in {wording.short(data.target_name)} (RMSE)", extent(scores))
        else:
            y = Axis("Test accuracy", (0, 1.12 * scores.max() or 1), {"tickformat": ".0%"})
        # Plotly draws the axes, for which it needs a trace. The curve is marks, to follow k.
        chart = Chart(x, y, [{"x": sizes, "y": [None] * len(sizes), "showlegend": False}])
        by_k = [
            [(n, float(curve[n][k - 1])) for n in sizes if k <= n] for k in range(1, largest + 1)
        ]

        def marks(points: list[tuple[int, float]]) -> Html:
            lines = (
                t"<line {chart.place(*start, 'x1', 'y1')} {chart.place(*end, 'x2', 'y2')} "
                t'stroke="{colours.BLUE}" stroke-width="4"/>'
                for start, end in pairwise(points)
            )
            dots = (
                t'<circle {chart.place(n, score, "cx", "cy")} r="0.35em" fill="{colours.BLUE}"/>'
                t'<text {chart.place(n, score)} dy="-0.8em" text-anchor="middle" '
                t'font-size="0.85em" class="value" fill="{INK}">{results.shown(data, score)}</text>'
                for n, score in points
            )
            return [*lines, *dots]

        def words(points: list[tuple[int, float]]) -> str:
            (n, last), measure = points[-1], "error" if data.is_regression else "accuracy"
            if len(points) == 1:
                return f"With all {n:,} rows, the {measure} is {results.shown(data, last)}."
            half, before = points[-2]
            return (
                f"Doubling the rows from {half:,} to {n:,} takes the {measure} from "
                f"{results.shown(data, before)} to {results.shown(data, last)}."
            )

        chart.marks.append(t"<g {scene.live(map(marks, by_k))}></g>")
        return lesson(
            "What would twice as many training rows buy?",
            scene.chart(chart, "learning", "The test score against the number of training rows"),
            t"<span {scene.live(map(words, by_k))}></span>",
            "More rows bring the nearest neighbours nearer, but every search has more to look "
            f"through. Each point is measured on the same {run.sizes.n_test:,} test rows.",
        )
