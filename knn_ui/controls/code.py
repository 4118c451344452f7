"""Show code: the lines that give the numbers on screen, to copy or to download as a notebook."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from knn_core.teaching.recipes import scikit
from knn_core.teaching.recipes.notebook import as_notebook
from knn_core.teaching.recipes.view import Cells, View
from knn_ui.runtime import costs, jobs
from knn_ui.runtime.scheduler import Cost

Recipe = Callable[[View], Cells]
EXACT = "This gives the page’s numbers. `pip install .` in the dashboard’s folder installs it."
OWN_FILES = " Put your files beside the notebook, under the names in the code."
CLOSE = "Of equally distant rows scikit-learn takes any, so a few answers may differ."
BESIDE = f"Put `{scikit.FILE}` beside the notebook. "


def action(view: View, ours: Recipe, theirs: Recipe | None = None) -> dict[str, Callable[[], None]]:
    """For `live.show`. Nothing is written until it is clicked."""
    return {"Show code": partial(_dialog, view, ours, theirs)}


@st.dialog("The code for this view", width="large")
def _dialog(view: View, ours: Recipe, theirs: Recipe | None) -> None:
    run = view.run
    tabs = st.tabs(["knn_core", "scikit-learn"] if theirs else ["knn_core"])
    with tabs[0]:
        advice = EXACT if run.source.title and theirs else EXACT + OWN_FILES
        _recipe("knn_core", view, ours(view), advice)
    if theirs:
        with tabs[1]:
            cells = jobs.run(object(), lambda _: theirs(view), costs.rows(run))
            needs_file = scikit.needs_file(run)
            advice = BESIDE + CLOSE if needs_file else CLOSE
            _recipe("scikit-learn", view, cells, advice, needs_file)


def _recipe(library: str, view: View, cells: Cells, advice: str, with_rows: bool = False) -> None:
    run = view.run

    def rows() -> bytes:
        cost = costs.features(run) + Cost(0.1, 2 * scikit.MOST_FILE_BYTES)
        return jobs.run(object(), partial(scikit.rows_file, run), cost)

    button = partial(st.download_button, on_click="ignore", icon=":material/download:")
    with st.container(horizontal=True, vertical_alignment="center"):
        notebook, name = as_notebook(str(run), advice, cells), f"knn with {library}.ipynb"
        button("Notebook", notebook, name, "application/x-ipynb+json", key=f"notebook {library}")
        if with_rows:
            button(scikit.FILE, rows, scikit.FILE)
        st.caption(advice)
    st.code("\n\n".join(cells), wrap_lines=True)
