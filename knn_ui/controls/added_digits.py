"""The digits that a visitor has added to the training rows. Nobody else's search sees them."""

from functools import partial

import numpy as np

from knn_core.classify import Added, queries_in
from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_ui.runtime import jobs, link, visitors
from knn_ui.views.digit import DigitView

MOST_ADDED = 100  # ten of each digit


def current(data: Dataset) -> tuple[Added, ...]:
    return visitors.current().get(_held_for(data), ())


def teach(event: object, view: DigitView) -> None:
    """Carry out a click on the scene, which sends "add 7" or "undo"."""
    data, picture, added = view.run.source, view.picture, current(view.run.source)
    labels = {f"add {label}": label for label in range(len(data.class_names))}
    if event == "undo":
        added = added[:-1]
    elif str(event) in labels and picture.content and data.digit_style:
        find = partial(queries_in, picture.content, view.run, view.prepare, picture.box)
        try:
            queries = jobs.run(object(), find)
        except InputError:  # the picture changed under the click, and the page is about to say why
            return
        row = queries[min(view.chosen, len(queries) - 1)].row
        # A second click on the same picture corrects the first.
        others = [one for one in added if not np.array_equal(one.row, row)]
        if len(others) == MOST_ADDED:
            link.notice(f"You can add {MOST_ADDED} digits, so your oldest one was taken out.")
        added = (*others, Added(row, labels[str(event)]))[-MOST_ADDED:]
    if added:
        visitors.current().keep(_held_for(data), added)
    else:
        visitors.current().forget(_held_for(data))


def _held_for(data: Dataset) -> str:
    return f"added to {data.name} {data.image_shape} {data.class_names}"
