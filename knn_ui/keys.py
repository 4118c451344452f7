"""A value's cache key: its description in small values, which holds on to no rows or files."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment


def key_of(value: object) -> Hashable:
    """Equal values have equal keys. A field with `compare=False` is no part of a value."""
    if isinstance(value, Experiment):
        return value.key
    if isinstance(value, Dataset):
        return value.identity
    if isinstance(value, np.ndarray):
        return key_of(value.tobytes())
    if isinstance(value, bytes):
        return hashlib.sha256(value).digest()
    if is_dataclass(value) or isinstance(value, tuple | Mapping):
        return type(value).__qualname__, *map(key_of, _parts(value))
    return value


def is_private(value: object) -> bool:
    """Whether the value, or any part of it, is for one visitor alone."""
    if isinstance(value, Experiment):
        return value.source.is_private
    if hasattr(value, "is_private"):
        return bool(value.is_private)
    return any(map(is_private, _parts(value)))


def _parts(value: object) -> Iterator[object]:
    if is_dataclass(value):
        yield from (getattr(value, field.name) for field in fields(value) if field.compare)
    elif isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, tuple):
        yield from value
