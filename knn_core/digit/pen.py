"""Draw pen strokes as the pad does: round ends, round corners and smooth edges."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

FINER = 2  # Pillow's lines are jagged, so they are drawn this many times as large and shrunk


def draw(strokes: Iterable[np.ndarray], size: tuple[int, int], pen: float) -> Image.Image:
    """White strokes on black. Each stroke is an array of (x, y)."""
    image = Image.new("L", (FINER * size[0], FINER * size[1]))
    canvas, width = ImageDraw.Draw(image), max(1, round(FINER * pen))
    for stroke in strokes:
        points = [(x, y) for x, y in (FINER * stroke).tolist()]
        canvas.line(points, 255, width)
        for point in points:
            canvas.circle(point, (width - 1) / 2, 255)
    return image.reduce(FINER)
