"""A scene: a page's picture for every k at once. Python computes it; web/scene.js only shows it.

It is HTML with three kinds of live parts:

- `scene.live(values)` marks an element whose content, or one attribute, differs from k to k.
- `data-rank="7"` marks an element that is shown from k = 7 on.
- `data-set="cell=12"` marks an element that, when clicked, sets that in the link.
"""

import base64
import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knn_ui.views.chart import Chart
from knn_ui.views.template import Html, render


@dataclass
class Scene:
    caption: str
    follows_k: bool
    script: str
    neighbour: int | None = None  # the training row whose distance is worked out, if it is shown
    html: str = ""
    data: dict[str, Any] = field(default_factory=dict)  # for the script
    slots: list[tuple[str, list[tuple[int, str]]]] = field(default_factory=list)
    ballots: list[dict[str, Any]] = field(default_factory=list)  # see ballot.py
    charts: list[dict[str, Any]] = field(default_factory=list)

    def live(self, values: Iterable[Html], attribute: str = "") -> Html:
        """The mark for an element's tag. `values` are for k = 1, 2, ...; the last holds on."""
        return self.changing(enumerate(values, 1), attribute)

    def following(self, by_k: np.ndarray, show: Callable[[Any], Html]) -> Html:
        """Like `live`, for `show(value)` of values that seldom change from one k to the next."""
        return self.changing((int(i) + 1, show(by_k[i])) for i in changes_of(by_k))

    def changing(self, values: Iterable[tuple[int, Html]], attribute: str = "") -> Html:
        """Like `live`, for each k at which the value may change and what it then becomes."""
        changes: list[tuple[int, str]] = []
        for k, value in values:
            shown = str(value) if attribute else render(value)  # an attribute is set as text
            if not changes or shown != changes[-1][1]:
                changes.append((k, shown))
        self.slots.append((attribute, changes))
        return t'data-live="{len(self.slots) - 1}"'

    def chart(self, chart: Chart, name: str, alt: str) -> Html:
        """A chart, which takes all the room that its parent leaves."""
        self.charts.append(chart.figure())
        return (
            t'<div class="chart" data-chart="{len(self.charts) - 1}" data-name="{name}" '
            t'role="figure" aria-label="{alt}"><div></div>'
            t'<svg class="marks" overflow="visible">{chart.marks}</svg></div>'
        )

    def pack(self) -> str:
        """Compressed, since one k's markup is much like the next one's."""
        content = json.dumps(vars(self), default=_plain, separators=(",", ":"), allow_nan=False)
        return base64.b64encode(zlib.compress(content.encode(), 2)).decode()


def changes_of(by_k: np.ndarray) -> np.ndarray:
    """The positions at which a value, or a row of values, differs from the one before, and 0."""
    values = by_k.reshape(len(by_k), -1)
    return np.flatnonzero(np.r_[True, (values[1:] != values[:-1]).any(axis=1)])


def _plain(value: np.ndarray | np.generic) -> Any:
    if value.dtype.kind == "f" and not np.isfinite(value).all():
        return np.ma.masked_invalid(value).tolist()  # JSON has no NaN, so this gives None
    return value.tolist()
