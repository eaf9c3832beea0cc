"""Actions on what is drawn on the map: doors and windows, and secret props and labels."""

from dataclasses import replace
from math import floor
from typing import Literal

import shapely

from masume.core.editing.floors.stair_ends import edit_floor
from masume.core.errors import Refusal
from masume.core.formats.part import Coordinate, FloorNumber, Id
from masume.core.game.action import Action, Player, check_floor
from masume.core.i18n import _
from masume.core.model.features import Feature
from masume.core.model.floors import floor_numbers, floor_view
from masume.core.model.grid import UNIT, Rect, Spot, to_point
from masume.core.model.map import Map
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.play import moves
from masume.core.play.context import ActionContext
from masume.core.rules.action_economy import is_active
from masume.core.rules.referee import Referee

LOCKED = "locked"
"""A locked door is refused with this code."""
_FARTHEST_FROM_DOOR = 0.5
"""A point names a door that is at most this many squares from it."""


def door_near(referee: Referee, spot: Spot, within: float = _FARTHEST_FROM_DOOR) -> Wall | None:
    """Returns the door or window that is nearest to a point, if it is within so many squares."""
    point = shapely.Point(to_point(spot))
    around = Rect(floor(spot[0]), floor(spot[1]), 1, 1).grown(1)
    gaps = [
        (shapely.LineString([start, end]).distance(point), wall.id, wall)
        for start, end, wall in referee.map_index.walls.segments_in(around)
        if wall.opens
    ]
    if not gaps:
        return None
    gap, _wall_id, nearest = min(gaps, key=lambda found: found[:2])
    return nearest if gap <= within * UNIT else None


def doors_beside(referee: Referee, token: Token) -> list[Wall]:
    """Returns the doors and windows that touch a token's footprint or nearly do, by their places."""
    (x, y), span = token.at, token.span
    footprint = shapely.box(x * UNIT, y * UNIT, (x + span) * UNIT, (y + span) * UNIT)
    segments = referee.map_index.on(token.floor).walls.segments_in(token.footprint.grown(1))
    doors = {wall.id: wall for _start, _end, wall in segments if wall.opens}
    near = (
        door
        for door in doors.values()
        if shapely.LineString(door.points).distance(footprint) <= _FARTHEST_FROM_DOOR * UNIT
    )
    return sorted(near, key=lambda door: door.points)


def door_middle(door: Wall) -> Spot:
    """Returns the point half-way along a door, which names no other."""
    middle = shapely.LineString(door.points).interpolate(0.5, normalized=True)
    return middle.x / UNIT, middle.y / UNIT


class _DoorAction(Action):
    at: tuple[Coordinate, Coordinate]
    floor: FloorNumber | None = None

    def door_floor(self, referee: Referee) -> int:
        """Returns the floor that was named, or else one with a door there: first the active token's."""
        map_ = referee.map
        if self.floor is not None:
            return check_floor(map_, self.floor)
        if not map_.floors:
            return 0
        active = (token.floor for token in map_.tokens.values() if map_.fight and is_active(map_, token))
        return next(
            (floor for floor in (*active, *floor_numbers(map_)) if door_near(referee.on(floor), self.at)), 0
        )

    def door(self, referee: Referee) -> Wall:
        """Returns the door or window at the action's point, or refuses."""
        door = door_near(referee.on(self.door_floor(referee)), self.at)
        if door is None:
            text = _("There is no door at {x:g}, {y:g}.")
            raise Refusal(text.format(x=self.at[0], y=self.at[1]), "no-door")
        return door


class SwingDoor(_DoorAction):
    """Opens or shuts a door or a window. A locked one refuses, unless the GM says to `unlock` it."""

    do: Literal["door"] = "door"
    unlock: bool = False

    def label(self, map_: Map) -> str:
        return _("Open a door")

    def ruled_label(self, referee: Referee) -> str:
        return _("Close a door") if self.door(referee).open else _("Open a door")

    def permits(self, player: Player, referee: Referee) -> bool:
        """A player needs a door that is no secret, on the edge of the token's footprint or inside it."""
        token = referee.map.tokens[player.token_id]
        door = (
            door_near(referee.on(token.floor), self.at) if self.door_floor(referee) == token.floor else None
        )
        if self.unlock or door is None or door.kind == "secret-door":
            return False
        if not (player.may_act(referee.map, token.id) and referee.status(token).can_act):
            return False
        return door in doors_beside(referee, token)

    def run(self, context: ActionContext) -> None:
        door = self.door(context.referee)
        if door.locked and not door.open and not self.unlock:
            raise Refusal(_("It is locked."), LOCKED)
        moves.swing(context, door, self.door_floor(context.referee))


class LockDoor(_DoorAction):
    """Shuts and locks a door or a window, or unlocks it."""

    do: Literal["lock-door"] = "lock-door"
    locked: bool = True

    def label(self, map_: Map) -> str:
        return _("Lock") if self.locked else _("Unlock")

    def run(self, context: ActionContext) -> None:
        door = self.door(context.referee)
        context.put_on(
            self.door_floor(context.referee),
            replace(door, locked=self.locked, open=door.open and not self.locked),
        )


class RevealDoor(_DoorAction):
    """Makes a secret door an ordinary one, which the players can see."""

    do: Literal["reveal-door"] = "reveal-door"

    def label(self, map_: Map) -> str:
        return _("Show the players that it is a door")

    def run(self, context: ActionContext) -> None:
        door = self.door(context.referee)
        if door.kind == "secret-door":
            context.put_on(self.door_floor(context.referee), replace(door, kind="door"))


def can_reveal(feature: Feature) -> bool:
    """Returns whether a feature is a secret that the players can be shown. A note never is."""
    return feature.secret and feature.kind in ("prop", "label")


class RevealFeature(Action):
    """Shows the players a secret trap, prop or label."""

    do: Literal["reveal-feature"] = "reveal-feature"
    feature: Id
    floor: FloorNumber = 0

    def label(self, map_: Map) -> str:
        feature = self._feature(map_)
        name = name_of("prop", feature.prop) if feature.prop else name_of("feature", feature.kind)
        return _("Show to the players: {name}").format(name=name)

    def run(self, context: ActionContext) -> None:
        shown = replace(self._feature(context.map), secret=False)
        context.map = edit_floor(context.map, self.floor, lambda view: view.put(shown))

    def _feature(self, map_: Map) -> Feature:
        feature = floor_view(map_, check_floor(map_, self.floor)).features.get(self.feature)
        if feature is None or not can_reveal(feature):
            raise Refusal(_("There is no such secret prop or label."), "no-feature")
        return feature
