"""This module puts an ability's clauses together as sentences, and tells what runs from the reminders."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from masume.core.i18n import _, language
from masume.core.model.abilities import (
    Ability,
    AbilityStep,
    ApplyStep,
    AttackStep,
    CheckStep,
    ChooseStep,
    GrantEffect,
    LastingEffect,
    RemindStep,
    RollStep,
    Targeting,
    UseStep,
    ZoneStep,
    branches,
)
from masume.core.model.effects import ReminderEffect
from masume.core.model.tokens import Token
from masume.core.rules.ability_text.costs import cost_text
from masume.core.rules.ability_text.effects import effect_text
from masume.core.rules.ability_text.moments import trigger_text
from masume.core.rules.ability_text.steps import (
    as_one_with_either_type,
    choice_text,
    condition_text,
    effects_text,
    is_short_choice,
    limited,
    outcome_templates,
    outcome_texts,
    roll_text,
    step_text,
    steps_text,
    used_text,
)
from masume.core.rules.ability_text.summary import summary_text
from masume.core.rules.ability_text.tags import only_when, roll_tag_name
from masume.core.rules.ability_text.targets import is_one_creature, range_text, target_text
from masume.core.rules.ability_text.terms import (
    Terms,
    ability_name,
    all_of,
    capitalised,
    english_or_japanese,
    listed,
)
from masume.core.rules.ruleset import RuleSet

_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")


class Sentence(NamedTuple):
    """A sentence says what the board does or, if it is a reminder, what is left to the GM."""

    text: str
    is_reminder: bool = False


@dataclass(frozen=True)
class AbilityText:
    """This is an ability in words, as a stat block shows it."""

    name: str
    cost: str
    summary: str
    """This has its main figures on one line."""
    sentences: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        """Returns the cost and all the sentences as one plain text."""
        texts = [_as_sentence(self.cost), *(sentence.text for sentence in self.sentences)]
        return run_together(texts)


def run_together(sentences: Iterable[str]) -> str:
    """Joins sentences, between which Japanese has no space."""
    return ("" if language() == "ja" else " ").join(filter(None, sentences))


def describe_ability(ability: Ability, rules: RuleSet, owner: Token | None = None) -> AbilityText:
    """Words an ability. Where it names a stat that its owner's sheet has, that figure is shown."""
    ability = ability.in_unit(rules.unit)
    terms = Terms(rules, owner, ability)
    if ability.attack_step and not (ability.target or ability.trigger):
        ability = ability.model_copy(update={"target": Targeting()})
    clauses = [*_step_clauses(ability, terms), effects_text(ability.effects, terms)]
    clauses = [clause for clause in clauses if clause]
    if ability.trigger:
        when = trigger_text(ability.trigger, terms)
        led = _("{when}: {clause}").format(when=when, clause=clauses[0]) if clauses else when
        clauses = [led, *clauses[1:]]
    if ability.trigger and ability.trigger.setting == "never":
        clauses.append(_("it is switched off"))
    own_words = "" if ability.text_is_run else ability.text.strip()
    reminders = dict.fromkeys([*_reminders(ability, terms), own_words])
    if not (clauses or any(reminders)):
        if not ability.is_passive:
            reminders = {_("its effect is left to you"): None}
        elif ability.tags:
            tags = listed(roll_tag_name(tag, terms) for tag in ability.tags)
            clauses = [_("counts as: {tags}").format(tags=tags)]
    sentences = (
        *(Sentence(_as_sentence(clause)) for clause in clauses),
        *(Sentence(_as_sentence(text), is_reminder=True) for text in reminders if text),
    )
    return AbilityText(
        ability_name(ability, rules), cost_text(ability, terms), summary_text(ability, terms), sentences
    )


def describe_effects(effects: Sequence[LastingEffect], rules: RuleSet, owner: Token | None = None) -> str:
    """Words the effects of a condition, reminders included."""
    return describe_ability(Ability.model_construct(effects=tuple(effects)), rules, owner).text


def describe_step(step: AbilityStep, rules: RuleSet, owner: Token | None = None) -> str:
    """Words one step, whose distances are in the rule set's unit, as a clause."""
    if isinstance(step, RemindStep):
        return english_or_japanese(step.remind, step.ja)
    return capitalised(steps_text([step], Terms(rules, owner)))


def describe_uses(steps: Sequence[UseStep], rules: RuleSet, owner: Token | None = None) -> str:
    """Names the abilities that some steps use, each with how many times."""
    terms = Terms(rules, owner)
    return capitalised(all_of(used_text(step, terms) for step in steps))


def _as_sentence(clause: str) -> str:
    if not clause or clause.endswith(_SENTENCE_ENDS):
        return capitalised(clause)
    return capitalised(_("{sentence}.").format(sentence=clause))


def _step_clauses(ability: Ability, terms: Terms) -> Iterator[str]:
    """Yields the target, and then the steps."""
    target = ability.target
    if target and is_one_creature(target) and not target.when and ability.runs == "reminder":
        distance = range_text(target, terms)
        yield distance and _("range {distance}").format(distance=distance)
    elif not (_only_uses_others(ability) or (ability.attack_step and is_one_creature(target))):
        yield target_text(target, terms)
    yield from _clauses(ability.do, terms, target)


def _only_uses_others(ability: Ability) -> bool:
    """Tells whether it is like Multiattack, whose targets are those of the abilities that it uses."""
    steps = [step for step in ability.steps if not isinstance(step, ChooseStep | RemindStep)]
    return bool(steps) and all(isinstance(step, UseStep) for step in steps)


def _clauses(steps: Iterable[AbilityStep], terms: Terms, target: Targeting | None) -> Iterator[str]:
    """Yields a clause for each run of short steps, and one or more for each long step."""
    for is_long, run in groupby(steps, key=_is_long):
        if is_long:
            for step in run:
                if terms.open_tags(step.when, step.unless):
                    yield from _long_step(step, terms, target)
        else:
            yield steps_text(list(run), terms, target)


def _is_long(step: AbilityStep) -> bool:
    return isinstance(step, RollStep | ZoneStep | ChooseStep) or (
        isinstance(step, ApplyStep) and bool(step.effects)
    )


def _long_step(step: AbilityStep, terms: Terms, target: Targeting | None) -> Iterator[str]:
    if isinstance(step, AttackStep | CheckStep):
        yield limited(roll_text(step, terms, target), step, terms)
        yield from outcome_texts(step, terms)
    elif isinstance(step, ApplyStep) and (effects := effects_text(step.effects, terms)):
        condition = limited(condition_text(step, terms), step, terms)
        yield _("{when}: {clause}").format(when=condition, clause=effects)
    elif isinstance(step, ChooseStep) and not (
        step.when or step.unless or step.spend or is_short_choice(step)
    ):
        if alike := as_one_with_either_type(step):
            yield from _clauses(alike, terms, target)
        else:
            yield _("choose one")
            for number, choice in enumerate(step.choose, 1):
                yield f"({number}) {capitalised(choice_text(choice, terms, target))}"
    else:
        yield step_text(step, terms, target)


def _reminders(ability: Ability, terms: Terms) -> Iterator[str]:
    yield from _step_reminders(ability.do, terms, "{clause}")
    yield from _effect_reminders(ability.effects, terms)


def _step_reminders(steps: Iterable[AbilityStep], terms: Terms, template: str) -> Iterator[str]:
    """Yields each reminder among the steps, led by the outcome of the nearest roll that it hangs on."""
    for step in steps:
        if isinstance(step, RemindStep):
            text = english_or_japanese(step.remind, step.ja)
            if step.when or step.unless:
                text = only_when(text.rstrip(".。"), step.when, step.unless, terms)
            yield template.format(clause=text)
        elif isinstance(step, RollStep):
            for outcome, branch in zip(outcome_templates(step), branches(step), strict=True):
                yield from _step_reminders(branch, terms, outcome)
        elif isinstance(step, ApplyStep):
            yield from _effect_reminders(step.effects, terms)
            yield from _step_reminders([step.then] if step.then else [], terms, template)
        elif isinstance(step, ZoneStep):
            yield from _effect_reminders(step.effects, terms)
            for trigger in step.triggers:
                yield from _reminders(trigger, terms)
        else:
            for branch in branches(step):
                yield from _step_reminders(branch, terms, template)


def _effect_reminders(effects: Iterable[LastingEffect], terms: Terms) -> Iterator[str]:
    for effect in effects:
        if isinstance(effect, ReminderEffect):
            yield effect_text(effect, terms)
        elif isinstance(effect, GrantEffect):
            yield from _reminders(effect.ability, terms)
