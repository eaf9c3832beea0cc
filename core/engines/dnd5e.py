"""This engine runs D&D 5e's advantage, resistance, concentration and dying."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from masume.core.engines.d20 import D20, DEATH_SAVES, IMMUNE, is_unseen_attacker
from masume.core.i18n import _
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import SaveQuestion
from masume.core.model.sheet import Attack, Condition
from masume.core.model.tokens import Token
from masume.core.play.ability_triggers import may_survive
from masume.core.play.action_option import ActionOption, ForToken, OptionScope
from masume.core.play.attack_ruling import EDGES, GIVEN
from masume.core.play.conditions import LEVEL, concentrating, having, remove_condition
from masume.core.play.context import ActionContext
from masume.core.play.engine import FallDamage
from masume.core.play.events import (
    ConcentrationStarting,
    Damaged,
    DeathSaveRolled,
    Event,
    Rested,
    TurnStarted,
)
from masume.core.play.expiry import run_down
from masume.core.play.health import die, heal, restore, stabilise
from masume.core.rules.action_economy import is_fighting
from masume.core.rules.factors import Factor, RollSpec
from masume.core.rules.referee import Referee

LONG_RANGE = Phrase("dnd5e.long-range", "Disadvantage: long range, beyond {range:distance}")
TARGET_IN_DARK = Phrase("dnd5e.target-in-dark", "Disadvantage: {who:token} is in darkness")
FROM_THE_DARK = Phrase("dnd5e.from-the-dark", "Advantage: {who:token} attacks out of darkness")
UNSEEN = Phrase("dnd5e.unseen", "Advantage: {who:token} cannot see its attacker")
CONCENTRATES_ANEW = Phrase("dnd5e.concentrates-anew", "{who:token} ends the earlier concentration")
FOE_BESIDE = Phrase("dnd5e.foe-beside", "Disadvantage: {who:token} is beside the shooter")
RESISTS = Phrase("dnd5e.resists", "Resists {type:term}: halved")
RESISTS_ALL = Phrase("dnd5e.resists-all", "Resists all damage: halved")
VULNERABLE = Phrase("dnd5e.vulnerable", "Vulnerable to {type:term}: doubled")
EASES = Phrase("dnd5e.eases", "{who:token} is less exhausted")
TALLY = Phrase("dnd5e.tally", "{who:token}: death saves {successes} made, {failures} failed")

_LEAST_DC = 10


def _ask_death_save(context: ActionContext, token_id: str) -> None:
    context.remind(SaveQuestion(kind="death-save", token=token_id, dc=_LEAST_DC))


class Dnd5e(D20):
    """This is the engine of D&D 5e."""

    attack_action, reaction = "action", "reaction"
    knocked_out = Condition("unconscious")
    cover_abilities = frozenset({"dex"})
    fall_damage = FallDamage(sides=6, most_dice=20, type="bludgeoning")
    standing_cost = 0.5

    def attack_roll(
        self, referee: Referee, attacker: Token, target: Token, attack: Attack, spec: RollSpec
    ) -> RollSpec:
        return spec.with_factors([*spec.odds.factors, *self._edges(referee, attacker, target, attack)])

    def _edges(self, referee: Referee, attacker: Token, target: Token, attack: Attack) -> Iterator[Factor]:
        """Yields the advantage and the disadvantage that no condition gives."""
        yield from (Factor(GIVEN(edge=edge), edge) for edge in EDGES if edge in attack.tags)
        if referee.in_the_dark(attacker, target):
            yield Factor(TARGET_IN_DARK(who=target), "disadvantage")
        if referee.in_the_dark(target, attacker):
            yield Factor(FROM_THE_DARK(who=attacker), "advantage")
        elif is_unseen_attacker(referee, attacker, target):
            yield Factor(UNSEEN(who=target), "advantage")
        if attack.kind != "ranged":
            return
        apart_ft = referee.apart(attacker, target) * FEET_PER_SQUARE
        if attack.range_ft and attack.long_range_ft and apart_ft > attack.range_ft:
            yield Factor(LONG_RANGE(range=attack.range_ft / FEET_PER_SQUARE), "disadvantage")
        for foe in [] if attacker.hidden else referee.foes(attacker):
            if referee.in_reach(foe, attacker) and referee.sees(foe, attacker):
                yield Factor(FOE_BESIDE(who=foe), "disadvantage")
                return

    def adjust_damage(
        self, referee: Referee, target: Token, amount: int, kind: str
    ) -> tuple[int, list[Message]]:
        status, reasons = referee.status(target), []
        if kind in target.immunities or kind in status.immunities:
            return 0, [IMMUNE(type=kind)]
        if kind in target.resistances or status.having("resists-all"):
            amount //= 2
            reasons.append(RESISTS(type=kind) if kind in target.resistances else RESISTS_ALL())
        if kind in target.vulnerabilities:
            amount *= 2
            reasons.append(VULNERABLE(type=kind))
        return amount, reasons

    def on_event(self, context: ActionContext, event: Event) -> None:
        match event:
            case Damaged(token, amount, hit):
                self._after_damage(context, token, amount, critical=bool(hit and hit.critical))
            case TurnStarted(token) if self.is_dying(context.referee, token) and context.automates("dying"):
                _ask_death_save(context, token.id)
            case DeathSaveRolled():
                self._death_save(context, event)
            case ConcentrationStarting(token_id):
                self._end_earlier_concentration(context, token_id)
            case Rested(token, long=True):
                self._ease_exhaustion(context, token)
                restore(context, token.id)
        super().on_event(context, event)

    def _after_damage(self, context: ActionContext, token: Token, amount: int, critical: bool) -> None:
        health = token.health
        beyond = amount - health.temp_hp - health.hp if health.hp is not None else -1
        if beyond >= 0 and amount > health.temp_hp and context.automates("dying") and not health.dead:
            most = context.referee.status(token).max_hp
            if token.side != "party" and (
                self.lingers(context.referee, token) or may_survive(context, token.id)
            ):
                self.collapse(context, token.id)
            elif (most and beyond >= most) or (token.side != "party" and not health.hp):
                die(context, token.id)
            elif health.hp:
                self.collapse(context, token.id)
            else:
                self._tally(context, token.id, failures=2 if critical else 1)
        status = context.referee.status(context.token(token.id))
        if context.automates("concentration") and status.can_act and status.having("concentrates"):
            dc = max(_LEAST_DC, amount // 2)
            context.ask(SaveQuestion(kind="concentration", token=token.id, ability="con", dc=dc))

    def is_dying(self, referee: Referee, token: Token) -> bool:
        if token.health.hp != 0 or token.health.dead or token.health.stable:
            return False
        return token.side == "party" or not self.lingers(referee, token)

    def options(self, referee: Referee, scope: OptionScope) -> Iterator[ActionOption]:
        """Outside a fight no turn brings the death save up."""
        match scope:
            case ForToken(token) if self.is_dying(referee, token) and not is_fighting(referee.map, token):
                yield ActionOption("death-save", _("Death save"), partial(_ask_death_save, token_id=token.id))

    def _death_save(self, context: ActionContext, save: DeathSaveRolled) -> None:
        if save.natural == 20:
            heal(context, save.token.id, 1)
        elif save.success:
            self._tally(context, save.token.id, successes=1)
        else:
            self._tally(context, save.token.id, failures=2 if save.natural == 1 else 1)

    def _tally(self, context: ActionContext, token_id: str, successes: int = 0, failures: int = 0) -> None:
        token = context.token(token_id)
        successes, failures = token.health.successes + successes, token.health.failures + failures
        health = replace(token.health, successes=successes, failures=failures, stable=False)
        line = TALLY(who=token, successes=successes, failures=failures)
        with context.because(context.record(replace(token, health=health), line)):
            if failures >= DEATH_SAVES:
                die(context, token_id)
            elif successes >= DEATH_SAVES:
                stabilise(context, token_id)

    def _end_earlier_concentration(self, context: ActionContext, token_id: str) -> None:
        """A second concentration ends all that hung on the first."""
        held = (condition.end for token in context.map.tokens.values() for condition in token.conditions)
        ends = [*held, *(area.end for area in context.map.areas.values() if area.stays)]
        if context.automates("concentration") and token_id in map(concentrating, ends):
            context.log(CONCENTRATES_ANEW(who=context.token(token_id)))
            run_down(context, lambda end: None if concentrating(end) == token_id else end)

    def _ease_exhaustion(self, context: ActionContext, token: Token) -> None:
        if weary := next((each for each in token.conditions if each.name == "exhaustion"), None):
            if weary.level == 1:
                remove_condition(context, token.id, weary)
            else:
                eased = replace(weary, level=weary.level - 1)
                context.record(having(token, eased), EASES(who=token), LEVEL(level=eased.level))


ENGINE = Dnd5e()
