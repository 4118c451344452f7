"""From a visitor's files and choices to a dataset. All of this runs inside jobs."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from knn_core.data.dataset import Dataset
from knn_core.data.files import ReadOptions
from knn_core.data.own.assembly import Examples, as_dataset
from knn_core.data.own.roles import ColumnRole
from knn_core.data.own.table_file import TableFile
from knn_core.data.own.upload import read_upload
from knn_core.data.spelling import tidy
from knn_core.errors import InputError
from knn_core.memo import Memo
from knn_ui import keys
from knn_ui.controls.own_files import File

PREVIEW_ROWS, PREVIEW_COLUMNS = 6, 40


class Choices(NamedTuple):
    """What the visitor has set. The rest is proposed."""

    options: ReadOptions = ReadOptions()
    target: str | None = None
    regression: bool | None = None
    roles: tuple[tuple[str, str], ...] = ()


class Outline(NamedTuple):
    """The little of a table that the panel shows."""

    options: ReadOptions
    sheets: list[str]
    preview: pd.DataFrame
    examples: dict[str, str]  # each column's first values
    targets: list[str]  # the likeliest first
    target: str | None  # None while that is a question
    roles: Mapping[str, ColumnRole]
    regression: bool
    is_sure: bool  # whether `regression` is no question


def read(file: File, options: ReadOptions, memo: Memo) -> TableFile | Examples:
    """The slow part, which another target or other roles do not repeat."""
    key = "upload", file.id, options
    return memo.get(key, lambda: read_upload(file.content(), options=options))


def outline(file: File, choices: Choices, memo: Memo) -> Outline:
    table = read(file, choices.options, memo)
    assert isinstance(table, TableFile)
    targets, is_sure = table.likely_targets()
    target = targets[0] if is_sure else None
    if choices.target in targets:
        target = choices.target
    chosen = {name: kind for name, kind in choices.roles if name in table.columns}
    roles = table.roles(target, chosen) if target else table.proposed
    regression, is_sure = table.is_amount(roles) if target else (False, False)
    if choices.regression is not None:
        regression, is_sure = choices.regression, True
    first = table.cells.head(PREVIEW_ROWS)
    shown = {
        str(name): ["" if pd.isna(cell) else tidy(cell)[:40] for cell in column]
        for name, column in first.items()
    }
    preview = pd.DataFrame(shown, first.index).iloc[:, :PREVIEW_COLUMNS].rename_axis("row")
    examples = {name: ", ".join(filter(None, cells[:3])) for name, cells in shown.items()}
    return Outline(
        table.options, table.sheets, preview, examples, targets, target, roles, regression, is_sure
    )


def build(files: Mapping[str, File], choices: Choices, memo: Memo) -> Dataset:
    train, test = files["train"], files.get("test")
    content = read(train, choices.options, memo)
    if isinstance(content, TableFile):
        if test and test.kind() != "table":
            raise InputError("The training file is a table, so the test file must be one too.")
        plan = outline(train, choices, memo)
        tested = test.content() if test else None
        data = content.dataset(plan.roles, plan.regression, tested, train.name)
    else:
        if test:
            content = read_upload(test.content(), content)
        assert isinstance(content, Examples)
        regression = choices.regression if train.kind() == "arrays" else False
        data = as_dataset(content, train.name, regression, seed=0)
    if test:
        data.reading["test"] = test.name
    # If it is dropped for lack of room and built again, what was derived from it still holds.
    object.__setattr__(data, "identity", keys.key_of((files, choices)))
    return data
