"""What is shown beside the chosen experiment: cross-validation, and other experiments."""

from dataclasses import replace

from knn_core import kinds
from knn_core.experiment import Experiment
from knn_core.features.extractors import MODELS, Features
from knn_core.knn.distances import METRICS
from knn_core.knn.votes import WEIGHTS
from knn_ui.controls import pretrained, widgets
from knn_ui.runtime import link
from knn_ui.views.choose_k import LEAVE_ONE_OUT

COMPARISONS = {
    "nothing": "Nothing",
    "metric": "Metrics",
    "weights": "Weights",
    "features": "Features",
}
FOLDS = {0: "Off", 5: "5 folds", 10: "10 folds", LEAVE_ONE_OUT: "Leave one out"}
PROMPT_PRODUCTS = 2e9  # cross-validation is on by default where it takes no noticeable time
REFITTED_VALUES = 50_000_000  # leave-one-out refits the features per row, up to this much work
PCA_EFFORT = 50  # fitting PCA is about this much more work than fitting a scale


def folds(run: Experiment) -> int:
    n_train = run.sizes.n_train
    products = n_train**2 * run.source.width
    is_prompt = products <= PROMPT_PRODUCTS and n_train >= 5 and run.features.name != "pca"
    usual = 5 if is_prompt else 0
    wanted = link.choice("cv", FOLDS, usual)
    work = products * (PCA_EFFORT if run.features.name == "pca" else 1)
    if wanted > n_train:
        link.notice(f"{wanted} folds need {wanted} training rows, and there are {n_train}.")
        link.settle(cv=FOLDS[0])
    elif wanted == LEAVE_ONE_OUT and run.learns and work > REFITTED_VALUES:
        link.notice(
            f"Leave one out would fit these features {n_train:,} times, so this is 10 folds. "
            "It works with fewer rows, or with features that are not fitted."
        )
        link.settle(cv=FOLDS[10])
    chosen = widgets.buttons("Cross-validation", "cv", FOLDS, usual)
    return n_train if chosen == LEAVE_ONE_OUT else chosen


def other_curves(run: Experiment) -> tuple[Experiment, ...]:
    """The experiments to draw beside the chosen one."""
    compare = widgets.menu("Compare", "compare", COMPARISONS, width=185)
    runs = []
    if compare == "metric":
        runs = [replace(run, metric=name) for name in METRICS]
    elif compare == "weights":
        runs = [replace(run, weights=name) for name in WEIGHTS]
    elif compare == "features":
        runs = by_features(run, kinds.of(run.source).compared_features)
    return tuple(other for other in runs if other != run)


def row_above_row(run: Experiment) -> tuple[Experiment, ...]:
    """The experiments whose neighbours Home shows together: the chosen one, and a model's last."""
    names = kinds.of(run.source).contrasted_features
    if not (names and widgets.toggle("Compare features", "by_features")):
        return ()
    runs = dict.fromkeys([*by_features(run, names), run])
    return tuple(sorted(runs, key=lambda one: one.features.name in MODELS))


def by_features(run: Experiment, names: list[str]) -> list[Experiment]:
    runs = [
        run if name == run.features.name else replace(run, features=Features(name))
        for name in names
    ]
    return [other for other in runs if other == run or pretrained.is_wanted(other)]
