"""A sentence that is typed in, and the view of its neighbours."""

from streamlit.delta_generator import DeltaGenerator

from knn_core import kinds
from knn_core.experiment import Experiment
from knn_core.knn.votes import MAJORITY
from knn_ui.controls import comparing, live, pretrained, widgets
from knn_ui.views import by_features
from knn_ui.views.sentence import Sentence

LABEL = "Type a sentence"
MOST_LETTERS = 2000  # it is kept in the link


def box() -> str:
    more = {"placeholder": LABEL, "type": "search", "label_visibility": "collapsed"}
    return widgets.words(LABEL, "sentence", max_chars=MOST_LETTERS, **more).strip()


def show(
    run: Experiment,
    text: str,
    options: DeltaGenerator,
    all_rows: bool = False,
    threshold: float = MAJORITY,
) -> None:
    """Without a text, it takes the first test row's. A model's switch joins the `options`."""
    with options:
        runs = comparing.by_features(run, kinds.of(run.source).contrasted_features)
    pretrained.prepare(*runs)
    text = text or run.source.X_test[0][:MOST_LETTERS]
    k = live.k_slider(by_features.depth(run))
    live.show(Sentence(run, all_rows, threshold, text, tuple(runs)), k)
