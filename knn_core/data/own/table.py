"""A table as a dataset."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from knn_core.data.dataset import Dataset
from knn_core.data.files import Source, read_bytes
from knn_core.data.own import limits
from knn_core.data.own.columns import Roles, assign_roles, find_column, guess_target
from knn_core.data.own.examples import Examples, are_bytes, as_dataset
from knn_core.data.own.footer import without_footer
from knn_core.data.own.numbers import check_numbers, is_missing, numeric_columns
from knn_core.data.own.sheet import read_sheet
from knn_core.data.own.text import listed
from knn_core.errors import InputError


def read_table(
    source: Source,
    target: str | int | None = None,
    *,
    test: Source | None = None,
    features: Sequence[str] | None = None,
    regression: bool | None = None,
    seed: int = 0,
) -> Dataset:
    """Read a CSV, TSV or Excel table. What is not given is inferred; see the result's `notes`."""
    hint = target if isinstance(target, str) else None
    table = Table(read_bytes(source, limits.MEGABYTES), hint)
    test_table = None if test is None else Table(read_bytes(test, limits.MEGABYTES), hint)
    examples = table.examples(table.roles(target, features), test_table)
    name = "table" if isinstance(source, bytes | bytearray) else Path(source).name
    data = as_dataset(examples, name, regression, seed)
    if data.notes:
        warnings.warn(" ".join(data.notes), stacklevel=2)
    return data


class Table:
    """A parsed file, from which examples can be made with any choice of target and features."""

    def __init__(self, content: bytes, target: str | None = None) -> None:
        sheet = without_footer(read_sheet(content, target))
        self.cells, self.has_header, self.notes = sheet.cells, sheet.has_header, sheet.notes
        self.numbers = numeric_columns(self.cells)

    def roles(
        self, target: str | int | None = None, features: Sequence[str] | None = None
    ) -> Roles:
        cells = self.cells
        name = guess_target(cells, self.numbers) if target is None else find_column(cells, target)
        chosen = None if features is None else {find_column(cells, f) for f in features}
        return assign_roles(cells, self.numbers, name, chosen)

    def examples(self, roles: Roles, test: "Table | None" = None) -> Examples:
        notes = [f"Left out column “{name}”: {why}." for name, why in roles.left_out.items()]
        if not roles.features:
            raise InputError(
                f"No column of numbers is left to measure distances on. {listed(notes)}"
            )
        examples = self._rows(roles, notes)
        if test is None:
            return examples
        if not self.has_header and test.cells.shape[1] != self.cells.shape[1]:
            raise InputError(
                f"The test file has {test.cells.shape[1]} columns, but the training file has "
                f"{self.cells.shape[1]}. Give both the same columns, the target included."
            )
        try:
            same = test.roles(roles.target, roles.features)
            ordered = [find_column(test.cells, name) for name in roles.features]
            if (same.target in test.numbers) != (roles.target in self.numbers):
                raise InputError(f"“{same.target}” is text in only one file. Use the same labels.")
            tested = test._rows(same._replace(features=ordered, are_pixels=roles.are_pixels), [])
        except InputError as error:
            raise InputError(f"In the test file: {error}") from None
        return examples.with_test(tested)

    def _rows(self, roles: Roles, notes: list[str]) -> Examples:
        """The complete rows. The notes name the others."""
        labels = self._labels(roles.target)
        complete, gaps = labels.notna().to_numpy(copy=True), []
        for name, column in {
            roles.target: labels,
            **{f: self.numbers[f] for f in roles.features},
        }.items():
            if column.dtype.kind != "i" and name != roles.target:
                check_numbers(self.cells[name], column)
            if column.hasnans:
                gaps.append(
                    f"“{name}” is empty in row {listed(column.index[column.isna()].tolist())}"
                )
                complete &= column.notna().to_numpy()
        if gaps:
            notes = [
                *notes,
                f"Left out {np.sum(~complete):,} of {len(complete):,} rows: {listed(gaps)}.",
            ]
        columns = [self.numbers[name].to_numpy() for name in roles.features]
        pixels = roles.are_pixels and all(are_bytes(column[complete]) for column in columns)
        X = np.empty((len(columns), complete.sum()), np.uint8 if pixels else np.float64)
        for row, column in zip(X, columns, strict=True):
            row[:] = column[complete]
        shape = (round(len(columns) ** 0.5),) * 2 if pixels else None
        return Examples(
            np.ascontiguousarray(X.T),
            labels[complete].to_numpy(),
            np.zeros(X.shape[1], bool),
            shape,
            roles.features,
            roles.target,
            self.notes + notes,
        )

    def _labels(self, target: str) -> pd.Series:
        cells, numbers = self.cells[target], self.numbers.get(target)
        if numbers is not None and cells.nunique() > 20:
            check_numbers(cells, numbers)
        if numbers is None or (numbers.isna() & ~is_missing(cells)).any():
            marked = cells.isin(["NA", "NULL", "null"])  # if it is common, "NA" is a name
            unknown = cells.str.lower().isin(["?", "n/a", "#n/a", "nan"])
            return cells.mask(unknown | (marked & (marked.mean() < 0.15)))
        check_numbers(cells, numbers)
        return numbers
