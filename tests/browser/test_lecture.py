"""Each link in docs/lecture.md opens its view in a new browser."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.driver import ROOT

STEPS = re.findall(
    r"\[(.+)\]\(http://localhost:8501(.*?)\).*?\*\*(.+?)\*\*",
    (ROOT / "docs/lecture.md").read_text("utf-8"),
)


@pytest.mark.parametrize("title, path, words", STEPS, ids=[step[0] for step in STEPS])
def test_step(visit, dataset, title, path, words):
    if "CIFAR-10" in path:
        dataset("cifar10")
    visitor = visit(path)
    visitor.sees(words)
    asked, kept = (dict(parse_qsl(urlsplit(url).query)) for url in (path, visitor.page.url))
    assert kept == asked  # Streamlit drops a value that no control accepts
