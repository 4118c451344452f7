"""The playground's data."""

import numpy as np
import pytest

from knn_core import accuracy_by_k
from knn_core.knn.distances import METRICS
from knn_core.teaching import toy


@pytest.mark.parametrize("shape", toy.SHAPES)
@pytest.mark.parametrize("classes", [2, 5])
def test_without_noise_the_shapes_are_separable(shape, classes):
    assert accuracy_by_k(toy.points(shape, 500, classes, 0), [1])[0] > 0.97


@pytest.mark.parametrize("metric", METRICS)
def test_the_outline_is_at_the_radius(metric):
    centre, outline = np.array([0.4, -0.2]), toy.ball(np.array([0.4, -0.2]), 0.3, metric)
    edge = outline[[1, -2]] if metric == "cosine" else outline
    np.testing.assert_allclose(METRICS[metric].distance(centre, edge), 0.3)
