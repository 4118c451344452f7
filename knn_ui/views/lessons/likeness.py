"""What a distance takes for alike: changes to one image, and changes to all the data."""

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn.distances import METRICS
from knn_core.teaching.lessons import changes, pixels
from knn_ui.views import colours, markup, text
from knn_ui.views.chart import INK, Axis, Chart, dots, line
from knn_ui.views.lessons.layout import lesson
from knn_ui.views.scene import Scene


def three_copies(run: Experiment, row: int, metric: str) -> Scene:
    data, title = run.data, METRICS[metric].title
    copies = pixels.equally_far(data, row, metric)
    distance, shift = copies.distances["Shifted"], f"{copies.shift:.2g}"
    captions = {
        "Original": markup.label(data, data.y_test[row]),
        "Shifted": f"by {shift} {'pixel' if shift == '1' else 'pixels'}",
        "Darkened": f"to {copies.brightness:.0%}",
        "Blotted": f"over {copies.blotted:.0%}",
    }
    dists = {name: text.number(round(value, 3)) for name, value in copies.distances.items()}
    cards = [
        markup.card(
            markup.image(data, values, name),
            f"<b>{name}</b> {captions[name]}<br>d = {dists[name]}",
        )
        for name, values in copies.rows.items()
    ]
    answer = f"{title} compares each pixel with the one in the same place, and knows no shapes."
    if rival := pixels.nearest_of_another_class(data, row, metric):
        number, gap = rival
        label = markup.label(data, data.y_train[number])
        picture = markup.example(data, number, "An image of another class")
        cards.append(markup.card(picture, f"<b>Other class</b> {label}<br>d = {text.number(gap)}"))
        if gap < distance:
            answer += f" This {label} is even nearer than the image’s own copies."
        elif distance:
            answer += f" This {label} is {gap / distance:.2f} times as far as they are."

    scene = Scene(f"{run.rows_caption} · test row {row} · raw pixels · {title}", follows_k=False)
    scene.html = lesson(
        "Which copy is nearest to the original?",
        f'<div class="showcase"><div class="copies">{"".join(cards)}</div></div>',
        f"None: all three are at {title} distance {dists['Shifted']}.",
        answer,
    )
    return scene


def changed_data(change: str) -> Scene:
    scene = Scene(
        f"{changes.POINTS} uniform points · the star’s {changes.K} nearest, before and after",
        follows_k=False,
    )
    query, parts, counts = changes.telling_point(), [], []
    for metric in ("l2", "l1"):
        effect, title = changes.effect(change, metric), METRICS[metric].title
        chart = _plane(effect, query, metric)
        alt = f"One point’s neighbours by {title}, before and after"
        parts.append(markup.column(scene.chart(chart, metric, alt)))
        counts.append(f"{effect.kept.sum()} of {changes.POINTS} by {title}")
    scene.html = lesson(
        f"After {changes.CHANGES[change].words} of all the data, who keeps their neighbours?",
        markup.row(*parts),
        f"Points with the same {changes.K} nearest: {', '.join(counts)}.",
        changes.CHANGES[change].why,
    )
    return scene


def _plane(effect: changes.Effect, query: int, metric: str) -> Chart:
    points, (distances, after) = effect.points, effect.after.of(query)
    angles = np.linspace(0, 2 * np.pi, 97)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    lengths = METRICS[metric].distance(np.zeros(2), directions)[:, None]
    outline = points[query] + distances[0, -1] * directions / lengths

    def some(
        rows: np.ndarray | slice | list[int], name: str, **marker: object
    ) -> dict[str, object]:
        return dots(points[rows, 0], points[rows, 1], name, marker)

    traces = [
        line(outline[:, 0], outline[:, 1], "", colours.BLUE, width=2, hoverinfo="skip"),
        some(slice(None), "", color=colours.GREY, size="0.45em"),
        some(effect.before.indices[query], "Before", color=colours.ORANGE, size="0.6em"),
        some(after[0], "After", color=INK, size="1em", symbol="circle-open"),
        some([query], "", color=colours.BLUE, size="0.8em", symbol="star"),
    ]
    x = Axis("x", (-1.3, 1.3), {"constrain": "domain"})
    y = Axis("y", (-1.05, 1.2), {"scaleanchor": "x", "constrain": "domain"})
    title = {"text": f"<b>{METRICS[metric].title}</b>", "font": {"size": "1.3em"}}
    return Chart(x, y, traces, layout={"legend": {"title": title}})
