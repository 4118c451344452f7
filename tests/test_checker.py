"""`knn-dashboard check`, on made-up students' files."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from knn_core import InputError
from knn_core.teaching.checker import cases, judge, report
from knn_core.teaching.checker.check import check_file
from knn_core.teaching.checker.messages import METHODS, NO_LOOPS
from tests import students
from tests.students import BLANK, RIGHT, WRONG

ROOT = Path(__file__).parents[1]
GOOD = students.source()


@pytest.fixture
def save(tmp_path):
    def save(text, name="k_nearest_neighbor.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def statuses(path, **options):
    return [verdict.status for verdict in check_file(path, **options)]


def test_the_expected_answers_are_scikit_learns():
    case = cases.sized("predict", 40, 60, 8)._replace(k=4)
    model = KNeighborsClassifier(4).fit(case.X_train, case.y_train)
    assert np.array_equal(judge.expected(case), model.predict(case.X))
    assert np.allclose(judge.expected(case._replace(method=NO_LOOPS)), cdist(case.X, case.X_train))


@pytest.mark.parametrize("four", students.in_files())
def test_each_way_gets_its_verdict_and_a_small_example(four, save, monkeypatch, capsys):
    verdicts = list(check_file(save(students.source(four))))
    assert verdicts[-1].status == RIGHT  # predict is not blamed for the others
    for (code, status, words), verdict in zip(four, verdicts, strict=False):
        monkeypatch.setattr(report, "check_file", lambda *_, verdict=verdict: [verdict])
        assert report.print_report("") == (status == RIGHT), code
        assert verdict.status == status, code
        assert words in " ".join(capsys.readouterr().out.split()), code
        assert bool(verdict.hint) == (status == WRONG)
        assert not re.search("sqrt|maximum|clip|bincount|argsort|smallest|axis=", verdict.hint)
        if verdict.failure and verdict.failure.symptom != "stopped":
            assert len(verdict.failure.case.X) <= 2 and len(verdict.failure.case.y_train) <= 4


def test_a_missing_root_is_shown_on_one_number(save):
    path = save(GOOD.replace("np.sqrt(np.sum((X[i] - T[j]) ** 2))", "np.sum((X[i] - T[j]) ** 2)"))
    case, outcome, _ = next(check_file(path)).failure
    assert abs(case.X - case.X_train).tolist() == [[2]] and outcome.answer.tolist() == [[4]]


def test_only_code_that_overflows_is_told_so(save):
    path = save(GOOD.replace("self.X_train = X", "self.X_train = X.astype(float)"))
    two_loops, one_loop, no_loops, *_ = check_file(path)
    assert not two_loops.notes and not one_loop.notes and "uint8" in no_loops.notes[0][0]


def test_predict_and_missing_methods(save):
    text = GOOD.replace("dists, k=k)", "dists)").replace("def compute_distances_one", "def other")
    assert statuses(save(text)) == [RIGHT, BLANK, RIGHT, RIGHT, WRONG]


def test_an_endless_loop_is_ended_and_the_rest_checked(save):
    before = set(psutil.Process().children())
    path = save(GOOD.replace("for j in xrange(T.shape[0]):", "j = 0\n" + " " * 12 + "while j < 1:"))
    first, *rest = check_file(path, seconds=1.5)
    assert first.failure.outcome.stopped == "did not finish in 1.5 s"
    assert {verdict.status for verdict in rest} == {RIGHT}
    assert set(psutil.Process().children()) <= before


def test_a_file_as_it_lies_in_the_assignment(save, tmp_path):
    save("", "cs231n/__init__.py"), save("", "cs231n/classifiers/__init__.py")
    save("A = 1", "cs231n/tools.py"), save("B = 2", "cs231n/classifiers/mine.py")
    text = "\ufeff# Größe\nfrom cs231n.tools import A\nfrom .mine import B\nprint(A, B)\n"
    text += GOOD.replace("from past.builtins import xrange", "")  # as in the Python 2 years
    text += "if __name__ == '__main__':\n    input()\n"
    path = save(text.replace("\n", "\r\n"), "cs231n/classifiers/k nearest (1).py")
    assert statuses(path) == [RIGHT] * len(METHODS)
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize(
    "text, words",
    [
        (GOOD.replace("def train(self, X, y):", "def train(self, X, y)"), "line 13: def train"),
        ("import no_such_package\n" + GOOD, "Remove the import"),
        (GOOD + "import sys; sys.exit(0)", "__main__"),
        (GOOD.encode("utf-16"), "UTF-8"),
        (GOOD.replace("KNearestNeighbor", "KNN"), "no class KNearestNeighbor, only KNN"),
        (GOOD.replace("def train", "def fit"), "no method train"),
    ],
    ids=["syntax", "import", "exit", "UTF-16", "class", "train"],
)
def test_a_file_that_cannot_be_tried(save, text, words):
    with pytest.raises(InputError, match=words):
        statuses(save(text))


def test_what_is_no_python_file(save, tmp_path):
    for path, words in [(tmp_path, "no file"), (save("{}", "knn.ipynb"), "is a notebook")]:
        with pytest.raises(InputError, match=words):
            statuses(path)


@pytest.mark.parametrize(
    "text, code, words",
    [
        (GOOD, 0, "5 of 5 methods pass"),
        (GOOD.replace("np.maximum(s, 0)", "größe"), 1, "NameError: name 'gr??e'"),
        ("print 'hello'", 1, "Missing parentheses"),
    ],
    ids=["right", "wrong", "unreadable"],
)
def test_the_command(save, text, code, words):
    path, start = save(text), "from knn_ui.launcher import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", start, "check", path.name],
        cwd=path.parent,
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == code and words in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


def test_no_page_can_run_a_visitors_code():
    web = [ROOT / "dashboard.py", *ROOT.glob("pages/*.py"), *ROOT.glob("knn_ui/**/*.py")]
    users = [path.name for path in web if "teaching.checker" in path.read_text("utf-8")]
    assert users == ["launcher.py"]
