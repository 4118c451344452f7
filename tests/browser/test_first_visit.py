"""What a phone with an empty cache downloads, and what it shows meanwhile."""

import pytest

from benchmarks.first_visit import PAGES, PHONE, visit_twice

SIGN = "e => getComputedStyle(e, '::before').content"


@pytest.mark.parametrize("path, most_megabytes", [("/digit", 1.2), ("/choose_k", 2.6)])
def test_the_first_visit_is_small_and_the_second_next_to_nothing(visit, path, most_megabytes):
    first, second = visit_twice(visit(None, **PHONE), path, PAGES[path])
    assert most_megabytes / 2 < first.megabytes < most_megabytes
    assert second.megabytes < 0.15


def test_the_score_and_a_sign_of_loading_come_before_the_scripts(visit):
    visitor, held = visit(None), {}
    page = visitor.page
    for name in ("scene", "plotly"):
        page.route(f"**/{name}.js", lambda route, _, name=name: held.update({name: route}))
    with page.expect_request("**/scene.js"):
        page.goto(f"{visitor.url}/choose_k", wait_until="commit")
    assert "Loading" in page.locator(".st-key-scene").evaluate(SIGN)

    with page.expect_request("**/plotly.js"):
        held["scene"].continue_()
    visitor.sees("k = 5: 1759 / 1797")
    assert "Loading" in page.locator(".chart").evaluate(SIGN)

    held["plotly"].continue_()
    visitor.settle()
    assert page.locator(".nsewdrag").count() == 1
    assert (
        page.locator(".chart, .st-key-scene").evaluate_all(f"all => all.map({SIGN})")
        == ["none"] * 2
    )
