"""This module gives a plain view of an open use, from which the window draws its card."""

from dataclasses import dataclass

from masume.core.model.abilities import (
    Ability,
    AlterStep,
    ApplyStep,
    BecomeStep,
    Choice,
    DamageStep,
    GainStep,
    HealStep,
    MoveStep,
    RemoveStep,
    SaveStep,
    UseStep,
    ZoneStep,
)
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import CheckQuestion, UseQuestion
from masume.core.model.sheet import Damage
from masume.core.model.tokens import Token
from masume.core.play.abilities import in_both_languages, naming
from masume.core.play.conditions import immunities_against
from masume.core.play.rolls import dice_of, prepare_roll
from masume.core.play.use_damage import due_from_use
from masume.core.play.use_offers import Offer, offers_of
from masume.core.play.use_plan import PartPlan, PlannedStep, Purpose, WantedAmount, WantedRoll, source_of
from masume.core.play.use_records import check_under_way
from masume.core.play.use_rolls import check_name, full_spec, modifier_key, without_ignored
from masume.core.play.use_rulings import aim_warnings
from masume.core.play.use_steps import plan_use, removed_by, squares_moved
from masume.core.play.uses import reactions_to
from masume.core.rules.referee import Referee

TITLE = Phrase("card.title", "{who:token}: {name:word}")
TITLE_AT_LEVEL = Phrase("card.title-at-level", "{who:token}: {name:word}, level {level}")
NAMELESS = Phrase("card.nameless", "{who:token} attacks")
ATTACK = Phrase("card.attack", "Attack")
SAVE = Phrase("card.save", "{stat:term} save")
SAVE_DC = Phrase("card.save-dc", "{stat:term} save, DC {dc}")
CHECK = Phrase("card.check", "{stat:term} check")
OPPOSES = Phrase("card.opposes", "Resists with {stat:term}")
TAKES = Phrase("card.takes", "{amount} damage")
TAKEN_BY = Phrase("card.taken-by", "{who:token} takes {amount} damage in its place")
MORE_DAMAGE = Phrase("card.more-damage", "Damage by what is dealt")
REGAINS = Phrase("card.regains", "Regains {amount} HP")
TEMPORARY = Phrase("card.temporary", "{amount} temporary HP")
HEALS = Phrase("card.heals", "Regains HP")
SPARED = Phrase("card.spared", "Spared by {name:word}")
GETS = Phrase("card.gets", "{condition:term}")
IMMUNE = Phrase("card.immune", "Immune: not {condition:term}")
LOSES = Phrase("card.loses", "No longer {condition:term}")
GAINS = Phrase("card.gains", "{name:term} {change:signed}")
ZONE = Phrase("card.zone", "The area stays")
ZONE_MOVES = Phrase("card.zone-moves", "The area moves")
IF_HURT = Phrase("card.if-hurt", "{outcome:message}, depending on the damage")
MOVED = {
    "push": Phrase("card.pushed", "Pushed {distance:distance}"),
    "pull": Phrase("card.pulled", "Pulled {distance:distance}"),
    "slide": Phrase("card.slid", "Slid {distance:distance}"),
    "teleport": Phrase("card.teleports", "Teleports {distance:distance}"),
}
MOVES = Phrase("card.moves", "May move {distance:distance}")
BECOMES = {
    "dead": Phrase("card.dies", "Dies"),
    "0-hp": Phrase("card.drops", "Drops to 0 HP"),
    "1-hp": Phrase("card.stands", "Has 1 HP"),
    "stable": Phrase("card.stable", "Is stable"),
}


@dataclass(frozen=True)
class CardModifier:
    """One thing bears on a roll, unless the GM has dropped it."""

    key: str
    reason: Message
    ignored: bool


@dataclass(frozen=True)
class CardRoll:
    """This is an attack roll, a save or a check on a card. Its verdict is the success of whoever rolls."""

    key: str
    purpose: str
    token: str
    target: str
    label: Message
    dice: tuple[int, ...]
    """These are the sides of each die. Without any, only a total or a verdict decides it."""
    waiting: bool
    total: int | None
    verdict: bool | None
    critical: bool
    working: Message | None
    modifiers: tuple[CardModifier, ...]
    by_hand: bool
    can_roll: bool
    """The board knows the bonus, and could make the roll."""


@dataclass(frozen=True)
class CardAmount:
    """This is a roll of damage or healing on a card. All the targets that it is for share it."""

    key: str
    purpose: Purpose
    token: str
    label: Message
    damage: tuple[Damage, ...]
    dice: tuple[int, ...]
    waiting: bool
    total: int | None
    working: tuple[Message, ...]
    by_hand: bool


@dataclass(frozen=True)
class CardTarget:
    """This is one creature on a card: its rolls, and what applying the use will do to it."""

    token: str
    dropped: bool
    rolls: tuple[CardRoll, ...]
    damage: int | None
    outcomes: tuple[Message, ...]
    details: tuple[Message, ...]


@dataclass(frozen=True)
class CardChoice:
    """The user picks one of these options."""

    key: str
    options: tuple[Choice, ...]
    picked: int


@dataclass(frozen=True)
class CardPart:
    """This is a whole use, or one attack of a Multiattack."""

    key: str
    ability: Ability
    targets: tuple[CardTarget, ...]
    amounts: tuple[CardAmount, ...]
    choices: tuple[CardChoice, ...]
    reminders: tuple[Message, ...]
    can_retarget: bool
    is_blocked: bool
    """An earlier part still waits, and nothing of this one can be answered until that is settled."""


@dataclass(frozen=True)
class UseCard:
    """This is all that the GM sees of an open use."""

    question: UseQuestion
    title: Message
    warnings: tuple[Message, ...]
    parts: tuple[CardPart, ...]
    offers: tuple[Offer, ...]
    check: CheckQuestion | None
    """In a game of six-sided dice, the use waits for this check."""
    waiting: bool
    can_roll: bool
    is_empty: bool

    @property
    def rolls(self) -> list[CardRoll]:
        return [roll for part in self.parts for target in part.targets for roll in target.rolls]

    @property
    def amounts(self) -> list[CardAmount]:
        return [amount for part in self.parts for amount in part.amounts]


def use_title(referee: Referee, use: UseQuestion) -> Message:
    user = referee.map.tokens[use.user]
    if not use.ability.name:
        return NAMELESS(who=user)
    if "slot" in use.ability.spend:
        return TITLE_AT_LEVEL(who=user, level=use.level, **naming(use.ability))
    return TITLE(who=user, **naming(use.ability))


def use_card(referee: Referee, question: UseQuestion) -> UseCard:
    plans, check = plan_use(referee, question), check_under_way(referee.map, question)
    parts = tuple(_part(plan) for plan in plans if _has_anything_to_show(plan))
    open_parts = [part for part in parts if not part.is_blocked]
    rolls = (roll for part in open_parts for target in part.targets for roll in target.rolls)
    amounts = (amount for part in open_parts for amount in part.amounts)
    can_roll = any(roll.can_roll for roll in rolls) or any(each.waiting and each.dice for each in amounts)
    waiting = any(plan.waits for plan in plans) or bool(reactions_to(referee, question))
    return UseCard(
        question=question,
        title=use_title(referee, question),
        warnings=_warnings(question, plans),
        parts=parts,
        offers=tuple(offers_of(referee, question, plans)),
        check=check,
        waiting=waiting,
        can_roll=can_roll or bool(check and not all(roll.made for roll in check.rolls)),
        is_empty=not waiting and all(plan.is_empty for plan in plans),
    )


def _has_anything_to_show(plan: PartPlan) -> bool:
    """Multiattack itself does nothing, so only the attacks that it makes are shown."""
    return bool(not plan.further_parts or plan.rolls or plan.choices or plan.reminders or not plan.is_empty)


def _warnings(use: UseQuestion, plans: list[PartPlan]) -> tuple[Message, ...]:
    if use.ability.trigger or use.free or use.at:
        return ()
    found: list[Message] = []
    for plan in (each for each in plans if not each.further_parts):
        part = plan.part
        found += aim_warnings(
            plan.referee, plan.user, part.ability, plan.standing_targets, part.level, part.area
        )
    return tuple(each for index, each in enumerate(found) if each not in found[:index])


def _part(plan: PartPlan) -> CardPart:
    is_only_a_list = plan.further_parts and not plan.rolls and plan.is_empty
    touched = [each.target for each in plan.damage.values()]
    touched += [each.subject for each in plan.steps if not isinstance(each.step, AlterStep)]
    touched += [roll.roller for roll in plan.rolls.values() if roll.purpose == "save"]
    tokens = {token.id: token for token in ([] if is_only_a_list else [*plan.targets, *touched])}
    return CardPart(
        key=plan.part.key,
        ability=plan.part.ability,
        targets=tuple(_target(plan, token) for token in tokens.values()),
        amounts=tuple(
            _amount(plan, each) for each in plan.amounts.values() if each.sides != () or each.record
        ),
        choices=tuple(CardChoice(key, *choice) for key, choice in plan.choices.items()),
        reminders=tuple(plan.reminders),
        can_retarget=plan.part.can_retarget,
        is_blocked=plan.is_blocked,
    )


def _amount(plan: PartPlan, wanted: WantedAmount) -> CardAmount:
    record, sign = wanted.record, -1 if wanted.takes_off else 1
    return CardAmount(
        key=wanted.key,
        purpose=wanted.purpose,
        token=plan.user.id,
        label=wanted.label,
        damage=wanted.parts,
        dice=wanted.sides or (),
        waiting=wanted.values is None,
        total=None if wanted.values is None else sign * sum(wanted.values),
        working=record.working if record else (),
        by_hand=bool(record and record.by_hand),
    )


def _target(plan: PartPlan, token: Token) -> CardTarget:
    own = (
        each
        for each in plan.rolls.values()
        if token.id == (each.roller if each.is_opposing else each.target).id
    )
    due = due_from_use(plan, plan.damage[token.id]) if token.id in plan.damage else None
    outcomes = []
    if due and due.hit.target != token.id:
        outcomes.append(TAKEN_BY(who=plan.referee.map.tokens[due.hit.target], amount=due.amount))
    elif due:
        outcomes.append(TAKES(amount=due.amount))
    for change in plan.use.alterations if token.id in plan.dropped else ():
        if (change.kind, change.part, change.token) == ("spare", plan.part.key, token.id):
            outcomes.append(SPARED(**source_of(change)))
    for planned in (each for each in plan.steps if each.subject.id == token.id):
        found = _outcomes(plan.referee, planned)
        outcomes += [IF_HURT(outcome=each) for each in found] if planned.hangs_on_damage else found
    return CardTarget(
        token=token.id,
        dropped=token.id in plan.dropped,
        rolls=tuple(_roll(plan, each) for each in own),
        damage=due.amount if due else None,
        outcomes=tuple(outcomes),
        details=tuple(due.reasons) if due else (),
    )


def _roll(plan: PartPlan, wanted: WantedRoll) -> CardRoll:
    referee, record = plan.referee, wanted.record
    dice: tuple[int, ...] = ()
    reasons, can_roll = [each.reason for each in record.modifiers] if record else [], False
    if not referee.rules.checks:
        whole = full_spec(plan, wanted)
        spec = without_ignored(whole, record)
        # A die alone can still decide an attack, by a natural 20 or 1.
        dice = (
            dice_of(referee, prepare_roll(referee, spec)) if spec.bonus is not None or wanted.attack else ()
        )
        reasons = reasons if wanted.is_judged else list(whole.odds.reasons)
        can_roll = spec.bonus is not None and not wanted.is_judged
    ignored = record.ignored if record else ()
    return CardRoll(
        key=wanted.key,
        purpose=wanted.purpose,
        token=wanted.roller.id,
        target=wanted.target.id,
        label=_label(plan, wanted),
        dice=dice,
        waiting=wanted.waits,
        total=record.total if record else None,
        verdict=wanted.success,
        critical=bool(record and record.critical),
        working=record.working if record else None,
        modifiers=tuple(
            CardModifier(modifier_key(each), each, modifier_key(each) in ignored) for each in reasons
        ),
        by_hand=bool(record and record.by_hand),
        can_roll=can_roll,
    )


def _label(plan: PartPlan, wanted: WantedRoll) -> Message:
    if wanted.attack:
        return ATTACK()
    stat = check_name(plan, wanted)
    if wanted.is_opposing:
        return OPPOSES(stat=stat)
    if not isinstance(wanted.step, SaveStep):
        return CHECK(stat=stat)
    dc = plan.formulas(wanted.target).number(wanted.step.dc)
    return SAVE(stat=stat) if dc is None else SAVE_DC(stat=stat, dc=dc)


def _outcomes(referee: Referee, planned: PlannedStep) -> list[Message]:
    step, subject, rolled = planned.step, planned.subject, planned.amount
    amount = sum(rolled.values) if rolled and rolled.values is not None else None
    match step:
        case ApplyStep():
            immunities = immunities_against(referee, subject, planned.formulas.user)
            named = [(step.apply, step.name_ja), *((name, "") for name in step.also)]
            return [
                (IMMUNE if name in immunities else GETS)(**in_both_languages("condition", name, japanese))
                for name, japanese in named
            ]
        case RemoveStep():
            return [LOSES(condition=each.name) for each in removed_by(referee, subject, step)]
        case HealStep():
            return [HEALS() if amount is None else (TEMPORARY if step.temp else REGAINS)(amount=amount)]
        case DamageStep():
            return [MORE_DAMAGE()]
        case GainStep():
            sign = -1 if rolled and rolled.takes_off else 1
            return [GAINS(name=step.gain, change=1 if amount is None else sign * amount)]
        case MoveStep():
            return [MOVED.get(step.move, MOVES)(distance=squares_moved(referee, subject, step))]
        case BecomeStep():
            return [BECOMES[step.become]()]
        case ZoneStep():
            return [ZONE() if step.distance is None else ZONE_MOVES()]
        case UseStep():
            return [GETS(condition=step.use)]
    return []
