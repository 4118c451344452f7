"""Show code: the lines that give the numbers on screen, to copy or to download as a notebook."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from knn_core.teaching.recipes import scikit
from knn_core.teaching.recipes.notebook import as_notebook
from knn_core.teaching.recipes.view import Cells, View
from knn_ui.runtime import costs, jobs
from knn_ui.runtime.scheduler import Cost

Recipe = Callable[[View], Cells]
Files = Mapping[str, bytes | Callable[[], bytes]]  # that the code reads, by name
INSTALLING = "To install `knn_core`, run `pip install .` in the dashboard’s folder."
BESIDE = " Put the files that the code names beside the notebook."
CLOSE = "Of equally distant rows scikit-learn takes any, so a few answers may differ."


def action(
    view: View, ours: Recipe, theirs: Recipe | None = None, files: Files | None = None
) -> dict[str, Callable[[], None]]:
    """For `live.show`. Nothing is written until it is clicked."""
    return {"Show code": partial(_dialog, view, ours, theirs, files or {})}


@st.dialog("The code for this view", width="large")
def _dialog(view: View, ours: Recipe, theirs: Recipe | None, files: Files) -> None:
    run = view.run

    def rows() -> bytes:
        cost = costs.features(run) + Cost(0.1, 2 * scikit.MOST_FILE_BYTES)
        return jobs.run(object(), partial(scikit.rows_file, run), cost)

    tabs = st.tabs(["knn_core", "scikit-learn"] if theirs else ["knn_core"])
    with tabs[0]:
        advice = INSTALLING if run.source.title and theirs else INSTALLING + BESIDE
        _recipe("knn_core", str(run), ours(view), advice, files)
    if theirs:
        with tabs[1]:
            cells = jobs.run(object(), lambda: theirs(view), costs.rows(run))
            files = {scikit.FILE: rows} if scikit.needs_file(run) else {}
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
