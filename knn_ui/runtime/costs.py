"""What an experiment's steps will cost, roughly, on two cores. A step that is kept is free.

The scheduler needs the time only to within a few times, to pick a lane. Memory errs upwards.
"""

from typing import NamedTuple

from knn_core.experiment import Experiment
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost

FREE = Cost(0, 0)
PRODUCTS_PER_SECOND = {"l2": 8e10, "cosine": 8e10, "l1": 2e10}
SECONDS_PER_PAIR = 1e-9  # whatever the rows' width
SECONDS_PER_NEIGHBOUR = 2e-7  # to keep it in order, and to count its vote for every k
BYTES_PER_NEIGHBOUR = 64  # the table's 16, and the votes' temporaries
SCREEN_BYTES = 100 * MB  # the most that the search works in


class Kind(NamedTuple):
    seconds_per_value: float  # of a raw row
    width: int | None = None  # if it is not the raw rows' own
    seconds_per_row: float = 0


KINDS = {
    "raw": Kind(0),
    "pca": Kind(4e-8, 200),
    "hog": Kind(2e-8, 1300),
    "strokes": Kind(0, 800, 6e-5),
    "dinov2": Kind(
        0, 384, 2e-5
    ),  # to look them up: pages have them computed first, see `embedding`
}
OTHER_KIND = Kind(2e-8)
SECONDS_PER_IMAGE, SECONDS_PER_PHOTO = 0.007, 0.016  # in the pretrained model
LOADING_MODEL = Cost(0.7, 200 * MB)


def rows(run: Experiment) -> Cost:
    """Of `run.data`. The first rows are a view; a random draw is a copy."""
    n_train, n_test, seed = run.sizes
    if seed is None or _is_kept(run, "rows", run.key):
        return FREE
    size = (n_train + n_test) * run.source.X_train[0].nbytes
    return Cost(size / 1e9 + len(run.source.X_train) * 2e-7, size)


def features(run: Experiment) -> Cost:
    """Of everything up to the trained model and the test rows' features."""
    if _is_kept(run, "features", run.key):
        return rows(run)
    return rows(run) + _fitting(run, run.sizes.n_train + run.sizes.n_test)


def embedding(run: Experiment, missing: int) -> Cost:
    """Of finding which images the pretrained model has yet to see, and showing it so many."""
    count, records = run.sizes.n_train + run.sizes.n_test, run.source.records
    looking_up = rows(run) + Cost(count * KINDS["dinov2"].seconds_per_row, count * 1500)
    each = SECONDS_PER_PHOTO if records and records.pictures else SECONDS_PER_IMAGE
    return looking_up + LOADING_MODEL + Cost(missing * each, 0) if missing else looking_up


def search(run: Experiment, queries: int, k: int) -> Cost:
    """Of finding so many rows' neighbours and counting their votes, features included."""
    return features(run) + _searching(run, queries, k) + _voting(queries, k)


def neighbours(run: Experiment, k: int, training: bool = False) -> Cost:
    """Of `run.neighbours` and the scores that follow from it."""
    queries = run.sizes.n_train if training else run.sizes.n_test
    if _is_kept(run, "table", run.key, k, training):
        return rows(run) + _voting(queries, k)
    return search(run, queries, k)


def held_out(run: Experiment, k: int, folds: int) -> Cost:
    """Of `run.cross_validate`. Its folds come one after another, so they share their memory."""
    n_train = run.sizes.n_train
    if _is_kept(run, "folds", run.key, k, folds):
        return rows(run) + _voting(n_train, k)
    fold = Cost(0, n_train * _row_bytes(run))
    if run.learns:
        fitting = _fitting(run, n_train)
        fold = Cost(folds * fitting.seconds, fitting.bytes + n_train * run.source.X_train[0].nbytes)
    before = rows(run) if run.learns else features(run)
    return before + fold + _searching(run, n_train, k) + _voting(n_train, k)


def _fitting(run: Experiment, count: int) -> Cost:
    if run.features.name == "raw":
        return FREE
    kind, values = _kind(run), count * run.source.X_train.shape[1]
    seconds = values * kind.seconds_per_value + count * kind.seconds_per_row
    working = min(8 * values, 250 * MB if kind.width else 50 * MB)
    return Cost(seconds, count * _row_bytes(run) + working)


def _searching(run: Experiment, queries: int, k: int) -> Cost:
    n_train, width = run.sizes.n_train, _width(run)
    per_pair = SECONDS_PER_PAIR + width / PRODUCTS_PER_SECOND[run.metric]
    working = min(SCREEN_BYTES, n_train * (width + 8 * min(queries, 256)))
    return Cost(queries * n_train * per_pair, working)


def _voting(queries: int, k: int) -> Cost:
    return Cost(queries * k * SECONDS_PER_NEIGHBOUR, queries * k * BYTES_PER_NEIGHBOUR)


def _row_bytes(run: Experiment) -> int:
    """Of one row's features. Those of pixels are float32 at most."""
    raw = run.source.X_train
    if run.features.name == "raw":
        return raw[0].nbytes
    return _width(run) * (4 if raw.itemsize == 1 else 8)


def _width(run: Experiment) -> int:
    return run.features.components or _kind(run).width or run.source.X_train.shape[1]


def _kind(run: Experiment) -> Kind:
    return KINDS.get(run.features.name, OTHER_KIND)


def _is_kept(run: Experiment, *key: object) -> bool:
    return False


def reading(size: int) -> Cost:
    """Of reading a user's file of so many bytes."""
    return Cost(0.2 + size / (25 * MB), min(8 * size, 900 * MB))
