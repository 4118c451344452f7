"""The score against k: on the test rows, the training rows and by cross-validation."""

from dataclasses import replace
from functools import partial

import streamlit as st

from knn_core.experiment import Experiment
from knn_core.features import kinds
from knn_core.features.kinds import KINDS
from knn_core.teaching.recipes import ours, scikit
from knn_ui.controls import code, live, pretrained, scoring, sidebar, widgets
from knn_ui.runtime import costs, link
from knn_ui.views import choose_k

COMPARISONS = {
    "nothing": "Nothing",
    "metric": "Metrics",
    "weights": "Weights",
    "features": "Features",
}
FOLDS = {0: "Off", 5: "5 folds", 10: "10 folds", -1: "Leave one out"}
PROMPT_PRODUCTS = 2e9  # cross-validation is on by default where it takes no noticeable time
REFITTED_VALUES = 50_000_000  # leave-one-out refits the features per row, up to this much work
PCA_EFFORT = 50  # fitting PCA is about this much more work than fitting a scale


def choose_folds(run: Experiment) -> int:
    n_train = run.sizes.n_train
    products = n_train**2 * run.source.X_train.shape[1]
    is_prompt = products <= PROMPT_PRODUCTS and n_train >= 5 and run.features.name != "pca"
    usual = 5 if is_prompt else 0
    wanted = link.choice("cv", FOLDS, usual)
    work = products * (PCA_EFFORT if run.features.name == "pca" else 1)
    if wanted > n_train:
        link.notice(f"{wanted} folds need {wanted} training rows, and there are {n_train}.")
        link.settle("cv", FOLDS[0])
    elif wanted < 0 and run.learns and work > REFITTED_VALUES:
        link.notice(
            f"Leave one out would fit these features {n_train:,} times, so this is 10 folds. "
            "It works with fewer rows, or with features that are not fitted."
        )
        link.settle("cv", FOLDS[10])
    folds = widgets.buttons("Cross-validation", "cv", FOLDS, usual)
    return n_train if folds < 0 else folds


def variants(run: Experiment, compare: str) -> dict[str, Experiment]:
    """The runs to draw, by their curves' names. The chosen one comes first."""
    if compare == "metric":
        runs = {title: replace(run, metric=name) for name, title in widgets.METRIC_TITLES.items()}
    elif compare == "weights":
        runs = {title: replace(run, weights=name) for name, title in widgets.WEIGHT_TITLES.items()}
    elif compare == "features":
        names = [name for name in kinds.offered(run.source) if name != run.features.name]
        names = [name for name in names if not KINDS[name].pretrained or pretrained.offer(run)]
        if run.source.image_shape:  # pixels have one scale already
            names = [name for name in names if name not in ("standardised", "min-max")]
        others = [replace(run, features=kinds.Features(name)) for name in names]
        runs = {KINDS[other.features.name].title: other for other in [run, *others]}
    else:
        return {"Test": run}
    return {f"Test, {name}": runs[name] for name in sorted(runs, key=lambda n: runs[n] != run)}


run = sidebar.experiment()
with st.container(horizontal=True, vertical_alignment="bottom", key="options"):
    folds = choose_folds(run)
    runs = variants(run, widgets.menu("Compare", "compare", COMPARISONS, width=120))
    judged = scoring.choose(run.source)
    with_training = widgets.toggle("Training rows too", "training")
    question = choose_k.Question(tuple(runs.items()), judged, folds, with_training)
    k = live.k_slider(largest := question.largest_k)

    cost = sum((costs.neighbours(other, largest) for other in runs.values()), costs.FREE)
    if with_training:
        cost += costs.neighbours(run, largest, training=True)
    if folds:
        cost += costs.held_out(run, question.largest_fold_k, folds)
    name = f"{run.source.name}, scores by k.csv"
    widgets.download("CSV", name, partial(choose_k.table, question), cost)

for variant in runs.values():
    pretrained.prepare(variant)
actions = code.action(question.at(k), ours.scores, scikit.scores)
live.show(
    ("curves", question.key), partial(choose_k.draw, question), cost, run.memo, actions=actions
)
