"""What several views need from an experiment, for every k that the slider has."""

from dataclasses import dataclass

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.knn import evaluation, votes
from knn_core.knn.evaluation import MEASURES
from knn_ui.views import markup, text

USUAL_LARGEST_K = 100
FEW_ROWS = 500  # with no more training rows than this, k goes up to all of them


def largest_k(n_train: int) -> int:
    return n_train if n_train <= FEW_ROWS else USUAL_LARGEST_K


@dataclass(frozen=True)
class Scoring:
    """How the answers are given and judged."""

    measure: str | None = None  # by default the accuracy or, for an amount, the error
    threshold: float = votes.MAJORITY

    def title(self, data: Dataset) -> str:
        if data.is_regression:
            return f"Error in {data.target_name} (RMSE)"
        return MEASURES[self.measure or "accuracy"].title

    def caption(self, run: Experiment) -> str:
        if self.threshold == votes.MAJORITY:
            return str(run)
        return f"{run} · vote threshold {self.threshold:.0%}"


def answers(run: Experiment, threshold: float) -> np.ndarray:
    """Each test row's answer, with a column per k."""

    def vote() -> np.ndarray:
        table = run.neighbours(largest_k(run.sizes.n_train))
        given = evaluation.answers(run.data, table, run.weights, threshold)
        return given if run.source.is_regression else given.astype(np.int32)

    return run.memo.get(("answers", run.key, threshold), vote)


def shown(data: Dataset, score: float) -> str:
    return text.number(score) if data.is_regression else f"{score:.1%}"


def readouts(data: Dataset, given: np.ndarray, scoring: Scoring) -> list[str]:
    """The score for each k, in words."""
    scores = evaluation.grade(data, given, data.y_test, scoring.measure)
    if scoring.measure in (None, "accuracy"):
        return [text.score(score, len(given), data.is_regression) for score in scores]
    return [f"{scoring.title(data)} {score:.1%}" for score in scores]


def comparisons(data: Dataset, given: np.ndarray, scoring: Scoring) -> list[str]:
    """For each k: the baseline beside the score and, of two classes, what is found of the rarer."""
    truth, usual = data.y_test, evaluation.usual_answer(data)
    baseline = evaluation.baseline(data, truth, scoring.measure)
    scores = evaluation.grade(data, given, truth, scoring.measure)
    guess = f"always saying {'the mean' if data.is_regression else markup.label(data, usual)}"
    lines = [
        f"{guess} gets {shown(data, baseline)}"
        if better
        else f'<b class="alarm">no better than {guess}</b>, which gets {shown(data, baseline)}'
        for better in evaluation.beats(data, scores, baseline)
    ]
    if (positive := evaluation.positive_class(data)) is None:
        return lines
    precision, recall = (evaluation.grade(data, given, truth, m) for m in ("precision", "recall"))
    return [
        f"{line} · {markup.label(data, positive)}: precision {right:.0%}, recall {found:.0%}"
        for line, right, found in zip(lines, precision, recall, strict=True)
    ]
