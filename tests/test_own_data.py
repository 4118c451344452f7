"""Users' files, as people really save them."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

from knn_core import InputError, accuracy_by_k, error_by_k, load_dataset, read_table
from knn_core.data.own import limits
from knn_core.data.own.examples import as_dataset
from knn_core.data.own.upload import read_upload
from tests.handwriting import saved
from tests.test_evaluation import OPTDIGITS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def flowers(names=("Größe", "café", "rose")):
    random, y = np.random.default_rng(0), np.repeat(range(3), 8)
    columns = {
        "length": (y + random.random(24)).round(2),
        "weight": random.normal(1500, 900, 24).round(1),
    }
    return pd.DataFrame({**columns, "kind": np.array(names)[y]})


def csv(frame, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


def xlsx(frame, **options):
    file = io.BytesIO()
    frame.to_excel(file, index=False, **options)
    return file.getvalue()


def read(text, *target, **options):
    return read_table(text.encode() if isinstance(text, str) else text, *target, **options)


def as_frame(data):
    frame = pd.DataFrame(np.vstack([data.X_train, data.X_test]), columns=data.feature_names)
    frame[data.target_name] = np.array(data.class_names)[np.r_[data.y_train, data.y_test]]
    return frame.sort_values("weight", ignore_index=True)


CLEAN = csv(flowers())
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


def test_a_sorted_table_is_split_by_class_and_shuffled():
    data = read(CLEAN, "KIND")
    assert np.bincount(data.y_test).tolist() == [2, 2, 2]
    assert len(set(data.subsample(6, 1).y_train)) == 3
    assert len(set(read(CLEAN, test=CLEAN.encode()).subsample(6, 1).y_train)) == 3


def test_what_is_left_out_is_told():
    frame = flowers().assign(id=range(24), colour="red")
    frame.loc[[2, 5], "length"], frame.loc[7, "kind"] = np.nan, "lily"
    with pytest.warns(UserWarning, match="“length” is empty in row 4, 7"):
        data = read(csv(frame), "kind")
    notes = " ".join(data.notes)
    assert "“id”: row numbers" in notes and "“colour”: text" in notes and "“lily”" in notes
    assert len(data.X_train) + len(data.X_test) == 22
    assert read(csv(frame), "kind", features=["id", "weight"]).feature_names == ["weight", "id"]


def test_class_names_that_look_like_other_things():
    assert read(csv(flowers(["NA", "None", "x"]))).class_names == ["NA", "None", "x"]
    assert read(csv(flowers([10, 2, -1]))).class_names == ["-1", "2", "10"]
    assert read(csv(flowers(["1", "2", "3+"])), "kind").class_names == ["1", "2", "3+"]


def test_class_names_that_look_like_a_header_or_a_summary():
    for names in (["digit", "letter", "symbol"], ["target", "x", "y"]):
        data = read(csv(flowers(names)))
        assert (data.class_names, len(data.X_train), data.notes) == (names, 18, [])
    assert "average" in read(CLEAN + "0.1,9,average\n").class_names


def test_a_rare_na_is_a_missing_label():
    data = read(CLEAN + "1,2,NA\n")
    assert len(data.class_names) == 3 and "“kind” is empty in row 26" in data.notes[0]


def test_round_thousands_beside_decimal_commas():
    data = read("mark;pay;kind\n" + "1,5;950;a\n2,5;3.100;b\n" * 3)
    assert set(data.X_train[:, 1]) == {950, 3100}


@pytest.mark.parametrize("names", [["2019", "2020", "2021"], ["400", "450", "500"], list("012")])
def test_a_header_of_numbers(names):
    frame = flowers().assign(more=flowers().length * 2).iloc[:, [0, 1, 3, 2]]
    data = read(csv(frame, header=[*names, "kind"]))
    assert (data.feature_names, len(data.class_names)) == (names, 3)


def test_the_target_is_found_in_the_first_column():
    assert read(csv(flowers().iloc[:, ::-1], header=["kind", "x", "y"])).target_name == "kind"
    assert read(csv(flowers([1, 2, 3]).iloc[:, ::-1])).target_name == "kind"


def test_a_guessed_encoding_is_named():
    assert "Windows-1252" in read(CLEAN.encode("cp1252")).notes[0]


def test_a_continuous_target_gives_regression():
    data = read(CLEAN, "length")
    assert data.is_regression and data.feature_names == ["weight"]
    assert error_by_k(data, [18])[0] == pytest.approx(
        np.sqrt(np.mean((data.y_test - data.y_train.mean()) ** 2))
    )
    assert read(csv(flowers([1, 2, 3])), regression=True).is_regression


def test_a_test_file_is_matched_by_column_name():
    test = flowers(("Größe", "café", "lily")).iloc[[0, 9, 20], ::-1].rename(columns=str.upper)
    data = read(CLEAN, test=csv(test).encode())
    assert data.X_test.tolist() == flowers().iloc[[0, 9, 20], :2].to_numpy().tolist()
    assert data.notes == ["No training row, so never predicted: class “lily”."]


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


def far_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content, message",
    [
        ("a,b,kind\n", "No rows of numbers"),
        (csv(flowers(["x"] * 3)).replace("kind", "class"), "same class, “x”"),
        (CLEAN + "about 3,5,rose\n", "Row 26, column “length” has “about 3”"),
        (CLEAN + "inf,5,rose\n", "Row 26, column “length”"),
        (CLEAN + "1,5,2,rose\n", "Row 26 has more values"),
        (CLEAN + "1,2,rose\n" * 80 + "1,5,2,5,2,rose\n", "Row 106 has more values"),
        (CLEAN + '1,5,"rose\n', "never closed"),
        (CLEAN + "1,5,Rose\n", "both “Rose” and “rose”"),
        ("a;kind\n" + "1,234;x\n2,500;y\n" * 3, "Row 2, column “a”.*decimals or thousands"),
        ("a;b;kind\n" + "1.200;950;x\n2.500;870;y\n" * 3, "decimals or thousands"),
        ("a,label\n1,x\n2,y\n", "Only 2 usable rows"),
        (saved(Image.new("L", (9, 9))), "not a table"),
        (xlsx(flowers())[:900], "cut short"),
        (far_cell(), "the limit is"),
        ("1,2\n" * (limits.ROWS + 1), "500,001 rows"),
        ("1," * 20_000 + "1\n", "columns; the limit is"),
        ("a,label\n" + "".join(f"{i % 7},c{i // 2}\n" for i in range(500)), "250 classes"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_an_unknown_target_or_an_unlabelled_test_file():
    with pytest.raises(InputError, match=r"no column “sort”.*length, weight, kind"):
        read(CLEAN, "sort")
    with pytest.raises(InputError, match="In the test file: There is no column “kind”"):
        read(CLEAN, test=csv(flowers().drop(columns="kind")).encode())


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def swatches(prefix="", size=lambda i: (20, 10)):
    colours = {"rød": (200, 0, 0), "蓝": (0, 0, 200)}
    return {
        f"{prefix}{name}/{i}.png": saved(Image.new("RGB", size(i), colour))
        for name, colour in colours.items()
        for i in range(4)
    }


def uploaded(content):
    return as_dataset(read_upload(content), "upload", None, 0)


def test_a_zip_of_folders():
    clean = uploaded(zipped(swatches()))
    junk = {"__MACOSX/all/rød/._0.png": b"x", "all/.DS_Store": b"x", "all/rød/Thumbs.db": b"x"}
    wrapped = uploaded(zipped(swatches("all/") | junk))
    assert (clean.class_names, clean.image_shape) == (["rød", "蓝"], (10, 20, 3))
    assert np.array_equal(clean.X_train, wrapped.X_train) and not wrapped.notes


def test_mixed_sizes_broken_images_and_a_test_folder():
    files = swatches("d/train/", lambda i: (9 + 200 * i, 50)) | swatches("d/test/")
    data = uploaded(zipped(files | {"d/train/rød/bad.jpg": b"x"}))
    assert (data.image_shape, len(data.X_test)) == ((32, 32, 3), 8)
    assert "bad.jpg" in data.notes[0] and accuracy_by_k(data, [1])[0] == 1


@pytest.mark.parametrize(
    "train, test",
    [
        ("training_set/", "test_set/"),
        ("a/seg_train/seg_train/", "a/seg_test/seg_test/"),
        ("Train/", "dev/"),
    ],
)
def test_split_folders_by_other_names(train, test):
    data = uploaded(zipped(swatches(train) | swatches(test)))
    assert (data.class_names, len(data.X_train), len(data.X_test)) == (["rød", "蓝"], 8, 8)


def test_a_class_called_train():
    files = {name.replace("蓝", "train"): image for name, image in swatches("vehicles/").items()}
    assert uploaded(zipped(files)).class_names == ["rød", "train"]


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_arrays():
    X, y = np.random.default_rng(0).random((12, 3, 9, 8)), np.array(["a", "b"] * 6)
    images = uploaded(npz(x_train=X, y_train=y, x_test=X[:2], y_test=y[:2]))
    assert images.X_test[0].reshape(images.image_shape)[4, 5, 1] == round(255 * X[0, 1, 4, 5])
    table = uploaded(npz(X=X[:, 0, 0], y=X[:, 1, 1, 1], extra=y))
    assert "Left out extra" in table.notes[0]
    assert table.is_regression and table.image_shape is None


@pytest.mark.parametrize(
    "content, message",
    [
        (npz(X=np.array([{}], object), y=[1]), "pickled"),
        (npz(a=[1], b=[2]), "holds a, b"),
        (npz(X=np.ones((5, 2)), y=[1]), "5 rows"),
        (npz(X=np.full((5, 2), np.nan), y=range(5)), "NaN in row 0"),
        (zipped({"1.png": saved(Image.new("L", (9, 9)))}), "one folder per class"),
        (zipped({"a/1.png": bytes(2_000_000)}), "unpacked"),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_refused_archives(monkeypatch, content, message):
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match=message):
        uploaded(content)
