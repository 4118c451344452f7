"""What is in the data: images, counts and means per class; for a table, a scatter plot."""

import numpy as np

from knn_core.data.dataset import Dataset, class_means
from knn_core.experiment import Experiment
from knn_ui.views import colours, markup, table_rows, text
from knn_ui.views.chart import Axis, Chart, by_label
from knn_ui.views.scene import Scene

MOST_POINTS = 2000
MOST_IMAGES = 400
MOST_ACROSS = 12  # classes side by side


def images(run: Experiment, count: int, shuffle: int) -> Scene:
    data, scene = run.data, _scene(run)
    order = np.random.default_rng(shuffle).permutation(len(data.y_train))
    if data.is_regression:
        cards = (
            markup.card(
                markup.example(data, row, "An image", among=10 * count),
                markup.label(data, data.y_train[row]),
            )
            for row in order[: 10 * count]
        )
        scene.html = f'<div class="scroll">{markup.gallery(cards, 6)}</div>'
        return scene
    (train, test), means, columns = _counts(data), class_means(data), []
    count = min(count, MOST_IMAGES // len(train))
    for y, name in enumerate(data.class_names):
        share = markup.bar(train[y] / train.max(), colours.of_class(y))
        cells = [
            markup.label(data, y),
            f'<span class="under">{train[y]:,} training<br>{test[y]:,} test{share}</span>',
        ]
        if train[y]:
            cells.append(markup.card(markup.image(data, means[y], f"The mean {name}"), "mean"))
        rows = order[data.y_train[order] == y][:count]
        cells += [
            markup.card(markup.example(data, row, name, among=count * len(train))) for row in rows
        ]
        columns.append(f"<div>{''.join(cells)}</div>")
    sizes = f"--classes:{min(len(train), MOST_ACROSS)};--images:{count + 1}"
    scene.html = f'<div class="classes scroll" style="{sizes}"><div>{"".join(columns)}</div></div>'
    return scene


def scatter(run: Experiment, across: int, up: int) -> Scene:
    """Two columns of a table. The one after the features is the target."""
    data, scene = run.data, _scene(run)
    (xs, x), (ys, y) = _column_and_axis(data, across), _column_and_axis(data, up)
    dots = by_label(data, np.c_[xs, ys], data.y_train[:MOST_POINTS], size="0.6em", opacity=0.8)
    scene.html = scene.chart(Chart(x, y, dots), "scatter", "The training rows on two columns")
    if len(data.X_train) > MOST_POINTS:
        scene.html += markup.paragraph("remark", f"The first {MOST_POINTS:,} rows are drawn.")
    if not data.is_regression:
        means = class_means(data)
        lines = (
            [markup.label(data, label), f"{train:,}", f"{test:,}"]
            + (table_rows.values(means[label]) if train else [])
            for label, (train, test) in enumerate(zip(*_counts(data), strict=True))
        )
        head = ["class means", "training", "test", *table_rows.column_names(data)]
        scene.html += f'<div class="low">{markup.table(head, lines)}</div>'
    return scene


def _scene(run: Experiment) -> Scene:
    return Scene(run.rows_caption, follows_k=False)


def _counts(data: Dataset) -> list[np.ndarray]:
    return [np.bincount(y, minlength=len(data.class_names)) for y in (data.y_train, data.y_test)]


def _column_and_axis(data: Dataset, column: int) -> tuple[np.ndarray, Axis]:
    if column < len(data.feature_names):
        return data.X_train[:MOST_POINTS, column], Axis(text.in_chart(data.feature_names[column]))
    y, title = data.y_train[:MOST_POINTS], text.in_chart(data.target_name)
    if data.is_regression:
        return y, Axis(title)
    apart = np.random.default_rng(0).uniform(-0.25, 0.25, len(y))  # or equal rows would hide
    names = text.all_in_chart(data.class_names)
    return y + apart, Axis(title, options={"tickvals": list(range(len(names))), "ticktext": names})
