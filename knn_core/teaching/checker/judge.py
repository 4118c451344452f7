"""What a call did, and the way in which that misses the right answer."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from knn_core.teaching.checker.cases import PAIRS, Case

# Anything further off is another formula, not rounding.
RELATIVE_ERROR, ABSOLUTE_ERROR = 1e-4, 2e-3


class Outcome(NamedTuple):
    answer: np.ndarray | None = None  # None unless it returned real numbers
    got: str = ""  # or else, in words, what happened
    error: str = ""  # the name of its exception, or "stopped" if the process gave no reply
    line: int | None = None  # the last line of the student's file that ran before the exception
    returned_type: str = ""
    changed: bool = False  # whether the call wrote to an input
    steps: Counter[int] | None = None  # per line of the file, the lines of Python run under it
    libraries: frozenset[str] = frozenset()  # the modules that those steps were in
    peak_bytes: int = 0
    seconds: tuple[float, float] | None = None  # the student's and ours


class Failure(NamedTuple):
    case: Case
    expected: np.ndarray
    outcome: Outcome
    symptom: str  # "blank", "no numbers", "shape", "nan", "values", "changed" or the error


def failure(case: Case, expected: np.ndarray, outcome: Outcome) -> Failure | None:
    answer = outcome.answer
    if outcome.got == "None" or outcome.error == "NotImplementedError":
        symptom = "blank"
    elif answer is None:
        symptom = outcome.error or "no numbers"
    elif answer.shape != expected.shape:
        symptom = "shape"
    elif np.isnan(answer).any():
        symptom = "nan"
    elif not close(answer, expected):
        symptom = "values" if answer.any() else "blank"
    elif outcome.changed:
        symptom = "changed"
    else:
        return None
    return Failure(case, expected, outcome, symptom)


def close(answer: np.ndarray, right: np.ndarray) -> bool:
    return np.allclose(answer, right, RELATIVE_ERROR, ABSOLUTE_ERROR)


def notebook_agrees(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    """The notebook's own test: at its size, the difference has a Frobenius norm below 0.001."""
    if first is None or second is None or first.shape != second.shape:
        return False
    return bool(np.sqrt(np.mean((first - second) ** 2) * PAIRS) < 0.001)
