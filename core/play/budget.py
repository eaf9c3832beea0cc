"""This module holds what a token has left of its turn. Outside a fight nothing is spent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from masume.core.model.map import Map
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import Condition, End, Spent
from masume.core.model.tokens import SIZES, Token
from masume.core.placement.movement import Route
from masume.core.play.conditions import add_condition, remove_condition
from masume.core.play.context import ActionContext
from masume.core.play.engine import engine_of
from masume.core.play.trails import with_trail
from masume.core.rules.action_economy import barred, is_active, is_fighting, objection, payer
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet

MANOEUVRE = Phrase("turn.manoeuvre", "{who:token}: {manoeuvre:term}")
TAKES = Phrase("turn.takes", "Takes: {manoeuvre:term} ({action:term})")
TAKES_BY_MODE = Phrase("turn.takes-by-mode", "Takes: {mode:mode} ({action:term})")
ANYWAY = Phrase("turn.anyway", "By the GM's word, despite: {reason:message}")

UNDRAGGED = "undragged"
"""A grab has this switch while its holder moves without its victim."""


def is_spending(map_: Map, token: Token) -> bool:
    """Returns whether its moves are counted: only on its own turn, so that the GM can tidy others freely."""
    return is_active(map_, token) and "spending" not in map_.options.manual


def held_by(referee: Referee, holder: Token) -> list[Token]:
    afflicted = (token for token in referee.map.tokens.values() if token.conditions)
    return [token for token in afflicted if holder.id in referee.status(token).sources("held-by-source")]


def victims(referee: Referee, holder: Token) -> list[Token]:
    """Returns those that it holds, and drags along."""

    def is_dragged(token: Token) -> bool:
        left = any(each.source == holder.id and UNDRAGGED in each.switches for each in token.conditions)
        return not left and not referee.status(token).having("timeless")

    return (
        [] if "grapples" in referee.map.options.manual else list(filter(is_dragged, held_by(referee, holder)))
    )


def under_way(rules: RuleSet, token: Token) -> str | None:
    """Returns the move that it has paid for, if it has done nothing else since."""
    last = next((each for each in reversed(token.spent.actions) if each not in rules.reactions), "")
    return last if last in rules.manoeuvres and rules.manoeuvres[last].is_move else None


@dataclass(frozen=True)
class Budget:
    """A budget is the movement that a token has left this turn, in movement points."""

    move: float
    """One whole move goes this far."""
    paid: float
    """The token can still go this far without taking another action."""
    spent: float
    further: tuple[tuple[str, str], ...] = ()
    """These are the moves that it still has an action for: the manoeuvre, and the kind of action."""
    first_is_usual: bool = False
    """This says whether the first further move is simply the turn's move."""
    lengths: tuple[float, ...] = ()
    """Each further move goes this far."""

    @property
    def left(self) -> float:
        return self.paid + (self.lengths[0] if self.first_is_usual else 0)

    @property
    def with_dash(self) -> float:
        return self.paid + sum(self.lengths)

    def shown_left(self, rules: RuleSet) -> float:
        """Returns the movement left, such that it and the part that is gone add up to the move as shown."""
        return rules.whole_move(self.move) - rules.whole_move(self.move - self.left)

    def needs(self, cost: float) -> tuple[tuple[str, str], ...]:
        """Returns the further moves that going so far takes: the first that is enough alone, or else
        several.
        """
        missing = cost - self.paid
        if missing <= 0 or not self.move:
            return ()
        for further, length in zip(self.further, self.lengths, strict=True):
            if length >= missing:
                return (further,)
        too_short = sum(total < missing for total in accumulate(self.lengths))
        return self.further[: too_short + 1]


def budget(referee: Referee, token: Token, route: Route | None = None) -> Budget:
    """Returns a token's budget.

    A `route` matters where the way that it goes decides which manoeuvre it takes.
    """
    map_, rules, status = referee.map, referee.rules, referee.status(token)
    move = 0 if referee.is_surprised(token) else status.points
    if any(SIZES.index(token.size) - SIZES.index(victim.size) < 2 for victim in victims(referee, token)):
        move = move // 1 / 2
    spent = token.spent if is_spending(map_, token) else Spent()
    counted = spent.movement // 1 if referee.map_index.diagonal == "alternating" else spent.movement
    usual = engine_of(rules).moves(referee, token, route)
    further = _further(referee, token, usual, spent.actions)
    lengths = tuple(move * rules.manoeuvres[name].moves for name, _kind in further)
    taken = [rules.manoeuvres[name] for name in spent.actions if name in rules.manoeuvres]
    if not rules.moves_take_actions:
        allowed = move * (1 + sum(each.moves for each in taken))
        return Budget(
            move, max(0, allowed + spent.granted - counted), spent.movement, further, lengths=lengths
        )
    allowed, name = status.hindered(spent.granted), under_way(rules, replace(token, spent=spent))
    if name and move and (name in usual or rules.manoeuvres[name].chip):
        manoeuvre = rules.manoeuvres[name]
        # What bars a run leaves it no faster than a walk.
        bonus = 0 if manoeuvre.moves and status.barring(name) else status.hindered(manoeuvre.squares)
        allowed += move * manoeuvre.moves + bonus
    unmoved = bool(further) and not allowed and not any(each.is_move for each in taken)
    return Budget(move, max(0, allowed - counted), spent.movement, further, unmoved, lengths)


def _further(
    referee: Referee, token: Token, names: Sequence[str], used: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    found = []
    for name in (name for name in names if not barred(referee, token, name)):
        while kind := payer(referee, token, referee.rules.manoeuvres[name].spends, used):
            found.append((name, kind))
            used += (kind, name)
    return tuple(found)


def spend_movement(context: ActionContext, token_id: str, points: float) -> None:
    token = context.token(token_id)
    if is_spending(context.map, token):
        context.change(token_id, spent=replace(token.spent, movement=max(0, token.spent.movement + points)))


def _note(context: ActionContext, token_id: str, *taken: str, carried: float = 0) -> None:
    """Where moves take actions, each action ends the move before it.

    What is `carried` over from that is a credit, which the route that is being paid for uses up.
    """
    token, rules = context.token(token_id), context.referee.rules
    noted, spare = taken, list(token.spent.spare)
    if taken[0] in spare:
        spare.remove(taken[0])
        noted = taken[1:]
    actions = (*token.spent.actions, *noted)
    spent = with_trail(replace(token.spent, actions=actions, spare=tuple(spare)))
    if rules.moves_take_actions and taken[0] not in rules.reactions:
        spent = replace(spent, movement=-carried or 0, granted=0)
    context.change(token_id, spent=spent)


def pay(
    context: ActionContext, token_id: str, kinds: Sequence[str], manoeuvre: str | None = None
) -> list[Message]:
    """Spends the first of these kinds of action that the token has, and returns what the rules say against
    that.

    An action is noted as often as it is spent: whether a second is allowed is the GM's business.
    """
    if not kinds:
        return []
    token = context.token(token_id)
    kind, against = payer(context.referee, token, kinds) or kinds[0], objection(context.referee, token, kinds)
    context.queue_trigger(token_id, kind)
    if is_fighting(context.map, token) and context.automates("spending"):
        _note(context, token_id, kind, *filter(None, [manoeuvre]))
    return [ANYWAY(reason=against)] if against else []


def move_taken(token: Token, manoeuvre: str, kind: str) -> Message:
    """Says which move a route takes, and with which action. A flyer's or a swimmer's is not called a walk."""
    if manoeuvre == "walk" and token.mode != "walk":
        return TAKES_BY_MODE(mode=token.mode, action=kind)
    return TAKES(manoeuvre=manoeuvre, action=kind)


def pay_for_moving(
    context: ActionContext, token_id: str, cost: float, route: Route | None = None
) -> list[Message]:
    """Takes the further moves that this much movement needs, and says which."""
    token, notes = context.token(token_id), []
    needed = budget(context.referee, token, route).needs(cost) if is_spending(context.map, token) else ()
    for manoeuvre, kind in needed:
        context.queue_trigger(token_id, kind)
        _note(
            context,
            token_id,
            kind,
            manoeuvre,
            carried=budget(context.referee, context.token(token_id), route).paid,
        )
        if context.referee.rules.moves_take_actions:
            notes.append(move_taken(token, manoeuvre, kind))
        else:
            context.log(MANOEUVRE(who=token, manoeuvre=manoeuvre))
    return notes


def is_taken(rules: RuleSet, token: Token, action: str) -> bool:
    """Returns whether choosing it again gives it back. A move that it has set out on is taken anew."""
    if rules.moves_take_actions and action in rules.manoeuvres and rules.manoeuvres[action].is_move:
        return under_way(rules, token) == action and not token.spent.movement
    return action in token.spent.actions


def toggle_action(context: ActionContext, token_id: str, action: str) -> None:
    """Spends an action or a manoeuvre, or gives it back with the action that it took."""
    referee, token = context.referee, context.token(token_id)
    manoeuvre = referee.rules.manoeuvres.get(action)
    if is_taken(referee.rules, token, action):
        _give_back(context, token, action)
        if manoeuvre and manoeuvre.condition:
            remove_condition(context, token_id, Condition(manoeuvre.condition))
        return
    kinds = manoeuvre.spends if manoeuvre else (action,)
    kind = payer(referee, token, kinds) or kinds[0]
    against = barred(referee, token, action) or objection(referee, token, kinds)
    context.queue_trigger(token_id, kind)
    _note(context, token_id, *dict.fromkeys((kind, action)))
    brought = manoeuvre.condition if manoeuvre and manoeuvre.condition in referee.rules.conditions else None
    if manoeuvre and (against or not brought):
        context.log(MANOEUVRE(who=token, manoeuvre=action), *([ANYWAY(reason=against)] if against else []))
    if brought:
        add_condition(context, token_id, Condition(brought, end=End("turn-start", token_id)))


def _give_back(context: ActionContext, token: Token, action: str) -> None:
    manoeuvre, kept = context.referee.rules.manoeuvres.get(action), list(token.spent.actions)
    if manoeuvre:
        index = len(kept) - 1 - kept[::-1].index(action)
        with_its_action = index > 0 and kept[index - 1] in manoeuvre.spends
        del kept[index - 1 if with_its_action else index : index + 1]
    else:
        kept = [each for each in kept if each != action]
    attacks_left = 0 if action == engine_of(context.referee.rules).attack_action else token.spent.attacks_left
    context.change(token.id, spent=replace(token.spent, actions=tuple(kept), attacks_left=attacks_left))


def give_extra_action(context: ActionContext, token_id: str, kind: str) -> None:
    """Gives a token one more action of a kind, before or after it has spent its usual one."""
    spent = context.token(token_id).spent
    if kind in spent.actions:
        spent = replace(spent, actions=tuple(each for each in spent.actions if each != kind))
    else:
        spent = replace(spent, spare=(*spent.spare, kind))
    context.change(token_id, spent=spent)


def grant_movement(context: ActionContext, token_id: str, points: float) -> None:
    """Gives a token movement beside that of its moves. Out of its turn, its moves are not counted anyway."""
    token = context.token(token_id)
    if is_spending(context.map, token):
        context.change(token_id, spent=replace(token.spent, granted=token.spent.granted + points))


def take_free_manoeuvre(context: ActionContext, token_id: str, name: str) -> None:
    """Takes a manoeuvre that an ability has paid for."""
    rules = context.referee.rules
    if is_fighting(context.map, context.token(token_id)):
        _note(context, token_id, name)
    if (brought := rules.manoeuvres[name].condition) and brought in rules.conditions:
        add_condition(context, token_id, Condition(brought, end=End("turn-start", token_id)))
    else:
        context.log(MANOEUVRE(who=context.token(token_id), manoeuvre=name))
