"""The drawings that a room can see, each classified by those from the other phones."""

import io
import zipfile
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.features.extractors import Features, extract
from knn_core.knn import algorithm, votes
from knn_core.knn.algorithm import Neighbours
from knn_core.room.topic import Topic

TITLE, ZIP_NAME = "The room’s drawings", "room.zip"
FEATURES = ("strokes", "hog", "raw")  # none is fitted, so a drawing's own never change
LARGEST_K = 15
NOBODY = -1  # fills a neighbour table where the other phones have drawn too little
CURVE_STEP = 1.5  # each point of the curve has this many times the drawings of the one before
TEST_SHARE = 0.25  # of the phones, whose drawings are the test rows of the dataset


@dataclass(frozen=True, eq=False)
class Drawing:
    number: int
    phone: int  # that phone's number
    label: int
    image: np.ndarray
    features: dict[str, np.ndarray] = field(default_factory=dict)  # by name, once computed


class Found(NamedTuple):
    """What the classmates' drawings say about one drawing."""

    drawings: tuple[Drawing, ...]  # the nearest first
    prediction: int
    is_tied: bool
    knew_class: bool  # whether any other phone had drawn its class at all


@dataclass(frozen=True)
class Wall:
    """It never changes: the room makes a new one, so any thread may go on reading the old."""

    topic: Topic
    drawings: tuple[Drawing, ...] = ()  # in the order in which they were shown

    @cached_property
    def phones(self) -> np.ndarray:
        return np.array([drawing.phone for drawing in self.drawings], np.intp)

    @cached_property
    def data(self) -> Dataset:
        """Every drawing as a training row."""
        side = self.topic.format.side
        X = np.array([drawing.image for drawing in self.drawings], np.uint8).reshape(-1, side**2)
        y = np.array([drawing.label for drawing in self.drawings], np.intp)
        data = Dataset(TITLE, X, y, X[:0], y[:0], list(self.topic.classes), (side, side))
        return replace(data, digit_style="mnist") if self.topic.is_digits else data

    def experiment(self, features: str) -> Experiment:
        """On the drawings' features, of which only the new ones are computed."""
        if new := [drawing for drawing in self.drawings if features not in drawing.features]:
            rows = np.array([drawing.image.ravel() for drawing in new])
            computed = extract(Features(features).fit(self.data), rows)
            for drawing, row in zip(new, computed, strict=True):
                drawing.features[features] = row
        X = np.array([drawing.features[features] for drawing in self.drawings])
        return Experiment(replace(self.data, X_train=X), "raw")

    def neighbours(self, rows: np.ndarray, k: int, features: str) -> Neighbours:
        """The table of those drawings, without any from their own phone."""
        most_from_one = int(np.bincount(self.phones).max())
        depth = min(k + most_from_one, len(self.drawings))
        run = self.experiment(features)
        distances, indices = run.search(run.data.X_train[rows], depth)
        is_own = self.phones[indices] == self.phones[rows, None]
        order = np.argsort(is_own, axis=1, kind="stable")[:, :k]  # its own go last
        return Neighbours(
            np.take_along_axis(np.where(is_own, np.inf, distances), order, axis=1),
            np.take_along_axis(np.where(is_own, NOBODY, indices), order, axis=1),
        )

    def found(self, rows: list[int], k: int, features: str) -> list[Found]:
        """The neighbours and the vote for each of those drawings."""
        table, y = self.neighbours(np.array(rows), k, features), self.data.y_train
        tallies = votes.tally(table, self._voters, "uniform", len(self.topic.classes) + 1)[:, :-1]
        return [
            Found(
                tuple(self.drawings[i] for i in nearest if i != NOBODY),
                int(algorithm.winner(tally)),
                bool(votes.is_tied(tally)),
                bool(np.any((y == y[row]) & (self.phones != self.phones[row]))),
            )
            for row, nearest, tally in zip(rows, table.indices, tallies, strict=True)
        ]

    def predictions(self, features: str) -> np.ndarray:
        """Each drawing's predicted class, as (drawing, k). It takes two phones' drawings."""
        table = self.neighbours(np.arange(len(self.drawings)), LARGEST_K, features)
        so_far = algorithm.tallies(table, self._voters, "uniform", len(self.topic.classes) + 1)
        by_k = np.array([algorithm.winner(tally[:, :-1]) for tally in so_far]).T
        return np.pad(by_k, [(0, 0), (0, LARGEST_K - by_k.shape[1])], "edge")

    @property
    def _voters(self) -> np.ndarray:
        """The labels, and last of all NOBODY's: one more class, whose votes are thrown away."""
        return np.append(self.data.y_train, len(self.topic.classes))

    @property
    def can_classify(self) -> bool:
        return len(set(self.phones)) > 1

    def are_right(self, features: str) -> np.ndarray:
        """Whether each drawing gets its own class, as (drawing, k)."""
        return self.predictions(features) == self.data.y_train[:, None]

    def earlier_scores(self, features: str) -> dict[int, np.ndarray]:
        """The accuracy for each k as it was at some moments, by the number of drawings then."""
        scores, size = {}, 2
        while size < len(self.drawings):
            if (earlier := Wall(self.topic, self.drawings[:size])).can_classify:
                scores[size] = earlier.are_right(features).mean(axis=0)
            size = round(size * CURVE_STEP)
        return scores

    def as_zip(self) -> bytes:
        """As `train/cat/0001.png` and `test/cat/0002.png`. No phone's drawings are in both."""
        if not self.can_classify:
            raise InputError("The room has too few drawings yet. It takes two phones’ drawings.")
        # The first phone trains and the second tests. The others draw lots, with a seed.
        _, second, *others = dict.fromkeys(self.phones.tolist())
        lots = np.random.default_rng(0).random(len(others))
        tested, file = {second, *np.array(others)[lots < TEST_SHARE]}, io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for number, drawing in enumerate(self.drawings, 1):
                part = "test" if drawing.phone in tested else "train"
                name = f"{part}/{self.topic.classes[drawing.label]}/{number:04}.png"
                with archive.open(name, "w") as entry:
                    Image.fromarray(drawing.image).save(entry, "PNG")
        return file.getvalue()

    @cached_property
    def dataset(self) -> Dataset:
        """For the other pages. It is read from the ZIP, so a download gives the same numbers."""
        from knn_core.data.own.image_folders import read_images

        return replace(read_images(self.as_zip()), name=ZIP_NAME, title=TITLE)
