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


@pytest.mark.parametrize(
    "path, number",
    [
        ("/choose_k?dataset=wine&metric=L1&k=29", r"Accuracy: (\S+)"),
        ("/mistakes?dataset=wine&features=raw&k=2", r"Accuracy: (\S+)"),
        ("/?dataset=wine&row=3&k=4", r"(Prediction: .*)"),
        ("/predict?k=4", r"(Adelie|Chinstrap|Gentoo)"),
        ("/explore?train=500", r"0 (\d+ training)"),
    ],
)
def test_show_code(visit, path, number, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    visitor = visit(path)
    if "k=" in path:
        visitor.slide("k", "ArrowRight")
    on_screen = visitor.main.inner_text()
    visitor.press("Show code")
    ours = re.search(number, printed(saved(visitor, "Notebook"), capsys))[1]
    assert ours in on_screen
    if path.startswith("/predict"):  # only knn_core reads new rows as the page does
        assert f"Prediction: {ours}" in on_screen
        return

    visitor.page.get_by_role("tab", name="scikit-learn").click()
    Path("rows.npz").write_bytes(saved(visitor, "rows.npz"))
    assert re.search(number, printed(saved(visitor, "Notebook"), capsys))[1] == ours
