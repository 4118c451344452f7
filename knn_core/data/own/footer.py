"""Leave out what stands below a table's data: totals, averages and remarks."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from knn_core.data.own.header import NUMBER_LIKE
from knn_core.data.own.sheet import Sheet

TOTAL = re.compile(r"(grand )?(totals?|sum|summe)\W*", re.IGNORECASE)
AVERAGE = re.compile(r"(mean|average)\W*", re.IGNORECASE)
MOST_ROWS = 10


def without_footer(sheet: Sheet) -> Sheet:
    cells, notes = sheet.cells, list(sheet.notes)
    for _ in range(min(MOST_ROWS, len(cells) - 2)):
        if not (why := _reason(cells.iloc[-1].dropna(), cells.iloc[:-1])):
            break
        notes.append(f"Left out row {cells.index[-1]}: {why}.")
        cells = cells.iloc[:-1]
    return replace(sheet, cells=cells, notes=notes)


def _reason(last: pd.Series, rest: pd.DataFrame) -> str:
    words = {n: v for n, v in last.items() if isinstance(v, str) and not NUMBER_LIKE.fullmatch(v)}
    if len(words) == len(last) < rest.shape[1]:
        return "text below the data"
    for name, word in words.items():
        sums_up = TOTAL.fullmatch(word) or (AVERAGE.fullmatch(word) and _has_a_mean(last, rest))
        if sums_up and not (rest[name] == word).any():
            return f"“{word}” sums up the others"
    return ""


def _has_a_mean(last: pd.Series, rest: pd.DataFrame) -> bool:
    """If not, "average" is a class, as between "good" and "poor"."""

    def numbers(cells: pd.Series) -> pd.Series:
        return pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce")

    means = [numbers(rest[name]).mean() for name in last.index]
    return bool(np.isclose(numbers(last), means, rtol=0.02).any())
