"""This module answers `plan` and `target`, which change nothing, from what the player knows."""

from collections.abc import Iterable, Iterator

from masume.core.errors import Refusal
from masume.core.game.action import Action, Player
from masume.core.game.move_actions import Move
from masume.core.game.player.deeds import Deed, deeds_of, deeds_toward
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.moves import MovePlan, plan_move, why_not_act
from masume.core.game.player.rights import permitted
from masume.core.game.turn_actions import ToggleSpent
from masume.core.game.use_actions import UseAbility
from masume.core.i18n import _
from masume.core.model.abilities import Ability, AttackStep, DamageStep, SaveStep
from masume.core.model.floors import base_of
from masume.core.model.grid import Square
from masume.core.model.tokens import Token
from masume.core.placement.areas import covered
from masume.core.placement.positions import token_at
from masume.core.play.abilities import common_abilities, is_attack
from masume.core.play.approach import approach, likeliest_first
from masume.core.play.budget import TAKES, budget
from masume.core.play.context import ActionContext
from masume.core.play.moves import arrived
from masume.core.play.opportunity import provoked
from masume.core.play.spared_allies import spared_allies
from masume.core.play.targeting import (
    aim_of,
    area_at,
    is_fit_target,
    is_on_side,
    is_sequence,
    resolve_targets,
)
from masume.core.play.use_rulings import first_ruling
from masume.core.play.wording import concentration_warning
from masume.core.rules.engagements import hinderers
from masume.core.table.aliases import Aliases, SeatAliases
from masume.core.table.protocol import PlannedReply, SeatOption, TargetedReply


def planned_reply(known: KnownMap, aliases: SeatAliases, intent_id: str, move: Move) -> PlannedReply:
    token, rules = known.map.tokens[move.token], known.referee.rules
    route = move.route(known.referee, token)
    plan = plan_move(known, token, route)
    foes = _in_sight(known, aliases, plan.provoked)
    notes = [_("Provokes an attack from {name}").format(name=foe.label) for foe in foes]
    notes += map(known.say, plan.notes)
    if not all(known.is_explored(place.at, place.floor) for place in route.positions):
        notes.append(_("It leads over ground that nobody has seen"))
    rise = base_of(known.map, route.end.floor) - base_of(known.map, token.floor)
    label = (
        _("Move {distance}") if not rise else _("Go up: {distance}") if rise > 0 else _("Go down: {distance}")
    )
    distance = rules.length(rules.whole_move(sum(step.cost for step in route.steps)))
    shown = [(count, place.at) for count, place in enumerate(route.positions) if place.floor == token.floor]
    return PlannedReply(
        id=intent_id,
        path=tuple(at for _count, at in shown),
        within_reach=sum(count <= plan.steps_paid for count, _at in shown),
        is_paid_for=plan.steps_paid == len(route.steps),
        label=_("Move") if route.stop or not route.steps else label.format(distance=distance),
        notes=tuple(filter(None, notes)),
        provokes=tuple(aliases.tokens.alias(foe.id) for foe in foes),
        safer=tuple(_safer_options(known, aliases, token, plan)) if foes and not plan.objection else (),
        objection=plan.objection or ("" if route.steps else _("You are already there.")),
    )


def _safer_options(
    known: KnownMap, aliases: SeatAliases, token: Token, plan: MovePlan
) -> Iterator[SeatOption]:
    """Yields each manoeuvre after which the route is paid for, and provokes nobody."""
    manoeuvres, route, cost = known.referee.rules.manoeuvres, plan.route, plan.route.cost or 0
    notes = [known.say(note) for note in plan.notes if note.code != TAKES.code]
    for deed in deeds_of(known, token.id):
        if isinstance(deed.action, ToggleSpent) and manoeuvres[deed.action.action].safe and not deed.why_not:
            after = ActionContext(known.referee, known.map)
            deed.action.run(after)
            referee, mover = after.referee, after.token(token.id)
            if cost <= budget(referee, mover, route).left and not provoked(
                referee, mover, route.positions, cost
            ):
                yield SeatOption(
                    id=aliases.options.alias(deed.key),
                    label=deed.label,
                    text="\n".join(filter(None, [deed.text, *notes])),
                )


def _allowed_use(known: KnownMap, use: UseAbility, *target_ids: str) -> UseAbility | None:
    """Returns the use on these targets, after a move up to them if it takes one, or None if it is barred."""
    use = use.model_copy(update={"targets": target_ids})
    if not _objection(known, use.token, use):
        return use
    if len({*target_ids}) != 1:
        return None
    referee, user, target = known.referee, known.map.tokens[use.token], known.map.tokens[target_ids[0]]
    place = approach(referee, user, use.used_ability(referee), target)
    if place is None or place.floor != user.floor:
        return None
    use = use.model_copy(update={"via": (place.at,)})
    return None if _objection(known, user.id, use) else use


def _in_sight(known: KnownMap, aliases: SeatAliases, token_ids: Iterable[str]) -> list[Token]:
    """Returns those of the tokens that the seat sees, in the order of their aliases."""
    seen = {token_id for token_id in token_ids if token_id in aliases.tokens and token_id in known.map.tokens}
    return [known.map.tokens[token_id] for token_id in sorted(seen, key=aliases.tokens.number)]


def _objection(known: KnownMap, token_id: str, action: Action) -> str:
    try:
        permitted(known, Player(token_id), action)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _suits(known: KnownMap, user: Token, ability: Ability, target: Token) -> bool:
    """Returns whether an ability is meant for such a creature. No attack is offered against an ally."""
    if ability in common_abilities(known.referee) and not is_fit_target(known.referee, user, ability, target):
        # Anybody may escape a grapple, but only from the one who holds them.
        return False
    if is_attack(ability) or is_sequence(ability):
        return target.side != user.side
    return is_on_side(user, target, aim_of(known.referee, user, ability).side)


def _is_unlikely(user: Token, ability: Ability, target: Token) -> bool:
    """Returns whether it would harm an ally, or do something harmless to anybody else."""
    harms = any(isinstance(step, AttackStep | SaveStep | DamageStep) for step in ability.steps)
    return harms == (target.side == user.side)


def choices_reply(
    known: KnownMap, aliases: SeatAliases, toward: Aliases[str], intent_id: str, user: Token, target: Token
) -> TargetedReply:
    """Returns what a token can do to one creature, the likeliest first. `toward` names the options."""
    attacks = [each.name for each in likeliest_first(known.referee, user, target)]

    def rank(deed: Deed) -> tuple[bool, int]:
        ability = deed.ability or Ability()
        place = attacks.index(ability.name) if ability.name in attacks else len(attacks)
        return _is_unlikely(user, ability, target), place

    uses = [
        (deed, use)
        for deed in deeds_of(known, user.id)
        if deed.ability
        and deed.aim == "creatures"
        and not deed.why_not
        and _suits(known, user, deed.ability, target)
        and isinstance(deed.action, UseAbility)
        and (use := _allowed_use(known, deed.action, target.id))
    ]
    reaching = {
        aliases.abilities.alias((user.id, deed.key)): use
        for deed, use in sorted(uses, key=lambda pair: rank(pair[0]))
    }
    options = tuple(
        SeatOption(
            id=toward.alias(deed.key),
            label=deed.label,
            text=deed.text,
            group=deed.group,
            objection=deed.why_not,
        )
        for deed in deeds_toward(known, user.id, target.id)
    )
    is_wanting = not reaching and (not options or target.side != user.side)
    return TargetedReply(
        id=intent_id,
        label=target.label,
        targets=(aliases.tokens.alias(target.id),),
        abilities=tuple(reaching),
        after_moving=tuple(alias for alias, use in reaching.items() if use.via),
        options=options,
        objection=_why_nothing_reaches(known, user) if is_wanting else "",
    )


def _why_nothing_reaches(known: KnownMap, user: Token) -> str:
    if reason := why_not_act(known, user.id):
        return reason
    if hinderers(known.referee, user):
        return _("Nothing of yours reaches it, and an engagement holds you.")
    return _("Nothing of yours reaches it from where you stand.")


def targeted_reply(
    known: KnownMap, aliases: SeatAliases, intent_id: str, deed: Deed, use: UseAbility
) -> TargetedReply:
    """Returns whom a use would reach as it is aimed so far, and whom else it could be aimed at."""
    referee, user, move = known.referee, known.map.tokens[use.token], None
    allowed = _allowed_use(known, use, *use.targets)
    if allowed and (route := allowed.route(referee, user)):
        move = planned_reply(known, aliases, intent_id, Move(token=user.id, to=route.end.at))
        user = arrived(referee, user, route)
    ability, objection = (
        _for_any_creature(use.used_ability(referee)),
        "" if allowed else _objection(known, user.id, use),
    )
    aim = aim_of(referee, user, ability, use.level)
    area = use.area(referee, user) or area_at(referee, user, ability, None, use.level)
    picked = [known.map.tokens[token_id] for token_id in use.targets]
    reached = resolve_targets(referee, user, ability, picked, area, use.level)
    targets = _in_sight(known, aliases, (token.id for token in reached))
    squares: Iterable[Square] = covered(referee.map_index, area, user.floor).squares() if area else ()
    if goal := use.destination(referee, user):
        squares = token_at(user, goal).footprint.squares()
    spared = spared_allies(referee, user, ability, use.level, reached)
    notes = [
        _("{name}: {what}").format(name=each.label, what=known.say(spared[each.id]))
        for each in targets
        if each.id in spared
    ]
    notes += filter(None, [concentration_warning(referee, user, ability)])
    targets = [each for each in targets if each.id not in spared]
    for target in (each for each in targets if area or each.id != user.id):
        ruling = first_ruling(referee, user, ability, target, use.level, area)
        reasons = [known.say(reason) for reason in ruling.odds.reasons] if ruling and not objection else []
        if ruling and area and target.side == user.side:
            is_self = target.id == user.id
            reasons.insert(0, _("You are caught in it yourself") if is_self else _("An ally is caught in it"))
        notes += [_("{name}: {what}").format(name=target.label, what=reason) for reason in reasons]
    candidates = [
        token
        for token in (_in_sight(known, aliases, known.map.tokens) if deed.aim == "creatures" else ())
        if _suits(known, user, ability, token)
        and not token.health.dead
        and (possible := _allowed_use(known, use, token.id))
        and (not possible.via or token.side == "enemy" or token in picked)
    ]
    standing = known.map.tokens[user.id]
    candidates.sort(key=lambda token: (_is_unlikely(user, ability, token), referee.apart(standing, token)))
    if deed.aim == "creatures" and not (candidates or picked or deed.why_not):
        objection = _("Nobody is within its reach.")
    return TargetedReply(
        id=intent_id,
        label=f"{move.label} → {deed.label}" if move else deed.label,
        approach=move,
        squares=tuple(at for at in squares if known.is_explored(at, user.floor)),
        targets=tuple(aliases.tokens.alias(token.id) for token in targets),
        candidates=tuple(aliases.tokens.alias(token.id) for token in candidates),
        most_targets=aim.count,
        repeats=aim.repeats,
        notes=tuple(notes),
        objection=objection,
    )


def _for_any_creature(ability: Ability) -> Ability:
    """A player cannot know what kind of creature another is, so the ability seems to work on all."""
    if ability.target is None:
        return ability
    anyone = ability.target.model_copy(update={"when": frozenset(), "unless": frozenset()})
    return ability.model_copy(update={"target": anyone})
