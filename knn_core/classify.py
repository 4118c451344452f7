"""Classify a picture: prepare it, then let plain kNN vote."""

from dataclasses import dataclass

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.files import Source
from knn_core.digit.prepare import prepare_picture
from knn_core.experiment import Experiment
from knn_core.features.kinds import Features
from knn_core.knn import votes


@dataclass(frozen=True, eq=False)
class DigitResult:
    label: int
    tied: bool  # whether the smallest label won a tied vote
    votes: np.ndarray  # per class
    distances: np.ndarray
    indices: np.ndarray  # of the nearest training images
    row: np.ndarray  # what the classifier saw
    steps: dict[str, np.ndarray]  # the pictures on the way there


def classify_digit(
    source: Source,
    data: Dataset,
    k: int | None = None,
    *,
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
    prepare: bool = True,
) -> DigitResult:
    """Classify a picture, given as a path or as bytes, among `data`'s training images."""
    row, steps = prepare_picture(source, data, prepare)
    run = Experiment(data, features, metric, weights)
    table = run.search(row[None], min(votes.USUAL_K, len(data.X_train)) if k is None else k)
    [label], [tied] = votes.vote(table, data.y_train, weights)
    [tally] = votes.tally(table, data.y_train, weights, len(data.class_names))
    return DigitResult(
        int(label), bool(tied), tally, table.distances[0], table.indices[0], row, steps
    )
