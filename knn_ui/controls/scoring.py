"""How answers are given and judged: the measure and, for two classes, the vote threshold."""

from knn_core.data.dataset import Dataset
from knn_core.knn import evaluation, votes
from knn_core.knn.evaluation import MEASURES
from knn_ui.controls import widgets
from knn_ui.runtime import link
from knn_ui.views import wording
from knn_ui.views.results import Scoring

TITLES = {name: MEASURES[name].title for name in ("accuracy", "balanced", "f1")}


def choose(source: Dataset) -> Scoring:
    if source.is_regression:
        return Scoring()
    measure = widgets.menu("Score", "score", TITLES, width=225)
    return Scoring(None if measure == "accuracy" else measure, threshold(source))


def carried_over(source: Dataset) -> Scoring:
    """For a page that shows the threshold only once it has been set."""
    return Scoring(None, threshold(source)) if link.has("threshold") else Scoring()


def threshold(source: Dataset) -> float:
    if (positive := evaluation.positive_class(source)) is None:
        return votes.MAJORITY
    first, name = (wording.short(source.class_names[label]) for label in (0, positive))
    rule = (
        f"“{name}”, the rarer class, wins with more than this share of the votes. "
        f"50% is the ordinary vote, where a tie goes to “{first}”, as the first class."
    )
    share = widgets.slider(
        wording.markdown(f"Threshold for {name}"),
        "threshold",
        0.0,
        0.95,
        votes.MAJORITY,
        step=0.05,
        format="percent",
        width=170,
        help=wording.markdown(rule),
    )
    return round(share, 4)
