"""This module words the lasting effects of a condition, a trait or a zone."""

from collections.abc import Iterable

from masume.core.i18n import N_, _
from masume.core.model.effects import (
    Affected,
    AuraEffect,
    BarEffect,
    Effect,
    HarmEffect,
    ImmunityEffect,
    ReminderEffect,
    ResistEffect,
    RollEffect,
    SpeedEffect,
    StatEffect,
    TraitEffect,
)
from masume.core.rules.ability_text.moments import event_text
from masume.core.rules.ability_text.tags import effect_only_when, roll_tag_name
from masume.core.rules.ability_text.terms import Terms, all_of, any_of, in_turn, listed, uncapitalised
from masume.core.rules.house.vocabulary import TRAITS

OCCASIONS = {
    "attack": N_("attack rolls"),
    "attacked": N_("attacks on it"),
    "save": N_("saves"),
    "check": N_("checks"),
    "checked": N_("checks aimed at it"),
    "damage": N_("its damage"),
    "damaged": N_("the damage it takes"),
}
_ROLLS_OF_AN_ABILITY = {
    "save": N_("{ability} saves"),
    "check": N_("{ability} checks"),
}
_GIVES = {
    "advantage": N_("advantage on {rolls}"),
    "disadvantage": N_("disadvantage on {rolls}"),
    "failure": N_("{rolls} fail"),
    "critical": N_("{rolls} are critical if they hit"),
    "penalty": N_("a penalty to {rolls}"),
    "combat-advantage": N_("{rolls} have combat advantage"),
}
TRAIT_CLAUSES = {
    "dying": N_("it lives on at 0 HP"),
    "best-healing": N_("regains the most that healing dice allow"),
    "sees-unseen": N_("sees the invisible"),
    "no-temp-hp": N_("cannot gain temporary HP"),
    "no-healing": N_("cannot regain HP"),
    "no-opportunity": N_("provokes no opportunity attacks"),
    "magic-weapons": N_("its weapon attacks are magical"),
    "evasion": N_("a Dex save for half leaves no damage, or half if it fails"),
}
"""These traits read otherwise in an ability than in a condition of the house rules."""
_ALL_OF_IT = 999
"""This is the most that an effect can take off damage, which stands for all of it."""
_STATS_IN_FEET = ("speed", "fly", "swim", "climb")


def creatures_text(side: Affected) -> str:
    return {"ally": _("allies"), "enemy": _("enemies"), "any": _("all creatures")}[side]


def effect_text(effect: Effect | AuraEffect, terms: Terms) -> str:
    """Returns one effect as a clause."""
    if (tags := terms.open_tags(effect.when, effect.unless)) is None:
        return ""
    when, unless = tags
    effect = effect.model_copy(update={"when": when})
    if isinstance(effect, RollEffect):
        rolls, when = _rolls(effect, terms)
        clause = _roll_change(effect, rolls, terms)
    else:
        clause = _clause(effect, terms)
    return effect_only_when(clause, when, unless, terms)


def _clause(effect: Effect | AuraEffect, terms: Terms) -> str:
    match effect:
        case StatEffect():
            return _stat_change(effect, terms)
        case SpeedEffect():
            return _speed_change(effect, terms)
        case TraitEffect():
            return uncapitalised(_(TRAIT_CLAUSES.get(effect.trait) or TRAITS[effect.trait]))
        case ImmunityEffect():
            return _("immune to {things}").format(things=all_of(_names(effect.to, terms)))
        case ResistEffect():
            return _resistance(effect, terms)
        case BarEffect():
            return _("cannot use: {things}").format(things=listed(_names(effect.bars, terms)))
        case HarmEffect():
            return _("{damage} {when}").format(
                damage=terms.damage(effect.dice, effect.damage_type), when=event_text(effect.at, terms.rules)
            )
        case ReminderEffect():
            return terms.rules.word(effect.text)
        case AuraEffect():
            return _("{creatures} within {distance}: {effects}").format(
                creatures=creatures_text(effect.side),
                distance=terms.length(effect.within),
                effects=in_turn(effect_text(each, terms) for each in effect.effects),
            )
    return ""


def _names(keys: Iterable[str], terms: Terms) -> list[str]:
    return [roll_tag_name(key, terms) for key in keys]


def _rolls(effect: RollEffect, terms: Terms) -> tuple[str, frozenset[str]]:
    """Returns the rolls that the effect changes, and the tags that those words do not yet cover."""
    if _ROLLS_OF_AN_ABILITY.keys() >= set(effect.on):
        for tag in sorted(effect.when):
            if all(terms.is_rolled(each) for each in tag.split("|")):
                ability = terms.stat_name(tag)
                rolls = all_of(_(_ROLLS_OF_AN_ABILITY[each]).format(ability=ability) for each in effect.on)
                return rolls, effect.when - {tag}
    if effect.on == ("save",):
        against = [tag for tag in sorted(effect.when) if all(map(_is_threat, tag.split("|")))]
        for tag in against[:1]:
            threats = any_of(_threat(each, terms) for each in tag.split("|"))
            return _("saves against {threats}").format(threats=threats), effect.when - {tag}
    return all_of(terms.rules.shared(OCCASIONS[occasion]) for occasion in effect.on), effect.when


def _is_threat(tag: str) -> bool:
    return tag in ("magical", "spell", "poison", "disease") or tag.startswith("against:")


def _threat(tag: str, terms: Terms) -> str:
    if tag.startswith("against:"):
        return _("being {condition}").format(condition=terms.condition(tag.removeprefix("against:")))
    return {"magical": _("magic"), "spell": _("spells")}.get(tag) or roll_tag_name(tag, terms)


def _roll_change(effect: RollEffect, rolls: str, terms: Terms) -> str:
    clauses = [_(_GIVES[effect.gives]).format(rolls=rolls)] if effect.gives else []
    change = terms.extra_dice(effect.dice) + (terms.bonus(effect.plus) if effect.plus else "")
    if change and effect.damage_type:
        change = _("{amount} {type}").format(amount=change, type=terms.word(effect.damage_type))
    if change and effect.on == ("attacked",):
        clauses.append(_("{change} to its defence").format(change=change))
    elif change:
        clauses.append(_("{change} to {rolls}").format(change=change, rolls=rolls))
    return listed(clauses) or _("no change to {rolls}").format(rolls=rolls)


def _stat_change(effect: StatEffect, terms: Terms) -> str:
    def amount(figure: int | str) -> int | str:
        is_length = effect.stat in _STATS_IN_FEET or effect.stat in terms.rules.senses
        return terms.rules.length_ft(figure) if is_length and isinstance(figure, int) else figure

    stat, clauses = terms.word(effect.stat), []
    if effect.at_least is not None:
        text = _("{stat} at least {figure}")
        clauses.append(text.format(stat=stat, figure=terms.figure(amount(effect.at_least))))
    if effect.plus or not clauses:
        clauses.append(_("{stat} {change}").format(stat=stat, change=terms.bonus(amount(effect.plus))))
    return listed(clauses)


def _speed_change(effect: SpeedEffect, terms: Terms) -> str:
    if effect.times == 0 or effect.at_most == 0:
        return _("speed 0")
    clauses = []
    if effect.at_most is not None:
        clauses.append(_("speed at most {distance}").format(distance=terms.rules.length(effect.at_most)))
    if effect.times == 0.5:
        clauses.append(_("half speed"))
    elif effect.times != 1 or not clauses:
        clauses.append(_("speed ×{times}").format(times=f"{effect.times:g}"))
    return listed(clauses)


def _resistance(effect: ResistEffect, terms: Terms) -> str:
    types = all_of(_names(effect.to, terms)) or _("all damage")
    clauses = [_("resists {types}").format(types=types)] if effect.half else []
    if effect.amount == _ALL_OF_IT:
        clauses.append(_("ignores {types}").format(types=types))
    elif effect.amount or not clauses:
        clauses.append(_("takes {amount} less from {types}").format(amount=effect.amount, types=types))
    return listed(clauses)
