"""This module holds short phrases that the window, the board and the phones share."""

from collections.abc import Sequence

from masume.core.i18n import N_, _, language, ngettext
from masume.core.model.abilities import Ability, Choice, UseStep
from masume.core.model.fight import Fight
from masume.core.model.names import name_of
from masume.core.model.sheet import Attack, Condition, Damage, Health
from masume.core.model.tokens import Token
from masume.core.play.conditions import spell_of
from masume.core.play.rolls import check_dice
from masume.core.rules.ability_text import ability_name, describe_step, describe_uses
from masume.core.rules.factors import RollSpec
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet
from masume.core.rules.status import InForce
from masume.core.spelling import shortened

_LONGEST_CHOICE = 36


def attack_name(attack: Attack | Ability, rules: RuleSet) -> str:
    """Returns an attack's name, led by anything that is declared with it, such as a charge."""
    declared = (
        rules.term(tag)
        for tag in attack.tags
        if tag not in rules.sheet.attack_tags and rules.term(tag) != tag
    )
    if isinstance(attack, Attack):
        name = attack.name or name_of("attack", attack.kind)
    else:
        name = ability_name(attack, rules)
    if about := _(", ").join(declared):
        return _("{name}: {what}").format(name=about, what=name)
    return name


def names(tokens: Sequence[Token]) -> str:
    if len(tokens) == 1:
        return tokens[0].label
    return ngettext("{count} token", "{count} tokens", len(tokens)).format(count=len(tokens))


def health_text(health: Health) -> str:
    """Returns hit points as 19/24 +5, or the damage taken where the hit points are not known."""
    if health.hp is None:
        text = _("{wounds} taken").format(wounds=health.wounds) if health.wounds else ""
    else:
        hp = f"−{health.wounds}" if health.wounds and not health.hp else str(health.hp)
        text = f"{hp}/{health.max_hp}" if health.max_hp else hp
    return f"{text} +{health.temp_hp}".strip() if health.temp_hp else text


def death_saves(health: Health) -> str:
    return "" if health.dead else "✓" * health.successes + "✗" * health.failures


def condition_name(condition: Condition | InForce, rules: RuleSet) -> str:
    """Returns a condition's name. One that an ability made up brings its own Japanese."""
    return (condition.name_ja if language() == "ja" else "") or rules.term(condition.name)


def round_title(fight: Fight, rules: RuleSet) -> str:
    if fight.ambush:
        return rules.shared(N_("Surprise round"))
    return _("Round {round}").format(round=fight.round) if fight.round else _("Turn order")


def percentage(chance: float) -> str:
    """Rounding must not make a roll that can go either way read as 0% or 100%."""
    return f"{min(0.99, max(0.01, chance)) if 0 < chance < 1 else chance:.0%}"


def choice_name(choice: Choice, rules: RuleSet, user: Token) -> str:
    """Returns the name of an option, or else the abilities that it uses, or else its first step."""
    name = (choice.name_ja if language() == "ja" else "") or choice.name
    if name or not choice.do:
        return name or _("Nothing")
    uses = [step for step in choice.do if isinstance(step, UseStep)]
    words = describe_uses(uses, rules, user) if len(uses) == len(choice.do) else ""
    return shortened(words or describe_step(choice.do[0], rules, user), _LONGEST_CHOICE)


def concentration_name(referee: Referee, token: Token) -> str:
    """Returns the name of the spell on which a token concentrates, if it has one."""
    spell = spell_of(referee, token) or ""
    own = (each for each in token.abilities if spell and each.name == spell)
    return next((ability_name(each, referee.rules) for each in own), spell)


def concentration_warning(referee: Referee, user: Token, ability: Ability) -> str:
    """Returns the warning that an ability would end what its user concentrates on, if it would."""
    is_tracked = "concentration" not in referee.map.options.manual
    if not (ability.concentrates and is_tracked and spell_of(referee, user) is not None):
        return ""
    spell = concentration_name(referee, user)
    if not spell:
        return _("This ends the earlier concentration")
    return _("This ends concentration on {spell}").format(spell=spell)


def roll_text(spec: RollSpec, rules: RuleSet) -> str:
    """Returns a roll's numbers, as far as they are known: +6 against AC 15 (13 + 2)."""
    odds, name = spec.odds, rules.term(spec.defence) if spec.attack else _("DC")
    bonus = f"{(spec.bonus or 0) + odds.to_roll:+}".replace("-", "−")
    target = f"{name} {'?' if spec.target is None else spec.target + odds.to_defence}"
    if spec.target is not None and odds.to_defence:
        target += f" ({spec.target} {'+' if odds.to_defence > 0 else '−'} {abs(odds.to_defence)})"
    if rules.checks:
        bonus = f"{check_dice(spec.dice + odds.dice)}D6{bonus}"
        if spec.attack:
            theirs = "+?" if spec.target is None else f"{spec.target + odds.to_defence:+}".replace("-", "−")
            target = f"{name} {check_dice(spec.defence_dice + odds.defence_dice)}D6{theirs}"
    known = spec.bonus is not None or odds.to_roll
    text = (_("{bonus} against {target}") if known else _("Against {target}")).format(
        bonus=bonus, target=target
    )
    return text if odds.roll == "normal" else f"{text} · {name_of('roll', odds.roll)}"


def damage_text(parts: Sequence[Damage], rules: RuleSet) -> str:
    """Returns damage as it is typed: 4d6 fire + 4d6 radiant."""
    return " + ".join(f"{part.dice} {rules.term(part.type)}".strip() for part in parts)
