"""What is in the data: images, counts and means per class; for a table, a scatter plot."""

from dataclasses import dataclass

import numpy as np

from knn_core.data.dataset import Dataset, class_means
from knn_core.data.encoding import Column
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import colours, displays, imaging, markup, table_cells, wording
from knn_ui.views.chart import Axis, Chart, by_label
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, RunView, Settings, rows_settings

MOST_POINTS = 2000  # more would hide each other
MOST_IMAGES = 400  # keeps the scene small enough to send at once
GLANCE_ROWS, GLANCE_COLUMNS = 100, 20  # are enough to choose the first axes
FEW_VALUES = 10  # a column with fewer gives stripes, not a cloud
MOST_ACROSS = 12  # classes side by side


@dataclass(frozen=True)
class ExploreView(RunView):
    """It measures no distance, so only the rows matter."""

    @property
    def caption(self) -> str:
        return self.run.rows_caption

    @property
    def follows_k(self) -> bool:
        return False

    def code(self, k: int) -> Code:
        return Code(CodeSettings(self.run), ours.counts, scikit.counts)


@dataclass(frozen=True)
class Gallery(ExploreView):
    count: int  # of images per class
    shuffle: int

    @property
    def settings(self) -> Settings:
        return rows_settings(self.run) | {"images": self.count, "shuffle": self.shuffle or None}

    def draw(self, scene: Scene) -> Html:
        data, display = self.run.data, displays.of(self.run.data)
        order = np.random.default_rng(self.shuffle).permutation(len(data.y_train))
        if data.is_regression:
            rows = order[: 10 * self.count]
            images = [display.card(data.observation(row), "An image", len(rows)) for row in rows]
            labels = [markup.label(data, y) for y in data.y_train[rows]]
            return markup.gallery(list(map(markup.card, images, labels, strict=True)), 6)
        (train, test), means, columns = class_sizes(data), class_means(data), []
        count = min(self.count, MOST_IMAGES // len(train))
        for y, name in enumerate(data.class_names):
            share = markup.bar(train[y] / train.max(), colours.of_class(y))
            cells = [
                markup.label(data, y),
                t'<span class="under">{train[y]:,} training<br>{test[y]:,} test{share}</span>',
            ]
            if train[y]:
                cells.append(markup.card(imaging.image(data, means[y], f"The mean {name}"), "mean"))
            for row in order[data.y_train[order] == y][:count]:
                image = display.card(data.observation(row), name, among=count * len(train))
                cells.append(markup.card(image))
            columns.append(t"<div>{cells}</div>")
        sizes = f"--classes:{min(len(train), MOST_ACROSS)};--images:{count + 1}"
        return t'<div class="classes scroll" style="{sizes}"><div>{columns}</div></div>'


@dataclass(frozen=True)
class Scatter(ExploreView):
    """Two columns of a table. The one after the features is the target."""

    across: int
    up: int

    @property
    def settings(self) -> Settings:
        names = axis_names(self.run.source)
        return rows_settings(self.run) | {"across": names[self.across], "up": names[self.up]}

    def draw(self, scene: Scene) -> Html:
        data = self.run.data
        (xs, x), (ys, y) = (
            _column_and_axis(data, self.across, 0),
            _column_and_axis(data, self.up, 1),
        )
        points = np.c_[xs, ys]
        known = ~np.isnan(points).any(axis=1)
        labels = data.y_train[:MOST_POINTS][known]
        dots = by_label(data, points[known], labels, size="0.6em", opacity=0.8)
        parts = [scene.chart(Chart(x, y, dots), "scatter", "The training rows on two columns")]
        remarks = []
        if len(data.X_train) > MOST_POINTS:
            remarks.append(f"The first {MOST_POINTS:,} rows are drawn.")
        if not known.all():
            remarks.append(f"Not drawn, since they have a gap here: {np.sum(~known):,}.")
        if remarks:
            parts.append(markup.paragraph("remark", " ".join(remarks)))
        if not data.is_regression:
            parts.append(t'<div class="low">{_typical_rows(data)}</div>')
        return parts


def axis_names(data: Dataset) -> list[str]:
    return [*data.column_names, data.target_name]


def usual_axes(data: Dataset) -> list[int]:
    """The first two columns of measurements or, for an amount, the first and the target."""
    count = len(data.column_names)
    columns = table_cells.columns_of(data, slice(GLANCE_ROWS), range(min(count, GLANCE_COLUMNS)))
    are_coarse = [bool(c.categories) or len(set(c.values.tolist())) < FEW_VALUES for c in columns]
    order = np.argsort(are_coarse, kind="stable").tolist()
    return [*order[: 1 if data.is_regression else 2], count][:2]


def _typical_rows(data: Dataset) -> Html:
    """Per class, the mean of each column of numbers, and the commonest of each category."""
    names = data.column_names
    shown = range(min(len(names), table_cells.MOST_COLUMNS))
    lines = []
    for label, (train, test) in enumerate(zip(*class_sizes(data), strict=True)):
        columns = table_cells.columns_of(data, np.flatnonzero(data.y_train == label), shown)
        cells = [markup.label(data, label), f"{train:,}", f"{test:,}", *map(_typical, columns)]
        lines.append(markup.table_row(cells))
    more = [f"and {len(names) - len(shown):,} more"] if len(names) > len(shown) else []
    head = ["class means", "training", "test", *wording.all_short(names[: len(shown)]), *more]
    return markup.table(head, lines)


def _typical(column: Column) -> Html:
    known = column.values[~np.isnan(column.values)]
    if not len(known):
        return ""
    if not column.categories:
        return table_cells.mean_of(known)
    counts = np.bincount(known.astype(int))
    name = markup.name(column.categories[int(counts.argmax())])
    return t"{name} {wording.share(counts.max() / len(known))}"


def class_sizes(data: Dataset) -> list[np.ndarray]:
    return [np.bincount(y, minlength=len(data.class_names)) for y in (data.y_train, data.y_test)]


def _column_and_axis(data: Dataset, number: int, seed: int) -> tuple[np.ndarray, Axis]:
    column = Column(data.target_name, data.y_train[:MOST_POINTS], data.class_names)
    if number < len(data.column_names):
        [column] = table_cells.columns_of(data, slice(MOST_POINTS), [number])
    values, title = column.values.astype(float), wording.short(column.name)
    if not column.categories:
        return values, Axis(title)
    apart = np.random.default_rng(seed).uniform(-0.25, 0.25, len(values))  # or equal rows hide
    names = wording.all_short(column.categories)
    ticks = {"tickvals": list(range(len(names))), "ticktext": names}
    return values + apart, Axis(title, options=ticks)
