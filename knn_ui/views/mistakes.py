"""The Mistakes page's views. Most have a chart on the left, and one row explained on the right.

A choice names a row by its number, so that it stays the same row whatever else changes.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knn_core.knn import mistakes, votes
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import (
    colours,
    confusion,
    displays,
    explanation,
    flat_map,
    markup,
    results,
    wording,
)
from knn_ui.views.chart import Axis, Chart, extent, line
from knn_ui.views.results import ScoredView
from knn_ui.views.scene import Scene, changes_of
from knn_ui.views.template import Html
from knn_ui.views.view import Code, Settings

MOST_ERROR_DOTS = 250  # each moves with every step of k


@dataclass(frozen=True)
class MistakesView(ScoredView):
    def code(self, k: int) -> Code:
        settings = CodeSettings(self.run, k, self.scoring.measure, self.scoring.threshold)
        return Code(settings, ours.mistakes, scikit.mistakes)

    def download_names(self, k: int) -> tuple[str, str]:
        """Of the button and of the file."""
        return "Predictions", f"{self.run.source.name}, predictions at k={k}.csv"

    def columns(self, k: int) -> dict[str, Any]:
        """Every test row's answer, for a download."""
        run, data, answers = self.run, self.run.data, self.answers()[:, k - 1]
        columns: dict[str, Any] = {"test row": range(len(answers))}
        if data.records:
            columns["name"] = [data.row_title(row, test=True) for row in range(len(answers))]
        added = [*columns, "true", "predicted", "tie"]
        for name, values in displays.of(data).own_columns().items():
            columns[f"{name} (in the file)" if name in added else name] = values
        if data.is_regression:
            return columns | {"true": data.y_test, "predicted": answers.round(10)}
        names = np.array(data.class_names, object)
        columns |= {"true": names[data.y_test], "predicted": names[answers]}
        if self.scoring.threshold == votes.MAJORITY:
            table = results.neighbours(run).first(k)
            columns["tie"] = votes.at_last(votes.is_tied, table, data.y_train, run.weights)
        return columns

    def headline(self, scene: Scene) -> Html:
        pairs = zip(self.readouts(), self.comparisons(), strict=True)
        lines = (t"<b>{words}</b> <small>{aside}</small>" for words, aside in pairs)
        return t'<p class="lead steady" {scene.live(lines)}></p>'

    def explained(self, scene: Scene, row: int) -> Html:
        """A test row with its neighbours."""
        run, query = self.run, self.run.data.observation(row, test=True)
        table = results.neighbours(run).of(row)
        return explanation.narrow(scene, run, query, table, self.scoring.threshold)


@dataclass(frozen=True)
class PerClass(MistakesView):
    @property
    def settings(self) -> Settings:
        return super().settings | {"view": "classes"}

    def draw(self, scene: Scene) -> Html:
        return [self.headline(scene), confusion.per_class(scene, self.run.data, self.answers())]


@dataclass(frozen=True)
class ConfusionMatrix(MistakesView):
    k: int  # decides the cell and the row, until they are chosen
    as_shares: bool = False
    cell: int | None = None  # the true class × the number of classes + the predicted one
    test_row: int | None = None

    @property
    def settings(self) -> Settings:
        view = "shares" if self.as_shares else "counts"
        return super().settings | {"view": view, "cell": self.cell, "test_row": self.test_row}

    def draw(self, scene: Scene) -> Html:
        data, answers, cell = self.run.data, self.answers(), self.classes()
        row, inside = self.test_row, self.inside()
        if row is None and inside[:, self.k - 1].any():
            row = int(inside[:, self.k - 1].argmax())
        left = confusion.matrix(scene, data, answers, cell, self.as_shares)
        right = [confusion.behind(scene, data, inside, cell, self.k, row)]
        if row is not None:
            right.append(self.explained(scene, row))
        return [self.headline(scene), markup.row(markup.column(left), markup.column(right))]

    def classes(self) -> tuple[int, int]:
        """The cell's true and predicted class: as chosen, or the row's, or the worst mistake."""
        truth, given = self.run.data.y_test, self.answers()[:, self.k - 1]
        size = len(self.run.source.class_names)
        if self.cell is not None:
            return divmod(self.cell, size)
        if self.test_row is not None:
            return int(truth[self.test_row]), int(given[self.test_row])
        return mistakes.worst_cell(mistakes.confusion(truth, given, size))

    def inside(self) -> np.ndarray:
        """Whether each test row is in that cell, at each k."""
        true, said = self.classes()
        return (self.run.data.y_test[:, None] == true) & (self.answers() == said)


@dataclass(frozen=True)
class Errors(MistakesView):
    """For an amount: what was predicted against what is true."""

    k: int  # decides the row, until one is chosen
    test_row: int | None = None

    @property
    def settings(self) -> Settings:
        return super().settings | {"view": "errors", "test_row": self.test_row}

    def draw(self, scene: Scene) -> Html:
        data, answers = self.run.data, self.answers()
        truth, row, name = data.y_test, self.test_row, wording.short(data.target_name)
        if row is None:
            row = int(np.abs(answers[:, self.k - 1] - truth).argmax())
        count = min(MOST_ERROR_DOTS, 100 * MOST_ERROR_DOTS // answers.shape[1])
        shown = np.union1d(np.arange(min(len(truth), count)), [row])
        span = extent(np.r_[truth[shown], answers[shown].ravel()])
        chart = Chart(Axis(f"True {name}", span), Axis(f"Predicted {name}", span))
        chart.traces.append(line(span, span, "Perfect", colours.GREY, "dot", 2, hoverinfo="skip"))
        for number in [*shown[shown != row], row]:
            down = np.round(100 - chart.y.share(answers[number]), 1)
            moving = scene.changing([(int(i) + 1, f"{down[i]}%") for i in changes_of(down)], "cy")
            size, colour = (0.55, colours.ORANGE) if number == row else (0.3, colours.BLUE)
            chart.marks.append(
                t'<circle cx="{chart.x.share(truth[number]):.1f}%" {moving} r="{size}em" '
                t'fill="{colour}" fill-opacity="0.8" data-set="test_row={number}"/>'
            )
        hint = markup.served("Click one to see its neighbours.")
        left = markup.column(
            scene.chart(chart, "errors", "Predicted against true values"),
            markup.paragraph("remark", t"{len(shown):,} of {len(truth):,} test rows. {hint}"),
        )
        return [self.headline(scene), markup.row(left, markup.column(self.explained(scene, row)))]


@dataclass(frozen=True)
class Map(MistakesView):
    test_row: int | None = None
    training_row: int | None = None  # in its place

    @property
    def settings(self) -> Settings:
        rows = {"test_row": self.test_row, "training_row": self.training_row}
        return super().settings | {"view": "map"} | rows

    def draw(self, scene: Scene) -> Html:
        run, data, n_train = self.run, self.run.data, self.run.sizes.n_train
        if (row := self.training_row) is not None:
            table = run.others(np.array([row]), min(results.largest_k(run), n_train - 1))
            point, query, title = row, data.observation(row), f"Training row {row}, without itself"
        else:
            row = self.test_row or 0
            table = results.neighbours(run).of(row)
            point, query, title = n_train + row, data.observation(row, True), f"Test row {row}"
        left = flat_map.draw(scene, run, point, table)
        right = explanation.narrow(scene, run, query, table, self.scoring.threshold)
        both = markup.column(left, grow=1.4), markup.column(markup.heading(title), right)
        return [self.headline(scene), markup.row(*both)]
