"""This module answers `plan` and `target`, which change nothing, from what the player knows."""

from collections.abc import Iterable

from masume.core.errors import Refusal
from masume.core.game.action import Action, Player
from masume.core.game.move_actions import Move
from masume.core.game.player.deeds import Deed, deeds_of, deeds_toward
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.moves import plan_move, why_not_act
from masume.core.game.player.rights import permitted
from masume.core.game.use_actions import UseAbility
from masume.core.i18n import _
from masume.core.model.abilities import Ability, AttackStep, DamageStep, SaveStep
from masume.core.model.floors import base_of
from masume.core.model.grid import Square
from masume.core.model.tokens import Token
from masume.core.placement.areas import covered
from masume.core.placement.positions import token_at
from masume.core.play.abilities import common_abilities, is_attack
from masume.core.play.targeting import aim_of, area_at, is_fit_target, is_on_side, resolve_targets
from masume.core.play.use_rulings import abilities_against, first_ruling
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
    shown = [(count, place.at) for count, place in enumerate(route.positions) if place.floor == token.floor]
    return PlannedReply(
        id=intent_id,
        path=tuple(at for _count, at in shown),
        within_reach=sum(count <= plan.steps_paid for count, _at in shown),
        label=label.format(distance=rules.length(rules.whole_move(sum(step.cost for step in route.steps)))),
        notes=tuple(filter(None, notes)),
        provokes=tuple(aliases.tokens.alias(foe.id) for foe in foes),
        objection=plan.objection or ("" if route.steps else _("You are already there.")),
    )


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
    if is_attack(ability):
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
    attacks = [each.name for each in abilities_against(known.referee, user, target)]

    def rank(deed: Deed) -> tuple[bool, int]:
        ability = deed.ability or Ability()
        place = attacks.index(ability.name) if ability.name in attacks else len(attacks)
        return _is_unlikely(user, ability, target), place

    reaching = [
        deed
        for deed in deeds_of(known, user.id)
        if deed.ability
        and deed.aim == "creatures"
        and not deed.why_not
        and _suits(known, user, deed.ability, target)
        and not _objection(known, user.id, deed.action.model_copy(update={"targets": (target.id,)}))
    ]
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
    nothing = (
        ""
        if reaching or options
        else why_not_act(known, user.id) or _("Nothing of yours reaches it from where you stand.")
    )
    return TargetedReply(
        id=intent_id,
        label=target.label,
        targets=(aliases.tokens.alias(target.id),),
        abilities=tuple(aliases.abilities.alias((user.id, deed.key)) for deed in sorted(reaching, key=rank)),
        options=options,
        objection=nothing,
    )


def targeted_reply(
    known: KnownMap, aliases: SeatAliases, intent_id: str, deed: Deed, use: UseAbility
) -> TargetedReply:
    """Returns whom a use would reach as it is aimed so far, and whom else it could be aimed at."""
    referee, user = known.referee, known.map.tokens[use.token]
    ability, objection = _for_any_creature(use.used_ability(referee)), _objection(known, user.id, use)
    aim = aim_of(referee, user, ability, use.level)
    area = use.area(referee, user) or area_at(referee, user, ability, None, use.level)
    picked = [known.map.tokens[token_id] for token_id in use.targets]
    reached = resolve_targets(referee, user, ability, picked, area, use.level)
    targets = _in_sight(known, aliases, (token.id for token in reached))
    squares: Iterable[Square] = covered(referee.map_index, area, user.floor).squares() if area else ()
    if goal := use.destination(referee, user):
        squares = token_at(user, goal).footprint.squares()
    notes = []
    for target in (each for each in targets if area or each.id != user.id):
        ruling = first_ruling(referee, user, ability, target, use.level, area)
        reasons = [known.say(reason) for reason in ruling.odds.reasons] if ruling and not objection else []
        if ruling and area and target.side == user.side:
            reasons.insert(0, _("An ally is caught in it"))
        notes += [_("{name}: {what}").format(name=target.label, what=reason) for reason in reasons]
    candidates = [
        token
        for token in (_in_sight(known, aliases, known.map.tokens) if deed.aim == "creatures" else ())
        if _suits(known, user, ability, token)
        and not token.health.dead
        and not _objection(known, user.id, use.model_copy(update={"targets": (token.id,)}))
    ]
    candidates.sort(key=lambda token: (_is_unlikely(user, ability, token), referee.apart(user, token)))
    if deed.aim == "creatures" and not (candidates or picked or deed.why_not):
        objection = _("Nobody is within its reach.")
    return TargetedReply(
        id=intent_id,
        label=deed.label,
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
