"""Example pictures, drawn from pen paths: blue ink on ruled paper in uneven light."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def parsed(*paths: str) -> list[np.ndarray]:
    """Strokes from text such as "0,0 10,50"."""
    return [np.array([point.split(",") for point in path.split()], float) for path in paths]


PATHS = [  # x,y in a box 100 high; a repeated point makes a corner
    parsed("40,0 14,8 2,50 10,98 44,100 62,50 58,6 34,2"),
    parsed("36,0 33,50 27,100"),
    parsed("6,22 22,-2 56,0 60,36 26,72 2,98 2,98 36,94 68,97"),
    parsed("6,12 34,-4 60,12 52,40 24,47 24,47 60,52 64,88 28,104 2,88"),
    parsed("18,0 10,34 2,60 2,60 36,59 68,55", "54,8 50,55 46,100"),
    parsed("15,3 12,24 8,45 8,45 42,34 66,60 52,100 16,102 2,88", "15,3 40,2 64,0"),
    parsed("50,0 20,14 2,60 10,100 50,100 62,68 42,50 16,58 6,74"),
    parsed("2,4 34,3 66,0 66,0 42,48 26,100"),
    parsed("54,10 34,-4 6,10 12,38 52,58 60,92 26,104 2,88 16,58 52,34 56,12"),
    parsed("58,10 34,-4 4,14 6,46 36,46 58,12 58,12 54,55 44,100"),
]


def smooth(points: np.ndarray) -> np.ndarray:
    """Round a path by cutting its corners a few times."""
    for _ in range(4):
        a, b = points[:-1], points[1:]
        cuts = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, 2)
        points = np.vstack([points[0], cuts, points[-1]])
    return points


@cache
def example(digit: int) -> bytes:
    image = Image.new("RGB", (640, 640), (244, 240, 228))
    pen = ImageDraw.Draw(image)
    for y in range(50, 640, 90):
        pen.line([(0, y + 12), (640, y - 12)], (170, 190, 220), 3)
    for stroke in PATHS[digit]:
        path = smooth(stroke) * 3.2 + (150 + 14 * digit, 130)
        pen.line([tuple(point) for point in path], (28, 42, 125), 11, joint="curve")
    light = np.linspace(1, 0.72, 640)[:, None, None] * np.linspace(0.9, 1, 640)[:, None]
    lit = np.asarray(image.filter(ImageFilter.GaussianBlur(1))) * light
    file = io.BytesIO()
    Image.fromarray(lit.astype(np.uint8)).reduce(2).save(file, "JPEG", quality=90)
    return file.getvalue()
