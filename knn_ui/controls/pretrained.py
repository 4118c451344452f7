"""The pretrained model on a page: its download, and its slow first look at the images."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from knn_core import Features, kinds
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.features import dinov2
from knn_core.pretrained import model_files
from knn_ui.controls import widgets
from knn_ui.controls.datasets import offer_download
from knn_ui.runtime import costs, jobs
from knn_ui.runtime.store import STORE

MODEL = Features("dinov2")
PROMPT_IMAGES = 20  # so few take less time than reading a progress bar


def offer(run: Experiment) -> Experiment | None:
    """A switch for adding the model to a comparison. It starts on where that means no waiting."""
    if run.features == MODEL:
        return run
    if MODEL.name not in kinds.of(run.source).features:
        return None
    variant = replace(run, features=MODEL)
    is_ready = bool(model_files.can_run() and dinov2.MODEL.find()) and not _count_missing(variant)
    return variant if widgets.toggle("With DINOv2", "model", is_ready) else None


def prepare(run: Experiment) -> None:
    """Until the model is here and has seen the rows in use, the page stops."""
    if run.features != MODEL:
        return
    try:
        _download()
        _compute(run)
    except InputError as error:
        st.error(str(error), icon=":material/error:")  # the message is ours, and is Markdown
        st.stop()


def _download() -> None:
    model_files.check_runtime()
    if dinov2.MODEL.find():
        return
    st.info(
        "These features come from a network that was trained on 142 million photos. "
        "It is not on this computer yet, and is kept once it has been downloaded."
    )
    offer_download(MODEL.name, "DINOv2", f"{dinov2.WEIGHTS.size / 1e6:.0f} MB", dinov2.MODEL.fetch)
    st.caption(f"{dinov2.MODEL.credit}. {dinov2.MODEL.by_hand()}")
    st.stop()


def _compute(run: Experiment) -> None:
    if not (missing := _count_missing(run)):
        return
    key, total = _done(run), run.sizes.n_train + run.sizes.n_test

    def work() -> None:
        dinov2.Dinov2(run.data).compute_ahead()

    if missing <= PROMPT_IMAGES:
        jobs.compute(key, work, costs.embedding(run, missing), run.memo)
        return
    if st.session_state.get("stopped") == key:
        st.info(f"Stopped with {missing:,} of {total:,} images to go. What is done is kept.")
        st.button("Resume", type="primary", icon=":material/play_arrow:", on_click=_stop)
        st.stop()
    with (place := st.empty()).container(key="computing"):
        watch = jobs.bar(f"DINOv2 is looking at {missing:,} new images", st.empty())
        st.caption("It looks at each image once. Fewer rows take less time.")
        st.button("Stop", icon=":material/stop:", on_click=_stop, args=[key])
    try:
        jobs.compute(key, work, costs.embedding(run, missing), run.memo, watch)
    except InputError:
        place.empty()
        raise
    st.rerun()


def _stop(key: object = None) -> None:
    """The job itself ends as soon as no page waits for it."""
    st.session_state["stopped"] = key


def _count_missing(run: Experiment) -> int:
    key = _done(run)
    if STORE.find((run.memo, key)):
        return 0

    def count() -> int:
        if not (missing := dinov2.Dinov2(run.data).count_missing()):
            run.memo.get(key, lambda: None)
        return missing

    return jobs.run((run.memo, key, "count"), count, costs.embedding(run, 0))


def _done(run: Experiment) -> Hashable:
    """The key that is kept once the model has seen all the rows in use."""
    return "seen by the model", run.identity
