"""A few texts in two classes, and ways to save them."""

import io
import zipfile

import pandas as pd

from knn_core import read_table

SAYINGS = {
    "sport": [
        "a late goal won the match for the home team",
        "the team lost the match, and the coach his job",
        "she scored a goal in the first minute",
        '"What a match!" said the coach of the team',
        "the keeper saved a penalty late in the match",
        "our team won the cup with one goal",
    ],
    "weather": [
        "rain and a cold wind are on the way",
        "the sun will shine, but the wind stays cold",
        '"Bring a coat: heavy rain is expected by noon',
        "a warm wind brings rain to the café by the coast",
        "snow and a cold night, with rain to follow",
        "fog in the morning and then some light rain",
    ],
}
PAIRS = [(topic, text) for topic, texts in SAYINGS.items() for text in texts]
FRAME = pd.DataFrame(PAIRS, columns=["topic", "saying"])


def sayings():
    return read_table(FRAME)


def packed(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def pairs_of(data):
    labels = [data.class_names[label] for label in (*data.y_train, *data.y_test)]
    return sorted(zip(labels, (*data.X_train, *data.X_test), strict=True))
