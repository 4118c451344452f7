"""What is in the data: images, counts and means per class; for a table, a scatter plot."""

import numpy as np

from knn_core.data.dataset import Dataset, class_means
from knn_core.data.encoding import Column
from knn_core.experiment import Experiment
from knn_ui.views import colours, markup, table_rows, text
from knn_ui.views.chart import Axis, Chart, by_label
from knn_ui.views.scene import Scene

MOST_POINTS = 2000  # more would hide each other
MOST_IMAGES = 400  # keeps the scene small enough to send at once
GLANCE_ROWS, GLANCE_COLUMNS = 100, 20  # are enough to choose the first axes
FEW_VALUES = 10  # a column with fewer gives stripes, not a cloud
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


def usual_axes(data: Dataset) -> list[int]:
    """The first two columns of measurements or, for an amount, the first and the target."""
    count = len(table_rows.column_names(data))
    columns = table_rows.columns_of(data, slice(GLANCE_ROWS), range(min(count, GLANCE_COLUMNS)))
    are_coarse = [bool(c.categories) or len(set(c.values.tolist())) < FEW_VALUES for c in columns]
    order = np.argsort(are_coarse, kind="stable").tolist()
    return [*order[: 1 if data.is_regression else 2], count][:2]


def scatter(run: Experiment, across: int, up: int) -> Scene:
    """Two columns of a table. The one after the features is the target."""
    data, scene = run.data, _scene(run)
    (xs, x), (ys, y) = _column_and_axis(data, across, 0), _column_and_axis(data, up, 1)
    points = np.c_[xs, ys]
    known = ~np.isnan(points).any(axis=1)
    labels = data.y_train[:MOST_POINTS][known]
    dots = by_label(data, points[known], labels, size="0.6em", opacity=0.8)
    scene.html = scene.chart(Chart(x, y, dots), "scatter", "The training rows on two columns")
    remarks = []
    if len(data.X_train) > MOST_POINTS:
        remarks.append(f"The first {MOST_POINTS:,} rows are drawn.")
    if not known.all():
        remarks.append(f"Not drawn, since they have a gap here: {np.sum(~known):,}.")
    if remarks:
        scene.html += markup.paragraph("remark", " ".join(remarks))
    if not data.is_regression:
        scene.html += f'<div class="low">{_typical_rows(data)}</div>'
    return scene


def _typical_rows(data: Dataset) -> str:
    """Per class, the mean of each column of numbers, and the commonest of each category."""
    names = table_rows.column_names(data)
    shown = range(min(len(names), table_rows.MOST_COLUMNS))
    lines = []
    for label, (train, test) in enumerate(zip(*_counts(data), strict=True)):
        columns = table_rows.columns_of(data, np.flatnonzero(data.y_train == label), shown)
        lines.append(
            [markup.label(data, label), f"{train:,}", f"{test:,}", *map(_typical, columns)]
        )
    more = [f"and {len(names) - len(shown):,} more"] if len(names) > len(shown) else []
    head = ["class means", "training", "test", *text.all_short(names[: len(shown)]), *more]
    return markup.table(head, lines)


def _typical(column: Column) -> str:
    known = column.values[~np.isnan(column.values)]
    if not len(known):
        return ""
    if not column.categories:
        return table_rows.mean_of(known)
    counts = np.bincount(known.astype(int))
    name = table_rows.name_of(column.categories[int(counts.argmax())])
    return f"{name} {text.share(counts.max() / len(known))}"


def _scene(run: Experiment) -> Scene:
    return Scene(run.rows_caption, follows_k=False)


def _counts(data: Dataset) -> list[np.ndarray]:
    return [np.bincount(y, minlength=len(data.class_names)) for y in (data.y_train, data.y_test)]


def _column_and_axis(data: Dataset, number: int, seed: int) -> tuple[np.ndarray, Axis]:
    column = Column(data.target_name, data.y_train[:MOST_POINTS], data.class_names)
    if number < len(table_rows.column_names(data)):
        [column] = table_rows.columns_of(data, slice(MOST_POINTS), [number])
    values, title = column.values.astype(float), text.in_chart(column.name)
    if not column.categories:
        return values, Axis(title)
    apart = np.random.default_rng(seed).uniform(-0.25, 0.25, len(values))  # or equal rows hide
    names = text.all_in_chart(column.categories)
    ticks = {"tickvals": list(range(len(names))), "ticktext": names}
    return values + apart, Axis(title, options=ticks)
