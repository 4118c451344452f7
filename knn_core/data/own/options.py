"""How a file is cut into cells. What the user leaves open is proposed from its first rows."""

import csv
import re
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest
from statistics import median, mode
from typing import NamedTuple

import numpy as np

from knn_core.data.own.cells import NUMBER_GAPS
from knn_core.data.own.numerals import any_number, number
from knn_core.data.own.target import Doubt
from knn_core.data.spelling import folded, tidy
from knn_core.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
SHORT_TABLE = 5  # in so few rows, one that counts up may be chance
RUN_TOGETHER = re.compile(r"[-+]?[\d.]+[\s;,|]+[-+]?\.?\d")  # two numbers in one cell
COMMENT = re.compile(r"[#%](?![A-Z\d])")  # but not #N/A or #12
Head = list[list[str]]


class Declared(NamedTuple):
    """What a file itself says about one of its columns, as ARFF and Orange's files do."""

    holds: str = ""  # "number", "category" or "name"
    role: str = ""  # "target", "name" or "left out"
    categories: Sequence[str] = ()


def split(lines: list[str], separator: str) -> Head:
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"A separator is one sign, such as “;”, not {separator!r}.")
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error:  # a cell of more than 131,072 letters, as a wrong separator can give
        return []


def usual_width(head: Head) -> int:
    """How many cells most rows have."""
    return mode(_lower_half([len(row) for row in head if any(row)] or [0]))


def _lower_half(rows: list[int]) -> list[int]:
    """Down there, titles and comments have ended."""
    return rows[len(rows) // 2 :]


def propose_separator(lines: list[str], known: Collection[str], usual: str | None) -> str:
    """The one that cuts most rows into the same number of cells, with one value in each.

    Better still is one that brings out the `known` names. `usual` is the training file's.
    """
    if lines and lines[0].strip('"\n ') in known:
        return "\t"  # the file is that one column, and needs no cutting

    def is_clean(cell: str) -> bool:
        return not RUN_TOGETHER.match(cell) or not np.isnan(any_number(cell))

    def fit(separator: str) -> tuple[int, float]:
        head = split(lines, separator)
        width = usual_width(head)
        even = [row for row in head if len(row) == width > 1]
        names = max(_names_in(head, known), default=0) if len(known) > 1 else 0
        # A row counts for each of its lines, since a cell in quotes may run over several.
        return names, sum(
            (1 + "".join(row).count("\n")) * (1 if all(map(is_clean, row)) else 0.5) for row in even
        )

    return max([usual, *SEPARATORS] if usual else SEPARATORS, key=fit)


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
        raise Doubt(
            f"In “{unclear[0]}” the mark could set off decimals or thousands. "
            'Choose the decimal mark (in Python, decimal="." or decimal=",").'
        )
    return "," if separator == ";" and not says else "."


def row_with_names(head: Head, known: Collection[str]) -> int:
    """The number of the row that holds most of these names, or 0 if none holds any."""
    counts = _names_in(head, known)
    if max(counts):
        return counts.index(max(counts)) + 1
    return int(_numbers_the_columns(head[0], firsts=[0]))  # as pandas heads a table without names


def _numbers_the_columns(row: list[str], firsts: Collection[int] = (0, 1)) -> bool:
    counted = ([str(first + i) for i in range(len(row))] for first in firsts)
    return len(row) > 3 and row in counted


def _names_in(head: Head, known: Collection[str]) -> list[int]:
    """How many of the names each row holds."""
    names = {folded(name) for name in known}
    return [len(names.intersection(folded(tidy(cell)) for cell in row)) for row in head]


def propose_header(head: Head, known: Collection[str] = ()) -> tuple[int, int]:
    """The header's row number, or 0, and how many rows stand above the data.

    Titles may stand above a header, and units below it. `known` are names that it may hold.
    """
    if len(head) > 2 and _numbers_the_columns(head[0]):
        row, start = propose_header(head[1:], known)
        if row == 1 and all(np.isnan(any_number(cell)) for cell in head[1]):  # the real names
            return 2, start + 1
        if head[0][0] == "0":  # as pandas heads a table without names
            return 1, 1
    width = usual_width(head)
    cells = np.array(list(zip_longest(*head, fillvalue="")), object).T
    values = np.vectorize(any_number)(cells)
    is_number = ~np.isnan(values)
    is_word = ~is_number & ~np.isin(cells, NUMBER_GAPS)
    filled = (cells != "").sum(axis=1).tolist()
    half = median(_lower_half([count for count in filled if count])) / 2
    full = [i for i, count in enumerate(filled) if count > half]  # a title fills few cells
    numeric = is_number[_lower_half(full)].sum(axis=0) > is_word[_lower_half(full)].sum(axis=0)
    numbers, words = is_number[:, numeric].sum(axis=1), is_word[:, numeric].sum(axis=1)
    # Years, wavelengths and the column numbers of pandas count up, as no row of data does.
    rising = [i for i in full if _counts_up(values[i])]

    def recurs(i: int) -> np.ndarray:
        return (cells[i + 1 :] == cells[i]).any(axis=0) & is_word[i]

    def belongs(i: int) -> bool:
        """Whether its numbers, and its words that recur below, outweigh its misplaced words."""
        recurring = recurs(i)[~numeric].sum()
        return bool(numbers[i] + recurring > words[i] and (numbers[i] or not words[i]))

    def is_data(i: int) -> bool:
        if COMMENT.match(head[i][0]) and not COMMENT.match(head[full[-1]][0]):
            return False
        if i == full[0] and any(_names_in([head[i]], known)):
            return False
        if not numeric.any():  # among words alone, a name is a word that its column lacks
            return i != full[0] or bool(recurs(i).any())
        if i == full[0] and len(full) > SHORT_TABLE and rising == [i]:
            return False
        return belongs(i) and not head[i][0].endswith(":")

    start = next((i for i in full if is_data(i)), len(head))
    different = {i: len(set(head[i]) - {""}) for i in range(start)}

    def fit(i: int) -> tuple[bool, bool, int]:
        return abs(len(head[i]) - width) <= 1, not COMMENT.match(head[i][0]), different[i]

    header = max((i for i in different if different[i] > half), key=fit, default=-1)
    if header < 0:
        return 0, next((i for i in range(start) if len(head[i]) == width and belongs(i)), start)
    # Below a header, only units are no data: words among the numbers, which do not recur.
    rows = (i for i in range(header + 1, start) if filled[i])
    return header + 1, next((i for i in rows if words[i] == recurs(i)[numeric].sum()), start)


def _counts_up(values: np.ndarray) -> bool:
    numbers = values[~np.isnan(values)]
    return len(numbers) > 2 and all(a < b and a.is_integer() for a, b in pairwise(numbers))
