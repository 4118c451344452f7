"""`knn-dashboard check`, on made-up students' files."""

import csv
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from knn_core import InputError
from knn_core.teaching.checker import cases, report
from knn_core.teaching.checker.cases import METHODS, NO_LOOPS
from knn_core.teaching.checker.check import check_file
from knn_core.teaching.checker.submissions import Submissions
from knn_ui.launcher import check
from tests import students
from tests.students import BLANK, RIGHT, WRONG

ROOT = Path(__file__).parents[1]
GOOD = students.source()
NO_ROOT = GOOD.replace("np.sqrt(np.sum((X[i] - T[j]) ** 2))", "np.sum((X[i] - T[j]) ** 2)")
IN_TEMPLATE = "cs231n/classifiers/k_nearest_neighbor.py"


@pytest.fixture
def save(tmp_path):
    def save(text, name="k_nearest_neighbor.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def statuses(path, **options):
    return [verdict.status for verdict in check_file(path, **options)]


def test_the_expected_answers_are_scikit_learns():
    case = cases.sized("predict", 40, 60, 8)._replace(k=4)
    model = KNeighborsClassifier(4).fit(case.X_train, case.y_train)
    assert np.array_equal(case.expected(), model.predict(case.X))
    assert np.allclose(case._replace(method=NO_LOOPS).expected(), cdist(case.X, case.X_train))


@pytest.mark.parametrize("four", students.in_files())
def test_each_way_gets_its_verdict_and_a_small_example(four, save):
    verdicts = check_file(save(students.source(four)))
    assert verdicts[-1].status == RIGHT  # predict is not blamed for the others
    for (code, status, words), verdict in zip(four, verdicts, strict=False):
        text = report.as_text([verdict])
        assert verdict.status == status and words in text, code
        assert bool(verdict.notes) == (status == RIGHT and words != ""), code
        assert ("Hint: " in text) == (status == WRONG)
        assert not re.search("Hint.*(sqrt|maximum|clip|bincount|argsort|smallest|axis=)", text)
        assert "..." not in text or "ended Python" in text, code


def test_a_missing_root_is_shown_on_one_number(save):
    text = " ".join(report.as_text(check_file(save(NO_ROOT))).split())
    assert re.search(r"\[\[0]] X \[\[(2]] expected \[\[2]] got \[\[4|3]] .* got \[\[9)]]", text)


@pytest.mark.parametrize(
    "distances, votes, expected",
    [
        ("np.sqrt(s)", "dists[i]", [RIGHT, RIGHT, WRONG]),
        ("np.sqrt(s)", "np.asarray(dists)[i]", [RIGHT, RIGHT, RIGHT]),
        ("s", "dists[i]", [WRONG, RIGHT, WRONG]),
        ("np.sqrt(s)", "-dists[i]", [RIGHT, WRONG, WRONG]),
        ("s", "-np.asarray(dists)[i]", [WRONG, WRONG, RIGHT]),
    ],
)
def test_a_matrix_must_suit_the_students_own_vote(save, distances, votes, expected):
    text = GOOD.replace("dists = np.sqrt(s)", f"dists = np.asmatrix({distances})")
    *_, predict = verdicts = check_file(save(text.replace("sort(dists[i])", f"sort({votes})")))
    assert [verdict.status for verdict in verdicts[2:]] == expected
    assert ("returns a matrix" in report.as_text([predict])) == (predict.status == WRONG)


def test_single_precision_throughout_passes_the_notebooks_comparison(save):
    text = GOOD.replace("return dists", "return np.float32(dists)")
    assert statuses(save(text)) == [RIGHT] * len(METHODS)


def test_predict_and_missing_methods(save):
    text = GOOD.replace("dists, k=k)", "dists)").replace("def compute_distances_one", "def other")
    assert statuses(save(text)) == [RIGHT, BLANK, RIGHT, RIGHT, WRONG]


def test_an_endless_loop_is_ended_and_the_rest_checked(save):
    before = set(psutil.Process().children())
    path = save(GOOD.replace("for j in xrange(T.shape[0]):", "j = 0\n" + " " * 12 + "while j < 1:"))
    first, *rest = check_file(path, seconds=1.5)
    assert "did not finish in 1.5 s" in report.as_text([first])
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


def test_an_import_that_nothing_uses_may_fail(save):
    verdicts = check_file(save("from not_here.plots import shut\n" + GOOD))
    assert {verdict.status for verdict in verdicts} == {RIGHT}
    assert "line 1: from not_here" in report.as_text(verdicts)


def test_only_the_python_2_template_is_read_as_python_2(save):
    text = GOOD.replace("        self.y_train = y", "\tself.y_train = y\n\tprint 'rows:', len(y)")
    assert set(statuses(save(text.replace("from past.builtins import xrange", "")))) == {RIGHT}
    with pytest.raises(InputError, match="TabError"):
        statuses(save(text))


@pytest.mark.parametrize(
    "text, words",
    [
        (GOOD.replace("def train(self, X, y):", "def train(self, X, y)"), "line 13: def train"),
        (GOOD.replace("import numpy as", "import nunpy as"), "install the package"),
        (GOOD + "import sys; sys.exit(0)", "__main__"),
        (GOOD.encode("utf-16"), "UTF-8"),
        (GOOD.replace("KNearestNeighbor", "KNN"), "no class KNearestNeighbor"),
        (GOOD.replace("def train", "def fit"), "a method train"),
    ],
    ids=["syntax", "import", "exit", "UTF-16", "class", "train"],
)
def test_a_file_that_cannot_be_tried(save, text, words):
    with pytest.raises(InputError, match=words):
        statuses(save(text))


def test_what_is_no_python_file(save, tmp_path):
    assert "holds no k_nearest_neighbor.py" in check([tmp_path], None)
    assert "There is no file" in check([tmp_path / "gone.py"], None)
    assert "is a notebook" in check([save("{}", "knn.ipynb")], None)
    assert "cannot be unpacked" in check([save("PK", "a1.zip")], None)


@pytest.mark.parametrize(
    "text, code, words",
    [
        (GOOD, 0, "training images)\n5 of 5 methods pass"),
        (GOOD.replace("np.sqrt(s)", "größe"), 1, "NameError: name 'gr??e'"),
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
    assert "Traceback" not in result.stderr and result.stderr.count("your rights") == 1


@pytest.mark.parametrize(
    "files, given, names",
    [
        ([f"a1/{IN_TEMPLATE}", "a1/cs231n/layers.py", "a1/knn.ipynb"], ["a1"], ["a1/"]),
        ([f"me/assignment1/{IN_TEMPLATE}", "me/assignment2/net.py"], ["me"], ["me/"]),
        (
            ["c/1.py", "c/k_nearest_neighbor.py", "c/1.pdf"],
            ["c"],
            ["1.py", "k_nearest_neighbor.py"],
        ),
        ([f"c/007/{IN_TEMPLATE}", "c/008/answers.pdf"], ["c"], ["007/", "008/"]),
        (["c/all/1/a.py", "c/all/2/a.py", "c/.DS_Store"], ["c"], ["1/", "2/"]),
        (["c/1.py", "c/2.py", "c/marks/marks.csv", "c/__MACOSX/1.py"], ["c"], ["1.py", "2.py"]),
        ([f"1/hw/{IN_TEMPLATE}", "2/a.pdf"], ["1", "2", "3.py"], ["1/", "2/", "3.py"]),
        (["a/1.py", "a/2.py", "b/1.py", "b/2.py"], "ab", ["a/1.py", "a/2.py", "b/1.py", "b/2.py"]),
    ],
)
def test_who_the_students_are(save, tmp_path, monkeypatch, files, given, names):
    for name in files:
        save(GOOD if name.endswith(("neighbor.py", "1.py", "2.py", "a.py")) else "", name)
    monkeypatch.chdir(tmp_path)
    found = Submissions(tmp_path).students([Path(path) for path in given])
    assert [name for name, _ in found] == names


def test_a_class_as_it_is_downloaded(save, tmp_path, monkeypatch, capsys):
    helper = {"cs231n/__init__.py": "", "cs231n/classifiers/__init__.py": "", "cs231n/a.py": "b=1"}
    handed_in = {
        "=1+1.zip": zipped({**helper, IN_TEMPLATE: f"from cs231n.a import b\nb\n{GOOD}"}),
        "007/a1.zip": zipped({IN_TEMPLATE.replace("/", "\\"): NO_ROOT, "../../out.py": ""}),
        "cut.zip": zipped({IN_TEMPLATE: GOOD})[:200],
        "exit.py": "import os; os._exit(0)",
        "notebook.ipynb": "{}",
        "twice.zip": zipped({f"new/{IN_TEMPLATE}": GOOD, f"old/{IN_TEMPLATE}": NO_ROOT}),
        "Łó 王/answers.pdf": "",
    }
    path = save(zipped({**handed_in, "index.html": ""}), "download.zip")
    monkeypatch.chdir(tmp_path)
    assert check([path], None) == 1
    with Path("marks/marks.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    expected = [
        ("007/", "wrong", "4", "not the size"),
        ("'=1+1.zip", "right", "5", "5 of 5"),
        ("cut.zip", "not run", "0", "cannot be unpacked"),
        ("exit.py", "not run", "0", "ended Python"),
        ("notebook.ipynb/", "not run", "0", "is a notebook"),
        ("twice.zip", "not run", "0", "holds both new/cs231n"),
        ("Łó 王/", "not run", "0", "holds no"),
    ]
    for row, (name, verdict, passed, words) in zip(rows, expected, strict=True):
        assert (row["student"], row["verdict"], row["passed"]) == (name, verdict, passed)
        assert words in Path("marks", row["report"]).read_text("utf-8")
    assert "1 of 7 are right" in capsys.readouterr().out
    assert sorted(path.name for path in Path().iterdir()) == ["download.zip", "marks"]


def test_earlier_marks_are_never_overwritten(save, tmp_path, monkeypatch):
    paths, earlier = [save(GOOD, "a b.py"), save(GOOD, "a_b.py")], save("mine", "marks/marks.csv")
    monkeypatch.chdir(tmp_path)
    assert "not empty" in check(paths, earlier.parent)
    assert check(paths, None) == 0
    assert earlier.read_text() == "mine" and len(list(Path("marks-2").iterdir())) == 3


def test_no_page_can_run_a_visitors_code():
    web = [ROOT / "dashboard.py", *ROOT.glob("pages/*.py"), *ROOT.glob("knn_ui/**/*.py")]
    users = [path.name for path in web if "teaching.checker" in path.read_text("utf-8")]
    assert users == ["marking.py"]
    assert [path.name for path in web if "knn_ui.marking" in path.read_text("utf-8")] == [
        "launcher.py"
    ]
