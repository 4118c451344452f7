"""A dataset as the classifier sees it: through a choice of features and a metric."""

import numpy as np

from knn_core.dataset import Dataset
from knn_core.features import Features, transformed
from knn_core.neighbours import Neighbours
from knn_core.progress import Progress, silent
from knn_core.search.index import Index


class Space:
    """The training and test rows turned into features, ready to be searched with any metric."""

    def __init__(self, data: Dataset, features: Features, progress: Progress = silent) -> None:
        self.transform = features.fit(data)
        self.data = transformed(data, self.transform, progress)

    def search(
        self, queries: np.ndarray, k: int, metric: str, progress: Progress = silent
    ) -> Neighbours:
        """The neighbours of rows that are features already, such as `self.data.X_test`."""
        return Index(self.data.X_train, metric).nearest(queries, k, progress)

    def usual_reach(self, metric: str) -> float:
        """The distance within which 99% of real test rows have their nearest training row."""
        return float(np.quantile(self.search(self.data.X_test[:1000], 1, metric).distances, 0.99))

    def search_raw(self, row: np.ndarray, k: int, metric: str) -> Neighbours:
        """The neighbours of one new row of raw values."""
        return self.search(self.transform(row[None]), k, metric)
