"""Tables as people really save them: separators, marks, headers, encodings and sheets."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

from knn_core import InputError
from knn_core.data.files import ReadOptions
from knn_core.data.own import delimited, limits
from knn_core.data.own.table_file import TableFile
from knn_core.data.own.upload import read_upload
from tests.tables import CLEAN, csv, flowers, read, row_count, survey, xlsx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def as_frame(data):
    frame = pd.DataFrame(np.vstack([data.X_train, data.X_test]), columns=data.feature_names)
    frame[data.target_name] = np.array(data.class_names)[np.r_[data.y_train, data.y_test]]
    return frame.sort_values("weight", ignore_index=True)


SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": csv(flowers(), sep=";", decimal=","),
    "quoted decimal commas": csv(flowers(), decimal=","),
    "thousands": csv(flowers().assign(weight=flowers().weight.map("{:,}".format))),
    "points for thousands": csv(
        flowers().assign(
            weight=flowers().weight.map(lambda w: f"{w:_}".translate({46: 44, 95: 46}))
        ),
        sep=";",
        decimal=",",
    ),
    "separated by spaces": csv(flowers(), sep=" "),
    "currency": csv(flowers().assign(weight=flowers().weight.map("{} €".format))),
    "units in cells": csv(flowers().assign(weight=flowers().weight.map("{} g".format))),
    "a source below": CLEAN + "\nSource: our garden\n",
    "averages": CLEAN + f"{flowers().length.mean()},,average\n",
    "serial numbers": csv(flowers().assign(studentno=np.arange(24)[::-1] * 37 + 4_100_000)),
    "codes": csv(flowers().assign(ticket=[f"PC {i}" if i % 4 == 0 else i**3 for i in range(24)])),
    "tabs": csv(flowers(), sep="\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": csv(flowers(), sep="\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n", 4) + ",,\n  \n",
    "title": "Flowers, measured in 2026\n\n" + CLEAN,
    "padded title": "Flowers,,\nRows:,24,\n" + CLEAN,
    "units": CLEAN.replace("\n", "\ncm,g,\n", 1),
    "totals": CLEAN + "99,9999,Total\n",
    "spaces": CLEAN.replace(",", " , "),
    "separate accents": CLEAN.replace("é", "e\u0301", 3),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "pandas index": flowers().to_csv(),
    "R row names": flowers().to_csv(index_label=False),
    "IDs": csv(flowers().assign(SampleID=np.arange(24)[::-1] * 37)),
    "text and constant columns": csv(
        flowers().assign(remark=[f"n{i}" for i in range(24)], year=2026)
    ),
    "doubled tabs": csv(flowers(), sep="\t").replace("\t", "\t\t", 9),
    "aligned with spaces": flowers().to_string(index=False),
    "spaces, then a tab": csv(flowers(), sep=" ").replace(" rose", "\trose"),
    "R's write.table": flowers()
    .rename(index="s{}".format)
    .to_csv(sep=" ", index_label=False, quoting=2),
    "R's sampled rows": flowers().set_axis(np.arange(24) * 37 % 101).to_csv(quoting=2),
    "comments": "# length,weight,kind,and more\n# by us\n" + CLEAN,
    "Excel's hint": "sep=;\n" + csv(flowers(), sep=";"),
    "ARFF": "% a remark, one of many\n" * 300
    + "@RELATION f\n@attribute length REAL\n@attribute 'weight' numeric\n"
    + "@attribute kind {Größe, café, 'rose'}\n\n@data\n% first\n"
    + csv(flowers(), header=False).replace("rose", "'rose'")
    + "%\n%\n",
    "Orange": csv(flowers().iloc[:, [0, 2, 1]], sep="\t").replace(
        "\n", "\nc\td\tc\n\tclass\t\n", 1
    ),
    "DataFrame": flowers().assign(tags=[["new"]] * 24),
    "DataFrame of other types": flowers().astype(
        {"length": "Float64", "weight": object, "kind": "category"}
    ),
    "Excel": xlsx(flowers()),
    "Excel, offset": xlsx(flowers(), startrow=3, startcol=2),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(way):
    expected = flowers().sort_values("weight", ignore_index=True)
    pd.testing.assert_frame_equal(as_frame(read(SAVED_AS[way])), expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_chinese_labels(encoding):
    names = ["山鸢尾", "变色鸢尾", "维吉尼亚鸢尾"]
    assert read(csv(flowers(names)).encode(encoding)).class_names == sorted(names)


def test_round_thousands_beside_decimal_commas():
    data = read("mark;pay;kind\n" + "1,5;950;a\n2,5;3.100;b\n" * 3)
    assert set(data.X_train[:, 1]) == {950, 3100}


@pytest.mark.parametrize("names", [["2019", "2020", "2021"], ["400", "450", "500"], list("012")])
def test_a_header_of_numbers(names):
    frame = flowers().assign(more=flowers().length * 2).iloc[:, [0, 1, 3, 2]]
    data = read(csv(frame, header=[*names, "kind"]))
    assert (data.feature_names, len(data.class_names)) == (names, 3)


def test_a_guessed_encoding_is_named():
    assert "Windows-1252" in read(CLEAN.encode("cp1252")).notes[0]


def test_each_option_can_be_set():
    text = "Pay\nb|a|label\n" + "1,200|3|é\n2,500|4|ü\n" * 3
    content = text.encode("mac_roman")
    data = read(content, separator="|", decimal=",", header_row=2, encoding="mac_roman")
    assert (set(data.X_train[:, 0]), data.class_names) == ({1.2, 2.5}, ["é", "ü"])
    assert set(read(text, decimal=".").X_train[:, 0]) == {1200, 2500}
    assert row_count(read("5,1,x\n" + "3,1,a\n4,2,b\n" * 3, -1, header_row=1)) == 6
    assert row_count(read("p,q,r\n" + "a,b,c\nd,e,f\n" * 3, -1, header_row=0)) == 7
    assert TableFile(CLEAN.encode()).options == ReadOptions(",", ".", 1, "utf-8")


def test_a_table_of_words_with_and_without_a_header():
    rows = "red,big,x\nblue,big,y\nred,small,y\nblue,small,x\n" * 3
    assert read("colour,size,kind\n" + rows).feature_names[0] == "colour = blue"
    assert row_count(read(rows, -1)) == 12


def test_an_error_cell_starts_no_comment():
    rows = csv(flowers(), header=False)
    assert row_count(read("#DIV/0!,5,rose\n" + rows)) == 25


def test_a_first_row_with_many_gaps_is_data():
    assert row_count(read(",a,b,label\n0,old,2,x\n" + "1,2,3,x\n2,3,4,y\n" * 4)) == 9
    assert row_count(read("a,b,label\n" + "unknown,,x\n" * 2 + "1,2,x\n2,3,y\n" * 4)) == 10
    rows = "1,,,,x\n" + "1,2,3,4,x\n2,3,4,7,y\n" * 4
    assert row_count(read("a,b,c,d,label\n" + rows)) == row_count(read(rows, -1)) == 9


def test_years_name_the_columns():
    years = pd.DataFrame(np.random.default_rng(0).normal(70, 3, (60, 3)).round(1))
    years = years.set_axis([2000, 2010, 2022], axis=1).rename(index="Country {}".format)
    data = read(years.to_csv(index_label="country"), "2022")
    assert (row_count(data), data.feature_names) == (60, ["2000", "2010"])


def test_dollars_and_a_header_that_starts_like_a_zip():
    table = read_upload(b"PKA,pay,label\n" + b'1,"$26,825",a\n2,"($1,000)",b\n' * 3)
    assert set(table.dataset(table.roles()).X_train[:, 1]) == {26825, -1000}


def test_odd_cells_far_below_the_first_rows(monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_CELLS", 400)
    rows = "a;b;label\n" + "1.200,5;7;x\n2,125;8;y\n" * 200 + "1.5;300;x\n;-;y\n"
    cells = TableFile(rows.encode()).columns
    assert set(cells["a"].known) == {1200.5, 2.125, 1.5} and set(cells["b"].known) == {7, 8, 300}


def workbook(change):
    book, file = openpyxl.load_workbook(io.BytesIO(xlsx(flowers()))), io.BytesIO()
    change(book, book.active)
    book.save(file)
    return file.getvalue()


def add_hidden_sheet(book, _):
    old = book.create_sheet("old")
    old.sheet_state = "hidden"
    for number in range(99):
        old.append([number % 7, number % 2])


def merge_labels(_, cells):
    for top in (2, 10, 18):
        cells.merge_cells(f"C{top}:C{top + 7}")


def format_far_cell(_, cells):
    cells["A1048576"].number_format = "0.00"


def add_huge_duration(_, cells):
    cells["A6"], cells["A6"].number_format = 1e15, "[h]:mm:ss"


@pytest.mark.parametrize(
    "change", [add_hidden_sheet, merge_labels, format_far_cell, add_huge_duration]
)
def test_a_workbook_gives_the_table_that_excel_shows(change):
    columns = ["weight", "kind"]
    assert as_frame(read(workbook(change)))[columns].equals(as_frame(read(CLEAN))[columns])


def test_a_sheet_can_be_chosen():
    assert row_count(read(workbook(add_hidden_sheet), sheet="old")) == 99


def far_value_without_dimension():
    content, file = workbook(lambda _, cells: cells.cell(400_000, 100, 1)), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<dimension[^>]*>", b"", old.read(name)))
    return file.getvalue()


def test_a_far_value_is_refused_before_the_sheet_is_loaded(monkeypatch):
    monkeypatch.setattr("knn_core.data.own.workbook.CalamineWorkbook", None)
    with pytest.raises(InputError, match="40,000,000 cells"):
        read(far_value_without_dimension())


def picture():
    file = io.BytesIO()
    Image.new("L", (9, 9)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "content, message",
    [
        ("a,b,kind\n", "no rows of data"),
        (csv(flowers(["x"] * 3)).replace("kind", "class"), "same class, “x”"),
        (CLEAN + "1,5,2,rose\n", "Row 26 has more values"),
        (CLEAN + "1,2,rose\n" * 80 + "1,5,2,5,2,rose\n", "Row 106 has more values"),
        (CLEAN + '1,5,"rose\n', "never closed"),
        ("a;kind\n" + "1,234;x\n2,500;y\n" * 3, "“1,234”.*decimals or thousands"),
        ("a;b;kind\n" + "1.200;950;x\n2.500;870;y\n" * 3, "decimals or thousands"),
        ("a,label\n1,x\n2,y\n", "Only 2 usable rows"),
        (picture(), "not a table"),
        (xlsx(flowers())[:900], "cut short"),
        ("\n \n", "no rows of data"),
        ("one\n1\n2\n3\n4\n", "Only one column"),
        ("@relation x\n@attribute a real\n@data\n{7 1}\n", "Row 4 is no sparse row"),
        ("@relation x\n@attribute a unreal\n@data\n1\n", "ARFF header"),
        ("1,2\n" * (limits.ROWS + 1), "500,001 rows"),
        ("1," * 20_000 + "1\n", "columns; the limit is"),
        ("a,label\n" + "".join(f"{i % 7},c{i // 2}\n" for i in range(500)), "250 classes"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content, -1 if "label" in str(content) else None)


@pytest.mark.parametrize(
    "options", [{"separator": "ab"}, {"decimal": "x"}, {"header_row": 99}, {"encoding": "klingon"}]
)
def test_a_wrong_option_is_named(options):
    [value] = options.values()
    with pytest.raises(InputError, match=str(value)):
        read(CLEAN, **options)


def test_any_bytes_give_a_table_or_a_message():
    random = np.random.default_rng(0)
    pieces = [*',,,;\t "\n\n\n.-#\r', "1", "20", "3.5", "a", "NA", "1e999", "label", "\0", "é"]
    outcomes = set()
    for _ in range(150):
        text = list(CLEAN[: random.integers(1, len(CLEAN))])
        for place in random.integers(len(text), size=random.integers(0, 12)):
            text[place] = pieces[random.integers(len(pieces))]
        try:
            outcomes.add(bool(np.isfinite(read("".join(text), -1).X_train).all()))
        except InputError:
            outcomes.add("message")
    assert outcomes == {True, "message"}


@pytest.mark.parametrize("layout", [{}, {"lines": True}, {"indent": 1}])
def test_json_is_named_and_not_cut_at_its_commas(layout):
    with pytest.raises(InputError, match="is JSON"):
        read(flowers().to_json(orient="records", **layout))


@pytest.mark.parametrize("numbers", ["0,1,2,3,4", "1,2,3,4,5"])
def test_names_below_a_row_of_column_numbers_are_the_header(numbers):
    text = csv(survey())
    data, clean = read(f"{numbers}\n{text}", "bought"), read(text, "bought")
    assert data.feature_names == clean.feature_names
    assert np.array_equal(data.X_train, clean.X_train)


@pytest.mark.parametrize("seed", range(20))
def test_the_column_numbers_of_pandas_are_no_row(seed):
    random = np.random.default_rng(seed)
    count = random.integers(8, 60)
    frame = pd.DataFrame(random.integers(0, 50, (count, 3)))
    frame[3] = np.resize(["yes", "no"], count)
    data = read(csv(frame), 3)
    assert len(data.X_train) + len(data.X_test) == count and data.class_names == ["no", "yes"]
