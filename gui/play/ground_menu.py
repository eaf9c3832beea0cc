"""What a click offers on whatever is not a token: doors, secret props and labels, and areas that stay."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMenu

from masume.core.editing.drawing.features import features_near
from masume.core.game.area_actions import AffectArea, EndArea, KeepArea
from masume.core.game.door_actions import (
    LOCKED,
    LockDoor,
    RevealDoor,
    RevealFeature,
    SwingDoor,
    can_reveal,
    door_near,
)
from masume.core.i18n import _
from masume.core.model.fight import Area
from masume.core.model.grid import Rect, Spot, Square
from masume.core.model.map import in_order
from masume.core.model.names import name_of
from masume.core.model.walls import Wall
from masume.core.rules.ability_text.terms import english_or_japanese
from masume.gui.edit_dialog import EditDialog
from masume.gui.play.condition_dialog import EndFields
from masume.gui.play.controller import PlayController
from masume.gui.tool import Pointer
from masume.gui.widgets import choice, literal

_DOOR_PIXELS = 7


def door_at(controller: PlayController, pointer: Pointer) -> Wall | None:
    """Returns the door or window that a click here would work."""
    if "walls" in controller.workspace.viewing.hidden:
        return None
    within = min(0.45, max(0.2, _DOOR_PIXELS / pointer.scale))
    return door_near(controller.workspace.floor_referee, pointer.spot, within)


def click_door(controller: PlayController, spot: Spot) -> None:
    controller.submit_with_hint(
        SwingDoor(at=spot, floor=controller.floor), LOCKED, _("It is locked. Right-click it to unlock it.")
    )


def fill_door_menu(controller: PlayController, menu: QMenu, door: Wall, spot: Spot) -> None:
    opening = _("Unlock and open") if door.locked else _("Open")
    menu.addAction(
        _("Close") if door.open else opening,
        controller.submitter(SwingDoor(at=spot, floor=controller.floor, unlock=True)),
    )
    lock = LockDoor(at=spot, floor=controller.floor, locked=not door.locked)
    menu.addAction(lock.label(controller.map), controller.submitter(lock))
    if door.kind == "secret-door":
        reveal = RevealDoor(at=spot, floor=controller.floor)
        menu.addAction(reveal.label(controller.map), controller.submitter(reveal))


def fill_secrets_menu(controller: PlayController, menu: QMenu, square: Square) -> None:
    """Adds an entry for each secret prop or label on the square."""
    for feature in filter(can_reveal, features_near(controller.workspace.floor_map, Rect(*square, 1, 1))):
        reveal = RevealFeature(feature=feature.id, floor=controller.floor)
        menu.addAction(literal(reveal.label(controller.map)), controller.submitter(reveal))


class AreaDialog(EditDialog):
    """This dialog makes an area stay. It never blocks the map."""

    def __init__(self, controller: PlayController, area: Area, caster: str | None = None) -> None:
        super().__init__(controller.workspace.dialog_parent, _("An area that stays"))
        self._controller, self._area, self._caster = controller, area, caster
        tokens = in_order(controller.map.tokens)
        self.name = QLineEdit(area.name)
        self.follows = choice(
            [(None, _("Nobody")), *((token.id, token.label) for token in tokens)], area.follows
        )
        self.difficult = QCheckBox(_("Its ground is difficult"))
        self.difficult.setChecked(area.difficult)
        self.secret = QCheckBox(_("Hidden from the players"))
        self.secret.setChecked(area.secret)
        form = QFormLayout()
        form.addRow(_("Name"), self.name)
        form.addRow(_("Follows"), self.follows)
        end = replace(area.end, token=area.end.token or caster)
        self.end = EndFields(controller.rules, form, end, tokens, saves=False)
        self.lay_out(form, self.difficult, self.secret, None)
        controller.workspace.switched.connect(self.reject)

    def on_accept(self) -> None:
        area = replace(
            self._area,
            name=self.name.text().strip(),
            follows=self.follows.currentData(),
            difficult=self.difficult.isChecked(),
            secret=self.secret.isChecked(),
            end=self.end.value(),
        )
        self._controller.submit(KeepArea(area=area, caster=self._caster))


def edit_area(controller: PlayController, area: Area, caster: str | None) -> None:
    AreaDialog(controller, area, caster).show()


def fill_area_menu(controller: PlayController, menu: QMenu, square: Square) -> None:
    for area, squares in controller.preview.areas_on(controller.floor):
        if area.stays and square in squares:
            menu.addSeparator()
            choices = menu.addMenu(
                literal(english_or_japanese(area.name, area.name_ja) or name_of("shape", area.shape))
            )
            choices.addAction(_("Affect those in it"), controller.submitter(AffectArea(area=area.id)))
            choices.addAction(_("Change…"), partial(edit_area, controller, area, None))
            choices.addAction(_("End the area"), controller.submitter(EndArea(area=area.id)))
