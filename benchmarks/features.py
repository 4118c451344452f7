"""What each kind of features scores, and the time it takes: `python -m benchmarks.features`."""

import time

from benchmarks.timing import header, row
from knn_core import accuracy_by_k, load_dataset
from knn_core.features.kinds import KINDS, offered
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


def main() -> None:
    warm_up()
    header("Data", *(kind.title for kind in KINDS.values()))
    for name, metric, k in RUNS:
        data, cells = load_dataset(name), dict.fromkeys(KINDS, "")
        data = data.subsample(10_000, 1000) if name == "cifar10" else data
        for features in offered(data):
            start = time.perf_counter()
            [accuracy] = accuracy_by_k(data, [k], metric, features=features)
            cells[features] = f"{accuracy:.2%} ({time.perf_counter() - start:.1f} s)"
        sizes = f"{len(data.X_train):,}/{len(data.X_test):,}"
        row(f"`{name}` {sizes}, {METRICS[metric].title}, k = {k}", *cells.values())


if __name__ == "__main__":
    main()
