"""This module works out one part of an open use: what it still needs, and what it will do once applied.

A plan is made afresh from the ability and from what has been rolled, and changes nothing. That is why the GM
can flip any verdict or drop any target until the use is applied.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from masume.core.model.abilities import (
    Ability,
    AbilityStep,
    AlterStep,
    ApplyStep,
    AttackStep,
    BecomeStep,
    CheckStep,
    Choice,
    ChooseStep,
    DamageStep,
    GainStep,
    HealStep,
    MoveStep,
    RemindStep,
    RemoveStep,
    RollStep,
    SaveStep,
    UseStep,
    ZoneStep,
    branches,
)
from masume.core.model.fight import Area
from masume.core.model.map import Cover
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import FIRST_PART, UseQuestion, roll_key
from masume.core.model.sheet import Attack, Damage
from masume.core.model.tokens import Token
from masume.core.model.use_state import Alteration, UseAmount, UseRoll
from masume.core.placement.positions import (
    token_at,
)
from masume.core.play.abilities import ability_tags, in_both_languages, naming, usual_level
from masume.core.play.damage_ruling import after_evasion, extra_damage
from masume.core.play.engine import engine_of
from masume.core.play.formulas import Formulas
from masume.core.play.lasting import is_immune
from masume.core.play.rolls import fixed_amounts, sides_of
from masume.core.play.targeting import (
    aim_of,
    area_at,
    covers_in,
    falls_short,
    is_sequence,
    resolve_targets,
    used_abilities,
)
from masume.core.play.use_rulings import step_attack
from masume.core.rules.referee import Referee
from masume.core.rules.tags import Situation, all_hold

DAMAGE = Phrase("use.damage", "Damage")
CRITICAL_DAMAGE = Phrase("use.critical-damage", "Critical damage")
HEALING = Phrase("use.healing", "Healing")
POOL = Phrase("use.pool", "Hit points affected")
ADDED_DAMAGE = Phrase("use.added-damage", "Change to the damage")
NAME = Phrase("use.name", "{name:word}")
REMINDER = Phrase("use.reminder", "{text}")
UNKNOWN = Phrase("use.unknown", "It also uses “{name}”, which is not on its sheet")
TIMES = Phrase("use.times", "× {times}: {name:word}")

Purpose = Literal["damage", "healing", "bonus"]
OPPOSING = "~"
"""This ends the key of the roll with which a target opposes a check."""
DEALT = ("dealt", "half")
_MOST_NESTED = 3
_ABOUT_DAMAGE = re.compile(r"\b(damage|hp)[<>]=")


@dataclass(frozen=True)
class UsePart:
    """A part is one ability run against its targets: a whole use, or one attack of a Multiattack."""

    key: str
    ability: Ability
    targets: tuple[str, ...]
    level: int | None = None
    area: Area | None = None
    within: tuple[str, ...] = ()
    """The abilities of these names have led to this one by their `use` steps."""
    can_retarget: bool = False


@dataclass(frozen=True)
class WantedRoll:
    """A step asks for this attack roll, save or check."""

    key: str
    step_key: str
    step: RollStep
    roller: Token
    target: Token
    tags: frozenset[str]
    record: UseRoll | None
    attack: Attack | None = None
    opposing: "WantedRoll | None" = None
    """The check must beat this roll of its target."""

    @property
    def purpose(self) -> Literal["attack", "save", "check"]:
        return "attack" if self.attack else "save" if isinstance(self.step, SaveStep) else "check"

    @property
    def is_opposing(self) -> bool:
        return self.key.endswith(OPPOSING)

    @property
    def is_judged(self) -> bool:
        return self.record is not None and self.record.working is not None

    @property
    def success(self) -> bool | None:
        return self.record.success if self.record else None

    @property
    def waits(self) -> bool:
        """A roll on which nothing hangs needs no verdict, and neither does one that only opposes a check."""
        if self.is_opposing or not any(branches(self.step)):
            return not self.is_judged
        return self.success is None


@dataclass(frozen=True)
class WantedAmount:
    """A use needs this roll of damage or healing."""

    key: str
    purpose: Purpose
    label: Message
    parts: tuple[Damage, ...]
    doubled: bool
    sides: tuple[int, ...] | None
    """These are the sides of its dice. They are None where the dice are not known."""
    values: tuple[int, ...] | None
    """These are None until it is rolled."""
    record: UseAmount | None
    takes_off: bool = False


@dataclass
class PlannedDamage:
    """One creature is to take this damage, all at once."""

    target: Token
    shares: list[tuple[WantedAmount, bool]] = field(default_factory=list)
    """Each is a roll of the ability's own damage, and whether the creature takes only half of it."""
    additions: list[WantedAmount] = field(default_factory=list)
    multipliers: list[tuple[float, Message]] = field(default_factory=list)
    attack: Attack | None = None
    is_hit: bool = False
    critical: bool = False
    flat: int = 0
    tags: frozenset[str] = frozenset()
    drains: frozenset[str] = frozenset()
    """The damage of these types also comes off the creature's maximum HP."""


@dataclass(frozen=True)
class PlannedStep:
    """This step, which is neither a check nor rolled damage, is to be run on one creature."""

    step: AbilityStep
    order: tuple[int, ...]
    subject: Token
    formulas: Formulas
    amount: WantedAmount | None = None
    save: SaveStep | None = None
    """The step lies in a branch of this save."""
    tags: frozenset[str] = frozenset()

    @property
    def hangs_on_damage(self) -> bool:
        return _asks_about_damage(self.step)

    def holds(self, referee: Referee, damage: int | None) -> bool:
        """Returns whether the step is run, given the map after the use's damage and what its target took."""
        if not self.hangs_on_damage:
            return True
        tokens, target = referee.map.tokens, self.formulas.target
        damage = self.formulas.damage if damage is None else damage
        situation = Situation(target and tokens[target.id], self.tags, damage or 0)
        return all_hold(referee, tokens[self.formulas.user.id], self.step.when, self.step.unless, situation)


@dataclass(frozen=True)
class _Branch:
    """This says where in an ability's steps the walk for one target has got to."""

    target: Token | None
    tags: frozenset[str]
    path: tuple[int, ...] = ()
    check: WantedRoll | None = None
    attack: WantedRoll | None = None
    save: SaveStep | None = None

    def into(self, index: int, branch: int) -> "_Branch":
        return replace(self, path=(*self.path, index, branch))


def source_of(change: Alteration) -> dict[str, Any]:
    """Returns the arguments by which a message names the ability that made an alteration."""
    return in_both_languages("name", change.source, change.source_ja)


def first_parts(referee: Referee, use: UseQuestion) -> list[UsePart]:
    """Returns a use's own parts: one, or one for each pick where its targets may repeat."""
    area = referee.map.areas.get(use.area or "")
    return _parts(use, UsePart(FIRST_PART, use.ability, use.targets, use.level, area))


def _parts(use: UseQuestion, part: UsePart) -> list[UsePart]:
    aim = part.ability.target
    parts = [part]
    if aim and aim.repeats and not aim.shape and len(part.targets) > 1 and not is_sequence(part.ability):
        parts = [
            replace(part, key=f"{part.key}-{number}", targets=(target,), can_retarget=True)
            for number, target in enumerate(part.targets, 1)
        ]
    return [
        replace(each, targets=(use.aimed[each.key],)) if each.key in use.aimed else each for each in parts
    ]


class PartPlan:
    """A plan holds what one part of a use needs and does, on the map as the earlier parts leave it."""

    def __init__(self, referee: Referee, use: UseQuestion, part: UsePart, felled: Sequence[str] = ()) -> None:
        """The earlier parts have brought the tokens of the ids in `felled` down."""
        self.referee, self.use, self.part = referee, use, part
        self.user = referee.map.tokens[use.user]
        self.is_blocked = False
        """An earlier part still waits, so this one's rolls are not yet asked for."""
        self.rolls: dict[str, WantedRoll] = {}
        self.amounts: dict[str, WantedAmount] = {}
        self.damage: dict[str, PlannedDamage] = {}
        self.steps: list[PlannedStep] = []
        self.payments: dict[tuple[tuple[int, ...], str], dict[str, int]] = {}
        self.immunities: list[str] = []
        self.choices: dict[str, tuple[tuple[Choice, ...], int]] = {}
        self.reminders: list[Message] = []
        self.further_parts: list[UsePart] = []
        self._done_once: set[tuple[int, ...]] = set()
        self._targets_dealt_out = 0
        tokens = [referee.map.tokens[each] for each in part.targets if each in referee.map.tokens]
        self.targets = list({token.id: token for token in tokens}.values())
        self.dropped = {token.id for token in self.targets if self._is_dropped(token, felled)}
        self._drop_surplus_targets()
        self._walk_targets()

    @cached_property
    def covers(self) -> dict[str, Cover]:
        return covers_in(self.referee, self.user, self.part.area) if self.part.area else {}

    @cached_property
    def tags(self) -> frozenset[str]:
        spell_level = self.formulas().spell_level
        outranked = spell_level is not None and spell_level <= (self.part.level or 0)
        tags = {*ability_tags(self.part.ability), *self.use.tags, *(["outranked"] if outranked else [])}
        if len(self.standing_targets) > 1:
            tags.add("several-targets")
        if (level := self.part.level) is not None:
            tags |= {f"slot>={each}" for each in range(level + 1)} | {
                f"slot<={each}" for each in range(level, 10)
            }
        return frozenset(tags)

    @property
    def standing_targets(self) -> list[Token]:
        return [token for token in self.targets if token.id not in self.dropped]

    @property
    def waits(self) -> bool:
        waiting_amounts = (amount.values is None for amount in self.amounts.values())
        return any(roll.waits for roll in self.rolls.values()) or any(waiting_amounts)

    @property
    def is_empty(self) -> bool:
        """Returns whether applying the part would change nothing."""
        ability = self.part.ability
        costs = self.part.within and (ability.uses or ability.recharge or ability.spend)
        return not (self.damage or self.steps or self.payments or self.immunities or costs)

    def formulas(self, target: Token | None = None, payer: Token | None = None) -> Formulas:
        parent = self.referee.map.questions.get(self.use.parent or "")
        spell_level = parent.level if isinstance(parent, UseQuestion) else None
        ability, level, damage = self.part.ability, self.part.level, self.use.damage
        return Formulas(self.referee, self.user, ability, level, target, payer, damage, None, spell_level)

    def _is_dropped(self, token: Token, felled: Sequence[str]) -> bool:
        if (given := self.use.dropped.get(f"{self.part.key}:{token.id}")) is not None:
            return given
        if token.id in self.use.struck:
            return False
        if token.id in felled and (token.health.dead or self.part.ability.attack_step):
            return True
        if is_immune(token, self.user.id, self.part.ability.name):
            return True
        if not self.part.area:
            return False
        is_spared = token.id in self.referee.status(self.user).sources("spares-source")
        is_out = token.health.dead or bool(self.referee.status(token).having("timeless"))
        return is_spared or is_out or self.covers.get(token.id) == "total"

    def _drop_surplus_targets(self) -> None:
        """Leaves out those beyond an area's count or its pool of hit points, unless the GM has kept them."""
        aim, surplus = self.part.ability.target, []
        if aim and aim.pool:
            pool = self._single((), "bonus", POOL(), self.formulas().amount(aim.pool, aim.scale))
            left = sum(pool.values or ())
            for token in sorted(self.standing_targets, key=lambda each: each.health.hp or 0):
                left -= token.health.hp or 0
                surplus += [token] if left < 0 and pool.values is not None else []
        elif aim and aim.is_area and aim.count > 1:
            surplus = self.standing_targets[aim.count :]
        self.dropped |= {each.id for each in surplus if f"{self.part.key}:{each.id}" not in self.use.dropped}

    def _walk_targets(self) -> None:
        ability = self.part.ability
        targets: Sequence[Token | None] = self.standing_targets
        for target in targets or [None]:
            self._walk(ability.do, _Branch(target, self.tags))
        for planned in self.damage.values():
            self._add_to_damage(planned)
        self.steps.sort(key=lambda each: each.order)
        if ability.text and all(
            isinstance(step, CheckStep) and not any(branches(step)) for step in ability.do
        ):
            self.reminders.append(REMINDER(text=ability.text))

    def _key(self, path: tuple[int, ...]) -> str:
        return f"{self.part.key}:{'.'.join(map(str, path))}"

    def _subject(self, step: AbilityStep, branch: _Branch) -> Token | None:
        """Returns the creature that a step is run on, or None if it is not run."""
        is_own = step.on == "self" or isinstance(step, ZoneStep | RemindStep | AlterStep | ChooseStep)
        subject = self.user if is_own else branch.target
        if subject is None:
            return None
        situation = Situation(branch.target, branch.tags, self.use.damage, self.part.targets)
        if not (
            _asks_about_damage(step) or all_hold(self.referee, self.user, step.when, step.unless, situation)
        ):
            return None
        held = ((self.referee.stat(subject, key), amount) for key, amount in step.spend.items())
        return subject if all(left is None or left >= amount for left, amount in held) else None

    def _walk(self, steps: Sequence[AbilityStep], branch: _Branch) -> None:
        self._plan_damage(steps, branch)
        for index, step in enumerate(steps):
            path, subject = (*branch.path, index), self._subject(step, branch)
            if subject is None:
                continue
            if step.spend:
                self.payments[path, subject.id] = step.spend
            if isinstance(step, RollStep):
                self._check(step, index, subject, branch)
            elif isinstance(step, ChooseStep):
                picked = self._picked_choice(step, self._key(path), branch)
                self.choices[self._key(path)] = step.choose, picked
                self._walk(step.choose[picked].do, branch.into(index, picked))
            elif isinstance(step, DamageStep) and not _follows_damage(step):
                continue
            elif not self._is_repeated(step, path, branch):
                self._plan_step(step, path, subject, branch)

    def _picked_choice(self, step: ChooseStep, key: str, branch: _Branch) -> int:
        """Returns the GM's pick, or else the first choice that suits the first target."""
        if key in self.use.picks:
            return min(self.use.picks[key], len(step.choose) - 1)
        if key in self.choices:
            return self.choices[key][1]
        return next((index for index, each in enumerate(step.choose) if self._suits(each, branch)), 0)

    def _suits(self, choice: Choice, branch: _Branch) -> bool:
        """A choice does not suit if none of its steps would run, or if one of its attacks cannot reach."""
        if choice.do and not any(self._subject(step, branch) for step in choice.do):
            return False
        target = (branch.check and branch.target) or self._next_target()
        uses = (step for step in choice.do if isinstance(step, UseStep))
        used = (each for step in uses for each in used_abilities(self.referee, self.user, step, target)[:1])
        return not any(falls_short(self.referee, self.user, each, target) for each in used)

    def _is_repeated(self, step: AbilityStep, path: tuple[int, ...], branch: _Branch) -> bool:
        """Returns whether a step that is run once, however many targets there are, has been planned."""
        is_once = step.on == "self" or isinstance(step, ZoneStep | RemindStep | AlterStep)
        if not (is_once or (isinstance(step, UseStep) and branch.check is None)):
            return False
        was_done = path in self._done_once
        self._done_once.add(path)
        return was_done

    def _plan_step(self, step: AbilityStep, path: tuple[int, ...], subject: Token, branch: _Branch) -> None:
        coverer = self.referee.map.tokens.get(self.use.covered.get(subject.id, ""))
        if (
            coverer
            and branch.check
            and step.on == "target"
            and branch.target
            and branch.target.id == subject.id
        ):
            # Whoever covers a creature takes all that the hit brings.
            subject, branch = coverer, replace(branch, target=coverer)
        formulas, amount = self.formulas(branch.target, subject if step.spend else None), None
        match step:
            case RemindStep():
                self.reminders.append(REMINDER(**in_both_languages("text", step.remind, step.ja)))
                return
            case UseStep() if self._plan_use(step, path, subject, branch):
                return
            case HealStep() if not _follows_damage(step):
                amount = self._single(path, "healing", HEALING(), self._healing(step, subject, formulas))
            case GainStep() if step.gain not in self.referee.rules.actions:
                amount = self._single(path, "bonus", self._name(), formulas.amount(step.amount))
            case AlterStep(alter="healing" | "spare") if not self.use.parent:
                pass
            case AlterStep(alter="roll" | "defence" | "healing" | "spare") if step.plus:
                amount = self._single(path, "bonus", self._name(), formulas.amount(step.plus, step.scale))
        self.steps.append(PlannedStep(step, path, subject, formulas, amount, branch.save, branch.tags))

    def _healing(self, step: HealStep, subject: Token, formulas: Formulas) -> str:
        """Returns the dice of a healing step, with what reactions add and what its subject makes of them."""
        dice = formulas.amount(step.heal, step.scale)
        if step.temp or not dice:
            return dice
        dice += "".join(f"+{each.plus}" for each in self.use.alterations if each.kind == "healing")
        if self.referee.status(subject).having("best-healing") and sides_of(self.referee, [dice]):
            return str(fixed_amounts(self.referee, [dice])[0])
        return dice

    def _name(self) -> Message:
        return NAME(**naming(self.part.ability))

    def _single(self, path: tuple[int, ...], purpose: Purpose, label: Message, dice: str) -> WantedAmount:
        return self._amount(self._key(path), purpose, label, (Damage(dice),))

    def _amount(
        self, place: str, purpose: Purpose, label: Message, parts: tuple[Damage, ...], critical: bool = False
    ) -> WantedAmount:
        """The key holds the dice, so that a roll is kept for as long as the same dice are wanted.

        An amount from an older file is known by its place alone.
        """
        rule = self.referee.rules.critical if critical else "nothing"
        key = f"{place}:{'+'.join(part.dice or '?' for part in parts)}{'' if rule == 'nothing' else '!'}"
        takes_off = len(parts) == 1 and parts[0].dice.startswith("-")
        if takes_off:
            parts = (replace(parts[0], dice=_negated(parts[0].dice)),)
        texts, record = [part.dice for part in parts], self.use.amount(key) or self.use.amount(place)
        sides = sides_of(self.referee, texts, rule == "double-dice")
        values = record.amounts if record else None
        if record and record.type:
            parts = (replace(parts[0], type=record.type), *parts[1:])
        if values is None and sides is not None and (not sides or rule == "maximum"):
            values, sides = fixed_amounts(self.referee, texts), ()
        wanted = WantedAmount(
            key, purpose, label, parts, rule == "double-dice", sides, values, record, takes_off
        )
        return self.amounts.setdefault(key, wanted)

    def _check(self, step: RollStep, index: int, target: Token, branch: _Branch) -> None:
        step_key = self._key((*branch.path, index))
        key, attack, opposing = roll_key(step_key, target.id), None, None
        roller = target if isinstance(step, SaveStep) else self.user
        if isinstance(step, CheckStep):
            step = _with_escape_dc(step, self.user, target)
        if isinstance(step, AttackStep):
            attack = step_attack(self.formulas(target), step, self._as_provoked(target), self.use.tags)
            attack = replace(attack, tags=self._wielded(attack).tags)
        record = self.use.roll(key)
        if target.id in self.use.struck and branch.check is None:
            lands = not isinstance(step, SaveStep)
            if record is None or record.success != lands:
                record = UseRoll(key, success=lands, working=self._name())
        if isinstance(step, CheckStep) and step.against and not self.referee.rules.checks:
            its_key = key + OPPOSING
            opposing = WantedRoll(
                its_key, step_key, step, target, self.user, branch.tags, self.use.roll(its_key)
            )
            if not (record and record.called is not None and not opposing.record):
                self.rolls[its_key] = opposing
        roll = WantedRoll(
            key, step_key, step, roller, self._as_provoked(target), branch.tags, record, attack, opposing
        )
        self.rolls[key] = roll
        if record is None or record.success is None:
            return
        if isinstance(step, SaveStep) and step.immune and record.success:
            self.immunities.append(target.id)
        taken = int(record.success == isinstance(step, SaveStep))
        tags = branch.tags | {*record.tags, *(["attack", attack.kind, *attack.tags] if attack else [])}
        inner = replace(
            branch.into(index, taken),
            target=target,
            tags=tags,
            check=roll,
            attack=roll if attack else branch.attack,
            save=step if isinstance(step, SaveStep) else branch.save,
        )
        self._walk(branches(step)[taken], inner)

    def _wielded(self, attack: Attack) -> Attack:
        return engine_of(self.referee.rules).wielded(self.referee, self.user, attack)

    def _as_provoked(self, target: Token) -> Token:
        """The target of an opportunity attack counts as being where it provoked that."""
        if self.use.at is None and self.use.elevation is None:
            return target
        there = token_at(target, (*self.use.at, self.use.floor)) if self.use.at else target
        return there if self.use.elevation is None else replace(there, elevation=self.use.elevation)

    def _damage_steps(
        self, steps: Sequence[AbilityStep], branch: _Branch
    ) -> Iterator[tuple[DamageStep, Token]]:
        for step in steps:
            if isinstance(step, DamageStep) and (subject := self._subject(step, branch)):
                yield step, subject

    def _plan_damage(self, steps: Sequence[AbilityStep], branch: _Branch) -> None:
        """The damage steps of one list are one roll, which all targets that reach them share."""
        found = [each for each in self._damage_steps(steps, branch) if not _follows_damage(each[0])]
        check = branch.check
        takes_half = any(step.damage == "half" for step, _subject in found)
        share = "half" if takes_half else "full"
        if check and isinstance(check.step, SaveStep) and _halves(check.step):
            share = after_evasion(self.referee, check.target, check.step.save, bool(check.success), True)
        if takes_half and check and share != "none":
            other = replace(branch, path=(*branch.path[:-1], 0))
            hoped_for = self._damage_steps(branches(check.step)[0], other)
            self._share([each for each in hoped_for if each[0].damage != "half"], other, halved=True)
        own = [each for each in found if each[0].damage != "half"]
        self._share(own, branch, halved=share == "half" and not takes_half)

    def _share(self, found: list[tuple[DamageStep, Token]], branch: _Branch, halved: bool) -> None:
        check, attack = branch.check, branch.attack
        is_hit = bool(attack and attack.success)
        critical = bool(is_hit and check is attack and attack and attack.record and attack.record.critical)
        for subject in {token.id: token for _step, token in found}.values():
            steps = [step for step, token in found if token.id == subject.id]
            is_target = branch.target is not None and subject.id == branch.target.id
            formulas = self.formulas(branch.target)
            parts = tuple(Damage(formulas.amount(step.damage, step.scale), step.type) for step in steps)
            if is_target and check and check.attack:
                parts = self._wielded(replace(check.attack, damage=parts)).damage
            is_critical = critical and is_target
            label = (
                CRITICAL_DAMAGE() if is_critical and self.referee.rules.critical != "nothing" else DAMAGE()
            )
            place = self._key(branch.path) + ("" if is_target else ":self")
            amount = self._amount(place, "damage", label, parts, is_critical)
            planned = self.damage.setdefault(subject.id, PlannedDamage(subject))
            if all(amount.key != each.key for each, _halved in planned.shares):
                planned.shares.append((amount, halved))
            planned.tags |= branch.tags
            planned.drains |= {step.type for step in steps if step.drains}
            if is_target and attack and attack.record:
                planned.attack, planned.is_hit = attack.attack, is_hit
                planned.critical |= is_critical
                planned.flat = attack.record.flat if is_hit else 0

    def _add_to_damage(self, planned: PlannedDamage) -> None:
        """Adds what lasting effects, reactions and the GM do to one creature's damage."""
        if planned.is_hit:
            extras = extra_damage(self.referee, self.user, planned.target, planned.tags)
            is_called = any(amount.record and amount.record.is_total for amount, _halved in planned.shares)
            for number, (part, reason, is_in_called_total) in enumerate(extras):
                if is_called and is_in_called_total:
                    continue
                place = f"{self.part.key}:extra{number}"
                planned.additions.append(self._amount(place, "damage", reason, (part,), planned.critical))
        for number, change in enumerate(self.use.alterations):
            if (change.kind, change.part) != ("damage", self.part.key):
                continue
            if change.token not in (None, planned.target.id):
                continue
            if change.plus:
                label = NAME(**source_of(change)) if change.source else ADDED_DAMAGE()
                place, parts = f"{self.part.key}:change{number}", (Damage(change.plus, change.type),)
                critical = planned.critical and change.doubles
                planned.additions.append(self._amount(place, "damage", label, parts, critical))
            if change.times != 1:
                planned.multipliers.append((change.times, TIMES(times=change.times, **source_of(change))))

    def _plan_use(self, step: UseStep, path: tuple[int, ...], subject: Token, branch: _Branch) -> bool:
        """Adds a part for each time that another ability is used. It returns False for a manoeuvre."""
        within = (*self.part.within, self.part.ability.name)
        for number in range(step.count):
            key = f"{self.part.key}/{'.'.join(map(str, path))}/{number}"
            if branch.check:
                key += f"/{self.part.targets.index(subject.id) if subject.id in self.part.targets else 0}"
            target = self.referee.map.tokens.get(self.use.aimed.get(key, ""))
            target = target or (subject if branch.check else self._next_target())
            ability = self._picked_ability(step, key, target)
            if ability is None:
                is_manoeuvre = step.use in self.referee.rules.manoeuvres
                self.reminders += [] if is_manoeuvre else [UNKNOWN(name=step.use)]
                return not is_manoeuvre
            if ability.name in within or len(within) > _MOST_NESTED:
                return True
            aim = aim_of(self.referee, self.user, ability)
            if aim.kind == "tokens" and not branch.check:
                self._targets_dealt_out += 1
            picked = [target] if aim.kind != "none" and target.id != self.user.id else []
            area = area_at(self.referee, self.user, ability, picked[0] if picked else None)
            level = usual_level(self.referee, self.user, ability)
            targets = resolve_targets(self.referee, self.user, ability, picked, area, level)
            is_single = aim.kind == "tokens" and len(targets) <= 1
            part = UsePart(key, ability, tuple(each.id for each in targets), level, area, within, is_single)
            self.further_parts += _parts(self.use, part)
        return True

    def _picked_ability(self, step: UseStep, key: str, target: Token) -> Ability | None:
        """Where a `use` step's tag fits several attacks, the GM may pick another than the likeliest."""
        fitting = used_abilities(self.referee, self.user, step, target)
        picked = min(self.use.picks.get(key, 0), len(fitting) - 1)
        if len(fitting) > 1:
            options = (Choice(name=each.name, name_ja=each.name_ja, do=each.do) for each in fitting)
            self.choices[key] = tuple(options), picked
        return fitting[picked] if fitting else None

    def _next_target(self) -> Token:
        """The targets are dealt out to the attacks in order, and the last one gets all that remain."""
        target_ids = [each for each in self.part.targets if each not in self.dropped] or [self.user.id]
        return self.referee.map.tokens[target_ids[min(self._targets_dealt_out, len(target_ids) - 1)]]


def _asks_about_damage(step: AbilityStep) -> bool:
    """Returns whether a step's `when` and `unless` can be judged only once the use's damage is dealt."""
    is_after_damage = isinstance(step, ApplyStep | BecomeStep | HealStep | GainStep | MoveStep | RemoveStep)
    return is_after_damage and any(_ABOUT_DAMAGE.search(tag) for tag in (*step.when, *step.unless))


def _with_escape_dc(step: CheckStep, user: Token, holder: Token) -> CheckStep:
    """A contest to end a hold that has an escape DC is a check against that DC."""
    ended = {name for each in step.pass_ if isinstance(each, RemoveStep) for name in each.remove}
    for held in user.conditions:
        if step.against and held.name in ended and held.source == holder.id and held.escape is not None:
            return step.model_copy(update={"against": "", "dc": held.escape})
    return step


def _halves(save: SaveStep) -> bool:
    return any(isinstance(step, DamageStep) and step.damage == "half" for step in save.pass_)


def _follows_damage(step: DamageStep | HealStep) -> bool:
    """Returns whether a step's amount is known only once the use's damage has been dealt."""
    if isinstance(step, HealStep):
        return step.heal in DEALT or "{dealt" in step.heal
    return step.damage == "dealt" or "{dealt" in step.damage


def _negated(dice: str) -> str:
    """Returns what `-2d6-1` takes off, which is `2d6+1`."""
    if dice.startswith("-(") and dice.endswith(")"):
        return dice[2:-1]
    return dice.translate(str.maketrans("+-", "-+")).removeprefix("+")
