"""Find a loop by what it does: with more rows, more lines of Python run.

That also finds comprehensions, `map`, recursion, helpers and NumPy's `apply_along_axis`, and
leaves alone a loop over a fixed few things or one that never runs.
"""

from collections import Counter
from functools import cache
from itertools import combinations
from typing import NamedTuple

from knn_core.teaching.checker import cases
from knn_core.teaching.checker.student import Student

AXES = ("test rows", "training rows", "columns")
# For each method, the axes that Python must not loop over: alone, or one inside the other.
FORBIDDEN: dict[str, list[tuple[str, ...]]] = {
    cases.TWO_LOOPS: [("columns",)],
    cases.ONE_LOOP: list(combinations(AXES, 2)),
    cases.NO_LOOPS: [(axis,) for axis in AXES],
}
MORE_ALONE, MORE_IN_PAIRS = 2000, 30  # the first is enough to show a loop over blocks of rows
SPARE_STEPS = 40  # a library may take another branch for a larger array


class Loop(NamedTuple):
    line: int
    over: tuple[str, ...]


def forbidden_loop(student: Student, method: str) -> Loop | None:
    few = [3, 4, 5]
    if student.failure(cases.sized(method, *few)):  # it is written for CIFAR-10's columns only
        few[2] = cases.PIXELS

    @cache
    def steps(grown: tuple[str, ...], more: int) -> Counter[int]:
        sizes = [n + more if axis in grown else n for axis, n in zip(AXES, few, strict=True)]
        return Counter(student.run(cases.sized(method, *sizes), "steps").steps)

    base = steps((), 0)
    for axes in FORBIDDEN[method]:
        if len(axes) == 1:
            extra, allowed = steps(axes, MORE_ALONE) - base, SPARE_STEPS
        else:  # two loops in a row cost the sum of their lengths, but nested ones the product
            first, second = (steps((axis,), MORE_IN_PAIRS) for axis in axes)
            extra = steps(axes, MORE_IN_PAIRS) + base - first - second
            allowed = MORE_IN_PAIRS**2 // 2
        if extra.total() > allowed:
            return Loop(extra.most_common(1)[0][0], axes)
    return None
