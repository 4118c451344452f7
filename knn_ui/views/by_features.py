"""One query's neighbours by several features, row above row."""

from collections.abc import Sequence
from dataclasses import dataclass

from knn_core import kinds
from knn_core.data.records import Observation
from knn_core.experiment import Experiment
from knn_core.features.extractors import MODELS
from knn_core.knn.algorithm import Neighbours
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import ballot, displays, markup, results
from knn_ui.views.home import OneQuery
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, Settings

LARGEST_K = 20  # more would not fit in a row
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
        return super().settings | {"by_features": True, "model": not _missing_models(self.runs)}

    def code(self, k: int) -> Code:
        others = tuple(other for other in self.runs if other != self.run)
        settings = CodeSettings(self.run, k, None, self.scoring.threshold, self.row, others)
        return Code(settings, ours.one_row, scikit.one_row)

    def draw(self, scene: Scene) -> Html:
        query = self.run.data.observation(self.row, test=True)
        lines = [
            line(scene, run, query, run.neighbours(depth(run)).of(self.row), self.scoring.threshold)
            for run in self.runs
        ]
        return beside_query(self.runs, query, lines)


def depth(run: Experiment) -> int:
    return min(LARGEST_K, run.sizes.n_train)


def beside_query(runs: Sequence[Experiment], query: Observation, lines: Sequence[Html]) -> Html:
    offers = []
    for name in _missing_models(runs):
        model = MODELS[name].model
        offer = t"{markup.button(f'Add {model.title}', 'model=true')}, {model.about}."
        offers.append(markup.paragraph("remark", markup.served(offer)))
    asked = displays.of(runs[0].data).query(runs[0], query, False)
    return markup.row(
        markup.column(markup.heading("The query"), asked, grow=1, kind="query narrow"),
        markup.column(*lines, *offers, grow=6.5, kind="by-features"),
    )


def line(
    scene: Scene,
    run: Experiment,
    query: Observation,
    table: Neighbours,
    threshold: float,
    searched: Experiment | None = None,
) -> Html:
    """One experiment's row. `searched` gave the table, if that was not `run` itself."""
    searched = searched or run
    data = searched.data
    ending = "error" if data.is_regression else "right"
    overall = (
        t"<b>{results.shown(data, score)}</b> {ending} on all test rows"
        for score in run.scores(range(1, depth(run) + 1), threshold=threshold)
    )
    title = TITLES.get(run.features.name, run.features.title)
    about = markup.column(
        markup.heading(t"{title} <small>{run.features.extractor.alike}</small>"),
        ballot.VERDICT,
        t'<p class="remark" {scene.live(overall)}></p>',
        displays.of(data).remark(searched, query),
        kind="about",
        more=ballot.mark(scene, data, table, run.weights, query.label, threshold),
    )
    found = displays.of(data).neighbours_in_a_row(scene, searched, query, table)
    return markup.row(about, markup.column(found, grow=3))


def _missing_models(runs: Sequence[Experiment]) -> list[str]:
    shown = {run.features.name for run in runs}
    wanted = kinds.of(runs[0].source).contrasted_features
    return [name for name in wanted if name in MODELS and name not in shown]
