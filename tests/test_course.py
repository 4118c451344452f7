"""The lecturer's folder."""

import pytest

from knn_core import InputError
from knn_core.data import course

ROWS = "size,kind,colour\n" + "".join(f"{n * n},{'ab'[n % 2]},{'xyz'[n % 3]}\n" for n in range(30))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KNN_COURSE_DIR", str(tmp_path))
    for name in ("things.csv", "more.csv", "README.md", ".DS_Store"):
        (tmp_path / name).write_text(ROWS)
    return tmp_path


def test_the_lecturers_target_and_test_set_are_used(folder):
    before = course.version(folder / "things.csv")
    (folder / "course.toml").write_text('["things.csv"]\ntarget = "kind"\ntest = "more.csv"')
    [path] = course.files().values()
    data = course.read(path)
    assert (data.target_name, len(data.X_train), len(data.X_test)) == ("kind", 30, 30)
    assert course.version(path) != before


def test_an_image_that_changes_within_a_folder_is_noticed(folder):
    image = folder / "pets" / "cats" / "1.png"
    image.parent.mkdir(parents=True)
    versions = {course.version(folder / "pets")}
    for content in (b"new", b"changed"):
        image.write_bytes(content)
        versions.add(course.version(folder / "pets"))
    assert len(versions) == 3


@pytest.mark.parametrize(
    "settings, message",
    [
        ('["things.csv"\n', "cannot be read"),
        ('[things.csv]\ntarget = "kind"', "in quotes"),
        ('["things.csv"]\ntest = ["more.csv"]', "one test set"),
        ('["things.csv"]\ntraget = "kind"', "option “traget”. Use: target"),
        ('["things.csv"]\ntarget = "weight"', "things.csv: .*weight.*course.toml"),
    ],
)
def test_a_slip_in_the_settings_is_named(folder, settings, message):
    (folder / "course.toml").write_text(settings)
    with pytest.raises(InputError, match=message):
        course.read(course.files()["things.csv"])


@pytest.mark.parametrize(
    "settings",
    ['["gone.csv"]\ntarget = "a"', '["good.csv"]\ntarg', '["good.csv"]\ntest = "gone.csv"'],
)
def test_a_mistake_in_the_settings_costs_at_most_the_courses_own_data(
    tmp_path, monkeypatch, settings
):
    monkeypatch.setenv("KNN_COURSE_DIR", str(tmp_path))
    (tmp_path / "good.csv").write_text("size,class\n" + "1,a\n2,b\n" * 9)
    (tmp_path / "course.toml").write_text(settings)
    assert list(course.files()) == ["good.csv"]
    if "good" not in settings:
        assert not course.read(tmp_path / "good.csv").is_private
        return
    with pytest.raises(InputError, match=r"course\.toml") as refusal:
        course.read(tmp_path / "good.csv")
    assert str(tmp_path) not in str(refusal.value)
