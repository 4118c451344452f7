"""The way into a room: its QR code, address and code. None of them gives control."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from knn_ui.views import markup, wording
from knn_ui.views.scene import Scene
from knn_ui.views.template import Html
from knn_ui.views.view import Settings, View


class Invitation(NamedTuple):
    address: str  # of /join
    code: str
    qr_code: str  # as a data address
    head_count: int

    @property
    def where(self) -> str:
        """The address as somebody would type it."""
        parts = urlsplit(self.address)
        return parts.netloc + parts.path

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}"

    def html(self) -> Html:
        return t"""<div class="invitation"><img src="{self.qr_code}" alt="A QR code to join">
            <div><p>{self.where}</p><p class="code">{self.spaced_code}</p>
            <p><b>{wording.counted(self.head_count, "phone")}</b></p></div></div>"""


@dataclass(frozen=True)
class Lobby(View):
    invitation: Invitation

    @property
    def caption(self) -> str:
        return "Scan it, or type the address and the code. No name is asked, and nothing is saved."

    @property
    def settings(self) -> Settings:
        return {}

    @property
    def follows_k(self) -> bool:
        return False

    def draw(self, scene: Scene) -> Html:
        return markup.column(self.invitation.html(), kind="lobby")
