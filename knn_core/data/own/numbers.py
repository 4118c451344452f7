"""Numbers as people write them: 1234.5, 1,234.5, 1234,5, 1.234,5 or 1 234,5."""

import numpy as np
import pandas as pd

from knn_core.errors import LARGEST_VALUE, InputError

MISSING = {
    "",
    "?",
    "-",
    "--",
    ".",
    "na",
    "n/a",
    "nan",
    "null",
    "none",
    "#n/a",
    "#div/0!",
    "#value!",
}
WHOLE = r"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{thousands} ]\d{{3}})+)"


def numeric_columns(cells: pd.DataFrame) -> dict[str, pd.Series]:
    """The columns in which most cells are numbers, with NaN in the others."""
    numbers, readings = {}, {}
    for name, column in cells.items():
        if pd.api.types.is_numeric_dtype(column):
            numbers[str(name)] = column
        else:
            text = column.str.normalize("NFKC").str.replace("−", "-").str.lower()
            text = text.str.replace(r"^[$€£] ?| ?[$€£%]$", "", regex=True)
            text = text.str.replace(r"^\((.+)\)$|^(.+)-$", r"-\1\2", regex=True)  # as in accounts
            text = text.replace({"true": "1", "false": "0"})
            point, comma = _parsed(text, ".", ","), _parsed(text, ",", ".")
            if _has_only_slips(column, point.notna() | comma.notna()):
                readings[str(name)] = point, comma
    # A number that can be read in only one way tells how the file writes all of them.
    has_fractions = any(n.dtype.kind == "f" and (n % 1).any() for n in numbers.values())
    says_comma = any((p.isna() & c.notna()).any() for p, c in readings.values())
    says_point = any((c.isna() & p.notna()).any() for p, c in readings.values())
    for name, (point, comma) in readings.items():
        unclear = point.notna() & comma.notna() & (point != comma)
        if unclear.any() and says_comma == (says_point or has_fractions):
            raise _ambiguous(cells, name, unclear.idxmax())
        numbers[name] = comma.fillna(point) if says_comma else point.fillna(comma)
    return {str(name): numbers[str(name)] for name in cells.columns if name in numbers}


def check_numbers(cells: pd.Series, numbers: pd.Series) -> None:
    """Refuse a cell that is neither a usable number nor marked as missing."""
    wrong = (numbers.isna() & ~is_missing(cells)) | (numbers.abs() > LARGEST_VALUE)
    if wrong.any():
        row = wrong.idxmax()
        raise InputError(
            f"Row {row}, column “{cells.name}” has “{cells[row]}”, which is not a usable number. "
            "Correct or empty that cell, or leave the column out."
        )


def is_missing(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells.isna()
    return cells.isna() | cells.str.lower().isin(MISSING)


def _has_only_slips(cells: pd.Series, readable: pd.Series) -> bool:
    """Whether its few words are typing errors. Many different ones make it a column of codes."""
    words = cells[~readable & ~is_missing(cells)]
    return len(words) < readable.sum() and words.nunique() <= max(2, len(cells) / 20)


def _parsed(text: pd.Series, point: str, thousands: str) -> pd.Series:
    pattern = WHOLE.format(thousands=thousands) + rf"(?:[{point}]\d*)?(?:e[-+]?\d+)?"
    plain = text.str.replace(f"[{thousands} ]", "", regex=True).str.replace(point, ".")
    readable = text.str.fullmatch(pattern) & text.str.contains(r"^[^e]*\d")
    return plain.where(readable).astype(np.float64)


def _ambiguous(cells: pd.DataFrame, name: str, row: object) -> InputError:
    return InputError(
        f"Row {row}, column “{name}” has “{cells[name][row]}”, where the mark could set off "
        "decimals or thousands. Save the file without thousands separators, with decimal points."
    )
