"""The sidebar: from the link to an `Experiment`."""

import math

import streamlit as st

from knn_core import kinds
from knn_core.data import catalog
from knn_core.data.dataset import Dataset, Rows
from knn_core.experiment import Experiment
from knn_core.features.extractors import EXTRACTORS, Features
from knn_core.features.pca import USUAL_COMPONENTS
from knn_ui.controls import by_kind, columns, datasets, dependents, notes, pretrained, widgets
from knn_ui.runtime import link, visitors
from knn_ui.views.view import OWN, usual_sizes

FEWEST_TRAINING_ROWS = 5  # for five folds
MOST_COMPONENTS = 200
FIRST_DATASET = "mnist-sample"  # anyone can read it at a glance
UNNAMED_DATASET = "optdigits"  # what a link without a dataset has always meant


def experiment(
    dataset: str = UNNAMED_DATASET, features: str | None = None, measures: bool = True
) -> Experiment:
    """Draw the sidebar, with these defaults. Until the dataset is here, the page stops.

    A page that `measures` no distance gets no controls for that.
    """
    _name_the_default(FIRST_DATASET if dataset == UNNAMED_DATASET else dataset)
    with st.sidebar:
        name = widgets.menu(
            "Dataset", "dataset", datasets.titles(), dataset, also=dependents.OF_DATASET
        )
    source = datasets.load(name)
    memo = visitors.cache_for(source.is_private)
    named = catalog.DATASETS.get(name)
    with st.sidebar:
        # A default dataset may be this page's alone, so a choice made for it pins it in the link.
        pin = {"dataset": datasets.titles()[name]}
        if by_kind.of(source).has_columns:
            source = columns.chosen(source, pin)
        sizes = _sizes(source, pin)
        usual, rarer = st.container(), st.expander("More settings", key="more_settings")
        with rarer:
            rows = Rows(*sizes, _seed())
            weights = widgets.weights() if measures else "uniform"
        if measures:
            with usual:
                chosen = _features(source, rows.n_train, features, pin)
                run = Experiment(source, chosen, widgets.metric(), weights, rows, memo)
        else:
            run = Experiment(source, rows=rows, memo=memo)
        if named:
            st.caption(f"Data: {named.credit}")
    if name == OWN or (source.notes and not named):
        notes.of_dataset(source)
    pretrained.prepare(run)
    return run


def without_controls(dataset: str) -> Experiment:
    """A named dataset with its usual settings, for a page that the chosen one does not suit."""
    return Experiment(datasets.load(dataset), memo=visitors.cache_for(is_private=False))


def _name_the_default(dataset: str) -> None:
    """After the bare address, each page puts its own data in the link, until one is chosen."""
    state = st.session_state
    is_chosen = any(map(link.has, ("train", "test", "features", "columns", "step")))
    if is_chosen or link.text("dataset") != state.get(link.DEFAULT_DATASET):
        state.pop(link.DEFAULT_DATASET, None)
    elif (title := catalog.DATASETS[dataset].title) != state[link.DEFAULT_DATASET]:
        link.settle(dataset=title, **dependents.OF_DATASET)
        state[link.DEFAULT_DATASET] = title


def _sizes(source: Dataset, pin: dict[str, str]) -> tuple[int, int]:
    all_train, all_test = len(source.X_train), len(source.X_test)
    usual_train, usual_test = usual_sizes(source)
    n_train = _size("Training rows", "train", FEWEST_TRAINING_ROWS, all_train, usual_train, pin)
    n_test = _size("Test rows", "test", 1, all_test, usual_test, pin)
    if (n_train, n_test) != (all_train, all_test):
        st.button(
            f"Use all {all_train:,} / {all_test:,}",
            type="tertiary",
            on_click=lambda: link.change(**pin, train=all_train, test=all_test),
        )
    return n_train, n_test


def _seed() -> int | None:
    """None for the first rows."""
    ways = {False: "First", True: "Random"}
    if not widgets.buttons("Rows", "rows", ways, also=dependents.OF_ROWS):
        return None
    return widgets.number("Seed", "seed", 0, 999_999, 0, also=dependents.OF_ROWS)


def _size(label: str, name: str, fewest: int, total: int, usual: int, pin: dict[str, str]) -> int:
    step = 10 ** max(0, int(math.log10(total)) - 1)
    return widgets.number(label, name, min(fewest, total), total, usual, step=step, also=pin)


def _features(source: Dataset, n_train: int, wanted: str | None, pin: dict[str, str]) -> Features:
    titles = {name: EXTRACTORS[name].title for name in kinds.of(source).features}
    default = wanted if wanted in titles else kinds.of(source).usual_features
    name = widgets.menu("Features", "features", titles, default, also=pin)
    if (model := EXTRACTORS[name].pretrained) and model.limits:
        st.caption(model.limits)
    if name != "pca":
        return Features(name)
    most = min(MOST_COMPONENTS, source.X_train.shape[1], max(1, n_train // 2))  # for any fold
    return Features(name, widgets.number("Components", "components", 1, most, USUAL_COMPONENTS))
