"""Actions that move tokens. A move carries only waypoints, and its route is worked out as it is made."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from masume.core.errors import Refusal
from masume.core.formats.part import FloorNumber, Id, Integer, Level, Numeric, SideLength, Slug
from masume.core.game.action import (
    Action,
    ActionOnTokens,
    Player,
    SquareField,
    WaypointField,
    check_floor,
    check_on_map,
    checked_waypoints,
    find_token,
    tokens_label,
)
from masume.core.i18n import _
from masume.core.model.grid import Square
from masume.core.model.map import Map
from masume.core.model.message import Message
from masume.core.model.names import name_of
from masume.core.model.tokens import SPANS, Mode, Token
from masume.core.placement.forced import ForcedMove, slide
from masume.core.placement.movement import TOO_FAR, Route, change_elevation, route_via
from masume.core.placement.openings import drop_under, flown_to
from masume.core.placement.positions import (
    Position,
    Waypoint,
)
from masume.core.placement.step_reasons import bar_reason
from masume.core.placement.steps import DIRECTIONS
from masume.core.play import falling, moves
from masume.core.play.budget import budget, is_spending
from masume.core.play.context import ActionContext
from masume.core.play.preview import Focus, TacticalPreview, plan_route
from masume.core.rules.action_economy import is_fighting
from masume.core.rules.narrator import Narrator
from masume.core.rules.referee import Referee

BLOCKED = "blocked"
"""A move that has no route is refused with this code."""
MOST_WAYPOINTS = 100
_MOST_CREATURES_PASSED = 4

Waypoints = Annotated[tuple[WaypointField, ...], Field(max_length=MOST_WAYPOINTS)]
_Sign = Annotated[int, Field(ge=-1, le=1), Numeric]


def previewed_route(referee: Referee, token: Token, waypoints: tuple[Waypoint, ...], drops: bool) -> Route:
    """Returns the very route that the window shows for these waypoints."""
    route = TacticalPreview().consider(referee, Focus(token.id, waypoints, drops)).route
    return route or Route(token.at, floor=token.floor)


def blocked(map_: Map, reason: Message) -> Refusal:
    """Returns the refusal of a move that this stops."""
    return Refusal(Narrator(map_).say(reason), BLOCKED)


def has_movement_for(referee: Referee, token: Token, route: Route) -> bool:
    """Returns whether a token can pay for a route. Only the GM may send it further."""
    if route.stop:
        return True  # The move is then refused with its real cause.
    left = budget(referee, token, route)
    if is_spending(referee.map, token):
        return (route.cost or 0) <= left.with_dash
    return left.move > 0


def _move_label(map_: Map, *token_ids: str) -> str:
    return _("Move {name}").format(name=tokens_label(map_, token_ids))


class Move(Action):
    """Moves a token by the cheapest route on the map as it now is, through any waypoints."""

    do: Literal["move"] = "move"
    token: Id
    to: SquareField
    floor: FloorNumber | None = None
    """By default the goal is on the floor of the last waypoint, or else of the token."""
    via: Waypoints = ()
    drops: bool = False
    """The route may drop down cliffs and through openings."""
    or_place: bool = False
    """Outside a fight, a token that has no route is put there by the GM's hand, as a drag does."""

    def label(self, map_: Map) -> str:
        return _move_label(map_, self.token)

    def permits(self, player: Player, referee: Referee) -> bool:
        if self.or_place or not player.may_act(referee.map, self.token):
            return False
        token = referee.map.tokens[self.token]
        return has_movement_for(referee, token, self.route(referee, token))

    def run(self, context: ActionContext) -> None:
        token = context.token(self.token)
        route = self.route(context.referee, token)
        if not route.stop:
            if route.steps:
                moves.move(context, token.id, route)
        elif self.or_place and not is_fighting(context.map, token):
            x, y, floor = self._waypoints(context.map, token)[-1]
            _place(context, [token.id], x - token.at[0], y - token.at[1], floor)
        else:
            raise blocked(context.map, route.stop)

    def _waypoints(self, map_: Map, token: Token) -> tuple[Position, ...]:
        goal = self.to if self.floor is None else (*self.to, self.floor)
        return checked_waypoints(map_, token, (*self.via, goal))

    def route(self, referee: Referee, token: Token) -> Route:
        """Returns the route that the move would take."""
        waypoints = self._waypoints(referee.map, token)
        route = previewed_route(referee, token, waypoints, self.drops)
        if route.stop and route.stop.code == TOO_FAR.code and not self.or_place:
            # The preview gives up early to keep up with the pointer, and a drag does what it showed.
            travel = referee.travel(token, drops=self.drops, spent=budget(referee, token).spent)
            return route_via(travel, waypoints)
        return route


class StepOnce(ActionOnTokens):
    """Steps one square, as an arrow key does, or on through any creatures in the way.

    Several tokens step together by the GM's hand, without rules.
    """

    do: Literal["step"] = "step"
    direction: tuple[_Sign, _Sign]

    def label(self, map_: Map) -> str:
        return _move_label(map_, *self.tokens)

    def permits(self, player: Player, referee: Referee) -> bool:
        if self.tokens != (player.token_id,) or not player.may_act(referee.map, player.token_id):
            return False
        token = referee.map.tokens[player.token_id]
        return has_movement_for(referee, token, self.route(referee, token))

    def run(self, context: ActionContext) -> None:
        token_ids = self.token_ids(context.map)
        if len(token_ids) > 1:
            _place(context, token_ids, *self.direction)
            return
        token = context.token(token_ids[0])
        route = self.route(context.referee, token)
        if route.stop:
            raise blocked(context.map, route.stop)
        if route.steps:
            moves.move(context, token.id, route)

    def route(self, referee: Referee, token: Token) -> Route:
        """Returns the route that the step would take."""
        if self.direction == (0, 0):
            return Route(token.at, floor=token.floor)
        travel = referee.travel(token)
        (x, y), (dx, dy) = token.at, self.direction
        ahead = [(x + dx * count, y + dy * count) for count in range(1, _MOST_CREATURES_PASSED + 2)]
        count = next((count for count, at in enumerate(ahead, 1) if not travel.occupant(at)), 1)
        route = plan_route(referee, token, tuple(ahead[:count]))
        if len(route.steps) > count:
            # A step never goes the long way round whatever bars it.
            reason = bar_reason(travel, token.at, DIRECTIONS.index(self.direction))
            return replace(route, stop=reason or route.stop)
        return route


class PlaceFreely(ActionOnTokens):
    """Shifts tokens by the GM's hand, which spends nothing and obeys no rule of movement."""

    do: Literal["place"] = "place"
    by: tuple[Integer, Integer]
    floor: FloorNumber | None = None
    """They all go to this floor. By default each stays on its own."""

    def label(self, map_: Map) -> str:
        return _move_label(map_, *self.tokens)

    def run(self, context: ActionContext) -> None:
        _place(context, self.token_ids(context.map), *self.by, self.floor)


def _place(context: ActionContext, token_ids: list[str], dx: int, dy: int, floor: int | None = None) -> None:
    if floor is not None:
        check_floor(context.map, floor)
    if dx or dy or any(floor not in (None, context.token(each).floor) for each in token_ids):
        moves.place(context, token_ids, dx, dy, floor)


ForcedKind = Literal["slide", "teleport"]


def forced_way(referee: Referee, token: Token, how: ForcedKind, to: Square) -> ForcedMove:
    """Returns the way that a slide or a teleport takes."""
    if how == "slide":
        return slide(referee.map_index, token, to)
    return ForcedMove([to])


class ForceMove(Action):
    """Slides or teleports a token. That spends nothing and provokes nothing."""

    do: Literal["force-move"] = "force-move"
    token: Id
    how: Annotated[ForcedKind, Slug]
    to: SquareField
    floor: FloorNumber | None = None
    """A teleport may go to another floor than the token's."""

    def label(self, map_: Map) -> str:
        return _move_label(map_, self.token)

    def run(self, context: ActionContext) -> None:
        token = context.token(self.token)
        for square in replace(token, at=self.to).footprint.squares():
            check_on_map(context.map, square)
        floor = token.floor if self.floor is None else check_floor(context.map, self.floor)
        if self.how == "slide" and floor != token.floor:
            raise Refusal(_("A slide stays on its floor, unless it ends over an opening."), BLOCKED)
        moves.force(context, token.id, self.how, forced_way(context.referee, token, self.how, self.to), floor)


class Shove(Action):
    """Pushes a token straight away from another, or pulls it toward that one."""

    do: Literal["shove"] = "shove"
    token: Id
    source: Id
    how: Annotated[Literal["push", "pull"], Slug] = "push"
    squares: SideLength

    def label(self, map_: Map) -> str:
        return _move_label(map_, self.token)

    def run(self, context: ActionContext) -> None:
        moves.push_or_pull(context, self.token, self.source, self.squares, self.how)


class SetElevation(Action):
    """Has a flyer rise or sink, or a climber stop part of the way up. The elevation is in levels."""

    do: Literal["set-elevation"] = "set-elevation"
    token: Id
    elevation: Level

    def label(self, map_: Map) -> str:
        return _("Elevation")

    def permits(self, player: Player, referee: Referee) -> bool:
        if not player.may_act(referee.map, self.token):
            return False
        token = referee.map.tokens[self.token]
        flyer = replace(token, mode="fly")
        _floor, elevation = flown_to(referee.map_index, flyer, self.elevation) or (0, 0)
        if not token.speed_ft.fly or elevation < 0:
            return False
        step = change_elevation(referee.travel(flyer), self.elevation)
        return has_movement_for(referee, flyer, Route(token.at, (step,), floor=token.floor))

    def run(self, context: ActionContext) -> None:
        if context.token(self.token).elevation != self.elevation:
            moves.set_elevation(context, self.token, self.elevation)


class SetMovementMode(ActionOnTokens):
    """Has tokens walk, swim or fly."""

    do: Literal["set-mode"] = "set-mode"
    mode: Annotated[Mode, Slug]

    def label(self, map_: Map) -> str:
        return name_of("mode", self.mode)

    def permits(self, player: Player, referee: Referee) -> bool:
        if self.tokens != (player.token_id,) or not player.may_act(referee.map, player.token_id):
            return False
        return self.mode != "fly" or referee.map.tokens[player.token_id].speed_ft.fly > 0

    def run(self, context: ActionContext) -> None:
        for token_id in self.token_ids(context.map):
            context.change(token_id, mode=self.mode)


class SetBeneath(ActionOnTokens):
    """Puts tokens beneath any bridge on their squares, or back on it."""

    do: Literal["set-beneath"] = "set-beneath"
    beneath: bool = True

    def label(self, map_: Map) -> str:
        return _("Beneath bridges")

    def run(self, context: ActionContext) -> None:
        for token_id in self.token_ids(context.map):
            context.change(token_id, beneath=self.beneath)


def can_squeeze(map_: Map, token: Token) -> bool:
    """Returns whether a token has a smaller footprint to take, and room on the map for its full one."""
    return SPANS[token.size] > 1 and map_.bounds.encloses(replace(token, squeezing=False).footprint)


class SetSqueezing(Action):
    """Gives a big token the next smaller footprint, or its own again."""

    do: Literal["set-squeezing"] = "set-squeezing"
    token: Id
    squeezing: bool = True

    def label(self, map_: Map) -> str:
        return _("Squeezing")

    def run(self, context: ActionContext) -> None:
        token = context.token(self.token)
        if not can_squeeze(context.map, token):
            text = _("{name} cannot start or stop squeezing here.")
            raise Refusal(text.format(name=token.label), "cannot-squeeze")
        context.change(token.id, squeezing=self.squeezing)


class StandUp(Action):
    """Has a prone token stand up, for the movement that this costs."""

    do: Literal["stand-up"] = "stand-up"
    token: Id

    def label(self, map_: Map) -> str:
        return _("Stand up")

    def permits(self, player: Player, referee: Referee) -> bool:
        if not player.may_act(referee.map, self.token):
            return False
        status = referee.status(referee.map.tokens[self.token])
        return status.can_act and not status.halted

    def run(self, context: ActionContext) -> None:
        token = context.token(self.token)
        prone = context.referee.rules.condition_with("crawls")
        held = [condition for condition in token.conditions if condition.name == prone]
        if not held:
            raise Refusal(_("{name} is not lying down.").format(name=token.label), "no-condition")
        moves.stand_up(context, token.id, held[0])


class Mount(Action):
    """Has a token get on a bigger creature or a cart beside it."""

    do: Literal["mount"] = "mount"
    token: Id
    mount: Id

    def label(self, map_: Map) -> str:
        return _("Mount {name}").format(name=find_token(map_, self.mount).label)

    def permits(self, player: Player, referee: Referee) -> bool:
        if not player.may_act(referee.map, self.token):
            return False
        rider = referee.map.tokens[self.token]
        return referee.status(rider).can_act and not find_token(referee.map, self.mount).is_hostile_to(rider)

    def run(self, context: ActionContext) -> None:
        rider, mount = context.token(self.token), context.token(self.mount)
        if rider.mount or mount not in moves.possible_mounts(context.referee, rider):
            text = _("{name} cannot mount {other} now.")
            raise Refusal(text.format(name=rider.label, other=mount.label), "bad-mount")
        moves.mount(context, rider.id, mount.id)


class Dismount(Action):
    """Has a rider get off. One that gets off in the air falls."""

    do: Literal["dismount"] = "dismount"
    token: Id

    def label(self, map_: Map) -> str:
        return _("Dismount")

    def permits(self, player: Player, referee: Referee) -> bool:
        return (
            player.may_act(referee.map, self.token) and referee.status(referee.map.tokens[self.token]).can_act
        )

    def run(self, context: ActionContext) -> None:
        rider = context.token(self.token)
        if not rider.mount:
            raise Refusal(_("{name} is not riding.").format(name=rider.label), "bad-mount")
        moves.mount(context, rider.id, None)


class Fall(Action):
    """Has a token fall from its elevation to the ground, or through the opening that it is over."""

    do: Literal["fall"] = "fall"
    token: Id

    def label(self, map_: Map) -> str:
        return _("Fall")

    def run(self, context: ActionContext) -> None:
        token = context.token(self.token)
        if token.elevation <= 0 and not drop_under(context.referee.map_index, token):
            raise Refusal(_("{name} is on the ground.").format(name=token.label), "not-aloft")
        falling.fall(context, token.id, token.elevation, ordered=True)
