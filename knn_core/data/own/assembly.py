"""Rows with their labels, whichever kind of file they came from, and the dataset made of them."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from knn_core import budget
from knn_core.data.dataset import Dataset, arrives_sorted, split_rows, stratified_order
from knn_core.data.encoding import are_bytes, needs_fitting
from knn_core.data.own import limits
from knn_core.data.own.target import is_amount
from knn_core.data.paper import is_writing
from knn_core.data.records import Queries, Records
from knn_core.data.spelling import folded, listed, tidy
from knn_core.errors import InputError

TEST_SHARE = 0.25
FEWEST_PIXELS = 64  # 8 by 8; a table of 16 or 49 measurements is no image


@dataclass(frozen=True, eq=False)
class Examples:
    X: np.ndarray  # of width 0 for a table, whose rows are encoded from `records` after the split
    labels: np.ndarray  # numbers or text
    is_test: np.ndarray  # all False if the file brings no split of its own
    image_shape: tuple[int, ...] | None = None
    feature_names: list[str] = field(default_factory=list)
    target_name: str = "class"
    notes: list[str] = field(default_factory=list)
    records: Records | None = None  # one entry per row of X
    unlabelled: Queries | None = None
    reading: dict[str, object] = field(default_factory=dict)  # see `Dataset`

    @property
    def kind(self) -> str:
        """Of the file that they came from, if it was no table."""
        if self.X.ndim == 1:
            return "texts"
        return "images" if self.records else "arrays"

    def with_test(self, test: Examples) -> Examples:
        if (self.X.shape[1], self.image_shape) != (test.X.shape[1], test.image_shape):
            raise InputError(
                f"The test file has {test.X.shape[1]} values per row, but the training file has "
                f"{self.X.shape[1]}. Give both the same columns or image size."
            )
        kept = slice(np.count_nonzero(~self.is_test))  # the file's own test rows come last
        with budget.reserve(self.X.nbytes + test.X.nbytes):
            X = np.vstack([self.X[kept], test.X])
        return replace(
            self,
            X=X,
            labels=np.concatenate([self.labels[kept], test.labels]),
            is_test=np.arange(kept.stop + len(test.X)) >= kept.stop,
            notes=self.notes + [f"Test file: {note}" for note in test.notes],
            reading={"test": "test.npz"},
        )


def as_dataset(examples: Examples, name: str, regression: bool | None, seed: int) -> Dataset:
    X, labels, notes = examples.X, examples.labels, list(examples.notes)
    if len(X) < 4 or np.count_nonzero(~examples.is_test) < 2:
        raise InputError(f"Only {len(X)} usable rows were found; 4 are needed. {' '.join(notes)}")
    if regression is None:
        regression = labels.dtype.kind in "iuf" and is_amount(labels, examples.target_name)[0]
    if regression and labels.dtype.kind not in "iuf":
        raise InputError(f"“{examples.target_name}” is text. Choose numbers to predict an amount.")
    y, names = (labels.astype(np.float64), []) if regression else _classes(examples)

    train, test = np.flatnonzero(~examples.is_test), np.flatnonzero(examples.is_test)
    if len(test):
        train, test = (
            rows[stratified_order(y[rows], seed, regression)]
            if arrives_sorted(y[rows], regression)
            else rows
            for rows in (train, test)
        )
    else:
        train, test = split_rows(y, TEST_SHARE, seed, regression)
    if not regression:
        counts = np.bincount(y[train], minlength=len(names))
        for count, what in (
            (0, "No training row, so never predicted"),
            (1, "Only one training row"),
        ):
            if rare := [f"“{names[label]}”" for label in np.flatnonzero(counts == count)]:
                notes.append(f"{what}: class {listed(rare)}.")

    pixel_max, style = _image_kind(X, examples.image_shape, names)
    with budget.reserve(X.nbytes):
        X_train, X_test = X[train], X[test]
    data = Dataset(
        name,
        X_train,
        y[train],
        X_test,
        y[test],
        names,
        examples.image_shape,
        pixel_max,
        style,
        [] if examples.image_shape else examples.feature_names,
        examples.target_name,
        notes,
        records=examples.records,
        origin_train=train,
        origin_test=test,
        unlabelled=examples.unlabelled,
        reading=examples.reading | ({"seed": seed} if seed else {}),
    )
    if X.size or not examples.records:
        return data
    columns = examples.records.columns
    width = sum(len(column.categories) or 1 for column in columns)
    remedy = "Leave out the columns with most categories"
    limits.check_limit(width, limits.COLUMNS, "columns and categories", remedy)
    limits.check_limit(width * len(X), limits.CELLS, "cells with its categories spread out", remedy)
    data = data.encoded()
    return data if needs_fitting(columns) else replace(data, encoding=None)


def square_shape(X: np.ndarray) -> tuple[int, int] | None:
    """The images' shape, if the rows could be the pixels of square grey images."""
    side = math.isqrt(X.shape[1])
    return (side, side) if is_square(X.shape[1]) and are_bytes(X) else None


def is_square(pixels: int) -> bool:
    return pixels >= FEWEST_PIXELS and math.isqrt(pixels) ** 2 == pixels


def _classes(examples: Examples) -> tuple[np.ndarray, list[str]]:
    y, values = pd.factorize(examples.labels, sort=True)
    names, target = [tidy(value) for value in values.tolist()], f"“{examples.target_name}”"
    limits.check_limit(len(names), limits.CLASSES, f"classes in {target}", "Choose another target")
    if len(names) == 1:
        raise InputError(
            f"Every row has the same class, “{names[0]}”, in {target}. "
            "Choose another target or add a second class."
        )
    if len(names) == len(y):
        raise InputError(f"Every row has a class of its own in {target}. Choose another target.")
    if examples.records and examples.records.columns:  # a table has settled its spellings
        return y, names
    spellings: dict[str, str] = {}
    for name in names:
        if len(name) > 2 and (other := spellings.setdefault(folded(name), name)) != name:
            raise InputError(
                f"{target} has both “{other}” and “{name}”. "
                "Spell one class in one way, or give two classes clearly different names."
            )
    return y, names


def _image_kind(
    X: np.ndarray, shape: tuple[int, ...] | None, names: list[str]
) -> tuple[int, Literal["optdigits", "mnist"] | None]:
    """The brightest value, and whether the images are digits in a known frame."""
    digits = names == list("0123456789")
    if shape == (8, 8) and X.max() <= 16:
        return 16, "optdigits" if digits else None
    brightest = max(1, int(X.max())) if shape and X.max() <= 16 else 255
    return brightest, "mnist" if shape and digits and is_writing(X, shape) else None
