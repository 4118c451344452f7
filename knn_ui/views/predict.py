"""The Predict page's views: one new row with its neighbours, and the list that it comes from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from json import dumps
from pathlib import Path

import numpy as np

from knn_core.data.records import Observation, Queries, Records
from knn_core.experiment import Experiment
from knn_core.knn import evaluation
from knn_core.knn.algorithm import Neighbours
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import displays, explanation, markup, results, table_cells, wording
from knn_ui.views.displays.display import Answered
from knn_ui.views.results import Scoring
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, RunView, Settings


@dataclass(frozen=True)
class PredictView(RunView):
    all_rows: bool  # whether the test rows are searched too
    threshold: float

    @property
    def caption(self) -> str:
        caption = f"{self.run}{Scoring(None, self.threshold).remark(self.run.source)}"
        if not self.all_rows:
            return caption
        n_train, n_test, _ = self.run.sizes
        rows = f"{self.run.source.shown_name} · all {n_train + n_test:,} labelled rows"
        return caption.replace(self.run.rows_caption, rows)

    @property
    def settings(self) -> Settings:
        threshold = Scoring(None, self.threshold).settings
        return super().settings | threshold | {"all_rows": self.all_rows}

    def searched(self) -> Experiment:
        return self.run.with_all_rows() if self.all_rows else self.run

    def list_and_explain(
        self,
        scene: Scene,
        heading: Html,
        rows: Sequence[Observation],
        table: Neighbours,
        first: int,
        pick: int,
    ) -> Html:
        """Rows with their answers, numbered from `first`, beside the neighbours of one of them."""
        run, display = self.searched(), displays.of(self.run.source)
        data, answers = run.data, []
        given = evaluation.answers(data, table, run.weights, self.threshold)
        if not data.is_regression:
            shares = evaluation.vote_shares(data, table, run.weights, given)
        for place, (row, by_k) in enumerate(zip(rows, given, strict=True)):
            label = t"<span {scene.following(by_k, partial(markup.label, data))}></span>"
            share: Html = ""
            if not data.is_regression:
                share = t"<span {scene.live(map(wording.share, shares[place].tolist()))}></span>"
            click = t'data-set="pick={first + place}&neighbour="'
            answers.append(Answered(row, label, share, click, first + place == pick))
        query, own = rows[pick - first], table.of(pick - first)
        return markup.row(
            markup.column(heading, display.listing(answers), grow=4),
            markup.column(
                explanation.narrow(scene, run, query, own, self.threshold), grow=6 * display.width
            ),
        )

    def code_for(self, new: object, k: int) -> Code:
        recipe = partial(ours.new_rows, source=new, all_rows=self.all_rows)
        return Code(CodeSettings(self.run, k, threshold=self.threshold), recipe)


@dataclass(frozen=True)
class TypedRow(PredictView):
    row: dict[str, str | float | None]

    @property
    def settings(self) -> Settings:
        return super().settings | {"way": "type", "new": dumps(self.row, separators=(",", ":"))}

    def code(self, k: int) -> Code:
        return self.code_for(self.row, k)

    def draw(self, scene: Scene) -> Html:
        run = self.searched()
        found = run.search_new(run.read_queries(self.row), results.largest_k(run))
        query = found.observation(0)._replace(records=Records(columns=found.records.columns))
        return explanation.wide(scene, run, query, found.table, self.threshold)


@dataclass(frozen=True)
class NewRows:
    """Rows to predict. Their `origin` says where they came from, and stands for them in keys."""

    queries: Queries = field(compare=False)
    origin: Hashable
    file_names: tuple[str, ...] = ()  # none if they came with the dataset

    @property
    def is_private(self) -> bool:
        return bool(self.file_names)


@dataclass(frozen=True)
class ListedRows(PredictView):
    new: NewRows
    pick: int  # the row that is explained

    @property
    def settings(self) -> Settings:
        return super().settings | {"way": "upload", "pick": self.pick or None}

    def code(self, k: int) -> Code:
        names = list(self.new.file_names)
        return self.code_for(names[0] if len(names) == 1 else names or None, k)

    def draw(self, scene: Scene) -> Html:
        run, display = self.searched(), displays.of(self.run.source)
        first = self.pick - self.pick % display.listed
        some = self.new.queries.part(slice(first, first + display.listed))
        found = run.search_new(some, results.largest_k(run))
        rows = [found.observation(row) for row in range(some.size)]
        pager = _pager(first, some.size, self.new.queries.size, display.listed, "predicted")
        return self.list_and_explain(scene, pager, rows, found.table, first, self.pick)

    def file_name(self, k: int) -> str:
        names = self.new.file_names
        stem = Path(names[0]).stem if len(names) == 1 else self.run.source.name
        return f"{stem}, predictions at k={k}.csv"

    def columns(self, k: int) -> dict[str, list[object]]:
        """For a download: the user's own columns, the predictions and the neighbours."""
        found = self.searched().search_new(self.new.queries, k)
        frame = found.frame(self.threshold, neighbours=True)
        return table_cells.for_download(frame.round({"prediction": 10, "vote share": 4}))


@dataclass(frozen=True)
class FoundRows(PredictView):
    """Labelled rows of a table, by name or number. A training row is not its own neighbour."""

    text: str
    pick: int

    @property
    def settings(self) -> Settings:
        own = {"way": "find", "find": self.text or None, "pick": self.pick or None}
        return super().settings | own

    def draw(self, scene: Scene) -> Html:
        run = self.searched()
        data, step = run.data, displays.of(run.data).listed
        assert data.records and data.records.cells is not None
        # Each row's number among the training or the test rows, or -1 if it is not one of them.
        in_train, in_test = np.full((2, len(data.records.cells)), -1)
        in_train[data.origin_train] = range(len(data.origin_train))
        in_test[data.origin_test] = range(len(data.origin_test))
        found = data.records.find(self.text)
        found = found[(in_train[found] >= 0) | (in_test[found] >= 0)]
        if not len(found):
            return markup.paragraph("lead", f"No row in use has the name or number “{self.text}”.")
        pick = min(self.pick, len(found) - 1)
        first = pick - pick % step
        some = found[first : first + step]
        rows = [
            data.observation(in_train[i])
            if in_train[i] >= 0
            else data.observation(in_test[i], True)
            for i in some
        ]
        depth = min(results.largest_k(run) + 1, run.sizes.n_train)
        table = run.search(np.array([row.values for row in rows]), depth)
        table = evaluation.without_self(table, in_train[some])
        pager = _pager(first, len(some), len(found), step, "found")
        return self.list_and_explain(scene, pager, rows, table, first, pick)


def _pager(first: int, count: int, total: int, step: int, what: str) -> Html:
    part = f"{first + 1:,}–{first + count:,} of {total:,}"
    turns = [
        t" {markup.served(markup.button(label, f'pick={to}'))}"
        for label, to in (("Back", first - step), ("Next", first + step))
        if 0 <= to < total
    ]
    return markup.heading([f"{total:,} {what}" if count == total else part, turns])
