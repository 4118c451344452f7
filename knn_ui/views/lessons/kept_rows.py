"""Hart's condensed rows beside as many random ones."""

from dataclasses import dataclass

import numpy as np

from knn_core.experiment import Experiment
from knn_core.teaching.lessons import fewer_rows
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import displays, markup, wording
from knn_ui.views.lessons.layout import lesson
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Code, RunView, Settings

SHOWN = 60  # rows of each set


@dataclass(frozen=True)
class KeptRows(RunView):
    @property
    def caption(self) -> str:
        return f"{self.run} · k = 1"

    @property
    def follows_k(self) -> bool:
        return False

    @property
    def settings(self) -> Settings:
        return super().settings | {"lesson": "fewer_rows"}

    def code(self, k: int) -> Code:
        return Code(CodeSettings(self.run, 1), ours.condensed)

    def facts(self, k: int) -> dict[str, str]:
        small = self.run.condensed()
        share = wording.share(small.sizes.n_train / self.run.sizes.n_train)
        return {"share kept": share, "score": f"{small.score(1):.1%}"}

    def draw(self, scene: Scene) -> Html:
        run, small, facts = self.run, self.run.condensed(), self.facts(1)
        return lesson(
            "How many of its training rows does kNN need?",
            markup.row(_some("Condensed", small), _some("At random", fewer_rows.at_random(run))),
            f"{facts['share kept']} of the rows keep {facts['score']} right. "
            f"All {run.sizes.n_train:,} get {run.score(1):.1%}.",
            "Hart’s rule keeps a row only if those kept so far get it wrong: mostly odd ones, near "
            "a boundary.",
        )


def _some(title: str, run: Experiment) -> Html:
    """Rows from all through the set, class by class."""
    data, size = run.data, run.sizes.n_train
    places = np.linspace(0, size - 1, min(SHOWN, size)).astype(int)
    display, cards = displays.of(data), []
    for row in np.argsort(data.y_train, kind="stable")[places]:
        shown = display.card(data.observation(row), "A training row", 2 * SHOWN)
        cards.append(markup.card(shown, markup.label(data, data.y_train[row])))
    heading = markup.heading(f"{title}: {wording.counted(size, 'row')}, {run.score(1):.1%} right")
    return markup.column(heading, t'<div class="scroll"><div class="kept">{cards}</div></div>')
