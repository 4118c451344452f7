"""Each link in docs/lecture.md opens its view, and so does each that version 0.1.0 handed out."""

import re

import pytest

from tests.driver import ROOT, Visitor

LECTURE = re.findall(
    r"\| \[.+?\]\(http://localhost:8501(.*?)\).*?\*\*(.+?)\*\*",
    (ROOT / "docs/lecture.md").read_text("utf-8"),
)
RELEASED = [  # besides those that the lecture still has
    ("/?row=2&k=7", "Its 7 nearest neighbours"),
    ("/choose_k?dataset=CIFAR-10&features=HOG&metric=L1&k=10", "HOG · L1"),
    ("/digit?dataset=MNIST+sample", "MNIST sample · 4,500 training"),
    ("/digit?prepare=false", "far from every training image"),
    ("/mistakes?view=Shares&cell=93&item=1&k=1&weights=1%2Fd", "9 taken for 3"),
    ("/explore?dataset=Wine&across=proline&up=hue&rows=Random&seed=3&train=50", "seed 3"),
]


@pytest.fixture(scope="module")
def reader(browser, server):
    """Each address that it opens is a new session, and its cache saves time."""
    return Visitor(browser, server)


@pytest.mark.parametrize("path, words", LECTURE + RELEASED)
def test_link(reader, dataset, path, words):
    if "CIFAR-10" in path:
        dataset("cifar10")
    reader.open(path)
    reader.sees(words)
    assert not reader.page.get_by_test_id("stToast").count()  # about a value that does not apply
