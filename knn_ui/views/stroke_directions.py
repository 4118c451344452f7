"""A picture of what the stroke directions measure."""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.paper import has_light_paper, ink_of
from knn_core.features import strokes
from knn_ui.views import imaging
from knn_ui.views.template import Html, render

SIDE = 140
BEHIND = 110  # of 255: how bright the digit is under the lines
COLOUR = "#ffc233"


def picture(row: np.ndarray, data: Dataset) -> Html:
    """The upright digit and, in each cell, a line per direction of its outline: more is longer."""
    upright = strokes.upright(ink_of(row, data.image_shape or (), has_light_paper(data)))
    digit = imaging.png((BEHIND * upright[0] / max(upright.max(), 1)).astype(np.uint8))
    lines = np.rint(SIDE * strokes.segments(strokes.directions(upright)[0])).astype(int).tolist()
    path = "".join(f"M{x1} {y1} {x2} {y2}" for x1, y1, x2, y2 in lines)
    svg = (
        t'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" fill="none">'
        t'<image href="{digit}" width="{SIDE}" height="{SIDE}"/>'
        t'<path d="{path}" stroke="{COLOUR}" stroke-width="2" stroke-linecap="round"/></svg>'
    )
    address = imaging.data_address(render(svg).encode(), "image/svg+xml")
    return t'<img src="{address}" alt="Stroke directions">'
