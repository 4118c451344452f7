"""Recipes that use `knn_core`. They give the page's numbers exactly."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from knn_core.data import catalog
from knn_core.data.dataset import Dataset, Rows
from knn_core.experiment import Experiment
from knn_core.teaching.recipes.writing import Cells, CodeSettings, call, cell, class_rows, literal

if TYPE_CHECKING:
    from knn_core.classify import Added

PICTURE, ADDED = "picture.png", "added.npz"


def counts(asked: CodeSettings) -> Cells:
    """What Explore shows."""
    imports, lines = loading(asked.run)
    start = cell("import numpy as np", *_imports(imports), "", *lines)
    if asked.is_regression:
        return [start, cell("print(data)", "print(np.mean(data.y_train), np.std(data.y_train))")]
    return [
        start,
        cell(
            "counts = np.bincount(data.y_train, minlength=len(data.class_names))",
            "for name, count in zip(data.class_names, counts):",
            '    print(name, count, "training rows")',
            class_rows(asked, "data.X_train[data.y_train == y]"),
        ),
    ]


def one_row(asked: CodeSettings) -> Cells:
    """What Home shows: a test row's neighbours and their answer."""
    answer = "predicted" if asked.is_regression else "data.class_names[predicted]"
    predicting = ["[predicted] = run.model().predict(query, k)"]
    if asked.has_threshold:
        settings = f"data, run.neighbours(k), run.weights, threshold={asked.threshold}"
        predicting = [
            "from knn_core.knn.evaluation import answers",
            f"predicted = answers({settings})[{asked.row}, -1]",
        ]
    cells = [
        _start(asked),
        cell(
            f"query = run.test_features()[[{asked.row}]]",
            "[distances], [neighbours] = run.model().kneighbors(query, k)",
            *predicting,
            'print("Training rows", neighbours, "at", distances)',
            f'print("Prediction:", {answer})',
        ),
    ]
    return [*cells, _score(asked), *_compared(asked)] if asked.others else cells


def scores(asked: CodeSettings) -> Cells:
    """What Choose k shows."""
    cells = [_start(asked), _score(asked), *_compared(asked)]
    if asked.with_training:
        scoring = call("run.scores", "[k]", training=True, **_scoring(asked))
        cells.append(cell(f"[training] = {scoring}", asked.printed("training", "training rows")))
    return [*cells, _cross_validation(asked)] if asked.folds else cells


def mistakes(asked: CodeSettings) -> Cells:
    """What Mistakes shows."""
    answers = call(
        "answers", "data", "run.neighbours(k)", "run.weights", threshold=asked.given_threshold
    )
    if asked.is_regression:
        tool, lines = [], ["errors = predicted - data.y_test", "print(abs(errors).max())"]
    else:
        tool = ["from knn_core.knn.mistakes import confusion, per_class"]
        lines = [
            "matrix = confusion(data.y_test, predicted, len(data.class_names))",
            "print(matrix)  # a row per true class, a column per predicted class",
            "[by_class] = per_class(data.y_test, predicted[:, None], len(data.class_names))",
            "print(by_class.round(3))  # precision, recall and F1",
        ]
    imports = ["from knn_core.knn.evaluation import answers", *tool, ""]
    return [_start(asked), _score(asked), cell(*imports, f"predicted = {answers}[:, -1]", *lines)]


def suspects(asked: CodeSettings) -> Cells:
    """What Mistakes shows of the training rows."""
    lines = [
        "suspects = run.suspects()",
        "print(suspects.head(10))",
        'print(suspects.nlargest(10, "loneliness"))',
        "print(run.duplicates())",
    ]
    return [cell(*set_up(asked.run)), cell(*lines)]


def condensed(asked: CodeSettings) -> Cells:
    """What the lesson on fewer rows shows."""
    lines = [
        "from knn_core.teaching.lessons.fewer_rows import at_random",
        "",
        "for one in (run, run.condensed(), at_random(run)):",
        '    print(f"{one.sizes.n_train:,} rows: {one.score(k=1):.1%}")',
    ]
    return [cell(*set_up(asked.run)), cell(*lines)]


def indexes(asked: CodeSettings) -> Cells:
    """What the lesson on indexes shows."""
    lines = [
        "from knn_core.teaching.lessons.recall import trade_off",
        "",
        "print(trade_off(run).frame().to_string())",
    ]
    return [cell(*set_up(asked.run)), cell(*lines)]


def new_rows(asked: CodeSettings, source: object, all_rows: bool) -> Cells:
    """What Predict shows. `source` is a typed row, file names, or None for unlabelled rows."""
    predicting = call(
        "answers = run.predict", "new", "k", all_rows=all_rows, threshold=asked.given_threshold
    )
    cells = [_start(asked), cell(f"new = {literal(source)}", predicting, "print(answers)")]
    answer = call("other.predict", "new", "k", all_rows=all_rows, threshold=asked.given_threshold)
    return [*cells, *_compared(asked, f"    print({answer})")]


def picture(
    asked: CodeSettings,
    prepare: bool,
    has_added: bool = False,
    box: tuple[float, ...] | None = None,
    chosen: int = 0,
) -> Cells:
    """What Digit shows, for a picture saved as `PICTURE` and any added digits as `ADDED`."""
    run, options = asked.run, {"prepare": None if prepare else False, "box": box and list(box)}
    if has_added:
        start = cell("import numpy as np", *set_up(run))
        lines = [
            "from knn_core.classify import Added, classify_each",
            "",
            f"mine = np.load({literal(ADDED)})",
            'added = [Added(row, label) for row, label in zip(mine["X"], mine["y"])]',
        ]
        arguments = [literal(PICTURE), "run", f"k={asked.k}", "added=added"]
        lines.append(call("result = classify_each", *arguments, **options) + f"[{chosen}]")
    else:
        imports, reading = loading(run)
        is_one = box or not (prepare and run.data.digit_style)
        function, which = ("classify_digit", "") if is_one else ("classify_digits", f"[{chosen}]")
        imports += [function, "Features"] if run.features.components else [function]
        start = cell(*_imports(imports), "", *reading)
        arguments = [literal(PICTURE), "data", f"k={asked.k}", f"features={_features(run)}"]
        settings = {"metric": run.metric, "weights": run.weights} | options
        lines = [call(f"result = {function}", *arguments, **settings) + which]
    return [
        start,
        cell(
            *lines,
            'print("Training rows", result.indices, "at", result.distances)',
            'print("Prediction:", data.class_names[result.label])',
        ),
    ]


def added_file(added: Sequence[Added]) -> bytes:
    file = io.BytesIO()
    np.savez(file, X=[one.row for one in added], y=[one.label for one in added])
    return file.getvalue()


def loading(run: Experiment) -> tuple[list[str], list[str]]:
    """The names to import from `knn_core`, and the lines that put the rows in use into `data`."""
    source = run.source
    imports, lines = _reading(source)
    if source.chosen_columns:
        lines.append(call("data = data.with_columns", literal(list(source.chosen_columns))))
    if run.rows and run.rows != Rows(len(source.X_train), len(source.X_test)):
        n_train, n_test, seed = run.rows
        lines.append(call("data = data.subsample", str(n_train), str(n_test), seed=seed))
    return imports, lines


def _features(run: Experiment) -> str:
    name, components = literal(run.features.name), run.features.components
    return call("Features", name, components=components) if components else name


def _experiment(run: Experiment) -> str:
    settings = {"metric": run.metric, "weights": run.weights}
    return call("Experiment", "data", f"features={_features(run)}", **settings)


def set_up(*runs: Experiment) -> list[str]:
    """The lines that make `data` and, of the first experiment, `run`."""
    imports, lines = loading(runs[0])
    imports += ["Experiment", *("Features" for run in runs if run.features.components)]
    return [*_imports(imports), "", *lines, f"run = {_experiment(runs[0])}"]


def _reading(source: Dataset) -> tuple[list[str], list[str]]:
    if source.name in catalog.DATASETS and not source.is_private:
        return ["load_dataset"], [call("data = load_dataset", literal(source.name))]
    if source.records:
        of_files = "read_texts" if source.kind == "text" else "read_images"
        reader = of_files if source.records.cells is None else "read_table"
        return [reader], [call(f"data = {reader}", literal(source.name), **source.reading)]
    settings = {**source.reading, "regression": source.is_regression}
    return ["read_arrays"], [call("data = read_arrays", literal(source.name), **settings)]


def _imports(names: list[str]) -> list[str]:
    return [f"from knn_core import {', '.join(sorted(set(names)))}"] if names else []


def _start(asked: CodeSettings) -> str:
    return cell(*set_up(asked.run, *asked.others), f"k = {asked.k}")


def _scoring(asked: CodeSettings) -> dict[str, object]:
    return {"measure": asked.measure, "threshold": asked.given_threshold}


def _score(asked: CodeSettings) -> str:
    return cell(call("score = run.score", "k", **_scoring(asked)), asked.printed("score"))


def _compared(asked: CodeSettings, *more: str) -> Cells:
    if not asked.others:
        return []
    others = (f"    {_experiment(other)}," for other in asked.others)
    return [
        cell(
            "others = [",
            *others,
            "]",
            "for other in others:",
            "    " + call("other_score = other.score", "k", **_scoring(asked)),
            "    " + asked.printed("other_score", "{other}"),
            *more,
        )
    ]


def _cross_validation(asked: CodeSettings) -> str:
    table = "data", "table"
    if asked.averages_folds:
        scoring = call("evaluation.fold_scores", *table, "folds", "run.weights", **_scoring(asked))
        lines = [f"by_fold = {scoring}", "by_k = evaluation.mean_of_folds(data, by_fold)"]
    else:
        scoring = call(
            "evaluation.scores", *table, "data.y_train", "run.weights", **_scoring(asked)
        )
        lines = [f"by_k = {scoring}"]
    return cell(
        "from knn_core.knn import evaluation",
        "",
        f"folds = {asked.folds}",
        f"table = run.held_out({asked.largest_fold_k}, folds)  # outside each row's own fold",
        *lines,
        "best_k = evaluation.best_k(data, by_k)",
        asked.printed("by_k[best_k - 1]", "cross-validated, at the best k = {best_k}"),
    )
