"""A scene: a page's picture for every k at once. Python computes it; web/scene.js only shows it.

It is HTML with three kinds of live parts:

- `scene.live(values)` marks an element whose content, or one attribute, differs from k to k.
- `data-rank="7"` marks an element that is shown from k = 7 on.
- `data-set="cell=12"` marks an element that, when clicked, sets that in the link.
"""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from knn_ui.views.chart import Chart

Changes = list[tuple[int, str]]
"""A live value, as each k at which it changes and what it then becomes."""


@dataclass
class Scene:
    caption: str  # plain text that names the data and the settings
    html: str = ""  # of the picture; users' text in it is escaped
    follows_k: bool = True
    script: str = ""  # a module in web/ that adds to the scene; see web/scene.js
    data: dict[str, Any] = field(default_factory=dict)  # for that script
    slots: list[tuple[str, Changes]] = field(default_factory=list)
    charts: list[dict[str, Any]] = field(default_factory=list)

    def live(self, values: Iterable[str], attribute: str = "") -> str:
        """The mark for an element's tag. `values` are for k = 1, 2, ...; the last holds on."""
        changes: Changes = []
        for k, value in enumerate(values, 1):
            if not changes or value != changes[-1][1]:
                changes.append((k, value))
        return self.changing(changes, attribute)

    def changing(self, changes: Changes, attribute: str = "") -> str:
        """Like `live`, for a caller who knows where the value changes."""
        self.slots.append((attribute, changes))
        return f'data-live="{len(self.slots) - 1}"'

    def chart(self, chart: Chart, name: str, alt: str) -> str:
        """The HTML of a chart, which takes all the room that its parent leaves."""
        self.charts.append(chart.figure())
        marks = "".join(chart.marks)
        return (
            f'<div class="chart" data-chart="{len(self.charts) - 1}" data-name="{name}" '
            f'role="figure" aria-label="{escape(alt)}"><div></div>'
            f'<svg class="marks" overflow="visible">{marks}</svg></div>'
        )

    def pack(self) -> str:
        """Compressed, since one k's markup is much like the next one's."""
        content = json.dumps(vars(self), default=_plain, separators=(",", ":"), allow_nan=False)
        return base64.b64encode(zlib.compress(content.encode(), 2)).decode()


def changes_of(*columns: np.ndarray) -> np.ndarray:
    """The positions at which any of the columns differs from the position before, and 0."""
    values = np.stack(columns)
    return np.flatnonzero(np.r_[True, (values[:, 1:] != values[:, :-1]).any(axis=0)])


def _plain(value: np.ndarray | np.generic) -> Any:
    if value.dtype.kind == "f" and not np.isfinite(value).all():
        return np.ma.masked_invalid(value).tolist()  # JSON has no NaN, so this gives None
    return value.tolist()
