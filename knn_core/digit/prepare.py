"""Turn a picture into a row of a dataset, keeping each step for show."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from knn_core.data.dataset import Dataset
from knn_core.data.files import Source
from knn_core.data.pictures import as_row, open_picture
from knn_core.digit import redraw
from knn_core.digit.ink import FAINTEST, find_ink, rim
from knn_core.digit.strokes import isolate_digit
from knn_core.errors import InputError
from knn_core.knn import votes
from knn_core.search.index import Index

LONGEST_SIDE = 640


class Prepared(NamedTuple):
    row: np.ndarray
    steps: dict[str, np.ndarray]  # pictures by title, with values from 0 to 1, before the row


def prepare_picture(source: Source, data: Dataset, clean: bool = True) -> Prepared:
    """A digit is cleaned and redrawn. Any other picture, or with `clean` off, is only resized."""
    if data.image_shape is None:
        raise InputError(f"{data.name} is a table, so it has no images to compare a picture with.")
    picture = open_picture(source, LONGEST_SIDE)
    steps = {"Original": np.asarray(picture, np.float32) / 255}
    if not (clean and data.digit_style):
        return Prepared(_resized(picture, data, data.image_shape), steps)
    if _is_dataset_image(picture, data, data.image_shape):
        return Prepared(_resized(_full_contrast(picture), data, data.image_shape), steps)

    steps["Ink"] = find_ink(picture)
    steps["Digit"] = isolate_digit(steps["Ink"])
    steps["Pen path"] = redraw.centre_line(steps["Digit"])
    drafts = redraw.drafts(steps["Pen path"], redraw.STYLES[data.digit_style])
    counted = data.digit_style == "optdigits"
    images = redraw.block_counts(drafts > 0.5) if counted else np.rint(255 * drafts)
    rows = images.reshape(len(drafts), -1).astype(np.uint8)
    best = _most_at_home(rows, data)
    if counted:
        steps["32×32 bitmap"] = drafts[best] > 0.5
    return Prepared(rows[best], steps)


def _most_at_home(rows: np.ndarray, data: Dataset) -> int:
    """The draft that lies close to training digits, and not between two classes of them."""
    table = Index(data.X_train).nearest(rows, min(40, len(data.X_train)))
    close = table.first(5)
    winner = votes.vote(close, data.y_train, "distance").winner
    agrees = data.y_train[table.indices] == winner[:, None]
    friend, rival = (
        np.where(side, table.distances, table.distances[:, -1:]).min(axis=1)
        for side in (agrees, ~agrees)
    )
    closeness = close.distances.mean(axis=1) / (np.linalg.norm(rows, axis=1) + 1)
    return int(np.argmin(closeness * (friend / (rival + 1e-9)) ** 0.6))


def _resized(picture: Image.Image, data: Dataset, shape: tuple[int, ...]) -> np.ndarray:
    """In the dataset's size, and light on dark if its images are."""
    if len(shape) == 2 and rim(np.asarray(picture.convert("L"))).mean() > 127:
        usual = data.X_train[:100].mean(axis=0).reshape(shape)
        picture = ImageOps.invert(picture) if rim(usual).mean() < data.pixel_max / 4 else picture
    return as_row(picture, shape, data.pixel_max)


def _full_contrast(picture: Image.Image) -> Image.Image:
    return ImageOps.autocontrast(picture.convert("L"))


def _is_dataset_image(picture: Image.Image, data: Dataset, shape: tuple[int, ...]) -> bool:
    """Whether it is framed like the dataset's own images and has no more detail than they do."""
    if picture.width != picture.height or np.ptp(np.asarray(picture.convert("L"))) < 255 * FAINTEST:
        return False
    grey = _full_contrast(picture)
    ink = _resized(grey, data, shape).reshape(shape) / data.pixel_max
    coarse = grey.resize((shape[1], shape[0]), Image.Resampling.BOX)
    detail = min(
        np.abs(np.asarray(coarse.resize(grey.size, way), np.int16) - np.asarray(grey)).mean() / 255
        for way in (Image.Resampling.NEAREST, Image.Resampling.BICUBIC)
    )
    if ink.max() < 0.8 or np.mean(ink < 0.1) < 0.3 or detail > 0.15 * ink.mean():
        return False
    y, x = np.nonzero(ink > 0.04)
    if data.digit_style == "optdigits":
        return bool(np.ptp(y) >= 6)
    centre = np.average([y, x], axis=1, weights=ink[y, x])
    return bool(np.abs(centre - 14).max() < 0.7 and 17 <= max(np.ptp(y), np.ptp(x)) <= 21)
