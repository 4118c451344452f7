"""What each kind of features scores, and the time it takes: `python -m benchmarks.features`."""

import sys
from functools import partial

from benchmarks.timing import header, ms, row, seconds
from benchmarks.workloads import lecture_data
from knn_core import Experiment, accuracy_by_k, kinds, load_dataset
from knn_core.features.extractors import EXTRACTORS
from knn_core.knn.distances import METRICS
from knn_core.search.warm_up import warm_up

RUNS = [  # dataset, metric, k
    ("optdigits", "l2", 3),
    ("mnist", "l2", 3),
    ("fashion-mnist", "l2", 5),
    ("cifar10", "l2", 10),
    ("cifar10", "l1", 10),
    ("wine", "l2", 5),
]
TITLES = {name: kind.title for name, kind in EXTRACTORS.items() if not kind.pretrained}
PAGE_DEPTH = 100  # the pages search this deep


def scores() -> None:
    header("Data", *TITLES.values())
    for name, metric, k in RUNS:
        data, cells = load_dataset(name), dict.fromkeys(TITLES, "")
        data = data.subsample(10_000, 1000) if name == "cifar10" else data
        for features in TITLES.keys() & kinds.of(data).features:
            [accuracy] = accuracy_by_k(data, [k], metric, features=features)
            cells[features] = f"{accuracy:.2%}"
        sizes = f"{len(data.X_train):,}/{len(data.X_test):,}"
        row(f"`{name}` {sizes}, {METRICS[metric].title}, k = {k}", *cells.values())


def first_use() -> None:
    """With nothing kept: the test scores, and then five folds."""
    for features in ("standardised", "pca"):  # a server has its libraries loaded
        Experiment(load_dataset("wine"), features).score()
    header("Test scores, then five folds", *TITLES.values())
    for name in ("optdigits", "mnist-sample", "handwriting", "cifar10"):
        data, cells = lecture_data(name), dict.fromkeys(TITLES, "")
        for features in (features for features in TITLES if features in kinds.of(data).features):
            run = Experiment(data, features)
            steps = (partial(step, [PAGE_DEPTH]) for step in (run.scores, run.cross_validate))
            cells[features] = ", ".join(ms(seconds(step)) for step in steps)
        row(f"`{name}`", *cells.values())


if __name__ == "__main__":
    warm_up()
    for table in (first_use, scores):
        if sys.argv[1:] in ([], [table.__name__]):
            table()
