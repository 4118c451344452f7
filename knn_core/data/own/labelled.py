"""A table's rows with their labels, on the way to a dataset."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_core import budget
from knn_core.data.encoding import are_bytes
from knn_core.data.own import categories, texts, values
from knn_core.data.own.assembly import Examples, is_square, square_shape
from knn_core.data.own.cells import Cells
from knn_core.data.own.grid import Grid
from knn_core.data.records import Queries, Records
from knn_core.data.spelling import folded, listed
from knn_core.errors import InputError

COMMON = 0.2  # labels are seldom missing from so large a share of the rows
PIXEL_NAME = re.compile(r"(column |pixel|pix|px|p)?[ _]?\d+([x_]\d+)?", re.IGNORECASE)


class Labelled(NamedTuple):
    records: Records
    labels: pd.Series  # amounts or a categorical, with NaN where a row has none
    is_test: np.ndarray
    unlabelled: Queries | None = None

    def with_test(self, grid: Grid, notes: list[str]) -> Labelled:
        """A test file without the target, as Kaggle's are, is kept for predicting."""
        tested, targets = values.matched(self.records, grid), self.records.targets
        parts = [column for name in targets if (column := grid.find(name))]
        if len(parts) < len(targets) or not len(parts[0].counts):
            notes += [f"Test file: {note}" for note in tested.notes]
            notes.append(
                f"The test file has no “{targets[0]}”, so it can be predicted but not scored. "
                "A quarter of the training file is the test set."
            )
            return self._replace(unlabelled=Queries(tested))
        own = list(tested.notes)
        labels = self._joined(parts, own)
        notes += [f"Test file: {note}" for note in own]
        is_test = np.arange(len(labels)) >= len(self.labels)
        return Labelled(values.joined(self.records, tested), labels, is_test)

    def _joined(self, parts: Sequence[Cells], notes: list[str]) -> pd.Series:
        """A test file's labels after the training file's, and in its spelling."""
        if self.labels.dtype.kind == "f":
            return pd.concat([self.labels, labels_of(parts, True, None, notes)], ignore_index=True)
        known = list(self.labels.cat.categories)
        parts = [Cells(part.series, part.decimal, categories=known) for part in parts]
        own = labels_of(parts, False, True, notes).array
        match_case = self.records.options.match_case if self.records.options else None
        text = categories.matched(own, known, match_case)
        if not np.isin(text.codes, range(len(known))).any():
            raise InputError(
                f"None of its classes ({listed(list(own.categories))}) is in the training file "
                f"({listed(known)}). Use the same labels."
            )
        codes = np.concatenate([self.labels.cat.codes, text.codes])
        return pd.Series(pd.Categorical.from_codes(codes, text.categories))

    def without_gaps(self, notes: list[str]) -> Labelled:
        """Rows without a label are kept for predicting too."""
        if not self.labels.hasnans:
            return self
        rows, gaps = np.flatnonzero(self.labels.notna()), np.flatnonzero(self.labels.isna())
        without = values.rows_of(self.records, gaps)
        assert without.cells is not None
        notes.append(
            f"Left out {len(gaps):,} of {len(self.labels):,} rows, without "
            f"“{self.records.targets[0]}”: row {listed(without.cells.index.tolist())}."
        )
        records, unlabelled = (
            values.rows_of(self.records, rows),
            self.unlabelled or Queries(without),
        )
        return Labelled(records, self.labels[rows], self.is_test[rows], unlabelled)

    def without_empty_texts(self, notes: list[str]) -> Labelled:
        if not self.records.columns[0].is_text:
            return self
        has_text = texts.joined(self.records.columns) != ""
        assert self.records.cells is not None
        if empty := self.records.cells.index[~has_text].tolist():
            notes.append(f"Left out row {listed(empty)}: no text.")
        rows = np.flatnonzero(has_text)
        records = values.rows_of(self.records, rows)
        return Labelled(records, self.labels.iloc[rows], self.is_test[rows], self.unlabelled)

    def examples(self, target: str, notes: list[str]) -> Examples:
        records, labels, is_test, unlabelled = self
        X, shape = np.empty((len(labels), 0)), None
        names, pixels = [c.name for c in records.columns], [c.values for c in records.columns]
        if records.columns[0].is_text:
            X = texts.joined(records.columns)
        elif not any(c.categories for c in records.columns) and are_pixels(names, pixels):
            with budget.reserve(2 * len(labels) * len(pixels)):
                X = np.ascontiguousarray(np.stack(pixels, dtype=np.uint8, casting="unsafe").T)
            shape, records = square_shape(X), records.without_values()
        y = labels.to_numpy() if labels.dtype.kind == "f" else labels.array
        return Examples(X, y, is_test, shape, [], target, notes, records, unlabelled)


def labels_of(
    parts: Sequence[Cells], regression: bool, match_case: bool | None, notes: list[str]
) -> pd.Series:
    """Amounts, or classes as typed. Several parts are the one-hot columns of one target."""
    column = parts[0]
    if len(parts) > 1:
        ones = np.column_stack([part.numbers for part in parts])
        names = [part.name for part in parts]
        if column.name.startswith("column "):
            names = [str(position) for position in range(len(parts))]
        codes = np.where(ones.sum(axis=1) == 1, ones.argmax(axis=1), -1)
        return pd.Series(pd.Categorical.from_codes(codes, names))
    if regression:
        if not len(column.known):
            raise InputError(f"“{column.name}” is text. Choose numbers to predict an amount.")
        return pd.Series(values.numbers_of(column, notes), dtype=float)
    spelt = set(map(folded, column.text.categories))
    if not (column.is_numeric or column.categories or spelt <= set(categories.TRUTH)):
        count = (column.series == "NA").sum()
        if "na" not in spelt and count >= max(column.counts.min(), COMMON * len(column.series)):
            notes.append(f"“NA” is so common in “{column.name}” that it counts as a class.")
            column = Cells(column.series, column.decimal, categories=["NA"])
    return pd.Series(categories.merged(column, match_case, notes))


def are_pixels(names: Sequence[str], columns: Iterable[np.ndarray]) -> bool:
    """Whether 64, 784, … unnamed or numbered columns all hold bytes."""
    are_named_so = is_square(len(names)) and all(map(PIXEL_NAME.fullmatch, names))
    return are_named_so and all(map(are_bytes, columns))
