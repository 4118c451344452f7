"""What the lessons have in common."""

from collections.abc import Sequence

from knn_ui.views import markup
from knn_ui.views.chart import Axis, Chart, Trace

DOTTED: Trace = {"mode": "lines+markers", "marker": {"size": "0.55em"}, "hoverinfo": "skip"}


def lesson(question: str, picture: str, readout: str, answer: str) -> str:
    """The question for the room comes first, and its answer last."""
    return (
        markup.paragraph("readout question", question)
        + picture
        + markup.paragraph("lead answer", f"<b>{readout}</b>")
        + markup.paragraph("remark", answer)
    )


def steps_axis(title: str, steps: Sequence[int]) -> Axis:
    """The slider's steps, evenly spaced. Draw against their positions."""
    ticks = {"tickvals": list(range(len(steps))), "ticktext": steps, "tickangle": 0}
    return Axis(title, (-0.3, len(steps) - 0.7), ticks)


def mark(chart: Chart, x: float) -> Chart:
    """With a line where the control stands."""
    chart.marks.append(chart.rule(x))
    return chart
