"""The patches of ink that a pen made: slender, crisp all round, and darker than all around them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from knn_core.data.paper import rim
from knn_core.digit import windows
from knn_core.digit.ink import DIMMEST_PAPER, Ink
from knn_core.digit.redraw import stroke_width

MOST_MARKS = 200  # the heaviest, which is enough for a page of digits
SPECK = 0.003  # of the heaviest mark's ink
OWN_INK = 0.4  # of the darkest ink nearby; anything fainter is blur, or a rule beside a stroke
NEARBY = 9  # pixels
BLOT = 0.3  # of its size; a digit holds no solid square as large
NARROW = 0.4  # its width over its height; even solid, so narrow a mark may be a bold 1
CLOSE_CROP = 0.6  # of the picture's height and width
FILLED = 0.85  # of its box's outline is ink, if it is a sheet or a frame
STRAIGHT = 40  # the variance along a straight mark, over that across it
SOLID = 0.8  # of a rectangle with the same spread is filled by a broad straight mark

# What a pen's mark is like.
FAINTEST_STROKE = 0.11  # its darkest parts differ from the paper by at least this share
BOLD_INK = 1.3  # its darkness over its pen's share of the picture; a broad, faint patch is shade
DEEPEST_SHADOW = 0.6  # a shadow, which comes in from the rim, takes at most this much light
EVEN = 0.45  # of its darkness is reached by half of its pixels
LONGEST_PATH = 6  # times its size; an 8's path is half as long, and two touching digits' nearly
CRISP = 0.4  # of its darkness is gone just beside it, abruptly. A shadow fades slowly.
MOST_UNCLEAR = 0.25  # of its outline, where a rule or another stroke passes
MOST_ON_RIM = 0.3  # of its outline, in the closest crop; a border or a strip of desk has half
ACROSS = 21  # pixels; a window that reaches from one side of a fine stroke to the other
OTHER_PAPER = 0.7  # of its contrast; sides that differ by more are a sheet's edge and the desk
ROUGHEST = 0.5  # of its contrast; the grain of paper is less, and that of wood is not


@dataclass(eq=False)
class Mark:
    """A patch of ink, or several that belong together."""

    amount: np.ndarray  # within its box, and 0 on the pixels that are not its own
    start: np.ndarray  # the box's top and left

    @property
    def size(self) -> np.ndarray:
        return np.array(self.amount.shape)

    @property
    def stop(self) -> np.ndarray:
        return self.start + self.size

    @cached_property
    def darkness(self) -> float:
        values = np.sort(self.amount[self.amount > 0])
        return float(values[int(0.85 * len(values))])

    @cached_property
    def pen(self) -> float:
        return stroke_width(np.pad(self.amount > 0, 1))

    @cached_property
    def length(self) -> float:
        """Of the pen's path."""
        return np.count_nonzero(self.amount) / self.pen

    @cached_property
    def points(self) -> np.ndarray:
        """An even sample of its pixels."""
        points = np.argwhere(self.amount) + self.start
        return points[:: len(points) // 200 + 1]

    @property
    def is_blot(self) -> bool:
        """Whether it is round and solid, like a dot, a punched hole or a whole sheet."""
        own, size = self.amount > 0, self.size.max()
        if self.size[1] < NARROW * self.size[0]:
            return False
        is_filled = rim(windows.largest(own, 3)).mean() > FILLED and self.size.min() > size / 2
        return bool(is_filled or windows.inside(own, int(BLOT * size / 2) + 1).any())

    @cached_property
    def is_straight(self) -> bool:
        across, along = np.linalg.eigvalsh(np.cov(self.points.T, bias=True))
        band = 12 * np.sqrt(max(across * along, 0))  # the area of a solid one with that spread
        return bool(across < along / STRAIGHT or np.count_nonzero(self.amount) > SOLID * band)

    def is_on_rim(self, ink: Ink) -> bool:
        return bool(self.start.min() == 0 or (self.stop == ink.amount.shape).any())

    def fills(self, ink: Ink) -> bool:
        """Whether the picture is a close crop of it."""
        return bool((self.size > CLOSE_CROP * np.array(ink.amount.shape)).all())

    def stands_in(self, ink: Ink) -> bool:
        """Whether it is as tall as a close crop's digit, with paper on both sides and at an end."""
        height, width = ink.amount.shape
        has_sides = self.start[1] > 0 and self.stop[1] < width
        return bool(has_sides and CLOSE_CROP * height < self.size[0] < height)

    def distance(self, other: Mark) -> float:
        return float(np.linalg.norm(self.points[:, None] - other.points, axis=2).min())

    def within(self, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Its ink in a larger box."""
        return np.pad(self.amount, np.column_stack([self.start - start, stop - self.stop]))

    def joined(self, other: Mark) -> Mark:
        start, stop = np.minimum(self.start, other.start), np.maximum(self.stop, other.stop)
        return Mark(self.within(start, stop) + other.within(start, stop), start)


def find_marks(ink: Ink) -> list[Mark]:
    """Every connected patch, the heaviest first."""
    marked = ink.amount > OWN_INK * windows.largest(ink.amount, NEARBY)
    # Chalk and crayon leave grains, which belong together.
    labels, _ = ndimage.label(windows.largest(marked, 3), np.ones((3, 3)))
    labels *= marked
    masses = np.bincount(labels[marked], ink.amount[marked] ** 2)[1:]
    boxes, marks = ndimage.find_objects(labels), []
    for number in np.argsort(-masses)[:MOST_MARKS]:
        if masses[number] < SPECK * masses.max():
            break
        rows, columns = box = boxes[number]
        amount = ink.amount[box] * (labels[box] == number + 1)
        marks.append(Mark(amount, np.array([rows.start, columns.start])))
    return marks


def is_written(mark: Mark, ink: Ink) -> bool:
    """Whether a pen made it. A photo also has shadows, the grain of wood and things on the desk."""
    if ink.shade is None or ink.edges is None:
        return True
    is_dark = mark.darkness > max(FAINTEST_STROKE, BOLD_INK * mark.pen / max(ink.amount.shape))
    if ink.is_shrunk and mark.is_on_rim(ink) and not mark.fills(ink):
        is_dark = mark.darkness > DEEPEST_SHADOW
    is_even = np.median(mark.amount[mark.amount > 0]) > EVEN * mark.darkness
    if not (is_dark and is_even) or mark.length > LONGEST_PATH * mark.size.max():
        return False
    margin = max(NEARBY, mark.size.max() // 5)
    start = np.maximum(mark.start - margin, 0)
    stop = np.minimum(mark.stop + margin, ink.amount.shape)
    own = mark.within(start, stop) > 0
    around = slice(start[0], stop[0]), slice(start[1], stop[1])
    shade, edges = ink.shade[around], ink.edges[around]
    near = windows.largest(own, 7)
    beside = near & ~windows.largest(own, 5)
    if not beside.any():
        return False
    # Each pixel beside the mark is compared with the ink next to it, and with the paper opposite.
    paper = windows.largest(np.where(beside, shade, 0), ACROSS)[beside]
    sides_differ = np.max([_spread(ink.colours[around][..., band], beside) for band in range(3)], 0)
    lighter = shade - windows.smallest(np.where(own, shade, 1), NEARBY)
    crispness = np.minimum(lighter, windows.largest(edges, 7))[beside]
    contrast = mark.darkness * np.maximum(paper, DIMMEST_PAPER)
    has_outline = np.mean(crispness > CRISP * contrast) > 1 - MOST_UNCLEAR
    has_one_paper = np.median(sides_differ / contrast) < OTHER_PAPER
    is_inside = np.count_nonzero(rim(own)) < MOST_ON_RIM * 2 * mark.length
    stands_out = near.all() or np.median(edges[~near]) < ROUGHEST * np.median(contrast)
    return bool(has_outline and has_one_paper and is_inside and stands_out)


def _spread(band: np.ndarray, beside: np.ndarray) -> np.ndarray:
    """For each pixel beside a mark, how far such pixels near it differ, from 0 to 1."""
    most = windows.largest(np.where(beside, band, 0), ACROSS)
    least = windows.smallest(np.where(beside, band, 255), ACROSS)
    return (most - least)[beside] / 255
