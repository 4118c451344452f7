"""Text as a kind of data: its words, its features and its new rows."""

import hashlib
import json
import threading
import unicodedata
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from knn_core import Dataset, Experiment, InputError, load_dataset
from knn_core.data import catalog
from knn_core.data.words import marked, words_in
from knn_core.features import minilm
from knn_core.knn import evaluation
from knn_core.pretrained import feature_store
from knn_core.sparse_rows import dense
from knn_core.teaching import matrix
from knn_core.teaching.flat_map import flat_map
from knn_ui import launcher
from tests.texts import SAYINGS, packed, sayings


@pytest.fixture(scope="module")
def clinc(dataset):
    return dataset("clinc150")


@pytest.fixture
def with_model(minilm_folder, monkeypatch, tmp_path):
    monkeypatch.setenv("KNN_MODEL_DIR", str(minilm_folder))
    monkeypatch.setenv("KNN_DATA_DIR", str(tmp_path))
    feature_store._memory.clear()


@pytest.mark.parametrize(
    "text, words",
    [
        ("Don't STOP, a 42", ["don", "stop", "42"]),
        (unicodedata.normalize("NFD", "Café crème"), ["café", "crème"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),  # its vowels are accents
        ("用iPhone拍照", ["iphone", "拍照", "用", "拍", "照"]),
        ("ケーキ", ["ケー", "ーキ", "ケ", "ー", "キ"]),
        ("ดี", ["ดี", "ด", "ี"]),
        (":) K", [":)", "k"]),
        ("", []),
    ],
)
def test_words_and_their_places(text, words):
    assert words_in(text) == words
    for word in words:
        assert word in [piece.lower() for piece, is_marked in marked(text, [word]) if is_marked]


@pytest.mark.parametrize("name, theirs", [("counts", CountVectorizer), ("tfidf", TfidfVectorizer)])
def test_features_are_scikit_learns_and_are_fitted_within_each_fold(name, theirs):
    run = Experiment(sayings(), name)
    texts, table = run.data.X_train, run.held_out(3, folds=3)
    right = theirs().fit(texts).transform(run.data.X_test)
    np.testing.assert_allclose(run.test_features().toarray(), right.toarray(), atol=1e-6)
    for held in evaluation.fold_rows(run.data, 3):
        rows = (words := theirs()).fit_transform(np.delete(texts, held))
        distances, _ = NearestNeighbors().fit(rows).kneighbors(words.transform(texts[held]), 3)
        np.testing.assert_allclose(table.distances[held], distances, atol=1e-6)


def test_a_text_without_words_is_not_everybodys_neighbour():
    X = np.array([":)", "the rain will stop by noon on most days", "goal"], object)
    data = Dataset("chat", X, np.arange(3), X, np.arange(3), ["smile", "weather", "sport"])
    answers = Experiment(data).predict(["rain", ":)"], k=1)
    assert answers.prediction.tolist() == ["weather", "smile"]


@pytest.mark.parametrize("texts", [SAYINGS["sport"], ["aa", "bb", "aa"], ["aa bb cc"] * 4])
def test_the_map_and_the_matrix_of_sparse_rows_are_those_of_dense_ones(texts):
    X, y = np.array(texts, object), np.arange(len(texts)) % 2
    run = Experiment(Dataset("few", X, y, X[:2], y[:2], ["a", "b"]), "counts")
    train, test = run.fitted().X_train, run.test_features()
    right = flat_map(dense(train), dense(test))
    np.testing.assert_allclose(abs(flat_map(train, test)), abs(right), atol=1e-6)
    np.testing.assert_allclose(matrix.corner(run, False).dists, cdist(dense(test), dense(train)))


def test_the_published_scores_of_words(clinc):
    assert (len(clinc.X_train), len(clinc.X_test), len(clinc.class_names)) == (15_000, 4500, 10)
    assert Experiment(clinc).score(k=5) >= 0.92
    assert Experiment(clinc, "counts").score(k=5) == pytest.approx(0.814, abs=0.005)
    assert np.bincount(clinc.y_train[:500]).tolist() == [50] * 10
    assert Experiment(clinc).predict({"text": "is it going to rain"}).prediction[0] == "utility"


NEW = ["rain, and a cold wind", "a late goal won the match"]


@pytest.mark.parametrize(
    "source",
    [
        NEW,
        np.array(NEW),
        pd.Series(NEW),
        {"saying": NEW},
        {"text": NEW},
        [{"saying": text} for text in NEW],
        pd.DataFrame({"id": [7, 8], "Saying": NEW}),
        "\r\n".join(NEW).encode("utf-16"),
        "\n\n".join(["saying", *NEW]).replace("\n\n", "\n").encode(),
        pd.DataFrame({"saying": NEW, "id": [7, 8]}).to_csv(index=False).encode(),
        packed({"a.txt": NEW[0], "b.txt": NEW[1]}),
    ],
    ids=range(11),
)
def test_new_texts_in_any_form(source):
    assert Experiment(sayings()).predict(source, k=3).prediction.tolist() == ["weather", "sport"]


def test_a_string_is_a_text_unless_it_names_a_file(tmp_path):
    run = Experiment(sayings())
    (path := tmp_path / "new.txt").write_text("\n".join(NEW))
    assert run.predict(str(path)).iloc[:, 0].tolist() == NEW
    assert run.predict("rain " * 2000, all_rows=True).prediction.tolist() == ["weather"]
    assert "row 1" in run.read_queries(["rain", None]).records.notes[0]
    for source, message in [("gone.csv", "Cannot open"), ([], "no texts"), (5, "Give a text")]:
        with pytest.raises(InputError, match=message):
            run.predict(source)


def test_minilm_gives_the_similarities_that_its_makers_publish(with_model):
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    rows = minilm.fit(sayings())(texts)
    similarities = (rows @ rows.T)[np.triu_indices(3, 1)]
    np.testing.assert_allclose(similarities, [0.6660, 0.1046, 0.1411], atol=0.02)  # it has 8 bits


def test_minilm_ignores_the_batch_cuts_long_texts_and_saves_nothing_private(with_model, tmp_path):
    model, long = minilm.fit(sayings()), "rain " * 254
    together = model(
        [
            *SAYINGS["sport"],
            SAYINGS["sport"][0].replace("home", "away"),
            "",
            "half an emoji \ud83d",
            long,
            long + "goal",
        ]
    )
    feature_store._memory.clear()
    np.testing.assert_array_equal(model(SAYINGS["sport"][:1]), together[:1])
    np.testing.assert_array_equal(together[-1], together[-2])
    assert np.isfinite(together).all() and not list(tmp_path.iterdir())
    assert not model.remark(long) and "cut" in model.remark(long + "goal")


def test_the_published_score_of_minilm_and_its_stored_features(clinc, with_model, monkeypatch):
    data = clinc.subsample(500, 500)  # all of it takes 20 s, and is in the benchmark
    score = Experiment(data, "minilm").score(k=5)
    monkeypatch.setattr(minilm.MiniLM, "load", None)
    assert Experiment(data, "minilm").score(k=5) == score == pytest.approx(0.871, abs=0.03)


def test_fetching_clinc150(tmp_path, monkeypatch, capsys):
    pairs = [["hi", "greeting"], ["pay it", "bill"]]
    contents = {"train": pairs * 2, "test": pairs}, {"small_talk": ["greeting"], "bank": ["bill"]}
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        named, files = catalog.DATASETS["clinc150"], []
        for number, (file, content) in enumerate(zip(named.files, contents, strict=True)):
            (tmp_path / str(number)).write_bytes(body := json.dumps(content).encode())
            url = f"http://127.0.0.1:{server.server_port}/{number}"
            files.append(replace(file, mirrors=[url], sha256=hashlib.sha256(body).hexdigest()))
        monkeypatch.setitem(catalog.DATASETS, "clinc150", replace(named, files=tuple(files)))
        monkeypatch.setenv("KNN_DATA_DIR", str(tmp_path / "data"))
        monkeypatch.setattr("sys.argv", ["knn-dashboard", "fetch", "clinc150"])
        launcher.main()
        server.shutdown()
    assert "4 training and 2 test" in capsys.readouterr().out
    data = load_dataset("clinc150")
    assert data.class_names[data.y_test[data.X_test == "hi"][0]] == "small talk"
