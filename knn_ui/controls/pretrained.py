"""A pretrained model on a page: its download, and its slow first look at the rows."""

from collections.abc import Hashable

import streamlit as st

from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.pretrained import model_files
from knn_core.pretrained.embedding import Embedding
from knn_ui.controls import widgets
from knn_ui.controls.downloads import offer_download
from knn_ui.runtime import jobs
from knn_ui.runtime.store import STORE

PROMPT_ROWS = 20  # so few take less time than reading a progress bar


def is_wanted(run: Experiment) -> bool:
    """Whether these features join a comparison. A model has a switch, which starts on where that
    means no waiting."""
    if not (embedding := run.features.extractor.pretrained):
        return True
    is_here = model_files.can_run() and embedding.model.find()
    is_ready = bool(is_here) and not _count_missing(run, embedding)
    return widgets.toggle(f"With {embedding.model.title}", "model", is_ready)


def prepare(*runs: Experiment) -> None:
    """Until any model that they need is here and has seen their rows, the page stops."""
    for run in runs:
        if embedding := run.features.extractor.pretrained:
            try:
                _download(embedding.model)
                _compute(run, embedding)
            except InputError as error:
                st.error(str(error), icon=":material/error:")  # it is ours, and is Markdown
                st.stop()


def _download(model: model_files.ModelFiles) -> None:
    model_files.check_runtime()
    if model.find():
        return
    st.info(
        f"These features come from {model.about}. "
        "It is not on this computer yet, and is kept once it has been downloaded."
    )
    offer_download(model.name, model.title, model.megabytes, model.fetch)
    st.caption(f"{model.credit}. {model.by_hand()}")
    st.stop()


def _compute(run: Experiment, embedding: type[Embedding]) -> None:
    if not (missing := _count_missing(run, embedding)):
        return
    seen, noun, total = _seen(run), embedding.noun, run.sizes.n_train + run.sizes.n_test

    def work() -> None:
        run.memo.get(seen, embedding(run.data).compute_ahead)

    if missing <= PROMPT_ROWS:
        return jobs.run(seen, work)
    if st.session_state.get("stopped") == seen:
        st.info(f"Stopped with {missing:,} of {total:,} {noun} to go. What is done is kept.")
        st.button("Resume", type="primary", icon=":material/play_arrow:", on_click=_stop)
        st.stop()
    with st.container(key="computing"):
        st.caption(f"The model looks at each of the {noun} once. Fewer rows take less time.")
        st.button("Stop", icon=":material/stop:", on_click=_stop, args=[seen])
    jobs.run(seen, work, f"{embedding.model.title} is looking at {missing:,} new {noun}")
    st.rerun()


def _stop(key: object = None) -> None:
    """The job itself ends as soon as no page waits for it."""
    st.session_state["stopped"] = key


def _count_missing(run: Experiment, embedding: type[Embedding]) -> int:
    if STORE.find((run.memo, _seen(run))):
        return 0

    def count() -> int:
        if not (missing := embedding(run.data).count_missing()):
            run.memo.get(_seen(run), lambda: None)
        return missing

    return jobs.run((_seen(run), "count"), count)


def _seen(run: Experiment) -> Hashable:
    """The key that is kept once the model has seen all the rows in use."""
    return "seen by", run.features, run.identity
