"""What a visitor holds or has chosen, across reloads, second tabs, cut lines and new data."""

import re

from playwright.sync_api import expect

from knn_core.digit.examples import example
from tests.browser.test_digit_page import OF_FOUR, ONE
from tests.proxy import Proxy

CONNECTED = "[data-test-connection-state=CONNECTED]"
OWN = "dataset=own"


def table(rows, target="kind"):
    return f"size,weight,{target}\n".encode() + b"".join(
        f"{n % 7},{n * n},{'ab'[n % 3 == 0]}\n".encode() for n in range(rows)
    )


def test_a_first_upload_and_a_drawing_outlast_a_reload_at_once(visit):
    visitor = visit("/digit")
    with visitor.page.expect_response(lambda response: response.request.method == "PUT"):
        file = {"name": "three.png", "mimeType": "image/png", "buffer": example(3)}
        visitor.page.locator("input[type=file]").set_input_files(file)
    visitor.page.wait_for_function(
        "window.unanswered || document.body.innerText.includes('An example') === false"
    )
    visitor.page.reload()
    visitor.sees(re.compile("three.png.*Prediction: 3"))
    visitor.press("Clear")
    visitor.draw(ONE)
    visitor.page.reload()
    visitor.sees(re.compile("Your drawing.*Prediction: 1"))
    visitor.draw(OF_FOUR)  # the pad has its strokes back too
    visitor.sees("Prediction: 4")


def test_what_is_drawn_without_a_connection_counts_and_no_tap_is_lost(visit, server):
    with Proxy(server.url) as proxy:
        visitor = visit("/digit", server._replace(url=proxy.url))
        visitor.draw(ONE, OF_FOUR)
        proxy.cut()
        expect(visitor.page.locator(CONNECTED)).to_have_count(0)
        visitor.page.get_by_role("button", name="Undo", exact=True).click()
        proxy.mend()
        visitor.sees("Prediction: 1")
        visitor.page.evaluate("""() => {
            document.querySelector('[aria-label="Add it as 7"]').click();
            document.querySelectorAll('.pad nav button')[1].click();  // Clear
        }""")
        visitor.sees(re.compile("will appear here.*1 added by you"))


def test_a_duplicated_tab_has_uploads_of_its_own(visit):
    first = visit(f"/explore?{OWN}")
    first.upload("first.csv", table(40))
    second = visit(None)
    stored = first.page.evaluate("JSON.stringify(sessionStorage)")
    second.page.add_init_script(f"Object.assign(sessionStorage, {stored})")
    second.open(first.link)
    second.sees("first.csv · 30 training")
    second.press("first.csv")
    second.upload("second.csv", table(80))
    second.sees("second.csv · 60 training")
    first.go("Choose k")
    first.sees("first.csv · 30 training")


def test_new_data_drops_the_rows_that_were_sent_for_the_old_and_keeps_the_features(visit):
    visitor = visit(f"/predict?{OWN}&way=upload&features=Min-max")
    visitor.upload("first.csv", table(40))
    visitor.upload("asked.csv", b"size,weight\n1,2\n3,4\n", which=-1)
    visitor.sees("2 predicted")
    visitor.press("first.csv")
    visitor.page.get_by_test_id("stPopoverBody").locator("input[type=file]").first.set_input_files(
        {"name": "second.csv", "mimeType": "text/csv", "buffer": table(80, "sort")}
    )
    visitor.sees(re.compile("60 training.*A table with the same columns"))
    assert "features=Min-max" in visitor.link


def test_a_limit_of_one_page_stays_out_of_the_history_of_another(visit):
    visitor = visit("/mistakes?dataset=optdigits&train=600&test=50&by_features=true&k=100")
    visitor.go("Home")
    assert "k=20" in visitor.link
    visitor.page.go_back()
    visitor.sees("Where does it go wrong")
    visitor.settle()
    assert "k=100" in visitor.link
    expect(visitor.slider("k")).to_have_value("100")


def test_the_first_address_is_made_true_and_an_old_position_becomes_a_row(visit):
    visitor = visit("/mistakes?train=99999&cell=93&item=1&k=1")
    assert {"train=3823", "test_row=1152"} <= set(re.split("[?&]", visitor.link))
    query = visitor.main.get_by_alt_text("The query").get_attribute("src")
    visitor.slide("k", "End")
    assert visitor.main.get_by_alt_text("The query").get_attribute("src") == query
    assert "test_row=7" in visit("/mistakes?view=Map&train=100&point=107").link
