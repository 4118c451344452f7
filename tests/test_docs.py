"""The manual's examples run, and its links lead somewhere."""

import doctest
import re

import pytest

import knn_core
from knn_core.search.index import Index
from knn_core.sklearn import KNeighborsClassifier, KNeighborsRegressor
from knn_ui import launcher
from tests.driver import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLIC = [getattr(knn_core, name) for name in knn_core.__all__]
PUBLIC += [KNeighborsClassifier, KNeighborsRegressor, Index]


@pytest.mark.parametrize(
    "page",
    [f"docs/{name}.md" for name in ("python", "tables", "text", "lessons")]
    + ["tests/examples_0.1.0.txt"],
)
def test_the_python_examples(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_a_public_name_has_its_parameters_and_an_example(public):
    assert "Parameters\n" in public.__doc__ and ">>> " in public.__doc__
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(public):
        runner.run(example)
    assert runner.tries and not runner.failures


def test_the_version_is_the_changelogs(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["knn-dashboard", "--version"])
    with pytest.raises(SystemExit):
        launcher.main()
    newest = re.search(r"(?m)^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1]
    assert capsys.readouterr().out == f"knn-dashboard {newest}\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
