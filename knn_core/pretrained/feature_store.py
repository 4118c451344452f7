"""Features that have been computed, by the digest of their input: on disk, or only in memory."""

import sqlite3
import threading
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from cachetools import TTLCache

from knn_core.pretrained import model_files
from knn_core.pretrained.model_files import ModelFiles

MOST_IN_MEMORY = 160_000  # the texts of the largest upload, and some queries: about 180 MB
SECONDS_IN_MEMORY = 3 * 3600  # longer than a lecture
KEYS_PER_QUERY = 900  # old versions of SQLite take no more than 999 values
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

Found = dict[bytes, bytes]
_memory: TTLCache[bytes, bytes] = TTLCache(MOST_IN_MEMORY, SECONDS_IN_MEMORY)
_claims: set[bytes] = set()
_lock = threading.Condition()


def paths(model: ModelFiles) -> list[Path]:
    """Where a model's features may lie, in the order of preference."""
    name = f"{model.name}-{model.files[0].sha256[:12]}-{model.version}.sqlite"
    return [folder / "features" / name for folder in model_files.cache_folders()]


@contextmanager
def claimed(keys: set[bytes]) -> Iterator[None]:
    """While one thread computes these inputs' features, others who want them wait."""
    with _lock:
        _lock.wait_for(lambda: _claims.isdisjoint(keys))
        _claims.update(keys)
    try:
        yield
    finally:
        with _lock:
            _claims.difference_update(keys)
            _lock.notify_all()


def recall(keys: Collection[bytes]) -> Found:
    """What is kept in memory for these keys."""
    with _lock:
        return {key: value for key in keys if (value := _memory.get(key))}


def remember(features: Found) -> None:
    with _lock:
        _memory.update(features)


def load(model: ModelFiles, keys: Collection[bytes]) -> Found:
    """What is kept on disk for these keys, and still matches its checksum."""
    found: Found = {}
    for path in paths(model):
        wanted = [key for key in keys if key not in found]
        with suppress(OSError, sqlite3.DatabaseError):
            if wanted and path.exists():
                found |= _read(path, wanted)
    return found


def save(model: ModelFiles, features: Found) -> bool:
    """Whether any folder took them. One that is read-only or full passes them on to the next."""
    rows = [(key, value, zlib.crc32(key + value)) for key, value in features.items()]
    for path in paths(model):
        for _ in range(2):  # the first try may find the file damaged, and remove it
            with suppress(OSError, sqlite3.DatabaseError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with _database(path) as database:
                    database.executemany("REPLACE INTO features VALUES (?, ?, ?)", rows)
                return True
    return False


def _read(path: Path, keys: list[bytes]) -> Found:
    found = {}
    with _database(path) as database:
        for start in range(0, len(keys), KEYS_PER_QUERY):
            some = keys[start : start + KEYS_PER_QUERY]
            query = f"SELECT * FROM features WHERE image IN ({','.join('?' * len(some))})"
            for key, value, checksum in database.execute(query, some):
                if isinstance(value, bytes) and zlib.crc32(key + value) == checksum:
                    found[key] = value
    return found


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction. SQLite keeps threads and processes apart, and undoes a killed one's work."""
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # what a power cut damages is rebuilt
            database.execute("CREATE TABLE IF NOT EXISTS features (image PRIMARY KEY, value, crc)")
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in DAMAGE:
            path.unlink(missing_ok=True)
        raise
    except UnicodeDecodeError:  # SQLite's own message about the damage quotes the damaged bytes
        path.unlink(missing_ok=True)
        raise sqlite3.DatabaseError from None
