"""The columns of a table that distances are measured on. The link holds the choice."""

import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.data.spelling import quoted
from knn_ui.runtime import jobs, link
from knn_ui.views import wording

KEY = "columns"


def chosen(source: Dataset, pin: dict[str, str]) -> Dataset:
    """The table with the chosen columns only. `pin` goes into the link along with a choice."""
    choices = source.choosable_columns
    known, wanted = set(choices), wording.split_names(link.text(KEY))
    names = list(dict.fromkeys(name for name in wanted if name in known))
    if unknown := [name[:40] for name in wanted if name not in known]:
        link.notice(wording.markdown(f"The link’s column {quoted(unknown)} is no feature here."))
    link.settle(columns=wording.joined_names(names))

    def changed() -> None:
        link.change(
            **pin, columns=wording.joined_names(st.session_state[KEY]), across=None, up=None
        )

    if len(choices) > 1:
        st.session_state[KEY] = names
        placeholder = f"All {len(choices):,}, or type names"
        st.multiselect("Columns", choices, key=KEY, on_change=changed, placeholder=placeholder)
    return jobs.compute(Dataset.with_columns, source, tuple(names)) if names else source
