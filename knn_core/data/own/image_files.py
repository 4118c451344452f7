"""The files in a ZIP or a folder, by their paths. Each is read only when it is wanted."""

import os
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from knn_core import budget
from knn_core.data import pictures
from knn_core.data.files import Source, read_bytes
from knn_core.data.own import limits
from knn_core.data.spelling import encoding_of, tidy
from knn_core.errors import InputError

Files = dict[PurePosixPath, Callable[[], bytes]]
ADDED_BY_SYSTEMS = (".", "__MACOSX", "Thumbs.db", "desktop.ini", "@eaDir")
# Of names in a ZIP. Windows Explorer writes the code page of DOS, not that of its text files.
NAME_ENCODINGS = ["ascii", "utf-8", "cp850", "gb18030"]
MOST_FILES = 4 * limits.IMAGES  # a wrong folder, such as a whole disk, is not walked to its end


def is_picture(path: PurePosixPath) -> bool:
    return path.suffix[1:].lower() in pictures.ENDINGS


def holds_files(source: Source) -> bool:
    """Whether it is a folder or a ZIP, rather than one picture."""
    if isinstance(source, str | os.PathLike):
        return Path(source).is_dir() or Path(source).suffix.lower() == ".zip"
    return isinstance(source, bytes | bytearray) and source.startswith(b"PK")


@contextmanager
def opened(source: Source) -> Iterator[Files]:
    """A ZIP or a folder on this computer may be of any size, as it is read a file at a time."""
    if not isinstance(source, str | os.PathLike):
        yield in_zip(limits.open_zip(read_bytes(source, limits.MEGABYTES)))
    elif Path(source).is_dir():
        yield in_folder(Path(source))
    else:
        try:
            archive = zipfile.ZipFile(source)
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror}. Check the path.") from None
        except zipfile.BadZipFile, NotImplementedError, ValueError:
            raise InputError(
                f"{source} is not a ZIP, or is cut short. Give a folder, or pack it again."
            ) from None
        with archive:
            yield in_zip(archive)


def in_zip(archive: zipfile.ZipFile) -> Files:
    members, lock = [m for m in archive.infolist() if not m.is_dir()], threading.Lock()

    def read(member: zipfile.ZipInfo, name: str) -> bytes:
        megabytes = member.file_size / 1e6
        limits.check_limit(megabytes, pictures.MOST_MEGABYTES, f"MB in “{name}”", "Shrink it")
        with budget.reserve(2 * member.file_size), lock, limits.unpacking(name):
            return archive.read(member)

    # Without the UTF-8 flag, Python takes a name for code page 437, which keeps its bytes.
    raw = {m: m.filename.encode("cp437", "replace") for m in members if not m.flag_bits & 0x800}
    encoding = encoding_of(b" ".join(raw.values()), NAME_ENCODINGS) or "cp437"
    files: Files = {}
    for member in members:
        name = raw[member].decode(encoding, "replace") if member in raw else member.filename
        path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
        files[path] = partial(read, member, path.name)
    return _visible(files)


def in_folder(folder: Path) -> Files:
    files: Files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent).resolve()
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not here.is_relative_to((here / name).resolve())
        ]  # a link to a folder above would lead round in a circle
        for path in (Path(parent, name) for name in names):
            # A name in an older encoding cannot be shown or saved as it is.
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            files[PurePosixPath(name)] = partial(_read_file, path)
        if len(files) > MOST_FILES:
            raise InputError(f"{folder} holds over {MOST_FILES:,} files. Name a folder inside it.")
    return _visible(files)


def _read_file(path: Path) -> bytes:
    """Nothing for an empty or unreadable file, which is then left out like a damaged one."""
    try:
        return read_bytes(path, pictures.MOST_MEGABYTES)
    except InputError:
        return b""


def _visible(files: Files) -> Files:
    """In order of name, with folders spelt in one way, and without what file managers add."""
    return {
        PurePosixPath(*map(tidy, path.parent.parts), path.name): files[path]
        for path in sorted(files, key=lambda path: path.parts)
        if not any(part.startswith(ADDED_BY_SYSTEMS) for part in path.parts)
    }
