"""From image files to rows of one shape and one scale, with sharp copies of the photos."""

import io
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image

from knn_core import budget
from knn_core.data import photos
from knn_core.data.own import limits
from knn_core.data.own.image_files import Files
from knn_core.data.pictures import FORMATS, MOST_MEGAPIXELS, as_row, open_picture
from knn_core.data.records import Records
from knn_core.errors import InputError
from knn_core.workers import in_tasks

COMMON_SHAPE = (32, 32, 3)  # of the rows of large or mixed images: pixel search needs no more
FULL_SCALE = 2**16 - 1
FILES_PER_TASK = 8
KEPT_BYTES = math.prod(COMMON_SHAPE) + 1000  # for each file: its row, and its name


class Frame(NamedTuple):
    """How a set's images become rows. The training images decide it; all others follow."""

    shape: tuple[int, ...]
    white: float  # the value in a 16-bit or floating-point image that becomes 255
    keeps_copies: bool


class Batch(NamedTuple):
    X: np.ndarray
    records: Records
    unreadable: dict[str, InputError]  # by file name


def read_training(files: Files) -> tuple[Batch, Frame]:
    """Small images of one size stay as they are. All others are cropped and resized."""

    def read(content: bytes, white: float | None = None) -> tuple[np.ndarray, bytes] | float:
        if white is None and (brightest := _brightest(content)) is not None:
            return brightest  # it has to wait for the scale of the whole set
        picture = open_picture(content, photos.LONGEST, white)
        if max(picture.size) <= photos.SMALL:
            return _without_spare_colours(np.asarray(picture)), b""
        pixels = as_row(picture, COMMON_SHAPE).reshape(COMMON_SHAPE)
        return _without_spare_colours(pixels), photos.sharp_copy(picture)

    first, unreadable = _each(files, read)
    deep = {name: result for name, result in first.items() if isinstance(result, float)}
    white = _white(max(deep.values(), default=FULL_SCALE))
    waiting = {path: files[path] for path in files if str(path) in deep}
    second, more = _each(waiting, lambda content: read(content, white))
    images = {name: pair for name, pair in (first | second).items() if isinstance(pair, tuple)}

    sizes = {pixels.shape[:2] for pixels, _ in images.values()}
    resized = len(sizes) != 1 or any(copy for _, copy in images.values())
    shape = COMMON_SHAPE[:2] if resized else sizes.pop()
    if any(pixels.ndim == 3 for pixels, _ in images.values()):
        shape = (*shape, 3)
    X, copies = _empty(len(images), shape), []
    for row, (pixels, copy) in zip(X, images.values(), strict=True):
        row[:] = pixels.ravel() if pixels.shape == shape else as_row(Image.fromarray(pixels), shape)
        if resized:
            copies.append(copy or photos.sharp_copy(Image.fromarray(pixels)))
    records = Records(list(images), copies, white=white)
    return Batch(X, records, unreadable | more), Frame(shape, white, resized)


def read_like(
    files: Files,
    frame: Frame,
    to_row: Callable[[Image.Image, bytes], np.ndarray] | None = None,
) -> Batch:
    """`to_row`, given the picture and its file, takes the place of cropping and resizing."""

    def read(content: bytes) -> tuple[np.ndarray, bytes]:
        picture = open_picture(content, photos.LONGEST, frame.white)
        row = to_row(picture, content) if to_row else as_row(picture, frame.shape)
        return row, photos.sharp_copy(picture) if frame.keeps_copies else b""

    X = _empty(len(files), frame.shape)
    images, unreadable = _each(files, read)
    for number, (row, _) in enumerate(images.values()):
        X[number] = row
    copies = [copy for _, copy in images.values() if copy]
    return Batch(X[: len(images)], Records(list(images), copies, white=frame.white), unreadable)


def _each[Result](
    files: Files, read: Callable[[bytes], Result]
) -> tuple[dict[str, Result], dict[str, InputError]]:
    """What `read` makes of each file, and the files that it refused."""
    paths = list(files)

    def read_some(some: Sequence[int]) -> list[tuple[str, Result | InputError]]:
        results: list[tuple[str, Result | InputError]] = []
        for path in (paths[number] for number in some):
            content = files[path]()  # a damaged archive stops everything; a damaged image does not
            try:
                results.append((str(path), read(content)))
            except InputError as error:
                results.append((str(path), InputError(str(error))))  # without the file's bytes
        return results

    tasks = in_tasks(read_some, range(len(paths)), FILES_PER_TASK, "Reading")
    with budget.reserve(len(paths) * KEPT_BYTES):
        results = dict(pair for task in tasks for pair in task)
    return (
        {name: result for name, result in results.items() if not isinstance(result, InputError)},
        {name: result for name, result in results.items() if isinstance(result, InputError)},
    )


def _empty(count: int, shape: tuple[int, ...]) -> np.ndarray:
    width = math.prod(shape)
    limits.check_limit(count * width, 4 * limits.CELLS, "pixel values", "Keep fewer images")
    with budget.reserve(count * width):
        return np.full((count, width), 0, np.uint8)  # written to, so that it counts from now on


def _without_spare_colours(pixels: np.ndarray) -> np.ndarray:
    return pixels[..., 0].copy() if (pixels == pixels[..., :1]).all() else pixels


def _brightest(content: bytes) -> float | None:
    """The largest value of an image with more than 8 bits; None for any other file."""
    with suppress(Exception):  # `open_picture` tells what is wrong with it
        image = Image.open(io.BytesIO(content), formats=FORMATS)
        if (
            image.mode.startswith(("I", "F"))
            and image.width * image.height <= MOST_MEGAPIXELS * 1e6
        ):
            with budget.reserve(image.width * image.height * 13):  # 32 bits thrice, and a mask
                values = np.asarray(image)
                return float(values.max(where=np.isfinite(values), initial=0))
    return None


def _white(brightest: float) -> float:
    """The top of the range that the images use: 4,095 from a 12-bit camera, 1 for fractions."""
    if brightest <= 1:
        return brightest or 1
    return 2.0 ** math.ceil(math.log2(brightest + 1)) - 1
