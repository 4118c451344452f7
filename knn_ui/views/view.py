"""A view: all that one picture depends on, as a frozen value.

It gives its own link, cache key, caption and code, so these cannot disagree with what is drawn.
A page makes one from the controls, and hands it to `live.show`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar
from urllib.parse import urlencode

from knn_core import kinds
from knn_core.data import catalog
from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.teaching.recipes.writing import Cells, CodeSettings
from knn_ui import keys
from knn_ui.views import wording
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html, render

type Settings = dict[str, object]
type Recipe = Callable[[CodeSettings], Cells]
OWN = "own"  # a link's name for a visitor's own data


@dataclass(frozen=True)
class Code:
    """What Show code offers: a recipe for `knn_core`, and perhaps one for scikit-learn."""

    settings: CodeSettings
    ours: Recipe
    theirs: Recipe | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)  # that the code reads, by name


@dataclass(frozen=True)
class View(ABC):
    script: ClassVar[str] = ""  # a module in web/ that adds to the scene; see web/scene.js

    @property
    @abstractmethod
    def caption(self) -> str:
        """Names the data and the settings."""

    @property
    @abstractmethod
    def settings(self) -> Settings:
        """The link's parameters for this view on its page. Those that are None are left out."""

    @abstractmethod
    def draw(self, scene: Scene) -> Html:
        """The picture for every k. This is the slow part, and runs as a job."""

    def code(self, k: int) -> Code | None:
        """The lines that give the same numbers, if the view has any."""
        return None

    def facts(self, k: int) -> dict[str, str]:
        """What the tour may ask about it, by name and as it is shown: {"score": "27.8%"}."""
        return {}

    @property
    def follows_k(self) -> bool:
        return True

    @property
    def key(self) -> Hashable:
        return keys.key_of(self)

    def link(self, k: int) -> str:
        """What follows the `?` in an address that shows this view to anybody."""
        settings = self.settings | {"k": k if self.follows_k else None}
        return urlencode({name: value for name, value in settings.items() if value is not None})

    def scene(self) -> Scene:
        scene = self.empty_scene()
        scene.html = render(self.draw(scene))
        return scene

    def empty_scene(self) -> Scene:
        return Scene(self.caption, self.follows_k, self.script)


@dataclass(frozen=True)
class RunView(View):
    """A view of an experiment."""

    run: Experiment
    neighbour: int | None = field(default=None, kw_only=True)  # see `Scene`

    @property
    def caption(self) -> str:
        return str(self.run)

    @property
    def settings(self) -> Settings:
        run = self.run
        return rows_settings(run) | {
            "features": run.features.name,
            "components": run.features.components,
            "metric": None if run.metric == "l2" else run.metric,
            "weights": None if run.weights == "uniform" else run.weights,
            "neighbour": self.neighbour,
        }

    def empty_scene(self) -> Scene:
        return Scene(self.caption, self.follows_k, self.script, self.neighbour)


def link_name(data: Dataset) -> str:
    return OWN if data.is_private else data.name


def usual_sizes(source: Dataset) -> tuple[int, int]:
    """How many training and test rows a page starts with."""
    named = None if source.is_private else catalog.DATASETS.get(source.name)
    if named and named.first_sizes:
        return named.first_sizes
    n_train, n_test = len(source.X_train), len(source.X_test)
    share = kinds.of(source).usual_share
    return math.ceil(share * n_train), math.ceil(share * n_test)


def rows_settings(run: Experiment) -> Settings:
    """The link's parameters for the dataset and its rows in use."""
    source, (n_train, n_test, seed) = run.source, run.sizes
    named = None if source.is_private else catalog.DATASETS.get(source.name)
    settings: Settings = {"dataset": link_name(source)}
    if not (named or source.is_private) and "target" in source.reading:  # a course's table
        settings |= {"target": source.target_name, "holds": source.is_regression}
    if source.chosen_columns:
        settings["columns"] = wording.joined_names(source.chosen_columns)
    if (n_train, n_test) != usual_sizes(source):
        settings |= {"train": n_train, "test": n_test}
    return settings if seed is None else settings | {"rows": "Random", "seed": seed}
