"""This module writes a token's rolls in BCDice's notation, in which a comment follows the first space."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from masume.core.formats.exporters.text import one_line, plain
from masume.core.i18n import _
from masume.core.model.abilities import (
    Ability,
    AbilityStep,
    AlterStep,
    AttackStep,
    CheckStep,
    DamageStep,
    HealStep,
    ZoneStep,
    branches,
)
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.play.abilities import attack_of
from masume.core.play.checks import roll_for
from masume.core.play.engine import engine_of
from masume.core.play.formulas import Formulas
from masume.core.play.rolls import check_dice
from masume.core.rules.ability_text import ability_name
from masume.core.rules.ability_text.tags import only_when
from masume.core.rules.ability_text.terms import Terms
from masume.core.rules.arianrhod_labels import ABILITIES, SPECIAL_CHECKS
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet

_SHARES_OF_OTHER_ROLLS = ("half", "dealt")


def chat_palette(map_: Map, token: Token) -> list[str]:
    """Returns a line for each roll of the token's abilities. A spell's are those of its lowest slot."""
    # The palette outlasts the fight, so no condition and no neighbour's aura may count in it.
    token = replace(token, at=(0, 0), conditions=(), mount=None)
    alone = replace(Map.blank(token.span, token.span), rules=map_.rules, house_rules=map_.house_rules)
    referee = Referee(alone.put(token))
    lines: list[str] = []
    for ability in token.abilities:
        formulas = Formulas(referee, token, ability, ability.spend.get("slot", ability.level))
        lines += dict.fromkeys(line.strip() for line in _lines(formulas, ability.do))
    return [*lines, *_check_lines(referee, token)]


def _check_lines(referee: Referee, token: Token) -> Iterator[str]:
    """In a game of opposed checks the defender rolls too, so its defence and its abilities have lines."""
    rules = referee.rules
    for key in dict.fromkeys([*rules.defences, *rules.abilities]) if rules.checks else ():
        roll = roll_for(referee, token, key)
        if roll.bonus is not None:
            name = _("{ability} check {bonus}").format(ability=one_line(rules.term(key)), bonus="").strip()
            yield f"{_check(rules, roll.dice, roll.bonus + roll.modifier)} {name}"
    for key, base in SPECIAL_CHECKS.values():
        if key in rules.check_dice:
            roll = roll_for(referee, token, ABILITIES[base], check=key)
            if roll.bonus is not None:
                yield f"{_check(rules, roll.dice, roll.bonus + roll.modifier)} {one_line(rules.term(key))}"


def _lines(formulas: Formulas, steps: tuple[AbilityStep, ...]) -> Iterator[str]:
    rules = formulas.referee.rules
    name = _comment(formulas.ability, rules)
    damage = [
        step for step in steps if isinstance(step, DamageStep) and step.damage not in _SHARES_OF_OTHER_ROLLS
    ]
    comment = _("{attack} damage").format(attack=name)
    usual = [formulas.amount(step.damage, step.scale) for step in damage if not step.when]
    yield from _sum_line(usual, comment)
    for extra in damage:
        if extra.when:
            proviso = one_line(only_when(comment, extra.when, extra.unless, Terms(rules)))
            yield from _sum_line([*usual, formulas.amount(extra.damage, extra.scale)], proviso)
    for step in steps:
        match step:
            case AttackStep() | CheckStep() if (bonus := _bonus(formulas, step)) is not None:
                yield f"{_roll(rules, formulas.user, bonus, step)} {name}"
            case HealStep() if step.heal not in _SHARES_OF_OTHER_ROLLS:
                healing = formulas.amount(step.heal, step.scale)
                yield from _sum_line([healing], _("{ability} healing").format(ability=name))
            case AlterStep():
                yield from _sum_line([formulas.amount(step.plus, step.scale)], name)
            case ZoneStep():
                for trigger in step.triggers:
                    yield from _lines(formulas, trigger.do)
        for branch in branches(step):
            yield from _lines(formulas, branch)


def _comment(ability: Ability, rules: RuleSet) -> str:
    return one_line(ability_name(ability, rules)) if ability.name or ability.name_ja else ""


def _bonus(formulas: Formulas, step: AttackStep | CheckStep) -> int | None:
    referee, token = formulas.referee, formulas.user
    if isinstance(step, AttackStep):
        attack = attack_of(referee, token, formulas.ability, step=step)
        return engine_of(referee.rules).attack_bonus(token, attack)
    own, plus = formulas.stat(step.check), formulas.number(step.plus)
    return None if own is None or plus is None else own + plus


def _sum_line(amounts: Iterable[str], comment: str) -> Iterator[str]:
    parts = ("".join(plain(amount).split()) for amount in amounts)
    if total := "+".join(part for part in parts if part):
        yield f"{total if 'd' in total.lower() else f'C({total})'} {comment.strip()}"


def _roll(rules: RuleSet, token: Token, bonus: int, step: AttackStep | CheckStep) -> str:
    """BCDice announces a critical only for 5e's own command, and in Arianrhod only with a comparison."""
    if not rules.checks:
        is_5e_attack = rules.dice == "dnd5e" and isinstance(step, AttackStep)
        return f"{'AT' if is_5e_attack else '1D20'}{bonus:+}"
    own = rules.extra_dice(token, "accuracy" if isinstance(step, AttackStep) else step.check)
    return _check(rules, check_dice(own + step.dice), bonus)


def _check(rules: RuleSet, count: int, bonus: int) -> str:
    keep = rules.checks and rules.checks.keep
    keep_highest = f"KH{keep}" if keep and count > keep else ""
    comparison = ">=?" if rules.dice == "arianrhod" else ""
    return f"{count}D6{keep_highest}{bonus:+}{comparison}"
