"""Turn a picture into a row like a dataset's own, keeping each step for show."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from knn_core.data.paper import Look, rim
from knn_core.data.pictures import as_row
from knn_core.digit import redraw
from knn_core.digit.ink import FAINTEST, drawn_ink, photographed_ink
from knn_core.digit.isolate import isolate_digit
from knn_core.digit.ruled_lines import without_rules
from knn_core.digit.sheet import find_sheet, without_margin

SHOWN_SIDE = 256  # at most, of the original among the steps

# What makes a picture one of the dataset's own.
MOST_DETAIL = 0.002  # of its pixels may differ from their block's, as compression makes a few do
FULL_INK = 0.8  # of the dataset's ink, which its darkest pixel reaches
BLANK, LEAST_BLANK = 0.1, 0.3  # a pixel with less ink is paper, and this share of them must be
TRACE = 0.04  # of the ink is enough to count towards the digit's size
OFF_CENTRE, OFF_SIZE = 0.025, 0.15  # at most, as shares: the dataset centres and scales its digits


class Prepared(NamedTuple):
    row: np.ndarray
    steps: dict[str, np.ndarray]  # pictures by title, with values from 0 to 1, before the row


def prepare_picture(picture: Image.Image, look: Look, clean: bool = True) -> Prepared:
    """A digit is cleaned and redrawn. Any other picture, or with `clean` off, is only resized."""
    shown = picture.reduce(max(picture.size) // SHOWN_SIDE + 1)
    steps = {"Original": np.asarray(shown) * np.float32(1 / 255)}
    if not (clean and look.digit_style) or _is_dataset_image(picture, look):
        return Prepared(_resized(picture, look), steps)

    steps |= find_digit(picture)
    steps["Same pen"] = bitmap = redraw.with_pen(steps["Digit"], redraw.PENS[look.digit_style])
    if look.digit_style == "optdigits":
        steps["32×32 bitmap"] = bitmap = redraw.full_height(bitmap)
        ink = redraw.block_counts(bitmap) / 16
    else:
        ink = redraw.centred(bitmap, (look.shape[0], look.shape[1]), look.extent)
    pixels = look.paper + ink[..., None] * (look.ink - look.paper)
    return Prepared(np.rint(pixels).astype(np.uint8).ravel(), steps)


def find_digit(picture: Image.Image) -> dict[str, np.ndarray]:
    """The steps from a picture to its "Digit": that digit's ink alone, cropped."""
    if drawn := drawn_ink(picture) or drawn_ink(picture := without_margin(picture)):
        return {"Digit": isolate_digit(drawn)}
    steps, sheet = {}, find_sheet(picture)
    if not sheet.all():
        steps["Sheet"] = np.asarray(picture) * (sheet[..., None] * np.float32(1 / 255))
    ink = without_rules(photographed_ink(picture, sheet))
    digit, shown = isolate_digit(ink), ink.amount * sheet
    return steps | {"Ink": shown / shown.max(), "Digit": digit}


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
    if np.mean(np.abs(detail) > 255 * FAINTEST) > MOST_DETAIL:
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
