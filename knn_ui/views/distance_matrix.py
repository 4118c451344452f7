"""The distance matrix, and the two rows behind one of its cells."""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.teaching import matrix
from knn_ui.views import colours, markup, table_rows, text
from knn_ui.views.chart import Axis, Chart
from knn_ui.views.scene import Scene

MOST_NAMED_CLASSES = 12


def draw(run: Experiment, by_label: bool, i: int, j: int) -> Scene:
    """`i` numbers a test row and `j` a training row; -1 stands for the brightest."""
    dists, test, train = matrix.corner(run, by_label)
    down, across = dists.mean(axis=1), dists.mean(axis=0)
    row = int(down.argmax() if i < 0 else np.argmax(test == i))
    column = int(across.argmax() if j < 0 else np.argmax(train == j))
    data = run.data
    cells = {
        "type": "heatmap",
        "z": [[float(f"{value:.4g}") for value in values] for values in dists.tolist()],
        "customdata": [[f"i={a}&j={b}" for b in train.tolist()] for a in test.tolist()],
        "colorscale": "Cividis",
        "colorbar": {"title": {"text": "Distance", "side": "right"}, "thickness": 14},
        "hovertemplate": "%{z}<extra></extra>",
    }
    x = _axis("Training rows", data, data.y_train[train], by_label, (-0.5, len(train) - 0.5))
    y = _axis("Test rows", data, data.y_test[test], by_label, (len(test) - 0.5, -0.5))
    chart = Chart(x, y, [cells])
    chart.marks += [
        _outline("y", "height", "width", row, len(test)),
        _outline("x", "width", "height", column, len(train)),
    ]

    scene = Scene(f"{run} · the first {len(test)} × {len(train)} distances", follows_k=False)
    pair = [
        markup.paragraph("readout", f"Distance {text.number(dists[row, column])}"),
        _rows(data, int(test[row]), int(train[column])),
        markup.paragraph(
            "remark",
            f"On average, this row of the matrix is at {text.number(down[row])}, this column at "
            f"{text.number(across[column])} and the whole at {text.number(dists.mean())}.",
        ),
    ]
    question = "What makes a whole row or column bright?"
    scene.html = markup.paragraph(
        "lead", question, '<span class="served">Click a cell to see its pair.</span>'
    ) + markup.row(
        markup.column(scene.chart(chart, "matrix", "The distance matrix"), grow=2.6),
        markup.column(*pair, grow=1.1 if data.image_shape else 1.7),
    )
    return scene


def _outline(place: str, thickness: str, length: str, position: int, count: int) -> str:
    """Around a row or a column, and a little wider, so that its own colours stay in view."""
    return (
        f'<rect {place}="{(position - 0.3) / count:.3%}" {thickness}="{1.6 / count:.3%}" '
        f'{length}="100%" fill="none" stroke="{colours.DARK_ORANGE}" stroke-width="1.5"/>'
    )


def _axis(
    title: str, data: Dataset, labels: np.ndarray, by_label: bool, span: tuple[float, float]
) -> Axis:
    if not by_label:
        return Axis(title, span, {"showgrid": False, "tickformat": "d"})
    classes = np.unique(labels)
    ticks: dict[str, object] = {"showticklabels": False}
    if not data.is_regression and len(classes) <= MOST_NAMED_CLASSES:
        names = text.all_in_chart(data.class_names)
        ticks = {
            "tickvals": [np.flatnonzero(labels == label).mean() for label in classes],
            "ticktext": [names[label] for label in classes],
        }
    return Axis(f"{title}, by label", span, {"showgrid": False} | ticks)


def _rows(data: Dataset, i: int, j: int) -> str:
    titles = [f"Test row {i}", f"Training row {j}"]
    labels = [markup.label(data, data.y_test[i]), markup.label(data, data.y_train[j])]
    if data.image_shape:
        images = markup.example(data, i, titles[0], test=True), markup.example(data, j, titles[1])
        cards = (
            markup.card(image, f"{label}<br>{title.replace(' row', '')}")
            for image, label, title in zip(images, labels, titles, strict=True)
        )
        return f'<div class="copies">{"".join(cards)}</div>'
    names = table_rows.column_names(data)[: table_rows.MOST_COLUMNS]
    ours = table_rows.columns_of(data, np.array([i]), range(len(names)), test=True)
    theirs = table_rows.columns_of(data, np.array([j]), range(len(names)))
    lines = (
        [table_rows.name_of(name), *table_rows.cells(one, other)]
        for name, one, other in zip(names, ours, theirs, strict=True)
    )
    return markup.table(["", f"Test {i}", f"Training {j}"], [["", *labels], *lines], "pair")
