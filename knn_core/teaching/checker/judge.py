"""The right answer to a case, and the way in which an outcome misses it."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from knn_core.knn.distances import METRICS, one_loop
from knn_core.teaching.checker.messages import DISTANCE_METHODS, Case, Outcome

# Wide enough for a result kept in float32, or for a small number added under the root.
RELATIVE_ERROR, ABSOLUTE_ERROR = 1e-4, 2e-3


class Failure(NamedTuple):
    case: Case
    outcome: Outcome
    symptom: str  # "stopped", "no numbers", "shape", "nan", "values", "changed" or an exception


def failure(case: Case, outcome: Outcome) -> Failure | None:
    symptom = _symptom(case, outcome)
    return Failure(case, outcome, symptom) if symptom else None


def distances(case: Case) -> np.ndarray:
    if case.method == "predict_labels":
        return case.X
    return one_loop(case.X.astype(float), case.X_train.astype(float), METRICS["l2"])


def nearest_labels(case: Case) -> np.ndarray:
    """For each test row, all the training labels, nearest first."""
    return case.y_train[np.argsort(distances(case), axis=1, kind="stable")]


def winners(labels: np.ndarray) -> np.ndarray:
    return np.array([np.bincount(row).argmax() for row in labels])


def expected(case: Case) -> np.ndarray:
    if case.method in DISTANCE_METHODS:
        return distances(case)
    return winners(nearest_labels(case)[:, : case.k])


def close(answer: np.ndarray, right: np.ndarray) -> bool:
    return answer.shape == right.shape and np.allclose(
        answer, right, RELATIVE_ERROR, ABSOLUTE_ERROR
    )


def _symptom(case: Case, outcome: Outcome) -> str | None:
    if outcome.stopped:
        return "stopped"
    if outcome.crash:
        return outcome.crash.kind
    if outcome.answer is None:
        return "no numbers"
    answer, right = outcome.answer, expected(case)
    if answer.shape != right.shape:
        return "shape"
    if np.isnan(answer).any():
        return "nan"
    if case.method in DISTANCE_METHODS:
        agrees = close(answer, right)
    else:
        dists, unlike = distances(case), np.flatnonzero(answer != right)
        agrees = all(answer[i] in _possible_winners(dists[i], case) for i in unlike)
    if not agrees:
        return "values"
    return "changed" if outcome.changed else None


def _possible_winners(row: np.ndarray, case: Case) -> set[int]:
    """The assignment does not say which of several equally distant rows gets the last place."""
    last = np.sort(row)[case.k - 1]
    certain, equal = case.y_train[row < last], case.y_train[row == last]
    choices = combinations(equal, case.k - len(certain))
    return {int(np.bincount([*certain, *choice]).argmax()) for choice in choices}
