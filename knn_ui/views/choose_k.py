"""The score against k: on the test rows, on the training rows and by cross-validation."""

from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn import evaluation, votes
from knn_core.teaching.recipes.view import View
from knn_ui.views import colours, curves, markup, results
from knn_ui.views.chart import Trace, band, dots, line
from knn_ui.views.results import Scoring
from knn_ui.views.scene import Scene

MOST_SHOWN_FOLDS = 10
DOTTED_KS = 50  # evenly spaced on the axis; with all k, the folds' dots would hide the curves
DECIMALS = 6  # in the downloaded table


@dataclass(frozen=True)
class Question:
    runs: tuple[tuple[str, Experiment], ...]  # by their curves' names; the chosen one is first
    scoring: Scoring
    folds: int  # 0 for no cross-validation
    with_training: bool

    @property
    def run(self) -> Experiment:
        return self.runs[0][1]

    @property
    def key(self) -> tuple[object, ...]:
        return tuple(run.key for _, run in self.runs), self.scoring, self.folds, self.with_training

    @property
    def largest_k(self) -> int:
        return results.largest_k(self.run.sizes.n_train)

    @property
    def largest_fold_k(self) -> int:
        return min(self.largest_k, evaluation.largest_k(self.run.sizes.n_train, self.folds))

    @property
    def averages_folds(self) -> bool:
        return self.scoring.measure is None and self.folds <= MOST_SHOWN_FOLDS

    def at(self, k: int) -> View:
        """What the code for this page is written from."""
        return View(
            self.run,
            k,
            self.scoring.measure,
            self.scoring.threshold,
            others=tuple(run for _, run in self.runs[1:]),
            with_training=self.with_training,
            folds=self.folds,
            largest_fold_k=self.largest_fold_k if self.folds else 0,
            averages_folds=self.averages_folds,
        )


class Scores(NamedTuple):
    """Each has a row per k."""

    tests: dict[str, np.ndarray]
    training: np.ndarray | None
    validation: np.ndarray | None
    by_fold: np.ndarray | None  # if there are few enough folds to show


def scores(question: Question) -> Scores:
    run, measure, threshold = question.run, question.scoring.measure, question.scoring.threshold
    data, tests = run.data, {}
    for name, variant in question.runs:
        given = results.answers(variant, threshold)
        tests[name] = evaluation.grade(data, given, data.y_test, measure)
    training = validation = by_fold = None
    if question.with_training:
        ks = range(1, question.largest_k + 1)
        training = run.scores(ks, True, measure, threshold)
    if question.folds:
        table = run.held_out(question.largest_fold_k, question.folds)
        if question.averages_folds:
            by_fold = evaluation.fold_scores(
                data, table, question.folds, run.weights, measure, threshold
            )
            validation = evaluation.mean_of_folds(data, by_fold)
        else:  # a small fold may lack a class, so all are scored together
            validation = evaluation.scores(
                data, table, data.y_train, run.weights, measure, threshold
            )
    return Scores(tests, training, validation, by_fold)


def draw(question: Question) -> Scene:
    found, run, scoring = scores(question), question.run, question.scoring
    data, scene = run.data, Scene(scoring.caption(run))
    title = escape(scoring.title(data), quote=False)  # Plotly would show &quot; as it is
    chart = curves.by_k(scene, _traces(question, found), title, not data.is_regression)
    if found.validation is None:
        button = '<button class="plain" data-set="cv=5+folds">Cross-validate</button>'
        advice = f'<span class="served">The test rows must not choose k. {button} for that.</span>'
    else:
        best = evaluation.best_k(data, found.validation)
        score = found.validation[best - 1]
        chart.marks.append(curves.flag(chart, best, score, f"recommended: k = {best}"))
        advice = (
            f'Cross-validation recommends <button class="plain" data-set="k={best}">'
            f"<b>k = {best}</b></button> ({results.shown(data, score)} over the folds)."
        )
    readouts, remarks = _words(question)
    scene.html = (
        markup.row(
            f'<p class="readout" {scene.live(readouts)}></p><p class="remark advice">{advice}</p>',
            grow=0,
        )
        + f'<p class="remark steady" {scene.live(remarks)}></p>'
        + scene.chart(chart, "curve", "The score against k")
    )
    return scene


def table(question: Question) -> dict[str, Any]:
    """The curves as columns, for a download."""
    found, run = scores(question), question.run
    columns = found.tests | {"Training": found.training, "Cross-validation": found.validation}
    if found.by_fold is not None:
        columns |= {f"Fold {number}": fold for number, fold in enumerate(found.by_fold.T, 1)}
    count = question.largest_k
    rounded = {
        name: [*column.round(DECIMALS).tolist(), *[""] * (count - len(column))]
        for name, column in columns.items()
        if column is not None
    }
    about = {"score": question.scoring.title(run.source), "data": question.scoring.caption(run)}
    return {"k": range(1, count + 1), **rounded} | {n: [v] * count for n, v in about.items()}


def _traces(question: Question, found: Scores) -> list[Trace]:
    data, traces = question.run.data, curves.lines(found.tests)
    chosen = traces[0]["y"]
    ks = curves.ks_of(chosen)
    if not data.is_regression and question.scoring.measure is None:
        interval = evaluation.confidence_interval(chosen, len(data.y_test))
        traces.append(band(ks, *interval, "95% interval", colours.BLUE))
    if found.training is not None:
        traces.append(line(ks, found.training, "Training", colours.GREY, "dashdot"))
    if found.validation is not None:
        fold_ks = curves.ks_of(found.validation)
        traces.append(line(fold_ks, found.validation, "Cross-validation", colours.ORANGE))
        if found.by_fold is not None:
            dot = {"size": "0.25em", "color": colours.ORANGE, "opacity": 0.6}
            dotted = np.unique(np.geomspace(1, len(fold_ks), DOTTED_KS).round().astype(int))
            each = np.repeat(dotted, question.folds), found.by_fold[dotted - 1].ravel()
            traces.append(dots(*each, "Each fold", dot))
    baseline = evaluation.baseline(data, data.y_test, question.scoring.measure)
    values = np.concatenate([trace["y"] for trace in traces])
    if values.min() - np.ptp(values) <= baseline <= values.max() + np.ptp(values):  # it is in reach
        ends = np.array([1, len(ks)]), np.array([baseline] * 2)
        traces.append(line(*ends, "Baseline", colours.GREY, "dot", 2))
    return traces


def _words(question: Question) -> tuple[list[str], list[str]]:
    """The readout for each k, and the line below it."""
    run, scoring = question.run, question.scoring
    data, given = run.data, results.answers(run, scoring.threshold)
    readouts = [f"k = {k}: {r}" for k, r in enumerate(results.readouts(data, given, scoring), 1)]
    parts = [results.comparisons(data, given, scoring)]
    if not data.is_regression and scoring.measure is None:
        accuracy = evaluation.grade(data, given, data.y_test)
        lows, highs = evaluation.confidence_interval(accuracy, len(given))
        spans = zip(np.abs(lows), highs, strict=True)
        parts.insert(0, [f"95% interval {low:.1%} to {high:.1%}" for low, high in spans])
    if not data.is_regression and scoring.threshold == votes.MAJORITY:
        ties = evaluation.ties(data, run.neighbours(question.largest_k), run.weights)
        parts.append([f"{count:,} decided by a tie" for count in ties.sum(axis=0)])
    return readouts, [" · ".join(remarks) for remarks in zip(*parts, strict=True)]
