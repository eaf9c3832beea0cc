"""The card that explains an attack on the token under the pointer, and makes it in one click."""

from dataclasses import replace
from functools import partial

import shapely
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, QSizeF, Signal
from PySide6.QtWidgets import QMenu, QPushButton

from masume.core.game.attack_actions import OverruleCover
from masume.core.game.use_actions import UseAbility
from masume.core.i18n import _
from masume.core.model.abilities import ATTACK_KINDS, Ability
from masume.core.model.grid import Rect
from masume.core.model.map import COVERS
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.placement.sight import reasons_naming_props
from masume.core.play.abilities import attack_of, bare_attack
from masume.core.play.action_option import TowardTarget
from masume.core.play.approach import leading_attack, likeliest_first
from masume.core.play.attack_ruling import EDGES, GIVEN, Ruling
from masume.core.play.rolls import hit_chance
from masume.core.play.use_rulings import first_ruling, use_warnings
from masume.core.play.wording import attack_name, percentage, roll_text
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.answers import shift_is_held
from masume.gui.play.cards import Card, find_room
from masume.gui.play.controller import PlayController
from masume.gui.play.moving import route_warnings
from masume.gui.play.option_buttons import fill_options
from masume.gui.widgets import (
    ElidedLabel,
    button,
    clear,
    column,
    flow,
    icon_button,
    label,
    literal,
    popup_menu,
    row,
    show_new_children,
    tip,
)

_WIDTH = 300
_MOST_BUTTONS = 4
_SLACK = 10
_FARTHEST = 150


class AttackCard(Card):
    """This card explains an attack on the target in focus, and has a button for each attack."""

    struck = Signal(str)
    """An attack was made on the token with this id."""

    def __init__(self, controller: PlayController, aiming: AbilityAim) -> None:
        super().__init__(controller.canvas)
        self._controller, self._aiming = controller, aiming
        self._shown: object = None
        self._offered: dict[QObject, Ability] = {}
        self._all_offered: list[Ability] = []
        self.explained = bare_attack("melee")
        self.heading, self.distance = ElidedLabel("secondary"), label(role="secondary")
        self.cover, self.reasons = label(), label(role="secondary", wrap=True)
        self.cover.setStyleSheet("font-weight: 600")
        self.bars, self.numbers, self.chance = label(role="warning", wrap=True), label(wrap=True), label()
        self.chance.setStyleSheet("font-weight: 600")
        self._edges = {
            edge: self._edge_chip(edge, text)
            for edge, text in zip(EDGES, (_("Adv."), _("Disadv.")), strict=True)
        }
        self._buttons, self._called = (
            column(),
            label(_("Or type the total that its player rolled."), "secondary"),
        )
        more = icon_button(
            "mdi6.dots-horizontal", _("More ways to attack, and the GM's ruling"), self._open_menu
        )
        top, odds = row(self.heading, self.distance), row(self.numbers, self.chance)
        for line in (top, odds):
            line.setStretch(0, 1)
        self.setLayout(
            column(
                top,
                row(self.cover, None, *self._edges.values(), spacing=3),
                self.reasons,
                self.bars,
                odds,
                row(self._buttons, more),
                self._called,
                margin=10,
                spacing=4,
            )
        )
        self.setFixedWidth(_WIDTH)
        self.hide()
        controller.canvas.camera_changed.connect(self._place)

    def _edge_chip(self, edge: str, text: str) -> QPushButton:
        """Returns a chip for what the board cannot know, such as the high ground."""
        chip = button(text, lambda: self._explain(self.explained), "chip")
        chip.setCheckable(True)
        chip.setToolTip(tip(_("{edge} on this attack").format(edge=name_of("roll", edge))))
        return chip

    def _as_called(self, attack: Ability) -> Ability:
        given = (edge for edge, chip in self._edges.items() if chip.isChecked())
        return attack.model_copy(update={"tags": (*attack.tags, *given)})

    def _name(self, attack: Ability) -> str:
        return attack_name(attack, self._controller.rules)

    def _pair(self) -> tuple[Token, Token] | None:
        if self._controller.workspace.focus.target is None:
            return None
        preview = self._controller.preview
        if self._aiming.user or not (preview.viewer and preview.target):
            return None
        return preview.viewer, preview.target

    def refresh(self) -> None:
        pair = self._pair()
        if pair is None:
            self._shown = None
            self.hide()
            return
        state = (pair[0].id, self._controller.workspace.focus.waypoints, pair[1].id, id(self._controller.map))
        if state == self._shown:
            return
        self._shown = state
        for chip in self._edges.values():
            chip.setChecked(False)
            chip.setVisible(self._controller.rules.advantage)
        self._called.setVisible(pair[0].side == "party")
        self._controller.weigh(self.explained, may_approach=False)
        offered = likeliest_first(self._controller.referee, *(self._pair() or pair))
        ruling = self._weigh(offered[0])
        allowed = ruling is None or ruling.odds.allowed
        clear(self._buttons)
        made = [
            self._button(attack, first=allowed and not index)
            for index, attack in enumerate(offered[:_MOST_BUTTONS])
        ]
        self._all_offered = offered
        self._offered = dict(zip(made, offered, strict=False))
        self._buttons.addLayout(flow(made, _WIDTH - 56))
        show_new_children(self)
        self._explain(offered[0])
        self._place()
        self.show()
        self.raise_()

    def _button(self, attack: Ability, first: bool) -> QPushButton:
        made = button(
            self._name(attack), partial(self.strike, attack), "primary" if first else "", small=True
        )
        made.setMaximumWidth(_WIDTH - 56)
        made.setToolTip(tip(_("Hold Shift to give dice that were really thrown.")))
        made.installEventFilter(self)
        return made

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Pointing at another attack explains that one. The card grows upward, so the button stays put."""
        if event.type() == QEvent.Type.Enter and watched in self._offered:
            bottom = self.geometry().bottom()
            self._explain(self._offered[watched])
            self.move(self.x(), bottom - self.height() + 1)
        return False

    def _weigh(self, attack: Ability) -> Ruling | None:
        """Returns the ruling on an attack, from wherever its user would move to make it."""
        self._controller.weigh(attack)
        if not (pair := self._pair()):
            return None
        referee, (user, target) = self._controller.referee, pair
        return first_ruling(
            referee, user, self._as_called(leading_attack(referee, user, attack, target)), target
        )

    def _explain(self, attack: Ability) -> None:
        controller, workspace, referee = (
            self._controller,
            self._controller.workspace,
            self._controller.referee,
        )
        ruling = self._weigh(attack)
        if not (pair := self._pair()):
            return
        user, target = pair
        sight = ruling.sight if ruling else referee.sight(user, target)
        factors = ruling.odds.factors if ruling else ()
        self.heading.setText(f"{self._name(attack)} → {target.label}")
        self.distance.setText(referee.rules.length(sight.distance))
        self.cover.setText(name_of("cover", sight.cover) if sight.visible else _("Out of sight"))
        reasons = [
            *reasons_naming_props(referee.map, user, target, sight),
            *(factor.reason for factor in factors if factor.gives != "bar"),
        ]
        lines = [workspace.say(each) for each in reasons if each.code != GIVEN.code]
        if controller.planned_move() and (route := controller.preview.route):
            length = referee.rules.length(referee.rules.whole_move(route.cost or 0))
            lines.insert(0, _("It first moves {length}").format(length=length))
        self.reasons.setText("\n".join(lines))
        bars = [factor.reason for factor in factors if factor.gives == "bar"]
        bars += use_warnings(referee, user, attack)
        self.bars.setText("\n".join([*dict.fromkeys(map(workspace.say, bars)), *route_warnings(controller)]))
        self.numbers.setText(roll_text(ruling.spec, referee.rules) if ruling else "")
        chance = hit_chance(referee, ruling.spec) if ruling and ruling.odds.allowed else None
        self.chance.setText("" if chance is None else percentage(chance))
        for text in (self.reasons, self.bars, self.numbers, self.chance):
            text.setVisible(bool(text.text()))
        if layout := self.layout():
            layout.activate()
            self.setFixedHeight(
                layout.totalHeightForWidth(_WIDTH)
                if layout.hasHeightForWidth()
                else layout.sizeHint().height()
            )
        self.explained = attack
        kind = attack_of(referee, user, attack, target).kind if attack.attack_step else "ranged"
        workspace.set_focus(replace(workspace.focus, attack=kind))

    def _place(self) -> None:
        """Moves the card clear of the attacker, the cover and the target, and if it can of all else."""
        if not (pair := self._pair()):
            return
        controller, sight = self._controller, self._controller.preview.sight
        camera = controller.canvas.camera
        mine, theirs = (camera.rect(token.footprint) for token in pair)
        avoid = [(camera.rect(token.footprint), 1.0) for token in controller.tokens_in_view]
        avoid += [
            (mine, 1000),
            *((camera.rect(Rect(*s, 1, 1)), 1000) for s in (sight.squares if sight else ())),
        ]
        if route := controller.preview.route:
            avoid += [(camera.rect(Rect(*at, route.span, route.span)), 20) for at in route.path]
        line = QLineF(mine.center(), theirs.center())
        avoid += [(QRectF(line.pointAt(part / 16) - QPointF(8, 8), QSizeF(16, 16)), 20) for part in range(16)]
        avoid += [
            (QRectF(other.geometry()), 50)
            for other in controller.canvas.findChildren(Card, "questions")
            if other.isVisible()
        ]
        place = find_room(
            QSizeF(self.size()),
            theirs,
            QRectF(controller.canvas.rect()).adjusted(4, 4, -4, -4),
            avoid,
            min(3 * camera.scale, _FARTHEST),
        )
        self.move(place.topLeft().toPoint())

    def holds(self, point: QPointF) -> bool:
        """Returns whether a pointer here is on its way from the target to the card."""
        if not self.isVisible() or not (pair := self._pair()):
            return False
        target, card = self._controller.canvas.camera.rect(pair[1].footprint), QRectF(self.geometry())
        boxes = [shapely.box(box.left(), box.top(), box.right(), box.bottom()) for box in (target, card)]
        between = shapely.MultiPolygon(boxes).convex_hull
        return between.distance(shapely.Point(point.x(), point.y())) <= _SLACK

    def strike(self, attack: Ability, by_hand: bool = False) -> None:
        """Makes the attack, after the move that is shown if it can be made."""
        self._controller.weigh(attack)
        if not (pair := self._pair()):
            return
        workspace = self._controller.workspace
        action = UseAbility(
            token=pair[0].id,
            **self._controller.naming(pair[0], attack),
            targets=(pair[1].id,),
            tags=self._as_called(attack).tags,
            by_hand=by_hand or shift_is_held(),
            **self._controller.planned_move(),
        )
        workspace.set_focus(replace(workspace.focus, waypoints=(), target=None))
        if self._controller.submit(action):
            self.struck.emit(pair[1].id)

    def _open_menu(self) -> None:
        if pair := self._pair():
            menu = popup_menu(self)
            offered = self._all_offered
            bare = [each for each in map(bare_attack, ATTACK_KINDS) if each not in offered]
            for attack in [*offered[_MOST_BUTTONS:], *bare]:
                action = menu.addAction(literal(self._name(attack)), partial(self.strike, attack))
                action.hovered.connect(partial(self._explain, attack))
            menu.addSeparator()
            fill_options(self._controller, menu, TowardTarget(*pair), flat=True)
            menu.addSeparator()
            add_overrules(self._controller, menu, *pair)
            menu.popup(self.mapToGlobal(self.rect().bottomRight()))


def add_overrules(controller: PlayController, menu: QMenu, viewer: Token, target: Token) -> None:
    """Adds the items by which the GM rules on the target's cover."""
    for cover in COVERS:
        overrule = OverruleCover(token=viewer.id, target=target.id, cover=cover)
        menu.addAction(
            _("Rule: {cover}").format(cover=name_of("cover", cover)), controller.submitter(overrule)
        )
    if controller.map.overrule(viewer.id, target.id):
        withdraw = OverruleCover(token=viewer.id, target=target.id)
        menu.addAction(_("Let the board rule on cover"), controller.submitter(withdraw))
