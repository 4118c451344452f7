"""The code that the pages show runs, and gives the pages' numbers."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from knn_core import Experiment, Features, load_dataset, read_images, read_table, read_texts
from knn_core.classify import Added, classify_picture
from knn_core.data.dataset import Rows
from knn_core.data.own.assembly import as_dataset
from knn_core.data.own.upload import read_upload
from knn_core.digit.examples import example
from knn_core.knn import evaluation
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.notebook import as_notebook
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import choose_k, results
from knn_ui.views.results import Scoring
from tests.test_images import swatches, zipped
from tests.texts import SAYINGS, packed

AWKWARD = 'it\'s "{x}" \\ 🐧'  # as a column's name
K = 4

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # a table's notes


def execute(cells):
    """Runs the notebook's cells, and gives their variables."""
    variables = {}
    for cell in json.loads(as_notebook("A caption", "Advice", cells))["cells"][1:]:
        exec(cell["source"], variables)
    return variables


def shop(target, **options):
    random = np.random.default_rng(1)
    age, income = random.normal(size=(2, 200))
    amount = age + income + random.normal(size=200)
    columns = {"age": age, "income": 900 * income, "town": random.choice(list("abc"), 200)}
    targets = {"amount": amount, "buys": np.where(amount > 1, "a buyer", "no")}
    table = pd.DataFrame(columns | {AWKWARD: targets[target]})
    table[:150].to_csv("shop.csv", sep=";", index=False)
    table[150:].to_csv("later.csv", sep=";", index=False)
    return read_table("shop.csv", AWKWARD, **options)


def digits(features, metric="l2", weights="uniform"):
    return Experiment(load_dataset("mnist-sample"), features, metric, weights, Rows(150, 40, 3))


CASES = {  # the experiment, how it is scored, and the folds
    "wine": lambda: (Experiment(load_dataset("wine")), Scoring(), 5),
    "min-max": lambda: (Experiment(load_dataset("wine"), "min-max", "l1"), Scoring("f1"), 10),
    "penguins": lambda: (Experiment(load_dataset("penguins")), Scoring("balanced"), 5),
    "pixels": lambda: (digits("raw", "cosine", "distance"), Scoring(), 150),
    "pca": lambda: (digits(Features("pca", 8)), Scoring(), 0),
    "hog": lambda: (digits("hog"), Scoring(), 5),
    "buyers": lambda: (Experiment(shop("buys", seed=3)), Scoring("f1", 0.25), 5),
    "threshold": lambda: (Experiment(shop("buys", test="later.csv")), Scoring(None, 0.75), 5),
    "amount": lambda: (
        Experiment(shop("amount", roles={"town": "left out"}, separator=";"), weights="distance"),
        Scoring(),
        5,
    ),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("case", CASES)
def test_both_recipes_give_the_numbers_of_the_pages(case, tmp_path):
    run, scoring, folds = CASES[case]()
    other_run = replace(run, features="raw" if case == "pca" else Features("pca", 2))
    curves = choose_k.ScoreCurves(run, scoring, folds, True, (other_run,))
    page, view, data = curves.scores(), replace(curves.code(K).settings, row=7), run.data
    chosen, other = page.tests.values()
    score, answers = chosen[K - 1], results.answers(run, scoring.threshold)[:, K - 1]

    ran = execute(ours.scores(view))
    assert ran["other_score"] == pytest.approx(other[K - 1])
    assert ran["training"] == pytest.approx(page.training[K - 1])
    if folds:
        assert ran["by_k"] == pytest.approx(page.validation)
        assert ran["best_k"] == evaluation.best_k(data, page.validation)

    (tmp_path / scikit.FILE).write_bytes(scikit.rows_file(run))
    for recipes in (ours, scikit):
        cells = [
            getattr(recipes, name)(view) for name in ("scores", "mistakes", "one_row", "counts")
        ]
        assert recipes is ours or "knn_core" not in str(cells)
        scored, judged, asked, counted = map(execute, cells)
        assert scored["score"] == judged["score"] == pytest.approx(score)
        if recipes is scikit and case in ("wine", "hog", "amount"):
            assert scored["validation"] == pytest.approx(page.validation[K - 1])
        assert judged["predicted"] == pytest.approx(answers)
        assert list(asked["neighbours"]) == list(run.neighbours(K).indices[7])
        assert asked["predicted"] == pytest.approx(results.answers(run, 0.5)[7, K - 1])
        if not data.is_regression:
            assert judged["matrix"].trace() == np.sum(answers == data.y_test)
            assert list(counted["counts"]) == list(np.bincount(data.y_train))


@pytest.mark.parametrize("features", ["counts", "tfidf"])
@pytest.mark.parametrize("more", ["the last match", ":) 下雨了"])
def test_both_recipes_on_texts(features, more, tmp_path):
    files = {f"{topic}.txt": "\n".join([*texts, more]) for topic, texts in SAYINGS.items()}
    (tmp_path / "sayings.zip").write_bytes(packed(files))
    run = Experiment(read_texts("sayings.zip"), features)
    view = CodeSettings(run, K, row=1)
    (tmp_path / scikit.file_name(run)).write_bytes(scikit.rows_file(run))
    for recipes in (ours, scikit):
        for row in range(len(run.data.X_test)):
            asked = execute(recipes.one_row(replace(view, row=row)))
            assert asked["distances"] == pytest.approx(run.neighbours(K).distances[row], abs=1e-6)
        assert execute(recipes.counts(view))["counts"].sum() == len(run.data.X_train)
    assert ("regex" in str(scikit.scores(view))) == (not more.isascii())


def test_rows_too_many_to_download_are_loaded(monkeypatch):
    monkeypatch.setattr(scikit, "MOST_FILE_BYTES", 0)
    for run in (digits("raw"), digits("hog")):
        assert execute(scikit.scores(CodeSettings(run, K)))["score"] == pytest.approx(run.score(K))


def test_images_and_arrays_are_read_again_as_they_were(tmp_path):
    (tmp_path / "my photos.zip").write_bytes(zipped(swatches(count=6)))
    (tmp_path / "more.zip").write_bytes(zipped(swatches(count=2)))
    np.savez("a.npz", X=np.arange(60).reshape(20, 3), y=np.arange(20) % 2)
    arrays = read_upload((tmp_path / "a.npz").read_bytes())
    for data in (
        read_images("my photos.zip", seed=5),
        read_images("my photos.zip", test="more.zip"),
        as_dataset(arrays, "a.npz", None, 2),
    ):
        again = execute(ours.counts(CodeSettings(Experiment(data))))["data"]
        assert np.array_equal(again.origin_test, data.origin_test)
        assert np.array_equal(again.X_train, data.X_train)


def test_new_rows_get_the_same_answers():
    run = Experiment(shop("buys"))
    for source in ("later.csv", {"age": "0.5", "income": "", "town": "b"}):
        ran = execute(ours.new_rows(CodeSettings(run, K, threshold=0.25), source, all_rows=True))
        assert ran["answers"].equals(run.predict(source, K, all_rows=True, threshold=0.25))


@pytest.mark.parametrize("features, prepare", [("strokes", True), (Features("pca", 8), False)])
def test_a_picture_gets_the_same_neighbours(tmp_path, features, prepare):
    (tmp_path / ours.PICTURE).write_bytes(example(7))
    run = digits(features, "l1")
    expected = classify_picture(example(7), run, K, prepare=prepare)
    assert list(execute(ours.picture(CodeSettings(run, K), prepare))["result"].indices) == list(
        expected.indices
    )


def test_the_code_for_a_picture_searches_the_added_digits_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = digits("strokes")
    added = [Added(classify_picture(example(7), run).row, 3)]
    (tmp_path / ours.PICTURE).write_bytes(example(7))
    (tmp_path / ours.ADDED).write_bytes(ours.added_file(added))
    result = execute(ours.picture(CodeSettings(run, 1), True, has_added=True))["result"]
    assert (result.label, list(result.indices)) == (3, [150])


def test_a_file_name_stays_text_in_a_notebook():
    [words] = json.loads(as_notebook("<img src=x> [a](b) $x$.csv", "", []))["cells"]
    assert not set("<[$") & set(words["source"])
