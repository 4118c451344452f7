"""Find who handed in what, among files, folders and ZIPs. A ZIP counts as a folder."""

import re
import tempfile
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from knn_core.errors import InputError

FILE_NAME, MARKS = "k_nearest_neighbor.py", "marks.csv"
# What a student may hand in. Anything else in a class's folder, such as a PDF, gets no row.
SUFFIXES = (".py", ".zip", ".ipynb", ".rar", ".7z", ".tar", ".gz", ".tgz")
TEMPLATE_NAMES = re.compile(rf"assignment.*|cs231n|classifiers|{FILE_NAME}", re.IGNORECASE)
MOST_UNPACKED_BYTES = 2 * 10**9  # of code and inner ZIPs; a student's data is never unpacked
MOST_NESTED_ZIPS = 3  # the course's download, the student's, and one to spare


class Submissions:
    """ZIPs are unpacked once each, into `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._opened = scratch, cache(self._open)

    def students(self, paths: Sequence[Path]) -> list[tuple[str, Path]]:
        """Each student's name, and what they handed in. A path is a student's or a class's."""
        students = []
        for path in paths:
            if inside := self._class_in(path, is_alone=len(paths) == 1):
                parent = path if len(paths) > 1 else Path()
                students += [(_name(entry, parent / entry.name), entry) for entry in inside]
            else:
                students.append((_name(path, path), path))
        return students

    def file_of(self, path: Path) -> Path:
        """The file to check in what one student handed in, or else an InputError."""
        folder = self._opened(path)
        if not folder.exists():
            raise InputError(f"There is no file {path}. Give the path of {FILE_NAME}.")
        if path.suffix.lower() in SUFFIXES[2:]:
            kind = "a notebook" if path.suffix == ".ipynb" else "an archive, but no ZIP"
            raise InputError(f"{path.name} is {kind}. Give cs231n/classifiers/{FILE_NAME}.")
        files = [path] if folder.is_file() else self._classifiers(folder)
        files = [file for file in files if file.name == FILE_NAME] or files
        if not files:
            raise InputError(f"{path.name} holds no {FILE_NAME}. Hand it in with that file.")
        if len({file.read_bytes() for file in files}) > 1:
            names = " and ".join(file.as_posix().removeprefix(f"{folder}/") for file in files[:2])
            raise InputError(f"{path.name} holds both {names}, which differ. Keep one of them.")
        return files[0]

    def _class_in(self, path: Path, is_alone: bool) -> list[Path]:
        """The submissions in `path`, or none if it is itself one student's."""
        try:
            entries = _entries(self._opened(path))
        except InputError, OSError:  # `file_of` will say why
            return []
        if len(entries) == 1 and entries[0].name != "cs231n":  # one folder around everything
            return self._class_in(entries[0], is_alone)
        holders = [entry.name for entry in entries if self._classifiers(entry)]
        if len(holders) == 1:  # also a class in which only one has handed in the file
            return entries if is_alone and not TEMPLATE_NAMES.fullmatch(holders[0]) else []
        return entries if holders else []

    def _classifiers(self, path: Path, zips: int = 0) -> list[Path]:
        """The files below `path` that have the template's name or its class."""
        zips += path.suffix.lower() == ".zip"
        try:
            if path.suffix == ".py" and path.is_file():
                found = path.name == FILE_NAME or b"class KNearestNeighbor" in path.read_bytes()
                return [path] if found else []
            entries = _entries(self._opened(path)) if zips <= MOST_NESTED_ZIPS else []
        except InputError, OSError:
            return []
        return [file for entry in entries for file in self._classifiers(entry, zips)]

    def _open(self, path: Path) -> Path:
        if path.suffix.lower() != ".zip" or not path.is_file():
            return path
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder, _code_in(archive))
        except Exception as error:  # zipfile and its decompressors have many kinds
            raise InputError(f"{path.name} cannot be unpacked: {error}. Pack it again.") from None
        return folder


def _code_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The code and inner ZIPs. Of all else only the name matters, so it becomes an empty folder."""
    members = archive.infolist()
    for member in members:
        name = member.filename.replace("\\", "/")  # as PowerShell writes them
        if not name.lower().endswith((".py", ".zip")):
            name = (name if name.lower().endswith(SUFFIXES) else name.rpartition("/")[0]) + "/"
        member.filename = name
    if sum(member.file_size for member in members if not member.is_dir()) > MOST_UNPACKED_BYTES:
        raise InputError(f"it holds over {MOST_UNPACKED_BYTES / 1e9:g} GB of code and ZIPs")
    return members


def _entries(folder: Path) -> list[Path]:
    """Without hidden files, `__MACOSX`, `__pycache__` and the results of an earlier marking."""
    return [
        entry
        for entry in sorted(folder.glob("*"), key=lambda entry: entry.name.casefold())
        if not entry.name.startswith((".", "__")) and not (entry / MARKS).exists()
        if entry.is_dir() or entry.suffix.lower() in SUFFIXES
    ]


def _name(path: Path, shown: Path) -> str:
    """With its suffix or slash, no name can turn into a number or a date in a spreadsheet."""
    name = shown.as_posix() + ("/" if path.is_dir() else "")
    return "".join(letter if letter.isprintable() else "?" for letter in name)
