"""The downloaded notebooks print the number that the page shows."""

import json
import re
from pathlib import Path

import pytest


def saved(visitor, button):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=button).filter(visible=True).click()
    return Path(started.value.path()).read_bytes()


def printed(notebook, capsys):
    variables = {}
    for cell in json.loads(notebook)["cells"][1:]:
        exec(cell["source"], variables)
    return capsys.readouterr().out


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def test_both_notebooks_follow_the_slider(visit, capsys):
    visitor = visit("/choose_k?dataset=wine&features=raw&metric=L1&k=1")
    visitor.slide("k", "ArrowRight")
    readout = visitor.page.locator(".readout").inner_text()
    assert readout.startswith("k = 2:")
    expected = f"Accuracy: {readout.split()[-1]}"
    visitor.press("Show code")
    assert expected in printed(saved(visitor, "Notebook"), capsys)
    visitor.page.get_by_role("tab", name="scikit-learn").click()
    Path("rows.npz").write_bytes(saved(visitor, "rows.npz"))
    assert expected in printed(saved(visitor, "Notebook"), capsys)


@pytest.mark.parametrize(
    "path, found, shown",
    [
        ("/?dataset=wine&row=3", r"Prediction: (.*)", "Prediction: {}"),
        ("/explore?train=500", r"0 (\d+) training", "{} training"),
        ("/mistakes?dataset=wine&k=2", r"Accuracy: (\S+)", "correct, {}"),
        ("/predict", r"(Adelie|Chinstrap|Gentoo)", "Prediction: {}"),
        ("/digit?train=500&test=20", r"Prediction: (.*)", "Prediction: {}"),
    ],
    ids=lambda value: value.partition("?")[0] if value.startswith("/") else "",
)
def test_each_page_has_its_code(visit, path, found, shown, capsys):
    visitor = visit(path)
    visitor.press("Show code")
    if path.startswith("/digit"):
        Path("picture.png").write_bytes(saved(visitor, "picture.png"))
    visitor.sees(shown.format(re.search(found, printed(saved(visitor, "Notebook"), capsys))[1]))
