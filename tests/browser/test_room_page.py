"""A lecturer and some phones, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

from knn_core import read_images
from tests.browser.rooms import draw, open_room, send
from tests.proxy import Proxy
from tests.sketches import sketch


@pytest.fixture
def phone_at(visit):
    def phone_at(address):
        phone = visit(None, viewport={"width": 360, "height": 640}).page
        phone.goto(address)
        return phone

    return phone_at


def test_a_lecture_on_bad_wifi(visit, server, phone_at):
    lecturer = visit("/room")
    path, wall = open_room(lecturer), lecturer.page.locator(".drawing")
    first = phone_at(server.url + path)
    expect(first.locator("#note")).to_contain_text("The whole room will see it")
    send(first, "0")
    with Proxy(server.url) as wifi:
        second = phone_at(wifi.url + path)
        draw(second, "1")
        second.reload()  # the drawing is still on the pad
        expect(second.locator("#send")).to_be_enabled()
        wifi.cut()
        second.locator("#send").click()
        expect(second.get_by_role("alert")).to_contain_text("No connection")
        wifi.mend()
        expect(second.locator("h1")).to_have_text("The room says 0 ✗")
        second.reload()
        expect(second.locator("#nearest img")).to_have_count(1)
        lecturer.sees("0 of 2 drawings")

        wall.first.click()
        lecturer.sees("Its nearest neighbour")
        assert not visit(lecturer.link).page.locator(".drawing").count()  # a link gives no control
        lecturer.page.reload()
        wall.first.hover()
        lecturer.page.locator(".cross").click()
        expect(wall).to_have_count(1)
        expect(first.locator("h1")).to_have_text("It is off the wall")
        expect(second.locator("img")).to_have_count(1)  # its own


def test_other_classes_wait_for_a_second_window_and_become_a_dataset(visit, server, phone_at):
    lecturer = visit("/room")
    path = open_room(lecturer, "star, cat")
    phones = []
    for name in ("cat", "star"):  # one after the other, so that each is asked for that
        phones.append(phone_at(server.url + path))
        expect(phones[-1].locator("h1")).to_contain_text(name)
    for turn in (["cat", "star"], ["star", "cat"]):
        for phone, name in zip(phones, turn, strict=True):
            send(phone, name)
        for phone in phones:
            expect(phone.locator("#note")).to_contain_text("approved")
            phone.wait_for_timeout(500)  # a phone may send one drawing a second
            phone.locator("#another").click()
    lecturer.sees("Review 4 waiting")
    assert not lecturer.page.locator(".drawing").count()

    laptop = lecturer.page.context.new_page()
    laptop.goto(f"{server.url}/room")
    laptop.get_by_text("Review 4 waiting").click()
    laptop.get_by_role("button", name="Approve 4 drawings").click()
    expect(lecturer.page.locator(".drawing")).to_have_count(4)
    lecturer.press("More")
    assert read_images(lecturer.save("Download the drawings")).class_names == ["cat", "star"]
    lecturer.open("/choose_k?dataset=room.zip&k=1")
    lecturer.sees("2 / 2 correct")


def test_the_bet_on_the_race(visit, server, phone_at):
    lecturer = visit("/room")
    phone = phone_at(server.url + open_room(lecturer))
    lecturer.open("/race?train=300&test=30")
    for bet in ("No loops", "Two loops"):
        phone.get_by_role("button", name=bet).click()
        expect(phone.locator("#note")).to_contain_text("Counted")
    lecturer.sees("1 of 1 have answered")
    lecturer.press("Start the race")
    expect(lecturer.page.locator("div.poll")).to_contain_text("✓ Two loops comes last 1 vote")
    expect(phone.locator("#note")).to_have_text("You were right!")
    lecturer.go("Room")
    expect(phone.locator("h1")).to_have_text("Draw the digit 0")


def test_a_phone_with_another_engine(visit, server, phone_at, tab):
    lecturer = visit("/room")
    path = open_room(lecturer)
    send(phone_at(server.url + path), "0")
    expect(lecturer.page.locator(".drawing")).to_have_count(1)
    tab.open(server.url + path)
    tab.sees("Draw the digit 1")
    tab.drag("canvas", [(x / 280, y / 280) for x, y in sketch("1")[0]])
    tab.click("#send")
    tab.sees("The room says 0")
    tab.open(server.url + path)
    tab.sees("The room says 0")
    lecturer.sees("0 of 2 drawings")
