"""Columns that give the target away."""

import numpy as np
import pandas as pd
import pytest

from tests.tables import flowers, read

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def market(seed=0, rows=300):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "yesterday": random.normal(size=rows).round(2),
            "weekday": random.choice(list("MTWHF"), rows),
            "holiday": random.random(rows) < 0.05,
            "change": random.normal(size=rows).round(3),
        }
    )


@pytest.mark.parametrize(
    "leak",
    [
        lambda change: change,
        lambda change: np.floor(change * 2).map("step {}".format),
        lambda change: (change * 1000 % 7).where(change > 0),
    ],
    ids=["a number", "a category", "its gaps"],
)
def test_a_column_that_alone_gives_the_answer_is_named(leak):
    frame = market()
    frame = frame.assign(today=leak(frame.change), label=frame.change >= 0).drop(columns="change")
    data = read(frame)
    assert data.records.leaks == ["today"] and "“today” alone gives" in data.notes[-1]


def test_a_column_that_alone_gives_an_amount_is_named():
    frame = market().assign(tax=lambda frame: np.exp(frame.change).round(1) + frame.change)
    assert read(frame, "change").records.leaks == ["tax"]


@pytest.mark.parametrize("rows", [12, 30, 300])
def test_chance_and_the_order_of_the_rows_are_no_leak(rows):
    for seed in range(10):
        frame = market(seed, rows).sort_values("change")
        for target in frame.change, frame.change > 0, frame.change > 1:
            if target.nunique() > 1:
                data = read(frame.assign(change=target), "change")
                assert not data.records.leaks and "target" not in " ".join(data.notes)


@pytest.mark.parametrize(
    "derive, why",
    [
        (lambda change: (change > 0.5) * 1, "a cut"),
        (lambda change: pd.cut(change, [-9, -1, 1, 9], labels=["lo", "mid", "hi"]), "a cut"),
        (lambda change: change / 453.6, "other units"),
    ],
)
def test_what_was_made_from_an_amount_is_left_out(derive, why):
    data = read(market().assign(made=lambda frame: derive(frame.change)), "change")
    assert "made" not in " ".join(data.feature_names) and why in data.notes[0]


def test_grades_can_be_cut_but_the_codes_of_kinds_cannot():
    codes = np.arange(300) % 7 + 1
    assert "top" not in read(market().assign(top=(codes > 5) * 1, stars=codes), -1).feature_names
    assert "milk" in read(market().assign(milk=(codes == 1) * 1, type=codes), -1).feature_names


@pytest.mark.parametrize(
    "twin",
    [np.repeat([7, 3, 5], 8), np.repeat(list("xyz"), 8), np.repeat(list("abcdef"), 4)],
    ids=["codes", "words", "subkinds"],
)
def test_the_target_under_another_name_is_no_feature(twin):
    data = read(flowers().assign(kind_too=twin), "kind")
    assert data.feature_names == ["length", "weight"] and "“kind_too”" in data.notes[0]


def test_course_tables(shared):
    assert read(shared("tables") / "Smarket.csv").records.leaks == ["Today"]
    for name in "iris.data", "wine.data", "penguins.csv", "semeion.data":
        assert not read(shared("tables") / name).records.leaks


def test_a_text_takes_the_place_of_a_copy_of_the_target():
    rows = [f"{['ham', 'spam'][n % 2]},this is mail number {n} of ours,{n % 2}" for n in range(40)]
    data = read("\n".join(["mail,text,label", *rows]))
    assert data.kind == "text" and "the target under another name" in data.notes[0]
