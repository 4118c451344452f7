"""A ZIP with one folder of images per class, perhaps under `train` and `test`."""

import math
import re
import zipfile
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from knn_core.data.own import limits
from knn_core.data.own.examples import Examples
from knn_core.data.own.text import encoding_of, listed, tidy
from knn_core.data.pictures import ENDINGS, as_row, open_picture
from knn_core.errors import InputError
from knn_core.progress import Progress

LARGEST_KEPT = 64  # images of one size up to this keep it
COMMON_SIDE = 32  # all others are cropped square and resized to this
SPLIT_FOLDER = re.compile(
    r"(?<![a-z])(train(?:ing)?|test(?:ing)?|val(?:id|idation)?|dev|eval)(?:set|data)?(?![a-z])"
)


def read_folders(
    archive: zipfile.ZipFile, progress: Progress, shape: tuple[int, ...] | None = None
) -> Examples:
    """`shape` is the training images' shape, if these are their test set."""
    paths = _visible_files(archive)
    left_out = [path.name for path in paths if path.suffix[1:].lower() not in ENDINGS]
    paths = {path: member for path, member in paths.items() if path.suffix[1:].lower() in ENDINGS}
    limits.check_limit(len(paths), limits.IMAGES, "images", "Keep a sample of them")
    places = _places(list(paths))

    images, labels, is_test, sizes = [], [], [], set()
    for done, (path, member) in enumerate(paths.items()):
        progress(done / len(paths))
        with limits.unpacking(path.name):
            content = archive.read(member)
        try:
            (label, tests), image = places[path], open_picture(content, 2 * LARGEST_KEPT)
        except (KeyError, InputError):
            left_out.append(path.name)
            continue
        sizes.add(image.size)
        if max(image.size) > LARGEST_KEPT:
            image = Image.fromarray(
                as_row(image, (COMMON_SIDE,) * 2 + (3,)).reshape(-1, COMMON_SIDE, 3)
            )
        images.append(np.asarray(image))
        labels.append(label)
        is_test.append(tests)
    if not images:
        raise InputError(
            "The ZIP has no readable images in class folders. Pack one folder per class, "
            "as in cats/1.jpg and dogs/1.jpg."
        )

    notes = [f"Left out {listed(left_out)}: no image, or in no class's folder."] if left_out else []
    if shape is None:
        side = images[0].shape[:2] if len(sizes) == 1 else (COMMON_SIDE, COMMON_SIDE)
        shape = side if all((image == image[..., :1]).all() for image in images) else (*side, 3)
    if sizes != {shape[1::-1]}:
        notes.append(f"The images were cropped and resized to {shape[1]}×{shape[0]}.")
    limits.check_limit(
        len(images) * math.prod(shape), 4 * limits.CELLS, "pixel values", "Keep fewer images"
    )
    X = np.array([as_row(Image.fromarray(image), shape) for image in images])
    numbered = all(label.isdecimal() and label == str(int(label[:9])) for label in labels)
    split = np.array(is_test) & (not all(is_test))
    return Examples(X, np.array(labels, int if numbered else object), split, shape, notes=notes)


def _visible_files(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """In order of name, without what macOS and Windows add."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    # Without the UTF-8 flag, Python takes a name for code page 437, which keeps its bytes.
    raw = {m: m.filename.encode("cp437", "replace") for m in members if not m.flag_bits & 0x800}
    encoding = encoding_of(b" ".join(raw.values())) or "cp437"
    files = {}
    for member in members:
        name = raw[member].decode(encoding, "replace") if member in raw else member.filename
        path = PurePosixPath(tidy(name).replace("\\", "/"))
        if not any(
            part.startswith((".", "__MACOSX", "Thumbs.db", "desktop.ini")) for part in path.parts
        ):
            files[path] = member
    return dict(sorted(files.items()))


def _places(paths: list[PurePosixPath]) -> dict[PurePosixPath, tuple[str, bool]]:
    """The class of each image that has one, and whether it is a test image."""
    below = {path: (path.parent.parts, False) for path in paths}
    while True:  # peel off wrapping folders and split folders, down to the classes
        tops = {path: parts[0] for path, (parts, _) in below.items() if parts}
        splits = {path: SPLIT_FOLDER.search(top.lower()) for path, top in tops.items()}
        is_split = sum(map(bool, splits.values())) > len(tops) / 2  # a class may be called "train"
        goes_deeper = any(len(parts) > 1 for parts, _ in below.values())
        if not goes_deeper or not (is_split or len(set(tops.values())) == 1):
            return {path: (top, below[path][1]) for path, top in tops.items()}
        below = {
            path: (below[path][0][1:], "train" not in split[1] if split else below[path][1])
            for path, split in splits.items()
            if split or not is_split
        }
