"""The distance matrix, and the two rows behind one of its cells."""

from dataclasses import dataclass

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.teaching import matrix
from knn_ui.views import colours, displays, markup, wording
from knn_ui.views.chart import Axis, Chart
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import RunView, Settings

MOST_NAMED_CLASSES = 12


@dataclass(frozen=True)
class DistanceMatrix(RunView):
    by_label: bool = False
    test_row: int | None = None  # without a choice, the brightest row of the matrix
    training_row: int | None = None  # and its brightest column

    @property
    def caption(self) -> str:
        n_train, n_test, _ = self.run.sizes
        sizes = f"{min(n_test, matrix.MOST_TEST)} × {min(n_train, matrix.MOST_TRAIN)}"
        return f"{self.run} · the first {sizes} distances"

    @property
    def settings(self) -> Settings:
        cell = {"i": self.test_row, "j": self.training_row}
        return super().settings | {"part": "matrix", "sorted": self.by_label or None} | cell

    @property
    def follows_k(self) -> bool:
        return False

    def draw(self, scene: Scene) -> Html:
        data, (dists, test, train) = self.run.data, matrix.corner(self.run, self.by_label)
        down, across = dists.mean(axis=1), dists.mean(axis=0)
        i, j = self.test_row, self.training_row
        row = int(down.argmax() if i is None else np.argmax(test == i))
        column = int(across.argmax() if j is None else np.argmax(train == j))
        cells = {
            "type": "heatmap",
            "z": [[float(f"{value:.4g}") for value in values] for values in dists.tolist()],
            "customdata": [[f"i={a}&j={b}" for b in train.tolist()] for a in test.tolist()],
            "colorscale": "Cividis",
            "colorbar": {"title": {"text": "Distance", "side": "right"}, "thickness": 14},
            "hovertemplate": "%{z}<extra></extra>",
        }
        x = _axis(
            "Training rows", data, data.y_train[train], self.by_label, (-0.5, len(train) - 0.5)
        )
        y = _axis("Test rows", data, data.y_test[test], self.by_label, (len(test) - 0.5, -0.5))
        chart = Chart(x, y, [cells])
        chart.marks += [
            _outline("y", "height", "width", row, len(test)),
            _outline("x", "width", "height", column, len(train)),
        ]
        pair = {
            f"Test {test[row]}": data.observation(test[row], test=True),
            f"Training {train[column]}": data.observation(train[column]),
        }
        display = displays.of(data)
        beside = markup.column(
            markup.paragraph("readout", f"Distance {wording.number(dists[row, column])}"),
            display.pair(pair),
            markup.paragraph(
                "remark",
                f"On average, this row of the matrix is at {wording.number(down[row])}, this "
                f"column at {wording.number(across[column])} and the whole at "
                f"{wording.number(dists.mean())}.",
            ),
            grow=1.1 * display.width,
        )
        hint = markup.served("Click a cell to see its pair.")
        picture = markup.column(scene.chart(chart, "matrix", "The distance matrix"), grow=2.6)
        return [
            markup.paragraph("lead", "What makes a whole row or column bright?", hint),
            markup.row(picture, beside),
        ]


def _outline(place: str, thickness: str, length: str, position: int, count: int) -> Html:
    """Around a row or a column, and a little wider, so that its own colours stay in view."""
    return (
        t'<rect {place}="{(position - 0.3) / count:.3%}" {thickness}="{1.6 / count:.3%}" '
        t'{length}="100%" fill="none" stroke="{colours.DARK_ORANGE}" stroke-width="1.5"/>'
    )


def _axis(
    title: str, data: Dataset, labels: np.ndarray, by_label: bool, span: tuple[float, float]
) -> Axis:
    if not by_label:
        return Axis(title, span, {"showgrid": False, "tickformat": "d"})
    classes = np.unique(labels)
    ticks: dict[str, object] = {"showticklabels": False}
    if not data.is_regression and len(classes) <= MOST_NAMED_CLASSES:
        names = wording.all_short(data.class_names)
        ticks = {
            "tickvals": [np.flatnonzero(labels == label).mean() for label in classes],
            "ticktext": [names[label] for label in classes],
        }
    return Axis(f"{title}, by label", span, {"showgrid": False} | ticks)
