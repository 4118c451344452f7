"""A ZIP with one folder of images per class, perhaps under `train` and `test`."""

import math
import zipfile
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from knn_core.errors import InputError
from knn_core.own_data import limits
from knn_core.own_data.examples import Examples
from knn_core.own_data.text import encoding_of, listed, tidy
from knn_core.pictures import ENDINGS, as_row, open_picture
from knn_core.progress import Progress

LARGEST_KEPT = 64  # images of one size up to this keep it
COMMON_SIDE = 32  # all others are cropped square and resized to this
TEST_FOLDERS = {"test", "testing", "val", "valid", "validation"}
SPLIT_FOLDERS = {"train", "training", *TEST_FOLDERS}


def read_folders(
    archive: zipfile.ZipFile, progress: Progress, shape: tuple[int, ...] | None = None
) -> Examples:
    """`shape` is the training images' shape, if these are their test set."""
    paths = _visible_files(archive)
    left_out = [path.name for path in paths if path.suffix[1:].lower() not in ENDINGS]
    paths = {path: member for path, member in paths.items() if path.suffix[1:].lower() in ENDINGS}
    limits.check_limit(len(paths), limits.IMAGES, "images", "Keep a sample of them")
    folders = {
        path: [f for f in path.parent.parts if f.lower() not in SPLIT_FOLDERS] for path in paths
    }
    wrapping = _shared_depth(list(folders.values()))

    images, labels, is_test, sizes = [], [], [], set()
    for done, (path, member) in enumerate(paths.items()):
        progress(done / len(paths))
        with limits.unpacking(path.name):
            content = archive.read(member)
        try:
            label, image = folders[path][wrapping], open_picture(content, 2 * LARGEST_KEPT)
        except (IndexError, InputError):
            left_out.append(path.name)
            continue
        sizes.add(image.size)
        if max(image.size) > LARGEST_KEPT:
            image = Image.fromarray(
                as_row(image, (COMMON_SIDE,) * 2 + (3,)).reshape(-1, COMMON_SIDE, 3)
            )
        images.append(np.asarray(image))
        labels.append(label)
        is_test.append(any(folder.lower() in TEST_FOLDERS for folder in path.parent.parts))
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


def _shared_depth(folders: list[list[str]]) -> int:
    """How many wrapping folders lie above the classes."""
    depth = 0
    while len({parts[depth] for parts in folders if len(parts) > depth}) == 1 and any(
        len(parts) > depth + 1 for parts in folders
    ):
        depth += 1
    return depth
