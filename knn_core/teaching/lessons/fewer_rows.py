"""Condensed rows beside as many random ones, to see whether it matters which rows are kept."""

from dataclasses import replace

import numpy as np

from knn_core.data.dataset import Dataset, stratified_order
from knn_core.experiment import Experiment, kept


def at_random(run: Experiment) -> Experiment:
    """The experiment on as many training rows as condensing keeps, with each class's fair share."""
    return replace(run, source=_drawn(run), rows=None)


@kept("features", "metric")
def _drawn(run: Experiment) -> Dataset:
    rows = stratified_order(run.data.y_train, seed=0)[: run.condensed().sizes.n_train]
    return run.data.thinned(np.sort(rows), "a random part")
