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
            text = text.str.replace(r"^\((.+)\)$|^(.+)-$", r"-\1\2", regex=True)  # as in accounts
            text = text.replace({"true": "1", "false": "0"})
            point, comma = _parsed(text, ".", ","), _parsed(text, ",", ".")
            if (point.notna() | comma.notna()).sum() > (~is_missing(column)).sum() / 2:
                readings[str(name)] = point, comma
    # A number that can be read in only one way tells how the file writes all of them.
    fractions = {
        name: n for name, n in numbers.items() if n.dtype.kind == "f" and (n % 1 > 0).any()
    }
    says_comma = any((p.isna() & c.notna()).any() for p, c in readings.values())
    says_point = any((c.isna() & p.notna()).any() for p, c in readings.values())
    for name, (point, comma) in readings.items():
        unclear = point.notna() & comma.notna() & (point != comma)
        if unclear.any() and says_comma == (says_point or bool(fractions)):
            raise _ambiguous(cells, name, unclear.idxmax())
        numbers[name] = comma.fillna(point) if says_comma else point.fillna(comma)
    for name, column in fractions.items() if says_comma else ():
        if ((column * 100).round(6) % 1 > 0).any() and not ((column * 1000).round(6) % 1 > 0).any():
            raise _ambiguous(cells, name, ((column * 100).round(6) % 1 > 0).idxmax())
    return {str(name): numbers[str(name)] for name in cells.columns if name in numbers}


def check_numbers(cells: pd.Series, numbers: pd.Series) -> None:
    """Refuse a cell that is neither a usable number nor marked as missing."""
    wrong = (numbers.isna() & ~is_missing(cells)) | (numbers.abs() > LARGEST_VALUE)
    if wrong.any():
        row = wrong.idxmax()
        raise InputError(
            f"Row {row}, column “{cells.name}” has “{cells[row]}”, which is not a usable number. "
            "Correct that cell or empty it."
        )


def is_missing(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells.isna()
    return cells.isna() | cells.str.lower().isin(MISSING)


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
