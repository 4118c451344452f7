"""Make a failing input smaller, step by step, for as long as it fails in the same way."""

import time
from collections.abc import Iterator

import numpy as np

from knn_core.teaching.checker import judge
from knn_core.teaching.checker.judge import Failure
from knn_core.teaching.checker.messages import DISTANCE_METHODS, Case
from knn_core.teaching.checker.student import Student

MOST_SECONDS = 3  # then the smallest so far will do
READABLE_VALUES = 30  # an input larger than this is not worth simplifying value by value


def smallest(student: Student, failure: Failure) -> Failure:
    if failure.symptom == "stopped":  # every further try would cost the whole time limit
        return failure
    deadline = time.monotonic() + MOST_SECONDS
    while True:
        for case in _simpler(failure.case):
            if time.monotonic() > deadline:
                return failure
            found = judge.failure(case, student.run(case))
            if found and found.symptom == failure.symptom:
                failure = found
                break
        else:
            return failure


def _simpler(case: Case) -> Iterator[Case]:
    """Cases a little simpler than this one, the boldest first."""
    has_rows = case.method != "predict_labels"
    for keep in _subsets(len(case.X)):
        yield case._replace(X=case.X[keep])
        if has_rows and len(case.X) == len(case.X_train):  # a fault may need a row and its twin
            X_train, y_train = case.X_train[keep], case.y_train[keep]
            yield case._replace(X=case.X[keep], X_train=X_train, y_train=y_train, k=1)
    for keep in _subsets(len(case.y_train)):
        X = case.X if has_rows else case.X[:, keep]
        fewer = case._replace(X_train=case.X_train[keep], y_train=case.y_train[keep], X=X)
        for k in sorted({case.k, case.k - 1, case.k - 2, min(case.k, len(keep))}):
            if 1 <= k <= len(keep):
                yield fewer._replace(k=k)
    for k in range(1, min(case.k, 5)):
        yield case._replace(k=k)
    for keep in _subsets(case.X_train.shape[1]):
        yield case._replace(X_train=case.X_train[:, keep], X=case.X[:, keep])
    if case.X.size + case.X_train.size <= READABLE_VALUES:
        yield from _plainer_values(case)


def _subsets(n: int) -> Iterator[np.ndarray]:
    """All of 0 to n - 1 but for a half, then but for a quarter, and so on down to one."""
    size = n // 2
    while size:
        for start in range(0, n, size):
            yield np.delete(np.arange(n), slice(start, start + size))
        size //= 2


def _plainer_values(case: Case) -> Iterator[Case]:
    if case.method not in DISTANCE_METHODS:
        ranks = np.unique(case.y_train, return_inverse=True)[1]
        if not np.array_equal(ranks, case.y_train):
            yield case._replace(y_train=ranks)
    if case.method == "predict_labels":  # only their order matters, and equal ones would confuse
        places = np.unique(case.X, return_inverse=True)[1].reshape(case.X.shape) + 1.0
        if not np.array_equal(places, case.X):
            yield case._replace(X=places)
        return
    # A value changes wherever it occurs, so that equal rows stay equal.
    values = np.unique(np.append(case.X, case.X_train)).tolist()
    for old in values:
        for new in dict.fromkeys([0, 1, 2, 3, 4, int(old), int(old / 2)]):
            if (new % 1 != 0, abs(new)) < (old % 1 != 0, abs(old)):
                X, X_train = (np.where(rows == old, new, rows) for rows in (case.X, case.X_train))
                yield case._replace(X=X, X_train=X_train)
