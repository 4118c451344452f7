"""Uploads. A file goes to its visitor as soon as it arrives, and the page checks it afterwards.

So a reload at any moment loses nothing, and a file that is refused changes nothing.
"""

from collections.abc import Callable
from compression import zstd
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from knn_core import budget
from knn_core.data.own import limits
from knn_core.data.own.upload import kind_of
from knn_core.data.own.workbook import ZIP
from knn_core.errors import InputError
from knn_ui import frame
from knn_ui.runtime import insides, link, visitors
from knn_ui.views import wording


@dataclass(frozen=True)
class File:
    is_private = True

    name: str
    id: str
    size: int
    packed: bytes = field(compare=False)  # a table takes a quarter of the memory like this

    def content(self) -> bytes:
        if self.packed.startswith(ZIP):  # it was compressed already
            return self.packed
        with budget.reserve(2 * self.size):
            return zstd.decompress(self.packed)

    def kind(self) -> str:
        """Whether it holds a "table", "arrays", "images" or "texts"."""
        return kind_of(self.packed) if self.packed.startswith(ZIP) else "table"


def box(label: str, name: str, **more: Any) -> None:
    """An upload box that is always empty again. `check` gets what is sent under this name.

    It takes any ending, or none: courses' files have all sorts, and the content tells the kind.
    """
    more.setdefault("max_upload_size", limits.MEGABYTES)
    st.file_uploader(label, **_tied(name, "box"), **more)


def camera(name: str) -> None:
    st.camera_input("Camera", **_tied(name, "camera"), label_visibility="collapsed")


def check(name: str, accept: Callable[[tuple[File, ...]], None]) -> None:
    """Hand any new files to `accept`, which keeps them or raises an `InputError`."""
    visitor = visitors.current()
    if files := visitor.get(f"sent as {name}"):
        try:
            accept(files)
        except InputError as error:
            frame.problem(error)
        visitor.forget(f"sent as {name}")


def _tied(name: str, widget: str) -> dict[str, Any]:
    """A widget is emptied by getting a new key."""
    key = f"{name} {widget} {st.session_state.get('uploads taken', 0)}"
    return {"key": key, "on_change": partial(_take, name, key)}


def _take(name: str, key: str) -> None:
    visitor, sent = visitors.current(), st.session_state.get(key) or []
    files = []
    for upload in sent if isinstance(sent, list) else [sent]:
        content = upload.getvalue()
        packed = content if content.startswith(ZIP) else zstd.compress(content, level=1)
        files.append(File(upload.name, upload.file_id, len(content), packed))
        insides.drop_upload(upload)
    try:
        visitor.keep(f"sent as {name}", tuple(files))
    except InputError as error:
        link.notice(wording.markdown(str(error)))
    st.session_state["uploads taken"] = st.session_state.get("uploads taken", 0) + 1
