"""Pick the digit out of the ink: leave specks, borders and frames, and refuse several digits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from knn_core.digit import windows
from knn_core.digit.ink import DEEPEST_SHADOW, Ink
from knn_core.digit.redraw import cropped, stroke_width
from knn_core.digit.rules import SMALLEST_PAGE
from knn_core.errors import InputError

NO_INK = "No ink found. Write one digit, larger or darker, and try again."
SEVERAL = "This looks like several digits. Write only one, or crop the picture to one."
MOST_MARKS = 30  # the heaviest; the others are specks
OWN_INK = 0.3  # of the darkness of the digit's main stroke; fainter ink is not part of it
FEWEST_PIXELS = 5  # of a digit's height
SMALLEST = 0.015  # of a photo, where anything smaller is a speck
LOOSE = 0.3  # of its size: how far a loose stroke, such as the bar of a 5, lies from a digit
LONGEST_PATH = 7  # times its size; the path of an 8 is half as long
MOST_CLUTTER = 0.08  # around a digit; other strokes cover less, and the grain of wood more
WIDEST = 2.6  # a digit's width over its height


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
        return tuple(map(slice, self.start, self.stop))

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
        return bool(self.pen > 0.37 * self.size.max())

    @property
    def is_straight(self) -> bool:
        across, along = np.linalg.eigvalsh(np.cov(self.points.T, bias=True))
        return bool(across < along / 40)

    def around(self, margin: int) -> tuple[slice, ...]:
        return tuple(map(slice, np.maximum(self.start - margin, 0), self.stop + margin))

    def distance(self, other: "Mark") -> float:
        return float(np.linalg.norm(self.points[:, None] - other.points, axis=2).min())


def isolate_digit(ink: Ink) -> np.ndarray:
    """The digit's own ink, cropped, with its strokes at about 1."""
    # A low threshold finds faint ink, and a high one parts dark ink from a shadow that touches it.
    low, high = ink.faintest / 2, float(np.max(ink.amount * ink.sheet)) / 2
    marks = _marks(ink, low) or _marks(ink, max(low, high))
    if marks and OWN_INK * marks[0].darkness > 1.25 * low and ink.shade is not None:
        marks = _marks(ink, OWN_INK * marks[0].darkness) or marks
    if not marks:
        raise InputError(NO_INK)
    shape = ink.sheet.shape
    main = marks[0]
    smallest = FEWEST_PIXELS if ink.shade is None else max(FEWEST_PIXELS, SMALLEST * max(shape))
    if main.size.max() < (max(shape) / 3 if main.is_blot else smallest):
        raise InputError(NO_INK)
    parts = _gather(marks)
    own = np.zeros(shape, bool)
    for part in parts:
        own[part.box] |= part.shape
    height, width = cropped(own).shape
    if height < smallest or width > 2 * WIDEST * height:
        raise InputError(NO_INK)
    if width > WIDEST * height:
        raise InputError(SEVERAL)
    return np.minimum(cropped(ink.amount * windows.largest(own, 3)) / main.darkness, 1)


def _marks(ink: Ink, threshold: float) -> list[Mark]:
    """The patches that may belong to a digit, heaviest first."""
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
            marks += [mark] if mark.weight else []
    marks.sort(key=lambda mark: -mark.weight * (0.1 if mark.is_blot else 1))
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
    lighter = (shade[beside] - nearest_ink) / np.maximum(shade[beside], 0.3)
    return np.count_nonzero(lighter < 0.4 * mark.darkness) <= 0.15 * len(lighter)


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
    if not inside or inner.is_blot or inner.weight < 0.08 * mark.weight:
        return False
    (top, left), (bottom, right) = inner.start - mark.start, inner.stop - mark.start
    y, x, shape = (top + bottom) // 2, (left + right) // 2, mark.shape
    surrounds = all(ray.any() for ray in (shape[y, :x], shape[y, x:], shape[:y, x], shape[y:, x]))
    is_tall = inner.size[0] > 0.12 * mark.size[0]
    return bool(surrounds and is_tall and not shape[top:bottom, left:right].any())


def _gather(marks: list[Mark]) -> list[Mark]:
    """The heaviest mark and the loose strokes near it."""
    main, *others = marks
    others = [mark for mark in others if mark.weight > 0.04 * main.weight]
    if any(_is_another_digit(mark, main) for mark in others):
        raise InputError(SEVERAL)
    parts = [main]
    for part in parts:  # which grows
        size = max(mark.size.max() for mark in parts)
        for mark in others:
            reach = min(LOOSE * size, mark.size.max() * (0.5 if mark.is_blot else 1.5))
            if mark not in parts and mark.size.max() < 2 * size and mark.distance(part) < reach:
                parts.append(mark)
    return parts


def _is_another_digit(mark: Mark, main: Mark) -> bool:
    """Whether it is written like the main mark, and they are too far apart or too wide for one."""
    low, high = sorted([mark.size[0], main.size[0]])
    is_flat = max(m.size[1] / m.size[0] for m in (mark, main)) > 1.7  # the bar of a 5 or a 7
    same_pen = mark.darkness > 0.6 * main.darkness and 0.5 < mark.pen / main.pen < 2
    if low < 0.45 * high or mark.weight < 0.2 * main.weight or is_flat or not same_pen:
        return False
    height, width = np.maximum(mark.stop, main.stop) - np.minimum(mark.start, main.start)
    down, across = mark.size + main.size - (height, width)  # how far their boxes overlap
    gap = mark.distance(main) / high
    if across < 0.25 * min(mark.size[1], main.size[1]) and down > 0.6 * low:  # side by side
        left, right = sorted([mark, main], key=lambda one: one.start[1])
        is_open_four = right.is_straight and left.size[0] < 0.8 * right.size[0]
        return bool(gap > (0.3 if is_open_four else 0.15) or width > 1.1 * height)
    is_bar = low < 0.6 * high and (mark.is_straight or main.is_straight)
    return bool(gap > 0.1 and not is_bar)
