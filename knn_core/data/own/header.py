"""Find where a table starts: titles may stand above its header, and units below."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from knn_core.data.own.numbers import MISSING
from knn_core.data.own.text import folded, listed, tidy
from knn_core.errors import InputError

TARGET_NAMES = [
    "label",
    "target",
    "class",
    "species",
    "digit",
    "outcome",
    "diagnosis",
    "survived",
    "y",
]
NUMBER_LIKE = re.compile(
    r"[-+−($€£]?[.,]?\d[\d.,\s]*(e[-+]?\d+)?[-)%€ ]*|true|false", re.IGNORECASE
)


class Layout(NamedTuple):
    names: list[str]
    named: list[bool]  # whether each name is the file's own
    skip: int  # rows before the first row of data
    notes: list[str]


def find_layout(head: list[list[str]], target: str | None) -> Layout:
    """`head` is the file's first rows."""
    widest = max(map(len, head), default=0)
    rows = [[tidy(cell) for cell in row] + [""] * (widest - len(row)) for row in head]
    start = _first_data_row(rows, target)
    usual_width = Counter(len(row) for row in head[start:] if any(row)).most_common(1)[0][0]
    distinct = [len(set(row) - {""}) for row in rows[:start]]
    header = max(range(start), key=lambda i: (distinct[i], i), default=None)
    if header is None or distinct[header] < max(2, sum(map(bool, rows[start])) / 2):
        header, own = None, [""] * usual_width
    else:
        own = rows[header][: len(head[header])]
        if len(own) == usual_width - 1 and _counts_up([row[0] for row in rows[start:] if any(row)]):
            own = ["", *own]  # R writes no name for its row numbers
    others = [i + 1 for i in range(start) if i != header and any(rows[i])]
    notes = [f"Left out row {listed(others)}: text above the data."] if others else []
    return Layout(_unique_names(own), list(map(bool, own)), start, notes)


def _first_data_row(rows: list[list[str]], target: str | None) -> int:
    """The first row with numbers in the columns where the last rows have them."""
    numeric = np.array([[bool(NUMBER_LIKE.fullmatch(cell)) for cell in row] for row in rows])
    filled = np.array([[bool(cell) for cell in row] for row in rows])
    with_numbers = np.flatnonzero([row.any() for row in numeric])
    if not len(with_numbers) or filled.sum(axis=1).max() < 2:
        raise InputError(
            "No rows of numbers were found. A table needs a column of numbers and a target, "
            "separated by commas, semicolons, tabs or spaces."
        )
    body = with_numbers[len(with_numbers) // 2 :]
    columns = numeric[body].mean(axis=0) >= 0.5
    occurrences = Counter(cell for row in rows for cell in row)
    has_fractions = any(re.fullmatch(r"\d*[.,]\d+", cell) for cell in occurrences)
    for i in with_numbers:
        words = [
            cell
            for cell, number in zip(rows[i], numeric[i], strict=True)
            if not number and cell.lower() not in MISSING
        ]
        numbers = [cell for cell, number in zip(rows[i], numeric[i], strict=True) if number]
        lone = [word for word in words if occurrences[word] == 1]  # a class's name comes again
        is_header = (
            any(folded(word) in (*TARGET_NAMES[:-1], folded(target or "")) for word in lone)
            or (lone == words and _names_columns(numbers, bool(words) or has_fractions))
            or len(words) > (~columns).sum() + columns.sum() / 2
        )
        is_title = filled[i].sum() <= np.median(filled[body].sum(axis=1)) / 2
        is_title |= rows[i][0].endswith(":") or bool(
            columns[0] and rows[i][0] in words and not filled[i].all()
        )
        if not is_header and not is_title and numeric[i][columns].any():
            return int(i)
    raise InputError("The table has a header but no rows of data. Add them and save it again.")


def _names_columns(numbers: list[str], stands_out: bool) -> bool:
    """Whether they rise evenly, as years, wavelengths and the column numbers of pandas do."""
    if len(numbers) < 3 or not all(number.isdecimal() for number in numbers):
        return False
    steps = set(np.diff([float(number) for number in numbers]))
    from_zero, large = numbers[0] == "0" and steps == {1}, float(numbers[0]) >= 100
    even = len(steps) == 1 and min(steps) > 0
    return (from_zero and len(numbers) > 3) or (even and stands_out and (from_zero or large))


def _counts_up(cells: list[str]) -> bool:
    return cells in ([str(first + i) for i in range(len(cells))] for first in (0, 1))


def _unique_names(own: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(own, 1):
        name = name or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
