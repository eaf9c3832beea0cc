"""Defines the Token tool."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QMenu

from masume.core.errors import Refusal
from masume.core.game.sheet_actions import PlaceToken
from masume.core.game.token_actions import Remove
from masume.core.i18n import N_, _
from masume.core.model.features import Picture
from masume.core.model.tokens import Token
from masume.core.play.preview import centred
from masume.gui.lazy_widget import LazyWidget
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.tokens import on_screen, paint_token, token_places, token_under
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.library_store import save_to_library
from masume.gui.tokens.portraits import PortraitOriginals, drop_picture, refuses_locked
from masume.gui.tool import Pointer, TokenMenuFiller, Tool
from masume.gui.workspace import Workspace

if TYPE_CHECKING:
    from masume.gui.tokens.panel import TokenPanel


def _build_panel(workspace: Workspace) -> "TokenPanel":
    from masume.gui.tokens.panel import TokenPanel

    return TokenPanel(workspace)


class TokenTool(Tool):
    """This tool places a token at each click, and makes one of a picture that is dropped on the map."""

    name, icon, shortcut = "token", "mdi6.account-plus-outline", "T"
    label = N_("Token")
    hint = N_("Click to place a token. Drop a picture to make a token of it. Right-click one to edit it.")
    panel: LazyWidget["TokenPanel"]

    def __init__(self, workspace: Workspace, menu_fillers: Sequence[TokenMenuFiller] = ()) -> None:
        super().__init__(workspace)
        self._menu_fillers = menu_fillers
        self.panel = LazyWidget(lambda: _build_panel(workspace))
        self._pointer: Pointer | None = None
        self._clicked: Token | None = None

    def activate(self) -> None:
        self.panel.content.library_store.load()

    def move(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def leave(self) -> None:
        self._pointer = None

    def deactivate(self) -> None:
        self.leave()

    def _token_at(self, pointer: Pointer) -> Token | None:
        return token_under(token_places(self.workspace.floor_map), pointer.spot)

    def press(self, pointer: Pointer) -> None:
        """Places a token, or selects the one that is there. A click never means a second on top of it."""
        self._clicked = self._token_at(pointer)
        if self._clicked and "tokens" not in self.workspace.viewing.hidden:
            self.workspace.select([self._clicked.id])
        else:
            self._place(*self.panel.content.template(), pointer)

    def double_click(self, pointer: Pointer) -> None:
        """Opens a token's sheet, unless the first of the two clicks has only just placed it."""
        if (token := self._token_at(pointer)) and token == self._clicked:
            edit_token(self.workspace, token.id)
        else:
            self.press(pointer)

    def drop_picture(self, path: Path, pointer: Pointer) -> bool:
        if drop_picture(self.workspace, path, pointer):
            return True
        if not self.workspace.map.bounds.holds(pointer.square):
            return False
        name = " ".join(path.stem.replace("_", " ").split())
        try:
            self._place(
                self.panel.content.with_choices(name),
                PortraitOriginals.of(self.workspace).open(path),
                pointer,
            )
        except Refusal as refusal:
            self.workspace.notify(str(refusal))
        return True

    def _under(self, template: Token, pointer: Pointer) -> Token:
        """Returns the template with its middle as near the pointer as the grid and the map's edge allow."""
        at = centred(template, pointer.spot, self.workspace.map.bounds)
        return replace(template, at=at, floor=self.workspace.floor)

    def _place(self, template: Token, picture: Picture | None, pointer: Pointer) -> None:
        workspace = self.workspace
        if not workspace.map.bounds.holds(pointer.square) or refuses_locked(workspace):
            return
        placed = workspace.submit(PlaceToken(sheet=self._under(template, pointer), portrait=picture))
        if placed:
            workspace.select(placed.new_token_ids)
            workspace.view(replace(workspace.viewing, hidden=workspace.viewing.hidden - {"tokens"}))
            if template.side == "party":
                self.panel.content.await_next_name()

    def fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        workspace = self.workspace
        if token := self._token_at(pointer):
            edit = menu.addAction(_("Edit sheet…"), lambda: edit_token(workspace, token.id))
            menu.addAction(_("Save to the library"), lambda: save_to_library(workspace, [token.id]))
            remove = menu.addAction(_("Remove"), lambda: workspace.submit(Remove(tokens=(token.id,))))
            for action in (edit, remove):
                action.setEnabled("tokens" not in workspace.viewing.locked)
            for fill in self._menu_fillers:
                fill(menu, token)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        map_, pointer = self.workspace.floor_map, self._pointer
        for token in (each for each in self.workspace.selected if each.id in map_.tokens):
            ring = QPainterPath()
            ring.addRoundedRect(camera.rect(token.footprint), camera.scale / 6, camera.scale / 6)
            marks.cased(painter, ring, marks.AMBER, 1.5)
        if pointer and map_.bounds.holds(pointer.square) and not self._token_at(pointer):
            template, picture = self.panel.content.template()
            alone = replace(map_, tokens={}).put(self._under(template, pointer), *filter(None, [picture]))
            for ghost, disc in token_places(alone):
                paint_token(painter, alone, ghost, on_screen(disc, camera), camera, opacity=0.65)
