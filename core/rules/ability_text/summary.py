"""This module words the main figures of an ability in one short line, as a button shows them."""

from collections.abc import Iterator, Sequence

from masume.core.i18n import _
from masume.core.model.abilities import (
    Ability,
    AbilityStep,
    AlterStep,
    ApplyStep,
    AttackStep,
    BecomeStep,
    CheckStep,
    ChooseStep,
    DamageStep,
    GainStep,
    HealStep,
    MoveStep,
    SaveStep,
    UseStep,
    ZoneStep,
)
from masume.core.rules.ability_text.steps import (
    attack_bonus,
    effects_text,
    is_short_choice,
    step_text,
    used_text,
)
from masume.core.rules.ability_text.targets import shape_text
from masume.core.rules.ability_text.terms import Terms, capitalised, english_or_japanese, listed

_MOST_PARTS = 4


def summary_text(ability: Ability, terms: Terms) -> str:
    parts = [shape_text(ability.target, terms) if ability.target else "", *_parts(ability.do, terms)]
    shown = [part for part in dict.fromkeys(parts) if part][:_MOST_PARTS]
    return capitalised(listed(shown) or effects_text(ability.effects[:1], terms))


def _parts(steps: Sequence[AbilityStep], terms: Terms) -> Iterator[str]:
    """Yields the figures of the steps that always run, and of what their user hopes will follow."""
    for step in steps:
        if step.when:
            continue
        match step:
            case AttackStep():
                yield attack_bonus(step, terms)
                yield from _parts(step.hit, terms)
            case SaveStep():
                dc = terms.figure(step.dc)
                yield f"{terms.stat_name(step.save)} {dc if dc.isdecimal() else ''}".strip()
                yield from _parts(step.fail, terms)
            case CheckStep():
                yield terms.stat_name(step.check)
                yield from _parts(step.pass_, terms)
            case DamageStep():
                yield f"{terms.figure(step.damage)} {terms.word(step.type)}".strip()
            case HealStep() | AlterStep():
                yield step_text(
                    step.model_copy(update={"scale": None, "unless": frozenset(), "spend": {}}), terms
                )
            case ApplyStep():
                yield terms.condition(step.apply, step.name_ja)
            case ZoneStep():
                yield _("lasting area")
                for trigger in step.triggers[:1]:
                    yield from _parts(trigger.do, terms)
            case UseStep():
                yield used_text(step, terms)
            case ChooseStep():
                names = [english_or_japanese(choice.name, choice.name_ja) for choice in step.choose]
                yield from (
                    [" / ".join(names)]
                    if all(names) and not is_short_choice(step)
                    else _parts(step.choose[0].do, terms)
                )
            case MoveStep() | BecomeStep() | GainStep():
                yield step_text(step.model_copy(update={"on": "target"}), terms)
