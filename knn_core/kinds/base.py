"""What every kind of data can say about a dataset."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.records import Queries


class Kind(ABC):
    usual_features: ClassVar[str]

    def __init__(self, data: Dataset) -> None:
        self.data = data

    @property
    @abstractmethod
    def features(self) -> list[str]:
        """The names of the features that apply."""

    @property
    def compared_features(self) -> list[str]:
        """Those that are worth a curve each, where features are compared."""
        return self.features

    @property
    def contrasted_features(self) -> list[str]:
        """Those whose neighbours differ at a glance, and are shown row above row."""
        return []

    @property
    def usual_share(self) -> float:
        """Of the rows, that a page starts with."""
        return 1

    @abstractmethod
    def read_queries(self, source: Any) -> Queries:
        """New rows, from whatever `Experiment.predict` takes."""

    @abstractmethod
    def encode(self, queries: Queries) -> np.ndarray:
        """New rows as raw values, like `data.X_test`."""
