"""A lecturer's course folder: each table, and each ZIP or folder of images or texts, is a dataset.

An optional `course.toml` there gives a file its reader's options:

    ["titanic.csv"]
    target = "Survived"
"""

import inspect
import os
import tomllib
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from knn_core.data.dataset import Dataset
from knn_core.errors import InputError

SETTINGS = "course.toml"
NOT_DATA = (".toml", ".md", ".pdf", ".html", ".ipynb", ".py", ".names", ".ini", ".db")


class Version(NamedTuple):
    """Changes whenever a dataset's files or its options do."""

    options: str
    size: int  # of its files, in bytes
    times: int  # the sum of the times at which they were last changed


def course_dir() -> Path | None:
    chosen = os.environ.get("KNN_COURSE_DIR")
    return Path(chosen).expanduser() if chosen else None


def files() -> dict[str, Path]:
    """The datasets, by their file names. A file that is another's test set is not one."""
    folder = course_dir()
    if folder is None:
        return {}
    if not folder.is_dir():
        raise InputError("KNN_COURSE_DIR does not name a folder. Correct it, and start again.")
    test_sets = set()
    with suppress(InputError):  # only the course's own datasets need the file, and `read` says so
        test_sets = {options.get("test") for options in _settings(folder).values()}
    return {
        path.name: path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", "~$", "__"))
        and path.suffix.lower() not in NOT_DATA
        and path.name not in test_sets
    }


def version(path: Path) -> Version:
    options = _settings(path.parent).get(path.name, {})
    size = times = 0
    for name in {path.name, options.get("test", path.name)}:
        source = path.parent / name
        for file in [source, *source.rglob("*")]:
            with suppress(OSError):  # the reader reports a file that is missing
                status = file.stat()
                size, times = size + status.st_size, times + status.st_mtime_ns
    return Version(repr(options), size, times)


def holds_images(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def read(path: Path, target: str | None = None, regression: bool | None = None) -> Dataset:
    """A table's `target` and `regression` take the place of those in the settings."""
    from knn_core.data.own.target import Doubt

    reader = _reader(path)
    options = dict(_settings(path.parent).get(path.name, {}))
    known = [name for name in inspect.signature(reader).parameters if name != "source"]
    if unknown := set(options) - set(known):
        raise InputError(
            f"{SETTINGS} gives {path.name} the option “{min(unknown)}”. Use: {', '.join(known)}."
        )
    if "target" in known and target not in (None, options.get("target")):
        options |= {"target": target, "regression": None}
    if "target" in known and regression is not None:
        options["regression"] = regression
    if "test" in options:
        options["test"] = path.parent / options["test"]
    try:
        with warnings.catch_warnings(action="ignore"):  # the dataset's notes say the same
            return replace(reader(path, **options), is_private=False)
    except InputError as error:
        cause = str(error).replace(f"{path.parent}{os.sep}", "")  # every visitor may read this
        message = f"{path.name}: {cause} Its options go in {SETTINGS}."
        if isinstance(error, Doubt):
            raise Doubt(message, error.choices, error.target) from None
        raise InputError(message) from None


def _reader(path: Path) -> Any:
    from knn_core.data.own import image_files, image_folders, table_file, text_files

    if not holds_images(path):
        return table_file.read_table
    with image_files.opened(path) as files:
        return text_files.read_texts if text_files.are_texts(files) else image_folders.read_images


def _settings(folder: Path) -> dict[str, dict[str, Any]]:
    if not (path := folder / SETTINGS).exists():
        return {}
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{SETTINGS} cannot be read: {error}. Correct it.") from None
    for name, options in settings.items():
        is_unquoted = isinstance(options, dict) and any(
            (folder / f"{name}.{ending}").exists() for ending in options
        )
        if not isinstance(options, dict) or is_unquoted:
            raise InputError(
                f"{SETTINGS} has a part “{name}”, which is not a file’s name. "
                'Head each part with a file’s name in quotes, as in ["iris.csv"].'
            )
        if not isinstance(options.get("test", ""), str):
            raise InputError(f'{SETTINGS} must name one test set for {name}: test = "test.csv".')
    return settings
