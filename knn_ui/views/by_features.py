"""One query's neighbours by pixels, by HOG and by the pretrained model, row above row."""

from collections.abc import Sequence
from dataclasses import replace

from knn_core.experiment import Experiment
from knn_core.features.extractors import Features
from knn_ui.views import markup, neighbours, results
from knn_ui.views.scene import Scene

LARGEST_K = 20  # more would not fit in a row
ROW_SHAPE = 3.2  # about a row's width over its height
TITLES = {"raw": "Pixels"}
MEANINGS = {"raw": "the same colours", "hog": "the same edges", "dinov2": "the same things"}
WITHOUT_MODEL = (
    '<span class="served"><button class="plain" data-set="model=true">Add DINOv2</button>, '
    "a pretrained network that compares what the pictures show.</span>"
)


def variants(run: Experiment, pretrained: Experiment | None) -> list[Experiment]:
    """Pixels, HOG, the chosen features if they are others, and then the model."""
    runs = [replace(run, features=Features(name)) for name in ("raw", "hog")]
    return list(dict.fromkeys([*runs, run, pretrained or run]))


def draw(runs: Sequence[Experiment], row: int) -> Scene:
    first, data = runs[0], runs[0].data
    settings = str(first).replace(f" · {first.features.title}", "")
    scene = Scene(f"{settings} · test row {row}")
    lines = [_line(scene, run, row) for number, run in enumerate(runs)]
    if runs[-1].features.name != "dinov2":
        lines.append(markup.paragraph("remark", WITHOUT_MODEL))
    picture = markup.example(data, row, "The query", test=True)
    query = markup.card(picture, f"truly {markup.label(data, data.y_test[row])}")
    scene.html = markup.row(
        markup.column(markup.heading("The query"), query, grow=1, kind="query narrow"),
        markup.column(*lines, grow=6.5, kind="by-features"),
    )
    return scene


def _line(scene: Scene, run: Experiment, row: int) -> str:
    data, name = run.data, run.features.name
    largest = min(LARGEST_K, len(data.X_train))
    scores = run.scores(range(1, largest + 1))
    table = run.neighbours(largest).of(row)
    ending = "error" if data.is_regression else "right"
    overall = (f"<b>{results.shown(data, score)}</b> {ending} on all test rows" for score in scores)
    about = markup.column(
        markup.heading(
            f"{TITLES.get(name, run.features.title)} <small>{MEANINGS.get(name, '')}</small>"
        ),
        neighbours.verdict(scene, data, table, run.weights, data.y_test[row]),
        f'<p class="remark" {scene.live(overall)}></p>',
        kind="about",
    )
    cards = [
        markup.card(
            markup.example(data, found, f"Neighbour {rank}", among=3 * rank),
            markup.label(data, data.y_train[found]),
            f'data-rank="{rank}"',
        )
        for rank, found in enumerate(table.indices[0], 1)
    ]
    return markup.row(about, markup.column(neighbours.fitted(scene, cards, ROW_SHAPE), grow=3))
