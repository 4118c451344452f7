"""Find the sheet in a photo, so that the desk around it is taken neither for ink nor for paper."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from knn_core.data.paper import rim
from knn_core.digit import windows
from knn_core.digit.ink import DEEPEST_SHADOW

SIDE = 160  # the sheet is looked for in a copy of this size
WRITING = 7  # pixels; lines narrower than this are wiped out first
FAINTEST_EDGE = 0.05  # a change of brightness, as a share of it; of hue, half as much will do
SHARP = 0.62  # of an edge's change lies within 3 pixels out of 9; of a soft shadow's, a third
GAP = 7  # pixels; an edge may fade for so long where the desk happens to match the paper
NARROWEST = 0.12  # of the picture; anything narrower is a stroke, not a sheet
SMALLEST = 0.02  # of the picture, with the middle counting most
FULLEST = 0.75  # of its convex hull is filled by a sheet, but not by a bold digit
ALIKE = 0.05  # two regions whose colours differ by less are the same paper
DARK = 60  # of 255; below it, differences are mostly noise
CLEAR_WRITING = 40  # of 255; rules and grain are fainter
BOLD = 0.5  # bold ink differs from its paper by more
WRITTEN = 3  # times as likely to be the sheet, if something is written on it
PANEL_RIM, PANEL_AREA = 0.9, 0.6  # of a flat panel's rim and of its area are its background
RUNNING_OFF = 0.9  # of its score is lost by a region that lines the picture's whole rim


def without_margin(picture: Image.Image) -> Image.Image:
    """The flat rectangle within a flat margin, as in a screenshot of a plot; else the picture."""
    grey = np.asarray(picture.convert("L"), np.int16)
    differs = np.abs(grey - grey[0, 0]) > CLEAR_WRITING
    rows, columns = (np.flatnonzero(differs.any(axis=axis)).tolist() for axis in (1, 0))
    if rim(differs).any() or min(len(rows), len(columns)) < max(20, len(rows) / 2):
        return picture
    top, bottom, left, right = rows[0] + 3, rows[-1] - 2, columns[0] + 3, columns[-1] - 2  # blurred
    inner = grey[top:bottom, left:right]
    is_background = np.abs(inner - inner[0, 0]) < CLEAR_WRITING
    is_flat = rim(is_background).mean() > PANEL_RIM and is_background.mean() > PANEL_AREA
    is_panel = differs[top, left] and is_flat
    return picture.crop((left, top, right, bottom)) if is_panel else picture


def find_sheet(picture: Image.Image) -> np.ndarray:
    """True on the sheet. That is everywhere if no sheet stands out."""
    everywhere = np.ones((picture.height, picture.width), bool)
    if max(picture.size) < SIDE:  # so small a picture is a crop
        return everywhere
    size = [max(1, round(side * SIDE / max(picture.size))) for side in picture.size]
    small = picture.resize((size[0], size[1]), Image.Resampling.BOX)
    bands = np.array([np.asarray(band) for band in small.split()], np.float32)
    middle = np.outer(*(np.hanning(side + 2)[1:-1] + 0.1 for side in bands.shape[1:]))
    grey = bands.mean(axis=0)
    writing = np.maximum(
        windows.closed(grey, WRITING) - grey, windows.closed(-grey, WRITING) + grey
    )

    best, sheet = 0.0, None
    for region, colour in _plain_regions(bands, middle):
        # A sheet is large, central and light, and it is the desk that runs off the picture.
        lightness = max(colour.max(), DARK) ** 1.5
        score = np.sqrt(middle[region].sum()) * lightness * (1 - RUNNING_OFF * rim(region).mean())
        within = windows.inside(windows.closed(region, 2 * WRITING), WRITING)
        if middle[within & (writing > CLEAR_WRITING)].sum() > WRITING:
            score *= WRITTEN
        if score > best:
            hull = _convex_hull(region)
            if _is_sheet(region, hull, colour, bands):
                best, sheet = score, hull
    if sheet is None or sheet.all():
        return everywhere
    return np.asarray(Image.fromarray(sheet).resize(picture.size))


def _plain_regions(bands: np.ndarray, middle: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Each broad area between sharp edges, and its colour."""
    bare = np.array([windows.closed(band, WRITING) for band in bands])
    regions, _ = ndimage.label(~windows.largest(_sharp_edges(bare), GAP))
    shares = np.bincount(regions.ravel(), middle.ravel()) / middle.sum()
    numbers = np.flatnonzero(shares[1:] > SMALLEST) + 1
    colours = {number: np.median(bands[:, regions == number], axis=1) for number in numbers}
    on_rim, groups = set(rim(regions).tolist()), {}
    for colour in colours.values():
        # A bold stroke cuts the paper into regions of one colour, and a shadow into darker ones.
        alike = {n for n in numbers if _is_like(colours[n], colour)}
        shaded = {n for n in numbers if _is_shade_of(colours[n], colour)}
        for more in (set(), shaded - on_rim, *({n} for n in shaded)):
            groups[frozenset(alike | more)] = colour
    for group, colour in groups.items():
        region = np.isin(regions, list(group))
        if _is_broad(region):
            yield windows.closed(windows.largest(region, GAP - 2), WRITING), colour


def _sharp_edges(bare: np.ndarray) -> np.ndarray:
    """Where one thing ends and another begins. Light changes more gradually."""
    red, green, blue = bare
    brightness = np.maximum(np.max(bare, axis=0), DARK)
    edges = np.zeros(brightness.shape, bool)
    for values in (*bare, 2 * (red - green), 2 * (green - blue)):
        near, wide = windows.contrast(values, 3), windows.contrast(values, 9)
        edges |= (near > FAINTEST_EDGE * brightness) & (near > SHARP * wide)
    return edges


def _is_sheet(region: np.ndarray, hull: np.ndarray, colour: np.ndarray, bands: np.ndarray) -> bool:
    """Whether it is solid and unlike what lies around it, or else most of the picture."""
    outline = np.argwhere(hull & ~windows.inside(hull, 1))
    outwards = outline - outline.mean(axis=0)
    outwards /= np.maximum(1, np.linalg.norm(outwards, axis=1, keepdims=True))
    inner, outer = (
        np.array([ndimage.map_coordinates(band, at.T, order=0, mode="nearest") for band in bands])
        for at in (outline - 2 * outwards, outline + 1.5 * WRITING * outwards)
    )
    # Bold strokes enclose pieces of paper too, but beyond them the paper goes on.
    corners = [0, 0, -1, -1], [0, -1, 0, -1]
    beyond = bands[:, *corners][:, ~hull[corners]]
    goes_on = _is_like(beyond, colour[:, None], 5 * ALIKE).sum() > beyond.shape[1] / 2
    if goes_on and np.mean(~_is_like(outer, inner, BOLD)) > 1 / 3:
        return False
    is_paper = _is_like(inner, outer) | _is_shade_of(inner, outer)
    stands_out = region.sum() > FULLEST * hull.sum() and is_paper.mean() < 0.5
    return bool(stands_out or rim(hull).mean() > 0.5)


def _is_like(colours: np.ndarray, others: np.ndarray, share: float = ALIKE) -> np.ndarray:
    return np.abs(colours - others).max(axis=0) <= share * np.maximum(others.max(axis=0), DARK)


def _is_shade_of(colours: np.ndarray, lit: np.ndarray) -> np.ndarray:
    light = colours.sum(axis=0) / np.maximum(lit.sum(axis=0), 1)
    return (light > 1 - DEEPEST_SHADOW) & (light < 1) & _is_like(colours, light * lit)


def _is_broad(region: np.ndarray) -> bool:
    length = int(max(region.any(axis=0).sum(), region.any(axis=1).sum()))
    return bool(windows.smallest(region, int(NARROWEST * max(length, SIDE / 2))).any())


def _convex_hull(region: np.ndarray) -> np.ndarray:
    from scipy.spatial import ConvexHull

    points = np.argwhere(region & ~ndimage.binary_erosion(region))[:, ::-1]
    corners = points[ConvexHull(points, qhull_options="QJ").vertices]
    hull = Image.new("1", region.shape[::-1])
    ImageDraw.Draw(hull).polygon([(x, y) for x, y in corners.tolist()], 1, 1)
    return np.asarray(hull)
