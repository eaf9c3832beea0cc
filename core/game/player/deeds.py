"""A deed is something that a player can have a token do, other than walk: one button on a phone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from masume.core.game.action import Action, Player
from masume.core.game.attack_actions import TakeOption
from masume.core.game.door_actions import SwingDoor, door_middle, doors_beside
from masume.core.game.move_actions import Dismount, Mount, Move, SetElevation, SetMovementMode, StandUp
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.moves import why_not_act, why_stopped, why_too_far
from masume.core.game.turn_actions import (
    DelayTurn,
    EndTurn,
    StepIn,
    ToggleSpent,
    delay_label,
    objection_to_spending,
)
from masume.core.game.use_actions import UseAbility
from masume.core.i18n import N_, _
from masume.core.model.abilities import Ability
from masume.core.model.floors import base_of
from masume.core.model.grid import Spot, to_spot
from masume.core.model.message import Message
from masume.core.model.names import name_of
from masume.core.model.tokens import MODES, Token
from masume.core.placement.heights import LEVELS_PER_SQUARE
from masume.core.placement.openings import stairs_under
from masume.core.play import turns
from masume.core.play.abilities import (
    abilities_of,
    attacks_of,
    bare_attack,
    common_abilities,
    named,
    slot_levels,
    use_name,
    usual_level,
)
from masume.core.play.action_option import ForToken, OptionScope, TowardTarget
from masume.core.play.budget import is_taken
from masume.core.play.moves import possible_mounts
from masume.core.play.options import options_in
from masume.core.play.targeting import aim_of
from masume.core.play.upcasting import gains_from_a_higher_slot
from masume.core.play.use_rulings import abilities_against, price_warnings
from masume.core.rules.ability_text import ability_name, describe_ability
from masume.core.rules.action_economy import is_active, unable
from masume.core.rules.narrator import height_text
from masume.core.rules.ruleset import Manoeuvre, RuleSet

END_TURN = "end-turn"
_DOOR_LABELS = {
    "door": (N_("Open the door"), N_("Shut the door")),
    "window": (N_("Open the window"), N_("Shut the window")),
}
DeedAim = Literal["passive", "self", "creatures", "area", "square"]


@dataclass(frozen=True, kw_only=True)
class Deed:
    """This is one deed, in words and as the action that does it. An ability's action is yet to be aimed."""

    key: str
    """The key lasts, is the same in every language, and is unique among one token's deeds."""
    kind: Literal["ability", "option", "door", "stairs", "end-turn"] = "option"
    label: str
    action: Action
    group: str = ""
    text: str = ""
    why_not: str = ""
    """It cannot be done now, for this reason."""
    ticked: bool | None = None
    ability: Ability | None = None
    aim: DeedAim = "self"
    most: int = 1
    """It takes up to this many targets, at its lowest level."""
    levels: tuple[int, ...] = ()
    at: Spot | None = None
    """This is the middle of a door, and the next two fields say more of it."""
    ends: tuple[Spot, Spot] | None = None
    open: bool = False


def deeds_of(known: KnownMap, token_id: str) -> list[Deed]:
    """Returns all the deeds of one of the player's tokens. Out of its turn they say why they must wait."""
    token, untimely = known.map.tokens[token_id], why_not_act(known, token_id)
    deeds = [
        *_abilities(known, token),
        *_manoeuvres(known, token),
        *_rule_set_options(known, ForToken(token), token),
        *_ways_of_moving(known, token),
        *_doors(known, token),
        *_stairs(known, token),
    ]
    if untimely:
        deeds = [each if each.aim == "passive" else replace(each, why_not=untimely) for each in deeds]
    return [*deeds, *_turn_deeds(known, token)]


def deeds_toward(known: KnownMap, token_id: str, target_id: str) -> list[Deed]:
    """Returns the further options that a token has toward one creature, such as a charge or a mount."""
    referee, token, target = known.referee, known.map.tokens[token_id], known.map.tokens[target_id]
    if token_id == target_id or why_not_act(known, token_id):
        return []
    deeds = list(_rule_set_options(known, TowardTarget(token, target), token))
    for variant in abilities_against(referee, token, target):
        plain = UseAbility(token=token_id, ability=use_name(variant), targets=(target_id,))
        tags = tuple(tag for tag in variant.tags if tag not in plain.used_ability(referee).tags)
        use = plain.model_copy(update={"tags": tags})
        if tags and use.permits(Player(token_id), referee):
            name, about = describe_ability(variant, referee.rules, token).name, referee.rules.term(tags[0])
            label = _("{name} ({about})").format(name=name, about=about)
            deeds.append(Deed(key=f"variant:{use.ability}:{tags[0]}", label=label, action=use))
    mount = Mount(token=token_id, mount=target_id)
    if (
        not token.mount
        and target in possible_mounts(referee, token)
        and mount.permits(Player(token_id), referee)
    ):
        deeds.append(Deed(key="mount", label=mount.label(known.map), action=mount))
    return deeds


def _first_of(known: KnownMap, reasons: list[Message] | list[Message | None]) -> str:
    return next((known.say(reason) for reason in reasons if reason), "")


def _abilities(known: KnownMap, token: Token) -> Iterator[Deed]:
    referee = known.referee
    listed = [*abilities_of(referee, token), *common_abilities(referee)]
    if all(each.listed_kind == "spell" for each in attacks_of(referee, token)):
        listed += [bare_attack("melee"), bare_attack("ranged")]
    keys: Counter[str] = Counter()
    for place, ability in enumerate(listed):
        name = use_name(ability)
        keys[name] += 1
        aim, is_passive = aim_of(referee, token, ability), bool(ability.trigger) or ability.is_passive
        aims: dict[str, DeedAim] = {
            "tokens": "creatures",
            "area": "area",
            "none": "square" if aim.teleport else "self",
        }
        warnings = (
            []
            if is_passive
            else price_warnings(referee, token, ability, usual_level(referee, token, ability))
        )
        levels = tuple(slot_levels(referee, token, ability))
        yield Deed(
            key=f"ability:{name}:{keys[name]}",
            kind="ability",
            label=ability_name(ability, referee.rules),
            action=UseAbility(token=token.id, ability=name, namesake=len(named(listed[:place], name))),
            why_not=_first_of(known, warnings),
            ability=ability,
            aim="passive" if is_passive else aims[aim.kind],
            most=aim.count,
            levels=levels if len(levels) < 2 or gains_from_a_higher_slot(ability) else levels[:1],
        )


def _manoeuvres(known: KnownMap, token: Token) -> Iterator[Deed]:
    rules = known.referee.rules
    for name, manoeuvre in rules.manoeuvres.items() if is_active(known.map, token) else ():
        if manoeuvre.chip:
            taken = is_taken(rules, token, name)
            against = _first_of(known, [objection_to_spending(known.referee, token, name)])
            yield Deed(
                key=f"spend:{name}",
                label=rules.term(name),
                action=ToggleSpent(token=token.id, action=name),
                text=_manoeuvre_text(rules, manoeuvre),
                why_not=_("It has been taken.") if taken else against,
                ticked=True if taken else None,
            )


def _manoeuvre_text(rules: RuleSet, manoeuvre: Manoeuvre) -> str:
    """Returns what a manoeuvre costs, and what it is good for."""
    condition = rules.conditions.get(manoeuvre.condition or "")
    parts = [
        rules.term(manoeuvre.spends[0]) if manoeuvre.spends else "",
        _("Moving provokes no attack") if manoeuvre.safe else "",
        rules.word(condition.text) if condition and condition.text else "",
    ]
    return " · ".join(filter(None, parts))


def _rule_set_options(known: KnownMap, scope: OptionScope, token: Token) -> Iterator[Deed]:
    for option in options_in(known.referee, scope):
        if option.player == token.id:
            yield Deed(
                key=f"{'option' if isinstance(scope, ForToken) else 'toward'}:{option.key}",
                label=option.label,
                action=TakeOption.of(scope, option),
                group=option.group,
                text=option.tooltip,
                why_not=_first_of(known, [option.objection]),
                ticked=option.ticked,
            )


def _ways_of_moving(known: KnownMap, token: Token) -> Iterator[Deed]:
    """Yields what changes how a token moves, while it can be done."""
    rules, speeds = known.referee.rules, token.speed_ft
    offered: list[tuple[str, str, Action]] = []
    prone = rules.condition_with("crawls")
    if any(each.name == prone for each in token.conditions):
        offered.append(("stand-up", _("Stand up"), StandUp(token=token.id)))
    if token.mount:
        offered.append(("dismount", _("Dismount"), Dismount(token=token.id)))
    has_mode = {"walk": not token.elevation, "swim": bool(speeds.swim), "fly": bool(speeds.fly)}
    for mode in (each for each in MODES if each != token.mode and has_mode[each]):
        offered.append(
            (f"mode:{mode}", name_of("mode", mode), SetMovementMode(tokens=(token.id,), mode=mode))
        )
    for key, text, way in (("rise", _("Fly {height} up"), 1), ("sink", _("Fly {height} down"), -1)):
        elevation = max(0, token.elevation + way * LEVELS_PER_SQUARE)
        if speeds.fly and elevation != token.elevation:
            label = text.format(height=height_text(abs(elevation - token.elevation), rules))
            offered.append((key, label, SetElevation(token=token.id, elevation=elevation)))
    for key, label, action in offered:
        if action.permits(Player(token.id), known.referee):
            yield Deed(key=key, label=label, action=action)


def _doors(known: KnownMap, token: Token) -> Iterator[Deed]:
    for door in doors_beside(known.referee, token):
        at = door_middle(door)
        opening, shutting = _DOOR_LABELS[door.kind]
        yield Deed(
            key=f"door:{at[0]:g},{at[1]:g}",
            kind="door",
            label=_(shutting if door.open else opening),
            action=SwingDoor(at=at, floor=token.floor),
            why_not=_first_of(known, unable(known.referee, token)),
            at=at,
            ends=(to_spot(door.points[0]), to_spot(door.points[-1])),
            open=door.open,
        )


def _stairs(known: KnownMap, token: Token) -> Iterator[Deed]:
    for place in stairs_under(known.referee.map_index, token):
        move = Move(token=token.id, to=place.at, floor=place.floor)
        route = move.route(known.referee, token)
        is_up = base_of(known.map, place.floor) > base_of(known.map, token.floor)
        yield Deed(
            key=f"stairs:{place.floor}",
            kind="stairs",
            label=_("Go up") if is_up else _("Go down"),
            action=move,
            why_not=why_stopped(known, route) or why_too_far(known, token, route),
        )


def _turn_deeds(known: KnownMap, token: Token) -> Iterator[Deed]:
    rules, true_fight = known.referee.rules, known.true_referee.map.fight
    if is_active(known.map, token):
        if turns.may_delay(known.referee):
            yield Deed(key="delay", label=delay_label(rules), action=DelayTurn())
        yield Deed(key=END_TURN, kind="end-turn", label=rules.shared(N_("End turn")), action=EndTurn())
    elif (
        true_fight and (slot := true_fight.slot_of(token.id)) and turns.may_step_in(known.true_referee, slot)
    ):
        yield Deed(key="step-in", label=_("Act now"), action=StepIn(slot=slot.id))
