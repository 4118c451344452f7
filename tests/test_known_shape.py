"""A file to predict, or a test file, has the training table's columns and read options."""

import numpy as np
import pandas as pd
import pytest

from knn_core import Experiment, InputError
from tests.tables import csv, flowers, read, row_count, survey, xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NEW = survey(8, seed=1).drop(columns="bought")


@pytest.mark.parametrize(
    "save",
    [
        csv,
        lambda frame: csv(frame, sep=";", decimal=",", na_rep="NA"),
        lambda frame: "Customers\n\n" + csv(frame.iloc[:, :0:-1], sep="\t") + "\nSource: us\n",
        lambda frame: csv(frame, header=False),
        xlsx,
    ],
    ids=["commas", "semicolons", "title and source", "no header", "Excel"],
)
def test_one_answer_a_row_in_order(save, request):
    has_header = "no header" not in request.node.name
    run = Experiment(read(csv(survey(), header=has_header), -1))
    random = np.random.default_rng(0)
    for _ in range(20):
        rows = NEW[: random.integers(1, 9)]
        rows = rows.mask(random.random(rows.shape) < 0.6)
        if save is xlsx or not has_header:  # a sheet ends with its last value
            rows.iloc[-1, 0] = "last"
        content = save(rows)
        answers = run.predict(content.encode() if isinstance(content, str) else content, 1)
        expected = run.predict(rows if has_header else rows.set_axis(range(4), axis=1), 1)
        assert answers.prediction.tolist() == expected.prediction.tolist(), content
        assert len(answers) == len(rows)


def test_a_blank_line_in_a_single_column_is_a_gap():
    run = Experiment(read(flowers().drop(columns="weight")))
    assert len(run.predict(b"length\n\n0.5\n\n2.5\n\n\n")) == 4


def test_a_test_file_and_a_training_file_keep_their_rows_with_gaps():
    head, rows = csv(survey()).split("\n", 1)
    text = f"{head}\nfirst,,,,no\n{rows}last,,,Ennis,\n"
    data = read(text)
    assert row_count(data) == 121 and len(data.unlabelled.records.cells) == 1
    assert len(read(survey(), test=f"{head}\n,,,,no\n,,,,yes\n".encode()).X_test) == 2


@pytest.mark.parametrize("text", ["name,age\nAl,old\nBo,3\nCy,4\nDi,x\n", "age\nold\n3\n4\nx\n"])
def test_an_odd_cell_at_either_end_costs_no_row(text):
    run = Experiment(read(survey(), features=["age"]))
    assert len(run.predict(text.encode())) == 4


def test_units_and_totals_do_not_fit_the_shape():
    text = "name,age,pay,town\n,years,€,\nAl,30,5,Ayr\nTotal,20,7,Ayr\nTotal:,50,12,\n"
    assert Experiment(read(survey())).predict(text.encode()).name.tolist() == ["Al", "Total"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_the_tables_read_options_apply(encoding):
    rows = [f"{n % 7}:{'Łódź:tak' if n % 2 else 'Gdańsk:nie'}" for n in range(24)]
    content = "\n".join(["wiek:miasto:label", *rows]).encode("cp1250")
    data = read(content, encoding="cp1250", separator=":", roles={"miasto": "category"})
    answers = Experiment(data).predict("wiek:miasto\n3:Łódź\n".encode(encoding), 3)
    assert answers[["miasto", "prediction"]].to_numpy().tolist() == [["Łódź", "tak"]]


@pytest.mark.parametrize("yes", [1, 1.0, "yes", "TRUE", "Y", True])
def test_any_word_for_yes_is_understood(yes):
    frame = pd.DataFrame({"member": [True, False] * 9, "label": ["in", "out"] * 9})
    run = Experiment(read(csv(frame)))
    assert run.predict({"member": yes}).prediction[0] == "in"
    assert run.predict({"member": 0}).prediction[0] == "out"


@pytest.mark.parametrize(
    "rows, note",
    [
        (b"age,pay,town\n30,5,Ary\n", "no training row has “Ary”"),
        (b"age,pay,town\n30,5,Ayr\nold,5,Ayr\n", r"“old” \(row 3\)"),
        (b"age,pay,town\n30,5,Ayr\nSource: us\n", "Left out row 3"),
        (b"age,pay,town\n30,5,Ayr\n,,\n", "typical row: row 3"),
    ],
)
def test_every_note_reaches_the_caller(rows, note):
    run = Experiment(read(survey()))
    with pytest.warns(UserWarning, match=note):
        run.predict(rows)


def test_new_vectors():
    vectors = [[n % 2 * 9 + n / 24, n % 2] for n in range(24)]
    run = Experiment(read(pd.DataFrame({"place": vectors, "label": ["a", "b"] * 12})))
    assert run.predict({"place": [9, 1]}).prediction.tolist() == ["b"]
    assert run.predict({"place": [[0, 0], [9, 1]]}).prediction.tolist() == ["a", "b"]
    assert run.predict(b'place\n"[9, 1]"\n').prediction.tolist() == ["b"]
    with pytest.raises(InputError, match="needs 2 numbers"):
        run.predict({"place": [9, 1, 0]})


def test_new_rows_in_another_unit_are_refused():
    run = Experiment(read(flowers().assign(weight=flowers().weight.map("{} g".format))))
    with pytest.raises(InputError, match="is in “oz”, but the training table has it in “g”"):
        run.predict({"length": 1, "weight": "50 oz"})
