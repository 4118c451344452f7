"""A picture of what the stroke directions measure."""

import base64
from html import escape

import numpy as np

from knn_core.features import strokes

SIDE = 140
COLOUR = "#ffc233"


def picture(features: np.ndarray, alt: str) -> str:
    """In each cell, a line for each direction in which the outline runs: the more, the longer."""
    lines = np.rint(SIDE * strokes.segments(features)).astype(int).tolist()
    path = "".join(f"M{x1} {y1} {x2} {y2}" for x1, y1, x2, y2 in lines)
    cell = SIDE // strokes.GRID
    grid = "".join(f"M{at} 0V{SIDE}M0 {at}H{SIDE}" for at in range(cell, SIDE, cell))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" fill="none">'
        f'<path d="{grid}" stroke="#444" stroke-width="0.6"/>'
        f'<path d="{path}" stroke="{COLOUR}" stroke-width="2" stroke-linecap="round"/></svg>'
    )
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<img src="{address}" alt="{escape(alt)}">'
