"""Leave out what stands at the edges of a table's data and is no row of it: remarks and totals."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from knn_core.data.own.cells import NUMBER_GAPS, Cells
from knn_core.data.own.numerals import quantity
from knn_core.data.records import Records
from knn_core.data.spelling import folded, tidy

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|(?P<mean>mean|average))\W*", re.IGNORECASE)
MISPLACED = "text where the table has numbers"
MOST_ROWS = 10  # a longer run of such rows is data
ROUNDING = 0.02  # how far a sum or mean that was typed in may be from the exact one
ENOUGH_ROWS = 200  # to see whether a column holds numbers


def without_margins(
    cells: pd.DataFrame,
    decimal: str,
    like: Records | None,
    has_shape: Callable[[int], bool],
    notes: list[str],
) -> pd.DataFrame:
    """`like` is the training table, if these rows must match one. Then they may be nearly empty.

    `has_shape` tells, by its number, whether a row is known to be laid out as that table's are.
    """
    if like and like.columns[0].is_text:  # any words may be a text to predict
        return cells
    for edge, inner in (-1, slice(-1)), (0, slice(1, None)):
        for _ in range(min(MOST_ROWS, len(cells) - 1)):
            row, rest = cells.iloc[edge], cells.iloc[inner]
            why = _why_no_row(row, rest, decimal, like, has_shape)
            if not why:
                break
            notes.append(f"Left out row {row.name}: {why}.")
            cells = rest
    return cells


def _why_no_row(
    row: pd.Series,
    rest: pd.DataFrame,
    decimal: str,
    like: Records | None,
    has_shape: Callable[[int], bool],
) -> str:
    filled = {name: cell for name, cell in row.dropna().items() if tidy(cell) not in NUMBER_GAPS}
    numbers = {name: quantity(cell, decimal)[0] for name, cell in filled.items()}
    trained = {folded(column.name): column.categories for column in like.columns} if like else {}

    def is_new(name: str) -> bool:
        is_category = tidy(filled[name]) in trained.get(folded(name), ())
        return not is_category and not rest[name].eq(filled[name]).any()

    def holds_numbers(name: str) -> bool:
        if like:
            return folded(name) in trained and not trained[folded(name)]
        column = Cells(rest[name].head(ENOUGH_ROWS), decimal)
        return column.is_numeric and len(column.known) > 0

    new = {name: tidy(filled[name]) for name in filled if np.isnan(numbers[name]) and is_new(name)}
    misplaced = sum(map(holds_numbers, new))
    if len(new) == len(filled) > 0:  # nothing in it is at home
        first = next(iter(new.values()))
        if has_shape(row.name):  # then a single word among numbers is an odd cell
            if misplaced > 1 or (misplaced and ":" in first):
                return MISPLACED
        elif len(row) > 1 and (len(new) == 1 or first.endswith(":")):
            return "a remark beside the data"
    if not like and misplaced > len(filled) - len(new):
        return MISPLACED
    for found in filter(None, map(SUMMARY.fullmatch, new.values())):
        # "average" may be a class, and "Total" the name of a row to predict: then it must add up.
        if not (found["mean"] or like) or _sums_up(numbers, rest, decimal, bool(found["mean"])):
            return f"“{found[0]}” sums up the others"
    return ""


def _sums_up(numbers: dict[str, float], rest: pd.DataFrame, decimal: str, is_mean: bool) -> bool:
    for name, number in numbers.items():
        above = Cells(rest[name], decimal).known
        exact = above.sum(dtype=float) / (max(1, len(above)) if is_mean else 1)
        if len(above) > 1 and exact and np.isclose(number, exact, rtol=ROUNDING):
            return True
    return False
