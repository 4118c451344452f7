"""A typed sentence's neighbours by its words and by its meaning, row above row."""

from dataclasses import dataclass, replace
from functools import partial

from knn_core.data.records import Records
from knn_core.experiment import Experiment
from knn_core.features.extractors import MODELS
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import by_features, markup
from knn_ui.views.predict import PredictView
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, Settings

RETRIEVAL = "Finding the texts nearest in meaning is what retrieval for a language model does."


@dataclass(frozen=True)
class Sentence(PredictView):
    text: str
    runs: tuple[Experiment, ...]  # one for each row

    @property
    def caption(self) -> str:
        return super().caption.replace(f" · {self.run.features.title} · ", " · ")

    @property
    def settings(self) -> Settings:
        return super().settings | {"way": "type", "sentence": self.text, "model": self._has_model}

    def code(self, k: int) -> Code:
        others = tuple(other for other in self.runs if other != self.run)
        settings = CodeSettings(self.run, k, threshold=self.threshold, others=others)
        return Code(settings, partial(ours.new_rows, source=[self.text], all_rows=self.all_rows))

    def draw(self, scene: Scene) -> Html:
        queries, lines = self.run.read_queries([self.text]), []
        for run in self.runs:
            searched = replace(self, run=run).searched()
            found = searched.search_new(queries, by_features.depth(run))
            query = found.observation(0)
            lines.append(by_features.line(scene, run, query, found.table, self.threshold, searched))
        if self._has_model:
            lines.append(markup.paragraph("remark", RETRIEVAL))
        return by_features.beside_query(self.runs, query._replace(records=Records()), lines)

    @property
    def _has_model(self) -> bool:
        return any(run.features.name in MODELS for run in self.runs)
