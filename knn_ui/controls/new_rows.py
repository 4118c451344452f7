"""The files whose rows are to be predicted. They belong to the dataset that they were sent for."""

from functools import partial

import streamlit as st

from knn_core import kinds
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.kinds.images import holds_pictures
from knn_ui import keys
from knn_ui.controls import by_kind, own_files, widgets
from knn_ui.controls.own_files import File
from knn_ui.runtime import jobs, link, visitors
from knn_ui.views import wording
from knn_ui.views.predict import NewRows
from knn_ui.views.view import link_name

UPLOAD = "new rows"


def held_for(dataset: str) -> str:
    """The name under which a visitor holds them."""
    return f"new rows for {dataset}"


def are_there(source: Dataset) -> bool:
    """Whether there are any, once what has just been sent is checked."""
    with st.empty():
        own_files.check(UPLOAD, partial(_accept, source))
    return bool(_files(source) or source.unlabelled)


def current(source: Dataset) -> NewRows:
    """Those of the visitor's files or, without any, those that came without a label."""
    if source.unlabelled and not _files(source):
        return NewRows(source.unlabelled, source.identity)
    return jobs.compute(_read, _files(source), source, doing="Reading")


def way(source: Dataset, has_rows: bool) -> str:
    """How the visitor gives the rows, of the ways that suit the dataset."""
    kind, ways = by_kind.of(source), {}
    if kind.can_be_typed(source):
        ways["type"] = "Type a sentence" if kind.types_sentences else "Type a row"
    if kind.has_columns and source.records:
        ways["find"] = "Find a row"
    if not ways:
        return "upload"
    usual = "upload" if has_rows else next(iter(ways))
    ways["upload"] = "Upload"
    return widgets.buttons(
        "New rows", "way", ways, usual, also={"pick": None}, label_visibility="collapsed"
    )


def search_box() -> str:
    return widgets.words(
        "Name or row number",
        "find",
        also={"pick": None, "neighbour": None},
        label_visibility="collapsed",
        placeholder="Name or row number",
        width=200,
    )


def upload_box(source: Dataset) -> None:
    kind = by_kind.of(source)
    many = kind.takes_many_files
    own_files.box(kind.upload_label, UPLOAD, accept_multiple_files=many)
    if _files(source):
        remove = partial(visitors.current().forget, held_for(link_name(source)))
        st.button("Remove", on_click=remove, type="tertiary")


def folded_box(source: Dataset) -> None:
    """The upload box, behind a button that names what has been sent."""
    files = _files(source)
    title = files[0].name if len(files) == 1 else f"{len(files)} files"
    label = wording.markdown(wording.short(title)) if files else "Other rows"
    with st.popover(label, icon=":material/upload_file:"):
        upload_box(source)


def _files(source: Dataset) -> tuple[File, ...]:
    return visitors.current().get(held_for(link_name(source)), ())


def _accept(source: Dataset, files: tuple[File, ...]) -> None:
    jobs.compute(_read, files, source, doing="Reading")
    visitors.current().keep(held_for(link_name(source)), files)
    link.settle(pick=None)


def _read(files: tuple[File, ...], source: Dataset) -> NewRows:
    named = [(file.name, file.content()) for file in files]
    [(name, content), *_], kind = named, kinds.of(source)
    if by_kind.of(source).takes_many_files and (len(files) > 1 or holds_pictures(content)):
        queries = kind.read_queries(named)
    else:
        try:
            queries = kind.read_queries(content)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return NewRows(queries, keys.key_of(files), tuple(file.name for file in files))
