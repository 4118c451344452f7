"""One query's neighbours by several features, row above row."""

from dataclasses import dataclass

from knn_core import kinds
from knn_core.experiment import Experiment
from knn_core.features.extractors import MODELS
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import ballot, displays, markup, ranked, results
from knn_ui.views.home import OneQuery
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, Settings

LARGEST_K = 20  # more would not fit in a row
ROW_SHAPE = 3.2  # about a row's width over its height
TITLES = {"raw": "Pixels"}


@dataclass(frozen=True)
class RowAboveRow(OneQuery):
    runs: tuple[Experiment, ...]  # one for each row

    @property
    def caption(self) -> str:
        remark = self.scoring.remark(self.run.source)
        return f"{self.run.caption(without='features')} · test row {self.row}{remark}"

    @property
    def settings(self) -> Settings:
        return super().settings | {"by_features": True, "model": not self._missing_models}

    def code(self, k: int) -> Code:
        others = tuple(other for other in self.runs if other != self.run)
        settings = CodeSettings(self.run, k, None, self.scoring.threshold, self.row, others)
        return Code(settings, ours.one_row, scikit.one_row)

    def draw(self, scene: Scene) -> Html:
        data, lines = self.run.data, [self._line(scene, run) for run in self.runs]
        for name in self._missing_models:
            model = MODELS[name].model
            offer = t"{markup.button(f'Add {model.title}', 'model=true')}, {model.about}."
            lines.append(markup.paragraph("remark", markup.served(offer)))
        query = displays.of(data).query(self.run, data.observation(self.row, test=True), False)
        return markup.row(
            markup.column(markup.heading("The query"), query, grow=1, kind="query narrow"),
            markup.column(*lines, grow=6.5, kind="by-features"),
        )

    @property
    def _missing_models(self) -> list[str]:
        shown = {run.features.name for run in self.runs}
        wanted = kinds.of(self.run.source).contrasted_features
        return [name for name in wanted if name in MODELS and name not in shown]

    def _line(self, scene: Scene, run: Experiment) -> Html:
        data, largest = run.data, min(LARGEST_K, run.sizes.n_train)
        table, display = run.neighbours(largest).of(self.row), displays.of(data)
        threshold = self.scoring.threshold
        ending = "error" if data.is_regression else "right"
        overall = (
            t"<b>{results.shown(data, score)}</b> {ending} on all test rows"
            for score in run.scores(range(1, largest + 1), threshold=threshold)
        )
        title = TITLES.get(run.features.name, run.features.title)
        about = markup.column(
            markup.heading(t"{title} <small>{run.features.extractor.alike}</small>"),
            ballot.VERDICT,
            t'<p class="remark" {scene.live(overall)}></p>',
            kind="about",
            more=ballot.mark(scene, data, table, run.weights, data.y_test[self.row], threshold),
        )
        cards = [
            markup.card(
                display.card(data.observation(row), f"Neighbour {rank}", among=3 * rank),
                markup.label(data, data.y_train[row]),
                ranked.mark(rank),
            )
            for rank, _, row in ranked.each(table)
        ]
        return markup.row(about, markup.column(ranked.fitted(scene, cards, ROW_SHAPE), grow=3))
