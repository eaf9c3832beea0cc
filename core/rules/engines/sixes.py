"""What the sets that roll two six-sided dice share: opposed attacks, skills, hiding, and going down."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from masume.core.i18n import _
from masume.core.model.fight import Question, Throw
from masume.core.model.map import in_order
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import Attack, Belonging, Damage, Skill
from masume.core.model.tokens import Token
from masume.core.rules.actions import barred, objection, unable
from masume.core.rules.attack import rule_on
from masume.core.rules.deeds import Deed
from masume.core.rules.engine import Engine, Test
from masume.core.rules.factors import Factor, condition_factors
from masume.core.rules.play import checks
from masume.core.rules.play.attacks import WITH, conclude
from masume.core.rules.play.budget import ANYWAY, pay
from masume.core.rules.play.conditions import GAINS, remove_condition, with_trait
from masume.core.rules.play.figures import use_up
from masume.core.rules.play.prompts import remind
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import Result
from masume.core.rules.referee import Referee

USES = Phrase("skill.uses", "{who:token} uses {name}")
TEXT = Phrase("skill.text", "{text}")
ITS_REACTION = Phrase("check.reaction", "Its reaction: {reason:message}")
FOUND = Phrase("hiding.found", "{who:token} finds it")
VERDICTS = {
    True: Phrase("check.succeeds", "{who:token} succeeds: {what:term}"),
    False: Phrase("check.fails", "{who:token} fails: {what:term}"),
}

_MOST_DICE_FOR_A_CHANCE = 5


class Sixes(Engine):
    accuracy: str
    """The ability of an attack that names no other."""
    searches: tuple[str, str]
    """The abilities of one who searches, and of one who hides."""

    def notation(self, test: Test, faces: int | None) -> str:
        bonus = (test.bonus or 0) + test.odds.to_roll
        return f"{checks.dice_of(test.dice + test.odds.dice)}D6{f'{bonus:+}' if bonus else ''}"

    def _outcomes(self, referee: Referee, dice: int, bonus: int) -> Counter[tuple[int, int]]:
        """How often each rank and total comes up. Dice that decide by themselves outrank any total."""
        keep, found = referee.rules.checks and referee.rules.checks.keep, Counter[tuple[int, int]]()
        for faces in product(range(1, 7), repeat=dice):
            kept = sorted(faces)[-(keep or dice) :]
            great = self.greatness(referee.map, kept)
            found[(0, sum(kept) + bonus) if great is None else (1 if great else -1, 0)] += 1
        return found

    def chance(self, referee: Referee, test: Test) -> float | None:
        odds = test.odds
        dice = checks.dice_of(test.dice + odds.dice), checks.dice_of(odds.defence_dice)
        if test.bonus is None or test.target is None or max(dice) > _MOST_DICE_FOR_A_CHANCE:
            return None
        mine = self._outcomes(referee, dice[0], test.bonus + odds.to_roll)
        theirs = self._outcomes(referee, dice[1], test.target + odds.to_defence)
        wins = sum(a * b for (one, a), (other, b) in product(mine.items(), theirs.items()) if one > other)
        return wins / mine.total() / theirs.total()

    def ability_of(self, attack: Attack) -> str:
        return self.accuracy

    def attack_bonus(self, attacker: Token, attack: Attack) -> int | None:
        return attacker.stats.get(self.ability_of(attack)) if attack.bonus is None else attack.bonus

    def reaction_factors(self, referee: Referee, token: Token) -> Iterator[Factor]:
        """What bears on any reaction, beside its conditions."""
        yield from ()

    def attack_factors(
        self, referee: Referee, attacker: Token, target: Token, attack: Attack, factors: list[Factor]
    ) -> Iterator[Factor]:
        """Both rolls are checks, so whatever bears on checks bears on them."""
        yield from factors
        yield from condition_factors(referee, attacker, "check", self.ability_of(attack), target)
        reacting = condition_factors(referee, target, "check", referee.rules.defences[0], attacker)
        for factor in (*reacting, *self.reaction_factors(referee, target)):
            yield Factor(
                ITS_REACTION(reason=factor.reason), to_defence=factor.to_roll, defence_dice=factor.dice
            )

    def contests(self, play: Play, attacker: Token, target: Token, attack: Attack, by_hand: bool) -> bool:
        """One who can take no action does not react either, so only a fumble misses it."""
        use_up(play, attacker.id, "mp", attack.cost)
        test = rule_on(play.referee, attacker, target, attack).test
        odds = test.odds
        theirs = tuple(f.reason for f in odds.factors if f.to_defence or f.defence_dice)
        mine = tuple(reason for reason in odds.reasons if reason not in theirs)
        throws = [
            Throw(
                attacker.id,
                self.ability_of(attack),
                test.bonus,
                odds.to_roll,
                checks.dice_of(attack.dice + odds.dice),
                mine,
            ),
            Throw(
                target.id,
                test.defence,
                test.target,
                odds.to_defence,
                checks.dice_of(odds.defence_dice),
                theirs,
            ),
        ]
        helpless = not play.referee.status(target).can_act
        checks.open_check(
            play,
            "attack",
            throws[: 2 - helpless],
            by_hand,
            token=target.id,
            other=attacker.id,
            attack=attack,
            flat=odds.to_damage,
            dc=0 if helpless else None,
        )
        return True

    def more_damage(self, question: Question) -> Sequence[Damage]:
        """What the roll that hit adds to the weapon's damage."""
        return ()

    def after_check(self, play: Play, question: Question, success: bool) -> None:
        first = question.throws[0] if question.throws else None
        if not (first and question.result):
            return
        actor, found = play.token(first.token), checks.reading(play.referee, first)
        if question.cause == "attack" and question.attack:
            shown = (
                WITH(attack=question.attack.name, roll=question.result)
                if question.attack.name
                else question.result
            )
            result = Result((shown,), success, found.total, bool(found.great))
            conclude(
                play, replace(question, dc=None), result, first.total is not None, self.more_damage(question)
            )
            return
        what = question.subject or (first.ability if question.cause == "check" else question.cause)
        play.log(VERDICTS[success](who=actor, what=what), question.result, figure=found.total)
        if question.cause == "skill" and success:
            self.tell_of(play, actor, next((s for s in actor.skills if s.name == question.subject), Skill()))
        elif question.cause == "search" and success and question.other:
            for condition in with_trait(play.referee, play.token(question.other), "untargetable"):
                remove_condition(play, question.other, condition, FOUND(who=actor))

    def collapse(self, play: Play, name: str) -> None:
        if down := play.referee.rules.condition_with("no-turn"):
            play.log(GAINS(who=play.token(name), condition=down))

    def after_damage(
        self, play: Play, token: Token, amount: int, critical: bool, blow: Question | None
    ) -> None:
        if token.health.hp and play.token(token.id).health.hp == 0:
            self.collapse(play, token.id)

    def after_recovery(self, play: Play, name: str) -> None:
        for condition in with_trait(play.referee, play.token(name), "no-turn"):
            remove_condition(play, name, condition)

    def check(
        self,
        play: Play,
        name: str,
        ability: str,
        cause: str = "check",
        spends: Sequence[str] = (),
        **fields: Any,
    ) -> None:
        throw = checks.throw_for(play.referee, play.token(name), ability)
        self.log_objections(play, pay(play, name, spends))
        checks.open_check(play, cause, [throw], False, **fields)

    def log_objections(self, play: Play, objections: Iterable[Message]) -> None:
        for each in objections:
            play.log(each)

    def reacting(self, referee: Referee, token: Token, ability: str) -> Throw:
        return checks.throw_for(referee, token, ability, more=self.reaction_factors(referee, token))

    def _search(self, play: Play, name: str, hider: str, spends: Sequence[str]) -> None:
        referee = play.referee
        throws = [
            checks.throw_for(referee, play.token(name), self.searches[0]),
            self.reacting(referee, play.token(hider), self.searches[1]),
        ]
        self.log_objections(play, pay(play, name, spends))
        checks.open_check(play, "search", throws, other=hider)

    def search_deeds(self, referee: Referee, token: Token, hiders: Iterable[Token]) -> Iterator[Deed]:
        for hider in hiders:
            if (
                hider.id != token.id
                and not hider.health.dead
                and referee.status(hider).having("untargetable")
            ):
                search = partial(self._search, name=token.id, hider=hider.id, spends=[self.attack_action])
                label = _("Search for {name}").format(name=hider.label)
                yield Deed(label, search, _("Check"), objection(referee, token, [self.attack_action]))

    def check_deeds(self, referee: Referee, token: Token) -> Iterator[Deed]:
        yield from self.search_deeds(
            referee, token, (t for t in in_order(referee.map.tokens) if t.side != token.side)
        )
        for ability in referee.rules.abilities:
            yield Deed(
                referee.rules.term(ability), partial(self.check, name=token.id, ability=ability), _("Check")
            )

    def skill_costs(self, referee: Referee, skill: Skill) -> tuple[str, ...]:
        return (skill.timing,) if skill.timing in referee.rules.actions else ()

    def skill_bar(self, referee: Referee, token: Token, skill: Skill) -> Message | None:
        """Nothing bars a skill that is always on."""
        if skill.timing in ("passive", "making"):
            return None
        return next(iter(unable(referee, token)), None) or barred(
            referee, token, "skill", *skill.tags, *filter(None, [skill.ability])
        )

    def use_skill(self, play: Play, name: str, skill: Skill, spends: Sequence[str]) -> None:
        token = play.token(name)
        bar = self.skill_bar(play.referee, token, skill)
        throw = checks.throw_for(play.referee, token, skill.ability, skill.bonus, skill.dice)
        play.log(
            USES(who=token, name=skill.name), *([ANYWAY(reason=bar)] if bar else []), *pay(play, name, spends)
        )
        use_up(play, name, "mp", skill.cost)
        if skill.ability:
            checks.open_check(play, "skill", [throw], subject=skill.name)
        else:
            self.tell_of(play, token, skill)

    def tell_of(self, play: Play, token: Token, used: Skill | Belonging) -> None:
        if used.text:
            remind(play, token, USES(who=token, name=used.name), TEXT(text=used.text))

    def skill_label(self, referee: Referee, skill: Skill) -> str:
        rules = referee.rules
        facts = [rules.term(skill.timing), f"{rules.term('mp')} {skill.cost}" if skill.cost else ""]
        return f"{skill.name} ({', '.join(filter(None, facts))})" if any(facts) else skill.name

    def use_item(self, play: Play, name: str, holder: str, item: Belonging, works: bool = True) -> None:
        """A disposable one is then gone."""
        token = play.token(name)
        play.log(USES(who=token, name=item.name), *pay(play, name, [self.attack_action]))
        if "disposable" in item.tags:
            change_item(play, holder, item, replace(item, count=item.count - 1))
        if works:
            self.tell_of(play, token, item)


def change_item(play: Play, name: str, old: Belonging, new: Belonging) -> None:
    """One of which none is left leaves the sheet."""
    items = list(play.token(name).items)
    if old in items:
        index = items.index(old)
        items[index : index + 1] = [new] * (new.count > 0)
        play.change(name, items=tuple(items))
