"""Pick the digit out of the ink: leave specks, borders and frames, and refuse several digits."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from knn_core.digit.ink import NO_INK
from knn_core.errors import InputError

SEVERAL = "This looks like several digits side by side. Crop the picture to one digit."
MOST_MARKS = 40  # the heaviest; the others are specks


@dataclass
class Mark:
    """One connected patch of ink."""

    number: int
    start: np.ndarray  # top, left
    stop: np.ndarray  # bottom, right
    weight: float  # its ink, discounted if it is a blot or lies on the picture's edge

    @property
    def size(self) -> np.ndarray:
        return self.stop - self.start

    def gap(self, other: "Mark") -> np.ndarray:
        """Down and across; negative where the boxes overlap."""
        return np.maximum(self.start, other.start) - np.minimum(self.stop, other.stop)


def isolate_digit(ink: np.ndarray) -> np.ndarray:
    """The digit's own ink, cropped, with its strokes at about 1."""
    labels, marks = _marks(ink, 0.25)
    strength = np.percentile(ink[labels == marks[0].number], 90)
    labels, marks = _marks(np.minimum(ink / strength, 1), 0.3)
    if _is_speck(marks[0], labels, alone=len(marks) == 1):
        raise InputError(NO_INK)
    digit = _gather(marks)
    start = np.min([mark.start for mark in digit], axis=0)
    stop = np.max([mark.stop for mark in digit], axis=0)
    height, width = stop - start
    if width > 2.6 * height:
        raise InputError(SEVERAL if height > width / 6 else NO_INK)
    box = tuple(slice(max(0, a - 2), b + 2) for a, b in zip(start, stop, strict=True))
    own = ndimage.maximum_filter(np.isin(labels[box], [mark.number for mark in digit]), 5)
    return np.pad(np.minimum(ink[box] / strength, 1) * own, 2)


def _marks(ink: np.ndarray, threshold: float) -> tuple[np.ndarray, list[Mark]]:
    """The patches that may belong to a digit, heaviest first."""
    labels, _ = ndimage.label(ink > threshold, np.ones((3, 3)))
    masses = np.bincount(labels.ravel(), (ink**2).ravel())[1:]
    boxes, marks = ndimage.find_objects(labels), []
    for number in np.argsort(-masses)[:MOST_MARKS] + 1:
        box = boxes[number - 1]
        start, stop = np.array([(side.start, side.stop) for side in box]).T
        shape = labels[box] == number
        edges = np.count_nonzero(start == 0) + np.count_nonzero(stop == ink.shape)
        blot = shape.mean() > 0.6 and max(shape.shape) < 2 * min(shape.shape)
        # Length counts for more than breadth: a fine digit outweighs a thick smudge.
        weight = np.sqrt(masses[number - 1] * max(shape.shape)) * (0.3 if blot else 1)
        inland = _inland(shape, start, ink.shape) if edges else 1
        long = max(shape.shape) >= min(min(ink.shape) / 2, 12 * min(shape.shape))
        if inland > 0.02 or not long:  # else it is a border
            marks.append(Mark(number, start, stop, weight * (inland / 2 + 0.02 if edges else 1)))
    if not marks:
        raise InputError(NO_INK)
    marks.sort(key=lambda mark: -mark.weight)
    return labels, [mark for mark in marks if not _is_frame(mark, marks, labels)]


def _is_speck(mark: Mark, labels: np.ndarray, alone: bool) -> bool:
    """Whether it is tiny, or else small and too solid for a pen's stroke."""
    share = mark.size.max() / max(labels.shape)
    if mark.size.max() < 4 or share < (0.01 if alone else 0.02):
        return True
    if share > 0.2:
        return False
    shape = labels[tuple(map(slice, mark.start, mark.stop))] == mark.number
    depth = ndimage.distance_transform_edt(np.pad(shape, 1)).max()
    return bool(depth > 1 + np.sqrt(shape.sum()) / 4)


def _inland(shape: np.ndarray, start: np.ndarray, picture: tuple[int, ...]) -> float:
    """The share of a patch that lies well inside the picture."""
    places = (np.argwhere(shape) + start + 0.5) / picture
    return float(np.mean(np.abs(places - 0.5).max(axis=1) < 0.38))


def _is_frame(mark: Mark, marks: list[Mark], labels: np.ndarray) -> bool:
    """Whether it is a box or a paper's edge around other ink. A 0 holds no tall stroke."""
    for inner in marks:
        inside = (inner.start > mark.start).all() and (inner.stop < mark.stop).all()
        if inside and inner.weight > 0.08 * mark.weight and inner.size[0] > 0.08 * mark.size[0]:
            y, x = (inner.start + inner.stop) // 2
            rays = labels[y, :x], labels[y, x:], labels[:y, x], labels[y:, x]
            held = labels[inner.start[0] : inner.stop[0], inner.start[1] : inner.stop[1]]
            if sum(mark.number in ray for ray in rays) == 4 and mark.number not in held:
                return True
    return False


def _gather(marks: list[Mark]) -> list[Mark]:
    """The heaviest mark and the loose strokes near it, such as the bar of a 5."""
    main, *others = marks
    for mark in others:
        down, across = main.gap(mark)
        low, high = sorted([mark.size[0], main.size[0]])
        beside = across > -0.2 * min(mark.size[1], main.size[1]) and down < -0.6 * low
        apart = max(down, across) > 0.3 * high and mark.weight > 0.6 * main.weight
        if low > 0.68 * high and mark.weight > 0.25 * main.weight and (beside or apart):
            raise InputError(SEVERAL)
    digit = [main]
    for _ in range(3):
        reach = max(mark.size.max() for mark in digit)
        near = [
            mark
            for mark in others
            if mark.weight > 0.07 * main.weight
            and mark.size.max() < 2 * reach
            and min(mark.gap(part).max() for part in digit) < min(0.25 * reach, mark.size.max())
        ]
        digit = [main, *near]
    return digit
