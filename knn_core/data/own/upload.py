"""Any of the kinds of file, told apart by what is in it."""

from knn_core.data.files import read_bytes
from knn_core.data.own import limits
from knn_core.data.own.arrays import read_arrays
from knn_core.data.own.examples import Examples
from knn_core.data.own.image_folders import read_folders
from knn_core.data.own.table import Table
from knn_core.progress import Progress, silent


def read_upload(
    content: bytes, progress: Progress = silent, shape: tuple[int, ...] | None = None
) -> Table | Examples:
    """A table leaves its target to be chosen; arrays and image folders do not."""
    if not read_bytes(content, limits.MEGABYTES).startswith(b"PK"):
        return Table(content)
    archive = limits.open_zip(content)
    names = archive.namelist()
    if "[Content_Types].xml" in names or "mimetype" in names:
        return Table(content)
    if names and all(name.endswith(".npy") for name in names):
        return read_arrays(archive)
    return read_folders(archive, progress, shape)
