"""From cells to features, in a training file and in the files that must match it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from knn_core.data.encoding import Column
from knn_core.data.files import Source
from knn_core.data.own.cells import Cells
from knn_core.data.own.grid import Grid
from knn_core.data.own.options import ReadOptions
from knn_core.data.own.spelling import folded, listed
from knn_core.data.records import Records
from knn_core.errors import LARGEST_VALUE, InputError


def find_column(sheet: Grid, wanted: str | int) -> str:
    """By name or by position."""
    names = list(sheet.columns)
    if isinstance(wanted, int | np.integer) and -len(names) <= wanted < len(names):
        return names[wanted]
    if column := sheet.find(str(wanted)):
        return column.name
    raise InputError(f"There is no column “{wanted}”. Choose one of: {listed(names, 12)}.")


def numbers_of(column: Cells) -> np.ndarray:
    """Refuses a cell that is neither a usable number nor a gap."""
    numbers = column.numbers
    wrong = column.is_word | (abs(numbers) > LARGEST_VALUE)
    if wrong.any():
        row = wrong.argmax()
        raise InputError(
            f"Row {column.series.index[row]}, column “{column.name}” has "
            f"“{column.series.iloc[row]}”, which is not a usable number. Correct or empty that "
            "cell, or give the column another role."
        )
    return numbers


def feature(column: Cells, kind: str, notes: list[str]) -> Column:
    if kind == "number":
        return Column(column.name, numbers_of(column))
    text = column.text
    commonest_first = text.categories[np.argsort(-column.counts, kind="stable")]
    spellings: dict[str, str] = {}
    for name in commonest_first:
        if (usual := spellings.setdefault(_spelling(name), name)) != name:
            notes.append(f"In “{column.name}”, “{name}” counts as “{usual}”.")
    kept = set(spellings.values())
    return Column(column.name, *codes_of(text, [name for name in text.categories if name in kept]))


def read_like(
    records: Records, source: Source | pd.DataFrame, options: ReadOptions | None = None
) -> Grid:
    """Another file with the columns of these records. It may lack the target."""
    assert records.cells is not None
    names, options = list(records.cells.columns), options or ReadOptions()
    if not all(name.startswith("column ") for name in names):
        return Grid(source, options, names, usual_decimal=records.decimal)
    if options.header_row is None and all(column.categories for column in records.columns):
        options = options._replace(header_row=0)  # among words alone, one row looks like a header
    sheet = Grid(source, options, usual_decimal=records.decimal)
    if sheet.has_header and all(column.name in sheet.columns for column in records.columns):
        return sheet
    for own in (names, [name for name in names if name not in records.targets]):
        if len(own) == len(sheet.columns):
            sheet.cells.columns = own
            del sheet.columns  # they are made anew, under these names
            return sheet
    raise InputError(
        f"The file has {len(sheet.columns)} columns, but the training file has {len(names)}, with "
        "no names. Give both the same columns, with or without the target."
    )


def matched(records: Records, sheet: Grid) -> Records:
    """The sheet's rows, with the features of these records. Columns are matched by name."""
    found = [sheet.find(column.name) for column in records.columns]
    if missing := [f"“{c.name}”" for c, f in zip(records.columns, found, strict=True) if not f]:
        raise InputError(
            f"There is no column {listed(missing)}. Add it, or leave it out of the training "
            f"table too. The file has: {listed(list(sheet.columns), 12)}."
        )
    columns = [
        Column(like.name, *codes_of(cells.among(like.categories), like.categories))
        if like.categories
        else Column(like.name, numbers_of(cells))
        for like, cells in zip(records.columns, filter(None, found), strict=True)
    ]
    naming = sheet.find(records.name_column)
    names = naming.series.array if naming else ()
    return replace(records, names=names, cells=sheet.cells, columns=columns)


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
        names=np.asarray(records.names, object)[rows] if len(records.names) else (),
        cells=records.cells.iloc[rows],
        columns=[column._replace(values=column.values[rows]) for column in records.columns],
    )


def codes_of(text: pd.Categorical, known: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each cell's place among the known names, however it is spelt. New names follow them."""
    names = list(known)
    place = {_spelling(name): i for i, name in enumerate(names)}
    for name in text.categories:
        if place.setdefault(_spelling(name), len(names)) == len(names):
            names.append(name)
    places = [place[_spelling(name)] for name in text.categories]
    return np.array([*places, np.nan], np.float32)[text.codes], names


def _spelling(name: str) -> str:
    """Letter case and a full stop at the end do not count, except in short codes such as Aa."""
    return folded(name) if len(name) > 2 or name.lower() == "no" else name
