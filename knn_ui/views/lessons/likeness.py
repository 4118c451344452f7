"""What a distance takes for alike: changes to one image, and changes to all the data."""

from dataclasses import dataclass

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn.distances import METRICS
from knn_core.teaching.lessons import changes, pixels
from knn_ui.views import colours, displays, imaging, markup, wording
from knn_ui.views.chart import INK, Axis, Chart, dots, line
from knn_ui.views.lessons.layout import Lesson, lesson
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings, rows_settings


@dataclass(frozen=True)
class ThreeCopies(Lesson):
    run: Experiment
    row: int
    metric: str

    @property
    def caption(self) -> str:
        title = METRICS[self.metric].title
        return f"{self.run.rows_caption} · test row {self.row} · raw pixels · {title}"

    @property
    def settings(self) -> Settings:
        return rows_settings(self.run) | {"lesson": "pixels", "row": self.row, "norm": self.metric}

    def facts(self, k: int) -> dict[str, str]:
        distances = pixels.equally_far(self.run.data, self.row, self.metric).distances
        copies = {name: value for name, value in distances.items() if name != "Original"}
        are_level = len({wording.number(round(value, 3)) for value in copies.values()}) == 1
        return {"nearest": "All the same" if are_level else min(copies, key=copies.__getitem__)}

    def draw(self, scene: Scene) -> Html:
        data, title = self.run.data, METRICS[self.metric].title
        copies = pixels.equally_far(data, self.row, self.metric)
        distance, shift = copies.distances["Shifted"], f"{copies.shift:.2g}"
        captions: dict[str, Html] = {
            "Original": markup.label(data, data.y_test[self.row]),
            "Shifted": f"by {shift} {'pixel' if shift == '1' else 'pixels'}",
            "Darkened": f"to {copies.brightness:.0%}",
            "Blotted": f"over {copies.blotted:.0%}",
        }
        dists = {name: wording.number(round(value, 3)) for name, value in copies.distances.items()}
        cards = [
            markup.card(
                imaging.image(data, values, name),
                t'<b>{name}</b> {captions[name]}<br><span class="spoiler">d = {dists[name]}</span>',
            )
            for name, values in copies.rows.items()
        ]
        answer: list[Html] = [
            f"{title} compares each pixel with the one in the same place, and knows no shapes."
        ]
        if rival := pixels.nearest_of_another_class(data, self.row, self.metric):
            number, gap = rival
            label = markup.label(data, data.y_train[number])
            picture = displays.of(data).card(data.observation(number), "An image of another class")
            under = t"<b>Other class</b> {label}<br>d = {wording.number(gap)}"
            cards.append(t'<div class="spoiler">{markup.card(picture, under)}</div>')
            if gap < distance:
                answer.append(t" This {label} is even nearer than the image’s own copies.")
            elif distance:
                answer.append(t" This {label} is {gap / distance:.2f} times as far as they are.")

        return lesson(
            "Which copy is nearest to the original?",
            t'<div class="showcase clue"><div class="copies">{cards}</div></div>',
            f"None: all three are at {title} distance {dists['Shifted']}.",
            answer,
        )


@dataclass(frozen=True)
class ChangedData(Lesson):
    change: str

    @property
    def caption(self) -> str:
        return f"{changes.POINTS} uniform points · the star’s {changes.K} nearest, before and after"

    @property
    def settings(self) -> Settings:
        return {"lesson": "changes", "change": self.change}

    def draw(self, scene: Scene) -> Html:
        query, parts, counts = changes.telling_point(), [], []
        for metric in ("l2", "l1"):
            effect, title = changes.effect(self.change, metric), METRICS[metric].title
            chart = _plane(effect, query, metric)
            alt = f"One point’s neighbours by {title}, before and after"
            parts.append(markup.column(scene.chart(chart, metric, alt)))
            counts.append(f"{effect.kept.sum()} of {changes.POINTS} by {title}")
        return lesson(
            f"After {changes.CHANGES[self.change].words} of all the data, "
            "who keeps their neighbours?",
            markup.row(*parts),
            f"Points with the same {changes.K} nearest: {', '.join(counts)}.",
            changes.CHANGES[self.change].why,
        )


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
    title = {"text": t"<b>{METRICS[metric].title}</b>", "font": {"size": "1.3em"}}
    return Chart(x, y, traces, layout={"legend": {"title": title}})
