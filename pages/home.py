"""kNN in one picture, and the way to each page."""

import streamlit as st

from knn_ui import controls, frame, markup, neighbour_view, sidebar

with frame.page("home") as beside_title:
    selection = sidebar.choose()
    data, k = selection.data, controls.k_slider(beside_title, selection.largest_k)
    answer = "take the mean of their values" if data.is_regression else "let them vote"
    idea = f"To label something new, find the <b>k most similar</b> training examples and {answer}."
    st.html(markup.paragraph("lead", idea))

    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = controls.whole_number("Test row", 0, selection.n_test - 1, 0, "row", width=150)
        sidebar.caption(selection)
    table = selection.neighbours(range(row, row + 1)).first(k)
    picture.html(
        neighbour_view.whole(
            data, data.X_test[row], table, selection.weights, data.y_test[row], narrow=False
        )
    )

    with st.container(horizontal=True, key="ways"):
        for address, (title, icon, question) in list(frame.PAGES.items())[1:]:
            st.page_link(
                f"pages/{address}.py",
                label=f"**{title}**  \n{question}",
                icon=f":material/{icon}:",
                width=222,
            )
