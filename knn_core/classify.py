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
from knn_core.data.pictures import Box, whole_box
from knn_core.digit.prepare import Prepared, only_one, prepare_digits
from knn_core.errors import InputError, check_k
from knn_core.experiment import Experiment, kept
from knn_core.features.extractors import Features
from knn_core.kinds.images import open_query
from knn_core.knn import algorithm, votes
from knn_core.knn.algorithm import Neighbours
from knn_core.search.index import Index

REACH = 0.99  # the share of real images that have a training image within the usual reach
REACH_ROWS = 1000  # test rows are enough to measure it
AROUND_BOX = 0.25  # of its size; so much shows the paper, and the lines that run past the digit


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
    far: bool  # whether the nearest is farther than it is for 99% of the test images
    box: Box  # around what was taken, in the picture's own pixels
    ink: np.ndarray | None  # what was taken, from 0 to 1, to be stretched over the box


def classify_digit(
    source: Source,
    data: Dataset,
    k: int | None = None,
    *,
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features | None = None,
    prepare: bool = True,
    box: Sequence[float] | None = None,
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
    box : (left, top, right, bottom) of the digit, in pixels. Without it, several are refused.

    Examples
    --------
    >>> from knn_core import load_dataset
    >>> from knn_core.digit.examples import example
    >>> result = classify_digit(example(7), load_dataset("handwriting"))
    >>> result.label, int(result.votes[7])
    (7, 5)
    """
    run = _usual_run(data, features, metric, weights)
    return classify_picture(source, run, k, prepare=prepare, box=box)


def classify_digits(
    source: Source,
    data: Dataset,
    k: int | None = None,
    *,
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features | None = None,
) -> list[DigitResult]:
    """Classify every digit in a picture, in reading order.

    Parameters
    ----------
    source, data, k, metric, weights, features : as for `classify_digit`.

    Examples
    --------
    >>> from knn_core import load_dataset
    >>> from knn_core.digit.examples import example
    >>> [result.label for result in classify_digits(example(7), load_dataset("handwriting"))]
    [7]
    """
    run = _usual_run(data, features, metric, weights)
    return classify_each(source, run, k)


def classify_picture(
    source: Source,
    run: Experiment,
    k: int | None = None,
    *,
    prepare: bool = True,
    added: Sequence[Added] = (),
    box: Sequence[float] | None = None,
) -> DigitResult:
    """Classify a picture among the experiment's training rows, followed by the `added` ones."""
    return only_one(classify_each(source, run, k, prepare=prepare, added=added, box=box))


def queries_in(
    source: Source, run: Experiment, prepare: bool = True, box: Sequence[float] | None = None
) -> list[Prepared]:
    """A row for each digit in the picture, or for the one in the box."""
    look, picture = _look(run), open_query(source, run.data)
    seen = whole = whole_box(picture)
    part = None
    if box is not None:  # the box and its surroundings get all the pixels that the whole had
        box = _checked(box, whole)
        margin = AROUND_BOX * max(box.right - box.left, box.bottom - box.top)
        seen = _checked(np.add(box, (-margin, -margin, margin, margin)).tolist(), whole)
        zoom = max(whole) / max(seen.right - seen.left, seen.bottom - seen.top)
        picture = open_query(source, run.data, zoom)
        picture = picture.crop(seen.moved(whole, Box(0, 0, *picture.size)))
        part = box.moved(seen, Box(0, 0, *picture.size))
    frame, queries = Box(0, 0, *picture.size), prepare_digits(picture, look, prepare, part)
    return [query._replace(box=query.box.moved(frame, seen)) for query in queries]


def classify_each(
    source: Source,
    run: Experiment,
    k: int | None = None,
    *,
    prepare: bool = True,
    added: Sequence[Added] = (),
    box: Sequence[float] | None = None,
) -> list[DigitResult]:
    """Like `classify_picture`, with a result for each digit in the picture."""
    queries = queries_in(source, run, prepare, box)
    data, rows = run.data, np.array([query.row for query in queries])
    k = min(votes.USUAL_K, len(data.X_train)) if k is None else check_k(k, len(data.X_train))
    table, y = run.search(rows, k, [query.photo for query in queries if query.photo]), data.y_train
    if added:
        table = _with_added(table, run, rows, added)
        y = np.append(y, [one.label for one in added])
    tallies = votes.tally(table, y, run.weights, len(data.class_names))
    return [
        DigitResult(
            label=int(algorithm.winner(tally)),
            tied=bool(votes.is_tied(tally)),
            votes=tally,
            distances=distances,
            indices=indices,
            labels=y[indices],
            row=query.row,
            steps=query.steps,
            far=bool(distances[0] > usual_reach(run)),
            box=query.box,
            ink=query.steps.get("Digit"),
        )
        for query, tally, distances, indices in zip(queries, tallies, *table, strict=True)
    ]


def usual_features(data: Dataset) -> str:
    return "strokes" if data.digit_style else kinds.of(data).usual_features


@kept("features", "metric")
def usual_reach(run: Experiment) -> float:
    """How near to a training image nearly all real test images are. Farther is something else."""
    rows, pictures = run.data.X_test, photos.copies_of(run.data, test=True)
    nearest = run.search(rows[:REACH_ROWS], 1, pictures[:REACH_ROWS]).distances
    return float(np.quantile(nearest, REACH, method="higher")) if len(rows) else np.inf


def _usual_run(
    data: Dataset, features: str | Features | None, metric: str, weights: str
) -> Experiment:
    run = Experiment(data, features, metric, weights)
    if features is None:
        run = replace(run, features=Features(usual_features(data)))
    return _first_equal(run)


def _checked(box: Sequence[float], whole: Box) -> Box:
    """The part of the box that lies within the picture."""
    try:
        corners = np.clip(np.array(box, float).reshape(2, 2), 0, whole[2:])
    except TypeError, ValueError:
        raise InputError(f"box must be (left, top, right, bottom), but it is {box!r}.") from None
    if not (corners[1] - corners[0] >= 1).all():
        raise InputError(
            f"The box {box!r} holds none of the picture's {whole.right} × {whole.bottom} pixels. "
            "Give (left, top, right, bottom), counted from the top left corner."
        )
    return Box(*corners.ravel().tolist())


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
    table: Neighbours, run: Experiment, rows: np.ndarray, added: Sequence[Added]
) -> Neighbours:
    """Search the added rows by themselves and merge, so that nothing is fitted or copied again."""
    k, features = table.indices.shape[1], run.fitted().transform
    index = Index(features(np.array([one.row for one in added])), run.metric)
    own = index.nearest(features(rows), min(k, len(added)))
    distances = np.hstack([table.distances, own.distances])
    indices = np.hstack([table.indices, own.indices + run.sizes.n_train])
    order = np.argsort(distances, kind="stable")[:, :k]  # in a tie, the dataset's rows are earlier
    return Neighbours(*(np.take_along_axis(one, order, axis=1) for one in (distances, indices)))
