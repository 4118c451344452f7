"""kNN in one picture, for a test row that is worth looking at."""

from dataclasses import dataclass, field

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn import evaluation, mistakes
from knn_core.knn.votes import USUAL_K
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import explanation, markup, results, wording
from knn_ui.views.results import Scoring
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, RunView, Settings

CANDIDATES = 300  # test rows, among which the disputed ones are looked for
TELLING_K = 9  # a dispute should show within the first steps of the slider
SUGGESTED = 30


@dataclass(frozen=True)
class OneQuery(RunView):
    row: int  # of the test rows
    scoring: Scoring = field(default=Scoring(), kw_only=True)

    @property
    def caption(self) -> str:
        return f"{self.run} · test row {self.row}{self.scoring.remark(self.run.source)}"

    @property
    def settings(self) -> Settings:
        return super().settings | self.scoring.settings | {"row": self.row}

    def code(self, k: int) -> Code:
        settings = CodeSettings(self.run, k, threshold=self.scoring.threshold, row=self.row)
        return Code(settings, ours.one_row, scikit.one_row)

    def facts(self, k: int) -> dict[str, str]:
        data, answers = self.run.data, results.answers(self.run, self.scoring.threshold)[:, [k - 1]]
        answer, [score] = answers[self.row, 0], evaluation.grade(data, answers, data.y_test)
        name = wording.number(answer) if data.is_regression else data.class_names[answer]
        return {"prediction": name, "score": results.shown(data, score)}

    def draw(self, scene: Scene) -> Html:
        run, data = self.run, self.run.data
        table = run.model().kneighbors(run.test_features()[[self.row]], results.largest_k(run))
        then = "take the mean of their values" if data.is_regression else "let them vote"
        idea = (
            t"To label something new, find the <b>k most similar</b> training examples and {then}."
        )
        query = data.observation(self.row, test=True)
        picture = explanation.wide(scene, run, query, table, self.scoring.threshold)
        return [markup.paragraph("lead", idea), picture]


def clearest_row(run: Experiment, rows: tuple[int, ...]) -> int:
    """For a newcomer: the first of these that a majority gets right, though not all of the vote."""
    data, k = run.data, min(USUAL_K, run.sizes.n_train)
    table = run.model().kneighbors(run.test_features()[list(rows)], k)
    agreeing = (data.y_train[table.indices] == data.y_test[list(rows), None]).sum(axis=1)
    return rows[int(((k / 2 < agreeing) & (agreeing < k)).argmax())]


def suggested_rows(run: Experiment) -> list[int]:
    """Test rows whose neighbours disagree, so that moving k changes the answer."""
    data, queries = run.data, run.test_features()[:CANDIDATES]
    table = run.model().kneighbors(queries, min(TELLING_K, run.sizes.n_train))
    labels = data.y_train[table.indices]
    if data.is_regression:
        return np.argsort(-labels.std(axis=1), kind="stable")[:SUGGESTED].tolist()
    winners = evaluation.answers(data, table, run.weights)
    return mistakes.disputed(winners[:, ::2], labels)[:SUGGESTED].tolist()  # even k often ties
