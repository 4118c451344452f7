"""A user's text files: a folder of them for each class, or a file of lines for each class."""

import csv
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import pandas as pd

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.data.files import ReadOptions, Source, read_bytes
from knn_core.data.own import folder_roles, image_files, limits, texts
from knn_core.data.own.assembly import Examples, as_dataset
from knn_core.data.own.folder_roles import Place, Role
from knn_core.data.own.image_files import Files
from knn_core.data.own.image_folders import as_labels, name_of
from knn_core.data.own.options import SEPARATORS
from knn_core.data.own.workbook import OLD_EXCEL, ZIP
from knn_core.data.records import Queries, Records
from knn_core.data.spelling import encoding_of, folded, quoted
from knn_core.errors import InputError
from knn_core.progress import track

ENDINGS = (".txt", ".pos", ".neg", "")  # the newsgroups have none, and polarity data its classes
ABOUT_THE_DATA = re.compile(r"read_?me|licen[cs]e|copying|changes|urls_", re.IGNORECASE)
SPLIT_IN_NAME = re.compile(r"(?:^|[-_. ])(train|test|val|dev)(?:$|[-_. ])", re.IGNORECASE)
FIRST_LINES = 20  # enough to tell a table from a list of texts


def read_texts(
    source: Source, test: Source | None = None, seed: int = 0, encoding: str | None = None
) -> Dataset:
    """A dataset from text files. For a table with a column of text, there is `read_table`.

    Parameters
    ----------
    source : a folder, or a ZIP's path or bytes. It has a folder of `.txt` files for each class, or
        a file for each class with a text per line, and may have folders such as `train` and `test`.
    test : another one that holds the test texts. Without any, a quarter is set aside.
    seed : of that split.
    encoding : of the files that are not Unicode; by default as their bytes suggest.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "praise.txt").write_text("well done\\ngood work\\nvery good")
    ...     _ = Path(folder, "blame.txt").write_text("bad work\\nnot good\\nvery bad")
    ...     data = read_texts(folder)
    >>> data.class_names, len(data.X_train), len(data.X_test)
    (['blame', 'praise'], 4, 2)
    """
    with image_files.opened(source) as files:
        examples = labelled(files, encoding=encoding)
    if test is not None:
        with image_files.opened(test) as files:
            examples = labelled(files, examples, encoding)
        examples.reading["test"] = name_of(test, "test.zip")
    return as_dataset(examples, name_of(source, "texts.zip"), False, seed)


def are_texts(paths: Collection[PurePosixPath]) -> bool:
    """Whether files are texts rather than pictures, which may have a text file each."""
    return sum(map(_is_text, paths)) > 2 * sum(map(image_files.is_picture, paths))


def labelled(
    files: Files, training: Examples | None = None, encoding: str | None = None
) -> Examples:
    """With `training`, the files are its test set, and the result holds both."""
    notes: list[str] = []
    found = _decoded(files, encoding, notes)
    classes = set() if training is None else {str(label) for label in training.labels}
    places, by_line = _places(found, classes)
    rows = pd.DataFrame(
        [(*places[path], *row) for path in found for row in _rows(path, found[path], by_line)],
        columns=[*Place._fields, "name", "text"],
    )
    own_places = (Place(*row) for row in zip(rows.folder, rows.role, rows.label, strict=True))
    notes += folder_roles.describe(own_places, "text")
    if not (rows.role == (Role.TRAIN if training is None else Role.TEST)).any():
        raise InputError(
            "There are no texts with a class. Make one folder per class, as in spam/1.txt and "
            "ham/1.txt, or one file per class with a text on each line, as in spam.txt and ham.txt."
        )
    asked, rows = rows[rows.role == Role.PREDICT], rows[rows.role.isin([Role.TRAIN, Role.TEST])]
    unlabelled = _as_queries(asked.name, asked.text) if len(asked) else None
    if training and training.records:
        before = {"name": training.records.names, "text": training.X, "label": training.labels}
        rows = pd.concat([pd.DataFrame(before)[~training.is_test], rows])
        notes = training.notes + [f"Test file: {note}" for note in notes]
        unlabelled = unlabelled or training.unlabelled
    return Examples(
        texts.as_column("text", rows.text).values,
        as_labels([str(label) for label in rows.label]),
        is_test=(rows.role == Role.TEST).to_numpy(),
        notes=notes,
        records=Records(names=rows.name.tolist(), options=ReadOptions(encoding=encoding)),
        unlabelled=unlabelled,
        reading={"encoding": encoding} if encoding else {},
    )


def is_table(source: Source, like: Records) -> bool:
    """Whether a file of new rows is a table, and not a folder, a ZIP or a text per line."""
    if isinstance(source, str | os.PathLike) and Path(source).is_dir():
        return False
    content = read_bytes(source, limits.MEGABYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        return not image_files.holds_files(content) or not are_texts(_in_zip(content))
    text = _decode([content], like.options and like.options.encoding, [])[0] or ""
    lines = [line[:10_000] for line in text.splitlines()[:FIRST_LINES] if line.strip()]
    for separator in SEPARATORS.keys() - {" "}:
        rows = list(csv.reader(lines, delimiter=separator))
        if rows and folded(like.columns[0].name) in map(folded, rows[0]):
            return True
        # One or two sentences may well have a comma each.
        if len({len(row) for row in rows} | {1}) == 2 and min(map(len, rows)) > 1:
            return separator == "\t" or len(rows) > 2
    return False


def read_unlabelled(source: Source, like: Records) -> Queries:
    """The files of a folder or a ZIP, or the lines of one file."""
    encoding = like.options and like.options.encoding
    if image_files.holds_files(source):
        with image_files.opened(source) as files:
            found = _decoded(files, encoding, notes := list[str]())
        if found:
            return _as_queries([*map(str, found)], [*found.values()], notes)
    elif text := _decode([read_bytes(source, limits.MEGABYTES)], encoding, [])[0]:
        lines = pd.Series(_lines(text), name="text", dtype=object)
        if len(lines):
            return texts.as_queries(lines.to_frame())
    raise InputError("There are no texts to predict. Give a table, text files or a text per line.")


def _in_zip(content: bytes) -> Files:
    return image_files.in_zip(limits.open_zip(content))


def _is_text(path: PurePosixPath) -> bool:
    return path.suffix.lower() in ENDINGS and not ABOUT_THE_DATA.match(path.name)


def _decoded(files: Files, encoding: str | None, notes: list[str]) -> dict[PurePosixPath, str]:
    """What each text file says. The other files are named in the notes."""
    paths, contents, size = [path for path in files if _is_text(path)], [], 0
    limits.check_limit(len(paths), limits.TEXTS, "texts", "Keep a sample of them")
    for path in track(paths, "Reading"):
        contents.append(files[path]())
        size += len(contents[-1])
        limits.check_limit(size / 1e6, limits.MEGABYTES, "MB of text or more", "Keep less")
    with budget.reserve(4 * size):
        decoded = zip(paths, _decode(contents, encoding, notes), strict=True)
        found = {path: text for path, text in decoded if text and not text.isspace()}
    if left_out := [path for path in files if path not in found]:
        notes.append(f"Left out {quoted(left_out)}: empty, or no text of a class.")
    return found


def _decode(contents: Sequence[bytes], encoding: str | None, notes: list[str]) -> list[str | None]:
    """None for what is not text. The files that are not Unicode share one encoding."""
    found = [_as_unicode(content) for content in contents]
    others = [i for i, text in enumerate(found) if text is None and b"\0" not in contents[i]]
    if (
        others
        and not encoding
        and (encoding := encoding_of(b"\n".join(contents[i] for i in others)))
    ):
        notes.append(f"Read as {encoding}. If a text looks wrong, save the files as UTF-8.")
    try:
        for i in others:
            found[i] = contents[i].decode(encoding or "cp1252", "replace")
    except LookupError:
        raise InputError(f"There is no encoding “{encoding}”. Choose another.") from None
    return found


def _as_unicode(content: bytes) -> str | None:
    is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))  # as Notepad and PowerShell save
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeError:
        return None
    return None if "\0" in text else text


def _places(
    paths: Collection[PurePosixPath], classes: Collection[str]
) -> tuple[dict[PurePosixPath, Place], bool]:
    """Each file's place, and whether its lines are the examples.

    They are if the folders give no classes, or if no class has more than one file.
    """
    by_folder = folder_roles.places(paths, classes)
    places = {path: by_folder[path.parent] for path in paths}
    files_in = Counter(place for place in places.values() if place.label)
    has_classes = len({place.label for place in files_in}) > 1 or bool(classes)
    if has_classes and max(files_in.values(), default=0) > 1:
        return places, False
    folders = {path: _as_folder(path) for path in paths}
    by_folder = folder_roles.places([folder / "line" for folder in folders.values()], classes)
    return {path: by_folder[folders[path]] for path in paths}, True


def _as_folder(path: PurePosixPath) -> PurePosixPath:
    """A file of lines is like a folder of files: "spam_train.txt" is like "train/spam"."""
    name = path.stem if path.suffix.lower() in (".txt", "") else path.suffix[1:]
    if split := SPLIT_IN_NAME.search(path.stem):
        return path.parent / split[1] / SPLIT_IN_NAME.sub(" ", name).strip()
    return path.parent / name


def _rows(path: PurePosixPath, text: str, by_line: bool) -> list[tuple[str, str]]:
    """The names and the texts of a file's examples."""
    if by_line:
        return [(f"{path}, line {number}", line) for number, line in _lines(text).items()]
    return [(str(path), text.replace("\r\n", "\n"))]


def _lines(text: str) -> dict[int, str]:
    """Those that are not blank, by their numbers."""
    ends = re.compile(r"\r\n?|\n")  # `splitlines` would also cut at signs that texts may hold
    limits.check_limit(text.count("\n"), limits.ROWS, "lines", "Keep a sample of them")
    return {number: line for number, line in enumerate(ends.split(text), 1) if line.strip()}


def _as_queries(names: Sequence[str], own: Sequence[str], notes: Sequence[str] = ()) -> Queries:
    frame = pd.DataFrame({"file": list(names), "text": list(own)}, range(1, len(names) + 1))
    return Queries(replace(texts.as_queries(frame, notes).records, names=list(names)))
