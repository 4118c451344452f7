"""Columns that give the target away. They are found by measuring."""

import numpy as np

from knn_core.data.own.cells import FEW, Cells
from knn_core.data.own.roles import NEARLY_ALL
from knn_core.data.spelling import words

# Rows that are alike in a leaking column differ in the target at most this share as much as any
# two rows do. The petals of the iris flowers, which are honest measurements, come to about 0.1.
LEAK = 0.05
GAP_LEAK = 0.2  # by being empty or not, as the number of a lifeboat tells who survived
AMOUNT_LEAK = 0.01  # of squared differences, so the error left is a tenth
FEWEST_DIFFERENCES = 8  # that chance would give; with fewer, none at all may be luck


def gives_answer(column: Cells, target: Cells, is_amount: bool) -> bool:
    """Whether 1-NN on this column alone is nearly always right.

    Sorted by the column, each row's nearest neighbour stands beside it.
    """
    x, y = _values(column), target.numbers.astype(float) if is_amount else _values(target)
    # Shuffled first, or equal values in a file that is sorted by the target would seem to tell.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(y)))
    x, y = x[rows], y[rows]
    if np.count_nonzero(np.diff(y)) < FEWEST_DIFFERENCES:
        return False
    is_gap = np.isnan(x)
    if not is_amount and is_gap.any() and _unexplained(is_gap, y, False, False) <= GAP_LEAK:
        return True
    unexplained = _unexplained(np.where(is_gap, np.inf, x), y, column.is_numeric, is_amount)
    return unexplained <= (AMOUNT_LEAK if is_amount else LEAK)


def _unexplained(x: np.ndarray, y: np.ndarray, is_number: bool, is_amount: bool) -> float:
    """How much y differs between neighbours in x, as a share of how much it does by chance."""
    order = np.argsort(x, kind="stable")
    by_chance, steps, is_same = np.diff(y), np.diff(y[order]), x[order][1:] == x[order][:-1]
    borders = 0
    if is_number:  # along it, the class has to change once for each further class
        borders = min(len(np.unique(y)) - 1, int(np.count_nonzero(steps[~is_same])))
    elif is_same.mean() < 0.5:  # most rows have no neighbour in their category
        return 1
    else:
        steps = steps[is_same]
    if is_amount:
        return float(np.mean(steps**2) / np.mean(by_chance**2))
    return float((np.count_nonzero(steps) - borders) / len(steps) / np.mean(by_chance != 0))


def why_derived(column: Cells, target: Cells, is_ordered: bool) -> str:
    """How the column was made from the target; empty if it was not."""
    x, y = _values(column), _values(target)
    both = ~np.isnan(x) & ~np.isnan(y)
    if both.sum() < max(2, NEARLY_ALL * np.count_nonzero(~np.isnan(y))):
        return ""
    x, y = x[both], y[both]
    kinds, classes = len(column.counts), len(target.counts)
    is_akin = not column.is_numeric and words(column.name)[0] == words(target.name)[0] != "column"
    if (kinds == classes or is_akin) and _determines(x, y):
        return "the target under another name"
    if not target.is_numeric or len(x) <= FEW or x.min() == x.max() or y.min() == y.max():
        return ""
    if column.is_numeric and np.isclose(abs(np.corrcoef(x, y)[0, 1]), 1, rtol=1e-9):
        return "the target in other units"
    if is_ordered and column.has_classes and kinds <= FEW and _is_cut(x, y):
        return "a cut of the target"
    return ""


def _values(column: Cells) -> np.ndarray:
    """Its numbers, or a code for each word. NaN marks a gap."""
    if column.is_numeric:
        return column.numbers.astype(float)
    return np.where(column.text.codes < 0, np.nan, column.text.codes)


def _determines(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether rows that agree in x always agree in y. Values that seldom repeat do by chance."""
    order = np.argsort(x)
    agree = np.diff(x[order]) == 0
    return bool(agree.sum() >= len(x) / 2 and not np.diff(y[order])[agree].any())


def _is_cut(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether each value of x stands for one stretch of y, and the stretches do not overlap."""
    kinds, counts = np.unique(x, return_counts=True)
    if np.sort(counts)[-2] < 3:  # one or two rows may be the largest by chance
        return False
    stretches = np.array(sorted((y[x == kind].min(), y[x == kind].max()) for kind in kinds))
    return bool(np.all(stretches[:-1, 1] < stretches[1:, 0]))
