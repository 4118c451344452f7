"""The datasets in the picker, and how each one gets here."""

from functools import partial

import streamlit as st

from knn_core.data import catalog, course, download
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.room.wall import TITLE, ZIP_NAME
from knn_ui.controls import course_file, own_data, own_room
from knn_ui.controls.downloads import offer_download
from knn_ui.runtime import jobs
from knn_ui.views.view import OWN

_loaded: dict[str, Dataset] = {}


def titles() -> dict[str, str]:
    named = {name: source.title for name, source in catalog.DATASETS.items()}
    lecturers = {name: name for name in course.files() if name not in named}
    drawn = {ZIP_NAME: TITLE} if (room := own_room.current()) and room.wall else {}
    return drawn | lecturers | named | {OWN: "Your own data"}


def load(name: str) -> Dataset:
    """The whole dataset. Until it is here, the page stops."""
    if name == OWN:
        return own_data.ask()
    if name == ZIP_NAME and (room := own_room.current()) and (wall := room.wall):
        return jobs.run(wall, lambda: wall.dataset, "Reading the room’s drawings")
    if name not in catalog.DATASETS:
        return course_file.load(course.files()[name])
    if name not in _loaded:
        try:
            _download(name)
            _loaded[name] = jobs.run(("read", name), partial(catalog.load_dataset, name), "Reading")
        except InputError as error:
            st.error(str(error), icon=":material/error:")  # the message is ours, and is Markdown
            st.stop()
    return _loaded[name]


def _download(name: str) -> None:
    if not (missing := catalog.missing_files(name)):
        return
    title = catalog.DATASETS[name].title
    st.info(f"{title} is not on this computer yet. It is kept once it has been downloaded.")
    offer_download(name, title, download.megabytes(missing), partial(catalog.fetch, name))
    st.caption(download.by_hand(missing, catalog.data_dir()))
    st.stop()
