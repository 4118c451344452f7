"""From cells to features, in a training file and in the files that must match it."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from knn_core import budget
from knn_core.data.encoding import Column
from knn_core.data.files import ReadOptions, Source
from knn_core.data.own import categories, limits, texts
from knn_core.data.own.cells import GAPS, Cells
from knn_core.data.own.grid import Grid
from knn_core.data.own.numerals import vector
from knn_core.data.records import Records
from knn_core.data.spelling import folded, listed, quoted
from knn_core.errors import LARGEST_VALUE, InputError

SHOWN_LETTERS = 30  # of a cell that a message names


def find_column(grid: Grid, wanted: str | int) -> str:
    """By name or by position."""
    if isinstance(wanted, int | np.integer) and -len(grid.columns) <= wanted < len(grid.columns):
        return str(grid.cells.columns[wanted])
    if column := grid.find(str(wanted)):
        return column.name
    raise InputError(
        f"There is no column “{wanted}”. Choose one of: {listed(list(grid.columns), 12)}."
    )


def feature(column: Cells, role: str, match_case: bool | None, notes: list[str]) -> list[Column]:
    """What a column with one of the measured roles gives to distances."""
    if role == "vector":
        return _vector_parts(column, notes)
    if role == "text":
        return [texts.as_column(column.name, column.series)]
    if role == "number":
        return [Column(column.name, numbers_of(column, notes), unit=column.unit)]
    return [_coded(column.name, categories.merged(column, match_case, notes))]


def numbers_of(column: Cells, notes: list[str]) -> np.ndarray:
    """An odd cell is named and counts as a gap. A column that is largely text is refused."""
    is_odd = column.is_odd
    if is_odd.any():
        what = f"number in “{column.unit}”" if column.unit else "number"
        cells = _named_cells(column, is_odd)
        has_mixed_units = len(column.units) > 1 and not column.is_numeric
        if is_odd.sum() > len(column.known) or has_mixed_units:
            raise InputError(
                f"“{column.name}” needs a {what} in every cell, but has {cells}. "
                "Correct or empty such cells, or give the column another role."
            )
        notes.append(f"In “{column.name}”, what is no {what} counts as a gap: {cells}.")
    return column.numbers


def _vector_parts(column: Cells, notes: list[str], length: int = 0) -> list[Column]:
    """A column of numbers for each place in the vectors, which have the commonest length."""
    if not length:
        lengths = Counter(len(vector(cell)) for cell in column.series.dropna().head(100))
        length = max(lengths, key=lambda n: (n > 0, lengths[n]), default=0)
    limits.check_shape(len(column.series), length)
    with budget.reserve(8 * length * len(column.series)):
        parts = np.full((length, len(column.series)), np.nan)
        is_odd = np.zeros(len(column.series), bool)
        for row, cell in enumerate(column.series):
            numbers = vector(cell)
            if len(numbers) == length > 0 and not np.any(abs(numbers) > LARGEST_VALUE):
                parts[:, row] = numbers
            else:
                is_odd[row] = not (pd.isna(cell) is True or str(cell).strip() in GAPS)
    cells = _named_cells(column, is_odd)
    if not length or is_odd.mean() > 0.5:
        raise InputError(
            f"“{column.name}” needs {length or 'some'} numbers in brackets in every cell, but has "
            f"{cells}. Correct such cells, or give the column another role."
        )
    if is_odd.any():
        notes.append(f"In “{column.name}”, what is not {length} numbers counts as a gap: {cells}.")
    return [Column(f"{column.name}[{i}]", part, vector=column.name) for i, part in enumerate(parts)]


def _named_cells(column: Cells, chosen: np.ndarray) -> str:
    cells = column.series[chosen].items()
    return listed([f"“{str(cell)[:SHOWN_LETTERS]}” (row {row})" for row, cell in cells], 4)


def _coded(name: str, text: pd.Categorical) -> Column:
    codes = np.where(text.codes < 0, np.nan, text.codes).astype(np.float32)
    return Column(name, codes, list(text.categories))


def read_like(
    records: Records, source: Source | pd.DataFrame, options: ReadOptions | None = None
) -> Grid:
    """Another file with the columns of these records. It may lack the target."""
    return Grid(source, options or ReadOptions(), like=records)


def matched(records: Records, grid: Grid) -> Records:
    """The grid's rows, with the features of these records. Columns are matched by name."""
    notes, columns, missing = list(grid.notes), [], []
    match_case = records.options.match_case if records.options else None
    for name, group in groupby(records.columns, key=lambda column: column.vector or column.name):
        parts = list(group)
        if parts[0].vector and (whole := grid.find(name)):
            columns += _vector_parts(whole, notes, len(parts))
        elif all(found := [grid.find(part.name) for part in parts]):
            for like, cells in zip(parts, filter(None, found), strict=True):
                columns.append(_like(like, cells, match_case, notes))
        else:
            missing.append(name)
    if missing:
        raise InputError(
            f"There is no column {quoted(missing)}. Add it, or leave it out of the training "
            f"table too. The file has: {listed(list(grid.columns), 12)}."
        )
    is_empty = np.ones(len(grid.cells), bool)
    for column in columns:
        is_empty &= column.gaps
    if is_empty.any():
        rows = listed(grid.cells.index[is_empty].tolist())
        result = texts.NO_MEANING if columns[0].is_text else "taken as a typical row"
        notes.append(f"Nothing to measure, so {result}: row {rows}.")
    naming = grid.find(records.name_columns[0]) if records.name_columns else None
    names = naming.series.array if naming else ()
    return replace(records, names=names, cells=grid.cells, columns=columns, notes=notes)


def _like(like: Column, column: Cells, match_case: bool | None, notes: list[str]) -> Column:
    if like.is_text:
        return texts.as_column(like.name, column.series)
    if not like.categories:
        if like.unit and column.unit and like.unit != column.unit:
            raise InputError(
                f"“{column.name}” is in “{column.unit}”, but the training table has it in "
                f"“{like.unit}”. Give both in one unit."
            )
        return like._replace(values=numbers_of(column, notes))
    as_typed = Cells(column.series, column.decimal, categories=like.categories).text
    text = categories.matched(as_typed, like.categories, match_case)
    if new := list(text.categories[len(like.categories) :]):
        notes.append(
            f"In “{like.name}”, no training row has {quoted(new)}, so it matches none of "
            f"{quoted(like.categories, 4)}."
        )
    return _coded(like.name, text)


def joined(first: Records, second: Records) -> Records:
    """`second` comes from `matched`, so its categories start with those of `first`."""
    assert first.cells is not None and second.cells is not None
    names = [*first.names, *(second.names if len(second.names) else [""] * len(second.cells))]
    own = {folded(name): name for name in first.cells.columns}
    cells = second.cells.rename(columns=lambda n: n if n in first.cells else own.get(folded(n), n))
    return replace(
        first,
        names=names if len(first.names) else (),
        cells=pd.concat([first.cells, cells]),
        columns=[
            b._replace(values=np.concatenate([a.values, b.values]))
            for a, b in zip(first.columns, second.columns, strict=True)
        ],
    )


def rows_of(records: Records, rows: np.ndarray) -> Records:
    assert records.cells is not None
    return replace(
        records,
        names=[records.names[row] for row in rows] if len(records.names) else (),
        cells=records.cells.iloc[rows],
        columns=[column._replace(values=column.values[rows]) for column in records.columns],
    )
