"""This module plans a player's move on the known map, so that nothing unseen bears on it."""

from dataclasses import dataclass, replace

from masume.core.game.player.known_map import KnownMap
from masume.core.i18n import _
from masume.core.model.message import Message, Phrase
from masume.core.model.tokens import Token
from masume.core.model.walls import OPENING_KINDS
from masume.core.placement.movement import Route
from masume.core.placement.positions import Position
from masume.core.placement.step_reasons import WALL
from masume.core.play.budget import TAKES, budget, is_spending
from masume.core.play.engine import engine_of
from masume.core.play.moves import steps_within
from masume.core.play.opportunity import provoked
from masume.core.play.preview import Bands, Focus, TacticalPreview
from masume.core.play.traps import AHEAD, first_trap
from masume.core.rules.action_economy import DEAD, is_active, unable

NO_KNOWN_WAY = Phrase("stop.no-known-way", "You know no way there")


@dataclass(frozen=True)
class MovePlan:
    """This is what a route comes to, as far as the player can know."""

    route: Route
    steps_paid: int
    """The movement that is left pays for this many steps, without a dash."""
    notes: tuple[Message, ...]
    provoked: tuple[str, ...]
    """These tokens would get an opportunity attack."""
    objection: str


def why_not_act(known: KnownMap, token_id: str) -> str:
    """Returns why it is not the time for a token to do anything, or an empty string."""
    token, fight = known.map.tokens[token_id], known.map.fight
    if token.health.dead:
        return known.say(DEAD(who=token))
    if fight is None or is_active(known.map, token):
        return ""
    return _("It is not your turn.") if fight.round else _("The fight has not begun yet.")


def why_not_move(known: KnownMap, token_id: str) -> str:
    """Returns why a token cannot move at all now, or an empty string."""
    if reason := why_not_act(known, token_id):
        return reason
    token = known.map.tokens[token_id]
    if known.referee.swallower(token):
        return _("{name} cannot move now.").format(name=token.label)
    left = budget(known.referee, token)
    if left.with_dash if is_spending(known.map, token) else left.move:
        return ""
    if reasons := unable(known.referee, token):
        return known.say(reasons[0])
    return _("No movement is left.") if left.move else _("{name} cannot move now.").format(name=token.label)


def why_stopped(known: KnownMap, route: Route) -> str:
    """Returns why there is no route, or an empty string. Nothing is said of ground that nobody has seen."""
    if route.stop is None:
        return ""
    is_unexplored = route.barred and not known.is_explored(route.barred, route.barred_floor, route.span)
    is_door = route.stop.code == WALL.code and route.stop.args["kind"] in OPENING_KINDS
    return known.say(NO_KNOWN_WAY() if is_unexplored and not is_door else route.stop)


def why_too_far(known: KnownMap, token: Token, route: Route) -> str:
    """Returns why a token cannot pay for a route, or an empty string."""
    if reason := why_not_move(known, token.id):
        return reason
    most, rules = budget(known.referee, token, route).with_dash, known.referee.rules
    if not is_spending(known.map, token) or (route.cost or 0) <= most:
        return ""
    return _("That is too far: {distance} at most.").format(distance=rules.length(rules.whole_move(most)))


def reach(known: KnownMap, token_id: str) -> Bands:
    """Returns the explored squares of its floor that a token can get to, without a dash and with one."""
    token = known.map.tokens[token_id]
    bands = TacticalPreview().consider(known.referee, Focus(token_id)).bands
    assert bands is not None
    return Bands(*(frozenset(at for at in band if known.is_explored(at, token.floor)) for band in bands))


def plan_move(known: KnownMap, token: Token, route: Route) -> MovePlan:
    referee, left = known.referee, budget(known.referee, token, route)
    counts = is_spending(known.map, token)
    paid = steps_within(route, left.left) if counts else len(route.steps)
    if route.stop:
        return MovePlan(route, paid, (), (), why_stopped(known, route))
    cost = route.cost or 0
    notes = [TAKES(manoeuvre=name, action=kind) for name, kind in (left.needs(cost) if counts else ())]
    notes += {repr(reason): reason for step in route.steps for reason in step.reasons[1:]}.values()
    notes += engine_of(referee.rules).route_notes(referee, token, route)
    if sprung := first_trap(referee, token, route.positions, route.span):
        notes.append(AHEAD(at=sprung.trap.at))
    foes = tuple(foe.id for foe, _place in provoked(referee, token, route.positions, cost))
    return MovePlan(route, paid, tuple(notes), foes, why_too_far(known, token, route))


def true_position(known: KnownMap, token_id: str, place: Position) -> Position:
    return place._replace(floor=known.true_floor(place.floor, token_id))


def true_route(known: KnownMap, token_id: str, route: Route) -> Route:
    """Returns a route of the known map with the true numbers of its floors."""
    steps = tuple(replace(step, floor=known.true_floor(step.floor, token_id)) for step in route.steps)
    return replace(route, steps=steps, floor=known.true_floor(route.floor, token_id))
