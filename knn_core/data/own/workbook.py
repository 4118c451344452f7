"""The rows of one sheet of an Excel or OpenDocument file."""

import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from knn_core.data.own import limits
from knn_core.errors import InputError, check_choice

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files start
FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')


def read_workbook(content: bytes, name: str | None) -> tuple[list[list[Any]], str, list[str]]:
    """The rows, the sheet's name and all visible sheets. By default the largest is read."""
    archive = limits.open_zip(content) if content.startswith(ZIP) else None
    if archive:
        _check_extent(archive)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if name is not None:
            check_choice("sheet", name, book.sheet_names)
        merges = not archive or "mimetype" not in archive.namelist()  # OpenDocument tells none
        sheets = (
            book.get_sheet_by_name(n, load_merged_cells=merges) for n in ([name] if name else names)
        )
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        bottom, right = sheet.end or (0, 0)
        limits.check_shape(bottom + 1, right + 1, limits.EXCEL_CELLS)
        rows = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    except (CalamineError, OverflowError) as error:
        if isinstance(error, OverflowError) and archive:  # a number too large for its time format
            return read_workbook(_without_formats(archive), name)
        raise InputError(
            "This file is not a table that can be read. Save it as CSV or .xlsx, with no password."
        ) from None
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows, sheet.name, names


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one stray value far away can cost gigabytes."""
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        width = 0
        with limits.unpacking(name), archive.open(name) as file:
            while block := file.read(2**22):
                if cells := FILLED_CELL.findall(block):
                    for letters in {letters for letters, _ in cells}:
                        column = sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                        width = max(width, column)
                    limits.check_shape(int(cells[-1][1]), width, limits.EXCEL_CELLS)


def _without_formats(archive: zipfile.ZipFile) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in archive.namelist():
            if not name.startswith("xl/styles."):
                copy.writestr(name, archive.read(name))
    return file.getvalue()
