"""This module rules on a player's action on the known map, and says how it then runs on the true one.

So no refusal can tell of a secret. What the player could not foresee happens as the action runs.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import dist
from typing import NamedTuple

from masume.core.errors import Refusal
from masume.core.game.action import Action, AnyAction, Player, find_token
from masume.core.game.attack_actions import TakeOption
from masume.core.game.dice_actions import RollDice
from masume.core.game.door_actions import LOCKED, SwingDoor, door_middle
from masume.core.game.move_actions import BLOCKED, Move, SetElevation, StepOnce
from masume.core.game.open_questions import AnswerQuestion
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.moves import true_position, true_route, why_not_act, why_stopped, why_too_far
from masume.core.game.question_actions import QuestionAction
from masume.core.game.turn_actions import (
    DelayTurn,
    EndTurn,
    RollInitiative,
    StepIn,
    ToggleSpent,
    objection_to_spending,
)
from masume.core.game.use_actions import SetTrigger, UseAbility
from masume.core.i18n import _
from masume.core.model.message import Phrase
from masume.core.model.tokens import Token
from masume.core.placement.movement import Route
from masume.core.placement.positions import Position, position_of, token_at
from masume.core.play import turns
from masume.core.play.budget import budget
from masume.core.play.context import ActionContext
from masume.core.play.moves import arrived, move_as_planned
from masume.core.rules.action_economy import is_active, unable
from masume.core.vision.seen_walls import as_players_see

NOT_PERMITTED = "not-permitted"
PASSED_OVER = Phrase(
    "fight.passed-over", "A player has gone ahead, so the turn of {who:token} is passed over"
)

_Run = Callable[[ActionContext], None]


class PermittedAction(NamedTuple):
    """A player may submit this. The action names the undo step on the true map, and `run` makes it."""

    action: Action
    run: _Run


def not_permitted(reason: str = "") -> Refusal:
    return Refusal(reason or _("A player may not do that now."), NOT_PERMITTED)


def permitted(known: KnownMap, player: Player, action: AnyAction) -> PermittedAction:
    """Returns how a player's action runs on the true map, or refuses it. Nothing changes."""
    token = find_token(known.map, player.token_id)
    if not isinstance(action, Action):
        raise not_permitted()
    if _is_an_answer(action):
        if not action.permits(player, known.true_referee):
            raise not_permitted()
        return PermittedAction(action, action.run)
    if not action.permits(player, known.referee):
        raise not_permitted(_objection(known, token, action))
    if isinstance(action, RollDice):
        return PermittedAction(action, action.run)
    true_action, run = _on_the_true_map(known, token, action)
    goes_ahead = is_early(known, token.id) and not isinstance(action, SetTrigger)
    return PermittedAction(true_action, partial(_run_discreetly, run, token.id if goes_ahead else None))


def is_early(known: KnownMap, token_id: str) -> bool:
    """Returns whether a token seems to have the turn, while a creature that the party has not met has it."""
    true = known.true_referee.map
    return is_active(known.map, known.map.tokens[token_id]) and not is_active(true, true.tokens[token_id])


def _is_an_answer(action: Action) -> bool:
    """Questions and the ids of slots are not on the known map, so the true one says whose they are."""
    if isinstance(action, TakeOption):
        return action.question is not None
    return isinstance(action, QuestionAction | AnswerQuestion | RollInitiative | StepIn)


def _objection(known: KnownMap, token: Token, action: Action) -> str:
    """Returns why an action is not permitted, where there is more to say than that."""
    if type(action).permits is Action.permits:
        return _("Only the GM may do that.")
    if getattr(action, "token", token.id) != token.id:
        return _("That is not your character.")
    if reason := why_not_act(known, token.id):
        return reason
    referee, reasons = known.referee, unable(known.referee, token)
    match action:
        case Move() | StepOnce():
            return why_too_far(known, token, action.route(referee, token))
        case UseAbility():
            route = action.route(referee, token)
            if route and (reason := why_too_far(known, token, route)):
                return reason
            reasons = action.objections(referee, arrived(referee, token, route) if route else token)
        case ToggleSpent():
            reasons = list(filter(None, [objection_to_spending(referee, token, action.action)]))
        case TakeOption():
            reasons = list(filter(None, [action.option(referee).objection]))
        case SwingDoor() if not reasons:
            return _("There is no door within reach there.")
    return known.say(reasons[0]) if reasons else ""


def _on_the_true_map(known: KnownMap, token: Token, action: Action) -> PermittedAction:
    match action:
        case Move() | StepOnce():
            return PermittedAction(action, _move(known, token, action.route(known.referee, token)))
        case UseAbility():
            return PermittedAction(action, _use(known, token, action))
        case SwingDoor():
            swing = _true_door(known, token, action)
            return PermittedAction(swing, swing.run)
        case SetElevation():
            # A flyer beside an unseen storey is shown that much higher over the floor beneath.
            rise = token.elevation - known.true_referee.map.tokens[token.id].elevation
            action = action.model_copy(update={"elevation": action.elevation - rise})
        case DelayTurn() if not turns.may_delay(known.referee):
            raise Refusal(_("This turn cannot wait."), "cannot-delay")
        case EndTurn() | DelayTurn() | TakeOption():
            pass
        case _:
            action.run(
                ActionContext(known.referee, known.map)
            )  # Any refusal is then worded as they know things.
    return PermittedAction(action, action.run)


def _move(known: KnownMap, token: Token, route: Route) -> _Run:
    if route.stop:
        raise Refusal(why_stopped(known, route), BLOCKED)
    if not route.steps:
        return lambda _context: None
    may_dash = (route.cost or 0) > budget(known.referee, token, route).left
    return partial(
        move_as_planned,
        token_id=token.id,
        planned=true_route(known, token.id, route),
        may_dash=may_dash,
        seen=known.map.tokens,
    )


def _use(known: KnownMap, token: Token, action: UseAbility) -> _Run:
    referee = known.referee
    action.check_aim(referee)
    route = action.route(referee, token) or Route(token.at, floor=token.floor)
    user = arrived(referee, token, route) if route.steps else token
    walk, area, goal = (
        _move(known, token, route),
        action.area(referee, user),
        action.destination(referee, user),
    )
    if area:
        area = replace(area, floor=known.true_floor(area.floor, token.id))

    def run(context: ActionContext) -> None:
        walk(context)
        if position_of(context.token(token.id)) == true_position(known, token.id, route.end):
            landing = goal and _landing(
                context, context.token(token.id), true_position(known, token.id, goal)
            )
            action.start(context, area, landing)

    return run


def _landing(context: ActionContext, user: Token, goal: Position) -> Position:
    """Returns the free place nearest to a teleport's goal, where an unseen creature may be standing."""
    referee, travel = context.referee, context.referee.travel(user).on(goal.floor)
    around = travel.footprint(goal.at).grown(2 * user.span).clip(context.map.bounds).squares()
    for at in sorted(around, key=lambda at: (dist(at, goal.at), dist(at, user.at))):
        place = Position(*at, goal.floor)
        is_free = (
            context.map.bounds.encloses(travel.footprint(at)) and travel.fits(at) and not travel.occupant(at)
        )
        if is_free and referee.sight(user, token_at(user, place)).visible:
            return place
    return position_of(user)


def _true_door(known: KnownMap, token: Token, action: SwingDoor) -> SwingDoor:
    """The door is named by its middle, since a secret one may be nearer to the point that was given."""
    door = action.model_copy(update={"floor": token.floor}).door(known.referee)
    swing = SwingDoor(at=door_middle(door), floor=known.true_floor(token.floor, token.id))
    if not as_players_see(swing.door(known.true_referee)).opens:
        raise not_permitted(_("There is no door within reach there."))
    return swing


def _run_discreetly(run: _Run, early_token_id: str | None, context: ActionContext) -> None:
    """Runs an action, and words none of the true map's refusals but that of a locked door."""
    try:
        if early_token_id:
            _pass_unseen_turns(context, early_token_id)
        run(context)
    except Refusal as refusal:
        if refusal.code == LOCKED:
            raise
        raise Refusal(_("Something prevents that. Ask the GM."), BLOCKED) from refusal


def _pass_unseen_turns(context: ActionContext, token_id: str) -> None:
    """Brings the fight to the turn that the player is shown. A refusal would tell of the unseen creature."""
    fight = context.map.fight
    for _turn in range(len(fight.order) + 2 if fight else 0):
        fight = context.map.fight
        if fight is None or is_active(context.map, context.token(token_id)):
            return
        for unseen_id in fight.current.tokens[:1] if fight.current else ():
            context.log(PASSED_OVER(who=context.token(unseen_id), secret=True))
        turns.end_turn(context)
