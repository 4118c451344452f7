"""Find a loop by what it does: with more rows, more lines of Python run.

That also finds comprehensions, `map`, recursion, helpers and NumPy's `apply_along_axis`, and
leaves alone a loop over a fixed few things or one that never runs.
"""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from knn_core.teaching.checker import cases
from knn_core.teaching.checker.student import Student

AXES = ("test rows", "training rows", "columns")
FEW = 3
MANY_ALONE = 2000  # enough to show a loop over blocks of rows
MANY_IN_PAIRS = 30
SPARE_STEPS = 40  # a library may take another branch for a larger array


class Loop(NamedTuple):
    line: int
    over: tuple[str, ...]


def any_loop(student: Student, method: str) -> Loop | None:
    base = _steps(student, method, (), FEW)
    for axis in AXES:
        extra = _steps(student, method, (axis,), MANY_ALONE) - base
        if extra.total() > SPARE_STEPS:
            return Loop(extra.most_common(1)[0][0], (axis,))
    return None


def nested_loop(student: Student, method: str) -> Loop | None:
    """Two loops in a row cost the sum of their lengths, but one inside the other the product."""
    base = _steps(student, method, (), FEW)
    alone = {axis: _steps(student, method, (axis,), MANY_IN_PAIRS) - base for axis in AXES}
    for first, second in combinations(AXES, 2):
        both = _steps(student, method, (first, second), MANY_IN_PAIRS) - base
        extra = both - alone[first] - alone[second]
        if extra.total() > (MANY_IN_PAIRS - FEW) ** 2 / 2:
            return Loop(extra.most_common(1)[0][0], (first, second))
    return None


def _steps(student: Student, method: str, grown: tuple[str, ...], many: int) -> Counter[int]:
    sizes = [many if axis in grown else FEW for axis in AXES]
    return Counter(student.run(cases.sized(method, *sizes), "steps").steps)
