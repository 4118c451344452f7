"""Take out the long straight lines that run past the digit: rules, boxes and underlines.

A digit has straight strokes too, but they have a free end, and there are few of them. Where a
stroke crosses a line or runs along it, the line is wider, darker or of another colour, and stays.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from knn_core.digit import windows
from knn_core.digit.ink import DIMMEST_PAPER, Ink

# Finding lines. Lengths are in pixels.
SLOPES = np.linspace(-0.25, 0.25, 41)  # of a tilted page
ACROSS = np.arange(-9, 10)  # from a line's middle, out to the paper on both sides
RUN = 15  # so much of a line is level, whatever its slope
CROOKED = 1.3  # a ruled line's middle lies closer to the curve that is fitted to it
SHORTEST, SHORTEST_RULE = 0.12, 0.25  # of the picture: a box's side, and a page's rule
SLENDER, SLENDER_RULE = 10, 30  # length over thickness; a close crop's strokes lie in between
MOST_LINES = 60  # in each direction, as on squared paper

# Telling them from a digit's strokes.
MANY = 4  # no digit has so many parallel strokes of one length
SAME_LENGTH, SAME_DARKNESS = 0.8, 0.7  # the lesser over the greater
SAME_TINT = 0.16  # blue ink and black print differ by twice as much
MEETS = 6  # an end so near to a line or to the rim is not free
OVERSHOOT = 0.05  # of its length, by which a box's side may miss its corner
PAST = 0.07  # of a digit's height: how far an underline runs past it on both sides
FAR_PAST = 4  # times its height; so long a line is no stroke of it, even where it crosses it
DESCENT = 0.2  # of its height, by which it may reach below its underline
CENTRAL = 0.28  # of its length: how far off an underline's middle it stands, unlike a 2 on its base


@dataclass(eq=False)
class Line:
    """A line across an image, or down it. `rows` and `columns` list its pixels, place by place."""

    rows: np.ndarray
    columns: np.ndarray
    is_level: bool
    is_bare: np.ndarray  # at each place along it, whether no stroke lies on it there
    thickness: float
    darkness: float
    tint: np.ndarray

    @property
    def length(self) -> int:
        return len(self.is_bare)

    @cached_property
    def path(self) -> np.ndarray:
        """The row and column of its middle at each place."""
        return np.column_stack([self.rows.mean(axis=1), self.columns.mean(axis=1)])

    def is_like(self, other: Line) -> bool:
        """Whether one pen or one printer made both."""
        return (
            _is_near(self.darkness, other.darkness, SAME_DARKNESS)
            and abs(self.thickness - other.thickness) <= 1 + self.thickness // 4
            and np.abs(self.tint - other.tint).max() < SAME_TINT
        )


def without_lines(ink: Ink) -> Ink:
    amount = ink.amount.copy()
    lines = list(_lines(amount, ink.colours, is_level=True))
    lines += _lines(amount.T, ink.colours.swapaxes(0, 1), is_level=False)
    long = [line for line in lines if line.length > SHORTEST_RULE * max(amount.shape)]
    printed = _without_free_ends(lines, ink.paper_ends)
    printed += [line for line in long if line not in printed and _is_one_of_many(line, long)]
    _erase(amount, printed)
    for line in lines:
        if line.is_level and line not in printed and _is_underline(line, amount):
            _erase(amount, [line])
    return ink._replace(amount=amount)


def _erase(amount: np.ndarray, lines: list[Line]) -> None:
    """Where two of the lines cross, each took the other for a stroke, so that goes too."""
    if not lines:
        return
    covered = np.zeros((2, *amount.shape), bool)
    for line in lines:
        amount[line.rows[line.is_bare], line.columns[line.is_bare]] = 0
        covered[int(line.is_level), line.rows, line.columns] = True
    crossings = windows.largest(covered[0] & covered[1], 3)
    amount[crossings & (SAME_DARKNESS * amount < max(line.darkness for line in lines))] = 0


def _lines(amount: np.ndarray, colours: np.ndarray, is_level: bool) -> Iterator[Line]:
    """The lines that run along the rows. For those that run down, pass the image transposed."""
    for x, y in _paths(amount):
        rows = np.rint(y[:, None] + ACROSS).astype(int).clip(0, len(amount) - 1)
        strip, middle = amount[rows, x[:, None]], len(ACROSS) // 2
        usual = np.quantile(strip, 0.35, axis=0)  # across the line, where no stroke lies on it
        darkness = usual[middle - 1 : middle + 2].max()
        thickness = int(np.sum(usual > darkness / 2))
        if not thickness or len(x) < SLENDER * thickness:
            continue
        # The share of each colour that it lets through, and so how its hue differs from grey.
        paper = np.maximum(colours[rows[:, [0, -1]], x[:, None]].max(axis=1), 255 * DIMMEST_PAPER)
        tints = np.diff(colours[rows[:, middle], x] / paper, axis=1)
        tint = np.median(tints, axis=0)
        own = np.abs(ACROSS) <= thickness / 2 + 1.5
        beside = np.abs(np.abs(ACROSS) - thickness // 2 - 2) < 1
        is_bare = (
            (strip[:, beside].max(axis=1, initial=0) < darkness / 2)
            & (SAME_DARKNESS * strip[:, own].max(axis=1) < darkness)
            & (np.abs(tints - tint).max(axis=1) < SAME_TINT)
        )
        pixels = np.broadcast_arrays(rows[:, own], x[:, None])
        rows, columns = pixels if is_level else pixels[::-1]
        yield Line(rows, columns, is_level, is_bare, thickness, darkness, tint)


def _paths(amount: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each line's x and y, by Hough's method: a stroke's middle votes for all lines through it."""
    width, shortest = amount.shape[1], max(SHORTEST * max(amount.shape), 2 * RUN)
    inked = windows.closed(windows.largest(amount > 0, (3, 1)), (1, 5))  # with small gaps mended
    y, x = _middles(amount, windows.smallest(inked, (1, RUN)))
    heights = (y[:, None] - SLOPES * x[:, None] + width) // 2  # of each line, in steps of two
    choices = heights.astype(int) * len(SLOPES) + np.arange(len(SLOPES))
    votes = np.bincount(choices.ravel(), minlength=1)
    for _ in range(MOST_LINES):
        best = votes.argmax()
        if votes[best] < shortest / 3:
            return
        used = choices[:, best % len(SLOPES)] == best
        path, is_on = _followed(x, y, used, inked)
        away = np.where(is_on[x], np.abs(y - path[x]), np.inf)
        if is_on.sum() > shortest and 2 * np.sum(away < CROOKED) > is_on.sum() - RUN:
            yield np.flatnonzero(is_on), path[is_on]
        if np.any(used & (away < ACROSS[-1] / 2)):  # other lines may go on beyond a gap
            used = away < ACROSS[-1] / 2
        votes -= np.bincount(choices[used].ravel(), minlength=len(votes))
        y, x, choices = y[~used], x[~used], choices[~used]


def _middles(amount: np.ndarray, where: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pixels that have more ink around them than those above and below."""
    y, x = np.nonzero(where & (amount > 0))
    column = amount[(y[:, None] + np.arange(-3, 4)).clip(0, len(amount) - 1), x[:, None]]
    above, here, below = (column[:, start : start + 5] @ (1, 2, 3, 2, 1) for start in range(3))
    is_middle = (here >= above) & (here > below)
    return y[is_middle], x[is_middle]


def _followed(
    x: np.ndarray, y: np.ndarray, near: np.ndarray, inked: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The line through the `near` points: its y in each column, and where it is unbroken ink."""
    height, width = inked.shape
    centre, columns = np.sort(x[near])[near.sum() // 2], np.arange(width)
    for _ in range(2):  # the second fit finds more of a line that bends
        may_bend = np.ptp(x[near]) > max(inked.shape) / 2
        path = np.polyval(np.polyfit(x[near], y[near], 2 if may_bend else 1), columns)
        rows = np.rint(path).astype(int)
        is_on = inked[rows % height, columns] & (rows >= 0) & (rows < height)
        gaps = np.cumsum(~is_on)
        is_on &= gaps == gaps[centre]
        near = (np.abs(y - path[x]) < CROOKED) & is_on[x]
        if near.sum() < RUN:
            break
    return path, is_on


def _without_free_ends(lines: list[Line], paper_ends: np.ndarray) -> list[Line]:
    """Those whose ends run off the paper or into another such line, as in a box or a grid."""

    def is_held(end: np.ndarray, line: Line) -> bool:
        at_edge, middle_is_too = paper_ends[*np.array([end, line.path[line.length // 2]], int).T]
        at_rim = min(*end, *(paper_ends.shape - end)) < MEETS
        if (at_edge and not middle_is_too) or (
            at_rim and line.length > SLENDER_RULE * line.thickness
        ):
            return True
        across = (one for one in lines if one.is_level != line.is_level and one.is_like(line))
        reach = MEETS + OVERSHOOT * line.length
        return any(np.abs(one.path - end).max(axis=1).min() < reach for one in across)

    while True:
        held = [line for line in lines if all(is_held(end, line) for end in line.path[[0, -1]])]
        if len(held) == len(lines):
            return held
        lines = held


def _is_one_of_many(line: Line, lines: list[Line]) -> bool:
    parallel = [one for one in lines if one.is_level == line.is_level and one.is_like(line)]
    return sum(_is_near(one.length, line.length, SAME_LENGTH) for one in parallel) >= MANY


def _is_near(a: float, b: float, share: float) -> bool:
    return min(a, b) >= share * max(a, b)


def _is_underline(line: Line, amount: np.ndarray) -> bool:
    """Whether writing stands on it, and it runs past that writing on both sides."""
    rest = amount > line.darkness / 2
    rest[line.rows, line.columns] = False
    labels, _ = ndimage.label(rest, np.ones((3, 3)))
    beside = (line.rows[:, [0, 0, -1]] + (-3, -1, 1)).clip(0, len(rest) - 1)
    touching = labels[beside, line.columns[:, :1]]
    if not touching.any():
        return False
    rows, columns = np.nonzero(np.isin(labels, touching[touching > 0]))
    height = np.ptp(rows)
    past = min(columns.min() - line.columns.min(), line.columns.max() - columns.max())
    if past > height:
        return bool(line.length > FAR_PAST * height)
    off_centre = abs(np.median(np.flatnonzero(touching.any(axis=1))) / line.length - 0.5)
    is_below = rows.max() - line.rows.max() < DESCENT * height
    return bool(is_below and past > PAST * height and off_centre < CENTRAL)
