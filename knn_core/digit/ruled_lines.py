"""Take the lines of ruled and squared paper out of the ink."""

import numpy as np
from scipy import ndimage

from knn_core.digit import windows
from knn_core.digit.ink import Ink

SLOPES = np.linspace(-0.45, 0.45, 91)
TRIED_SLOPES = 10  # perspective and a curled page give the lines several
SMALLEST_PAGE = 100  # pixels across; a smaller picture shows too little to tell rules from strokes
MANY = 4  # no digit has so many level strokes above each other
END_TO_END = 0.92  # of the sheet's width
LEAST_INKED = 0.4  # of the columns; where fewer have ink, no line runs across
RULED = 0.3  # of the columns cross MANY lines on ruled paper
LEFTOVER = 0.7  # of the lines' darkness; fainter ink may be what is left of them
ABOVE_LINE = 1.2  # times a line's darkness; only darker ink on it is a stroke
CRUMB = 0.3  # of the lines' darkness; a patch with no darker body is a crumb of them
UNEVEN = 1.4  # times its usual darkness is the most that a line has by itself
TIGHT_DOWN, TIGHT_ACROSS = 0.75, 0.85  # writing that spans more of the picture is a tight crop


def without_rules(ink: Ink) -> Ink:
    rows, columns = (np.flatnonzero(ink.sheet.any(axis=axis)) for axis in (1, 0))
    box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    amount = ink.amount.copy()
    amount[box], strength = _erased(amount[box], ink.sheet[box], ink.faintest / 2)
    return ink._replace(amount=amount, faintest=max(ink.faintest, LEFTOVER * strength))


def _erased(ink: np.ndarray, sheet: np.ndarray, faintest: float) -> tuple[np.ndarray, float]:
    """The ink that is left, and how dark the rules were."""
    across, down = _rules(ink, sheet, faintest), _rules(ink.T, sheet.T, faintest).T
    rules = np.maximum(across, down)
    if not rules.any():
        return ink, 0
    strength = np.percentile(rules[rules > 0], 80)
    rest = ink * (ink > ABOVE_LINE * windows.largest(rules, 3) + faintest)
    # Where a rule crossed a stroke, the stroke carries on at both sides of it.
    strokes = rest * _is_solid(rest, strength)
    for lines, level in ((across, True), (down.T, False)):
        if lines.any():
            gap = _thickness(lines) + 6
            size = (gap, gap // 2) if level else (gap // 2, gap)
            bridged = windows.closed(windows.largest(strokes, 3), size)
            strokes = np.maximum(strokes, np.minimum(bridged, ink))
    return strokes, float(strength)


def _is_solid(rest: np.ndarray, strength: float) -> np.ndarray:
    """False on the crumbs that the rules leave: thin, short or far fainter than they were."""
    labels, _ = ndimage.label(rest > 0, np.ones((3, 3)))
    body = ndimage.minimum_filter(rest, 2) > CRUMB * strength
    return (np.bincount(labels.ravel(), body.ravel()) > 2)[labels]


def _rules(ink: np.ndarray, sheet: np.ndarray, faintest: float) -> np.ndarray:
    """The ink of long, straight, roughly level lines, unless they are a digit's own strokes."""
    height, width = ink.shape
    marked, lines = (ink > faintest) & sheet, np.zeros_like(ink)
    if width < SMALLEST_PAGE or marked.any(axis=0).mean() < LEAST_INKED:
        return lines
    thick, columns = windows.largest(ink, (3, 1)), np.arange(width)
    thick = np.rint(255 * thick.clip(0, 1)).astype(np.uint8, order="C")
    found, length = np.zeros_like(thick), width // 4
    for slope in _slopes(marked):
        rows = (np.arange(height)[:, None] + np.rint(slope * columns).astype(int)) % height
        places = rows * width + columns  # in this order, lines of that slope are level
        mended = windows.closed(thick.ravel()[places], (1, width // 40))
        mended[:, [0, -1]] = 0
        long = windows.largest(windows.smallest(mended, (1, length)), (1, length + 2))
        found.ravel()[places] = np.maximum(found.ravel()[places], long)
    lines = np.where((found > 255 * faintest) & (ink > faintest), found / np.float32(255), 0)
    labels, count = ndimage.label(lines, np.ones((3, 3)))
    is_ruled = np.mean(_crossings(windows.closed(lines > 0, 3) & sheet) >= MANY) > RULED
    if _thickness(lines) > max(8, height / 25) or not lines.any():  # the bars of a bold digit
        return np.zeros_like(ink)
    # Each line loses only the darkness that it has all along, so a stroke on top of it stays.
    darkness, spans = np.zeros((2, count + 1), np.float32)
    for number, box in enumerate(ndimage.find_objects(labels), 1):
        along = np.sort((lines[box] * (labels[box] == number)).max(axis=0))
        darkness[number], spans[number] = along[len(along) // 3], len(along)
    usual = np.median(np.repeat(darkness, spans.astype(int))) if is_ruled else 0
    darkness = np.where(_runs_across(labels, sheet), darkness, usual)
    lines = np.minimum(lines, UNEVEN * darkness[labels], dtype=np.float32)
    return lines if is_ruled or _has_margins(ink * sheet, lines) else np.zeros_like(ink)


def _runs_across(labels: np.ndarray, sheet: np.ndarray) -> np.ndarray:
    """For each line, whether it runs from one side of the sheet to the other."""
    result = [False]
    for rows, columns in ndimage.find_objects(labels):
        page = sheet[(rows.start + rows.stop) // 2].sum()
        result.append(columns.stop - columns.start >= END_TO_END * max(page, sheet.shape[1] / 2))
    return np.array(result)


def _has_margins(ink: np.ndarray, lines: np.ndarray) -> bool:
    """Whether this is a page. If it is a tight crop, a line across it belongs to the digit."""
    other = (ink > ink.max() / 3) & (windows.largest(lines, 5) < ink / 2)
    if other.sum() < len(ink) / 10:
        return len(ink) > ink.shape[1] / 2  # or else it is a 1
    return bool(other.any(axis=1).mean() < TIGHT_DOWN and other.any(axis=0).mean() < TIGHT_ACROSS)


def _slopes(marked: np.ndarray) -> np.ndarray:
    """The slopes at which the most ink lines up."""
    y, x = np.nonzero(marked[:, ::4])
    width = marked.shape[1]
    lengths = [np.bincount((y - slope * 4 * x + width).astype(int)) for slope in SLOPES]
    lined_up = np.array([np.sum(counts[counts > width / 20] ** 2) for counts in lengths])
    best = np.argsort(-lined_up)[:TRIED_SLOPES]
    return SLOPES[best[lined_up[best] > 0]]


def _crossings(lines: np.ndarray) -> np.ndarray:
    """How many lines each column crosses."""
    return np.count_nonzero(np.diff(lines > 0, axis=0, prepend=False, append=False), axis=0) // 2


def _thickness(lines: np.ndarray) -> int:
    return int(np.count_nonzero(lines) / max(1, _crossings(lines).sum())) + 1
