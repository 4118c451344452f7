"""What the lecturer and a phone do in a room, for the tests and the README's picture."""

from playwright.sync_api import expect

from tests.sketches import sketch


def open_room(lecturer, classes="0 1 7"):
    """Open one and start the drawing. Gives the path that its QR code leads to."""
    lecturer.press("Open a room")
    lecturer.page.get_by_label("Classes").fill(classes)
    lecturer.press("Start drawing")
    lecturer.sees("It knows nothing yet")
    return f"/join?room={lecturer.page.locator('.invitation .code').inner_text().replace(' ', '')}"


def draw(phone, name):
    expect(phone.locator("h1")).to_contain_text(name)
    box = phone.get_by_label("Drawing pad").bounding_box()
    for stroke in sketch(name):
        for number, (x, y) in enumerate(stroke):
            phone.mouse.move(box["x"] + x / 280 * box["width"], box["y"] + y / 280 * box["height"])
            if number == 0:
                phone.mouse.down()
        phone.mouse.up()


def send(phone, name):
    draw(phone, name)
    phone.get_by_role("button", name="Send").click()
