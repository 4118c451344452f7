"""A visitor's texts, from the upload to a typed sentence and a saved view."""

from playwright.sync_api import expect

from tests.texts import SAYINGS, packed


def test_from_an_upload_to_a_typed_sentence(visit):
    visitor = visit("/?dataset=own&k=3")
    visitor.upload("sayings.zip", packed({f"{c}.txt": "\n".join(v) for c, v in SAYINGS.items()}))
    visitor.sees("9 training and 3 test rows · 2 classes · sport, weather")
    visitor.type("Type a sentence", "<b>cold</b> rain & wind")
    for _ in range(2):  # the link holds it
        expect(visitor.page.locator(".sentence")).to_have_text("<b>cold</b> rain & wind")
        expect(visitor.page.locator(".verdict").last).to_contain_text("weather")
        expect(visitor.page.locator("table.texts tr").filter(visible=True)).to_have_count(2 * 3)
        visitor.open(visitor.link)
    assert visitor.save("Save as PNG").read_bytes().startswith(b"\x89PNG")
    visitor.go("Predict")
    visitor.press("Upload")
    visitor.upload("new.txt", b"a late goal won the match\ncold rain and wind", which=-1)
    expect(visitor.page.locator("table.new .label")).to_have_text(["sport", "weather"])
