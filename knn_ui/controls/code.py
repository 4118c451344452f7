"""Show code: the lines that give the numbers on screen, to copy or to download as a notebook."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from knn_core.data import catalog
from knn_core.teaching.recipes import scikit
from knn_core.teaching.recipes.notebook import as_notebook
from knn_core.teaching.recipes.writing import Cells
from knn_ui.runtime import jobs
from knn_ui.views.view import Code

type Files = Mapping[str, bytes | Callable[[], bytes]]  # that the code reads, by name
INSTALLING = "To install `knn_core`, run `pip install .` in the dashboard’s folder."
BESIDE = " Put the files that the code names beside the notebook."
CLOSE = "Of equally distant rows scikit-learn takes any, so a few answers may differ."


@st.dialog("The code for this view", width="large")
def dialog(code: Code) -> None:
    settings, run, theirs = code.settings, code.settings.run, code.theirs
    tabs = st.tabs(["knn_core", "scikit-learn"] if theirs else ["knn_core"])
    with tabs[0]:
        is_named = run.source.name in catalog.DATASETS and theirs
        advice = INSTALLING if is_named else INSTALLING + BESIDE
        _recipe("knn_core", str(run), code.ours(settings), advice, code.files)
    if theirs:
        with tabs[1]:
            cells = jobs.run(object(), partial(theirs, settings))
            rows = partial(jobs.run, object(), partial(scikit.rows_file, run))
            files = {scikit.file_name(run): rows} if scikit.needs_file(run) else {}
            _recipe("scikit-learn", str(run), cells, CLOSE + BESIDE if files else CLOSE, files)


def _recipe(library: str, caption: str, cells: Cells, advice: str, files: Files) -> None:
    button = partial(st.download_button, on_click="ignore", icon=":material/download:")
    with st.container(horizontal=True, vertical_alignment="center"):
        notebook, name = as_notebook(caption, advice, cells), f"knn with {library}.ipynb"
        button("Notebook", notebook, name, "application/x-ipynb+json", key=f"notebook {library}")
        for name, content in files.items():
            button(name, content, name)
        st.caption(advice)
    st.code("\n\n".join(cells), wrap_lines=True)
