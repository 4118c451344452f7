"""A question to the phones: how many have answered and, after the reveal, what they chose."""

from knn_core.room.poll import Poll
from knn_ui.views import colours, markup, wording
from knn_ui.views.room.lobby import Invitation
from knn_ui.views.template import Html


def draw(poll: Poll, invitation: Invitation) -> Html:
    counts = poll.counts()
    if poll.right is None:  # bars would sway those who have yet to answer
        return t"""<p class="poll" role="status"><b>{sum(counts)} of {invitation.head_count}</b>
            have answered <small>{invitation.where} · {invitation.spaced_code}</small></p>"""
    bars = []
    for number, (choice, count) in enumerate(zip(poll.choices, counts, strict=True)):
        is_right = number == poll.right
        bar = markup.bar(count / max(1, *counts), colours.BLUE if is_right else colours.GREY)
        name = t"<b>✓ {choice}</b>" if is_right else choice
        bars.append(t"<div>{name} <small>{wording.counted(count, 'vote')}</small>{bar}</div>")
    return t'<div class="poll" role="status">{bars}</div>'
