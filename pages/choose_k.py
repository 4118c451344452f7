"""The score against k: on the test rows, the training rows and by cross-validation."""

from dataclasses import replace

import numpy as np
import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.knn import evaluation, votes
from knn_core.knn.neighbours import Neighbours
from knn_ui import controls, frame, markup, sidebar, text
from knn_ui.charts import base, curves
from knn_ui.selection import Selection

COMPARISONS = {"nothing": "Nothing", "metric": "Metrics", "weights": "Weights"}
REFITTED_VALUES = 50_000_000  # leave-one-out refits scaling or PCA per row, up to this much work


def fold_choices(selection: Selection) -> dict[int, str]:
    n, features = selection.n_train, selection.features
    choices = {0: "Off"} | {folds: f"{folds} folds" for folds in (5, 10) if folds <= n}
    work = n * n * selection.whole.X_train.shape[1] * (50 if features.name == "pca" else 1)
    return choices | (
        {-1: "Leave one out"} if not features.learns or work <= REFITTED_VALUES else {}
    )


def test_curves(selection: Selection, compare: str) -> dict[str, np.ndarray]:
    if compare == "metric":
        variants = {
            title: replace(selection, metric=name) for name, title in controls.METRIC_TITLES.items()
        }
    elif compare == "weights":
        variants = {
            title: replace(selection, weights=name)
            for name, title in controls.WEIGHT_TITLES.items()
        }
    else:
        return {"Test": selection.scores()}
    chosen_first = sorted(variants.items(), key=lambda pair: pair[1] != selection)
    return {f"Test, {title}": variant.scores() for title, variant in chosen_first}


def readout(selection: Selection, table: Neighbours, k: int, score: float) -> str:
    data, aside = selection.data, ""
    if not data.is_regression:
        low, high = evaluation.confidence_interval(np.array(score), selection.n_test)
        ties = votes.vote(table.first(k), data.y_train, selection.weights).tied.sum()
        aside = f"95% interval {abs(low):.1%} to {high:.1%} · {ties:,} decided by a tie"
    result = f"k = {k}: {text.score(score, selection.n_test, data.is_regression)}"
    return markup.paragraph("readout", result, aside)


def advice(data: Dataset, validation: tuple[np.ndarray, np.ndarray] | None) -> str:
    if not validation:
        return "Switch on cross-validation for a recommended k: the test rows must not choose it."
    best = evaluation.best_k(data, validation[0])
    mean = validation[0][best - 1]
    shown = text.number(mean) if data.is_regression else f"{mean:.2%}"
    return f"Cross-validation recommends <b>k = {best}</b> ({shown} over the folds)."


with frame.page("choose_k") as beside_title:
    selection = sidebar.choose()
    data, picture = selection.data, st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        folds = controls.buttons("Cross-validation", fold_choices(selection), "cv")
        compare = controls.buttons("Compare", COMPARISONS, "compare")
        with_training = st.toggle("Training rows too", key="training", **frame.KEEP)

    neighbours, tests = selection.neighbours(), test_curves(selection, compare)
    training = selection.scores(training=True) if with_training else None
    validation = selection.fold_scores(folds if folds > 0 else selection.n_train) if folds else None

    def at_k() -> None:
        k = controls.k_slider(beside_title, selection.largest_k)
        result = readout(selection, neighbours, k, next(iter(tests.values()))[k - 1])
        st.html(result + markup.paragraph("remark", advice(data, validation)))
        chart = curves.by_k(data, k, tests, training, validation)
        base.show(chart, "curve", "The score against k", 370)

    with picture:
        frame.rerun_alone(at_k)

    table = {"k": np.arange(1, selection.largest_k + 1), **tests}
    if training is not None:
        table["Training"] = training
    if validation:
        unreached = [""] * (selection.largest_k - len(validation[0]))
        columns = {"Cross-validation": validation[0]} | {
            f"Fold {i}": s for i, s in enumerate(validation[1].T, 1)
        }
        table |= {name: np.array([*scores, *unreached], object) for name, scores in columns.items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        sidebar.caption(selection)
        controls.download(
            "Table as CSV",
            "error_by_k.csv" if data.is_regression else "accuracy_by_k.csv",
            lambda: table,
        )
