"""A text as the words in it, whatever their order: a column for each word of the training texts."""

from collections.abc import Iterator
from itertools import batched
from typing import TYPE_CHECKING

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.progress import report

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TEXTS_PER_REPORT = 200
TYPICAL_TEXTS = 5000  # are enough to find a class's typical words
SHOWN_LETTERS = 20  # of a word that a remark names
BYTES_PER_WORD = 40  # while scikit-learn counts
BYTES_PER_ENTRY = 200  # of its vocabulary


def counts(data: Dataset) -> BagOfWords:
    """How often each word occurs."""
    return BagOfWords(data.X_train, weighted=False)


def tfidf(data: Dataset) -> BagOfWords:
    """Those counts, with more weight for words that few texts have, and each row at length 1."""
    return BagOfWords(data.X_train, weighted=True)


def typical_words(data: Dataset, count: int) -> list[list[str]]:
    """For each class, the words whose mean TF-IDF most exceeds that in the other classes."""
    some, y = data.X_train[:TYPICAL_TEXTS], data.y_train[:TYPICAL_TEXTS]
    bag = BagOfWords(some, weighted=True)
    rows, words = bag(some), sorted(bag.vocabulary, key=bag.vocabulary.__getitem__)
    total, found = rows.sum(axis=0), []
    for label in range(len(data.class_names)):
        size, own = np.count_nonzero(y == label), rows[y == label].sum(axis=0)
        lead = own / max(1, size) - (total - own) / max(1, len(y) - size)
        found.append([words[column] for column in np.argsort(-lead)[:count] if lead[column] > 0])
    return found


class BagOfWords:
    """The function from texts to sparse rows. A word that no training text has is ignored."""

    def __init__(self, texts: np.ndarray, weighted: bool) -> None:
        from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

        from knn_core.data.words import estimated_words, words_in

        if not any(text.strip() for text in texts):
            raise InputError("Every training text is empty. Give some that have words.")
        self._counter = CountVectorizer(analyzer=words_in, dtype=np.float32)
        words, different = estimated_words(texts.tolist())
        with budget.reserve(BYTES_PER_WORD * words + BYTES_PER_ENTRY * different):
            counted = self._counter.fit_transform(_reporting(texts))
            self._weigher = TfidfTransformer().fit(counted) if weighted else None
            self._training_texts, self._training_rows = texts, self._weighed(counted)

    @property
    def vocabulary(self) -> dict[str, int]:
        """Each word's column."""
        return self._counter.vocabulary_

    @property
    def nbytes(self) -> int:
        return BYTES_PER_ENTRY * len(self.vocabulary)

    def remark(self, text: str) -> str:
        """What these features miss of a text, if anything."""
        from knn_core.data.spelling import quoted
        from knn_core.data.words import words_in

        words = dict.fromkeys(words_in(text))
        unknown = [word[:SHOWN_LETTERS] for word in words if word not in self.vocabulary]
        if len(unknown) == len(words):
            return "It has no word that a training text has, so these neighbours mean nothing."
        return f"In no training text, so ignored: {quoted(unknown, 3)}." if unknown else ""

    def __call__(self, texts: np.ndarray) -> csr_array:
        from knn_core.data.words import estimated_words

        if texts is self._training_texts:  # fitting has counted them already
            return self._training_rows
        with budget.reserve(BYTES_PER_WORD * estimated_words(texts.tolist())[0]):
            return self._weighed(self._counter.transform(_reporting(texts)))

    def _weighed(self, counted: csr_array) -> csr_array:
        from scipy.sparse import csr_array

        counted.sort_indices()  # so that equal texts are rounded alike
        return csr_array(self._weigher.transform(counted) if self._weigher else counted)


def _reporting(texts: np.ndarray) -> Iterator[str]:
    for number, some in enumerate(batched(texts, TEXTS_PER_REPORT, strict=False)):
        report("Counting words", number * TEXTS_PER_REPORT / len(texts))
        yield from some
