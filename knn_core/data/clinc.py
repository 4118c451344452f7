"""CLINC150: requests to a voice assistant. Its 150 intents are grouped into ten topics."""

import json
from pathlib import Path

import numpy as np

from knn_core.data.damage import reading
from knn_core.data.dataset import Dataset, stratified_order


def read(requests: Path, domains: Path) -> Dataset:
    """The file is sorted by intent, so it is shuffled: then the first rows are a fair sample."""
    with reading(domains):
        intents = json.loads(domains.read_bytes())
        topics = sorted(intents)
        labels = {intent: topics.index(topic) for topic in topics for intent in intents[topic]}
    with reading(requests):
        splits, parts = json.loads(requests.read_bytes()), []
        for pairs in (splits["train"], splits["test"]):
            texts = np.array([text.strip() for text, _ in pairs], object)
            y = np.array([labels[intent] for _, intent in pairs])
            order = stratified_order(y, seed=0)
            parts += [texts[order], y[order]]
    X, y, X_test, y_test = parts
    names = [topic.replace("_and_", " & ").replace("_", " ") for topic in topics]
    return Dataset("clinc150", X, y, X_test, y_test, names, target_name="topic")
