"""This module holds what the sets that roll two six-sided dice share: opposed attacks, checks, hiding, and
going down.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from masume.core.engines.two_d6 import drawn_areas, items, skills
from masume.core.i18n import _
from masume.core.model.abilities import Ability
from masume.core.model.map import in_order
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import AreaQuestion, CheckQuestion, DamageQuestion, Roll
from masume.core.model.sheet import Attack
from masume.core.model.tokens import Token
from masume.core.play import checks
from masume.core.play.action_option import ActionOption, ForQuestion, OptionScope
from masume.core.play.budget import ANYWAY, pay
from masume.core.play.conditions import GAINS, remove_condition, with_trait
from masume.core.play.context import ActionContext
from masume.core.play.engine import Engine
from masume.core.play.events import AttackMade, CheckDecided, Damaged, Dropped, Event, Recovered, UseStarting
from masume.core.play.rolls import read_roll
from masume.core.rules.action_economy import objection
from masume.core.rules.factors import Factor, RollSpec, condition_factors
from masume.core.rules.referee import Referee

ITS_REACTION = Phrase("check.reaction", "Its reaction: {reason:message}")
NO_REACTION = Phrase("check.no-reaction", "It cannot react, so only a fumble misses it")
FOUND = Phrase("hiding.found", "{who:token} finds it")
CHECK_VERDICTS = {
    True: Phrase("check.succeeds", "{who:token} succeeds: {what:term}"),
    False: Phrase("check.fails", "{who:token} fails: {what:term}"),
}


class TwoD6(Engine):
    """Arianrhod and Kijin build on this engine."""

    die_sides = 6
    accuracy: str
    """An attack that names no other ability rolls this one."""
    searches: tuple[str, str]
    """These are the abilities of one who searches, and of one who hides."""

    def ability_of(self, attack: Attack) -> str:
        return self.accuracy

    def attack_bonus(self, attacker: Token, attack: Attack) -> int | None:
        """Returns the bonus on the sheet. The roll itself also counts lasting effects."""
        return attacker.stats.get(self.ability_of(attack)) if attack.bonus is None else attack.bonus

    def use_objection(
        self, referee: Referee, token: Token, ability: Ability, occasion: str = ""
    ) -> Message | None:
        return skills.skill_objection(referee, token, ability) or items.power_objection(
            referee, token, ability
        )

    def reaction_factors(self, referee: Referee, token: Token) -> Iterator[Factor]:
        """Yields what bears on any reaction, beside its conditions."""
        yield from ()

    def attack_roll(
        self, referee: Referee, attacker: Token, target: Token, attack: Attack, spec: RollSpec
    ) -> RollSpec:
        rules = referee.rules
        return replace(
            spec.with_factors(self.attack_factors(referee, attacker, target, attack, spec.odds.factors)),
            bonus=referee.stat(attacker, self.ability_of(attack)) if attack.bonus is None else attack.bonus,
            ability=self.ability_of(attack),
            dice=spec.dice + rules.extra_dice(attacker, self.accuracy),
            defence_dice=rules.extra_dice(target, spec.defence),
        )

    def attack_factors(
        self, referee: Referee, attacker: Token, target: Token, attack: Attack, factors: Sequence[Factor]
    ) -> Iterator[Factor]:
        """Both rolls are checks, so whatever bears on checks bears on them."""
        yield from factors
        yield from condition_factors(referee, attacker, "check", self.ability_of(attack), target)
        if not referee.status(target).can_act:
            yield Factor(NO_REACTION(), "no-reaction")
            return
        reacting = condition_factors(referee, target, "check", referee.rules.defences[0], attacker)
        for factor in (*reacting, *self.reaction_factors(referee, target)):
            yield Factor(
                ITS_REACTION(reason=factor.reason),
                to_defence=factor.to_roll,
                defence_dice=factor.dice,
                defender_reason=factor.reason,
            )

    def on_event(self, context: ActionContext, event: Event) -> None:
        match event:
            case UseStarting(user_id, ability):
                items.use_up_source(context, user_id, ability)
            case AttackMade(attacker) if context.automates("expiry"):
                self._stop_hiding(context, attacker)
            case CheckDecided(check) if check.area and not check.use:
                drawn_areas.conclude(context, check)
            case CheckDecided(check) if not (check.use or check.attack):
                self._conclude_check(context, event)
            case Dropped(token_id):
                self._log_down(context, token_id)
            case Damaged(token, _, hit):
                self._after_damage(context, token, hit)
            case Recovered(token_id):
                for condition in with_trait(context.referee, context.token(token_id), "no-turn"):
                    remove_condition(context, token_id, condition)

    def _stop_hiding(self, context: ActionContext, attacker: Token) -> None:
        """Any attack gives a hider away, whatever action it took."""
        for held in with_trait(context.referee, attacker, "untargetable"):
            if self.attack_action in context.referee.rules.conditions[held.name].ends_on:
                remove_condition(context, attacker.id, held)

    def _conclude_check(self, context: ActionContext, event: CheckDecided) -> None:
        check, first = event.check, event.check.rolls[0]
        actor, total = context.token(first.token), read_roll(context.referee, first).total
        what = check.subject or (first.ability if check.cause == "check" else check.cause)
        context.log(CHECK_VERDICTS[event.success](who=actor, what=what), event.summary, total=total)
        if check.cause == "search" and event.success and check.other:
            for condition in with_trait(context.referee, context.token(check.other), "untargetable"):
                remove_condition(context, check.other, condition, FOUND(who=actor))

    def _log_down(self, context: ActionContext, token_id: str) -> None:
        if down := context.referee.rules.condition_with("no-turn"):
            context.log(GAINS(who=context.token(token_id), condition=down))

    def _after_damage(self, context: ActionContext, token: Token, hit: DamageQuestion | None) -> None:
        if token.health.hp and context.token(token.id).health.hp == 0:
            self._log_down(context, token.id)
        if hit and hit.attacker and hit.attack:
            items.remind_of_weapon(context, context.token(hit.attacker), hit.attack, token)

    def check(
        self,
        context: ActionContext,
        token_id: str,
        ability: str,
        cause: str = "check",
        spends: Sequence[str] = (),
        against: Message | None = None,
        **fields: Any,
    ) -> None:
        roll = checks.roll_for(context.referee, context.token(token_id), ability, check=cause)
        self.log_objections(
            context, pay(context, token_id, spends) or ([ANYWAY(reason=against)] if against else [])
        )
        checks.open_check(context, CheckQuestion(cause=cause, rolls=(roll,), **fields))

    def log_objections(self, context: ActionContext, objections: Iterable[Message]) -> None:
        for each in objections:
            context.log(each)

    def reacting(self, referee: Referee, token: Token, ability: str) -> Roll:
        return checks.roll_for(referee, token, ability, more=self.reaction_factors(referee, token))

    def _search(self, context: ActionContext, token_id: str, hider: str, spends: Sequence[str]) -> None:
        referee = context.referee
        rolls = [
            checks.roll_for(referee, context.token(token_id), self.searches[0]),
            self.reacting(referee, context.token(hider), self.searches[1]),
        ]
        self.log_objections(context, pay(context, token_id, spends))
        checks.open_check(context, CheckQuestion(cause="search", rolls=tuple(rolls), other=hider))

    def search_options(
        self, referee: Referee, token: Token, hiders: Iterable[Token]
    ) -> Iterator[ActionOption]:
        for hider in hiders:
            if (
                hider.id != token.id
                and not hider.health.dead
                and referee.status(hider).having("untargetable")
            ):
                search = partial(self._search, token_id=token.id, hider=hider.id, spends=[self.attack_action])
                label = _("Search for {name}").format(name=hider.label)
                yield ActionOption(
                    f"search:{hider.id}",
                    label,
                    search,
                    referee.rules.term("checks"),
                    objection(referee, token, [self.attack_action]),
                    player=token.id,
                )

    def check_options(self, referee: Referee, token: Token) -> Iterator[ActionOption]:
        yield from self.search_options(
            referee, token, (t for t in in_order(referee.map.tokens) if t.side != token.side)
        )
        for ability in referee.rules.abilities:
            yield ActionOption(
                f"check:{ability}",
                referee.rules.term(ability),
                partial(self.check, token_id=token.id, ability=ability),
                referee.rules.term("checks"),
                player=token.id,
            )

    def options(self, referee: Referee, scope: OptionScope) -> Iterator[ActionOption]:
        match scope:
            case ForQuestion(AreaQuestion() as area):
                yield from drawn_areas.attack_options(referee, area)

    def roll_area(self, context: ActionContext, question: AreaQuestion) -> bool:
        return drawn_areas.roll_area(context, question, self.accuracy, self.reacting)
