"""Users' texts, in tables and in files, as people save them."""

import pandas as pd
import pytest

from knn_core import Experiment, InputError, read_table, read_texts
from knn_core.data import course
from knn_core.data.own import limits
from knn_core.data.own.upload import kind_of
from tests.texts import FRAME, PAIRS, SAYINGS, packed, pairs_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TABLES = {
    "csv": FRAME.to_csv(index=False).encode(),
    "with row numbers": FRAME.to_csv().encode(),
    "from Excel": FRAME.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252"),
    "tabs, quoted": FRAME.to_csv(index=False, sep="\t").encode(),
    "tabs, never quoted": "".join(f"{topic}\t{text}\n" for topic, text in PAIRS).encode(),
    "the label last": "".join(f"{text}  \t{topic}\r\n" for topic, text in PAIRS).encode(),
    "an empty text": FRAME.to_csv(index=False)
    .replace("\nweather", "\nsport,\nweather", 1)
    .encode(),
    "with authors": FRAME.assign(author=[f"Writer No{i}" for i in range(12)]),
}
FILES = {f"{topic}/{i}.txt": text for i, (topic, text) in enumerate(PAIRS)}
LINES = {topic: "\n".join(texts) for topic, texts in SAYINGS.items()}
HALVES = {
    (split, topic): "\n".join(texts[part])
    for topic, texts in SAYINGS.items()
    for split, part in [("train", slice(5)), ("test", slice(5, None))]
}
ARCHIVES = {
    "folders": FILES,
    "wrapped": {f"set/{name}": text for name, text in FILES.items()} | {"set/README.TXT": "about"},
    "no endings": {name.removesuffix(".txt"): text for name, text in FILES.items()},
    "Windows": {name: text.encode("cp1252") for name, text in FILES.items()},
    "Notepad": {name: f"{text}\r\n".encode("utf-16") for name, text in FILES.items()},
    "with an empty file": FILES | {"sport/new.txt": "", "sport/logo.png": b"\x89PNG\0"},
    "lines": {f"{topic}.txt": text.replace("\n", "\r\n\r\n") for topic, text in LINES.items()},
    "lines in folders": {f"{topic}/all.txt": text for topic, text in LINES.items()},
    "split lines": {f"{split}/{topic}.txt": text for (split, topic), text in HALVES.items()},
    "split by name": {f"{topic}_{split}.txt": text for (split, topic), text in HALVES.items()},
}


@pytest.mark.parametrize("name", TABLES)
def test_free_text_is_the_feature_where_it_is_all_there_is(name):
    assert pairs_of(read_table(TABLES[name])) == sorted(PAIRS)


def test_what_spilt_into_nameless_columns_is_no_feature():
    rows = [
        f"{topic},message number {i} about the {topic} of today,,"
        for i, topic in enumerate([*SAYINGS] * 60)
    ]
    rows[3], rows[70] = f"{rows[3][:-1]} and more,", f"{rows[70][:-1]} or less,"
    data = read_table("\n".join(["v1,v2,,", *rows]).encode())
    assert (data.kind, data.target_name) == ("text", "v1")


def test_beside_other_columns_text_is_chosen():
    frame = FRAME.assign(likes=[3, 9, 4] * 4, title=[f"a title of number {i}" for i in range(12)])
    assert read_table(frame, "topic").feature_names == ["likes"]
    for choice in ({"features": ["saying"]}, {"roles": {"saying": "text"}}):
        assert pairs_of(read_table(frame, "topic", **choice)) == sorted(PAIRS)
    both = read_table(frame.drop(columns="likes"), "topic", test=frame[:1])
    assert both.X_test.tolist() == [f"{PAIRS[0][1]}\na title of number 0"]
    with pytest.raises(InputError, match="not on both “saying” and “likes”"):
        read_table(frame, "topic", roles={"saying": "text", "likes": "number"})


def test_text_without_spaces_predicts_an_amount():
    texts = ["很好吃，下次再来", "味道很好，送餐快", "太难吃了，不会再点", "又冷又难吃，送餐慢"]  # noqa: RUF001
    frame = pd.DataFrame({"评论": texts, "分数": [4.5, 5, 1.5, 1]})
    run = Experiment(read_table(frame, "分数"))
    answers = run.predict(["真的很好吃", "难吃死了"], k=1, all_rows=True)
    assert answers.prediction.tolist() == [4.5, 1.5]


@pytest.mark.parametrize("name", ARCHIVES)
def test_files_in_any_layout(name):
    data = read_texts(content := packed(ARCHIVES[name]))
    assert kind_of(content) == "texts" and pairs_of(data) == sorted(PAIRS)
    assert len(data.X_test) == (2 if name.startswith("split") else 3)


def test_a_course_folder_of_texts_with_a_test_file(tmp_path):
    (tmp_path / "sayings").mkdir()
    for topic, text in LINES.items():
        (tmp_path / "sayings" / f"{topic}.txt").write_text(text, "utf-8")
    (tmp_path / "more.zip").write_bytes(packed({"Sport.txt": "goal\nmatch", "weather.txt": "rain"}))
    (tmp_path / "course.toml").write_text('[sayings]\ntest = "more.zip"')
    data = course.read(tmp_path / "sayings")
    assert (len(data.X_train), len(data.X_test), Experiment(data).score(k=1)) == (12, 3, 1)
    assert "Sport.txt, line 2" in [data.row_title(row, test=True) for row in range(3)]


def test_limits_and_files_without_classes(monkeypatch):
    with pytest.raises(InputError, match="one file per class"):
        read_texts(packed({"logo.png": b"\x89PNG\0"}))
    with pytest.raises(InputError, match="same class"):
        read_texts(packed({"all.txt": LINES["sport"]}))
    monkeypatch.setattr(limits, "TEXTS", 11)
    for read in (lambda: read_table(FRAME), lambda: read_texts(packed(ARCHIVES["lines"]))):
        with pytest.raises(InputError, match="12 texts; the limit is 11"):
            read()
