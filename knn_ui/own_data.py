"""The panel for "Your own data": the uploads, and what was understood of them."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knn_core.data.dataset import Dataset
from knn_core.data.own import limits
from knn_core.data.own.examples import Examples, as_dataset
from knn_core.data.own.table import Table
from knn_core.data.own.text import listed
from knn_core.data.own.upload import read_upload
from knn_core.errors import InputError
from knn_ui import markup, text, visitor
from knn_ui.frame import problem, progress_bar

ENDINGS = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "zip", "npz", "data", "dat", "tra", "tes"]
ROLES = {"train": "Data", "test": "Test set (optional)"}
TASKS = {"Decide from its values": None, "Classes": False, "An amount": True}


class File(NamedTuple):
    name: str
    id: str
    content: Table | Examples


class Choices(NamedTuple):
    target: str | None = None
    features: tuple[str, ...] | None = None
    regression: bool | None = None


def ask(on_change: Callable[[], None]) -> tuple[Hashable, Dataset]:
    """The visitor's dataset and its identity. Until there is one, the page stops here."""
    state, kept = st.session_state, visitor.belongings()
    files: dict[str, File] = kept.setdefault("files", {})
    if state.get("own upload page") != state["page"]:  # the panel is open until they move on
        state.pop("own upload page", None)
    with st.expander("Your own data", expanded=not files or "own upload page" in state):
        for column, role in zip(st.columns(2), ROLES, strict=True):
            with column:
                _slot(files, role, on_change)
        if not files:
            st.caption(
                "A CSV, TSV or Excel table, a ZIP with a folder of images per class, or an .npz "
                "with X and y. It stays in memory, for you alone, until you leave or reload."
            )
            st.stop()
        choices = _choices(files["train"], on_change)
        identity = tuple(file.id for file in files.values()), choices
        if kept.get("data", [None])[0] != identity:
            with progress_bar("Preparing the data") as progress:
                data = visitor.private_cache().run(
                    identity, lambda _: _build(files, choices), progress
                )
            kept["data"] = identity, data
        _preview(kept["data"][1])
    return kept["data"]


def _slot(files: dict[str, File], role: str, on_change: Callable[[], None]) -> None:
    """An uploader, or the file that came from it. A file that is refused changes nothing."""
    state = st.session_state
    upload = st.file_uploader(
        ROLES[role],
        ENDINGS,
        key=f"own {role} {state.get('own changes', 0)}",  # a new key empties it
        max_upload_size=limits.MEGABYTES,
        disabled=role == "test" and not files,
    )
    name = text.markdown(files[role].name) if role in files else ""
    removed = name and st.button(f"Remove {name}", f"own remove {role}", icon=":material/delete:")
    try:
        file = _read(upload, files["train"] if role == "test" else None) if upload else None
    except InputError as error:
        return problem(error)
    if file or removed:
        for replaced in ROLES if role == "train" else [role]:
            files.pop(replaced, None)
        if file:
            files[role] = file
        visitor.belongings().pop("data", None)
        state.update(
            {"own changes": state.get("own changes", 0) + 1, "own upload page": state["page"]}
        )
        on_change()
        st.rerun()


def _read(upload: UploadedFile, training: File | None) -> File:
    content = upload.getvalue()
    shape = getattr(training and training.content, "image_shape", None)
    with progress_bar("Reading the file") as progress:
        parsed = visitor.private_cache().run(
            upload.file_id, lambda step: read_upload(content, step, shape), progress
        )
    if training and type(parsed) is not type(training.content):
        raise InputError("The test set is another kind of file than the data. Give two of a kind.")
    visitor.release(upload)
    return File(upload.name, upload.file_id, parsed)


def _choices(file: File, on_change: Callable[[], None]) -> Choices:
    if not isinstance(table := file.content, Table):
        return Choices()
    cache, columns = visitor.private_cache(), list(table.cells.columns)
    options: dict[str, Any] = {"on_change": on_change, "persist_state": "session"}
    left, middle, right = st.columns([1, 1, 2])
    with progress_bar("Looking at the columns") as progress:
        guess = cache.get((file.id, "roles"), lambda _: table.roles(), progress).target
        target = left.selectbox("Target", columns, columns.index(guess), key=file.id, **options)
        roles = cache.get((file.id, "roles", target), lambda _: table.roles(target), progress)
    key = f"{file.id} {columns.index(target)}"
    task = middle.selectbox("The target is", list(TASKS), key=f"{key} task", **options)
    numeric = [name for name in table.numbers if name != target]
    usual = [name for name in numeric if name in roles.left_out]
    unwanted = right.multiselect(
        "Columns to leave out", numeric, usual, key=f"{key} out", **options
    )
    features = tuple(name for name in numeric if name not in unwanted)
    return Choices(target, None if set(unwanted) == set(usual) else features, TASKS[task])


def _build(files: dict[str, File], choices: Choices) -> Dataset:
    train, test = files["train"].content, files["test"].content if "test" in files else None
    if isinstance(train, Table):
        roles = train.roles(choices.target, choices.features)
        train = train.examples(roles, test if isinstance(test, Table) else None)
    elif isinstance(test, Examples):
        train = train.with_test(test)
    return as_dataset(train, files["train"].name, choices.regression, seed=0)


def _preview(data: Dataset) -> None:
    size = "×".join(map(str, (data.image_shape or ())[1::-1]))
    columns = f"{len(data.feature_names):,} features, standardised by default"
    classes = f"{len(data.class_names)} classes: {listed(data.class_names, 12)}"
    target = "an amount, so this is regression" if data.is_regression else classes
    lines = [
        f"{len(data.X_train):,} training and {len(data.X_test):,} test rows.",
        f"Images of {size} pixels." if size else f"{columns}: {listed(data.feature_names, 12)}.",
        f"Target “{data.target_name}”: {target}.",
    ]
    st.text("\n".join(lines))
    if data.notes:
        st.warning(text.markdown(listed(data.notes, 30, " ")), icon=":material/info:")
    st.html(markup.training_rows(data, np.arange(min(10 if size else 3, len(data.X_train)))))
