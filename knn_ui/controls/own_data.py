"""The panel for a visitor's own data: one line when all is clear, and a question when it is not."""

from functools import partial

import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.data.own.target import Doubt
from knn_core.errors import InputError
from knn_ui.controls import dependents, new_rows, own_files, own_reading, own_table
from knn_ui.controls.own_files import File
from knn_ui.controls.own_reading import Choices, Outline
from knn_ui.runtime import jobs, link, visitors
from knn_ui.views import wording
from knn_ui.views.view import OWN

type Files = dict[str, File]  # by their roles
FILES = "own files"
LABELS = {"train": "Data", "test": "Test set (optional)"}
INVITATION = (
    "A table (CSV, text, Excel, ARFF or Orange), a ZIP with images or texts by class, or an "
    ".npz with X and y. It stays in the server’s memory, for you alone, until you leave."
)


def ask() -> Dataset:
    """The visitor's dataset. Until there is one, the page stops here."""
    with st.empty():
        for role in LABELS:
            own_files.check(f"own {role}", partial(_accept, role))
    if not (files := _files()):
        own_files.box(LABELS["train"], "own train")
        st.caption(INVITATION)
        st.stop()

    train, choices = files["train"], own_table.choices()
    bar = st.container(horizontal=True, vertical_alignment="center", key="own")
    with (
        bar,
        st.popover(wording.markdown(wording.short(train.name)), icon=":material/upload_file:"),
    ):
        for role in LABELS:
            _file_box(role, files)
    if _kind(train) == "table":
        try:
            outline = _outline(train, choices)
        except InputError:  # a file that cannot be read needs the options most
            with bar:
                own_table.controls(None, choices)
            raise
        with bar:
            own_table.controls(outline, choices)
        own_table.ask_if_in_doubt(outline)

    data = _build(files, choices)
    if _kind(train) == "arrays":
        with bar:
            own_table.task_buttons(data.is_regression)
    return data


def _files() -> Files:
    return visitors.current().get(FILES, {})


def _file_box(role: str, files: Files) -> None:
    own_files.box(LABELS[role], f"own {role}")
    if role in files:
        remaining = {"train": files["train"]} if role == "test" else {}
        label = f"Remove {wording.markdown(files[role].name)}"
        st.button(label, f"remove {role}", on_click=_keep, args=[remaining], type="tertiary")


def _accept(role: str, sent: tuple[File, ...]) -> None:
    """A file that is refused changes nothing, unless a read option may be all that it needs."""
    [file], earlier = sent, _files()
    files = {**earlier, "test": file} if role == "test" else {"train": file}
    choices = own_table.choices() if role == "test" else Choices()
    if role == "train":
        visitors.current().cache.clear()  # to make room
    is_table = _kind(files["train"]) == "table"
    try:
        outline = _outline(files["train"], choices) if is_table else None
        if outline is None or (role == "test" and outline.is_sure):
            _build(files, choices)
    except InputError as error:
        is_mendable = is_table and (not earlier or isinstance(error, Doubt))
        if role == "test" or not is_mendable:
            raise InputError(f"{file.name}: {error}") from None
    visitors.current().keep(own_table.CHOICES, choices)
    _keep(files)


def _keep(files: Files) -> None:
    """With new data, whatever was chosen or sent for the old data goes."""
    visitor = visitors.current()
    visitor.forget(new_rows.held_for(OWN))
    if files:
        visitor.keep(FILES, files)
    else:
        visitor.forget(FILES, own_table.CHOICES)
        visitor.cache.clear()
    link.settle(**dependents.OF_FILE)


def _kind(file: File) -> str:
    return jobs.compute(File.kind, file)


def _outline(file: File, choices: Choices) -> Outline:
    cache = visitors.current().cache
    return jobs.compute(own_reading.outline, file, choices, cache, doing="Reading")


def _build(files: Files, choices: Choices) -> Dataset:
    cache = visitors.current().cache
    return jobs.compute(own_reading.build, files, choices, cache, doing="Reading")
