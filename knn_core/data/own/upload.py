"""Any of the kinds of file, told apart by what is in it."""

from typing import Literal

from knn_core.data.files import ReadOptions, read_bytes
from knn_core.data.own import limits, text_files
from knn_core.data.own.arrays import read_npz
from knn_core.data.own.assembly import Examples
from knn_core.data.own.image_files import in_zip
from knn_core.data.own.image_folders import read_folders
from knn_core.data.own.table_file import TableFile
from knn_core.data.own.workbook import ZIP
from knn_core.errors import InputError


def kind_of(content: bytes) -> Literal["table", "arrays", "images", "texts"]:
    """Workbooks, `.npz` files and folders of images or texts are all ZIP files."""
    if not content.startswith((ZIP, b"PK\x05\x06")):  # the second is an empty one
        return "table"
    archive = limits.open_zip(content)
    names = archive.namelist()
    if "[Content_Types].xml" in names or "mimetype" in names:
        return "table"
    if text_files.are_texts(in_zip(archive)):
        return "texts"
    return "arrays" if names and all(name.endswith(".npy") for name in names) else "images"


def read_upload(
    content: bytes,
    training: Examples | None = None,
    options: ReadOptions | None = None,
) -> TableFile | Examples:
    """A table leaves its roles to be chosen; arrays and folders do not.

    With `training`, this is its test file, and the result holds both.
    """
    kind = kind_of(read_bytes(content, limits.MEGABYTES))
    if training and kind != training.kind:
        raise InputError("The test file is of another kind than the training file. Use one kind.")
    if kind == "table":
        return TableFile(content, options or ReadOptions())
    if kind == "images":
        return read_folders(limits.open_zip(content), training)
    if kind == "texts":
        return text_files.labelled(in_zip(limits.open_zip(content)), training)
    examples = read_npz(limits.open_zip(content))
    return training.with_test(examples) if training else examples
