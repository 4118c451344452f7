"""Three small experiments: scale, irrelevant features and indexes."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.feature_selection import SelectKBest

from knn_core.data.catalog import load_dataset
from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.knn.evaluation import fold_rows
from knn_core.scores import accuracy_by_k, cross_validate
from knn_core.search.tuned import TunedSearch

K, FOLDS = 5, 5
POINTS, QUERIES = 10_000, 200


def all_wines() -> Dataset:
    """All 178 as training rows, since these lessons cross-validate."""
    wine = load_dataset("wine")
    X, y = np.vstack([wine.X_train, wine.X_test]), np.concatenate([wine.y_train, wine.y_test])
    return replace(wine, X_train=X, y_train=y).take(slice(None), slice(0))


def scale(features: str) -> tuple[np.ndarray, float]:
    """Each column's share of the squared distance between two wines, and the accuracy."""
    wines = all_wines()
    variance = Experiment(wines, features).fitted().X_train.var(axis=0)
    return variance / variance.sum(), cross_validate(wines, [K], FOLDS, features=features).mean()


def irrelevant_features(noise_columns: int) -> tuple[float, float]:
    """The accuracy with all columns, and with the 13 best chosen anew in each fold."""
    wines = all_wines()
    rows, real = wines.X_train.shape
    noise = np.random.default_rng(0).standard_normal((noise_columns, rows)).T
    wines = replace(wines, X_train=np.hstack([wines.X_train, noise]))
    results = []
    for held in fold_rows(wines, FOLDS):
        fold = wines.hold_out(np.delete(np.arange(rows), held), held)
        best = SelectKBest(k=real).fit(fold.X_train, fold.y_train).get_support()
        selected = replace(fold, X_train=fold.X_train[:, best], X_test=fold.X_test[:, best])
        results.append(
            [accuracy_by_k(d, [K], features="standardised")[0] for d in (fold, selected)]
        )
    with_all, with_best = np.mean(results, axis=0)
    return with_all, with_best


class IndexTrial(NamedTuple):
    tree_seconds: float
    brute_seconds: float
    same: bool  # whether both found the same neighbours in the same order
    contrast: float  # the nearest point's distance over the farthest's, on average


def index_trial(dimensions: int) -> IndexTrial:
    """Time the queries of a built KD-tree and of brute force, on uniform random points."""
    random = np.random.default_rng(dimensions)
    points, queries = random.random((POINTS, dimensions)), random.random((QUERIES, dimensions))
    tree, brute = KDTree(points), TunedSearch(points, "l2")
    brute.nearest(queries, K)  # like the tree, it is ready before the clock starts
    from_tree, tree_seconds = _timed(lambda: tree.query(queries, K)[1])
    from_brute, brute_seconds = _timed(lambda: brute.nearest(queries, K).indices)
    dists = cdist(queries[:20], points)
    contrast = np.mean(dists.min(axis=1) / dists.max(axis=1))
    return IndexTrial(tree_seconds, brute_seconds, np.array_equal(from_tree, from_brute), contrast)


def _timed(search: Callable[[], np.ndarray]) -> tuple[np.ndarray, float]:
    start = time.perf_counter()
    return search(), time.perf_counter() - start
