"""Take the lines of ruled and squared paper out of the ink."""

import numpy as np
from scipy import ndimage

SLOPES = np.linspace(-0.3, 0.3, 61)


def without_rules(ink: np.ndarray, faintest: float) -> np.ndarray:
    across, down = _rules(ink, faintest), _rules(ink.T, faintest).T
    rules = np.maximum(across, down)
    if not rules.any():
        return ink
    strength = np.percentile(rules[rules > 0], 80)
    rest = np.maximum(ink - np.minimum(ndimage.maximum_filter(rules, 3), 1.5 * strength), 0)
    rest[rest < 0.5 * strength] = 0
    # Where a rule crossed a stroke, the stroke carries on at both sides of it.
    for lines, window in ((across, (1, 0)), (down, (0, 1))):
        if lines.any():
            gap = _thickness(lines if window[0] else lines.T) + 5
            size = [gap if along else gap // 2 for along in window]
            bridged = ndimage.grey_closing(ndimage.maximum_filter(rest, 3), size)
            rest = np.maximum(rest, np.minimum(bridged, ink))
    # What is left of the rules is in specks or no darker than they are.
    labels, _ = ndimage.label(rest > 0.5 * strength, np.ones((3, 3)))
    dark_pixels = np.bincount(
        labels.ravel(), (ndimage.minimum_filter(rest, 2) > 0.8 * strength).ravel()
    )
    return np.where((labels > 0) & (dark_pixels[labels] > max(ink.shape) / 30), rest, 0)


def _rules(ink: np.ndarray, faintest: float) -> np.ndarray:
    """The ink of long, straight, roughly level lines, unless they are a digit's own strokes."""
    height, width = ink.shape
    marked, lines = ink > faintest, np.zeros_like(ink)
    if width < 100 or marked.any(axis=0).mean() < 0.5:
        return lines
    if np.mean(_crossings(marked) >= 4) < 0.3 and not (marked[:, 0].any() and marked[:, -1].any()):
        return lines
    thick = ndimage.maximum_filter1d(ink, 3, axis=0)
    columns = np.arange(width)
    for slope in _slopes(marked):
        rows = (np.arange(height)[:, None] + np.rint(slope * columns).astype(int)) % height
        mended = ndimage.grey_closing(thick[rows, columns], (1, width // 30))  # at a shadow's edge
        level = ndimage.grey_opening(mended, (1, width // 3), mode="constant")
        lines[rows, columns] = np.maximum(lines[rows, columns], level)
    lines = np.where((lines > faintest) & marked, lines, 0)
    labels, _ = ndimage.label(lines, np.ones((3, 3)))
    spans = np.array([0, *(box[1].stop - box[1].start for box in ndimage.find_objects(labels))])
    lines[spans[labels] < 0.7 * spans.max()] = 0  # the bar of a 7
    return lines if _are_rules(lines, ink) else np.zeros_like(ink)


def _are_rules(lines: np.ndarray, ink: np.ndarray) -> bool:
    """More lines than any digit has, or one from edge to edge past a much narrower digit."""
    if _thickness(lines) > max(8, len(ink) / 20):  # the bars of a bold digit, tightly cropped
        return False
    crossings = _crossings(lines)
    if np.mean(crossings >= 4) > 0.3:
        return True
    other = (ink > ink.max() / 3) & (ndimage.maximum_filter(lines, 5) < ink / 2)
    rows, columns = np.nonzero(other)
    if np.mean(crossings > 0) < 0.97 or not len(rows):
        return False
    margin = ink.shape[1] / 12
    top_bar = (
        crossings.max() == 1
        and np.ptp(rows) > 0.7 * len(ink)
        and rows.min() > lines.sum(axis=1).argmax()
    )
    return bool(margin < columns.min() and columns.max() < 11 * margin and not top_bar)


def _slopes(marked: np.ndarray) -> np.ndarray:
    """The slopes at which the most ink lines up. Perspective gives a page several."""
    y, x = np.nonzero(marked[:, ::4])
    offset = marked.shape[1]
    longest = [np.bincount((y - slope * 4 * x + offset).astype(int)) for slope in SLOPES]
    lined_up = np.array([np.sum(counts[counts > offset / 16]) for counts in longest])
    best = np.argsort(-lined_up)[:8]
    return SLOPES[best[lined_up[best] > 0]]


def _crossings(lines: np.ndarray) -> np.ndarray:
    """How many lines each column crosses."""
    return np.count_nonzero(np.diff(lines > 0, axis=0, prepend=False, append=False), axis=0) // 2


def _thickness(lines: np.ndarray) -> int:
    return int(np.count_nonzero(lines) / max(1, _crossings(lines).sum())) + 1
