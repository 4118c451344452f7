"""The inputs. A verdict rests only on what the assignment needs; the rest can earn a note.

Like CS231n's notebook, they give float64 rows and labels 0, 1, 2, ... with every class present.
"""

from collections.abc import Iterator

import numpy as np

from knn_core.teaching.checker.messages import DISTANCE_METHODS, Case

PIXELS, CLASSES = 3072, 10  # of CIFAR-10
FULL_SIZE = (500, 5000)  # the assignment's test and training rows


def required(method: str) -> Iterator[Case]:
    """The cases that right code must pass. The first is the one that best tells faults apart."""
    random = np.random.default_rng(0)
    if method in DISTANCE_METHODS:
        cases = list(_for_distances(method, random))
    elif method == "predict_labels":
        cases = list(_for_votes(random))
    else:
        rows = sized(method, 20, 30, 4)
        cases = [rows._replace(k=k, num_loops=loops) for k in (5, 1, 2) for loops in (0, 1, 2)]
    yield from cases
    yield cases[0]._replace(used_before=True)  # as in cross-validation


def sized(method: str, n_test: int, n_train: int, width: int) -> Case:
    """Random pixels, or for predict_labels distances like theirs."""
    random = np.random.default_rng(0)
    if method == "predict_labels":
        return votes(random.uniform(2000, 12_000, (n_test, n_train)), _labels(n_train, random), 5)
    train, test = (random.integers(0, 256, (n, width)).astype(float) for n in (n_train, n_test))
    return Case(method, train, _labels(n_train, random), test, k=min(5, n_train))


def votes(dists: object, labels: object, k: int) -> Case:
    y = np.array(labels)
    return Case("predict_labels", np.zeros((len(y), 1)), y, np.array(dists, float), k)


def as_bytes(method: str) -> Case:
    case = sized(method, 3, 4, 5)
    return case._replace(X_train=case.X_train.astype(np.uint8), X=case.X.astype(np.uint8))


def beyond_the_assignment() -> dict[str, Case]:
    """Votes that the notebook never asks for, by what is special about them."""
    dists, many = [[2, 1, 3, 4]], np.arange(CLASSES + 2)
    return {
        "k equals the number of training rows": votes(dists, [0, 1, 1, 2], 4),
        "a class has no training row": votes(dists, [7, 7, 2, 2], 3),
        f"there are more than {CLASSES} classes": votes([many[::-1]], many, 1),
    }


def _for_distances(method: str, random: np.random.Generator) -> Iterator[Case]:
    def case(test: object, train: object) -> Case:
        rows = np.array(train, float)
        return Case(method, rows, np.arange(len(rows)) % CLASSES, np.array(test, float))

    # All three sizes differ here, so no mix-up of axes can pass by luck.
    yield case([[1, 5, 2, 7], [6, 0, 3, 4]], [[3, 1, 8, 2], [0, 9, 4, 6], [7, 2, 5, 1]])
    for n_test, n_train, width in [
        (3, 3, 3),
        (5, 2, 3),
        (1, 4, 2),
        (4, 1, 2),
        (2, 3, 1),
        (1, 1, 1),
    ]:
        yield case(*(random.uniform(-9, 9, (n, width)).round(1) for n in (n_test, n_train)))
    yield case([[0, 0], [3, 4], [3, 4]], [[3, 4], [0, 0], [3, 4], [0, 0]])
    # Fractions, against themselves and near copies: here the expanded square loses its digits.
    for largest, width in [(1, 2), (1, 3), (255, 3), (1, 64), (255, 64)]:
        rows = random.uniform(0, largest, (20, width)).round(1)
        yield case(rows, rows)
        yield case((rows + 0.1).round(1), rows)
    white = np.full((1, PIXELS), 255)
    yield case(white, [white[0] - (np.arange(PIXELS) == 0), 0 * white[0]])
    yield sized(method, 130, 3, 2)
    yield sized(method, 2, 1100, 2)


def _for_votes(random: np.random.Generator) -> Iterator[Case]:
    def case(n_test: int, n_train: int, k: int, classes: int = CLASSES) -> Case:
        ranks = random.permuted(np.tile(np.arange(1, n_train + 1), (n_test, 1)), axis=1)
        return votes(ranks, _labels(n_train, random, classes), k)

    yield case(60, 20, 5, classes=4)
    for k in (1, 2, 3, 4, 8):
        yield case(60, 30, k)
    yield case(1, 4, 3, classes=2)
    yield case(10, 400, 100)
    yield case(2, 700, 650, classes=2)  # more votes than a byte can count
    plain = case(30, 20, 3)
    for dists in (plain.X - 1, plain.X / 100, plain.X * 10_000):
        yield plain._replace(X=dists)
    for k in (1, 3, 4):  # equal distances, where any choice among the equals is accepted
        yield votes(random.integers(1, 6, (40, 9)), _labels(9, random, 3), k)


def _labels(n: int, random: np.random.Generator, classes: int = CLASSES) -> np.ndarray:
    return random.permutation(np.arange(n) % classes)
