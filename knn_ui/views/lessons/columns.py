"""Columns on different scales, and columns of noise."""

from dataclasses import dataclass

import numpy as np

from knn_core.features.extractors import EXTRACTORS
from knn_core.teaching.lessons import wines
from knn_ui.views import colours
from knn_ui.views.chart import Axis, Chart, line
from knn_ui.views.lessons.layout import DOTTED, Lesson, lesson, mark, once, steps_axis
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings

_with_noise = once(wines.irrelevant_features)


def _plain(column: str) -> str:
    return column.split("_of_diluted")[0].replace("_", " ")


def _method() -> str:
    count = len(wines.all_wines().X_train)
    return f"{count} wines (UCI) · k = {wines.K} · {wines.FOLDS}-fold cross-validation"


@dataclass(frozen=True)
class Scale(Lesson):
    features: str

    @property
    def caption(self) -> str:
        return f"{_method()} · {EXTRACTORS[self.features].title}"

    @property
    def settings(self) -> Settings:
        return {"lesson": "scale", "scaling": self.features}

    def facts(self, k: int) -> dict[str, str]:
        names, shares, accuracy = wines.scale(self.features)
        largest = {"largest column": _plain(names[shares.argmax()])}
        return largest | {"largest share": f"{shares.max():.1%}", "score": f"{accuracy:.1%}"}

    def draw(self, scene: Scene) -> Html:
        names, shares, accuracy = wines.scale(self.features)
        names = [_plain(name) for name in names]
        bars = {
            "type": "bar",
            "x": names,
            "y": shares,
            "marker": {"color": colours.BLUE},
            "texttemplate": "%{y:.1%}",
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        y = Axis("Share of distance²", (0, 1.12), {"tickformat": ".0%", "tickvals": [0, 0.5, 1]})
        chart = Chart(Axis("", options={"dtick": 1}), y, [bars])
        if self.features == "raw":
            answer = "It has the largest numbers, so it picks the neighbours alone. Try one scale."
        else:
            answer = "On one scale, every column gets a say."
        most, least = shares.argmax(), shares.argmin()
        if np.isclose(shares[most], shares[least]):
            found = f"Each makes up {shares[most]:.1%} of the squared distance."
        else:
            found = (
                f"{names[most].capitalize()} makes up {shares[most]:.1%} of the squared distance."
            )
        return lesson(
            f"A wine has {len(names)} measurements. Which of them pick its neighbours?",
            scene.chart(chart, "scale", "Each column’s share of the squared distance"),
            f"Accuracy: {accuracy:.1%}",
            f"{found} {answer}",
        )


@dataclass(frozen=True)
class IrrelevantFeatures(Lesson):
    columns: int

    @property
    def caption(self) -> str:
        return f"{_method()} · mean of {wines.DRAWS} draws · selected by F-test within each fold"

    @property
    def settings(self) -> Settings:
        return {"lesson": "irrelevant_features", "columns": self.columns}

    def facts(self, k: int) -> dict[str, str]:
        with_all, selected = _with_noise()[wines.NOISE_COLUMNS.index(self.columns)]
        return {"score": f"{with_all:.1%}", "score after selection": f"{selected:.1%}"}

    def draw(self, scene: Scene) -> Html:
        results = _with_noise()
        at, real = wines.NOISE_COLUMNS.index(self.columns), wines.all_wines().X_train.shape[1]
        x = np.arange(len(results))
        traces = [
            line(x, results[:, 0], "All columns", colours.BLUE, **DOTTED),
            line(x, results[:, 1], f"The {real} best columns", colours.ORANGE, "dash", **DOTTED),
        ]
        y = Axis("Accuracy", (0.4, 1.02), {"tickformat": ".0%"})
        chart = mark(
            Chart(steps_axis("Columns of noise added", wines.NOISE_COLUMNS), y, traces), at
        )
        return lesson(
            "Can a column of pure noise do any harm?",
            scene.chart(chart, "noise", "Accuracy against columns of noise"),
            f"All columns: {results[at, 0]:.1%} · after selection: {results[at, 1]:.1%}",
            f"Every column counts the same, so the {real} real ones are "
            f"{real / (real + self.columns):.0%} "
            "of the squared distance. Keeping the ones that best separate the classes drops "
            "nearly all of the noise.",
        )
