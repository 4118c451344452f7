"""Where the playground's points come from: a shape, a noisy curve, or two columns of a table."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from threading import Condition
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from knn_core.data.dataset import Dataset
from knn_core.features.extractors import EXTRACTORS
from knn_core.teaching import plane, toy
from knn_core.teaching.bayes import Bayes
from knn_core.teaching.regions import Span
from knn_ui.views.chart import extent
from knn_ui.views.view import Settings, link_name

PLANE = (-toy.REACH, toy.REACH)
FIRST_QUERY = (-0.7, -0.1)  # on the first moons, its neighbours disagree
STEPS_ACROSS = 250  # at least; a dragged place is rounded to a power of ten that gives so many

_bayes = cached(LRUCache(32), condition=Condition())(Bayes)  # it is the same for every seed


class Points(NamedTuple):
    """The points before anyone has touched them."""

    data: Dataset
    span: Span
    query: tuple[float, float]  # where it stands at first
    caption: str
    features: str = "raw"
    bayes: Bayes | None = None  # of generated classes
    has_true_curve: bool = False


@dataclass(frozen=True)
class PointSource(ABC):
    @property
    @abstractmethod
    def settings(self) -> Settings:
        """Its part of the link."""

    @abstractmethod
    def make(self) -> Points: ...


@dataclass(frozen=True)
class NoisyCurve(PointSource):
    count: int
    noise: float
    seed: int

    @property
    def settings(self) -> Settings:
        return {"task": "amounts", "points": self.count, "noise": self.noise, "seed": self.seed}

    def make(self) -> Points:
        data = toy.noisy_curve(self.count, self.noise, self.seed)
        span = PLANE, extent(np.r_[data.y_train, PLANE])
        caption = f"A noisy curve · {self.count} points, noise {self.noise:g}, seed {self.seed}"
        return Points(data, span, FIRST_QUERY, caption, has_true_curve=True)


@dataclass(frozen=True)
class Shapes(PointSource):
    shape: str
    classes: int
    count: int
    noise: float
    seed: int

    @property
    def settings(self) -> Settings:
        drawn = {"points": self.count, "noise": self.noise, "seed": self.seed}
        return {"shape": self.shape, "classes": self.classes, **drawn}

    def make(self) -> Points:
        data = toy.points(self.shape, self.count, self.classes, self.noise, self.seed)
        caption = (
            f"{self.shape.title()} · {self.count} points, noise {self.noise:g}, seed {self.seed}"
        )
        bayes = _bayes(self.shape, self.classes, self.noise)
        return Points(data, (PLANE, PLANE), FIRST_QUERY, caption, bayes=bayes)


@dataclass(frozen=True)
class TableColumns(PointSource):
    table: Dataset
    columns: tuple[int, ...]  # two for classes, or one for an amount
    features: str

    @property
    def settings(self) -> Settings:
        names = (self.table.feature_names[column] for column in self.columns)
        return {
            "task": "table",
            "table": link_name(self.table),
            **dict(zip(("x_column", "y_column"), names, strict=False)),
            "column_scale": None if self.table.is_regression else self.features,
        }

    def make(self) -> Points:
        data = plane.from_table(self.table, self.columns)
        at = plane.places(data)
        span = extent(at[:, 0]), extent(at[:, 1])
        used, total = len(at), len(self.table.X_train)
        rows = f"{used} of {total:,}" if used < total else f"{used}"
        parts = [data.name, f"{rows} training / {len(data.X_test):,} test"]
        if not data.is_regression:
            parts.append(EXTRACTORS[self.features].title)
        return Points(data, span, _between_classes(data, span), " · ".join(parts), self.features)


def digits_of(ends: tuple[float, float]) -> int:
    """To how many decimals a place on this axis is rounded; negative for tens and above."""
    return -math.floor(math.log10((ends[1] - ends[0]) / STEPS_ACROSS))


def _between_classes(data: Dataset, span: Span) -> tuple[float, float]:
    """Where neighbours are likely to disagree: halfway between two classes, in round numbers."""
    at = plane.places(data)
    if data.is_regression:
        middle = np.median(at, axis=0)
    else:
        means = [at[data.y_train == label].mean(axis=0) for label in np.unique(data.y_train)[:2]]
        middle = np.mean(means, axis=0)
    x, y = middle.tolist()
    return round(x, digits_of(span[0])), round(y, digits_of(span[1]))
