"""A user's images: a folder per class, perhaps under `train` and `test`, or some to predict."""

import os
import zipfile
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from knn_core.data.dataset import Dataset
from knn_core.data.files import Source, read_bytes
from knn_core.data.own import folder_roles, image_files, image_rows, limits
from knn_core.data.own.assembly import Examples, as_dataset
from knn_core.data.own.folder_roles import Place, Role
from knn_core.data.own.image_files import Files
from knn_core.data.own.image_rows import Batch, Frame
from knn_core.data.pictures import MOST_MEGABYTES, as_row
from knn_core.data.records import Queries, Records
from knn_core.data.spelling import listed
from knn_core.errors import InputError


def read_images(source: Source, test: Source | None = None, seed: int = 0) -> Dataset:
    """A dataset from images that lie in a folder for each class.

    Parameters
    ----------
    source : a folder, or a ZIP's path or bytes. It may have folders such as `train` and `test`.
    test : another one that holds the test images. Without any, a quarter is set aside.
    seed : of that split.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for colour in ("red", "blue"):
    ...         Path(folder, colour).mkdir()
    ...         for number in range(4):
    ...             Image.new("RGB", (640, 480), colour).save(f"{folder}/{colour}/{number}.jpg")
    ...     data = read_images(folder)
    >>> data.class_names, len(data.X_train), len(data.X_test)
    (['blue', 'red'], 6, 2)
    """
    with image_files.opened(source) as files:
        examples = _labelled(files)
    if test is not None:
        with image_files.opened(test) as files:
            examples = _with_test_file(examples, files, name_of(test, "test.zip"))
    return as_dataset(examples, name_of(source, "images.zip"), False, seed)


def read_folders(archive: zipfile.ZipFile, training: Examples | None = None) -> Examples:
    """With `training`, the archive is its test file, and the result holds both."""
    files = image_files.in_zip(archive)
    return _with_test_file(training, files) if training else _labelled(files)


def read_pictures(
    source: Source | Sequence[Source | tuple[str, bytes]],
    data: Dataset,
    redraw: Callable[[bytes], np.ndarray] | None = None,
) -> Queries:
    """Images to predict, as rows like those of `data`.

    `source` is a picture, a ZIP or a folder, or a list of them. Bytes may come as (name, bytes).
    `redraw` makes the row of a file that is not like the dataset's own, in place of resizing it.
    """
    frame = _frame_of(data)
    if not frame.keeps_copies:  # a digit or a dim image looks like the set only as a row
        frame = frame._replace(keeps_copies=not data.digit_style and data.pixel_max == 255)

    def to_row(picture: Image.Image, content: bytes) -> np.ndarray:
        if data.records and (data.records.pictures or picture.size == frame.shape[1::-1]):
            return as_row(picture, frame.shape)
        if redraw:
            return redraw(content)
        return as_row(picture, frame.shape, data.pixel_max)

    with ExitStack() as stack:
        files = _to_predict(source if isinstance(source, list | tuple) else [source], stack)
        batch = image_rows.read_like(files, frame, to_row)
    if batch.unreadable:
        names, [reason, *_] = [f"“{name}”" for name in batch.unreadable], batch.unreadable.values()
        raise InputError(f"Cannot read {listed(names)}. {reason}")
    return Queries(batch.records, batch.X)


def name_of(source: Source, otherwise: str) -> str:
    return Path(source).absolute().name if isinstance(source, str | os.PathLike) else otherwise


def _to_predict(sources: Sequence, stack: ExitStack) -> Files:
    files: Files = {}
    for number, given in enumerate(sources, 1):
        name, source = given if isinstance(given, tuple) else (f"picture {number}", given)
        if isinstance(source, str | os.PathLike):
            name = Path(source).name
        if image_files.holds_files(source):
            found = _pictures(stack.enter_context(image_files.opened(source)))
        else:
            found = {PurePosixPath(name): partial(read_bytes, source, MOST_MEGABYTES)}
        for path, read in found.items():  # phones give many photos the same name
            files[PurePosixPath(f"{path} ({number})") if path in files else path] = read
    if not files:
        raise InputError("There are no images to predict. Give pictures, or a ZIP of them.")
    limits.check_limit(len(files), limits.IMAGES, "images", "Predict them in parts")
    return files


def _labelled(files: Files) -> Examples:
    places = _places(files)
    training = _having(files, places, Role.TRAIN)
    batch, frame = image_rows.read_training(training)
    if not len(batch.X):
        reason = "".join(f" “{name}”: {why}" for name, why in list(batch.unreadable.items())[:1])
        raise InputError(
            "There are no readable training images in class folders. Make one folder per class, "
            f"as in cats/1.jpg and dogs/1.jpg.{reason}"
        )
    examples = _joined(_as_examples(batch, places, frame), files, places)
    if frame.keeps_copies:
        height, width = frame.shape[:2]
        examples.notes.append(
            f"Pixels and HOG see each image cropped and resized to {width}×{height}."
        )
    return examples


def _with_test_file(training: Examples, files: Files, name: str = "test.zip") -> Examples:
    places = _places(files, {str(label) for label in training.labels})
    if not (_having(files, places, Role.TEST) or _having(files, places, Role.PREDICT)):
        raise InputError("The test file has no test images. Pack them in one folder per class.")
    both = _joined(training, files, places, "Test file: ")
    return replace(both, reading={"test": name})


def _joined(
    training: Examples, files: Files, places: dict[str, Place], prefix: str = ""
) -> Examples:
    """`training` with the test images and the unlabelled images among the files."""
    frame, notes = _frame_of(training), list(training.notes)
    tested, asked = _having(files, places, Role.TEST), _having(files, places, Role.PREDICT)
    test = image_rows.read_like(tested, frame)
    queries = image_rows.read_like(asked, frame)

    unused = {name for name, place in places.items() if place.role is Role.UNUSED}
    trained = () if prefix or not training.records else training.records.names
    fine = {*trained, *test.records.names, *queries.records.names, *unused}
    new_notes = folder_roles.describe(place for name, place in places.items() if name in fine)
    if left_out := [f"“{path}”" for path in files if str(path) not in fine]:
        new_notes.append(f"Left out {listed(left_out)}: no image, or a damaged one.")
    notes += [prefix + note for note in new_notes]

    if len(test.X):
        if replaced := np.count_nonzero(training.is_test):
            notes.append(f"The test file replaces the first file's {replaced:,} test images.")
        training = _stacked(training, _as_examples(test, places, frame))
    unlabelled = Queries(queries.records, queries.X) if len(queries.X) else training.unlabelled
    return replace(training, notes=notes, unlabelled=unlabelled)


def _stacked(training: Examples, test: Examples) -> Examples:
    """The training rows, without any test rows that they came with, and then these test rows."""
    kept, records = np.flatnonzero(~training.is_test).tolist(), None
    if (first := training.records) and (second := test.records):
        names = [first.names[row] for row in kept]
        copies = [first.pictures[row] for row in kept] if first.pictures else []
        records = replace(
            first, names=[*names, *second.names], pictures=[*copies, *second.pictures]
        )
    return replace(
        training,
        X=np.vstack([training.X[kept], test.X]),
        labels=as_labels([str(label) for label in (*training.labels[kept], *test.labels)]),
        is_test=np.arange(len(kept) + len(test.X)) >= len(kept),
        records=records,
    )


def _as_examples(batch: Batch, places: dict[str, Place], frame: Frame) -> Examples:
    labels = as_labels([places[name].label for name in batch.records.names])
    is_test = np.zeros(len(labels), bool)
    return Examples(batch.X, labels, is_test, image_shape=frame.shape, records=batch.records)


def as_labels(names: list[str]) -> np.ndarray:
    """Numbers if all are, so that class 10 comes after class 9."""
    numbered = all(name.isdecimal() and name == str(int(name[:9])) for name in names)
    return np.array(names, int if numbered else object)


def _frame_of(images: Examples | Dataset) -> Frame:
    if not images.image_shape:
        raise InputError("These are images, but the data is a table. Give two of a kind.")
    records = images.records or Records()
    return Frame(images.image_shape, records.white or image_rows.FULL_SCALE, bool(records.pictures))


def _pictures(files: Files) -> Files:
    pictures = {path: read for path, read in files.items() if image_files.is_picture(path)}
    limits.check_limit(len(pictures), limits.IMAGES, "images", "Keep a sample of them")
    return pictures


def _places(files: Files, classes: Collection[str] = ()) -> dict[str, Place]:
    paths = _pictures(files)
    by_folder = folder_roles.places(paths, classes)
    return {str(path): by_folder[path.parent] for path in paths}


def _having(files: Files, places: dict[str, Place], role: Role) -> Files:
    names = {name for name, place in places.items() if place.role is role}
    return {path: read for path, read in files.items() if str(path) in names}
