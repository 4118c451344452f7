"""Whatever the sidebar offers works on every page, at the smallest sizes."""

from itertools import cycle

import pytest
from streamlit.testing.v1 import AppTest

from knn_core.features.kinds import offered
from knn_core.knn.distances import METRICS
from tests.driver import ROOT

VIEWS = [
    ("home", {}),
    ("choose_k", {"cv": 5, "training": True, "compare": "metric"}),
    ("choose_k", {"cv": -1, "compare": "weights"}),
    ("mistakes", {"view": "shares"}),
    ("mistakes", {"view": "map", "point": 0}),
    ("digit", {}),
]


@pytest.mark.parametrize("name", ["optdigits", "mnist-sample", "wine", "cifar10"])
def test_the_smallest_sizes(dataset, name):
    metrics = cycle([*METRICS, "l2"])
    for features in offered(dataset(name)):
        app = AppTest.from_file(str(ROOT / "dashboard.py"), default_timeout=120)
        for page, state in VIEWS:
            choice = {"dataset": name, "train": 5, "test": 1, "features": features}
            for key, value in (choice | {"metric": next(metrics)} | state).items():
                app.session_state[key] = value
            app.switch_page(f"pages/{page}.py").run()
            assert not app.exception and not app.error, (features, page, state)
            if (name, page) != ("wine", "digit"):
                assert any("5 training / 1 test" in c.value.replace("\\", "") for c in app.caption)
