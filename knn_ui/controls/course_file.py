"""A file of the course folder. The link may choose another target for a table."""

from functools import partial
from pathlib import Path

import streamlit as st

from knn_core.data import course
from knn_core.data.dataset import Dataset
from knn_core.data.own.target import Doubt
from knn_core.errors import InputError
from knn_ui.controls import dependents, own_table, widgets
from knn_ui.runtime import jobs, link
from knn_ui.views import wording

HOLDS = {None: "as the file suggests", False: "Classes", True: "Amount"}


def load(path: Path) -> Dataset:
    """While its target is a question, the page stops."""
    target, regression = link.text("target") or None, link.choice("holds", HOLDS, None)
    try:
        data = jobs.compute(
            _read, path, course.version(path), target, regression, doing="Reading the course’s file"
        )
    except InputError as error:
        if isinstance(error, Doubt) and error.choices:
            _ask(error)
        if target is None and regression is None:
            raise
        link.notice(wording.markdown(str(error)))
        link.settle(target=None, holds=None)
        return load(path)
    if data.records and data.records.columns:
        names = {name: name for name in [data.target_name, *data.records.column_names]}
        with st.sidebar:
            also = dependents.OF_FILE | {"holds": None}
            widgets.menu("Target", "target", names, data.target_name, also=also)
    return data


def _read(
    path: Path, version: course.Version, target: str | None, regression: bool | None
) -> Dataset:
    """The version is an argument so that a file that has changed is read again."""
    return course.read(path, target, regression)


def _ask(doubt: Doubt) -> None:
    if doubt.target:
        question, setting = own_table.TASK_QUESTION.format(doubt.target), "holds"
        answers = [choice.capitalize() for choice in doubt.choices]
    else:
        question, setting, answers = own_table.TARGET_QUESTION, "target", doubt.choices
        with st.sidebar:
            widgets.menu("Target", "target", {"": "Choose"} | {name: name for name in answers})
    own_table.ask(question, {one: partial(link.change, **{setting: one}) for one in answers})
    st.stop()
