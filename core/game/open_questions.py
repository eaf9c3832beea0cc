"""Presents every stored question as rolls and choices, and takes the `answer` to one of them.

A script needs to know only these two kinds. Each answer stands for the action that the window's card submits.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from pydantic import model_validator

from masume.core.errors import Refusal
from masume.core.formats.part import Id
from masume.core.game.action import (
    Action,
    ActionWithRoll,
    ActionWithVerdict,
    Player,
    answer_fields,
    several_answers,
)
from masume.core.game.area_actions import AnswerArea, ApplyArea
from masume.core.game.attack_actions import TakeOption
from masume.core.game.question_actions import (
    AnswerCheck,
    AnswerSave,
    ApplyDamage,
    BuyDie,
    DecideCheck,
    Dismiss,
    GiveNumber,
    KeepDie,
    RollAgain,
    RollDamage,
    TakeOpportunity,
    closed_question,
)
from masume.core.game.use_actions import (
    AdjustDamage,
    AnswerUse,
    ApplyUse,
    DeclineReactions,
    DropTarget,
    PickChoice,
    React,
)
from masume.core.i18n import _
from masume.core.model.abilities import Choice
from masume.core.model.map import Map, in_order
from masume.core.model.questions import (
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    SaveQuestion,
    UseQuestion,
)
from masume.core.play import areas, checks, saves
from masume.core.play.abilities import use_name
from masume.core.play.action_option import ForQuestion
from masume.core.play.context import ActionContext
from masume.core.play.damage import can_roll
from masume.core.play.opportunity import opportunity_weapons
from masume.core.play.options import options_in
from masume.core.play.questions import is_open
from masume.core.play.rolls import dice_of, prepare_roll, read_roll, sides_of
from masume.core.play.use_answers import wrong_answer
from masume.core.play.use_card import CardRoll, UseCard, use_card
from masume.core.play.uses import reactions_to
from masume.core.rules.narrator import Narrator
from masume.core.rules.referee import Referee
from masume.core.spelling import shortened


@dataclass(frozen=True, kw_only=True)
class OpenQuestion:
    """One roll or one choice is waiting. It is a roll if it has a `purpose`."""

    id: str
    """This is the stored question's id, with a suffix where that one shows as several."""
    token: str | None
    """This token rolls, or is the one that the choice is about."""
    target: str | None = None
    purpose: str = ""
    dice: tuple[int, ...] = ()
    """These are the sides of each die to throw. With none, only a total can be given."""
    roll: ActionWithRoll | None = None
    """This action takes the faces or the total."""
    verdicts: Mapping[bool, Action] = field(default_factory=dict)
    options: Mapping[str, Action] = field(default_factory=dict)
    """The first option of a choice is what Enter does in the window. A roll may have options too."""
    text: str = ""
    stored: str = ""
    """This is the id of the stored question that it shows."""

    def to_json(self) -> dict[str, Any]:
        """Returns the question as `masume play` lists it."""
        data = question_json(self.id, self.token, self.purpose, self.dice, self.options, self.target)
        if self.text:
            data["text"] = self.text
        return data


def question_json(
    question_id: str,
    token: str | None,
    purpose: str | None,
    dice: Iterable[int],
    options: Collection[str],
    target: str | None,
) -> dict[str, Any]:
    """Returns the keys that `masume play` lists for a question, both to the GM and to a player."""
    data: dict[str, Any] = {"id": question_id, "token": token, "kind": "choice"}
    if purpose:
        data |= {"kind": "roll", "purpose": purpose, "dice": list(dice)}
    if options:
        data["options"] = list(options)
    if target:
        data["target"] = target
    return data


def open_questions(referee: Referee) -> list[OpenQuestion]:
    """Returns every roll and choice that is waiting, the oldest first."""
    stored = (question for question in in_order(referee.map.questions) if is_open(referee, question))
    return [replace(shown, stored=each.id) for each in stored for shown in _shown_as(referee, each)]


def _shown_as(referee: Referee, question: Question) -> list[OpenQuestion]:
    match question:
        case OpportunityQuestion():
            return [_opportunity(referee, question)]
        case UseQuestion():
            return _use(referee, question)
        case DamageQuestion():
            return [_damage(referee, question)]
        case SaveQuestion():
            return [_save(referee, question)]
        case AreaQuestion():
            return list(_area_rolls(referee, question)) or [_area_choice(referee, question)]
        case CheckQuestion():
            return list(_check_rolls(referee, question)) or [_check_choice(referee, question)]
        case PromptQuestion():
            return [_prompt(referee, question)]


def _verdicts(action: ActionWithVerdict) -> dict[bool, Action]:
    return {verdict: action.model_copy(update={"verdict": verdict}) for verdict in (True, False)}


def _rule_set_options(referee: Referee, question: Question) -> dict[str, Action]:
    scope = ForQuestion(question)
    return {option.key: TakeOption.of(scope, option) for option in options_in(referee, scope)}


def _opportunity(referee: Referee, question: OpportunityQuestion) -> OpenQuestion:
    options: dict[str, Action] = {"pass": Dismiss(question=question.id)}
    for index, weapon in enumerate(opportunity_weapons(referee, referee.map.tokens[question.attacker])):
        take = TakeOpportunity(question=question.id, weapon=index)
        options.setdefault(f"attack:{weapon.name}" if weapon.name else "attack", take)
    return OpenQuestion(id=question.id, token=question.attacker, target=question.target, options=options)


def _use(referee: Referee, use: UseQuestion) -> list[OpenQuestion]:
    """Returns a use's reactions, then its rolls or, once those are all made, the choice to apply it."""
    if reactions_to(referee, use):
        return []
    card = use_card(referee, use)
    prefix = f"{use.id}.{use.revision}" if use.revision else use.id
    reactions = list(_use_reactions(card, prefix))
    if card.check:
        return reactions
    return [*reactions, *(list(_use_rolls(referee, card, prefix)) or [_use_choice(referee, card, prefix)])]


def _use_reactions(card: UseCard, prefix: str) -> Iterator[OpenQuestion]:
    """Yields a choice for each token that could react. Its id changes whenever an offer has been answered."""
    use = card.question
    for token_id in dict.fromkeys(offer.token for offer in card.offers):
        options: dict[str, Action] = {"pass": DeclineReactions(question=use.id, token=token_id)}
        offers = [offer for offer in card.offers if offer.token == token_id]
        for offer in offers:
            name = f"use:{use_name(offer.ability)}"
            name = f"use:{offer.key.partition(':')[2]}" if name in options else name
            options[name] = React(question=use.id, offer=offer.key)
            for level in offer.levels[1:]:
                options[f"{name}:{level}"] = React(question=use.id, offer=offer.key, level=level)
        question_id = f"{prefix}.react:{token_id}:{len(use.answered)}"
        yield OpenQuestion(id=question_id, token=token_id, target=offers[0].other, options=options)


def _choice_code(choice: Choice) -> str:
    """Returns what a nameless choice goes by: the name in its first step, as `prone`, `push` or `Longbow`."""
    first = choice.do[0] if choice.do else None
    names = (getattr(first, key, "") for key in ("apply", "use", "move", "check", "remove"))
    name = next(filter(None, names), "")
    return name if isinstance(name, str) else name[0]


def _use_picks(card: UseCard) -> dict[str, Action]:
    options: dict[str, Action] = {}
    for choice in (each for part in card.parts for each in part.choices):
        for index, option in enumerate(choice.options):
            name = f"choose:{option.name or _choice_code(option) or index}"
            if index != choice.picked:
                pick = PickChoice(question=card.question.id, key=choice.key, index=index)
                options[f"{name}:{choice.key}" if name in options else name] = pick
    return options


def _use_rolls(referee: Referee, card: UseCard, prefix: str) -> Iterator[OpenQuestion]:
    use, picks = card.question, _use_picks(card)
    for part in (each for each in card.parts if not each.is_blocked):
        rolls = [roll for target in part.targets for roll in target.rolls if roll.waiting]
        yield from (_use_roll(use, roll, prefix, picks) for roll in rolls)
        struck = [target.token for target in part.targets if not target.dropped]
        for amount in (each for each in part.amounts if each.waiting):
            yield OpenQuestion(
                id=f"{prefix}.{amount.key}",
                token=amount.token,
                target=struck[0] if len(struck) == 1 else None,
                purpose=amount.purpose,
                dice=amount.dice,
                roll=AnswerUse(question=use.id, roll=amount.key),
                options={
                    **_use_flips(card),
                    **picks,
                    **_rule_set_options(referee, use),
                    "dismiss": Dismiss(question=use.id),
                },
            )


def _use_roll(use: UseQuestion, roll: CardRoll, prefix: str, picks: dict[str, Action]) -> OpenQuestion:
    answer = AnswerUse(question=use.id, roll=roll.key)
    verdicts = _verdicts(answer)
    options = {"success": verdicts[True], "failure": verdicts[False]}
    if roll.purpose == "attack":
        critical = AnswerUse(question=use.id, roll=roll.key, verdict=True, critical=True)
        options = {"hit": verdicts[True], "critical": critical, "miss": verdicts[False]}
    about: dict[str, Any] = {"token": roll.token, "verdicts": verdicts}
    about["target"] = roll.target if roll.target != roll.token else None
    if roll.working:
        return OpenQuestion(**about, id=f"{prefix}.{roll.key}.verdict", options=options)
    return OpenQuestion(
        **about,
        id=f"{prefix}.{roll.key}",
        purpose=roll.purpose,
        dice=roll.dice,
        roll=answer,
        options=picks if roll.dice else options | picks,
    )


def _use_flips(card: UseCard) -> dict[str, Action]:
    """Returns an option that flips each verdict. Where a use has several, the option names its roll."""
    options: dict[str, Action] = {}
    judged = [roll for roll in card.rolls if roll.verdict is not None]
    for roll in judged:
        words = ("hit", "miss") if roll.purpose == "attack" else ("success", "failure")
        name = words[bool(roll.verdict)]
        is_alone = sum((each.purpose == "attack") == (roll.purpose == "attack") for each in judged) == 1
        flip = AnswerUse(question=card.question.id, roll=roll.key, verdict=not roll.verdict)
        options[name if is_alone else f"{name}:{roll.key}"] = flip
    return options


def _use_choice(referee: Referee, card: UseCard, prefix: str) -> OpenQuestion:
    use = card.question
    is_one_miss = card.is_empty and [roll.purpose for roll in card.rolls] == ["attack"]
    options: dict[str, Action] = {"miss" if is_one_miss else "apply": ApplyUse(question=use.id)}
    targets = [target for part in card.parts for target in part.targets]
    if any(target.damage is not None for target in targets):
        options["half"] = AdjustDamage(question=use.id, half=True)
    options |= {name: flip for name, flip in _use_flips(card).items() if name not in options}
    for target in targets if len(targets) > 1 else ():
        if target.token in (*use.targets, *use.aimed.values()):
            drop = DropTarget(question=use.id, token=target.token, dropped=not target.dropped)
            options.setdefault(f"{'restore' if target.dropped else 'drop'}:{target.token}", drop)
    options |= _use_picks(card) | _rule_set_options(referee, use)
    options["dismiss"] = Dismiss(question=use.id)
    struck = {target.token for target in targets}
    target_id = next(iter(struck)) if len(struck) == 1 else None
    only_roll = AnswerUse(question=use.id, roll=card.rolls[0].key) if len(card.rolls) == 1 else None
    verdicts = _verdicts(only_roll) if only_roll else {}
    narrator = Narrator(referee.map)
    text = "\n".join(narrator.say(note) for part in card.parts for note in part.reminders)
    question_id = f"{prefix}.apply:{len(use.rolls) + len(use.amounts)}"
    return OpenQuestion(
        id=question_id, token=use.user, target=target_id, options=options, verdicts=verdicts, text=text
    )


def _damage_roll(referee: Referee, question: DamageQuestion | AreaQuestion) -> tuple[int, ...] | None:
    """Returns the dice that the damage waits for, or None if its amount needs nothing from the table."""
    if question.amounts:
        return None
    is_critical = isinstance(question, DamageQuestion) and question.critical
    critical = referee.rules.critical if is_critical else "nothing"
    notations = [part.dice for part in question.damage]
    sides = sides_of(referee, notations, critical == "double-dice") if can_roll(question) else None
    if sides is None:
        return ()
    return sides if sides and critical != "maximum" else None


def _damage(referee: Referee, question: DamageQuestion) -> OpenQuestion:
    options = _rule_set_options(referee, question)
    options["dismiss"] = Dismiss(question=question.id)
    sides = _damage_roll(referee, question)
    if sides is not None:
        return OpenQuestion(
            id=question.id,
            token=question.attacker or question.target,
            target=question.target,
            purpose="damage",
            dice=sides,
            roll=RollDamage(question=question.id),
            options=options,
        )
    apply, half = ApplyDamage(question=question.id), ApplyDamage(question=question.id, half=True)
    options = {"apply": apply, "half": half, **options}
    return OpenQuestion(id=f"{question.id}.apply", token=question.target, options=options)


def _save(referee: Referee, question: SaveQuestion) -> OpenQuestion:
    answer = AnswerSave(question=question.id)
    verdicts = _verdicts(answer)
    if question.result:
        options = {"success": verdicts[True], "failure": verdicts[False]}
        return OpenQuestion(id=question.id, token=question.token, verdicts=verdicts, options=options)
    return OpenQuestion(
        id=question.id,
        token=question.token,
        purpose="check" if saves.is_check(referee, question) else "save",
        dice=dice_of(referee, prepare_roll(referee, saves.save_spec(referee, question))),
        roll=answer,
        verdicts=verdicts,
    )


def _area_rolls(referee: Referee, question: AreaQuestion) -> Iterator[OpenQuestion]:
    """Yields what an area still needs. Each id names what is rolled, since the GM can change that."""
    has_damage = any(part.dice or part.type for part in question.damage)
    sides = _damage_roll(referee, question) if has_damage else None
    if sides is not None:
        notation = "+".join(part.dice for part in question.damage)
        yield OpenQuestion(
            id=f"{question.id}.damage:{notation}",
            token=question.attacker,
            purpose="damage",
            dice=sides,
            roll=RollDamage(question=question.id),
        )
    covers = areas.covers(referee, question)
    for target in question.targets:
        if areas.is_decided(question, target):
            continue
        answer = AnswerArea(question=question.id, token=target.token)
        question_id, verdicts = f"{question.id}.{question.ability}:{target.token}", _verdicts(answer)
        if target.total is not None:
            options = {"success": verdicts[True], "failure": verdicts[False]}
            yield OpenQuestion(
                id=f"{question_id}.verdict", token=target.token, verdicts=verdicts, options=options
            )
            continue
        token = referee.map.tokens[target.token]
        spec = areas.area_spec(referee, question, token, covers.get(token.id, "none")).as_rolled(referee)
        yield OpenQuestion(
            id=question_id,
            token=question.attacker if question.attack else token.id,
            target=token.id if question.attack else None,
            purpose="attack" if question.attack else "save",
            # Faces decide nothing without the bonus, so then the total is asked for.
            dice=() if spec.bonus is None else dice_of(referee, prepare_roll(referee, spec)),
            roll=answer,
            verdicts=verdicts,
        )


def _area_choice(referee: Referee, question: AreaQuestion) -> OpenQuestion:
    options: dict[str, Action] = {"apply": ApplyArea(question=question.id)}
    options |= _rule_set_options(referee, question)
    options["dismiss"] = Dismiss(question=question.id)
    return OpenQuestion(id=f"{question.id}.apply", token=question.attacker, options=options)


def _check_verdicts(question: CheckQuestion) -> dict[bool, Action]:
    if checks.is_against_each(question):
        return {}
    return {verdict: DecideCheck(question=question.id, verdict=verdict) for verdict in (True, False)}


def _check_rolls(referee: Referee, question: CheckQuestion) -> Iterator[OpenQuestion]:
    """Yields each roll that is not made, or whose total only its player knows."""
    is_decided = checks.verdict(referee, question) is not None and not checks.is_against_each(question)
    for index, roll in enumerate(question.rolls):
        if is_decided or read_roll(referee, roll).total is not None:
            continue
        options = _rule_set_options(referee, question)
        if checks.may_buy(referee, roll):
            options = {"buy-die": BuyDie(question=question.id, roll=index), **options}
        acts = index == 0 and question.cause != checks.REACTIONS
        attacks_someone = acts and question.attack is not None
        yield OpenQuestion(
            id=f"{question.id}.{index}.total" if roll.made else f"{question.id}.{index}",
            token=roll.token,
            target=question.token if attacks_someone and not checks.is_against_each(question) else None,
            purpose="attack" if attacks_someone else "check",
            dice=() if roll.made else dice_of(referee, roll),
            roll=AnswerCheck(question=question.id, roll=index),
            verdicts=_check_verdicts(question) if acts else {},
            options=options,
        )


def _check_choice(referee: Referee, question: CheckQuestion) -> OpenQuestion:
    options: dict[str, Action] = {}
    if checks.verdict(referee, question) is not None:
        options["accept"] = DecideCheck(question=question.id)
    verdicts = _check_verdicts(question)
    if verdicts:
        options |= {"success": verdicts[True], "failure": verdicts[False]}
    for index, roll in enumerate(question.rolls):
        if checks.spendable(referee, roll.token):
            options[f"roll-again:{index}"] = RollAgain(question=question.id, roll=index)
        for die in range(len(roll.faces)):
            if roll.kept and die not in roll.kept:
                options[f"keep:{index}:{die}"] = KeepDie(question=question.id, roll=index, die=die)
    options |= _rule_set_options(referee, question)
    token_id = question.rolls[0].token
    return OpenQuestion(id=f"{question.id}.decide", token=token_id, verdicts=verdicts, options=options)


def _prompt(referee: Referee, question: PromptQuestion) -> OpenQuestion:
    narrator, scope = Narrator(referee.map), ForQuestion(question)
    text = "\n".join(narrator.say(message) for message in (question.title, *question.notes))
    # A switch, or an option in a menu, is never what Enter does.
    options: dict[str, Action] = {
        option.key: TakeOption.of(scope, option)
        for option in options_in(referee, scope)
        if option.ticked is None and not option.group
    }
    options["dismiss"] = Dismiss(question=question.id)
    options |= _rule_set_options(referee, question)
    about: dict[str, Any] = {"id": question.id, "options": options, "text": text}
    if question.number is not None:
        sides = sides_of(referee, [question.number]) if question.number else None
        roll = GiveNumber(question=question.id)
        return OpenQuestion(
            **about, token=question.token, purpose=question.cause or "number", dice=sides or (), roll=roll
        )
    return OpenQuestion(**about, token=question.token)


class AnswerQuestion(ActionWithVerdict):
    """Answers one of the open rolls or choices. A roll that is given nothing is made by the board."""

    do: Literal["answer"] = "answer"
    question: Id
    choice: str | None = None

    @model_validator(mode="after")
    def _choice_alone(self) -> Self:
        if self.choice is not None and (self.roll_answer.by_hand or self.verdict is not None):
            raise several_answers()
        return self

    def label(self, map_: Map) -> str:
        return self.question

    def ruled_label(self, referee: Referee) -> str:
        return self._action(referee).ruled_label(referee)

    def question_id(self, referee: Referee) -> str | None:
        return self._action(referee).question_id(referee)

    def starts_use(self, referee: Referee) -> bool:
        return self._action(referee).starts_use(referee)

    def permits(self, player: Player, referee: Referee) -> bool:
        return self._action(referee).permits(player, referee)

    def run(self, context: ActionContext) -> None:
        self._action(context.referee).run(context)

    def _action(self, referee: Referee) -> Action:
        asked = next((each for each in open_questions(referee) if each.id == self.question), None)
        if asked is None:
            raise closed_question()
        if self.choice is not None:
            if self.choice not in asked.options:
                text = _("“{option}” is not on offer now.")
                raise Refusal(text.format(option=shortened(self.choice)), "bad-answer")
            return asked.options[self.choice]
        if self.verdict is not None:
            if self.verdict not in asked.verdicts:
                raise wrong_answer()
            action = asked.verdicts[self.verdict]
            if self.critical and not isinstance(action, AnswerUse):
                raise wrong_answer()
            return action.model_copy(update={"critical": True}) if self.critical else action
        if asked.roll is None:
            raise wrong_answer()
        return asked.roll.model_copy(update=answer_fields(self.roll_answer))
