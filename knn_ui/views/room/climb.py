"""The room's accuracy now, and how it climbed. It is plain SVG, which is redrawn at no cost."""

import numpy as np

from knn_core.room.wall import Wall
from knn_ui.views import colours, markup, wording
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

AXIS_ENDS = (20, 50, 100, 200, 400, 800, 1200)  # the curve has room to grow into
LEFT, TOP, WIDTH, HEIGHT = 66, 10, 214, 120  # of the plot, in a picture of 300 by 176


def draw(scene: Scene, wall: Wall, features: str, are_right: np.ndarray) -> Html:
    count = len(wall.drawings)
    if not wall.can_classify:
        waiting = markup.paragraph("readout", "It knows nothing yet")
        return [waiting, markup.paragraph("lead", "Draw what your phone asks for.")]
    scores = wall.earlier_scores(features) | {count: are_right.mean(axis=0)}
    end = next((end for end in AXIS_ENDS if end >= count), count)
    xs = LEFT + WIDTH * np.array(list(scores)) / end
    ys_by_k = TOP + HEIGHT * (1 - np.array(list(scores.values())).T)
    points = (" ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True)) for ys in ys_by_k)
    now = scene.live((f"{ys[-1]:.1f}" for ys in ys_by_k), "cy")
    readouts = (
        t"{wording.share(right / count)} right <small>{right:,} of {count:,} drawings</small>"
        for right in are_right.sum(axis=0).tolist()
    )
    return t"""<p class="readout" {scene.live(readouts)}></p>
        <p class="remark"><span class="swatch"></span> Their neighbours get these wrong.</p>
        <svg class="climb" viewBox="0 0 300 176" role="img" aria-label="Accuracy against drawings">
        {_axes(end)}<polyline {scene.live(points, "points")} stroke="{colours.BLUE}"/>
        <circle cx="{xs[-1]:.1f}" {now} r="5" fill="{colours.BLUE}"/></svg>"""


def _axes(end: int) -> Html:
    bottom, parts = TOP + HEIGHT, []
    for share in (0, 0.5, 1):
        x, y = LEFT + WIDTH * share, bottom - HEIGHT * share
        parts.append(t"""<path d="M{LEFT} {y}h{WIDTH}"/>
            <text x="{LEFT - 24}" y="{y + 5}">{share:.0%}</text>
            <text x="{x}" y="{bottom + 20}">{share * end:,.0f}</text>""")
    return t"""{parts}<text x="{LEFT + WIDTH / 2}" y="{bottom + 40}">Drawings</text>
        <text transform="translate(13 {TOP + HEIGHT / 2}) rotate(-90)">Accuracy</text>"""
