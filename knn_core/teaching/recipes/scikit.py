"""Recipes that use scikit-learn alone, on a file that holds the rows in use.

They may differ from the page by a few rows: of equally distant rows, scikit-learn takes any.
"""

import io
import json

import numpy as np

from knn_core.data import words
from knn_core.data.dataset import arrives_sorted
from knn_core.experiment import Experiment
from knn_core.features import pca
from knn_core.knn import evaluation
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.writing import Cells, CodeSettings, call, cell, class_rows, literal

FILE, TEXTS_FILE = "rows.npz", "texts.json"
MOST_FILE_BYTES = 60_000_000  # larger rows are loaded with knn_core instead
METRICS = {"l2": "euclidean", "l1": "manhattan", "cosine": "cosine"}
STEPS = {  # the features that scikit-learn has too
    "standardised": ("preprocessing", "StandardScaler"),
    "min-max": ("preprocessing", "MinMaxScaler"),
    "pca": ("decomposition", "PCA"),
    "counts": ("feature_extraction.text", "CountVectorizer"),
    "tfidf": ("feature_extraction.text", "TfidfVectorizer"),
}
WORDS_IN = [  # as `words.words_in`
    f'UNSPACED = r"{words.UNSPACED}"',
    "",
    "def words_in(text):",
    '    """Without spaces, signs and their pairs are words. A text like :) is its own word."""',
    "    text = text.lower()",
    r"""    found = regex.findall(rf"(?V1)[\w--{UNSPACED}]{{2,}}", text)""",
    '    found += regex.findall(UNSPACED + "{2}", text, overlapped=True)',
    "    return found + regex.findall(UNSPACED, text) or text.split()",
]
SCORES = {
    "accuracy": "accuracy_score",
    "balanced": "balanced_accuracy_score",
    "f1": "f1_score",
    "precision": "precision_score",
    "recall": "recall_score",
}


def needs_file(run: Experiment) -> bool:
    n_train, n_test, _ = run.sizes
    row_bytes = run.source.width * run.source.X_train.itemsize
    if model := run.features.extractor.pretrained:
        row_bytes = max(row_bytes, 4 * model.width)
    return (n_train + n_test) * row_bytes <= MOST_FILE_BYTES


def file_name(run: Experiment) -> str:
    return TEXTS_FILE if _are_texts(run) else FILE


def rows_file(run: Experiment) -> bytes:
    """The rows in use or, where scikit-learn cannot compute them, their features."""
    data, file = run.data, io.BytesIO()
    X_train, X_test = data.X_train, data.X_test
    if _are_texts(run):
        parts = {
            name: getattr(data, name).tolist()
            for name in ("X_train", "y_train", "X_test", "y_test")
        }
        return json.dumps(parts | {"class_names": data.class_names}).encode()
    if _comes_computed(run):
        X_test, X_train = run.test_features(), run.fitted().X_train
    np.savez(
        file,
        X_train=X_train,
        y_train=data.y_train,
        X_test=X_test,
        y_test=data.y_test,
        class_names=np.array(data.class_names, str),
    )
    return file.getvalue()


def counts(asked: CodeSettings) -> Cells:
    if asked.is_regression:
        return [_rows(asked.run), "print(np.mean(y_train), np.std(y_train))"]
    return [
        _rows(asked.run),
        cell(
            "counts = np.bincount(y_train, minlength=len(class_names))",
            "for name, count in zip(class_names, counts):",
            '    print(name, count, "training rows")',
            class_rows(asked, "X_train[y_train == y]"),
        ),
    ]


def one_row(asked: CodeSettings) -> Cells:
    search = "model.kneighbors(query)"
    if asked.run.features.name in STEPS:
        search = "model[-1].kneighbors(model[:-1].transform(query))"
    answer = "predicted" if asked.is_regression else "class_names[predicted]"
    return [
        _rows(asked.run),
        _model(asked),
        cell(
            f"query = X_test[[{asked.row}]]",
            f"[distances], [neighbours] = {search}",
            f"[predicted] = {_predicting(asked, 'query')}",
            'print("Training rows", neighbours, "at", distances)',
            f'print("Prediction:", {answer})',
        ),
    ]


def scores(asked: CodeSettings) -> Cells:
    cells, data = [_rows(asked.run), _model(asked), _score(asked)], asked.run.data
    has_same_folds = not data.encoding and not arrives_sorted(data.y_train, asked.is_regression)
    is_plain = asked.measure is None and not asked.has_threshold
    is_averaged = asked.folds and asked.averages_folds and asked.k <= asked.largest_fold_k
    if has_same_folds and is_plain and is_averaged:
        scoring = "neg_mean_squared_error" if asked.is_regression else None
        folds = f"cv=KFold({asked.folds})"
        mean = "np.sqrt(-by_fold.mean())" if asked.is_regression else "by_fold.mean()"
        cells.append(
            cell(
                "from sklearn.model_selection import KFold, cross_val_score",
                "",
                call(
                    "by_fold = cross_val_score", "model, X_train, y_train", folds, scoring=scoring
                ),
                f"validation = {mean}",
                asked.printed("validation", f"cross-validated, at k = {asked.k}"),
            )
        )
    return cells


def mistakes(asked: CodeSettings) -> Cells:
    if asked.is_regression:
        lines = ["errors = predicted - y_test", "print(abs(errors).max())"]
    else:
        lines = [
            "labels = np.arange(len(class_names))",
            "matrix = metrics.confusion_matrix(y_test, predicted, labels=labels)",
            "print(matrix)  # a row per true class, a column per predicted class",
            "print(metrics.classification_report(",
            "    y_test, predicted, labels=labels, target_names=class_names, zero_division=0",
            "))",
        ]
    return [_rows(asked.run), _model(asked), _score(asked), cell(*lines)]


def _comes_computed(run: Experiment) -> bool:
    return run.features.name not in ("raw", *STEPS)


def _are_texts(run: Experiment) -> bool:
    return run.source.kind == "text" and not _comes_computed(run)


def _rows(run: Experiment) -> str:
    if needs_file(run) and _are_texts(run):
        return cell(
            "import json",
            "import numpy as np",
            "",
            f"with open({literal(TEXTS_FILE)}) as file:",
            "    rows = json.load(file)",
            'X_train, X_test = np.array(rows["X_train"], object), np.array(rows["X_test"], object)',
            'y_train, y_test = np.array(rows["y_train"]), np.array(rows["y_test"])',
            'class_names = rows["class_names"]',
        )
    if not needs_file(run):
        rows = "data.X_train, data.X_test"
        if _comes_computed(run):
            rows = "run.fitted().X_train, run.test_features()"
        if not _are_texts(run):
            rows = f"(X.astype(float) for X in ({rows}))"
        return cell(
            "import numpy as np",
            *ours.set_up(run),
            "# These rows are too many for a download, so knn_core loads them.",
            f"X_train, X_test = {rows}",
            "y_train, y_test, class_names = data.y_train, data.y_test, data.class_names",
        )
    held = f"the rows' {run.features.title} features" if _comes_computed(run) else "the rows in use"
    return cell(
        "import numpy as np",
        "",
        f"rows = np.load({literal(FILE)})  # {held}",
        'X_train, X_test = rows["X_train"].astype(float), rows["X_test"].astype(float)',
        'y_train, y_test, class_names = rows["y_train"], rows["y_test"], rows["class_names"]',
    )


def _model(asked: CodeSettings) -> str:
    run, kind = asked.run, "KNeighborsRegressor" if asked.is_regression else "KNeighborsClassifier"
    settings = {"n_neighbors": asked.k, "metric": METRICS[run.metric], "weights": run.weights}
    imports = [f"from sklearn.neighbors import {kind}"]
    if run.features.name not in STEPS:
        return cell(
            *imports, "", call(f"model = {kind}", **settings), "model.fit(X_train, y_train)"
        )
    module, name = STEPS[run.features.name]
    imports += [
        "from sklearn.pipeline import make_pipeline",
        f"from sklearn.{module} import {name}",
    ]
    step, data, definitions = f"{name}()", run.data, []
    if _are_texts(run) and not all(
        map(words.are_as_in_scikit_learn, [*data.X_train, *data.X_test])
    ):
        step, definitions = f"{name}(analyzer=words_in)", [*WORDS_IN, ""]
        imports.append("import regex")
    elif name == "PCA":
        count = run.features.components or min(pca.USUAL_COMPONENTS, *data.X_train.shape)
        step = call(name, str(count), random_state=0)
    elif name == "StandardScaler" and data.encoding and data.encoding.is_one_hot.any():
        imports.append("from sklearn.compose import make_column_transformer")
        numbers = np.flatnonzero(~data.encoding.is_one_hot).tolist()
        step = f'make_column_transformer(({step}, {numbers}), remainder="passthrough")'
        step += "\n# The other columns are one-hot, and stay 0 or 1."
    return cell(
        *sorted(imports),
        "",
        *definitions,
        f"features = {step}",
        call(f"knn = {kind}", **settings),
        "model = make_pipeline(features, knn).fit(X_train, y_train)",
    )


def _predicting(asked: CodeSettings, rows: str) -> str:
    positive = evaluation.positive_class(asked.run.data)
    if positive is None or not asked.has_threshold:
        return f"model.predict({rows})"
    share = f"model.predict_proba({rows})[:, {positive}]"
    return f"np.where({share} > {asked.threshold}, {positive}, {1 - positive})"


def _score(asked: CodeSettings) -> str:
    positive = evaluation.positive_class(asked.run.data)
    name, options = "root_mean_squared_error", dict[str, object]()
    if not asked.is_regression:
        name = SCORES[asked.measure or "accuracy"]
    if asked.measure in ("f1", "precision", "recall"):
        options = {"average": "macro"} if positive is None else {"pos_label": positive}
    return cell(
        "from sklearn import metrics",
        "",
        f"predicted = {_predicting(asked, 'X_test')}",
        call(f"score = metrics.{name}", "y_test", "predicted", **options),
        asked.printed("score"),
    )
