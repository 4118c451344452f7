"""Turn a picture into rows like a dataset's own, one for each digit, keeping each step for show."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from knn_core.data import photos
from knn_core.data.paper import Look, rim
from knn_core.data.pictures import Box, as_row
from knn_core.digit import redraw
from knn_core.digit.find import Digit, find_digits
from knn_core.errors import InputError

NO_INK = "No ink found. Write one digit, larger or darker, and try again."
SEVERAL = "This looks like several digits. Write only one, or choose one with a box."
SHOWN_SIDE = 256  # at most, of the original among the steps

# What makes a picture one of the dataset's own.
DETAIL = 12  # of 255; a pixel that differs by more from its block has detail of its own
MOST_DETAIL = 0.002  # of its pixels may have that, as compression gives it to a few
FULL_INK = 0.8  # of the dataset's ink, which its darkest pixel reaches
BLANK, LEAST_BLANK = 0.1, 0.3  # a pixel with less ink is paper, and this share of them must be
TRACE = 0.04  # of the ink is enough to count towards the digit's size
OFF_CENTRE, OFF_SIZE = 0.025, 0.15  # at most, as shares: the dataset centres and scales its digits


class Prepared(NamedTuple):
    row: np.ndarray
    steps: dict[str, np.ndarray]  # pictures by title, with values from 0 to 1, before the row
    box: Box  # where in the picture it came from; the step "Digit" is the ink in it
    photo: bytes = b""  # a sharper copy than the row, for features that can use one


def prepare_digits(
    picture: Image.Image, look: Look, clean: bool = True, box: Box | None = None
) -> list[Prepared]:
    """Each digit, cleaned and redrawn. Another picture, or with `clean` off, is only resized.

    A `box` holds one digit, and what is around it shows the paper.
    """
    part = picture if box is None else picture.crop(box)
    shown = part.reduce(max(part.size) // SHOWN_SIDE + 1)
    steps = {"Original": np.asarray(shown) * np.float32(1 / 255)}
    if not (clean and look.digit_style) or _is_dataset_image(part, look):
        photo = b"" if look.digit_style else photos.sharp_copy(part)
        return [Prepared(_resized(part, look), steps, box or Box(0, 0, *picture.size), photo)]
    digits = find_digits(picture, box)
    if not digits:
        raise InputError(NO_INK)
    return [_redrawn(digit, look, steps) for digit in digits]


def only_one[T](digits: list[T]) -> T:
    if len(digits) > 1:
        raise InputError(SEVERAL)
    return digits[0]


def _redrawn(digit: Digit, look: Look, earlier: dict[str, np.ndarray]) -> Prepared:
    bitmap = redraw.with_pen(digit.ink, redraw.PENS[str(look.digit_style)])
    steps = earlier | {"Digit": digit.ink, "Same pen": bitmap}
    if look.digit_style == "optdigits":
        steps["32×32 bitmap"] = bitmap = redraw.full_height(bitmap)
        ink = redraw.block_counts(bitmap) / 16
    else:
        ink = redraw.centred(bitmap, (look.shape[0], look.shape[1]), look.extent)
    pixels = look.paper + ink[..., None] * (look.ink - look.paper)
    return Prepared(np.rint(pixels).astype(np.uint8).ravel(), steps, digit.box)


def _resized(picture: Image.Image, look: Look) -> np.ndarray:
    """In the dataset's size and, if its images have a plain background, with their polarity."""
    if look.has_paper:
        grey = np.asarray(picture.convert("L"))
        if (np.median(rim(grey)) > grey.mean()) != look.has_light_paper:
            picture = ImageOps.invert(picture)
    return as_row(picture, look.shape, look.pixel_max)


def _is_dataset_image(picture: Image.Image, look: Look) -> bool:
    """Whether it has just the dataset's pixels, perhaps enlarged, and is framed like its digits."""
    height, width = look.shape[:2]
    if picture.width * height != picture.height * width or picture.width < width:
        return False
    grey = picture.convert("L")
    blocks = grey.resize((width, height), Image.Resampling.NEAREST)
    detail = np.asarray(blocks.resize(grey.size, Image.Resampling.NEAREST), np.int16)
    detail -= np.asarray(grey)
    if np.mean(np.abs(detail) > DETAIL) > MOST_DETAIL:
        return False
    pixels = _resized(picture, look).reshape(height, width, -1).mean(axis=2)
    ink = (pixels - look.paper.mean()) / (look.ink.mean() - look.paper.mean())
    if ink.max() < FULL_INK or np.mean(ink < BLANK) < LEAST_BLANK:
        return False
    y, x = np.nonzero(ink > TRACE)
    if look.digit_style == "optdigits":
        return bool(np.ptp(y) >= height - 2)
    off_centre = np.average([y / height, x / width], axis=1, weights=ink[y, x]) - 0.5
    extent = max(np.ptp(y), np.ptp(x)) + 1
    return bool(np.abs(off_centre).max() < OFF_CENTRE and abs(extent / look.extent - 1) <= OFF_SIZE)
