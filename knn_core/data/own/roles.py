"""What each column is for. These are proposals, which the user sees and can change."""

import re
from typing import NamedTuple

import numpy as np

from knn_core.data.own import texts
from knn_core.data.own.cells import FEW, MOST_ODD, Cells
from knn_core.data.own.numerals import SIGN, quantity, vector
from knn_core.data.spelling import quoted, words

MEASURED = ("number", "category", "vector", "text")  # `values.feature` turns each into columns
ROLES = ("target", *MEASURED, "name", "left out")
SERIALS, MIXED_UNITS = "row numbers or IDs", "numbers in different units"
FREE_TEXT, MANY_VALUES = (
    "free text, to use with the role “text”",
    "too many different values for categories",
)
STRAY = 0.02  # a column without a name that is filled so seldom holds what spilt from another
MOST_CATEGORIES = 100  # more different words than these are names or free text
NEARLY_ALL = 0.9  # IDs may repeat a little, and a copy of the target may have some gaps
DENSE = 1.25  # row numbers span at most this many times the rows: some may have been deleted
SHORT_TABLE = 20  # in so few rows, 1, 2, 3, … may as well be the hours of study
FIRST_CELLS = 20  # enough to know dates and vectors by
SERIAL_WORDS = ("no", "nr", "number", "nummer", "index", "idx", "row", "#")
SERIAL_ENDING = re.compile(r"([^aeiou]id|no|nr|number|nummer)$")  # as in userid, but not in paid
LONG_WITH_NAME, LONG_WITHOUT = 10_000, 500_000  # numbers too long for a count, or for an income
NO_NAME = ("column 1", "unnamed: 0", "rownames", "row.names", "...1", "#")  # above row names
NAMELESS = re.compile(r"(column|unnamed:) \d+", re.IGNORECASE)
POSTCODE_NAME = re.compile(r"(zip|plz|(zip|pin|post|postal) ?code)$")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?"  # 2024-01-31 or 31/1/24
    rf"|\d\d?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} \d\d?,? \d{{4}})([ T]\d.*)?",  # and perhaps a time
    re.IGNORECASE,
)


class ColumnRole(NamedTuple):
    kind: str  # one of ROLES
    why: str = ""


def propose_role(column: Cells, is_first: bool, has_header: bool) -> ColumnRole:
    first = [] if column.is_plain else column.series.dropna().head(FIRST_CELLS).tolist()
    if first and np.mean([len(vector(cell)) > 1 for cell in first]) > 0.5:
        return ColumnRole("vector")
    counts = column.counts
    if len(counts) < 2:
        return ColumnRole("left out", "the same in every row" if len(counts) else "empty")
    if first and np.mean([bool(DATE.fullmatch(str(cell).strip())) for cell in first]) > 0.5:
        return ColumnRole("name", "dates")
    name = words(column.name)
    if POSTCODE_NAME.search(" ".join(name)) and _may_be_postcodes(column):
        return ColumnRole("left out", "postcodes")
    is_distinct = len(counts) > NEARLY_ALL * counts.sum()
    if is_first and has_header and is_distinct and column.name.lower() in NO_NAME:
        return ColumnRole("name", "row names")
    if not column.is_numeric:
        if (
            has_header
            and NAMELESS.fullmatch(column.name)
            and counts.sum() < STRAY * len(column.series)
        ):
            return ColumnRole("left out", "nearly empty")
        return _role_of_words(column, is_distinct)
    if np.any(column.known != np.floor(column.known)):
        return ColumnRole("number")
    if "id" in (name[0], name[-1]):
        if column.has_classes:
            return ColumnRole("category", "IDs that rows share")
        return ColumnRole("name", "IDs")
    if is_distinct and (_is_long_serial(column) or _counts_rows(column, is_first)):
        return ColumnRole("name", SERIALS)
    return ColumnRole("number")


def _role_of_words(column: Cells, is_distinct: bool) -> ColumnRole:
    counts, units = column.counts, column.units
    most = min(MOST_CATEGORIES, max(2 * FEW, counts.sum() / 2))
    has_categories = len(counts) <= most and not is_distinct
    are_amounts = len(units) > 1 and units.sum() >= (1 - MOST_ODD) * counts.sum()
    if are_amounts and (not has_categories or any(map(SIGN.fullmatch, units.index))):
        examples = {quantity(cell, column.decimal)[1]: cell for cell in column.text.categories}
        return ColumnRole("left out", f"{MIXED_UNITS}: {quoted(examples.values())}")
    if texts.mean_length(column) >= texts.SENTENCES:
        return ColumnRole("left out", FREE_TEXT)
    return ColumnRole("category") if has_categories else ColumnRole("name", MANY_VALUES)


def _may_be_postcodes(column: Cells) -> bool:
    """They are text, or whole numbers of at least three digits."""
    if not column.is_numeric:
        return True
    return bool(np.all(column.known == np.floor(column.known)) and np.median(column.known) >= 100)


def _is_long_serial(column: Cells) -> bool:
    if column.name == "column 1":
        return bool(np.median(column.known) >= LONG_WITHOUT)
    is_named = SERIAL_ENDING.search(words(column.name)[-1])
    return bool(is_named and np.median(column.known) >= LONG_WITH_NAME)


def _counts_rows(column: Cells, is_first: bool) -> bool:
    """Whether whole numbers count the rows, in any order. A row may stand twice."""
    values, name = column.known, words(column.name)
    is_dense = np.ptp(values) < DENSE * column.rows
    if name[-1] in SERIAL_WORDS:
        return bool(is_dense or np.all(values[1:] > values[:-1]) or name == ["index"])
    starts_at_one = values.min() <= 1 + column.rows / 100  # a sample may lack the very first
    return bool(is_first and is_dense and starts_at_one and column.rows > SHORT_TABLE)
