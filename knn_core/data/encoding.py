"""From a table's columns to rows of numbers: gaps are filled, and categories become one-hot."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_core import budget

LARGE = 20_000_000  # values; from here on they are kept as bytes, if they all are that
BLOCK_ROWS = 4096  # written at a time, so that they stay in the cache


class Column(NamedTuple):
    name: str
    values: np.ndarray  # numbers, or positions in `categories`, with NaN for a gap; or texts
    categories: Sequence[str] = ()  # in sorted order; none in a column of numbers
    unit: str = ""  # as the file writes it beside the numbers
    vector: str = ""  # the file's column of vectors that this is one place of

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind in "OU"

    @property
    def gaps(self) -> np.ndarray:
        return self.values == "" if self.is_text else np.isnan(self.values)


class Rule:
    """What the training rows say about one column."""

    def __init__(self, column: Column, rows: np.ndarray, like: Rule | None) -> None:
        self._column, self._rows = column, rows
        self.seen: list[int] = []  # the categories of these rows; none in a column of numbers
        if column.categories:
            self.seen = np.flatnonzero(self._counts()).tolist()
        # The categories that get a column of 0 and 1.
        self.listed: list[int] = sorted({*self.seen, *like.listed}) if like else self.seen

    @cached_property
    def fill(self) -> float:
        """Their median or, of categories, their commonest."""
        return float(self._counts().argmax() if self.seen else np.median(self._known()))

    def _known(self) -> np.ndarray:
        values = self._column.values[self._rows]
        known = values[~np.isnan(values)]
        return known if len(known) else np.zeros(1)  # then the column has no say

    def _counts(self) -> np.ndarray:
        return np.bincount(self._known().astype(np.intp))


class Encoding:
    """Fitted to some rows of the columns, it encodes any rows of them.

    A category that those rows lack is 0 in every column, so it is equally far from all others.
    With `like`, the encoding of more rows, a subsample or a fold keeps the same width.
    """

    def __init__(
        self, columns: Sequence[Column], rows: np.ndarray, like: Encoding | None = None
    ) -> None:
        self.rules: list[Rule] = [
            Rule(column, rows, like.rules[i] if like else None) for i, column in enumerate(columns)
        ]
        self.feature_names: list[str] = []
        sources: list[int] = []
        for number, (column, rule) in enumerate(zip(columns, self.rules, strict=True)):
            names = [f"{column.name} = {column.categories[code]}" for code in rule.listed]
            names = names or [column.name]
            self.feature_names += names
            sources += [number] * len(names)
        self.sources = np.array(sources)  # per feature, the column that it came from
        self.is_one_hot = np.array([bool(rule.seen) for rule in self.rules])[self.sources]

    def encode(self, columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
        is_large = len(columns[0].values) * len(self.sources) > LARGE
        dtype = np.dtype(np.uint8 if is_large and fit_in_bytes(columns) else np.float64)
        with budget.reserve(len(rows) * len(self.sources) * dtype.itemsize):
            X = np.zeros((len(rows), len(self.sources)), dtype)
            self._write(X, columns, rows)
        return X

    def _write(self, X: np.ndarray, columns: Sequence[Column], rows: np.ndarray) -> None:
        firsts = np.searchsorted(self.sources, range(len(columns)))  # each column's first feature
        for start in range(0, len(rows), BLOCK_ROWS):
            block = X[start : start + BLOCK_ROWS]
            for column, rule, first in zip(columns, self.rules, firsts, strict=True):
                values = column.values[rows[start : start + BLOCK_ROWS]]
                if (gaps := np.isnan(values)).any():
                    values[gaps] = rule.fill
                if rule.seen:
                    # A listed category that the training rows lack matches nothing.
                    codes = np.where(np.isin(rule.listed, rule.seen), rule.listed, np.nan)
                    block[:, first : first + len(codes)] = values[:, None] == codes
                else:
                    block[:, first] = values


def fit_in_bytes(columns: Sequence[Column]) -> bool:
    """Whether they are all categories, or whole numbers from 0 to 255 without a gap."""
    return all(column.categories or are_bytes(column.values) for column in columns)


def are_bytes(values: np.ndarray) -> bool:
    if not (values.size and values.min() >= 0 and values.max() <= 255):
        return False
    return values.dtype.kind != "f" or np.array_equal(values, values.astype(np.uint8))


def needs_fitting(columns: Sequence[Column]) -> bool:
    """Whether the choice of training rows changes how they are encoded."""
    return any(column.categories or np.isnan(column.values).any() for column in columns)
