"""Putting a map under another rule set."""

import tomllib
from collections import Counter
from dataclasses import replace
from functools import cache
from importlib import resources

from masume.core.i18n import _
from masume.core.model.map import Map, in_order
from masume.core.model.sheet import Condition, End, Spent
from masume.core.model.tokens import Token
from masume.core.rules.engine import engine_of
from masume.core.rules.play.endings import end_fight
from masume.core.rules.play.step import command
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet, load_ruleset, rules_of
from masume.core.rules.status import Status
from masume.core.spelling import slug


@cache
def _rows() -> list[list[str]]:
    text = resources.files("masume.assets").joinpath("rules/counterparts.toml").read_text("utf-8")
    rows: list[list[str]] = tomllib.loads(text)["alike"]
    return rows


def counterparts(name: str, old: RuleSet, new: RuleSet) -> list[str]:
    """The conditions of `new` that stand for this one of `old`, the best first."""
    rows = _rows() if old.based_on != new.based_on else []
    alike = (other for row in rows if name in row for other in row)
    return [each for each in dict.fromkeys([name, *alike]) if each in new.conditions]


def _held(token: Token, old: RuleSet, new: RuleSet) -> list[Condition]:
    """Those that were put on it, and those that it has only for being at 0 hit points."""
    if old.based_on == new.based_on or token.health.hp != 0 or token.health.dead:
        return list(token.conditions)
    fallen = (name for name, rule in old.conditions.items() if rule.follows in ("no-hp", "no-hp-or-mp"))
    return [*token.conditions, *map(Condition, fallen)]


def _end(end: End, new: RuleSet) -> End:
    if end.kind == "concentration" and not new.condition_with("concentrates"):
        return End()
    if end.kind == "save" and new.checks:
        return End()
    if end.kind == "save" and (new.save_dc or end.ability not in new.abilities):
        return replace(end, ability="", dc=None)
    return end


def _immunities(token: Token, old: RuleSet, new: RuleSet) -> tuple[str, ...]:
    """One changes its name only where switching back would give the old name again."""

    def renamed(name: str) -> str:
        other = next(iter(counterparts(name, old, new)), name) if name in old.conditions else name
        taken = {*token.immunities, *old.damage_types, *new.damage_types} - {name}
        is_damage = name in old.damage_types or name in new.damage_types
        return (
            other
            if counterparts(other, new, old)[:1] == [name] and not (other in taken or is_damage)
            else name
        )

    return tuple(map(renamed, token.immunities))


def _adopted(token: Token, old: RuleSet, new: RuleSet) -> Token:
    """Free text that names a condition of the new set becomes it, as it would when the map is next opened."""
    named = (
        replace(each, name=slug(each.name))
        if each.name not in old.conditions and slug(each.name) in new.conditions
        else each
        for each in token.conditions
    )
    return replace(token, conditions=tuple(named))


def _carried(token: Token, old: RuleSet, new: RuleSet) -> Token:
    token = _adopted(token, old, new)
    if old.based_on == new.based_on:
        gone = old.conditions.keys() - new.conditions.keys()
        return replace(token, conditions=tuple(each for each in token.conditions if each.name not in gone))
    bare = replace(token, conditions=(), spent=Spent(), immunities=_immunities(token, old, new))
    anyway, kept = Status(bare, new).conditions, {}
    for condition in _held(token, old, new):
        name = condition.name
        if name in old.conditions:
            alike = counterparts(name, old, new)
            if not alike or (anyway.keys() & alike and not condition.ongoing):
                continue
            name = alike[0]
        rule = new.conditions.get(name)
        kept[name, condition.source] = replace(
            condition,
            name=name,
            level=min(condition.level, rule.levels) if rule else condition.level,
            end=_end(condition.end, new),
            switches=tuple(
                s for s in condition.switches if s in new.switches or (rule and s in rule.switches)
            ),
            attention=None,
        )
    return replace(bare, conditions=tuple(kept.values()))


def _after_the_fight(map_: Map) -> Map:
    return command(Referee(map_), end_fight)(map_) if map_.fight else map_


def switch_rules(map_: Map, name: str, house_rules: str = "") -> Map:
    """Keeps the terrain, the tokens and all their figures, whether or not the new set reads them.

    Between a set and its house rules a fight goes on. Another game ends it, and starts the log afresh.
    """
    old, new = rules_of(map_), load_ruleset(name, house_rules)
    if (map_.rules, map_.house_rules) == (name, house_rules):
        return map_
    if old.based_on != new.based_on:
        map_ = _after_the_fight(map_)
        map_ = replace(map_, questions={}, log={}, areas={k: a for k, a in map_.areas.items() if a.stays})
        map_ = map_.put(*(replace(area, end=_end(area.end, new)) for area in map_.areas.values()))
    gone = old.conditions.keys() - new.conditions.keys()
    moot = [q for q in map_.questions.values() if q.condition and q.condition.name in gone]
    changed = [now for token in map_.tokens.values() if (now := _carried(token, old, new)) != token]
    return replace(map_.with_items(changed, moot), rules=name, house_rules=house_rules)


def forecast(map_: Map, new: RuleSet) -> list[str]:
    """What `switch_rules` would do that the GM should hear of first, a sentence each."""
    old, lines = rules_of(map_), []
    other_game = old.based_on != new.based_on
    if other_game and map_.fight:
        lines.append(_("The fight ends, and so does whatever lasts only for a fight."))
    if other_game and (map_.questions or map_.log):
        lines.append(_("Open questions are withdrawn, and the log starts afresh."))
    tokens = in_order((_after_the_fight(map_) if other_game else map_).tokens)
    held = Counter(
        name for token in tokens for name in dict.fromkeys(each.name for each in _held(token, old, new))
    )
    renamed, lost = [], []
    for name in filter(old.conditions.__contains__, held):
        if not (alike := counterparts(name, old, new)):
            lost.append(f"{old.term(name)} ×{held[name]}")
        elif alike[0] != name:
            renamed.append(f"{old.term(name)} → {new.term(alike[0])}")
    if renamed:
        lines.append(_("Conditions carried over: {names}.").format(names=_(", ").join(renamed)))
    if lost:
        lines.append(_("No counterpart, so taken off the tokens: {names}.").format(names=_(", ").join(lost)))
    kinds = dict.fromkeys(part.type for token in tokens for each in token.attacks for part in each.damage)
    read_as = ((kind, engine_of(new).damage_type(kind)) for kind in kinds if other_game)
    if changed := [f"{old.term(kind)} → {new.term(now)}" for kind, now in read_as if now != kind]:
        lines.append(_("Types of damage count as: {names}.").format(names=_(", ").join(changed)))
    given = {key for token in tokens for key, value in token.figures.items() if value or key in token.stats}
    read = {*new.stats, *new.abilities}
    if unread := [old.term(key) for key in (*old.stats, *old.abilities) if key in given - read]:
        text = _("No counterpart, so kept out of sight until you switch back: {names}.")
        lines.append(text.format(names=_(", ").join(unread)))
    return lines
