"""What each column is for. These are proposals, which the user sees and can change."""

import re
from typing import NamedTuple

import numpy as np

from knn_core.data.own.cells import Cells
from knn_core.data.own.target import FEW, words

ROLES = ("target", "number", "category", "name", "left out")
MOST_CATEGORIES = 100  # more different words than these are names or free text
SERIAL_WORDS = ("no", "nr", "number", "nummer", "index", "idx", "row", "#")
LONG_SERIAL = re.compile(r"([^aeiou]id|no|nr|number|nummer)$")  # as in userid, but not in paid
NO_NAME = ("column 1", "unnamed: 0", "rownames", "row.names", "...1")  # what tools call row names


class Role(NamedTuple):
    kind: str  # one of ROLES
    why: str = ""


def propose_role(column: Cells, is_first: bool, has_header: bool) -> Role:
    counts = column.counts
    if len(counts) < 2:
        return Role("left out", "the same in every row" if len(counts) else "empty")
    is_distinct = len(counts) > 0.9 * counts.sum()
    if is_first and has_header and is_distinct and column.name.lower() in NO_NAME:
        return Role("name", "row names")
    if not is_numeric(column):
        if len(counts) == counts.sum() or len(counts) > np.clip(
            counts.sum() / 2, FEW, MOST_CATEGORIES
        ):
            return Role("name", "too many different values for categories")
        return Role("category")
    if np.any(column.known != np.floor(column.known)):
        return Role("number")
    name = words(column.name)
    if "id" in (name[0], name[-1]) or (is_first and name == ["#"]):
        is_shared = len(counts) <= min(FEW, counts.sum() / 2)
        return Role("category", "IDs that rows share") if is_shared else Role("name", "IDs")
    if is_distinct and _is_serial(column, is_first):
        return Role("name", "row numbers or IDs")
    return Role("number")


def is_numeric(column: Cells) -> bool:
    """Whether its words, if any, are slips among numbers, which will be pointed out."""
    slips = column.series[column.is_word] if column.is_word.any() else ()
    if not len(slips):
        return True
    if len(slips) > 1 and len(column.counts) <= FEW:  # such as 1, 2 and "3 or more"
        return False
    return len(slips) < len(column.known) and len(set(slips)) <= max(2, len(column.series) / 20)


def _is_serial(column: Cells, is_first: bool) -> bool:
    """Whether distinct whole numbers count the rows, in any order, or are long serial numbers."""
    values, word = column.known, words(column.name)[-1]
    if np.median(values) >= 10_000 and LONG_SERIAL.search(word):
        return True
    if np.median(values) >= 500_000 and column.name == "column 1":
        return True
    if len(column.counts) < len(values):
        return False
    is_dense = np.ptp(values) < 1.25 * column.rows
    if word in SERIAL_WORDS:
        return bool(is_dense or np.all(values[1:] > values[:-1]) or column.name.lower() == "index")
    # Without a name, a short count may as well be the hours of study in a toy table.
    return bool(
        is_first and is_dense and values.min() <= 1 + column.rows / 100 and column.rows > 20
    )


def tells(column: Cells, target: Cells) -> bool:
    """Whether rows that agree in the column always agree in the target."""
    given, wanted = column.text.codes.astype(int), target.text.codes.astype(int)
    known = (given >= 0) & (wanted >= 0)
    pairs = np.unique(given[known] * len(target.text.categories) + wanted[known])
    has_enough = np.count_nonzero(known) >= max(2 * len(pairs), 0.9 * np.count_nonzero(wanted >= 0))
    return bool(has_enough and len(pairs) == len(np.unique(given[known])))


def is_twin(column: Cells, target: Cells) -> bool:
    """Whether it is the target under another name: in other words, codes or units."""
    is_akin = words(column.name)[0] == words(target.name)[0] != "column"
    if len(column.counts) == len(target.counts) or (is_akin and column.is_word.any()):
        if len(column.counts) <= column.counts.sum() / 2 and tells(column, target):
            return True
        x, y = column.numbers.astype(float), target.numbers.astype(float)
        known = np.isfinite(x) & np.isfinite(y)
        if np.count_nonzero(known) > FEW:
            with np.errstate(all="ignore"):
                return bool(abs(np.corrcoef(x[known], y[known])[0, 1]) > 1 - 1e-9)
    return False
