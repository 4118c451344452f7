"""Labelled rows, split into training and test, and the ways to draw from them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal, NamedTuple

import numpy as np

from knn_core import budget
from knn_core.data.encoding import Encoding
from knn_core.data.records import Observation, Queries, Records
from knn_core.data.spelling import listed
from knn_core.errors import InputError, check_count

SAMPLE_TEXTS = 200  # enough to tell their usual length


class Rows(NamedTuple):
    """Which rows of a dataset to use: the first ones or, with a seed, a stratified random draw."""

    n_train: int
    n_test: int
    seed: int | None = None


def _no_rows() -> np.ndarray:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled rows, split into training and test rows.

    Parameters
    ----------
    name : what captions call it.
    X_train, X_test : one flat row of numbers per example, or one text.
    y_train, y_test : positions in `class_names` or, without classes, amounts.
    class_names : empty for regression.

    Examples
    --------
    >>> X, y = np.array([[0], [1], [8], [9]]), np.array([0, 0, 1, 1])
    >>> Dataset("sizes", X, y, X[:1], y[:1], ["small", "large"])
    <Dataset sizes: 4 training, 1 test rows>
    """

    name: str
    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    class_names: list[str]
    image_shape: tuple[int, ...] | None = None  # (height, width) or (height, width, 3)
    pixel_max: int = 255
    digit_style: Literal["optdigits", "mnist"] | None = None  # how its digits are framed
    feature_names: list[str] = field(default_factory=list)  # the columns of a plain table
    target_name: str = "class"
    notes: list[str] = field(default_factory=list)  # what was left out of a user's file, and why
    title: str = ""  # for captions, if it has a better one than its name
    is_private: bool = True  # then nothing made from its rows is saved, or kept for others
    seed: int | None = None  # of the random draw that gave these rows, if one did
    records: Records | None = None  # the names and own values of a user's rows
    origin_train: np.ndarray = field(default_factory=_no_rows)  # each row's place in `records`
    origin_test: np.ndarray = field(default_factory=_no_rows)
    encoding: Encoding | None = None  # of gaps and categories, fitted to these training rows
    unlabelled: Queries | None = None  # test rows that came without labels
    reading: dict[str, object] = field(default_factory=dict)  # the arguments that read its file so
    chosen_columns: tuple[str, ...] = ()  # if `with_columns` kept only these
    # Of two classes, the rarer among the training rows. Every draw from them keeps the same one.
    positive: int | None = None
    # Stands for the arrays in cache keys. Only `subsample` passes it on, so a changed copy is new.
    identity: Hashable = field(init=False, default_factory=object)
    # What `thinned` took its rows from. Features are still fitted to that, so no distance changes.
    whole: Dataset | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        # Every visitor shares these arrays, so nobody may write to them.
        for name in ("X_train", "y_train", "X_test", "y_test"):
            view = np.asarray(getattr(self, name)).view()
            view.flags.writeable = False
            object.__setattr__(self, name, view)
        if self.positive is None and len(self.class_names) == 2:
            is_first_rarer = np.sum(self.y_train == 0) < np.sum(self.y_train == 1)
            object.__setattr__(self, "positive", 0 if is_first_rarer else 1)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.X_train)} training, {len(self.X_test)} test rows>"

    @property
    def is_regression(self) -> bool:
        return not self.class_names

    @property
    def kind(self) -> str:
        """A key of `knn_core.kinds.KINDS`."""
        if self.X_train.ndim == 1:
            return "text"
        if self.digit_style:
            return "digits"
        return "pictures" if self.image_shape else "table"

    @property
    def width(self) -> int:
        """How many values a row has or, of texts, about how many letters."""
        if self.kind == "text":
            return round(np.mean([len(text) for text in self.X_train[:SAMPLE_TEXTS]]))
        return self.X_train.shape[1]

    @property
    def shown_name(self) -> str:
        return self.title or self.name

    @property
    def own_labels(self) -> np.ndarray:
        """The class names, but whole numbers and truth values are given back as such."""
        names = self.class_names
        if set(names) == {"False", "True"}:
            return np.array(names) == "True"
        if all(name.removeprefix("-").isdecimal() and name == str(int(name)) for name in names):
            return np.array([int(name) for name in names])
        return np.array(names, object)

    @property
    def column_names(self) -> list[str]:
        """As the user knows them: a category is one column, however many features it makes."""
        if self.records and self.records.columns:
            return [column.name for column in self.records.columns]
        if self.kind == "text":
            return ["text"]
        return self.feature_names or [f"column {i + 1}" for i in range(self.X_train.shape[1])]

    @property
    def choosable_columns(self) -> list[str]:
        """As `column_names`, but a column of vectors is one column too."""
        if self.records and self.records.columns:
            return list(dict.fromkeys(c.vector or c.name for c in self.records.columns))
        return self.column_names

    def with_columns(self, names: Sequence[str]) -> Dataset:
        """The same rows of a table, with distances measured on these columns only."""
        choices = self.choosable_columns if self.kind == "table" else []
        if isinstance(names, str) or not names or not set(names) <= set(choices):
            raise InputError(
                f"The columns must be a list of some of these: {listed(choices, 12) or 'none'}. "
                f"They are {names!r}."
            )
        chosen = replace(self, chosen_columns=tuple(names))
        if self.records and self.records.columns:
            records, notes = self.records.with_columns(names), self.notes
            notes = [note for note in notes if note != self.records.leak_note]
            notes += [records.leak_note] if records.leaks else []
            unlabelled = self.unlabelled and Queries(self.unlabelled.records.with_columns(names))
            chosen = replace(chosen, records=records, notes=notes, unlabelled=unlabelled)
            chosen = replace(chosen, encoding=None).encoded()
        else:
            kept = np.isin(choices, names)
            with budget.reserve((self.X_train.nbytes + self.X_test.nbytes) * kept.mean()):
                X_train, X_test = (X.compress(kept, axis=1) for X in (self.X_train, self.X_test))
            kept_names = np.array(choices)[kept].tolist()
            chosen = replace(chosen, X_train=X_train, X_test=X_test, feature_names=kept_names)
        object.__setattr__(chosen, "identity", (self.identity, chosen.chosen_columns))
        return chosen

    def subsample(self, n_train: int, n_test: int, seed: int | None = None) -> Dataset:
        """The first rows or, with a seed, a random draw that keeps each class's share."""
        check_count("The training size", n_train, 1, len(self.X_train), f"all of {self.name}")
        check_count("The test size", n_test, 1, len(self.X_test), f"all of {self.name}")
        if seed is None:
            sample = self.take(slice(n_train), slice(n_test))
        else:
            train = stratified_order(self.y_train, seed, self.is_regression)[:n_train]
            test = stratified_order(self.y_test, seed, self.is_regression)[:n_test]
            sample = replace(self.take(train, test), seed=seed)
        object.__setattr__(sample, "identity", self.identity_of(Rows(n_train, n_test, seed)))
        return sample

    def identity_of(self, rows: Rows) -> Hashable:
        """The identity of that subsample, without drawing it."""
        is_whole = rows == Rows(len(self.X_train), len(self.X_test))
        return self.identity if is_whole else (self.identity, rows)

    def hold_out(self, rest: np.ndarray, held: np.ndarray) -> Dataset:
        """Some training rows as the test set of the others."""
        twice = replace(
            self, X_test=self.X_train, y_test=self.y_train, origin_test=self.origin_train
        )
        return twice.take(rest, held)

    def take(self, train: np.ndarray | slice, test: np.ndarray | slice) -> Dataset:
        taken = replace(self, y_train=self.y_train[train], y_test=self.y_test[test])
        if self.records:
            origin_train, origin_test = self.origin_train[train], self.origin_test[test]
            taken = replace(taken, origin_train=origin_train, origin_test=origin_test)
        if self.encoding:
            return taken.encoded()
        copied = sum(len(rows) for rows in (train, test) if not isinstance(rows, slice))
        with budget.reserve(copied * self.X_train[:1].nbytes):
            return replace(taken, X_train=self.X_train[train], X_test=self.X_test[test])

    def thinned(self, rows: np.ndarray, how: str) -> Dataset:
        """Only these training rows, encoded as before. `how` they were chosen joins the title."""
        origin = self.origin_train[rows] if self.records else self.origin_train
        with budget.reserve(len(rows) * self.X_train[:1].nbytes):
            X, y, title = self.X_train[rows], self.y_train[rows], f"{self.shown_name}, {how}"
        fewer = replace(self, X_train=X, y_train=y, origin_train=origin, title=title)
        digest = sha256(rows.astype(np.int64)).digest()
        vars(fewer).update(whole=self.whole or self, identity=(self.identity, how, digest))
        return fewer

    def all_for_training(self) -> Dataset:
        """Every labelled row as a training row, for predicting new ones. The test rows stay."""
        joined = replace(
            self,
            y_train=np.concatenate([self.y_train, self.y_test]),
            origin_train=np.concatenate([self.origin_train, self.origin_test]),
        )
        if self.encoding:
            joined = joined.encoded()
        else:
            with budget.reserve(self.X_train.nbytes + self.X_test.nbytes):
                joined = replace(joined, X_train=np.concatenate([self.X_train, self.X_test]))
        object.__setattr__(joined, "identity", (self.identity, "all for training"))
        return joined

    def encoded(self) -> Dataset:
        """With X made from a table's columns. Only the training rows decide how."""
        assert self.records
        columns = self.records.columns
        encoding = Encoding(columns, self.origin_train, self.encoding)
        return replace(
            self,
            X_train=encoding.encode(columns, self.origin_train),
            X_test=encoding.encode(columns, self.origin_test),
            feature_names=encoding.feature_names,
            encoding=encoding,
        )

    def origin(self, row: int, test: bool = False) -> int:
        """Where a training row, or a test row, stands in `records`."""
        return int((self.origin_test if test else self.origin_train)[row])

    def observation(self, row: int, test: bool = False) -> Observation:
        """A training row or a test row, with all that is known of it."""
        X, y = (self.X_test, self.y_test) if test else (self.X_train, self.y_train)
        position = self.origin(row, test) if self.records else row
        return Observation(X[row], y[row], self.records or Records(), position)

    def row_title(self, row: int, test: bool = False) -> str:
        """What the user's own file calls a row; empty for a dataset without records."""
        return self.records.title(self.origin(row, test)) if self.records else ""


def stratified_order(y: np.ndarray, seed: int, regression: bool = False) -> np.ndarray:
    """A random order of the rows in which every long stretch has each class's fair share."""
    check_count("The seed", seed, 0, 2**32 - 1, "32 bits")
    random = np.random.default_rng(seed)
    if regression:
        return random.permutation(len(y))
    place = np.empty(len(y))
    for label in np.unique(y):
        rows = random.permutation(np.flatnonzero(y == label))
        place[rows] = (np.arange(len(rows)) + random.random(len(rows))) / len(rows)
    return np.argsort(place)


def split_rows(
    y: np.ndarray, test_share: float, seed: int = 0, regression: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffled training and test row numbers. Every class keeps a row for training."""
    order = stratified_order(y, seed, regression)
    spare = np.ones(len(y), bool)
    if regression:
        spare[0] = False
    else:
        _, first_of_each_class = np.unique(y[order], return_index=True)
        spare[first_of_each_class] = False
    test = np.flatnonzero(spare)[-max(1, round(test_share * len(y))) :]
    return np.delete(order, test), order[test]


def arrives_sorted(y: np.ndarray, regression: bool = False) -> bool:
    """Whether like labels stand together, so that a stretch of rows would misrepresent the rest."""
    if regression:
        return bool(len(y) > 2 and np.mean(np.diff(y) ** 2) < np.var(y))  # twice that by chance
    counts = np.unique(y, return_counts=True)[1]
    changes = np.count_nonzero(y[1:] != y[:-1])
    changes_by_chance = len(y) - np.sum(counts**2) / len(y)
    is_one_block_each = 0 < changes < len(counts) < len(y)
    return bool(is_one_block_each or changes < changes_by_chance / 2)


def class_means(data: Dataset) -> np.ndarray:
    """Each class's mean training row; zeros for a class that has none."""
    members = (data.X_train[data.y_train == label] for label in range(len(data.class_names)))
    with budget.reserve(np.bincount(data.y_train).max() * data.X_train[0].nbytes):
        return np.array([rows.sum(axis=0, dtype=float) / max(1, len(rows)) for rows in members])
