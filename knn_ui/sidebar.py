"""The sidebar: which data, how much of it, and how distance is measured."""

import math

import streamlit as st

from knn_core.data import catalog, download
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.features.kinds import KINDS, Features, offered
from knn_core.features.pca import USUAL_COMPONENTS
from knn_ui import controls, text, visitor
from knn_ui.cache import SHARED
from knn_ui.frame import KEEP, progress_bar
from knn_ui.selection import Selection

OWN = "own"
TITLES = {name: source.title for name, source in catalog.SOURCES.items()} | {OWN: "Your own data"}
FEWEST_TRAINING_ROWS = 5


def choose(classifies: bool = True) -> Selection:
    """Draw the sidebar. If the dataset is not here yet, ask for it and stop the page."""
    name = st.sidebar.selectbox(
        "Dataset",
        list(TITLES),
        format_func=TITLES.__getitem__,
        key="dataset",
        on_change=start_afresh,
        **KEEP,
    )
    if name == OWN:
        from knn_ui import own_data  # which loads pandas

        identity, whole = own_data.ask(on_change=start_afresh)
        title, cache, first_sizes = whole.name, visitor.private_cache(), None
    else:
        title, identity, whole = TITLES[name], name, _load(name)
        cache, first_sizes = SHARED, catalog.SOURCES[name].first_sizes

    afresh = st.session_state.pop("afresh", False)
    with st.sidebar:
        n_train, n_test, seed = _rows(whole, first_sizes, afresh)
        if afresh:
            st.session_state.features = _usual_features(whole)
        features, metric, weights = (
            (_features(whole, n_train), controls.metric(), controls.weights())
            if classifies
            else (Features(), "l2", "uniform")
        )
        if name != OWN:
            st.caption(f"Data: {catalog.SOURCES[name].credit}")
    return Selection(
        title, identity, whole, cache, n_train, n_test, seed, features, metric, weights
    )


def start_afresh(dataset: str | None = None) -> None:
    """Another dataset starts with its own usual sizes and features."""
    st.session_state.afresh = True
    if dataset:
        st.session_state.dataset = dataset


def caption(selection: Selection, more: str = "") -> None:
    st.caption(text.markdown(selection.describe() + more))


def _load(name: str) -> Dataset:
    title, job = TITLES[name], ("download", name)
    try:
        if missing := catalog.missing_files(name):
            st.info(f"{title} is not on this computer yet. It is kept once it has been downloaded.")
            label = f"Download {title} ({download.megabytes(missing)})"
            clicked = st.button(label, type="primary", icon=":material/download:")
            if clicked or SHARED.is_running(job):
                with progress_bar(f"Downloading {title}") as progress:
                    SHARED.run(job, lambda step: catalog.fetch(name, step), progress)
                st.rerun()
            st.caption(download.by_hand(missing, catalog.data_dir()))
            st.stop()
        with progress_bar(f"Reading {title}") as progress:
            return SHARED.run(("read", name), lambda _: catalog.load_dataset(name), progress)
    except InputError as error:
        st.error(str(error), icon=":material/error:")  # the message is ours, and is Markdown
        st.stop()


def _rows(
    whole: Dataset, first_sizes: tuple[int, int] | None, afresh: bool
) -> tuple[int, int, int | None]:
    sizes = []
    totals = len(whole.X_train), len(whole.X_test)
    for label, key, fewest, total, usual in zip(
        ("Training", "Test"),
        ("train", "test"),
        (FEWEST_TRAINING_ROWS, 1),
        totals,
        first_sizes or totals,
        strict=True,
    ):
        if afresh:
            st.session_state[key] = min(usual, total)
        step = 10 ** max(0, int(math.log10(total)) - 1)
        sizes.append(
            controls.whole_number(
                f"{label} rows",
                min(fewest, total),
                total,
                usual,
                key,
                step=step,
            )
        )
    everything = dict(zip(("train", "test"), totals, strict=True))
    st.button(
        f"Use all {totals[0]:,} / {totals[1]:,}",
        type="tertiary",
        disabled=tuple(sizes) == totals,
        on_click=lambda: st.session_state.update(everything),
    )
    random = controls.buttons(
        "Rows", {False: "First", True: "Random"}, "rows", label_visibility="collapsed"
    )
    seed = st.number_input("Seed", 0, 999_999, 0, key="seed", **KEEP) if random else None
    return sizes[0], sizes[1], seed


def _usual_features(whole: Dataset) -> str:
    return "raw" if whole.image_shape else "standardised"


def _features(whole: Dataset, n_train: int) -> Features:
    names = offered(whole)
    name = st.selectbox(
        "Features",
        names,
        names.index(_usual_features(whole)),
        lambda name: KINDS[name].title,
        key="features",
        **KEEP,
    )
    if name != "pca":
        return Features(name)
    most = min(200, whole.X_train.shape[1], max(1, n_train // 2))  # so that every fold can fit them
    return Features(
        name, controls.whole_number("Components", 1, most, USUAL_COMPONENTS, "components")
    )
