"""One column of a table, seen as numbers or as text."""

import math
import re
import unicodedata
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from knn_core.data.own.spelling import tidy

FEW = 12  # so many different numbers, as with months, may well be the codes of classes
MOST_SLIPS = 0.05  # of a column's cells; more different words than this are no typing errors
GAPS = ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]
# Among numbers these mark a gap too. Among words they may be a category, as "None" often is.
NUMBER_GAPS = [*GAPS, "na", "None", "none", "-", "--", ".", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"]
OTHER_MARK = {".": ",", ",": "."}
NUMBER = {
    decimal: re.compile(
        rf"[-+]?(?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{thousands} ']\d{{3}})+)"
        rf"([{decimal}]\d*)?([eE][-+]?\d+)?|[-+]?[iI]nf"
    )
    for decimal, thousands in OTHER_MARK.items()
}
SIGNS = str.maketrans("−’", "-'", "$€£¥₹%")
WITH_UNIT = re.compile(r"[-+]?[\d.,]+ ?([^\W\d][^\s\d]{0,7}|°[CF]?)")  # if all cells share it
DEBIT = re.compile(r"\((.+)\)|(.+)-")  # as accounts write negative numbers


def number(text: str, decimal: str) -> float:
    """1234.5 from "1,234.5" or "$1234.50"; with a decimal comma, from "1.234,5". Else NaN."""
    if not NUMBER[decimal].fullmatch(text):
        text = unicodedata.normalize("NFKC", text).translate(SIGNS).strip()
        if debit := DEBIT.fullmatch(text):
            text = f"-{debit[1] or debit[2]}"
        if not NUMBER[decimal].fullmatch(text):
            return np.nan
    plain = text.replace(OTHER_MARK[decimal], "").replace(" ", "").replace("'", "")
    return float(plain.replace(decimal, "."))


def any_number(cell: object, decimal: str = ".") -> float:
    """As `number`, but what can only be read with the other mark is read with that."""
    if isinstance(cell, int | float | np.number) and not isinstance(cell, bool):
        return float(cell)
    value = number(str(cell), decimal)
    return number(str(cell), OTHER_MARK[decimal]) if math.isnan(value) else value


class Cells:
    """Each different value of the column is looked at once, however often it occurs."""

    def __init__(self, series: pd.Series, decimal: str = ".", rows: int = 0) -> None:
        self.series, self.name, self.decimal = series, str(series.name), decimal
        self.rows = rows or len(series)  # of the whole column, if this is a sample of it
        self.is_plain = series.dtype.kind in "iuf"  # whether pandas found nothing but numbers

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[object]]:
        try:
            codes, values = pd.factorize(self.series)
        except TypeError:  # a DataFrame's cells may be lists
            codes, values = pd.factorize(self.series.astype(str))
        codes = codes.astype(np.min_scalar_type(-len(values) - 1))
        return codes, [*values.tolist(), ""]  # an empty cell has the code -1

    @cached_property
    def _distinct_numbers(self) -> np.ndarray:
        values = self._distinct[1]
        filled = [text for value in values if (text := str(value).strip()) not in NUMBER_GAPS]
        unit = WITH_UNIT.fullmatch(filled[0]) if filled else None
        if unit and all(text.endswith(unit[1]) for text in filled):
            values = [str(value).strip().removesuffix(unit[1]).strip() for value in values]
        return np.array([any_number(value, self.decimal) for value in values])

    @property
    def numbers(self) -> np.ndarray:
        """NaN where a cell is no number."""
        if self.is_plain and isinstance(self.series.dtype, np.dtype):
            return self.series.to_numpy()
        return self._distinct_numbers[self._distinct[0]]

    @property
    def known(self) -> np.ndarray:
        """The numbers without the gaps."""
        numbers = self.numbers
        return numbers[~np.isnan(numbers)]

    @cached_property
    def is_word(self) -> np.ndarray:
        """Per cell, whether it is neither a number nor a gap."""
        if self.is_plain:
            return np.zeros(len(self.series), bool)
        codes, values = self._distinct
        marks_gap = np.array([str(value).strip() in NUMBER_GAPS for value in values])
        return (np.isnan(self._distinct_numbers) & ~marks_gap)[codes]

    @cached_property
    def text(self) -> pd.Categorical:
        return self.among(())

    def among(self, known: Collection[str]) -> pd.Categorical:
        """The values as typed, in sorted order, except that 1.0 is 1. A known one is no gap."""
        codes, values = self._distinct
        names = [re.sub(rf"^(-?\d+)[{self.decimal}]0+$", r"\1", tidy(value)) for value in values]
        has_words = self.is_word.any() or any(np.isnan(any_number(name)) for name in known)
        gaps = set(GAPS if has_words else NUMBER_GAPS) - set(known)
        if has_words and not known and all(re.fullmatch("[A-Z]{2}|", name) for name in names):
            gaps.remove("NA")  # beside EU and SA, it is North America
        kinds = sorted(set(names) - gaps)
        if not has_words:
            kinds.sort(key=lambda name: any_number(name, self.decimal))
        place = {kind: position for position, kind in enumerate(kinds)}
        return pd.Categorical.from_codes(np.array([place.get(n, -1) for n in names])[codes], kinds)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each different value occurs."""
        if self.is_plain:
            return np.unique(self.known, return_counts=True)[1]
        return np.bincount(self.text.codes[self.text.codes >= 0])


def is_numeric(column: Cells) -> bool:
    """Whether its words, if any, are slips among numbers, which will be pointed out."""
    if not column.is_word.any():
        return True
    slips = column.series[column.is_word]
    if len(slips) > 1 and len(column.counts) <= FEW:  # such as 1, 2 and "3 or more"
        return False
    most = max(2, MOST_SLIPS * len(column.series))
    return len(slips) < len(column.known) and len(set(slips)) <= most
