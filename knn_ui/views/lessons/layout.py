"""What the lessons have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Condition

from cachetools import cached

from knn_ui.views import markup
from knn_ui.views.chart import Axis, Chart, Trace
from knn_ui.views.template import Html
from knn_ui.views.view import View

DOTTED: Trace = {"mode": "lines+markers", "marker": {"size": "0.55em"}, "hoverinfo": "skip"}


@dataclass(frozen=True)
class Lesson(View):
    """A lesson with a k of its own."""

    @property
    def follows_k(self) -> bool:
        return False


def once[Result](measure: Callable[[], Result]) -> Callable[[], Result]:
    """For what all of a lesson's views share. Visitors who ask together wait for one result."""
    return cached({}, condition=Condition())(measure)


def lesson(question: str, picture: Html, readout: Html, answer: Html) -> Html:
    """The question for the room comes first, and its answer last."""
    return [
        markup.paragraph("readout question", question),
        picture,
        markup.paragraph("lead answer", t"<b>{readout}</b>"),
        markup.paragraph("remark", answer),
    ]


def steps_axis(title: str, steps: Sequence[int]) -> Axis:
    """The slider's steps, evenly spaced. Draw against their positions."""
    ticks = {"tickvals": list(range(len(steps))), "ticktext": steps, "tickangle": 0}
    return Axis(title, (-0.3, len(steps) - 0.7), ticks)


def mark(chart: Chart, x: float) -> Chart:
    """With a line where the control stands."""
    chart.marks.append(chart.rule(x))
    return chart
