"""The inputs, and their right answers.

They are the assignment's, with fewer rows: 3,072 pixels held as floats, ten classes, its values
of k, and no two distances equal. Code that needs any of that is still right.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

TWO_LOOPS = "compute_distances_two_loops"
ONE_LOOP = "compute_distances_one_loop"
NO_LOOPS = "compute_distances_no_loops"
DISTANCE_METHODS = (NO_LOOPS, ONE_LOOP, TWO_LOOPS)  # in the order of `num_loops`
METHODS = (TWO_LOOPS, ONE_LOOP, NO_LOOPS, "predict_labels", "predict")

PIXELS, CLASSES = 3072, 10  # of CIFAR-10
PAIRS = 500 * 5000  # of test and training rows in the notebook
K_CHOICES = (5, 1, 3, 8, 10, 12, 15, 20, 50, 100)  # the notebook's; 5 best tells faults apart


class Case(NamedTuple):
    """One input: train on `X_train` and `y_train`, then call the method with `X`."""

    method: str
    X_train: np.ndarray
    y_train: np.ndarray
    X: np.ndarray  # for predict_labels, the distances
    k: int = 1
    num_loops: int = 0
    used_before: bool = False  # whether the same object was first trained and run on other rows
    borrowed: Sequence[str] = ()  # methods that ours stand in for

    def distances(self) -> np.ndarray:
        if self.method == "predict_labels":
            return self.X
        return np.array([np.linalg.norm(self.X_train - row, axis=1) for row in self.X])

    def nearest_labels(self) -> np.ndarray:
        """For each test row, all the training labels, nearest first."""
        return self.y_train[np.argsort(self.distances(), axis=1)]

    def expected(self) -> np.ndarray:
        if self.method in DISTANCE_METHODS:
            return self.distances()
        return np.array([np.bincount(row[: self.k]).argmax() for row in self.nearest_labels()])


def required(method: str) -> list[Case]:
    """The cases that right code must pass."""
    if method in DISTANCE_METHODS:
        cases = [sized(method, 3, 11), sized(method, 6, 20)]
    elif method == "predict_labels":
        cases = [sized(method, 100, 300)._replace(k=k) for k in K_CHOICES]
    else:
        rows = sized(method, 6, 20)
        cases = [rows._replace(k=k, num_loops=n) for k, n in [(5, 0), (1, 0), (3, 1), (3, 2)]]
    return [*cases, cases[0]._replace(used_before=True)]  # as in cross-validation


def sized(method: str, n_test: int, n_train: int, width: int = PIXELS) -> Case:
    """Random images or, for predict_labels, distances in the range of CIFAR-10's."""
    random = np.random.default_rng(0)
    train, test = (random.integers(0, 256, (n, width)).astype(float) for n in (n_train, n_test))
    labels = random.permutation(np.arange(n_train) % CLASSES)
    if method == "predict_labels":
        train, test = np.zeros((n_train, 1)), random.uniform(2000, 12_000, (n_test, n_train))
    return Case(method, train, labels, test, k=min(5, n_train))
