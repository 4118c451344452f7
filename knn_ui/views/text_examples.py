"""What is in a dataset of texts: each class's size, its typical words and some of its rows."""

from dataclasses import dataclass

import numpy as np

from knn_core.features.bag_of_words import typical_words
from knn_ui.views import colours, markup
from knn_ui.views.displays.text_display import passage, texts_table
from knn_ui.views.explore import Gallery, class_sizes
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html

TYPICAL_WORDS = 5
MOST_TEXTS = 400  # keeps the scene small enough to send at once


@dataclass(frozen=True)
class TextExamples(Gallery):
    def draw(self, scene: Scene) -> Html:
        data = self.run.data
        order = np.random.default_rng(self.shuffle).permutation(len(data.y_train))
        if data.is_regression:
            rows = map(data.observation, order[: 10 * self.count])
            cells = [[markup.label(data, row.label or 0), passage(row)] for row in rows]
            return texts_table([markup.table_row(some) for some in cells])
        (train, test), boxes = class_sizes(data), []
        count = min(self.count, MOST_TEXTS // len(train))
        for y, words in enumerate(typical_words(data, TYPICAL_WORDS)):
            chosen = order[data.y_train[order] == y][:count]
            boxes.append(
                t"""<div><p>{markup.label(data, y)} {train[y]:,} training, {test[y]:,} test</p>
                {markup.bar(train[y] / train.max(), colours.of_class(y))}
                <p class="remark">Typical words: <b>{", ".join(words)}</b></p>
                {[passage(data.observation(row), words) for row in chosen]}</div>"""
            )
        return t'<div class="topics scroll">{boxes}</div>'
