"""The panel for "Your own data": the uploads, and what was understood of them."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
import streamlit as st

from knn_core.dataset import Dataset
from knn_core.errors import InputError
from knn_core.own_data import limits
from knn_core.own_data.examples import Examples, as_dataset
from knn_core.own_data.table import Table
from knn_core.own_data.text import listed
from knn_core.own_data.upload import read_upload
from knn_ui import markup, text, visitor
from knn_ui.frame import problem, progress_bar

ENDINGS = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "zip", "npz", "data", "dat", "tra", "tes"]
TASKS = {None: "Decide from its values", False: "Classes", True: "An amount"}


class File(NamedTuple):
    name: str
    id: str
    content: Table | Examples


def ask(on_change: Callable[[], None]) -> tuple[str, Hashable, Dataset]:
    """The visitor's dataset, with a title and an identity. Until there is one, the page stops."""
    state = st.session_state
    files: dict[str, File] = state.setdefault("own files", {})
    panel = (
        st.expander("Your own data", key="own panel", on_change="rerun")
        if "own data" in state
        else st.container(border=True)
    )
    with panel:
        _uploaders(files, on_change)
        if "train" not in files:
            st.caption(
                "A CSV, TSV or Excel table, a ZIP with a folder of images per class, or an .npz "
                "with X and y. It stays in memory, for you alone, until you leave or reload."
            )
            st.stop()
        try:
            identity, data = _dataset(files, on_change)
        except InputError as error:
            problem(error)
            if state.pop("own data", None):
                st.rerun()  # with the panel open
            st.stop()
        _preview(data)
    return data.name, identity, data


def _uploaders(files: dict[str, File], on_change: Callable[[], None]) -> None:
    state = st.session_state
    labels = {"train": "Data", "test": "Test set (optional)"}
    for column, (role, label) in zip(st.columns(2), labels.items(), strict=True):
        key = f"own {role} {state.get('own uploads', 0)}"  # a new key empties the uploader
        upload = column.file_uploader(
            label,
            ENDINGS,
            key=key,
            max_upload_size=limits.MEGABYTES,
            disabled=role == "test" and not files,
        )
        if role in files and column.button(
            f"Remove {text.markdown(files[role].name)}",
            key=f"own remove {role}",
            type="tertiary",
            icon=":material/close:",
        ):
            del files[role]
            if role == "train":
                files.clear()
            state.pop("own data", None)
            on_change()
            st.rerun()
        if upload:
            training = files["train"].content if role == "test" else None
            shape = training.image_shape if isinstance(training, Examples) else None
            content = upload.getvalue()
            try:
                with progress_bar("Reading the file") as progress:
                    parsed = visitor.private_cache().run(
                        upload.file_id,
                        lambda step, c=content, s=shape: read_upload(c, step, s),
                        progress,
                    )
            except InputError as error:
                problem(InputError(f"{upload.name}: {error}"))
                continue
            if role == "train":
                files.clear()
            files[role] = File(upload.name, upload.file_id, parsed)
            visitor.take(upload)
            state["own uploads"] = state.get("own uploads", 0) + 1
            state.pop("own data", None)
            on_change()
            st.rerun()


def _dataset(files: dict[str, File], on_change: Callable[[], None]) -> tuple[Hashable, Dataset]:
    train, test = files["train"], files["test"].content if "test" in files else None
    if test is not None and type(test) is not type(train.content):
        raise InputError("The test set is another kind of file than the data. Give two of a kind.")
    choices = (
        _choices(train.content, train.id, on_change)
        if isinstance(train.content, Table)
        else (None, None, None)
    )
    identity = (tuple(file.id for file in files.values()), choices)
    target, features, regression = choices

    def build(_: object) -> Dataset:
        content = train.content
        if isinstance(content, Table):
            examples = content.examples(
                content.roles(target, features), test if isinstance(test, Table) else None
            )
        else:
            examples = content.with_test(test) if isinstance(test, Examples) else content
        return as_dataset(examples, train.name, regression, seed=0)

    if st.session_state.get("own data", (None,))[0] != identity:
        with progress_bar("Preparing the data") as progress:
            data = visitor.private_cache().run(identity, build, progress)
        first = "own data" not in st.session_state
        st.session_state["own data"] = identity, data
        if first:
            st.session_state["own panel"] = True
            st.rerun()
    return st.session_state["own data"]


def _choices(
    table: Table, file: str, on_change: Callable[[], None]
) -> tuple[str, tuple[str, ...] | None, bool | None]:
    """The target, the features if they are not the usual ones, and whether it is an amount."""
    cache, columns = visitor.private_cache(), list(table.cells.columns)
    options = {"on_change": on_change, "persist_state": "session"}
    left, middle, right = st.columns([1, 1, 2])
    with progress_bar("Looking at the columns") as progress:
        guess = cache.get((file, "roles"), lambda _: table.roles(), progress).target
        target = left.selectbox(
            "Target", columns, columns.index(guess), key=f"target {file}", **options
        )
        roles = cache.get((file, "roles", target), lambda _: table.roles(target), progress)
    regression = middle.selectbox(
        "The target is", list(TASKS), format_func=TASKS.get, key=f"task {file} {target}", **options
    )
    numeric = [name for name in table.numbers if name != target]
    usual = [name for name in numeric if name in roles.left_out]
    left_out = right.multiselect(
        "Numeric columns to leave out", numeric, usual, key=f"out {file} {target}", **options
    )
    features = tuple(name for name in numeric if name not in left_out)
    return target, None if set(left_out) == set(usual) else features, regression


def _preview(data: Dataset) -> None:
    size = "×".join(map(str, (data.image_shape or ())[1::-1]))
    lines = [
        f"{len(data.X_train):,} training and {len(data.X_test):,} test rows.",
        f"Images of {size} pixels."
        if size
        else f"{len(data.feature_names):,} features, standardised by default: {listed(data.feature_names, 12)}.",
        f"Target “{data.target_name}”: "
        + (
            "an amount, so this is regression."
            if data.is_regression
            else f"{len(data.class_names)} classes: {listed(data.class_names, 12)}."
        ),
    ]
    st.text("\n".join(lines))
    if data.notes:
        st.warning(text.markdown(" ".join(data.notes[:30])), icon=":material/info:")
    rows = np.arange(min(10 if size else 3, len(data.X_train)))
    st.html(markup.training_rows(data, rows))
