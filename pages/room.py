"""The class draws the training set on its phones, and watches kNN learn from it."""

import streamlit as st

from knn_core.features.extractors import EXTRACTORS
from knn_core.room.wall import FEATURES, LARGEST_K
from knn_ui import frame
from knn_ui.controls import live, own_room, room_tools, share, widgets
from knn_ui.runtime import link
from knn_ui.views.room.growing_wall import GrowingWall, Review
from knn_ui.views.room.lobby import Lobby

if not (room := own_room.current()):
    st.markdown(
        "#### Everybody draws a digit on a phone, and those drawings are all that kNN knows.\n"
        "A room needs no account, name or app, and nothing is saved."
    )
    if st.button("Open a room", type="primary"):
        own_room.open_new()
        st.rerun()
    st.markdown(f"In the audience? [Join a room]({own_room.join_address()[0]}).")
    st.stop()

removed_from = room_tools.obey_clicks(room)
version, wall, invitation = room.version, room.wall, own_room.invitation(room)

if not wall:
    with frame.options("tools"):
        room_tools.start_form(room)
        room_tools.menu(room)
    if not own_room.join_address()[1]:
        st.warning(share.CLOSED)
    live.show_moment(Lobby(invitation))
else:
    k = live.k_slider(LARGEST_K)
    with frame.options("tools"):
        titles = {name: EXTRACTORS[name].title for name in FEATURES}
        features = widgets.buttons("Features", "room_features", titles)
        room_tools.intake(room)
        room_tools.menu(room)
        waiting = room_tools.under_review(room, wall)
    if waiting:
        live.show_moment(Review(waiting))
    else:
        room_tools.lead_the_phones(room, k, features)
        chosen = link.index("drawing", 10**9)
        view = GrowingWall(wall, features, chosen, invitation, room.too_far, removed_from)
        live.show_moment(view)
own_room.watch(room, version)
