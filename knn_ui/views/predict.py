"""The Predict page's views: one new row with its neighbours, and the list that it comes from."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from json import dumps
from pathlib import Path

from knn_core.data.records import Queries, Records
from knn_core.experiment import Experiment
from knn_core.knn import evaluation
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
        if not self.all_rows:
            return str(self.run)
        n_train, n_test, _ = self.run.sizes
        rows = f"{self.run.source.shown_name} · all {n_train + n_test:,} labelled rows"
        return str(self.run).replace(self.run.rows_caption, rows)

    @property
    def settings(self) -> Settings:
        threshold = Scoring(None, self.threshold).settings
        return super().settings | threshold | {"all_rows": self.all_rows}

    def searched(self) -> Experiment:
        return self.run.with_all_rows() if self.all_rows else self.run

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
        data, first = run.data, self.pick - self.pick % display.listed
        some = self.new.queries.part(slice(first, first + display.listed))
        found, pick = run.search_new(some, results.largest_k(run)), self.pick - first
        given = evaluation.answers(data, found.table, run.weights, self.threshold)
        if not data.is_regression:
            shares = evaluation.vote_shares(data, found.table, run.weights, given)
        answers = []
        for row, by_k in enumerate(given):
            label = t"<span {scene.following(by_k, partial(markup.label, data))}></span>"
            share: Html = ""
            if not data.is_regression:
                share = t"<span {scene.live(map(wording.share, shares[row].tolist()))}></span>"
            click = t'data-set="pick={first + row}"'
            answers.append(Answered(found.observation(row), label, share, click, row == pick))
        pager = _pager(first, some.size, self.new.queries.size, display.listed)
        query, table = found.observation(pick), found.table.of(pick)
        return markup.row(
            markup.column(pager, display.listing(answers), grow=4),
            markup.column(
                explanation.narrow(scene, run, query, table, self.threshold), grow=6 * display.width
            ),
        )

    def file_name(self, k: int) -> str:
        names = self.new.file_names
        stem = Path(names[0]).stem if len(names) == 1 else self.run.source.name
        return f"{stem}, predictions at k={k}.csv"

    def columns(self, k: int) -> dict[str, list[object]]:
        """For a download: the user's own columns, the predictions and the neighbours."""
        found = self.searched().search_new(self.new.queries, k)
        frame = found.frame(self.threshold, neighbours=True)
        return table_cells.for_download(frame.round({"prediction": 10, "vote share": 4}))


def _pager(first: int, count: int, total: int, step: int) -> Html:
    part = f"{first + 1:,}–{first + count:,} of {total:,}"
    turns = [
        t" {markup.served(markup.button(label, f'pick={to}'))}"
        for label, to in (("Back", first - step), ("Next", first + step))
        if 0 <= to < total
    ]
    return markup.heading([f"{total:,} predicted" if count == total else part, turns])
