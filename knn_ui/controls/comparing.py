"""What Choose k draws beside the test score: cross-validation, and other experiments."""

from dataclasses import replace

from knn_core import kinds
from knn_core.experiment import Experiment
from knn_core.features.extractors import EXTRACTORS, Features
from knn_ui.controls import pretrained, widgets
from knn_ui.runtime import link

COMPARISONS = {
    "nothing": "Nothing",
    "metric": "Metrics",
    "weights": "Weights",
    "features": "Features",
}
LEAVE_ONE_OUT = -1
FOLDS = {0: "Off", 5: "5 folds", 10: "10 folds", LEAVE_ONE_OUT: "Leave one out"}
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
    elif wanted == LEAVE_ONE_OUT and run.learns and work > REFITTED_VALUES:
        link.notice(
            f"Leave one out would fit these features {n_train:,} times, so this is 10 folds. "
            "It works with fewer rows, or with features that are not fitted."
        )
        link.settle("cv", FOLDS[10])
    folds = widgets.buttons("Cross-validation", "cv", FOLDS, usual)
    return n_train if folds == LEAVE_ONE_OUT else folds


def choose_runs(run: Experiment) -> dict[str, Experiment]:
    """The runs to draw, by their curves' names. The chosen one comes first."""
    compare = widgets.menu("Compare", "compare", COMPARISONS, width=120)
    if compare == "metric":
        runs = {title: replace(run, metric=name) for name, title in widgets.METRIC_TITLES.items()}
    elif compare == "weights":
        runs = {title: replace(run, weights=name) for name, title in widgets.WEIGHT_TITLES.items()}
    elif compare == "features":
        runs = {
            EXTRACTORS[other.features.name].title: other for other in [run, *_other_features(run)]
        }
    else:
        return {"Test": run}
    chosen_first = sorted(runs, key=lambda name: runs[name] != run)
    return {f"Test, {name}": runs[name] for name in chosen_first}


def _other_features(run: Experiment) -> list[Experiment]:
    left_out = {run.features.name}
    if run.source.image_shape:  # pixels have one scale already
        left_out |= {"standardised", "min-max"}
    if not pretrained.offer(run):
        left_out.add(pretrained.MODEL.name)
    names = [name for name in kinds.of(run.source).features if name not in left_out]
    return [replace(run, features=Features(name)) for name in names]
