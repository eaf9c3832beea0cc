"""This module holds the five special checks, who may not try them again, and what items fetch."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from masume.core.engines.two_d6 import TwoD6
from masume.core.engines.two_d6.items import change_item
from masume.core.engines.two_d6.skills import is_skill
from masume.core.i18n import _
from masume.core.model.abilities import Ability, AttackStep, DamageStep
from masume.core.model.features import Feature
from masume.core.model.map import in_order
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import CheckQuestion, PromptQuestion
from masume.core.model.sheet import Belonging
from masume.core.model.tokens import Token
from masume.core.placement.positions import (
    Position,
    as_told,
    position_of,
)
from masume.core.play.action_option import ActionOption
from masume.core.play.attack_ruling import UNTARGETABLE
from masume.core.play.context import ActionContext
from masume.core.play.counters import gain, use_up
from masume.core.play.prompts import TEXT, choice, prompt, remind
from masume.core.rules.ability_text import describe_ability
from masume.core.rules.action_economy import objection
from masume.core.rules.engagements import engagement_of
from masume.core.rules.referee import Referee

NO_SKILL = Phrase("explore.no-skill", "It lacks the Find Trap skill")
TRIED = Phrase("explore.tried", "It has had its one try")
TOO_FAR = Phrase("explore.too-far", "It is not engaged with the item")
FINDS = Phrase("explore.finds", "{who:token} finds any trap here")
TRAP_AT = Phrase("explore.trap-at", "There is one at {at:square}. {text}")
NO_TRAP = Phrase("explore.no-trap", "The map has no secret trap beside it.")
DISARMS = Phrase("explore.disarms", "{who:token} disarms the trap")
SPRUNG = Phrase("explore.sprung", "{who:token} sets the trap off")
IDENTIFIED = Phrase("explore.identified", "{who:token} is identified")
LEVEL = Phrase("explore.level", "Level {level}")
ELEMENT = Phrase("explore.element", "Element: {element}")
SKILL = Phrase("explore.skill", "{name}: {text}")
APPRAISED = Phrase("explore.appraised", "{name} is appraised")
SELLS = Phrase("explore.sells", "{who:token} sells {name} for {price} G")
PAYS = Phrase("explore.pays", "{who:token} pays {price} G to have {name} appraised")

MAJOR = ("major",)
_PLACE = 1
"""A place is the square where the searcher stands, and those this near to it."""
_LEVELS_A_SQUARE = 2


def _places_tried(token: Token) -> Iterator[Position]:
    for entry in token.tried:
        check, *at = entry.split(":")
        if (
            check == "find-trap"
            and len(at) in (2, 3)
            and all(part.isdecimal() and len(part) < 9 for part in at)
        ):
            yield Position(int(at[0]), int(at[1]), int(at[2]) if at[2:] else 0)


def _traps_by(referee: Referee, token: Token) -> list[Feature]:
    if token.elevation > _PLACE * _LEVELS_A_SQUARE:
        return []
    near = token.footprint.grown(_PLACE)
    return [
        f
        for f in in_order(referee.map_index.on(token.floor).map.features)
        if (f.prop == "trap" or (f.secret and f.prop == "trapdoor")) and near.overlaps(f.footprint)
    ]


def _option(
    engine: TwoD6,
    referee: Referee,
    token: Token,
    label: str,
    check: str,
    ability: str,
    against: Message | None = None,
    **fields: Any,
) -> ActionOption:
    """In combat each takes a major action, but for sensing danger."""
    spends = () if check == "sense-danger" else MAJOR
    run = partial(
        engine.check,
        token_id=token.id,
        ability=ability,
        cause=check,
        spends=spends,
        against=against,
        **fields,
    )
    key = ":".join([check, *(fields[name] for name in ("other", "subject") if name in fields)])
    return ActionOption(
        key,
        label,
        run,
        referee.rules.term("checks"),
        against or objection(referee, token, spends),
        player=token.id,
    )


def check_options(engine: TwoD6, referee: Referee, token: Token) -> Iterator[ActionOption]:
    rules, option = referee.rules, partial(_option, engine, referee, token)
    skilled = any("find-trap" in ability.tags for ability in token.abilities)
    tried = any(
        at.floor == token.floor and token.footprint.grown(_PLACE).holds(at.at) for at in _places_tried(token)
    )
    yield option(
        rules.term("find-trap"),
        "find-trap",
        "perception",
        TRIED() if tried else None if skilled else NO_SKILL(),
        at=token.at,
        floor=token.floor,
    )
    yield option(rules.term("disarm-trap"), "disarm-trap", "dexterity")
    yield option(rules.term("sense-danger"), "sense-danger", "perception")
    for other in in_order(referee.map.tokens):
        if (
            other.is_hostile_to(token)
            and token.side == "party"
            and not (other.identified or other.hidden or other.health.dead)
        ):
            yield replace(_identifying(engine, referee, token, other), within=rules.term("identify"))
    yield from _appraisals(engine, referee, token, token)


def _appraisals(engine: TwoD6, referee: Referee, token: Token, holder: Token) -> Iterator[ActionOption]:
    """Another's item can be appraised only if it is too big to hold, and then from its engagement."""
    engaged = any(member.id == holder.id for member in engagement_of(referee, token))
    for item in holder.items:
        if "unappraised" in item.tags and (holder is token or "too-big" in item.tags):
            against = TRIED() if f"appraise:{item.name}" in token.tried else None if engaged else TOO_FAR()
            label = _("Appraise {name}").format(name=item.name)
            yield _option(
                engine,
                referee,
                token,
                label,
                "appraise",
                "intelligence",
                against,
                other=holder.id,
                subject=item.name,
            )


def _identifying(engine: TwoD6, referee: Referee, token: Token, target: Token) -> ActionOption:
    hiding = referee.status(target).having("untargetable")
    unseen = UNTARGETABLE(who=target, condition=hiding[0].name) if hiding else None
    against = TRIED() if f"identify:{target.id}" in token.tried else unseen
    label = _("Identify {name}").format(name=target.label)
    return _option(engine, referee, token, label, "identify", "intelligence", against, other=target.id)


def options_toward(engine: TwoD6, referee: Referee, token: Token, target: Token) -> Iterator[ActionOption]:
    if target.side != token.side:
        yield _identifying(engine, referee, token, target)
    yield from _appraisals(engine, referee, token, target)


def _note_try(context: ActionContext, token_id: str, entry: str) -> None:
    context.change(token_id, tried=tuple(dict.fromkeys((*context.token(token_id).tried, entry))))


def _appraise(context: ActionContext, holder: str, item: Belonging) -> None:
    change_item(
        context, holder, item, replace(item, tags=tuple(tag for tag in item.tags if tag != "unappraised"))
    )
    context.log(APPRAISED(name=item.name), *([TEXT(text=item.text)] if item.text else []))


def _is_special(ability: Ability) -> bool:
    """Every ability is special but a weapon's attack that only deals damage."""
    is_plain = all(isinstance(step, AttackStep | DamageStep) for step in ability.steps)
    return is_skill(ability) or not (ability.attack_step and is_plain)


def _identify(context: ActionContext, token_id: str) -> None:
    enemy = context.change(token_id, identified=True)
    facts = [LEVEL(level=enemy.stats["level"])] if "level" in enemy.stats else []
    if enemy.element:
        facts.append(ELEMENT(element=enemy.element))
    for ability in filter(_is_special, enemy.abilities):
        words = describe_ability(ability, context.referee.rules, enemy)
        text = " ".join(sentence.text for sentence in words.sentences)
        facts.append(SKILL(name=words.name, text=text) if text else TEXT(text=words.name))
    context.log(IDENTIFIED(who=enemy), *facts)
    remind(context, enemy, IDENTIFIED(who=enemy), *facts)


def after_check(context: ActionContext, question: CheckQuestion, success: bool) -> None:
    token = context.token(question.token)
    traps = _traps_by(context.referee, token)
    match question.cause, success:
        case "find-trap", True:
            found = [TRAP_AT(at=trap.at, text=trap.text) for trap in traps if trap.secret]
            prompt(context, "trap" if found else "reminder", token, FINDS(who=token), *found or [NO_TRAP()])
        case "disarm-trap", True if traps:
            prompt(context, "disarmed", token, DISARMS(who=token))
        case "find-trap", False:
            place = Position(*question.at, question.floor) if question.at else position_of(token)
            _note_try(context, token.id, ":".join(map(str, ("find-trap", *as_told(place, 0)))))
        case "disarm-trap", False:
            context.log(SPRUNG(who=token))
            remind(context, token, SPRUNG(who=token), *(TEXT(text=trap.text) for trap in traps))
        case "identify", _ if question.other:
            _note_try(context, token.id, f"identify:{question.other}")
            if success:
                _identify(context, question.other)
        case "appraise", _ if question.other:
            _note_try(context, token.id, f"appraise:{question.subject}")
            items = context.token(question.other).items
            unappraised = [
                each for each in items if each.name == question.subject and "unappraised" in each.tags
            ]
            if success and unappraised:
                _appraise(context, question.other, unappraised[0])


def hints(referee: Referee, check: CheckQuestion) -> Iterator[Message]:
    """Returns what the GM needs in order to set the difficulty."""
    token, other = (referee.map.tokens.get(token_id or "") for token_id in (check.token, check.other))
    if check.cause in ("find-trap", "disarm-trap") and token:
        yield from (TRAP_AT(at=trap.at, text=trap.text) for trap in _traps_by(referee, token))
    elif check.cause == "identify" and other and "level" in other.stats:
        yield LEVEL(level=other.stats["level"])


def choices(referee: Referee, question: PromptQuestion) -> Iterator[ActionOption]:
    if question.cause not in ("trap", "disarmed") or not question.token:
        return
    traps = _traps_by(referee, referee.map.tokens[question.token])
    if traps and question.cause == "trap":
        shown = [replace(trap, secret=False) for trap in traps]
        yield choice(question, "show-trap", _("Show it to the players"), lambda context: context.put(*shown))
    elif sprung := [trap for trap in traps if trap.prop == "trap"]:
        yield choice(
            question, "remove-trap", _("Take it off the map"), lambda context: context.remove(*sprung)
        )


def sale_price(item: Belonging) -> int:
    return item.price // (4 if "unappraised" in item.tags else 2)


def appraisal_fee(item: Belonging) -> int:
    return item.price // 4


def _sell(context: ActionContext, token_id: str, item: Belonging) -> None:
    context.log(SELLS(who=context.token(token_id), name=item.name, price=sale_price(item)))
    change_item(context, token_id, item, replace(item, count=item.count - 1))
    if "gold" in context.token(token_id).stats:
        gain(context, token_id, "gold", sale_price(item))


def _pay_for_appraisal(context: ActionContext, token_id: str, item: Belonging) -> None:
    context.log(PAYS(who=context.token(token_id), name=item.name, price=appraisal_fee(item)))
    use_up(context, token_id, "gold", appraisal_fee(item))
    _appraise(context, token_id, item)


def trade_options(referee: Referee, token: Token) -> Iterator[ActionOption]:
    group, trade = referee.rules.term("items"), _("At a shop")
    for item in (item for item in token.items if item.price):
        if "unappraised" in item.tags:
            label = _("Have {name} appraised for {price} G").format(name=item.name, price=appraisal_fee(item))
            yield ActionOption(
                f"pay-for-appraisal:{item.name}",
                label,
                partial(_pay_for_appraisal, token_id=token.id, item=item),
                group,
                within=trade,
            )
        label = _("Sell {name} for {price} G").format(name=item.name, price=sale_price(item))
        yield ActionOption(
            f"sell:{item.name}", label, partial(_sell, token_id=token.id, item=item), group, within=trade
        )
