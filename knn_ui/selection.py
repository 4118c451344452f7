"""One choice of dataset, rows, features and metric, and what is computed from it.

dataset -> subsample -> features -> neighbour table -> scores. Each step is cached under the small
values that determine it, so moving k or changing the weights never searches again.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.features.kinds import KINDS, Features
from knn_core.knn import evaluation
from knn_core.knn.distances import METRICS
from knn_core.knn.neighbours import Neighbours
from knn_core.progress import Progress, part
from knn_core.space import Space
from knn_ui.cache import POLL_SECONDS, Cache
from knn_ui.frame import progress_bar
from knn_ui.visitor import private_cache

Result = TypeVar("Result")
LARGEST_K = 100
HEAVY_VALUES = 20_000_000
_heavy_jobs = threading.Semaphore(2)  # at once; each may hold a copy of a large dataset


@dataclass(frozen=True)
class Selection:
    title: str
    identity: Hashable  # of the whole dataset
    whole: Dataset
    cache: Cache
    n_train: int
    n_test: int
    seed: int | None
    features: Features
    metric: str
    weights: str

    @property
    def largest_k(self) -> int:
        return min(LARGEST_K, self.n_train)

    def describe(self) -> str:
        rows = "first rows" if self.seed is None else f"seed {self.seed}"
        count = f" ({self.features.components})" if self.features.name == "pca" else ""
        return (
            f"{self.title} · {self.n_train:,} training / {self.n_test:,} test, {rows} · "
            f"{KINDS[self.features.name].title}{count} · {METRICS[self.metric].title}"
        )

    @cached_property
    def data(self) -> Dataset:
        def draw(_: Progress | None = None) -> Dataset:
            return self.whole.subsample(self.n_train, self.n_test, self.seed)

        # The first rows are a view, which takes no time or memory.
        return draw() if self.seed is None else self._job(self.rows, "Drawing rows", draw)

    def derive(
        self,
        key: Hashable,
        label: str,
        work: Callable[[Space, Progress], Result],
        private: bool = False,
    ) -> Result:
        """A cached result of the rows as features. `key` holds whatever else it depends on."""
        data, raw = self.data, self.features.name == "raw"

        def with_space(progress: Progress) -> Result:
            if raw:
                return work(Space(data, self.features), progress)
            space = self.cache.get(
                (self.rows, self.features),
                lambda step: Space(data, self.features, step),
                part(progress, 0, 0.6),
            )
            return work(space, part(progress, 0.6, 1))

        return self._job((self.rows, self.features, key), label, with_space, private)

    def neighbours(
        self, rows: range | None = None, training: bool = False, extra: int = 0
    ) -> Neighbours:
        """The neighbour table of the test rows or the training rows, or of a range of them."""

        def search(space: Space, progress: Progress) -> Neighbours:
            X = space.data.X_train if training else space.data.X_test
            queries = X if rows is None else X[rows.start : rows.stop]
            return space.search(
                queries, min(LARGEST_K + extra, self.n_train), self.metric, progress
            )

        return self.derive(("table", self.metric, rows, training, extra), "Searching", search)

    def scores(self, training: bool = False) -> np.ndarray:
        """The score for each k."""
        key, data = (
            (self.rows, self.features, "scores", self.metric, self.weights, training),
            self.data,
        )
        table = self.neighbours(training=training)
        truth = data.y_train if training else data.y_test
        return self._job(
            key, "Voting", lambda _: evaluation.scores(data, table, truth, self.weights)
        )

    def fold_scores(self, folds: int) -> tuple[np.ndarray, np.ndarray]:
        """For each k, the mean score and each fold's own (none for leave-one-out)."""
        key, data = (self.rows, self.features, "folds", self.metric, folds), self.data
        k = min(LARGEST_K, evaluation.largest_k(self.n_train, folds))

        def score(progress: Progress) -> tuple[np.ndarray, np.ndarray]:
            table = self.cache.get(
                key,
                lambda step: evaluation.held_out_neighbours(
                    data, folds, k, self.metric, self.features, step
                ),
                progress,
            )
            by_fold = evaluation.fold_scores(data, table, folds, self.weights)
            shown = by_fold[:, : folds if folds <= 10 else 0].copy()
            return evaluation.mean_of_folds(data, by_fold), shown

        return self._job((key, self.weights), "Cross-validating", score)

    @property
    def rows(self) -> Hashable:
        """Identifies the subsample."""
        return self.identity, self.n_train, self.n_test, self.seed

    def _job(
        self, key: Hashable, label: str, work: Callable[[Progress], Result], private: bool = False
    ) -> Result:
        cache = private_cache() if private else self.cache
        heavy = not private and self.n_train * self.whole.X_train.shape[1] > HEAVY_VALUES
        with progress_bar(label) as progress:
            while heavy and key not in cache:
                if _heavy_jobs.acquire(timeout=POLL_SECONDS):
                    try:
                        return cache.get(key, work, progress)
                    finally:
                        _heavy_jobs.release()
                progress(0)
            return cache.get(key, work, progress)
