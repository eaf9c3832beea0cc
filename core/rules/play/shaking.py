"""Ending a condition by spending an action on it: standing up, landing, coming to one's senses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from masume.core.i18n import _
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Token
from masume.core.rules.actions import objection
from masume.core.rules.deeds import Deed
from masume.core.rules.play.budget import pay
from masume.core.rules.play.conditions import LOSES, remove_condition
from masume.core.rules.play.moves import mount
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee


def _without(token: Token, name: str) -> Token:
    """A condition does not bar the action that ends it."""
    return replace(token, conditions=tuple(each for each in token.conditions if each.name != name))


def shake_off(play: Play, name: str, condition: str) -> None:
    token, rule = play.token(name), play.referee.rules.conditions.get(condition)
    if not rule:
        return
    play.put(_without(token, condition))
    against = pay(play, name, rule.shaken_off)
    play.change(name, conditions=token.conditions)
    for each in token.conditions:
        if each.name == condition:
            remove_condition(play, name, Condition(condition, each.source), *against)
    if rule.follows == "flying" and token.mode == "fly":
        play.log(LOSES(who=play.change(name, mode="walk", elevation=0), condition=condition), *against)
    if rule.follows == "mounted" and token.mount:
        mount(play, name, None)


def shaking_deeds(referee: Referee, token: Token) -> Iterator[Deed]:
    rules = referee.rules
    for held in referee.status(token).conditions.values():
        if (rule := rules.conditions.get(held.name)) and rule.shaken_off and not held.implied_by:
            yield Deed(
                rules.word(rule.shake_label) or _("End: {condition}").format(condition=rules.term(held.name)),
                partial(shake_off, name=token.id, condition=held.name),
                objection=objection(referee, _without(token, held.name), rule.shaken_off),
                advice=_("Takes: {manoeuvre}").format(manoeuvre=rules.term(rule.shaken_off[0])),
            )
