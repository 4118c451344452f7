"""How answers are given and judged: the measure and, for two classes, the vote threshold."""

from knn_core.data.dataset import Dataset
from knn_core.knn import evaluation, votes
from knn_core.knn.evaluation import MEASURES
from knn_ui.controls import widgets
from knn_ui.views.results import Scoring

TITLES = {name: MEASURES[name].title for name in ("accuracy", "balanced", "f1")}


def choose(source: Dataset) -> Scoring:
    if source.is_regression:
        return Scoring()
    measure = widgets.menu("Score", "score", TITLES, width=170)
    return Scoring(None if measure == "accuracy" else measure, threshold(source))


def threshold(source: Dataset) -> float:
    if evaluation.positive_class(source) is None:
        return votes.MAJORITY
    share = widgets.slider(
        "Vote threshold",
        "threshold",
        0.0,
        0.95,
        votes.MAJORITY,
        step=0.05,
        format="percent",
        width=170,
        help="The rarer class wins with more than this share of the votes.",
    )
    return round(share, 4)
