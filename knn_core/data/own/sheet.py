"""A CSV, TSV or Excel file as named columns of cells, with the file's own row numbers."""

import csv
import io
import re
import warnings
from dataclasses import dataclass
from itertools import islice
from typing import Any

import clevercsv
import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from knn_core.data.own import limits
from knn_core.data.own.header import Layout, find_layout
from knn_core.data.own.text import encoding_of, tidy
from knn_core.errors import InputError

HEAD_ROWS = 60
DECIMAL_COMMA = re.compile(r"[-+]?[\d.]*,\d+")
NOT_A_TABLE = "This file is not a table that can be read. Save it as CSV, TSV or .xlsx."


@dataclass(frozen=True, eq=False)
class Sheet:
    cells: pd.DataFrame
    has_header: bool
    notes: list[str]


def read_sheet(content: bytes, target: str | None = None) -> Sheet:
    is_workbook = content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    cells, layout = _read_workbook(content, target) if is_workbook else _read_text(content, target)
    cells.index += layout.skip + 1
    for number in cells.columns[[not pd.api.types.is_numeric_dtype(t) for t in cells.dtypes]]:
        codes, values = pd.factorize(cells[number])
        cells[number] = pd.array([tidy(v) or None for v in values], "str").take(
            codes, allow_fill=True
        )
    filled = cells.notna()
    for number in cells.columns[len(layout.names) :][filled.any().iloc[len(layout.names) :]]:
        raise _too_many_values(filled[number].idxmax())
    named = filled.any().iloc[: len(layout.names)] | np.array(layout.named)
    cells = cells.iloc[:, : len(layout.names)].set_axis(layout.names, axis=1)
    return Sheet(cells.loc[filled.any(axis=1), named.to_numpy()], any(layout.named), layout.notes)


def _read_text(content: bytes, target: str | None) -> tuple[pd.DataFrame, Layout]:
    if not (encoding := encoding_of(content)):
        raise InputError(NOT_A_TABLE)
    text = io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace").read()
    lines = text[:3_000_000].split("\n", HEAD_ROWS)[:HEAD_ROWS]
    limits.check_shape(0, max(line.count(mark) for line in lines for mark in ",;\t"))
    sample = "\n".join([line for line in lines if line.strip()][-20:])
    try:
        marks = [mark for mark in ",;\t|" if mark in sample] or [" "]
        dialect = clevercsv.Detector().detect(sample[-50_000:], delimiters=marks)
        separator = (dialect and dialect.delimiter) or marks[0]
        reader = csv.reader(
            (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True
        )
        head = list(reader)
        layout = find_layout(head, target)
        limits.check_shape(text.count("\n") - layout.skip, len(layout.names))
        content = text.encode()
        del text
        cells = _parse(content, separator, max(map(len, head)) + 1, layout.skip)
        if separator == ";" or any(DECIMAL_COMMA.fullmatch(cell) for row in head for cell in row):
            # Here 3.100 may be three thousand one hundred, so keep such numbers as written.
            dotted = {n: str for n, c in cells.select_dtypes(float).items() if c.notna().any()}
            if dotted:
                cells = _parse(content, separator, cells.shape[1], layout.skip, dotted)
    except (csv.Error, clevercsv.Error):
        raise InputError(NOT_A_TABLE) from None
    except pd.errors.ParserError as error:
        row = int(found[1]) if (found := re.search(r"(?:line|row) (\d+)", str(error))) else 0
        if "EOF inside string" in str(error):
            raise InputError(f'A quote (") in row {row + 1} is never closed. Remove it.') from None
        raise _too_many_values(row) from None
    if not encoding.lower().startswith(("ascii", "utf")):
        layout.notes.append(f"Read as {encoding}. If any name looks wrong, save it as CSV UTF-8.")
    return cells, layout


def _parse(
    content: bytes, separator: str, width: int, skip: int, types: Any = None
) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # about mixed types, which are sorted out later
        return pd.read_csv(
            io.BytesIO(content),
            sep=separator,
            header=None,
            names=range(width),
            dtype=types,
            skiprows=skip,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
        )


def _read_workbook(content: bytes, target: str | None) -> tuple[pd.DataFrame, Layout]:
    if content.startswith(b"PK"):
        _check_dimensions(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (book.get_sheet_by_name(s, load_merged_cells=False) for s in book.sheet_names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        limits.check_shape(sheet.height, sheet.width, limits.EXCEL_CELLS)
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError:
        raise InputError(f"{NOT_A_TABLE} If it has a password, remove that.") from None
    layout = find_layout([list(map(tidy, row)) for row in islice(rows, HEAD_ROWS)], target)
    if len(book.sheet_names) > 1:
        layout.notes.append(f"Read the largest sheet, “{sheet.name}”, and left out the others.")
    return pd.DataFrame(rows[layout.skip :]), layout


def _check_dimensions(content: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away can cost gigabytes."""
    archive = limits.open_zip(content)
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with limits.unpacking(name), archive.open(name) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4000))
            if corner:
                columns = sum((c - 64) * 26**i for i, c in enumerate(reversed(corner[1])))
                limits.check_shape(int(corner[2]), columns, limits.EXCEL_CELLS)


def _too_many_values(row: object) -> InputError:
    return InputError(
        f"Row {row} has more values than the table has columns. "
        "Put quotes around any value that contains the separator, such as a decimal comma."
    )
