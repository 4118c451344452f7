"""Made-up pictures of digits: pen paths on paper, with the troubles of real photos."""

import gzip
import io
import json
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from pillow_heif import register_heif_opener

from knn_core import load_dataset
from knn_core.digit.examples import PATHS, parsed, smooth
from scripts import build_handwriting

register_heif_opener()

TEST_WRITERS = (6, 12, 18, 24, 30)


class PenDigit(NamedTuple):
    label: int
    writer: int
    strokes: list[np.ndarray]


def read_pen_digits(path):
    """Gzipped JSON lines: {"label": 8, "writer": 12, "strokes": [[[x, y], ...], ...]}, y down."""
    with gzip.open(path) as file:
        lines = [json.loads(line) for line in file]
    return [
        PenDigit(line["label"], line["writer"], [np.array(s, float) for s in line["strokes"]])
        for line in lines
    ]


def eight_points(strokes, label):
    """The digit as a row of UCI's table, from which the pen digits of `handwriting` are drawn."""
    path = np.vstack(strokes) * (1, -1)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
    points = np.array([np.interp(np.linspace(0, along[-1], 8), along, one) for one in path.T]).T
    stretched = 100 * (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return np.append(np.rint(stretched), label)


def without_test_writers(digits):
    """A dataset made as `handwriting` is, whose own rows do not say who wrote them."""
    rows = [eight_points(d.strokes, d.label) for d in digits if d.writer not in TEST_WRITERS]
    (X, y), data = build_handwriting.build(np.array(rows)), load_dataset("mnist-sample")
    return replace(data, X_train=np.vstack([data.X_train, X]), y_train=np.append(data.y_train, y))


def written(digit, size=(280, 280), box=None, pen=10, ink="black", paper="white"):
    """`box` is the digit's left, top and height."""
    image = paper.copy() if isinstance(paper, Image.Image) else Image.new("RGBA", size, paper)
    left, top, height = box or (0.25 * image.width, 0.15 * image.height, 0.7 * image.height)
    for stroke in PATHS[digit]:
        points = smooth(stroke) * height / 100 + (left, top)
        ImageDraw.Draw(image).line([tuple(point) for point in points], ink, pen)
        for point in points if pen > 4 else ():
            ImageDraw.Draw(image).circle(tuple(point), pen / 2 - 0.5, ink)
    return image


def ruled(size=(900, 1200), step=90, tilt=3, squared=False, colour=(140, 165, 205), width=3):
    paper = Image.new("RGBA", (2 * size[0], 2 * size[1]), (238, 235, 226))
    for at in range(0, max(paper.size), step):
        ImageDraw.Draw(paper).line([(0, at), (paper.width, at)], colour, width)
        if squared:
            ImageDraw.Draw(paper).line([(at, 0), (at, paper.height)], colour, width)
    left, top = size[0] // 2, size[1] // 2
    return paper.rotate(tilt, Image.Resampling.BICUBIC).crop((left, top, 3 * left, 3 * top))


def on_table(size=(900, 1200), table=(80, 55, 35)):
    image, (w, h) = Image.new("RGBA", size, table), size
    corners = [
        (0.14 * w, 0.1 * h),
        (0.92 * w, 0.15 * h),
        (0.87 * w, 0.92 * h),
        (0.08 * w, 0.86 * h),
    ]
    ImageDraw.Draw(image).polygon(corners, (235, 232, 225))
    return image


def photographed(image, seed=0, shadow=0.5, noise=6, specks=0):
    """Uneven light, the shadow of a hand, specks, blur and grain."""
    random, image = np.random.default_rng(seed), image.convert("RGB")
    for x, y in random.random((specks, 2)) * image.size:
        ImageDraw.Draw(image).circle((x, y), random.uniform(1, 3), (50, 50, 50))
    y, x = np.mgrid[: image.height, : image.width].astype(np.float32) / max(image.size)
    turn = random.uniform(0, 2 * np.pi)
    across = (x - 0.4) * np.cos(turn) + (y - 0.5) * np.sin(turn)
    hand = np.clip((0.16 - np.abs(across - random.uniform(-0.2, 0.2))) / 0.05, 0, 1)
    light = (1 - shadow * hand) * (1 - 0.25 * y) * (1 - 0.3 * (x - 0.4) ** 2)
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(1))) * light[..., None]
    pixels += random.normal(0, noise, light.shape)[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    (image.convert("RGB") if kind in ("JPEG", "BMP") else image).save(file, kind, **options)
    return file.getvalue()


def framed(image, inset, width=6):
    box = (inset, inset, image.width - 1 - inset, image.height - 1 - inset)
    ImageDraw.Draw(image).rectangle(box, outline="black", width=width)
    return image


def grainy(image):
    gaps = np.random.default_rng(0).random(image.size[::-1]) < 0.5
    image.paste("white", mask=Image.fromarray(gaps))
    return image


def tight(image):
    return image.crop(image.convert("L").point(lambda value: value < 128).getbbox())


def letters():
    """Each letter as pen strokes. Those that are written like a digit (O, I, S, Z) are left out."""
    return {name: [smooth(s) for s in parsed(*text.split("|"))] for name, text in LETTERS.items()}


def scribble(seed):
    random = np.random.default_rng(seed)
    return [
        smooth(random.random((random.integers(5, 12), 2))) for _ in range(random.integers(1, 3))
    ]


LETTERS = {
    "A": "0,100 35,0 35,0 70,100|12,62 58,62",
    "B": "0,0 0,100|0,0 55,0 55,45 5,48 5,48 65,50 65,100 0,100",
    "C": "70,10 30,-5 0,30 0,70 30,105 70,90",
    "E": "60,0 0,0 0,0 0,100 0,100 60,100|0,50 48,50",
    "F": "60,0 0,0 0,0 0,100|0,48 48,48",
    "G": "70,10 30,-5 0,30 0,70 30,105 72,90 72,55 72,55 40,55",
    "H": "0,0 0,100|65,0 65,100|0,50 65,50",
    "K": "0,0 0,100|60,0 2,52 2,52 65,100",
    "L": "0,0 0,100 0,100 60,100",
    "M": "0,100 8,0 8,0 45,70 45,70 82,0 82,0 90,100",
    "N": "0,100 0,0 0,0 65,100 65,100 65,0",
    "P": "0,0 0,100|0,0 60,0 60,52 0,52",
    "R": "0,0 0,100|0,0 60,0 60,48 3,50 3,50 62,100",
    "T": "0,0 76,0|38,0 38,100",
    "U": "0,0 0,70 15,102 55,102 70,70 70,0",
    "V": "0,0 35,100 35,100 70,0",
    "W": "0,0 25,100 25,100 52,25 52,25 80,100 80,100 105,0",
    "X": "0,0 68,100|68,0 0,100",
    "Y": "0,0 35,48 35,48 70,0|35,48 35,100",
    "a": "75,20 40,-5 0,30 5,100 55,95 75,20 75,20 75,85 98,100",
    "e": "5,52 75,48 70,0 15,0 -5,55 25,105 78,88",
    "f": "55,8 35,-5 22,15 22,100|0,42 48,42",
    "h": "0,0 0,100|0,68 30,42 52,55 52,100",
    "k": "0,0 0,100|45,42 2,70 2,70 50,100",
    "m": "0,20 0,100|0,45 30,15 55,35 55,100|55,45 85,15 110,35 110,100",
    "n": "0,10 0,100|0,40 40,0 72,25 72,100",
    "r": "0,5 0,100|0,45 25,5 62,12",
    "t": "22,0 22,85 32,102 52,92|0,32 50,32",
}
PAGE, MIDDLE, BLUE = (900, 1200), (330, 400, 330), (30, 45, 130)
SCENES = {
    "plain": lambda d: written(d),
    "hairline": lambda d: written(d, pen=2),
    "marker": lambda d: written(d, pen=34),
    "large marker": lambda d: written(d, (900, 900), pen=100),
    "tight crop": lambda d: tight(written(d, pen=14)),
    "tight and bold": lambda d: tight(written(d, pen=32)),
    "corner": lambda d: written(d, (1600, 1200), (40, 30, 90), pen=5),
    "transparent": lambda d: written(d, paper=(0, 0, 0, 0)),
    "white on transparent": lambda d: written(d, ink="white", paper=(255, 255, 255, 0)),
    "yellow on white": lambda d: written(d, ink="yellow"),
    "red on green": lambda d: written(d, ink=(255, 0, 0), paper=(0, 130, 0)),
    "border": lambda d: framed(written(d), 0),
    "box": lambda d: framed(written(d, pen=6), 15),
    "plot": lambda d: ImageOps.expand(written(d, pen=30, ink="white", paper="black"), 60, "white"),
    "crayon": lambda d: grainy(written(d, pen=12)),
    "chalk": lambda d: photographed(written(d, PAGE, MIDDLE, 14, "white", (40, 70, 55)), d),
    "shadow": lambda d: photographed(written(d, PAGE, MIDDLE, 6, BLUE), d),
    "pencil": lambda d: photographed(written(d, PAGE, MIDDLE, 5, (150, 150, 150)), d),
    "specks": lambda d: photographed(written(d, PAGE, MIDDLE, 7), d, specks=80),
    "table": lambda d: photographed(written(d, None, MIDDLE, 6, BLUE, on_table()), d),
    "ruled": lambda d: photographed(written(d, None, MIDDLE, 6, BLUE, ruled(tilt=d - 4)), d),
    "black rules": lambda d: written(d, None, MIDDLE, 9, "black", ruled(tilt=0, colour="black")),
    "one rule": lambda d: written(d, None, MIDDLE, 8, BLUE, ruled(step=1310, colour="grey")),
    "squared": lambda d: photographed(
        written(d, None, MIDDLE, 6, BLUE, ruled(step=55, squared=True)), d
    ),
}
BLANKS = {
    "white": lambda: Image.new("RGB", (280, 280), "white"),
    "one pixel": lambda: Image.new("RGB", (1, 1)),
    "dataset-sized": lambda: Image.new("L", (8, 8)),
    "transparent": lambda: Image.new("RGBA", (280, 280)),
    "noisy": lambda: photographed(Image.new("RGB", PAGE, "white"), noise=20),
    "small and noisy": lambda: photographed(Image.new("RGB", (60, 80), "white"), shadow=0),
    "specks": lambda: photographed(Image.new("RGB", PAGE, "white"), specks=30),
    "ruled": lambda: photographed(ruled()),
    "squared": lambda: photographed(ruled(step=55, squared=True)),
    "table": lambda: photographed(on_table()),
    "border": lambda: framed(Image.new("RGB", (280, 280), "white"), 0),
}
