"""Classify a picture: prepare it, then let plain kNN vote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knn_core import kinds
from knn_core.data import photos
from knn_core.data.dataset import Dataset
from knn_core.data.files import Source
from knn_core.data.paper import Look, look_of
from knn_core.digit.prepare import prepare_picture
from knn_core.errors import InputError, check_k
from knn_core.experiment import Experiment, kept
from knn_core.features.extractors import Features
from knn_core.kinds.images import open_query
from knn_core.knn import algorithm, votes
from knn_core.knn.algorithm import Neighbours
from knn_core.search.index import Index

REACH = 0.99  # the share of real images that have a training image within the usual reach
REACH_ROWS = 1000  # test rows are enough to measure it


class Added(NamedTuple):
    """A training row of the user's own."""

    row: np.ndarray  # as in `DigitResult.row`
    label: int


@dataclass(frozen=True, eq=False)
class DigitResult:
    label: int
    tied: bool  # whether the smallest label won a tied vote
    votes: np.ndarray  # per class
    distances: np.ndarray
    indices: np.ndarray  # of the nearest training images; added ones follow the dataset's
    labels: np.ndarray  # of those images
    row: np.ndarray  # what the classifier saw
    steps: dict[str, np.ndarray]  # the pictures on the way there


def classify_digit(
    source: Source,
    data: Dataset,
    k: int | None = None,
    *,
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features | None = None,
    prepare: bool = True,
) -> DigitResult:
    """Classify a picture among `data`'s training images.

    Parameters
    ----------
    source : the picture, as a path or as bytes.
    data : a dataset of images.
    k : how many neighbours vote; 5 by default.
    metric, weights : as for `Experiment`.
    features : by default "strokes" for digits, and "raw" for other images.
    prepare : whether to find the digit and redraw it, or only to resize the picture.

    Examples
    --------
    >>> from knn_core import load_dataset
    >>> from knn_core.digit.examples import example
    >>> result = classify_digit(example(7), load_dataset("handwriting"))
    >>> result.label, int(result.votes[7])
    (7, 5)
    """
    run = Experiment(data, features, metric, weights)
    if features is None:
        run = replace(run, features=Features(usual_features(data)))
    return classify_picture(source, _first_equal(run), k, prepare=prepare)


def classify_picture(
    source: Source,
    run: Experiment,
    k: int | None = None,
    *,
    prepare: bool = True,
    added: Sequence[Added] = (),
) -> DigitResult:
    """Classify a picture among the experiment's training rows, followed by the `added` ones."""
    data, look = run.data, _look(run)
    k = min(votes.USUAL_K, len(data.X_train)) if k is None else check_k(k, len(data.X_train))
    picture = open_query(source, data)
    row, steps = prepare_picture(picture, look, prepare)
    sharp = [] if data.digit_style else [photos.sharp_copy(picture)]
    table, y = run.search(row[None], k, sharp), data.y_train
    if added:
        table = _with_added(table, run, row, added)
        y = np.append(y, [one.label for one in added])
    [tally] = votes.tally(table, y, run.weights, len(data.class_names))
    label, tied = algorithm.winner(tally), votes.is_tied(tally)
    [distances], [indices] = table
    return DigitResult(int(label), bool(tied), tally, distances, indices, y[indices], row, steps)


def usual_features(data: Dataset) -> str:
    return "strokes" if data.digit_style else kinds.of(data).usual_features


@kept("features", "metric")
def usual_reach(run: Experiment) -> float:
    """How near to a training image nearly all real test images are. Farther is something else."""
    rows, pictures = run.data.X_test, photos.copies_of(run.data, test=True)
    nearest = run.search(rows[:REACH_ROWS], 1, pictures[:REACH_ROWS]).distances
    return float(np.quantile(nearest, REACH, method="higher")) if len(rows) else np.inf


@lru_cache(maxsize=4)
def _first_equal(run: Experiment) -> Experiment:
    """The first experiment that was equal to this one, with the features that it has computed."""
    return run


@kept()
def _look(run: Experiment) -> Look:
    """How the experiment's images look, which a picture must be made to match."""
    data = run.data
    if data.image_shape is None:
        raise InputError(f"{data.name} has no images to compare a picture with.")
    if data.is_regression:
        raise InputError(f"{data.name} has amounts, not classes. Use `Experiment.predict` on it.")
    return look_of(data)


def _with_added(
    table: Neighbours, run: Experiment, row: np.ndarray, added: Sequence[Added]
) -> Neighbours:
    """Search the added rows by themselves and merge, so that nothing is fitted or copied again."""
    k, features = table.indices.shape[1], run.fitted().transform
    rows = features(np.array([row, *(one.row for one in added)]))
    own = Index(rows[1:], run.metric).nearest(rows[:1], min(k, len(added)))
    distances = np.hstack([table.distances, own.distances])
    indices = np.hstack([table.indices, own.indices + run.sizes.n_train])
    order = np.argsort(distances[0], kind="stable")[:k]  # in a tie, the dataset's rows are earlier
    return Neighbours(distances[:, order], indices[:, order])
