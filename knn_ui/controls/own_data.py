"""The panel for a visitor's own data: one line when all is clear, and a question when it is not."""

from collections.abc import Callable, Hashable
from functools import partial
from html import escape
from typing import Any, TypeVar

import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.data.own.target import Doubt
from knn_core.data.own.upload import TABLE_ENDINGS
from knn_core.errors import InputError
from knn_ui import frame
from knn_ui.controls import own_files, own_reading, own_table, sidebar
from knn_ui.controls.own_files import File
from knn_ui.controls.own_reading import Choices, Outline
from knn_ui.runtime import jobs, link, visitors
from knn_ui.runtime.scheduler import Cost
from knn_ui.runtime.uploads import UploadedFile
from knn_ui.views import text

Result = TypeVar("Result")
FILES, REFUSAL = "own files", "own refusal"
LABELS = {"train": "Data", "test": "Test set (optional)"}
ENDINGS = [*TABLE_ENDINGS, "zip", "npz"]
OUTLINE_SHARE, BUILD_SHARE = 0.02, 0.5  # of the cost of reading a file, once it is parsed
INVITATION = (
    "A table (CSV, text, Excel, ARFF or Orange), a ZIP with a folder of images per class, or an "
    ".npz with X and y. It stays in the server’s memory, for you alone, until you leave."
)


def ask() -> Dataset:
    """The visitor's dataset. Until there is one, the page stops here."""
    files: dict[str, File] = visitors.current().get(FILES, {})
    bar = st.container(horizontal=True, vertical_alignment="center", key="own") if files else None
    slot = st.empty()
    if refusal := st.session_state.pop(REFUSAL, None):
        frame.problem(InputError(refusal))
    if bar is None:
        if upload := own_files.uploader(LABELS["train"], "own train", ENDINGS):
            _take("train", upload, {}, slot)
        st.caption(INVITATION)
        st.stop()

    train, choices = files["train"], own_table.choices()
    with bar, st.popover(text.markdown(text.short(train.name)), icon=":material/upload_file:"):
        sent = {role: _file_box(role, files) for role in LABELS}
    for role, upload in sent.items():
        if upload:
            _take(role, upload, files, slot)
    if train.kind == "table":
        try:
            outline = _outline(train, choices, slot)
        except InputError:  # a file that cannot be read needs the options most
            with bar:
                own_table.controls(None, choices)
            raise
        with bar:
            own_table.controls(outline, choices)
        own_table.ask_if_in_doubt(outline)

    data, summary = _build(files, choices, slot)
    if train.kind == "arrays":
        with bar:
            own_table.task_buttons(data.is_regression)
    words = escape(" ".join([summary, *data.notes]))
    slot.html(f'<p class="understood">{words}</p>')
    if data.notes:
        with bar, st.popover(f"Notes ({len(data.notes)})", type="tertiary"):
            st.html("".join(f"<p>{escape(note)}</p>" for note in [summary, *data.notes]))
    return data


def _file_box(role: str, files: dict[str, File]) -> UploadedFile | None:
    upload = own_files.uploader(LABELS[role], f"own {role}", ENDINGS)
    if role in files:
        remaining = {"train": files["train"]} if role == "test" else {}
        label = f"Remove {text.markdown(files[role].name)}"
        st.button(label, f"remove {role}", on_click=_keep, args=[remaining], type="tertiary")
    return upload


def _take(role: str, upload: UploadedFile, files: dict[str, File], slot: Any) -> None:
    """A file that is refused changes nothing, unless a read option may be all that it needs."""
    with own_files.taking([upload], REFUSAL):
        [file] = own_files.take([upload])
        if role == "train":
            visitors.current().shelf.clear()
        changed = {**files, "test": file} if role == "test" else {"train": file}
        choices = own_table.choices() if role == "test" else Choices()
        try:
            outline = None
            if changed["train"].kind == "table":
                outline = _outline(changed["train"], choices, slot)
            if outline is None or (role == "test" and outline.is_sure):
                _build(changed, choices, slot)
        except InputError as error:
            is_mendable = file.kind == "table" and (not files or isinstance(error, Doubt))
            if role == "test" or not is_mendable:
                raise InputError(f"{file.name}: {error}") from None
        _keep(changed, choices)


def _keep(files: dict[str, File], choices: Choices | None = None) -> None:
    visitor = visitors.current()
    if files:
        visitor.keep(FILES, files)
        visitor.keep(own_table.CHOICES, choices or own_table.choices())
    else:
        visitor.forget(FILES, own_table.CHOICES)
    if not files or choices is None:
        visitor.shelf.clear()
    link.change(**sidebar.DATASET_SETTINGS)


def _outline(file: File, choices: Choices, slot: Any) -> Outline:
    work = partial(own_reading.outline, file, choices)
    return _compute(("outline", file.id, choices), work, _cost(file, choices, OUTLINE_SHARE), slot)


def _build(files: dict[str, File], choices: Choices, slot: Any) -> own_reading.Built:
    cost = _cost(files["train"], choices, BUILD_SHARE) + (
        files["test"].cost if "test" in files else Cost()
    )
    work = partial(own_reading.build, files, choices)
    return _compute(own_reading.build_key(files, choices), work, cost, slot)


def _cost(file: File, choices: Choices, share: float) -> Cost:
    """Once the file has been parsed, a step takes only this share of the whole."""
    if own_reading.read_key(file, choices.options) not in visitors.current().shelf:
        return file.cost
    return Cost(share * file.cost.seconds, share * file.cost.bytes)


def _compute[Result](key: Hashable, work: Callable[[Any], Result], cost: Cost, slot: Any) -> Result:
    shelf = visitors.current().shelf
    try:
        return jobs.compute(key, partial(work, shelf), cost, shelf, jobs.bar("Reading", slot))
    except InputError:
        slot.empty()
        raise
