"""The datasets in the picker, and how each one gets here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from knn_core.data import catalog, course, download
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_ui.runtime import costs, jobs, visitors
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.runtime.store import EVERYONE, Shelf

OWN = "own"
DOWNLOADING = Cost(seconds=60)
UNPACKING_FACTOR = 6  # a dataset's files grow by up to this much while they are read
MOST_READING_BYTES = 400 * MB  # the largest, CIFAR-10, is read as a stream
READING_SPEED = 50 * MB  # a second

_loaded: dict[str, Dataset] = {}


def titles() -> dict[str, str]:
    named = {name: source.title for name, source in catalog.DATASETS.items()}
    lecturers = {name: name for name in course.files() if name not in named}
    return lecturers | named | {OWN: "Your own data"}


def load(name: str) -> tuple[Dataset, Shelf]:
    """The whole dataset, and where its results are kept. Until it is here, the page stops."""
    if name == OWN:
        from knn_ui.controls import own_data  # which loads pandas

        return own_data.ask(), visitors.current().shelf
    if name not in catalog.DATASETS:
        return _from_course(course.files()[name]), EVERYONE
    if name not in _loaded:
        try:
            _download(name)
            _loaded[name] = _read(name)
        except InputError as error:
            st.error(str(error), icon=":material/error:")  # the message is ours, and is Markdown
            st.stop()
    return _loaded[name], EVERYONE


def _from_course(path: Path) -> Dataset:
    version = course.version(path)
    watch = jobs.bar("Reading the course’s file", slot := st.empty())
    key, cost = ("course", path, version), costs.reading(version.size)
    data = jobs.compute(key, lambda: course.read(path), cost, watch=watch)
    slot.empty()
    return data


def offer_download(name: str, title: str, size: str, fetch: Callable[[], None]) -> None:
    """A button, and then the progress for all who look. When it is done, the page starts again."""
    job, label = ("download", name), f"Download {title} ({size})"
    clicked = st.button(label, f"download {name}", type="primary", icon=":material/download:")
    if clicked or jobs.is_running(job):
        slot = st.empty()
        watch = jobs.bar(f"Downloading {title}", slot)
        try:
            jobs.run(job, fetch, DOWNLOADING, watch, persistent=True)
        except InputError:
            slot.empty()
            raise
        st.rerun()


def _download(name: str) -> None:
    if not (missing := catalog.missing_files(name)):
        return
    title = catalog.DATASETS[name].title
    st.info(f"{title} is not on this computer yet. It is kept once it has been downloaded.")
    offer_download(name, title, download.megabytes(missing), partial(catalog.fetch, name))
    st.caption(download.by_hand(missing, catalog.data_dir()))
    st.stop()


def _read(name: str) -> Dataset:
    source = catalog.DATASETS[name]
    size = sum(file.size for file in source.files)
    cost = Cost(size / READING_SPEED, min(UNPACKING_FACTOR * size, MOST_READING_BYTES))
    return jobs.run(("read", name), lambda: catalog.load_dataset(name), cost)
