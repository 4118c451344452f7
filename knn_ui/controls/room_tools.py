"""The lecturer's controls on the room's page."""

import streamlit as st

from knn_core.errors import InputError
from knn_core.room.lecture_room import FIRST_K, Intake, Room
from knn_core.room.topic import read_topic
from knn_core.room.wall import ZIP_NAME, Wall
from knn_ui import frame
from knn_ui.controls import own_room
from knn_ui.runtime import inbox, link
from knn_ui.views import wording

INTAKES: dict[Intake, str] = {"show": "Show", "hold": "Hold for approval", "stop": "Stop"}
REVIEWED_AT_ONCE = 50


def start_form(room: Room) -> None:
    form = st.form("classes", border=False, width=520)
    with form, frame.options("start"):
        hint = "The ten digits, or: cat, house, star"
        typed = st.text_input("Classes", placeholder=hint, label_visibility="collapsed")
        is_sent = st.form_submit_button("Start drawing", type="primary")
    if is_sent:
        try:
            room.start(read_topic(typed))
        except InputError as error:
            return link.notice(wording.markdown(str(error)))
        link.change(k=FIRST_K)
        st.session_state.pop("removed from", None)
        st.rerun()


def obey_clicks(room: Room) -> int | None:
    """Act on clicks in the wall. Gives the phone whose drawing the last one removed, if it did."""
    for _, event in inbox.take("event"):
        action, *words = str(event).split() or [""]
        numbers = [int(word) for word in words if word.isdecimal()]
        if action == "remove" and numbers:
            removed = room.remove(numbers[0])
            st.session_state["removed from"] = removed or st.session_state.get("removed from")
        elif action == "bar" and numbers:
            room.bar(numbers[0])
            st.session_state["removed from"] = None
        elif action == "approve":
            room.approve(numbers)
    return st.session_state.get("removed from")


def lead_the_phones(room: Room, k: int, features: str) -> None:
    """Only when this tab's choice changes, or two tabs would take turns at overruling."""
    if st.session_state.get("phones follow") != (choice := (room.code, k, features)):
        st.session_state["phones follow"] = choice
        room.classify_with(k, features)


def intake(room: Room) -> None:
    st.session_state["intake"] = room.intake
    st.segmented_control(
        "New drawings",
        INTAKES,
        format_func=INTAKES.__getitem__,
        required=True,
        key="intake",
        on_change=lambda: room.set_intake(st.session_state["intake"]),
    )


def under_review(room: Room, wall: Wall) -> Wall | None:
    """The waiting drawings, if the lecturer asks for them. No link can, so no reload shows them.

    New ones wait until these are dealt with: none can slip in just before a click on Approve.
    """
    state = st.session_state
    if not (room.waiting or room.intake == "hold" or state.get("reviews")):
        return None
    tip = "This shows them here. To keep them off the projector, open this page in a second window."
    if not st.toggle(f"Review {len(room.waiting)} waiting", key="reviews", help=tip):
        return None
    batch = [drawing for drawing in room.waiting if drawing.number in state.get("batch", ())]
    batch = batch or list(room.waiting[:REVIEWED_AT_ONCE])
    state["batch"] = {drawing.number for drawing in batch}
    return Wall(wall.topic, tuple(batch))


def menu(room: Room) -> None:
    if room.poll:  # another tab has asked it
        st.button("End the question on the phones", on_click=room.stop_asking)
    with (more := st.popover("More", key="more", on_change="rerun")):
        # Made now: Streamlit would drop a file that is made on the click at the page's next run.
        if more.open and (wall := room.wall) and wall.can_classify:
            st.download_button("Download the drawings", wall.as_zip(), ZIP_NAME, on_click="ignore")
        st.session_state["admits"] = room.admits_phones
        st.toggle("Let new phones join", key="admits", on_change=_admit, args=[room])
        if room.head_count < len(room.phones):
            st.button("Let removed phones back in", on_click=room.let_back_in)
        if room.wall:
            st.button("Delete all drawings and start again", on_click=room.start, args=[None])
        st.button("Close the room and delete it all", on_click=own_room.close, args=[room])


def _admit(room: Room) -> None:
    room.admits_phones = st.session_state["admits"]
