"""What each column of a table becomes, and when the reader asks instead of guessing."""

import csv as csv_module
import re

import numpy as np
import pandas as pd
import pytest

from knn_core import InputError, accuracy_by_k, error_by_k, load_dataset
from knn_core.data.own.target import Doubt
from tests.tables import CLEAN, csv, flowers, read, row_count
from tests.test_evaluation import OPTDIGITS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def table(header=True, **kinds):
    """120 rows. A column is "amounts", or drawn from the values given."""
    random = np.random.default_rng(0)
    columns = {
        name: random.normal(50, 9, 120).round(2) if kind is float else random.choice(kind, 120)
        for name, kind in kinds.items()
    }
    return csv(pd.DataFrame(columns), header=header)


YES_NO, WORDS = ["yes", "no"], ["red", "green", "blue"]
TARGETS = [
    (table(size=float, owns=[0, 1, 2], won=["no"] * 15 + ["yes"]), "won"),
    (table(age=float, region=WORDS, price=float), "price"),
    (table(survived=[0, 1], fare=float, **{"class": WORDS}, alone=YES_NO), "survived"),
    (table(a=float, Label=WORDS, b=float), "Label"),
    (table(species=WORDS, mass=float, sex=["f", "m"]), "species"),
    (table(kind=WORDS, x=float, y=float), "kind"),
    (table(height=float, weight=float, sex=["f", "m"]), "sex"),
    (table(False, a=["M", "B"], b=float, c=float, d=float), "column 1"),
    (table(False, a=float, b=[0, 1], c=float), "column 3"),
    (csv(flowers([1, 2, 3]).iloc[:, ::-1], header=False), "column 1"),
    ("hours,passed\n" + "".join(f"{n},{n // 16}\n" for n in range(1, 31)), "passed"),
]
DOUBTS = [
    (table(Category=WORDS, bids=float, **{"Competitive?": [0, 1]}), "Category"),
    (table(Sales=float, Price=float, Urban=YES_NO, US=YES_NO), "Sales"),
    (table(a=float, house_value=float, coast=WORDS), "coast"),
    (table(selling_price=float, km=float, new_price=float), "new_price"),
    (table(age=float, length=float), "length"),
    (table(a=float, target_b=[0, 1], target_d=float), "target_d"),
    (table(a=float, b=float, c=float), "c"),
    (table(a=float, quality=["good", "fair", "bad"], red=YES_NO), "red"),
    (table(False, party=["d", "r"], a=YES_NO, b=YES_NO), "column 3"),
    (table(False, sex=list("MFI"), a=float, rings=range(1, 30)), "column 1"),
]


@pytest.mark.parametrize("text, target", TARGETS, ids=range(len(TARGETS)))
def test_a_target_that_leaves_little_doubt_is_taken(text, target):
    assert read(text).target_name == target


@pytest.mark.parametrize("text, likeliest", DOUBTS, ids=range(len(DOUBTS)))
def test_doubt_is_a_question_with_the_likeliest_first(text, likeliest):
    with pytest.raises(Doubt, match=re.escape(f"Likeliest first: {likeliest}, ")):
        read(text)
    assert read(text, likeliest).target_name == likeliest


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("gap", ["", "?", "NA"])
@pytest.mark.parametrize("first, last", [(float, float), (float, WORDS), (YES_NO, float)])
def test_an_empty_last_column_does_not_make_another_the_target(header, gap, first, last):
    columns = {"a": first, "b": float, "c": float, "d": last}
    assert read(table(False, **columns)).target_name in ("column 1", "column 4")
    with pytest.raises(Doubt, match="The last column is empty"):
        read(table(header, **columns, won=[gap]))


def test_a_telling_name_needs_no_last_column():
    assert read(table(a=float, species=WORDS, remarks=[""])).target_name == "species"


@pytest.mark.parametrize("left", [[0, 1], YES_NO])
@pytest.mark.parametrize("names", [("sales", "salary"), ("team", "pay")])
def test_a_yes_or_no_rivals_the_last_of_several_categories(left, names):
    categories = dict(zip(names, (list("abcdefgh"), ["low", "medium", "high"]), strict=True))
    with pytest.raises(Doubt) as question:
        read(table(hours=float, left=left, years=float, **categories))
    assert "left" in question.value.choices[:3]


def test_classes_or_an_amount():
    assert read(table(a=float, exam=range(50, 101)), "exam").is_regression
    assert not read(table(a=float, grade=range(3, 9)), "grade").is_regression
    codes = pd.DataFrame({"code": np.repeat(range(1, 31), 4), "a": np.arange(120) % 7 / 3})
    assert len(read(codes, "code").class_names) == 30
    unclear = table(a=float, n=[*range(16), 3, 3, 3, 4, 4])
    with pytest.raises(Doubt, match="classes or an amount"):
        read(unclear, "n")
    assert read(unclear, "n", regression=True).is_regression


def test_one_hot_labels_are_one_target():
    frame = pd.get_dummies(flowers(), dtype=int)
    text = csv(frame, header=False)
    data = read(text, test=text.encode())
    assert (data.class_names, data.X_train.shape) == (["0", "1", "2"], (24, 2))
    assert np.array_equal(data.X_test[:, 0] // 1, data.y_test)
    assert read(frame, "kind_rose").feature_names == ["length", "weight"]


@pytest.mark.parametrize("name", ["price paid", "NO", "valid", "number of cells"])
def test_measurements_are_not_taken_for_ids(name):
    values = np.random.default_rng(0).choice(900, 24, replace=False)
    assert read(pd.DataFrame({name: values}).join(flowers()), "kind").feature_names[0] == name


def test_roles_can_be_set():
    frame = flowers().assign(id=range(24), bed=[1, 2] * 12, colour=["red", "blue"] * 12)
    data = read(
        frame, roles={"KIND": "target", "bed": "category", "colour": "name", "id": "left out"}
    )
    assert data.feature_names == ["length", "weight", "bed = 1", "bed = 2"]
    assert data.row_title(0).split()[0] in ("red", "blue")
    chosen = read(frame, "kind", features=["id", "colour"])
    assert chosen.feature_names == ["id", "colour = blue", "colour = red"]
    with pytest.raises(InputError, match="Unknown role 'id'"):
        read(frame, "kind", roles={"bed": "id"})


def test_only_a_row_without_a_target_is_left_out():
    frame = flowers().assign(id=range(24), colour="red")
    frame.loc[[2, 5], "length"], frame.loc[7, "kind"], frame.loc[9, "kind"] = np.nan, "lily", None
    with pytest.warns(UserWarning, match="without “kind”: row 11"):
        data = read(csv(frame), "kind")
    notes = " ".join(data.notes)
    assert "“id” (IDs)" in notes and "“colour” (the same" in notes and "“lily”" in notes
    assert row_count(data) == 23


def test_labels_stay_as_typed():
    for names in (["1.1", "1.10", "1.2"], ["01", "02", "10"], ["AS", "EU", "NA"]):
        assert read(csv(flowers(names))).class_names == names
    assert read(csv(flowers([0.0, 1.0, 2.0]))).class_names == ["0", "1", "2"]


def test_one_category_spelt_in_two_ways():
    data = read(flowers().assign(sex=["Male", "female", "Male", "male"] * 6), "kind")
    assert data.feature_names[2:] == ["sex = Male", "sex = female"]


def test_a_test_file_may_end_its_labels_with_a_full_stop():
    text = csv(flowers(), header=False)
    data = read(text, test=("|1x3 Cross validator\n" + text.replace("\n", ".\n")).encode())
    assert (len(data.class_names), np.bincount(data.y_test).tolist()) == (3, [8, 8, 8])


def test_an_unknown_target_or_a_test_file_that_lacks_a_feature():
    with pytest.raises(InputError, match=r"no column “sort”.*length, weight, kind"):
        read(CLEAN, "sort")
    with pytest.raises(InputError, match="In the test file: There is no column “weight”"):
        read(CLEAN, test=csv(flowers().drop(columns="weight")).encode())


def test_course_files_give_their_usual_target_or_ask(shared):
    with (shared("tables") / "MANIFEST.tsv").open() as file:
        manifest, asked = list(csv_module.DictReader(file, delimiter="\t")), 0
    for entry in manifest:
        path, usual = shared("tables") / entry["file"], entry["target"].split(" or ")
        try:
            data = read(path)
        except Doubt:
            asked += 1
            data = read(path, usual[0])
        assert data.target_name in usual or "one-hot" in usual[0], path.name
        assert entry["task"] != ("classification" if data.is_regression else "regression"), (
            path.name
        )
        assert row_count(data) == int(entry["rows"]), path.name
    assert asked <= len(manifest) / 3


def test_a_sorted_table_is_split_by_class_and_shuffled():
    data = read(CLEAN, "KIND")
    assert np.bincount(data.y_test).tolist() == [2, 2, 2]
    assert len(set(data.subsample(6, 1).y_train)) == 3
    assert len(set(read(CLEAN, test=CLEAN.encode()).subsample(6, 1).y_train)) == 3


def test_class_names_that_look_like_other_things():
    assert read(csv(flowers(["NA", "None", "x"]))).class_names == ["NA", "None", "x"]
    assert read(csv(flowers([10, 2, -1]))).class_names == ["-1", "2", "10"]
    assert read(csv(flowers(["1", "2", "3+"])), "kind").class_names == ["1", "2", "3+"]


def test_class_names_that_look_like_a_header_or_a_summary():
    for names in (["digit", "letter", "symbol"], ["target", "x", "y"]):
        data = read(csv(flowers(names)))
        assert (data.class_names, row_count(data)) == (names, 24)
    assert "average" in read(CLEAN + "0.1,9,average\n").class_names


def test_a_rare_na_is_a_missing_label():
    data = read(CLEAN + "1,2,NA\n")
    assert len(data.class_names) == 3 and "without “kind”: row 26" in data.notes[-1]


def test_a_continuous_target_gives_regression():
    data = read(CLEAN, "weight")
    assert data.is_regression and data.feature_names[:2] == ["length", "kind = Größe"]
    assert error_by_k(data, [18])[0] == pytest.approx(
        np.sqrt(np.mean((data.y_test - data.y_train.mean()) ** 2))
    )
    assert read(csv(flowers([1, 2, 3])), regression=True).is_regression


def test_a_test_file_is_matched_by_column_name():
    test = flowers(("Größe", "café", "lily")).iloc[[0, 9, 20], ::-1].rename(columns=str.upper)
    data = read(CLEAN, test=csv(test).encode())
    assert data.X_test.tolist() == flowers().iloc[[0, 9, 20], :2].to_numpy().tolist()
    assert data.notes[-1] == "No training row, so never predicted: class “lily”."


def test_the_uci_pair_reproduces_its_table():
    digits = load_dataset("optdigits")
    train, test = (
        csv(pd.DataFrame(np.c_[X, y]), header=False).encode()
        for X, y in [(digits.X_train, digits.y_train), (digits.X_test, digits.y_test)]
    )
    data = read(train, test=test)
    assert (data.image_shape, data.pixel_max, data.digit_style) == ((8, 8), 16, "optdigits")
    assert np.rint(accuracy_by_k(data, range(1, 12)) * 1797).tolist() == OPTDIGITS


@pytest.mark.parametrize(
    "header",
    [False, True, ["label", *(f"pixel{i}" for i in range(784))]],
    ids=["none", "numbers", "Kaggle"],
)
def test_pixel_tables_with_the_label_first(header):
    digits = load_dataset("mnist-sample")
    data = read(csv(pd.DataFrame(np.c_[digits.y_test, digits.X_test]), header=header))
    assert (data.image_shape, data.X_train.dtype, data.digit_style) == ((28, 28), np.uint8, "mnist")
    assert len(data.X_train) + len(data.X_test) == 500 and accuracy_by_k(data, [1])[0] > 0.7
    assert data.records.cells.shape[1] == 1  # the pixels are not kept a second time


def beside(values, name="extra", **options):
    """The table of flowers with one more column in front, whose values repeat to fill it."""
    column = pd.DataFrame({name: np.resize(np.array(values, object), 24)})
    return read(csv(column.join(flowers())), "kind", **options)


def numbers(data):
    return data.records.columns[0].values


@pytest.mark.parametrize("odd", ["about 3", "inf", "2100 - 2850", "50%", "12k"])
def test_an_odd_cell_is_a_gap_and_is_named(odd):
    data = beside([*(np.arange(23) * 7 % 23 / 4), odd])
    assert np.isnan(numbers(data)).tolist() == [False] * 23 + [True]
    assert f"“{odd}” (row 25)" in data.notes[0]


def test_a_word_may_mark_many_gaps():
    data = beside([n / 4 if n % 4 else "unknown" for n in range(24)])
    assert np.isnan(numbers(data)).sum() == 6 and "“unknown” (row 2)" in data.notes[0]


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["60 bhp", "63.5 bhp", "0", "70bhp", "81 bhp"], [60, 63.5, 0, 70, 81]),
        (["Rs400000", "Rs. 4,07,919", "5", "Rs9", "Rs7"], [400_000, 407_919, 5, 9, 7]),
        (["$5", "6", "7", "8", "9"], [5, 6, 7, 8, 9]),
    ],
)
def test_a_cell_may_lack_the_columns_unit(cells, expected):
    assert numbers(beside(cells))[:5].tolist() == expected


def test_numbers_in_different_units_are_named_and_not_measured():
    cells = ["$100", "¥100", "50%", "0.5", "$7"]
    data = beside(cells)
    assert data.feature_names == ["length", "weight"]
    assert all(f"“{cell}”" in data.notes[0] for cell in cells[:4])
    with pytest.raises(InputError, match=r"“¥100” \(row 3\), “50%” \(row 4\)"):
        beside(cells, roles={"extra": "number"})


def test_mixed_codes_are_a_category():
    data = beside([*range(1, 9), "D", *range(10, 17), 1, 2, 3, 4, "C", 6, 7, 8])
    assert {"D", "C", "16"} < set(data.records.columns[0].categories)


@pytest.mark.parametrize(
    "name, values, why",
    [
        ("when", ["2024-01-01", "2024-01-02", "2024-02-01 10:00"], "dates"),
        ("when", ["1/2/24", "13/2/24", "5-Jan-24"], "dates"),
        ("ZIP Code", [94720, 95616, 90089, 92121, 93943], "postcodes"),
    ],
)
def test_dates_and_postcodes_are_not_measured(name, values, why):
    data = beside(values, name)
    assert data.feature_names == ["length", "weight"] and why in data.notes[0]
    assert beside([0, 1], name).feature_names[0] == name  # the values decide


def test_letter_case_counts_where_it_is_meant():
    genotypes = ["AABB", "AaBb", "aabb"]
    assert read(csv(flowers(genotypes))).class_names == genotypes
    assert beside(genotypes).records.columns[0].categories == genotypes
    assert beside(genotypes[::2], match_case=True).records.columns[0].categories == genotypes[::2]
    slip = read(CLEAN + "1,5,Rose\n")
    assert len(slip.class_names) == 3 and "“Rose” counts as “rose”" in slip.notes[0]


def test_na_is_a_region_among_regions_and_a_gap_among_answers():
    regions = csv(flowers(["APAC", "EMEA", "EMEA"])) + "1,2,NA\n"
    assert read(regions).class_names == ["APAC", "EMEA", "NA"]
    assert read(csv(flowers(["NO", "YES", "NA"]))).class_names == ["NO", "YES"]


def test_fractions_are_an_amount_whatever_their_name():
    assert read(table(exam=float, **{"Chance of Admit": np.arange(8, 20) / 20})).is_regression


@pytest.mark.parametrize("name", ["label", "author"])
def test_too_many_classes_get_the_limit(name):
    with pytest.raises(InputError, match=r"201 classes.*limit is 200"):
        read(f"a,b,{name}\n" + "".join(f"{i / 7},{i / 3},c{i % 201}\n" for i in range(603)))


@pytest.mark.parametrize(
    "write", [np.ndarray.tolist, str, np.array], ids=["JSON", "NumPy", "array"]
)
def test_a_column_of_vectors_is_that_many_numbers(write):
    vectors = np.random.default_rng(0).normal(size=(24, 30)).round(3)
    frame = flowers()[["kind"]].assign(embedding=[write(vector) for vector in vectors])
    data = read(frame if write is np.array else csv(frame), "kind")
    assert np.array_equal(data.X_train, vectors[data.origin_train])
    assert data.feature_names[-1] == "embedding[29]"


def test_a_vector_of_another_length_is_named():
    data = beside([*([f"[{n}, 1]" for n in range(23)]), "[1, 2, 3]"])
    assert np.isnan(numbers(data)[-1]) and "“[1, 2, 3]” (row 25)" in data.notes[0]


def test_row_numbers_are_no_feature_though_a_row_stands_twice():
    assert "sn" not in beside([1, *range(1, 24)], "sn").feature_names
