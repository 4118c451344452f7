"""The patches of ink that may belong to a digit: no borders, frames, shadows or grain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from knn_core.digit import windows
from knn_core.digit.ink import DEEPEST_SHADOW, DIMMEST_PAPER, Ink
from knn_core.digit.redraw import stroke_width
from knn_core.digit.ruled_lines import SMALLEST_PAGE

MOST_MARKS = 30  # the heaviest; the others are specks
OWN_INK = 0.3  # of the darkness of the digit's main stroke; fainter ink is not part of it
BLOT = 0.37  # pen width over size: a disc has 0.5, and even a bold digit under 0.3
STRAIGHT = 40  # the variance along a straight mark, over that across it
LONGEST_PATH = 7  # times its size; the path of an 8 is half as long
MOST_CLUTTER = 0.08  # around a digit; other strokes cover less, and the grain of wood more
MOST_UNCLEAR = 0.15  # of a stroke's outline, where a rule or another stroke crosses it
CRISP = 0.4  # of a stroke's darkness is gone just beside it; a shadow fades more slowly
BLOT_WEIGHT = 0.1  # a blot counts for this share of its weight, so that any stroke goes first
LIGHTEST_FRAMED = 0.08  # of the frame's weight; anything lighter is a speck inside a 0
LOWEST_FRAMED = 0.12  # of the frame's height; anything lower is a dash inside a 0


@dataclass(eq=False)
class Mark:
    """One connected patch of ink."""

    shape: np.ndarray  # True on its pixels, within its box
    start: np.ndarray  # the box's top and left
    darkness: float
    weight: float = 0  # how well it would do as the digit

    @property
    def size(self) -> np.ndarray:
        return np.array(self.shape.shape)

    @property
    def stop(self) -> np.ndarray:
        return self.start + self.size

    @property
    def box(self) -> tuple[slice, ...]:
        return tuple(map(slice, self.start, self.stop, strict=True))

    @cached_property
    def points(self) -> np.ndarray:
        """An even sample of its pixels."""
        points = np.argwhere(self.shape) + self.start
        return points[:: len(points) // 200 + 1]

    @cached_property
    def pen(self) -> float:
        return stroke_width(np.pad(self.shape, 1))

    @property
    def is_blot(self) -> bool:
        """Whether it is round and solid, like a dot or a punched hole."""
        return bool(self.pen > BLOT * self.size.max())

    @property
    def is_straight(self) -> bool:
        across, along = np.linalg.eigvalsh(np.cov(self.points.T, bias=True))
        return bool(across < along / STRAIGHT)

    def around(self, margin: int) -> tuple[slice, ...]:
        return tuple(
            map(slice, np.maximum(self.start - margin, 0), self.stop + margin, strict=True)
        )

    def distance(self, other: Mark) -> float:
        return float(np.linalg.norm(self.points[:, None] - other.points, axis=2).min())


def find_marks(ink: Ink) -> list[Mark]:
    """Heaviest first."""
    # A low threshold finds faint ink, and a high one parts dark ink from a shadow that touches it.
    low = ink.faintest / 2
    marks = _marks(ink, low) or _marks(ink, max(low, np.max(ink.amount * ink.sheet) / 2))
    if marks and ink.shade is not None and OWN_INK * marks[0].darkness > 1.25 * low:
        return _marks(ink, OWN_INK * marks[0].darkness) or marks
    return marks


def _marks(ink: Ink, threshold: float) -> list[Mark]:
    marked = ink.amount > threshold
    if min(marked.shape) > SMALLEST_PAGE:  # chalk and crayon leave grains, which belong together
        marked = windows.closed(marked, 3)
    labels, _ = ndimage.label(marked, np.ones((3, 3)))
    masses = np.bincount(labels[marked], (ink.amount[marked] * ink.sheet[marked]) ** 2)[1:]
    boxes, marks = ndimage.find_objects(labels), []
    for number in np.argsort(-masses)[:MOST_MARKS]:
        box = boxes[number]
        shape = labels[box] == number + 1
        values = np.sort(ink.amount[box][shape])
        mark = Mark(shape, np.array([side.start for side in box]), values[int(0.9 * len(values))])
        if masses[number] and mark.darkness > ink.faintest and _is_written(mark, ink):
            off_centre = np.linalg.norm((mark.start + mark.stop) / 2 / ink.sheet.shape - 0.5)
            standing = _standing(mark, ink.sheet) * (1 - off_centre)
            # Length counts for more than breadth: a fine digit outweighs a thick smudge.
            mark.weight = np.sqrt(masses[number] * mark.size.max()) * standing
            if mark.weight:
                marks.append(mark)
    marks.sort(key=lambda mark: -mark.weight * (BLOT_WEIGHT if mark.is_blot else 1))
    return [mark for mark in marks if not any(_frames(mark, inner) for inner in marks)]


def _is_written(mark: Mark, ink: Ink) -> bool:
    """Whether a pen made it. A photo also has shadows, the grain of wood and other things."""
    if ink.shade is None:
        return True
    size, is_page = mark.size.max(), min(ink.sheet.shape) > SMALLEST_PAGE
    if mark.shape.sum() / mark.pen > LONGEST_PATH * size:
        return False
    is_solid = windows.inside(windows.closed(mark.shape, 3), 2 + size // 7).any()
    if is_page and is_solid and mark.darkness < DEEPEST_SHADOW:
        return False
    if is_page and _clutter(mark, ink) > MOST_CLUTTER:
        return False
    return _has_outline(mark, ink.amount, ink.shade)


def _clutter(mark: Mark, ink: Ink) -> float:
    """The share of its surroundings that is nearly as dark as it is."""
    around = mark.around(max(20, int(mark.size.max()) // 3))
    dark = (ink.amount[around] > mark.darkness / 2) & ink.sheet[around]
    return max(0, np.count_nonzero(dark) - np.count_nonzero(mark.shape)) / dark.size


def _has_outline(mark: Mark, amount: np.ndarray, shade: np.ndarray) -> bool:
    """Ink ends crisply on all sides. A shadow fades away, and its corner joins on to the rest."""
    reach = 2 + int(mark.size.max()) // 20
    core = np.zeros(amount.shape, bool)
    core[mark.box] = mark.shape & (amount[mark.box] > mark.darkness / 2)
    core, shade = core[mark.around(reach)], shade[mark.around(reach)]
    beside = windows.largest(core, 2 * reach) & ~windows.largest(core, 2 * reach - 2)
    nearest_ink = windows.smallest(np.where(core, shade, 1), 2 * reach + 2)[beside]
    lighter = (shade[beside] - nearest_ink) / np.maximum(shade[beside], DIMMEST_PAPER)
    return bool(np.sum(lighter < CRISP * mark.darkness) <= MOST_UNCLEAR * len(lighter))


def _standing(mark: Mark, sheet: np.ndarray) -> float:
    """1 for a mark that lies free on the sheet, less if it runs off, and 0 for a border."""
    is_free = mark.start.min() > 0 and (mark.stop < sheet.shape).all()
    if is_free and sheet.all():
        return 1
    on_sheet = sheet[mark.box][mark.shape].mean()
    inland = windows.inside(sheet, int(np.sqrt(sheet.sum())) // 12)[mark.box][mark.shape].mean()
    if inland < (0.1 if sheet.all() else 0.3):
        return 0
    if is_free and on_sheet == 1:
        return float(inland)
    is_page = min(sheet.shape) > max(SMALLEST_PAGE, max(sheet.shape) / 2)
    is_broad = mark.pen > max(sheet.shape) / 20 and mark.darkness < DEEPEST_SHADOW
    if is_page and (mark.is_straight or is_broad):  # a margin, a pencil or a thumb
        return 0
    return float(inland * on_sheet / 2)


def _frames(mark: Mark, inner: Mark) -> bool:
    """Whether the mark is a box or a ring around a digit. A 0 may hold a dot or a slash."""
    inside = (inner.start > mark.start).all() and (inner.stop < mark.stop).all()
    if not inside or inner.is_blot or inner.weight < LIGHTEST_FRAMED * mark.weight:
        return False
    (top, left), (bottom, right) = inner.start - mark.start, inner.stop - mark.start
    y, x, shape = (top + bottom) // 2, (left + right) // 2, mark.shape
    surrounds = all(ray.any() for ray in (shape[y, :x], shape[y, x:], shape[:y, x], shape[y:, x]))
    is_tall = inner.size[0] > LOWEST_FRAMED * mark.size[0]
    return bool(surrounds and is_tall and not shape[top:bottom, left:right].any())
