"""Which classes are confused with which, and which queries are disputed."""

import warnings

import numpy as np


def confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Counts, with a row per true class and a column per predicted class."""
    cells = truth.astype(np.intp) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def confusion_by_k(truth: np.ndarray, answers: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """For answers with a column per k: the confusion of some classes, as (k, true, predicted)."""
    place = np.full(max(truth.max(), answers.max(), classes.max()) + 1, len(classes))
    place[classes] = np.arange(len(classes))  # all others share a last place, which is cut off
    counts = [confusion(place[truth], place[column], len(classes) + 1) for column in answers.T]
    return np.array(counts)[:, :-1, :-1]


def most_confused(truth: np.ndarray, answers: np.ndarray, n_classes: int) -> np.ndarray:
    """The classes, from the one with the largest part in the mistakes of all k together."""
    wrong = answers != truth[:, None]
    missed = np.bincount(truth, wrong.sum(axis=1), n_classes)
    return np.argsort(-missed - np.bincount(answers[wrong], minlength=n_classes), kind="stable")


def per_class(truth: np.ndarray, answers: np.ndarray, n_classes: int) -> np.ndarray:
    """Precision, recall and F1, with the shape (k, class, 3). A share of nothing is zero."""
    from sklearn.metrics import precision_recall_fscore_support

    # In one call, in which each k has labels of its own and each pair of labels stands once.
    count = answers.shape[1] * n_classes
    first = n_classes * np.arange(answers.shape[1])
    pairs, rows = np.unique((truth[:, None] + first) * count + answers + first, return_counts=True)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about so many labels
        scores = precision_recall_fscore_support(
            *divmod(pairs, count),
            labels=np.arange(count),
            sample_weight=rows,
            average=None,
            zero_division=0,
        )
    return np.transpose(scores[:3]).reshape(-1, n_classes, 3)


def disputed(winners: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The queries, from the one whose answer changes most often as k grows.

    `winners` has a column per k, and `labels` are those of each query's neighbours.
    """
    changes = (winners[:, 1:] != winners[:, :-1]).sum(axis=1)
    rivals = (labels != winners[:, -1:]).sum(axis=1)
    return np.lexsort((-rivals, -changes))


def worst_cell(counts: np.ndarray) -> tuple[int, int]:
    """The commonest mistake or, if there is none, the fullest cell."""
    wrong = counts - np.diag(counts.diagonal())
    return divmod(int((wrong if wrong.any() else counts).argmax()), len(counts))
