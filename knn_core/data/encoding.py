"""From a table's columns to rows of numbers: gaps are filled, and categories become one-hot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

BLOCK_ROWS = 2048  # turned from columns into rows at a time, so that they stay in the cache


class Column(NamedTuple):
    name: str
    values: np.ndarray  # numbers, or positions in `categories`; NaN marks a gap
    categories: Sequence[str] = ()  # in sorted order; none in a column of numbers


class Rule(NamedTuple):
    """What the training rows say about one column."""

    fill: float  # their median or, of categories, their commonest
    seen: np.ndarray | None  # their categories, each of which gets a column of 0 and 1


class Encoding:
    """Fitted to some rows of the columns, it encodes any rows of them.

    A category that those rows lack is 0 in every column, so it is equally far from all others.
    """

    def __init__(self, columns: Sequence[Column], rows: np.ndarray) -> None:
        self.rules = [_rule(column, rows) for column in columns]
        self.feature_names: list[str] = []
        sources: list[int] = []
        for number, (column, rule) in enumerate(zip(columns, self.rules, strict=True)):
            if rule.seen is None:
                names = [column.name]
            else:
                names = [f"{column.name} = {column.categories[code]}" for code in rule.seen]
            self.feature_names += names
            sources += [number] * len(names)
        self.sources = np.array(sources)  # per feature, the column that it came from
        self.is_one_hot = np.array([rule.seen is not None for rule in self.rules])[self.sources]

    def encode(self, columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
        X = np.empty((len(rows), len(self.sources)))
        for start in range(0, len(rows), BLOCK_ROWS):
            block = rows[start : start + BLOCK_ROWS]
            features = []
            for column, (fill, seen) in zip(columns, self.rules, strict=True):
                values = column.values[block]
                values = np.where(np.isnan(values), fill, values)
                features.append(values if seen is None else values == seen[:, None])
            X[start : start + BLOCK_ROWS] = np.vstack(features).T
        return X


def needs_fitting(columns: Sequence[Column]) -> bool:
    """Whether the choice of training rows changes how they are encoded."""
    return any(column.categories or np.isnan(column.values).any() for column in columns)


def _rule(column: Column, rows: np.ndarray) -> Rule:
    values = column.values[rows]
    known = values[~np.isnan(values)]
    if not len(known):
        known = np.zeros(1)  # every training row gets the same value, so the column has no say
    if not column.categories:
        return Rule(float(np.median(known)), None)
    counts = np.bincount(known.astype(np.intp))
    return Rule(float(counts.argmax()), np.flatnonzero(counts))
