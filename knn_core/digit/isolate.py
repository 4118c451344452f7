"""Put the digit together from its marks, and refuse a blank page or several digits."""

import numpy as np

from knn_core.digit import windows
from knn_core.digit.ink import Ink
from knn_core.digit.marks import Mark, find_marks
from knn_core.digit.redraw import cropped
from knn_core.errors import InputError

NO_INK = "No ink found. Write one digit, larger or darker, and try again."
SEVERAL = "This looks like several digits. Write only one, or crop the picture to one."
FEWEST_PIXELS = 5  # of a digit's height
SMALLEST = 0.015  # of a photo, where anything smaller is a speck
WIDEST = 2.6  # a digit's width over its height; twice as wide is a mere dash
DOT = 0.46  # pen width over size: a disc has 0.5, and any hole or dent lowers it
LIGHTEST_PART = 0.04  # of the main mark's weight; anything lighter is a speck
LOOSE = 0.3  # of its size: how far a loose stroke, such as the bar of a 5, lies from a digit

# What makes a second mark a second digit.
LOWEST, LIGHTEST = 0.45, 0.2  # its height and its weight, as shares of the other's
FLATTEST = 1.7  # its width over its height; a flatter one is the bar of a 5 or a 7
GAP_ACROSS, GAP_DOWN = 0.15, 0.1  # of their height; the strokes of one digit come closer
SAME_INK = 0.6  # of the other's darkness, at least
MOST_OVERLAP = 0.25  # of the narrower one's width, for two that stand side by side
SAME_LINE = 0.6  # of the lower one's height is shared by two that stand on one line
WIDEST_PAIR = 1.1  # width over height; two marks that together are wider are two digits
FOURS_ARM = 0.8  # of its stem's height, at most, is the loose left part of an open 4
BAR = 0.6  # of the other's height; a lower straight mark is a loose bar


def isolate_digit(ink: Ink) -> np.ndarray:
    """The digit's own ink, cropped, with its strokes at about 1."""
    marks, side = find_marks(ink), max(ink.sheet.shape)
    smallest = FEWEST_PIXELS if ink.shade is None else max(FEWEST_PIXELS, SMALLEST * side)
    if not marks or marks[0].size.max() < smallest or _is_dot(marks[0], ink):
        raise InputError(NO_INK)
    own = np.zeros(ink.sheet.shape, bool)
    for part in _gather(marks):
        own[part.box] |= part.shape
    height, width = cropped(own).shape
    if height < smallest or width > 2 * WIDEST * height:
        raise InputError(NO_INK)
    if width > WIDEST * height:
        raise InputError(SEVERAL)
    return np.minimum(cropped(ink.amount * windows.largest(own, 3)) / marks[0].darkness, 1)


def _is_dot(mark: Mark, ink: Ink) -> bool:
    """A bold pen makes a blot of a small digit too, but only in a drawing or a close-up."""
    if ink.shade is None:
        return bool(mark.pen > DOT * mark.size.max())
    return mark.is_blot and bool(mark.size.max() < max(ink.sheet.shape) / 3)


def _gather(marks: list[Mark]) -> list[Mark]:
    """The heaviest mark and the loose strokes near it."""
    main, *others = marks
    others = [mark for mark in others if mark.weight > LIGHTEST_PART * main.weight]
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
    is_flat = max(m.size[1] / m.size[0] for m in (mark, main)) > FLATTEST
    same_pen = mark.darkness > SAME_INK * main.darkness and 0.5 < mark.pen / main.pen < 2
    if low < LOWEST * high or mark.weight < LIGHTEST * main.weight or is_flat or not same_pen:
        return False
    height, width = np.maximum(mark.stop, main.stop) - np.minimum(mark.start, main.start)
    down, across = mark.size + main.size - (height, width)  # how far their boxes overlap
    gap = mark.distance(main) / high
    if across < MOST_OVERLAP * min(mark.size[1], main.size[1]) and down > SAME_LINE * low:
        left, right = sorted([mark, main], key=lambda one: one.start[1])
        is_open_four = right.is_straight and left.size[0] < FOURS_ARM * right.size[0]
        widest_gap = LOOSE if is_open_four else GAP_ACROSS
        return bool(gap > widest_gap or width > WIDEST_PAIR * height)
    is_bar = low < BAR * high and (mark.is_straight or main.is_straight)
    return bool(gap > GAP_DOWN and not is_bar)
