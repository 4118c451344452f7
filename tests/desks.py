"""Seeded random photos: some strokes, or none, on some paper, on some desk, in some light."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from knn_core.digit.pen import draw

PAPERS = [(240, 238, 232), (250, 250, 252), (225, 215, 190), (250, 235, 120), (245, 190, 205)]
INKS = [(20, 20, 25), (30, 45, 140), (180, 30, 35), (20, 110, 60), (125, 125, 128)]
DESKS = [(95, 60, 35), (185, 140, 90), (30, 30, 33), (150, 150, 150), (50, 80, 130), (215,) * 3]
SETTINGS = ["underlined", "crossing its box", "in a row of boxes", "in a corner", "bold and close"]


def fitted(strokes, centre, size):
    """The strokes, moved and scaled so that their longer side is `size`."""
    points = np.vstack(strokes)
    middle, zoom = (points.min(0) + points.max(0)) / 2, size / np.ptp(points, axis=0).max()
    return [(stroke - middle) * zoom + centre for stroke in strokes]


def on_the_pad(strokes, size, pen=14):
    """As the pad draws it: black on white, 280 pixels square."""
    image, file = draw(fitted(strokes, 140, size), (280, 280), pen), io.BytesIO()
    image.point(lambda value: 255 - value).save(file, "PNG", compress_level=1)
    return file.getvalue()


def photo(strokes, seed):
    """A JPEG file. Without strokes, the sheet is blank."""
    random = np.random.default_rng(seed)
    size = [(640, 480), (480, 640), (560, 560)][random.integers(3)]
    whole_frame = random.random() < 0.3
    shares = random.uniform(1.5, 1.7, 2) if whole_frame else random.uniform(0.3, 1.1, 2)
    width, height = np.minimum(shares * size, 1.5 * min(shares * size)).astype(int)
    sheet = _sheet(strokes, (width, height), min(width, height, 0.8 * min(size)), random)
    sheet = sheet.rotate(random.normal(0, 5), Image.Resampling.BICUBIC, expand=True)
    place = ((size - np.array(sheet.size)) / 2 + random.uniform(-0.1, 0.1, 2) * size).astype(int)
    scene = _desk(size, random)
    shade = sheet.getchannel("A").point(lambda value: value // 3)
    scene.paste("black", tuple(place + random.integers(0, 5, 2)), shade)
    scene.paste(sheet, tuple(place), sheet)
    return _shot(scene, random)


def _shot(scene, random):
    size = scene.size
    pixels = np.asarray(scene.filter(ImageFilter.GaussianBlur(random.uniform(0.4, 1.1))))
    pixels = pixels * _light(size, random)[..., None] * random.uniform(0.9, 1, 3)
    pixels += random.normal(0, random.uniform(0.5, 5), (*size[::-1], 1))
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
    return file.getvalue()


def _sheet(strokes, size, room, random):
    paper, ink = PAPERS[random.integers(len(PAPERS))], INKS[random.integers(len(INKS))]
    ruling = random.choice(["plain", "lined", "squared", "slate"], p=[0.5, 0.25, 0.17, 0.08])
    if ruling == "slate":
        paper, ink = (40, 60, 50), (230, 230, 225)
    sheet = Image.new("RGBA", (2 * size[0], 2 * size[1]), paper)
    canvas, step = ImageDraw.Draw(sheet), int(room * random.uniform(0.08, 0.3))
    rule = tuple((np.array(paper) * random.uniform(0.7, 0.9) * (0.9, 1, 1.1)).astype(int))
    if ruling in ("lined", "squared"):
        for at in range(random.integers(step), max(sheet.size), step):
            canvas.line([(0, at), (sheet.width, at)], rule, 2)
            if ruling == "squared":
                canvas.line([(at, 0), (at, sheet.height)], rule, 2)
    if ruling == "lined" and random.random() < 0.6:  # a margin and punched holes
        left = sheet.width // 2 - 0.8 * room
        canvas.line([(left, 0), (left, sheet.height)], (220, 120, 130), 3)
        for share in (0.3, 0.7):
            canvas.circle((left - 0.1 * room, share * sheet.height), 0.04 * room, (50, 40, 35))
    sheet = sheet.reduce(2)
    centre = np.array(size) / 2 + random.uniform(-0.08, 0.08, 2) * room
    height, boldness = random.uniform(0.25, 0.65) * room, random.random() ** 2
    if strokes:
        pen = max(1.5, height * (0.015 + 0.1 * boldness))
        sheet.paste(ink, mask=draw(fitted(strokes, centre, height), size, pen))
    return sheet


def _desk(size, random):
    """Plain, grained or speckled, with a few things lying at its edges."""
    cells = [(2, 2), (6, 150), (120, 5), (200, 200)][random.integers(4)]
    grain = _noise(cells, size, random) * random.uniform(0.03, 0.15)
    pixels = (1 + grain[..., None]) * DESKS[random.integers(len(DESKS))]
    desk = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    for _ in range(random.integers(3)):
        start = random.choice([0.08, 0.92], 2) * size
        end, colour = start + random.normal(0, 90, 2), tuple(random.integers(256, size=3))
        ImageDraw.Draw(desk).line([*start, *end], colour, int(random.choice([8, 14, 70])))
    return desk


def _light(size, random):
    """Dimmer towards one side and, half of the time, the shadow of a hand or a phone."""
    light = random.uniform(0.7, 1) * (1 + 0.08 * _noise((2, 2), size, random)).clip(0.6, 1.05)
    if random.random() < 0.5:
        return light
    shadow = Image.new("L", size)
    tip, far = random.uniform(0.2, 0.8, 2) * size, random.normal(0, 2000, 2)
    ImageDraw.Draw(shadow).line([*tip, *(tip + far)], 255, int(random.uniform(90, 300)))
    shadow = shadow.filter(ImageFilter.GaussianBlur(random.uniform(3, 30)))
    return light * (1 - random.uniform(0.15, 0.5) * np.asarray(shadow) / 255)


def _noise(cells, size, random):
    values = Image.fromarray(random.normal(size=cells[::-1]).astype(np.float32))
    return np.asarray(values.resize(size, Image.Resampling.BICUBIC))


def awkward(strokes, setting, seed, neighbour=()):
    """A close photo of a digit in one of `SETTINGS`, or touching its `neighbour` on the right."""
    random = np.random.default_rng(seed)
    side = int(random.choice([400, 500, 640]))
    height = random.uniform(0.25, 0.42) * side
    centre = side * random.uniform(0.45, 0.55, 2)
    pen, size = max(2, height * random.uniform(0.02, 0.05)), (side, side)
    if setting == "in a corner":
        height = random.uniform(0.1, 0.2) * side
        inset = height / 2 + random.uniform(2, 12)
        centre = np.where(random.random(2) < 0.5, inset, side - inset)
    strokes = fitted(strokes, centre, height)
    (left, top), (right, bottom) = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
    printed, half = [], height * random.uniform(0.6, 0.8)
    if setting == "underlined":  # a quarter of the lines touch the digit
        y = bottom + height * random.uniform(-0.02, 0.16) + random.normal(0, 0.01 * height, 2)
        past = height * random.uniform(0.1, 0.3, 2)
        strokes.append(np.column_stack([(left - past[0], right + past[1]), y]))
    elif setting == "crossing its box":
        out = height * random.uniform(0, 0.15)
        x, y = centre + random.uniform(-0.1, 0.1, 2) * height
        x, y = [(x, bottom - out - half), (x, top + out + half), (right - out - half, y)][seed % 3]
        printed = [np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * half + (x, y)]
    elif setting == "in a row of boxes":
        x, y = centre + random.uniform(-0.1, 0.1, 2) * height
        printed = [np.array([(-side, y + dy), (2 * side, y + dy)]) for dy in (-half, half)]
        printed += [np.array([(0, -1), (0, 1)]) * half + (x + n * half, y) for n in range(-5, 6, 2)]
    elif setting == "bold and close":
        pen = height * random.uniform(0.1, 0.17)
    elif setting == "touching":
        other = fitted(
            neighbour, np.add(centre, (2 * height, 0)), height * random.uniform(0.9, 1.1)
        )
        ours, theirs = (_traced(one) for one in (strokes, other))
        is_level = np.abs(ours[:, None, 1] - theirs[:, 1]) < pen / 2
        gap = (theirs[:, 0] - ours[:, None, 0])[is_level].min()
        strokes = fitted(strokes + [s - (gap, 0) for s in other], centre, 1.4 * height)

    sheet = Image.new("RGB", size, PAPERS[random.integers(len(PAPERS))])
    sheet.paste((random.integers(20, 120),) * 3, mask=draw(printed, size, random.uniform(1.5, 3.5)))
    sheet.paste(INKS[random.integers(len(INKS))], mask=draw(strokes, size, pen))
    if setting == "bold and close":
        margin = pen / 2 + height * random.uniform(0.02, 0.15)
        sheet = sheet.crop((left - margin, top - margin, right + margin, bottom + margin))
    elif setting != "in a corner":
        sheet = sheet.rotate(random.normal(0, 2), Image.Resampling.BICUBIC)
        sheet = ImageOps.crop(sheet, side // 16)  # what the turn left empty
    return _shot(sheet, random)


def _traced(strokes):
    return np.vstack([np.linspace(s[:-1], s[1:], 6).reshape(-1, 2) for s in strokes])
