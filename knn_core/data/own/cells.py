"""One column of a table, seen as numbers or as text."""

import re
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from knn_core.data.own.numerals import SIGN, any_number, quantity
from knn_core.data.spelling import folded, tidy
from knn_core.errors import LARGEST_VALUE

FEW = 12  # so many different numbers, as with months, may well be the codes of classes
MOST_ODD = 0.05  # of a column's cells; more than this are no slips of the pen
GAPS = ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]
# Among numbers these mark a gap too. Among words they may be a category, as "None" often is.
NUMBER_GAPS = [*GAPS, "na", "None", "none", "-", "--", ".", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"]
REGIONS = {"emea", "apac", "latam", "anz", "eu", "europe", "asia"}  # where NA is North America


class Cells:
    """Each different value of the column is looked at once, however often it occurs.

    `rows` is the length of the whole column, if this is a sample of it. `categories` are values
    that it is known to have, so they are no gaps even if they look like one.
    """

    def __init__(
        self, series: pd.Series, decimal: str = ".", rows: int = 0, categories: Collection[str] = ()
    ) -> None:
        self.series, self.name, self.decimal = series, str(series.name), decimal
        self.rows, self.categories = rows or len(series), categories
        self.is_plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf"

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[object]]:
        try:
            codes, values = pd.factorize(self.series)
        except TypeError:  # a DataFrame's cells may be lists
            codes, values = pd.factorize(self.series.astype(str))
        codes = codes.astype(np.min_scalar_type(-len(values) - 1))
        return codes, [*values.tolist(), ""]  # an empty cell has the code -1

    @cached_property
    def _quantities(self) -> tuple[np.ndarray, np.ndarray]:
        """The number and the unit of each different value."""
        numbers, units = zip(*(quantity(v, self.decimal) for v in self._distinct[1]), strict=True)
        return np.array(numbers), np.array(units, object)

    @cached_property
    def units(self) -> pd.Series:
        """How many numbers have each unit, the commonest first. A bare number's unit is ""."""
        if self.is_plain:
            return pd.Series({"": len(self.known)})
        (numbers, units), codes = self._quantities, self._distinct[0]
        return pd.Series(units[codes][~np.isnan(numbers[codes])]).value_counts()

    @cached_property
    def unit(self) -> str:
        """The one that most numbers have. A currency counts even if it is seldom written."""
        if self.is_plain:
            return ""
        for unit, count in self.units.items():
            if unit and (count >= self.units.sum() / 2 or (unit != "%" and SIGN.fullmatch(unit))):
                return str(unit)
        return ""

    @cached_property
    def numbers(self) -> np.ndarray:
        """NaN where a cell is no usable number, or is one in another unit than the column's."""
        if self.is_plain:
            numbers = self.series.to_numpy()
        else:
            numbers, units = self._quantities
            is_bare = (units == "") & ((self.unit != "%") | (numbers == 0))  # 0.5 may mean 50%
            numbers = np.where((units == self.unit) | is_bare, numbers, np.nan)[self._distinct[0]]
        if numbers.dtype.kind == "f" and (huge := abs(numbers) > np.float64(LARGEST_VALUE)).any():
            return np.where(huge, np.nan, numbers)
        return numbers

    @property
    def known(self) -> np.ndarray:
        """The numbers without the gaps."""
        return self.numbers[~np.isnan(self.numbers)]

    @property
    def is_odd(self) -> np.ndarray:
        """Per cell, whether it is neither one of those numbers nor a gap."""
        if self.is_plain:
            return np.isnan(self.numbers) & ~np.isnan(self.series.to_numpy())
        return np.isnan(self.numbers) & ~self._marks_gap

    @cached_property
    def _marks_gap(self) -> np.ndarray:
        codes, values = self._distinct
        return np.array([str(value).strip() in NUMBER_GAPS for value in values])[codes]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is nearly all numbers."""
        if not self.is_odd.any():
            return True
        odd, numbers = self.series[self.is_odd].astype(str), self.known
        if len(odd) == 1 or len(odd) >= len(numbers):
            return len(odd) < len(numbers)
        if len(self.counts) <= FEW:  # such as 1, 2 and "3 or more"
            return False
        if len(odd) <= MOST_ODD * (len(odd) + len(numbers)):
            return True
        # A word or two, such as "unknown", may mark any number of gaps. But 1, 2, C, D are codes.
        are_codes = np.all(numbers == np.floor(numbers)) and odd.str.isupper().all()
        return odd.nunique() <= 2 and not are_codes

    @cached_property
    def text(self) -> pd.Categorical:
        """The values as typed, in sorted order, except that 1.0 is 1."""
        codes, values = self._distinct
        names = [re.sub(rf"^(-?\d+)[{self.decimal}]0+$", r"\1", tidy(value)) for value in values]
        others = {*names, *self.categories}.difference(NUMBER_GAPS)
        has_words = any(np.isnan(any_number(name)) for name in others)
        gaps = set(GAPS if has_words else NUMBER_GAPS).difference(self.categories)
        if has_words and not self.categories and _is_na_a_code(others):
            gaps.remove("NA")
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

    @property
    def has_classes(self) -> bool:
        """Whether it has words, or a few numbers, that come again and again."""
        most = max(2, self.counts.sum() / 2)
        return 1 < len(self.counts) <= (min(FEW, most) if self.is_numeric else most)


def _is_na_a_code(others: Collection[str]) -> bool:
    has_regions = not REGIONS.isdisjoint(map(folded, others))
    return has_regions or all(re.fullmatch("[A-Z]{2}", name) for name in others)
