"""ARFF and Orange's files, which declare their columns."""

import pytest

from knn_core.data.own.table_file import TableFile
from tests.tables import read

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ARFF = r"""% a remark
@RELATION 'a shop'
@attribute 'unit price'	REAL % a remark
  @attribute "for" {'men\'s', "a, b", NA}
@attribute sold date "yyyy-MM-dd HH:mm"
@attribute size{1,2,3}
@attribute liked {no, yes}
@DATA
"""
DENSE = r"""1.5,'men\'s','2024-01-01 10:00',1,no
0,"a, b",?,2,yes
% between
?,NA,?,3,no

2,?,?,1,yes
"""
SPARSE = r"""{0 1.5, 2 '2024-01-01 10:00'}
{1 "a, b", 2 ?, 3 2, 4 yes}, {2}
% between
{0 ?, 1 NA, 2 ?, 3 3}

{0 2, 1 ?, 2 ?, 4 yes}
"""
TABS = DENSE.replace('"a, b"', "@").replace(",", "\t").replace("@", "'a, b'")
WEIGHTED = DENSE.replace(",yes", ", yes, {0.5} % heavy")


@pytest.mark.parametrize("rows", [DENSE, SPARSE, TABS, WEIGHTED], ids=range(4))
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_every_form_of_arff_rows(rows, ending):
    data = read((ARFF + rows * 2).replace("\n", ending))
    price, wearer, size = data.records.columns
    assert (data.target_name, data.class_names) == ("liked", ["no", "yes"])
    assert (price.name, str(price.values[:4].tolist())) == ("unit price", "[1.5, 0.0, nan, 2.0]")
    assert wearer.categories == ["NA", "a, b", "men's"]
    assert str(wearer.values[:4].tolist()) == "[2.0, 1.0, 0.0, nan]"
    assert size.values[:4].tolist() == [0, 1, 2, 0] and size.categories == ["1", "2", "3"]
    assert data.records.cells.index[:4].tolist() == [9, 10, 12, 14]
    assert ("weights" in data.notes[0]) == (rows in (SPARSE, WEIGHTED))


NAMES = "grade\tpupil\troom\thours\tweight\tlabel\n"
HEADERS = [
    NAMES + "d\ts\td\tc\tc\td\nc\tm\t\t\tw\ti\n",
    NAMES
    + "discrete\tstring\t1 2 a\\ b\tcontinuous\t\t\nclass a=b\tmeta\tc=#f00\t\tweight\tignore\n",
    "cD#grade\tmS#pupil\tD#room\thours\tw#weight\ti#label\n",
]


@pytest.mark.parametrize("header", HEADERS, ids=["short", "long", "one row"])
def test_every_form_of_oranges_header(header):
    rows = [f"{n % 5}\t{n % 7}\t{n % 2 + 1}\t{n * 7 % 11}\t{n % 4}\t{n % 3}" for n in range(30)]
    table = TableFile((header + "\n".join(rows)).encode())
    kinds = ["target", "name", "category", "number", "left out", "left out"]
    roles = {name: role.kind for name, role in table.roles().items()}
    assert roles == dict(zip(NAMES.split(), kinds, strict=True)) and len(table.cells) == 30


def test_a_declared_amount_is_one():
    rows = "".join(f"{n * 7 % 11},{n % 5}\n" for n in range(30))
    assert read("a,cC#stars\n" + rows).is_regression
    assert read(
        "@relation r\n@attribute a real\n@attribute stars real\n@data\n" + rows
    ).is_regression
