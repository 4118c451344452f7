"""A visitor's uploads: taken from Streamlit, kept compressed, and read as a job."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import streamlit as st

from knn_core.data.own import limits
from knn_core.data.own.upload import kind_of
from knn_core.data.own.workbook import ZIP
from knn_core.errors import InputError
from knn_ui.runtime import costs, jobs, uploads
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.runtime.uploads import UploadedFile

PACKING_SPEED = 100 * MB  # a second


class File(NamedTuple):
    name: str
    id: str
    kind: str  # "table", "arrays" or "images"
    cost: Cost  # of reading it
    packed: bytes

    def content(self) -> bytes:
        return zlib.decompress(self.packed)


def uploader(label: str, name: str, endings: Sequence[str], **more: Any) -> Any:
    """Each use of `taking` gives it a new key, which empties it."""
    key = f"{name} {st.session_state.get('uploads taken', 0)}"
    return st.file_uploader(label, endings, key=key, max_upload_size=limits.MEGABYTES, **more)


@contextmanager
def taking(sent: Sequence[UploadedFile], refusal: str) -> Iterator[None]:
    """Afterwards the page starts again, with any error under the key `refusal`.

    If a click ends the run first, the files stay in their uploader for the next one.
    """
    try:
        yield
    except InputError as error:
        st.session_state[refusal] = str(error)
    for upload in sent:
        uploads.release(upload)
    st.session_state["uploads taken"] = st.session_state.get("uploads taken", 0) + 1
    st.rerun()


def take(sent: Sequence[UploadedFile]) -> tuple[File, ...]:
    size, key = sum(upload.size for upload in sent), tuple(upload.file_id for upload in sent)
    return jobs.run(key, lambda: tuple(map(_packed, sent)), Cost(size / PACKING_SPEED, size))


def _packed(upload: UploadedFile) -> File:
    content = upload.getvalue()
    size, level = len(content), 1 if len(content) > MB else 0
    if content.startswith(ZIP):  # compressed already, and what counts is its size when unpacked
        size, level = sum(member.file_size for member in limits.open_zip(content).infolist()), 0
    compressed = zlib.compress(content, level)
    return File(upload.name, upload.file_id, kind_of(content), costs.reading(size), compressed)
