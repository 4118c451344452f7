"""How a file is cut into cells. What the user leaves open is proposed from its first rows."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_core.data.own.cells import NUMBER_GAPS, any_number, number
from knn_core.data.own.target import Question
from knn_core.data.own.text import folded
from knn_core.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
SEEN_COLUMNS = 40  # the first and last of a wide table say enough about its layout
RUN_TOGETHER = re.compile(r"[-+]?[\d.]+[\s;,|]+[-+]?\.?\d")
COMMENT = re.compile(r"[#%](?![A-Z\d])")  # but not #N/A or #12
Head = list[list[str]]


class ReadOptions(NamedTuple):
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 if the columns have no names
    encoding: str | None = None
    sheet: str | None = None


def split(lines: list[str], separator: str, quote: str = '"') -> Head:
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"A separator is one sign, such as “;”, not {separator!r}.")
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    rows = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error:  # a cell of more than 131,072 letters, as a wrong separator can give
        return []


def usual_width(head: Head) -> int:
    """How many cells most rows have, down where titles and comments have ended."""
    widths = [len(row) for row in head if any(row)] or [0]
    return Counter(widths[len(widths) // 2 :]).most_common(1)[0][0]


def propose_separator(lines: list[str]) -> str:
    """The one that cuts most rows into the same number of cells, with one value in each."""

    def is_clean(cell: str) -> bool:
        return not RUN_TOGETHER.match(cell) or not np.isnan(any_number(cell))

    def fit(separator: str) -> float:
        head = split(lines, separator)
        width = usual_width(head)
        even = [row for row in head if len(row) == width > 1]
        return sum(1 if all(map(is_clean, row[:SEEN_COLUMNS])) else 0.5 for row in even)

    return max(SEPARATORS, key=fit)


def propose_decimal(cells: Collection[str], separator: str | None, usual: str | None) -> str:
    """A number that can be read in only one way tells how the file writes all of them.

    Failing that, it is the `usual` mark of the training file.
    """
    says, unclear = set(), []
    for cell in cells:
        point, comma = number(cell, "."), number(cell, ",")
        if np.isnan(point) != np.isnan(comma):
            says.add("," if np.isnan(point) else ".")
        elif abs(point - comma) > 0:
            unclear.append(cell)
    if len(says) == 1:
        return says.pop()
    if usual:
        return usual
    if separator != ";":  # only where semicolons part the cells is 1.234 often a thousand and more
        unclear = [cell for cell in unclear if "," in cell and separator != ","]
    if unclear:
        raise Question(
            f"In “{unclear[0]}” the mark could set off decimals or thousands. "
            'Choose the decimal mark (in Python, decimal="." or decimal=",").'
        )
    return "," if separator == ";" and not says else "."


def propose_header(head: Head, known: Collection[str] = ()) -> tuple[int, int]:
    """The header's row number, or 0, and how many rows stand above the data.

    Titles may stand above a header, and units below it. `known` are names that it may hold.
    """
    half = SEEN_COLUMNS // 2
    width = max(map(len, head))
    seen = sorted({*range(min(half, width)), *range(max(0, usual_width(head) - half), width)})
    rows = np.array([[row[i] if i < len(row) else "" for i in seen] for row in head], object)
    values = np.array([[any_number(cell) for cell in row] for row in rows])
    is_number, filled = ~np.isnan(values), (rows != "").sum(axis=1)
    is_word = ~is_number & ~np.isin(rows, NUMBER_GAPS)
    usual = np.median(filled[filled > 0][np.count_nonzero(filled) // 2 :])
    full = np.flatnonzero(filled > usual / 2)  # a title or a remark fills few cells
    later = full[len(full) // 2 :]
    numeric = is_number[later].sum(axis=0) > is_word[later].sum(axis=0)
    rising = [i for i in full if _counts_up(values[i][is_number[i]])]
    names = {folded(name) for name in known}

    enough = min(len(names), len(head[full[0]])) / 2

    def is_data(i: int) -> bool:
        if COMMENT.match(head[i][0]) and not COMMENT.match(head[full[-1]][0]):
            return False
        if i == full[0] and sum(folded(cell) in names for cell in head[i]) > enough:
            return False
        if (
            numeric.any()
        ):  # years, wavelengths and the column numbers of pandas rise, as no row does
            is_named = is_word[i][numeric].sum() >= is_number[i][numeric].sum()
            is_alone = rising == [i] and i == full[0] and len(full) > 5
            return not (is_named or is_alone or head[i][0].endswith(":"))
        return i != full[0] or bool((rows[i + 1 :] == rows[i])[:, is_word[i]].any())

    start = next((i for i in full.tolist() if is_data(i)), len(head))
    above = [int(i) for i in full if i < start and len(set(head[i]) - {""}) > usual / 2]
    as_wide = [i for i in above if abs(len(head[i]) - usual_width(head)) <= 1]
    ranks = {i: (not COMMENT.match(head[i][0]), len(set(head[i]) - {""})) for i in above}
    header = max(as_wide or above, key=ranks.__getitem__, default=-1)
    for i in range(header + 1, start):  # a row with many gaps is data too
        fits = len(head[i]) == usual_width(head) and not is_word[i][numeric].any()
        if fits and is_number[i][numeric].any():
            return header + 1, i
    return header + 1, start


def _counts_up(numbers: np.ndarray) -> bool:
    return len(numbers) > 2 and all(a < b and a.is_integer() for a, b in pairwise(numbers))
