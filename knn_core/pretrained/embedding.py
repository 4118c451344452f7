"""What all pretrained features share: nothing is computed twice, and nothing private is saved."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.pretrained import feature_store
from knn_core.pretrained.feature_store import Found
from knn_core.pretrained.model_files import ModelFiles
from knn_core.workers import in_tasks

type Inputs = Sequence[Any] | np.ndarray


class Embedding(ABC):
    """The function from inputs to a model's features. A model is a subclass of this.

    The features of a public dataset's own rows go to disk. Those of private rows and of queries
    stay in memory.
    """

    model: ClassVar[ModelFiles]
    width: ClassVar[int]
    noun: ClassVar[str]  # for its inputs, such as "images"
    per_task: int  # few, so that a stop or another visitor's query never waits long
    limits: ClassVar[str] = ""  # what whoever chooses it should know

    def __init__(self, data: Dataset) -> None:
        self.data = data

    @staticmethod
    @abstractmethod
    def inputs_of(data: Dataset) -> Inputs:
        """What the model is shown of the training rows and the test rows."""

    @abstractmethod
    def key(self, one: Any) -> bytes:
        """A digest of everything that an input's features depend on."""

    @abstractmethod
    def load(self) -> Any:
        """The network, which is loaded only when something is missing."""

    @abstractmethod
    def run(self, network: Any, inputs: Inputs) -> Sequence[np.ndarray]:
        """The features of a few inputs. None may depend on the others."""

    def __call__(self, inputs: Inputs) -> np.ndarray:
        with budget.reserve(len(inputs) * self.width * (2 + 2 + 4)):  # stored, joined, as floats
            halves = np.frombuffer(b"".join(self._complete(inputs)), np.float16)
            return halves.reshape(-1, self.width).astype(np.float32)

    def count_missing(self) -> int:
        """How many of the dataset's rows the model has yet to see."""
        return len(self._own_keys) - len(self._known(self._own_keys))

    def compute_ahead(self) -> None:
        """Show it those rows. Progress is even, so the time left follows from it."""
        self._complete(self.inputs_of(self.data))

    def is_on_disk(self) -> bool:
        """Whether all the dataset's features would outlast a restart."""
        return len(feature_store.load(self.model, self._own_keys)) == len(self._own_keys)

    @cached_property
    def _own_keys(self) -> set[bytes]:
        return set(map(self.key, self.inputs_of(self.data)))

    def _public(self, keys: set[bytes]) -> set[bytes]:
        return set() if self.data.is_private else keys & self._own_keys

    def _known(self, keys: set[bytes]) -> Found:
        found = feature_store.load(self.model, self._public(keys))
        return found | feature_store.recall(keys - found.keys())

    def _complete(self, inputs: Inputs) -> list[bytes]:
        """Each input's features as they are stored, computing the missing ones on all cores."""
        keys = [self.key(one) for one in inputs]
        found = self._known(set(keys))
        missing = {key: one for key, one in zip(keys, inputs, strict=True) if key not in found}
        if missing:
            work, pairs = partial(self._compute, self.load()), list(missing.items())
            for some in in_tasks(work, pairs, self.per_task, "Computing features"):
                found |= some
        return [found[key] for key in keys]

    def _compute(self, network: Any, pairs: Sequence[tuple[bytes, Any]]) -> Found:
        keys = {key for key, _ in pairs}
        with feature_store.claimed(keys):
            found = self._known(keys)  # somebody else may have computed them meanwhile
            missing = {key: one for key, one in pairs if key not in found}
            rows = self.run(network, list(missing.values())) if missing else []
            # Half precision loses far less than a network's own rounding, and halves the store.
            new = dict(
                zip(missing, (row.astype(np.float16).tobytes() for row in rows), strict=True)
            )
            public = {key: new[key] for key in self._public(set(new))}
            saved = public if public and feature_store.save(self.model, public) else {}
            feature_store.remember({key: value for key, value in new.items() if key not in saved})
        return found | new
