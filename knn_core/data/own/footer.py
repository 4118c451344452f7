"""Leave out what stands below a table's data: totals, averages and remarks."""

import re

import numpy as np
import pandas as pd

from knn_core.data.own.cells import Cells, any_number

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|(?P<mean>mean|average))\W*", re.IGNORECASE)
MOST_ROWS = 10  # a longer run of such rows is data
ROUNDING = 0.02  # how far a mean that was typed in may be from the exact one


def without_footer(cells: pd.DataFrame, decimal: str, notes: list[str]) -> pd.DataFrame:
    for _ in range(min(MOST_ROWS, len(cells) - 2)):
        if not (why := _reason(cells.iloc[-1].dropna(), cells.iloc[:-1], decimal)):
            break
        notes.append(f"Left out row {cells.index[-1]}: {why}.")
        cells = cells.iloc[:-1]
    return cells


def _reason(last: pd.Series, rest: pd.DataFrame, decimal: str) -> str:
    numbers = np.array([any_number(cell, decimal) for cell in last])
    new = [word for name, word in last[np.isnan(numbers)].items() if not rest[name].eq(word).any()]
    if len(new) == len(last) <= rest.shape[1] / 2:
        return "text below the data"
    for found in filter(None, (SUMMARY.fullmatch(str(word).strip()) for word in new)):
        means = [pd.Series(Cells(rest[name], decimal).numbers).mean() for name in last.index]
        # Without a mean beside it, "average" is a class, as between "good" and "poor".
        if not found["mean"] or np.isclose(numbers, means, rtol=ROUNDING).any():
            return f"“{found[0]}” sums up the others"
    return ""
