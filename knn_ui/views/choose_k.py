"""The score against k: on the test rows, on the training rows and by cross-validation."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn import evaluation, votes
from knn_core.knn.distances import METRICS
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.writing import CodeSettings
from knn_ui.views import colours, curves, markup, results, wording
from knn_ui.views.chart import Trace, band, dots, line
from knn_ui.views.results import ScoredView
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html, joined
from knn_ui.views.view import Code, Settings

MOST_SHOWN_FOLDS = 10
DOTTED_KS = 50  # evenly spaced on the axis; with all k, the folds' dots would hide the curves
DECIMALS = 6  # in the downloaded table
LEAVE_ONE_OUT = -1  # in a link


class Scores(NamedTuple):
    """Each has a row per k."""

    tests: dict[str, np.ndarray]  # by their curves' names
    training: np.ndarray | None
    validation: np.ndarray | None
    by_fold: np.ndarray | None  # if there are few enough folds to show


@dataclass(frozen=True)
class ScoreCurves(ScoredView):
    folds: int = 0  # none for no cross-validation
    with_training: bool = False
    others: tuple[Experiment, ...] = ()  # which differ from `run` in one setting
    each_fold: bool = False  # whether every fold's scores are dots

    @property
    def settings(self) -> Settings:
        folds = LEAVE_ONE_OUT if self.folds == self.run.sizes.n_train else self.folds
        own = {"cv": folds, "training": self.with_training or None, "compare": self._compared}
        own["each_fold"] = self.each_fold or None
        if self._compared == "features":
            own["model"] = any(other.features.extractor.pretrained for other in self.others)
        return super().settings | own

    def code(self, k: int) -> Code:
        settings = CodeSettings(
            self.run,
            k,
            self.scoring.measure,
            self.scoring.threshold,
            others=self.others,
            with_training=self.with_training,
            folds=self.folds,
            largest_fold_k=self._largest_fold_k if self.folds else 0,
            averages_folds=self._averages_folds,
        )
        return Code(settings, ours.scores, scikit.scores)

    def draw(self, scene: Scene) -> Html:
        found, data = self.scores(), self.run.data
        title = self.scoring.title(data)
        traces = self._traces(found)
        chart = curves.by_k(scene, traces, title, not data.is_regression)
        chart.layout["showlegend"] = False
        key = curves.key(scene, chart, traces, lambda score: results.shown(data, score))
        if found.validation is None:
            button = markup.button("Cross-validate", "cv=5+folds")
            advice = markup.served(t"The test rows must not choose k. {button} for that.")
        else:
            best = evaluation.best_k(data, found.validation)
            score = found.validation[best - 1]
            chart.marks.append(curves.flag(chart, best, score, f"recommended: k = {best}"))
            button = markup.button(t"<b>k = {best}</b>", f"k={best}")
            shown = results.shown(data, score)
            advice = t"Cross-validation recommends {button} ({shown} over the folds)."
        readouts = (f"k = {k}: {words}" for k, words in enumerate(self.readouts(), 1))
        return [
            markup.row(
                t'<p class="readout" {scene.live(readouts)}></p>',
                t'<p class="remark advice">{advice}</p>',
                grow=0,
            ),
            t'<p class="remark steady" {scene.live(self._remarks())}></p>',
            key,
            scene.chart(chart, "curve", "The score against k"),
        ]

    def facts(self, k: int) -> dict[str, str]:
        found, data, facts = self.scores(), self.run.data, super().facts(k)
        if found.training is not None:
            facts["training score"] = results.shown(data, found.training[k - 1])
        if found.validation is not None:
            facts["recommended k"] = str(evaluation.best_k(data, found.validation))
        return facts

    def scores(self) -> Scores:
        run, data, folds = self.run, self.run.data, self.folds
        measure, threshold = self.scoring.measure, self.scoring.threshold
        tests = {
            self._name(one): evaluation.grade(
                data, results.answers(one, threshold), data.y_test, measure
            )
            for one in (run, *self.others)
        }
        training = validation = by_fold = None
        if self.with_training:
            training = run.scores(range(1, results.largest_k(run) + 1), True, measure, threshold)
        if folds:
            table, how = (
                run.held_out(self._largest_fold_k, folds),
                (run.weights, measure, threshold),
            )
            if self._averages_folds:
                by_fold = evaluation.fold_scores(data, table, folds, *how)
                validation = evaluation.mean_of_folds(data, by_fold)
            else:  # a small fold may lack a class, so all are scored together
                validation = evaluation.scores(data, table, data.y_train, *how)
        return Scores(tests, training, validation, by_fold)

    def columns(self) -> dict[str, Any]:
        """The curves, for a download."""
        found, count = self.scores(), results.largest_k(self.run)
        columns = found.tests | {"Training": found.training, "Cross-validation": found.validation}
        if found.by_fold is not None:
            columns |= {f"Fold {number}": fold for number, fold in enumerate(found.by_fold.T, 1)}
        rounded = {
            name: [*column.round(DECIMALS).tolist(), *[""] * (count - len(column))]
            for name, column in columns.items()
            if column is not None
        }
        in_common = self.run.caption(without=self._compared) + self.scoring.remark(self.run.source)
        about = {
            "score": [self.scoring.title(self.run.source)] * count,
            "data": [in_common] * count,
        }
        return {"k": range(1, count + 1), **rounded, **about}

    @property
    def _compared(self) -> str | None:
        """The setting in which the curves differ."""
        for setting in ("features", "metric", "weights"):
            if any(getattr(other, setting) != getattr(self.run, setting) for other in self.others):
                return setting
        return None

    def _name(self, run: Experiment) -> str:
        names = {
            "features": run.features.extractor.title,
            "metric": METRICS[run.metric].title,
            "weights": wording.WEIGHT_TITLES[run.weights],
        }
        return f"Test, {names[self._compared]}" if self._compared else "Test"

    @property
    def _largest_fold_k(self) -> int:
        left = evaluation.largest_k(self.run.sizes.n_train, self.folds)
        return min(results.largest_k(self.run), left)

    @property
    def _averages_folds(self) -> bool:
        return self.scoring.measure is None and self.folds <= MOST_SHOWN_FOLDS

    def _traces(self, found: Scores) -> list[Trace]:
        data, traces = self.run.data, curves.lines(found.tests)
        chosen = traces[0]["y"]
        ks = curves.ks_of(chosen)
        if not data.is_regression and self.scoring.measure is None:
            interval = evaluation.confidence_interval(chosen, len(data.y_test))
            traces.append(band(ks, *interval, "95% interval", colours.BLUE))
        if found.training is not None:
            traces.append(line(ks, found.training, "Training", colours.GREY, "dashdot"))
        if found.validation is not None:
            fold_ks = curves.ks_of(found.validation)
            traces.append(line(fold_ks, found.validation, "Cross-validation", colours.ORANGE))
            if self.each_fold and found.by_fold is not None:
                dot = {"size": "0.25em", "color": colours.ORANGE, "opacity": 0.6}
                dotted = np.unique(np.geomspace(1, len(fold_ks), DOTTED_KS).round().astype(int))
                each = np.repeat(dotted, self.folds), found.by_fold[dotted - 1].ravel()
                traces.append(dots(*each, "Each fold", dot))
        baseline = evaluation.baseline(data, data.y_test, self.scoring.measure)
        values = np.concatenate([trace["y"] for trace in traces])
        if values.min() - np.ptp(values) <= baseline <= values.max() + np.ptp(values):  # in reach
            ends = np.array([1, len(ks)]), np.array([baseline] * 2)
            traces.append(line(*ends, "Baseline", colours.GREY, "dot", 2))
        return traces

    def _remarks(self) -> list[Html]:
        """The line below the readout, for each k."""
        run, data, parts = self.run, self.run.data, [self.comparisons()]
        if not data.is_regression and self.scoring.measure is None:
            accuracy = evaluation.grade(data, self.answers(), data.y_test)
            lows, highs = evaluation.confidence_interval(accuracy, len(data.y_test))
            spans = zip(np.abs(lows), highs, strict=True)
            parts.append([f"95% interval {low:.1%} to {high:.1%}" for low, high in spans])
        if not data.is_regression and self.scoring.threshold == votes.MAJORITY:
            ties = evaluation.ties(data, results.neighbours(run), run.weights)
            parts.append([f"{count:,} decided by a tie" for count in ties.sum(axis=0)])
        return [joined(" · ", remarks) for remarks in zip(*parts, strict=True)]
