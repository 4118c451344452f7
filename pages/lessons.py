"""Three lessons, each with one control, one live picture and two sentences."""

import numpy as np
import streamlit as st
from knn_ui.cache import SHARED
from knn_ui.charts import base
from knn_ui.charts import lessons as charts

from knn_core.features.kinds import KINDS
from knn_core.progress import Progress
from knn_core.teaching import lessons
from knn_ui import controls, frame, markup, text

NOISE_STEPS = [0, 5, 10, 20, 50, 100, 200, 500, 1000]
DIMENSIONS = [1, 2, 4, 8, 12, 16, 32, 64]
METHOD = (
    f"178 wines of three cultivars (UCI), k = {lessons.K}, {lessons.FOLDS}-fold cross-validation."
)


def say(readout: str, sentences: str) -> None:
    st.html(markup.paragraph("readout", readout) + markup.paragraph("lead", sentences))


def scale() -> None:
    features = controls.buttons(
        "Columns",
        {name: KINDS[name].title for name in ("raw", "standardised", "min-max")},
        "scaling",
    )
    with frame.progress_bar("Cross-validating") as progress:
        shares, accuracy = SHARED.get(
            ("scale", features), lambda _: lessons.scale(features), progress
        )
    say(
        f"Accuracy: {accuracy:.1%}",
        "Proline is counted in hundreds and hue in fractions, so on raw values proline alone picks "
        "the neighbours. Put the columns on one scale and each gets a say.",
    )
    base.show(
        charts.column_shares(lessons.all_wines().feature_names, shares),
        "scale",
        "Each column's share",
        375,
    )
    st.caption(METHOD)


def irrelevant_features() -> None:
    def measure(progress: Progress) -> np.ndarray:
        results = []
        for done, columns in enumerate(NOISE_STEPS):
            progress(done / len(NOISE_STEPS))
            results.append(lessons.irrelevant_features(columns))
        return np.array(results)

    columns = st.select_slider("Columns of noise", NOISE_STEPS, 100, key="columns", **frame.KEEP)
    with frame.progress_bar("Cross-validating") as progress:
        results = SHARED.get("irrelevant features", measure, progress)
    with_all, with_best = results[NOISE_STEPS.index(columns)]
    say(
        f"All columns: {with_all:.1%} · after selection: {with_best:.1%}",
        "Every column counts the same in a distance, so noise drowns the 13 real ones. Keep those "
        "that best separate the classes in the training rows, and the accuracy returns.",
    )
    base.show(
        charts.noise_curves(NOISE_STEPS, results, columns), "noise", "Accuracy against noise", 375
    )
    st.caption(METHOD + " Standardising and selection (by F-test) are fitted within each fold.")


def timed(dimensions: int, progress: Progress) -> lessons.IndexTrial:
    return SHARED.run(("trial", dimensions), lambda _: lessons.index_trial(dimensions), progress)


def indexes() -> None:
    chosen = st.select_slider("Dimensions", DIMENSIONS, 16, key="dimensions", **frame.KEEP)
    trials = st.session_state.setdefault("index trials", {})
    trials.pop(chosen, None)  # this one is timed anew each time
    steps = DIMENSIONS[: DIMENSIONS.index(chosen) + 1]
    with frame.progress_bar("Timing both searches") as progress:
        for step in (step for step in steps if step not in trials):
            trials[step] = timed(step, progress)
    tree, brute, same, _ = trials[chosen]
    say(
        f"KD-tree {text.duration(tree)} · brute force {text.duration(brute)} "
        f"<small>{'the same' if same else 'different'} neighbours</small>",
        "A KD-tree skips whole regions that are too far away, which wins in few dimensions. In "
        "many, the nearest point is not much nearer than the farthest, and nothing can be skipped.",
    )
    times, ratio = charts.index_curves(DIMENSIONS, [trials[step] for step in steps])
    left, right = st.columns(2, gap="medium")
    with left:
        base.show(times, "times", "The time of each search", 375)
    with right:
        base.show(ratio, "ratio", "The nearest distance over the farthest", 375)
    st.caption(
        f"Timed just now: {lessons.QUERIES} queries among {lessons.POINTS:,} uniform points, "
        f"k = {lessons.K}, not counting set-up."
    )


LESSONS = {scale: "Scale", irrelevant_features: "Irrelevant features", indexes: "Indexes"}

with frame.page("lessons") as beside_title:
    with beside_title:
        titles = {lesson.__name__: title for lesson, title in LESSONS.items()}
        name = controls.buttons("Lesson", titles, "lesson", label_visibility="collapsed")
    next(lesson for lesson in LESSONS if lesson.__name__ == name)()
