"""Indexes beside FAISS, condensing, and wrong labels beside cleanlab: `python -m benchmarks.rows`.

Name some of `indexes`, `condensing` and `labels` to run only those.
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import faiss
import numpy as np
from cleanlab.rank import get_label_quality_scores

from benchmarks.timing import header, row
from benchmarks.workloads import lecture_data
from knn_core import Experiment
from knn_core.knn import votes
from knn_core.knn.algorithm import Neighbours
from knn_core.search.warm_up import warm_up
from knn_core.teaching.lessons import fewer_rows, recall

RUNS = [("mnist", "raw"), ("handwriting", "strokes"), ("cifar10", "hog"), ("optdigits", "raw")]
MORE_RUNS = [*RUNS, ("mnist", "strokes"), ("clinc150", "tfidf")]  # FAISS takes no sparse rows
QUERIES = 500
CHANGED = 0.03
COUNTERS: Any = faiss.cvar

type Searches = Iterator[tuple[float, np.ndarray]]  # distances a query, and the rows found


def faiss_cells(X: np.ndarray, queries: np.ndarray) -> Searches:
    cells = int(len(X) ** 0.5)
    index: Any = faiss.index_factory(X.shape[1], f"IVF{cells},Flat")
    index.train(X)
    index.add(X)
    for index.nprobe in (1, 4, 8):
        COUNTERS.indexIVF_stats.reset()
        found = index.search(queries, recall.K)[1]
        yield cells + COUNTERS.indexIVF_stats.ndis / len(queries), found


def faiss_graph(X: np.ndarray, queries: np.ndarray) -> Searches:
    index: Any = faiss.index_factory(X.shape[1], "HNSW16")
    index.add(X)
    for index.hnsw.efSearch in (10, 20, 40):
        COUNTERS.hnsw_stats.reset()
        found = index.search(queries, recall.K)[1]
        yield COUNTERS.hnsw_stats.ndis / len(queries), found


def indexes() -> None:
    header("Data", "Index", "Distances a query", "Our recall", "FAISS's")
    for name, features in RUNS:
        run = Experiment(lecture_data(name), features)
        X, queries = run.fitted().X_train, run.test_features()[:: run.sizes.n_test // QUERIES]
        exact, floats = (
            run.model().kneighbors(queries, recall.K),
            (X.astype("f4"), queries.astype("f4")),
        )
        peers = {"Inverted file": [*faiss_cells(*floats)], "Graph": [*faiss_graph(*floats)]}
        stops = np.unique([round(count) for searches in peers.values() for count, _ in searches])
        tables = recall.search_all(X, queries, "l2", exact, stops)
        for method, searches in peers.items():
            counts = [round(count) for count, _ in searches]
            ours = recall.recall(tables[method].indices[np.searchsorted(stops, counts)], exact)
            theirs = [recall.recall(found, exact) for _, found in searches]
            shares = (", ".join(f"{share:.1%}" for share in some) for some in (ours, theirs))
            row(f"{name}, {features}", method, ", ".join(map(str, counts)), *shares)


def condensing() -> None:
    header("Data", "Rows kept", "1-NN: all rows", "Condensed", "As many at random", "Time")
    for name, features in MORE_RUNS:
        run = Experiment(lecture_data(name), features)
        run.fitted()
        small, took = timed(run.condensed)
        scores = (one.score(k=1) for one in (run, small, fewer_rows.at_random(run)))
        kept = f"{small.sizes.n_train:,} of {run.sizes.n_train:,}"
        row(f"{name}, {features}", kept, *(f"{score:.1%}" for score in scores), took)


def labels() -> None:
    """The share of the changed labels that come first, in a list as long as there are of them."""
    header("Data", "Time", "Ours", "cleanlab", "cleanlab, 50 neighbours")
    for name, features in MORE_RUNS:
        data, random = lecture_data(name), np.random.default_rng(2027)
        y, classes = data.y_train.astype(int), len(data.class_names)
        changed = random.choice(len(y), round(CHANGED * len(y)), replace=False)
        y[changed] = (y[changed] + random.integers(1, classes, len(changed))) % classes
        run = Experiment(replace(data, y_train=y), features)
        run.test_features()
        suspects, took = timed(run.suspects)
        table = run.others(slice(None), 50)
        orders = [suspects["row"], *(by_cleanlab(table.first(k), y, classes) for k in (10, 50))]
        found = (np.isin(order[: len(changed)], changed).mean() for order in orders)
        row(f"{name}, {features}", took, *(f"{share:.1%}" for share in found))


def by_cleanlab(others: Neighbours, y: np.ndarray, classes: int) -> np.ndarray:
    """As its Datalab ranks rows when given features: by a vote of 10 others, unless told more."""
    shares = votes.shares(votes.tally(others, y, "uniform", classes))
    return np.argsort(get_label_quality_scores(y, shares), kind="stable")


def timed[Result](work: Callable[[], Result]) -> tuple[Result, str]:
    """Its result, and the CPU time of all threads."""
    start = time.process_time()
    return work(), f"{time.process_time() - start:.2g} s"


if __name__ == "__main__":
    warm_up()
    parts = {part.__name__: part for part in (indexes, condensing, labels)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
