"""What each column is for. These are proposals, which the user sees and can change."""

import math
import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from knn_core.data.own.cells import FEW, Cells, is_numeric
from knn_core.data.own.spelling import words
from knn_core.data.own.target import has_classes

ROLES = ("target", "number", "category", "name", "left out")
SERIALS = "row numbers or IDs"
MOST_CATEGORIES = 100  # more different words than these are names or free text
NEARLY_ALL = 0.9  # IDs may repeat a little, and a copy of the target may have some gaps
DENSE = 1.25  # row numbers span at most this many times the rows: some may have been deleted
SHORT_TABLE = 20  # in so few rows, 1, 2, 3, … may as well be the hours of study
SERIAL_WORDS = ("no", "nr", "number", "nummer", "index", "idx", "row", "#")
SERIAL_ENDING = re.compile(r"([^aeiou]id|no|nr|number|nummer)$")  # as in userid, but not in paid
LONG_WITH_NAME, LONG_WITHOUT = 10_000, 500_000  # numbers too long for a count, or for an income
NO_NAME = ("column 1", "unnamed: 0", "rownames", "row.names", "...1", "#")  # above row names


class ColumnRole(NamedTuple):
    kind: str  # one of ROLES
    why: str = ""


def propose_role(column: Cells, is_first: bool, has_header: bool) -> ColumnRole:
    counts = column.counts
    if len(counts) < 2:
        return ColumnRole("left out", "the same in every row" if len(counts) else "empty")
    is_distinct = len(counts) > NEARLY_ALL * counts.sum()
    if is_first and has_header and is_distinct and column.name.lower() in NO_NAME:
        return ColumnRole("name", "row names")
    if not is_numeric(column):
        most = min(MOST_CATEGORIES, max(FEW, counts.sum() / 2))
        if len(counts) > most or counts.max() == 1:
            return ColumnRole("name", "too many different values for categories")
        return ColumnRole("category")
    if np.any(column.known != np.floor(column.known)):
        return ColumnRole("number")
    name = words(column.name)
    if "id" in (name[0], name[-1]):
        return (
            ColumnRole("category", "IDs that rows share")
            if has_classes(column)
            else ColumnRole("name", "IDs")
        )
    if is_distinct and (_is_long_serial(column) or _counts_rows(column, is_first)):
        return ColumnRole("name", SERIALS)
    return ColumnRole("number")


def _is_long_serial(column: Cells) -> bool:
    if column.name == "column 1":
        return bool(np.median(column.known) >= LONG_WITHOUT)
    is_named = SERIAL_ENDING.search(words(column.name)[-1])
    return bool(is_named and np.median(column.known) >= LONG_WITH_NAME)


def _counts_rows(column: Cells, is_first: bool) -> bool:
    """Whether whole numbers count the rows, in any order."""
    values, name = column.known, words(column.name)
    if column.counts.max() > 1:
        return False
    is_dense = np.ptp(values) < DENSE * column.rows
    if name[-1] in SERIAL_WORDS:
        return bool(is_dense or np.all(values[1:] > values[:-1]) or name == ["index"])
    starts_at_one = values.min() <= 1 + column.rows / 100  # a sample may lack the very first
    return bool(is_first and is_dense and starts_at_one and column.rows > SHORT_TABLE)


def tells(column: Cells, target: Cells) -> bool:
    """Whether rows that agree in the column always agree in the target."""
    given, wanted = column.text.codes.astype(int), target.text.codes.astype(int)
    known = (given >= 0) & (wanted >= 0)
    pairs = np.unique(given[known] * len(target.text.categories) + wanted[known])
    if known.sum() < max(2 * len(pairs), NEARLY_ALL * np.count_nonzero(wanted >= 0)):
        return False  # values that seldom repeat agree by chance
    return len(pairs) == len(np.unique(given[known]))


def is_twin(column: Cells, target: Cells) -> bool:
    """Whether it is the target under another name: in other words, codes or units."""
    if len(column.counts) != len(target.counts):  # then it may divide the target's classes
        is_akin = words(column.name)[0] == words(target.name)[0] != "column"
        return is_akin and not is_numeric(column) and tells(column, target)
    if tells(column, target):
        return True
    pairs = pd.DataFrame({"x": column.numbers, "y": target.numbers}, dtype=float)
    return math.isclose(abs(pairs.corr(min_periods=FEW + 1).loc["x", "y"]), 1)
