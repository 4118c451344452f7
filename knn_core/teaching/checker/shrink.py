"""Make a failing input smaller, step by step, for as long as it fails in the same way."""

import time
from collections.abc import Iterator

import numpy as np

from knn_core.teaching.checker.cases import DISTANCE_METHODS, Case
from knn_core.teaching.checker.judge import Failure
from knn_core.teaching.checker.student import Student

MOST_SECONDS = 3  # then the smallest so far will do


def smallest(student: Student, failure: Failure) -> Failure:
    if failure.symptom == "stopped":  # every further try would cost the whole time limit
        return failure
    deadline, way = time.monotonic() + MOST_SECONDS, (failure.symptom, failure.outcome.line)
    while True:
        for case in filter(_has_one_answer, _simpler(failure.case)):
            if time.monotonic() > deadline:
                return failure
            found = student.failure(case)
            if found and (found.symptom, found.outcome.line) == way:
                failure = found
                break
        else:
            return failure


def _has_one_answer(case: Case) -> bool:
    """The assignment does not say which of two equally distant rows is the nearer."""
    return case.method in DISTANCE_METHODS or bool(np.diff(np.sort(case.distances())).all())


def _simpler(case: Case) -> Iterator[Case]:
    """Cases a little simpler than this one, the boldest first."""
    X, X_train, has_rows = case.X, case.X_train, case.method != "predict_labels"
    for keep in _subsets(len(X)):
        yield case._replace(X=X[keep])
    if (width := X_train.shape[1] // 2) and has_rows:
        yield case._replace(X_train=X_train[:, :width], X=X[:, :width])
    for keep in _subsets(len(X_train)):
        fewer = case._replace(X_train=X_train[keep], y_train=case.y_train[keep])
        for k in sorted({case.k, case.k - 1, case.k - 2, min(case.k, len(keep))}):
            if 1 <= k <= len(keep):
                yield fewer._replace(X=X if has_rows else X[:, keep], k=k)
    if has_rows:
        plainer = [(X, 0 * X_train), (X // 2, X_train // 2)]
    else:  # only the order of distances matters
        plainer = [(X.argsort().argsort() + 1.0, X_train)]
    for new, new_train in plainer:
        if not (np.array_equal(new, X) and np.array_equal(new_train, X_train)):
            yield case._replace(X=new, X_train=new_train)


def _subsets(n: int) -> Iterator[np.ndarray]:
    """All of 0 to n - 1 but for a half, then but for a quarter, and so on down to one."""
    size = n // 2
    while size:
        for start in range(0, n, size):
            yield np.delete(np.arange(n), slice(start, start + size))
        size //= 2
