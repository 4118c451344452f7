"""The test rows' answers for every k that the slider has, and their score in words."""

from dataclasses import dataclass

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment, kept
from knn_core.knn import evaluation, votes
from knn_core.knn.algorithm import Neighbours
from knn_core.knn.evaluation import MEASURES
from knn_ui.views import markup, wording
from knn_ui.views.template import Html
from knn_ui.views.view import RunView, Settings

USUAL_LARGEST_K = 100
FEW_ROWS = 500  # with no more training rows than this, k goes up to all of them


def largest_k(run: Experiment) -> int:
    """Where the slider ends."""
    return largest_k_among(run.sizes.n_train)


def largest_k_among(n_train: int) -> int:
    return n_train if n_train <= FEW_ROWS else USUAL_LARGEST_K


def neighbours(run: Experiment) -> Neighbours:
    """The test rows' table, as deep as the slider goes."""
    return run.neighbours(largest_k(run))


@kept("features", "metric", "weights")
def answers(run: Experiment, threshold: float) -> np.ndarray:
    """Each test row's answer, with a column per k."""
    given = evaluation.answers(run.data, neighbours(run), run.weights, threshold)
    return given if run.source.is_regression else given.astype(np.int32)


def shown(data: Dataset, score: float) -> str:
    return wording.number(score) if data.is_regression else f"{score:.1%}"


@dataclass(frozen=True)
class Scoring:
    """How the answers are given and judged."""

    measure: str | None = None  # by default the accuracy or, for an amount, the error
    threshold: float = votes.MAJORITY

    def title(self, data: Dataset) -> str:
        if data.is_regression:
            return f"Error in {data.target_name} (RMSE)"
        return MEASURES[self.measure or "accuracy"].title

    def remark(self, data: Dataset) -> str:
        """What it adds to a caption."""
        positive = evaluation.positive_class(data)
        if positive is None or self.threshold == votes.MAJORITY:
            return ""
        name = wording.short(data.class_names[positive])
        return f" · “{name}” wins above {self.threshold:.0%} of the votes"

    @property
    def settings(self) -> Settings:
        threshold = None if self.threshold == votes.MAJORITY else self.threshold
        return {"score": self.measure, "threshold": threshold}


@dataclass(frozen=True)
class ScoredView(RunView):
    """A view of how well the test rows are answered."""

    scoring: Scoring

    @property
    def caption(self) -> str:
        return f"{self.run}{self.scoring.remark(self.run.source)}"

    @property
    def settings(self) -> Settings:
        return super().settings | self.scoring.settings

    def answers(self) -> np.ndarray:
        return answers(self.run, self.scoring.threshold)

    def facts(self, k: int) -> dict[str, str]:
        data = self.run.data
        scores = evaluation.grade(data, self.answers(), data.y_test, self.scoring.measure)
        return {"score": shown(data, scores[k - 1])}

    def readouts(self) -> list[str]:
        """The score for each k, in words."""
        data, measure = self.run.data, self.scoring.measure
        scores = evaluation.grade(data, self.answers(), data.y_test, measure)
        if measure in (None, "accuracy"):
            return [wording.score(score, len(data.y_test), data.is_regression) for score in scores]
        return [f"{self.scoring.title(data)} {score:.1%}" for score in scores]

    def comparisons(self) -> list[Html]:
        """For each k: any leak, the baseline and, of two classes, what is found of the rarer."""
        data, given, measure = self.run.data, self.answers(), self.scoring.measure
        truth, usual = data.y_test, evaluation.usual_answer(data)
        baseline = evaluation.baseline(data, truth, measure)
        scores, least = evaluation.grade(data, given, truth, measure), shown(data, baseline)
        guess = t"always saying {'the mean' if data.is_regression else markup.label(data, usual)}"
        better = t"{guess} gets {least}"
        no_better = t'<b class="alarm">no better than {guess}</b>, which gets {least}'
        beats = evaluation.beats(data, scores, baseline)
        lines: list[Html] = [better if does else no_better for does in beats]
        if data.records and data.records.leaks:
            leak = data.records.leak_note.removesuffix(".")
            lines = [t'<b class="alarm">{leak}</b> · {line}' for line in lines]
        if (positive := evaluation.positive_class(data)) is None:
            return lines
        precision, recall = (
            evaluation.grade(data, given, truth, m) for m in ("precision", "recall")
        )
        return [
            t"{line} · {markup.label(data, positive)}: precision {right:.0%}, recall {found:.0%}"
            for line, right, found in zip(lines, precision, recall, strict=True)
        ]
