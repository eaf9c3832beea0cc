"""Submits the move that is planned, and says beforehand what it would cost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from masume.core.game.move_actions import (
    BLOCKED,
    ForcedKind,
    ForceMove,
    Move,
    PlaceFreely,
    StepOnce,
    forced_way,
)
from masume.core.i18n import _
from masume.core.model.floors import base_of, floor_title
from masume.core.model.grid import Rect, Square
from masume.core.model.tokens import Token
from masume.core.placement.openings import floor_beneath, stairs_under
from masume.core.placement.positions import Position, Waypoint
from masume.core.play.budget import budget, is_spending, move_taken
from masume.core.play.engine import engine_of
from masume.core.play.moves import itemise
from masume.core.play.opportunity import provoked
from masume.core.play.preview import centred
from masume.core.play.traps import AHEAD, first_trap
from masume.core.rules.action_economy import is_fighting
from masume.gui.play.cards import paint_note
from masume.gui.play.controller import PlayController
from masume.gui.render import marks, overlays
from masume.gui.render.camera import Camera
from masume.gui.render.other_floors import DOWN_ICON, UP_ICON
from masume.gui.tokens.portraits import refuses_locked
from masume.gui.tool import Pointer


def place_freely(
    controller: PlayController, tokens: list[Token], dx: int, dy: int, floor: int | None = None
) -> None:
    """Puts tokens down regardless of the rules. Without a `floor`, each stays on its own."""
    if tokens and (dx or dy or floor is not None) and not refuses_locked(controller.workspace):
        controller.submit(PlaceFreely(tokens=tuple(token.id for token in tokens), by=(dx, dy), floor=floor))


def waypoint_at(controller: PlayController, token: Token, at: Square, drops: bool = False) -> Waypoint:
    """Returns the waypoint that pointing at a square means. One who walks is sent to the floor that shows."""
    if not controller.map.floors:
        return at
    here = controller.workspace.floor_referee.map_index
    beneath = floor_beneath(here, Rect(*at, token.span, token.span))
    stays_up = drops or token.mode == "fly"
    return Position(*at, here.floor if stays_up or beneath is None else beneath)


def stair_moves(controller: PlayController, token: Token) -> list[tuple[str, str, Callable[[], None]]]:
    """Returns the icon, the words and the call for each way that the stairs under a token lead."""
    map_, found = controller.map, []
    for place in stairs_under(controller.referee.map_index, token):
        is_up = base_of(map_, place.floor) > base_of(map_, token.floor)
        text = _("Go up to {floor}") if is_up else _("Go down to {floor}")
        take: Callable[[], None] = partial(_move, controller, token.id, (place,))
        found.append(
            (UP_ICON if is_up else DOWN_ICON, text.format(floor=floor_title(map_, place.floor)), take)
        )
    return found


def take_route(controller: PlayController) -> None:
    """Submits the move to the waypoints that are in focus."""
    workspace, focus = controller.workspace, controller.workspace.focus
    workspace.set_focus(replace(focus, waypoints=(), drops=False))
    if focus.token is not None and focus.waypoints:
        _move(controller, focus.token, focus.waypoints, focus.drops)


def move_to(token_id: str, waypoints: tuple[Waypoint, ...], drops: bool = False) -> Move:
    """Returns the action by which the GM's hand takes a token through these waypoints."""
    *via, (x, y, *floor) = waypoints
    return Move(
        token=token_id, to=(x, y), floor=next(iter(floor), None), via=tuple(via), drops=drops, or_place=True
    )


def _move(
    controller: PlayController, token_id: str, waypoints: tuple[Waypoint, ...], drops: bool = False
) -> None:
    if not refuses_locked(controller.workspace):
        hint = _("{reason}. Hold Ctrl to place it there anyway.")
        controller.submit_with_hint(move_to(token_id, waypoints, drops), BLOCKED, hint)


def step(controller: PlayController, direction: Square) -> None:
    workspace = controller.workspace
    if not refuses_locked(workspace):
        controller.submit(StepOnce(tokens=workspace.tab.selection, direction=direction))


def route_lines(controller: PlayController) -> list[tuple[str, str]]:
    """Returns the planned route's cost itemised, and any warning: each line's text and colour."""
    preview, say = controller.preview, controller.workspace.say
    token, route = preview.token, preview.route
    if not token or not route:
        return []
    if route.stop:
        lines = [(say(route.stop), "enemy")]
        if is_fighting(controller.map, token):
            lines.append((_("Hold Ctrl to place it there anyway"), "secondary"))
        return lines
    cost, rules = route.cost or 0, preview.referee.rules
    left = preview.kept(("budget", token.id, *route.positions), lambda: budget(preview.referee, token, route))
    lines = [(say(item), "secondary") for item in itemise(rules, route)]
    if is_spending(controller.map, token) and cost > left.with_dash:
        over = rules.length(rules.whole_move(cost) - rules.whole_move(left.with_dash))
        lines.append((_("{length} more than it has left").format(length=over), "enemy"))
    elif is_spending(controller.map, token):
        lines += [(say(move_taken(token, name, kind)), "accent_text") for name, kind in left.needs(cost)]
    notes = preview.kept(
        ("notes", token.id, *route.positions),
        lambda: engine_of(rules).route_notes(preview.referee, token, route),
    )
    lines += [(say(note), "enemy") for note in notes]
    if sprung := preview.kept(
        ("trap", token.id, *route.positions),
        lambda: first_trap(preview.referee, token, route.positions, route.span),
    ):
        lines.append((say(AHEAD(at=sprung.trap.at)), "enemy"))
    for foe, _at in preview.kept(
        ("provoked", token.id, *route.positions),
        lambda: provoked(preview.referee, token, route.positions, cost),
    ):
        lines.append((_("Opportunity attack from {name}").format(name=foe.label), "enemy"))
    return lines


def route_warnings(controller: PlayController) -> list[str]:
    """Returns what the planned route would bring on its token, such as an opportunity attack."""
    return [text for text, colour in route_lines(controller) if colour == "enemy"]


def paint_route_note(controller: PlayController, painter: QPainter, camera: Camera) -> None:
    preview = controller.preview
    if preview.route and not preview.target and (lines := route_lines(controller)):
        route = preview.route
        end = camera.rect(Rect(*preview.focus.waypoints[-1][:2], route.span, route.span)).adjusted(
            -6, -6, 6, 26
        )
        avoid = [(camera.rect(Rect(*at, route.span, route.span)), 5.0) for at in route.path]
        avoid += [(camera.rect(token.footprint), 1.0) for token in controller.tokens_in_view]
        paint_note(painter, lines, end, QRectF(0, 0, camera.width, camera.height), avoid)


@dataclass(frozen=True)
class ForcedMovePicker:
    """This holds a slide or a teleport while its destination is being picked."""

    controller: PlayController
    how: ForcedKind
    token_id: str

    def send(self, pointer: Pointer) -> None:
        token = self.controller.map.tokens.get(self.token_id)
        if token and not refuses_locked(self.controller.workspace):
            goal = centred(token, pointer.spot, self.controller.map.bounds)
            floor = self.controller.floor if self.how == "teleport" else None
            self.controller.submit(ForceMove(token=token.id, how=self.how, to=goal, floor=floor))

    def paint(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        if token := self.controller.map.tokens.get(self.token_id):
            goal = centred(token, pointer.spot, self.controller.map.bounds)
            way = forced_way(self.controller.referee, token, self.how, goal)
            places = [replace(token, at=at) for at in way.path]
            line = marks.polyline([camera.rect(place.footprint).center() for place in places])
            marks.cased(painter, line, marks.AMBER, 2, dashed=True)
            overlays.paint_ghost(painter, camera, self.controller.preview, places[-1])
