"""This module picks out the rolls and choices that wait for one player, under ids that count no others."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.game.action import Action, ActionWithRoll, Player, answer_fields
from masume.core.game.open_questions import OpenQuestion, question_json
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.question_wording import (
    QuestionWording,
    ability_detail,
    initiative_wording,
    option_detail,
    option_label,
    pass_label,
    question_wording,
)
from masume.core.game.player.rights import not_permitted
from masume.core.game.question_actions import Dismiss, closed_question
from masume.core.game.turn_actions import RollInitiative
from masume.core.game.use_actions import AnswerUse, PickChoice, React, UseAbility
from masume.core.i18n import _
from masume.core.model.abilities import Ability, ChooseStep
from masume.core.model.questions import (
    FIRST_PART,
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    UseQuestion,
)
from masume.core.model.tokens import Token
from masume.core.play.abilities import use_name
from masume.core.play.between_turns import offers
from masume.core.play.engine import engine_of
from masume.core.play.initiative_slots import initiative_spec
from masume.core.play.possible_totals import TotalRange
from masume.core.play.prompts import OFFERED
from masume.core.play.rolls import RollAnswer, dice_of, prepare_roll
from masume.core.play.targeting import aim_of, is_on_side
from masume.core.play.upcasting import gains_from_a_higher_slot
from masume.core.play.use_answers import wrong_answer
from masume.core.play.use_steps import plan_use
from masume.core.rules.ability_text import ability_name
from masume.core.rules.referee import Referee
from masume.core.spelling import shortened

PASS = "pass"
"""This is the code of the option that does nothing, which every choice has first."""


@dataclass(frozen=True, kw_only=True)
class PlayerQuestion:
    """A roll or a choice waits for a player. It is a roll if it has a `purpose`."""

    id: str = ""
    token: str
    target: str | None = None
    """This creature, which the player sees, is the other party."""
    purpose: str = ""
    dice: tuple[int, ...] = ()
    """These are the sides of each die to throw. With none, only a total can be given."""
    title: str
    detail: str = ""
    formula: str = ""
    """This says what a total is made of, as in `d20 + 5`."""
    totals: TotalRange | None = None
    """The formula can come to these."""
    can_roll: bool = False
    """The board knows enough to roll for the player."""
    options: Mapping[str, str] = field(default_factory=dict)
    """These are the labels of the options, by their codes."""
    option_details: Mapping[str, str] = field(default_factory=dict)
    """These say what the options cost and do, by the same codes."""
    option_groups: Mapping[str, str] = field(default_factory=dict)
    """Options that differ only in their target have one title here."""
    true_id: str = ""
    """This is the id of the stored question, which is not for the player's eyes."""
    true_roll: ActionWithRoll | None = None
    true_options: Mapping[str, Action] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """Returns the question as `masume play --as` lists it."""
        data = question_json(self.id, self.token, self.purpose, self.dice, self.options, self.target)
        return {**data, "text": "\n".join(filter(None, [self.title, self.detail, self.formula]))}


class PlayerQuestions:
    """This class follows the questions of one player. It never gives one id to two of them."""

    def __init__(self, prefix: str = "q") -> None:
        self._prefix, self._given = prefix, 0
        self._ids: dict[Hashable, str] = {}
        self._passed: set[str] = set()
        """The player has let these go by. Only the GM can close them, so they are merely not listed."""

    def of(self, known: KnownMap) -> list[PlayerQuestion]:
        """Returns the questions that wait for the player, the oldest first."""
        found = [*_initiatives(known), *_stored_questions(known), *_phase_offers(known)]
        self._ids = {key: self._ids.get(key) or self._new_id() for key, _question in found}
        self._passed &= set(self._ids.values())
        named = (replace(question, id=self._ids[key]) for key, question in found)
        return [question for question in named if question.id not in self._passed]

    def _new_id(self) -> str:
        self._given += 1
        return f"{self._prefix}{self._given}"

    def find(self, known: KnownMap, question_id: str) -> PlayerQuestion:
        """Returns the question of this id, or refuses."""
        for question in self.of(known):
            if question.id == question_id:
                return question
        raise closed_question()

    def answer(self, question: PlayerQuestion, roll: RollAnswer, choice: str | None) -> Action | None:
        """Returns the action that gives an answer, or None if the answer leaves the map as it is."""
        if roll.verdict is not None:
            raise not_permitted(_("Only the GM may say whether a roll succeeds."))
        if choice is None:
            if question.true_roll is None:
                raise wrong_answer()
            return question.true_roll.model_copy(update=answer_fields(roll))
        if choice not in question.options:
            raise Refusal(_("“{option}” is not on offer now.").format(option=shortened(choice)), "bad-answer")
        if choice not in question.true_options:
            self._passed.add(question.id)
        return question.true_options.get(choice)

    def awaits_gm(self, known: KnownMap) -> bool:
        """Returns whether a use of the player's, on somebody whom they see, is open and asks them nothing."""
        stored = known.true_referee.map.questions.values()
        uses = (each for each in stored if isinstance(each, UseQuestion) and each.user in known.token_ids)
        is_open = any(not use.missed and {*use.targets} & known.map.tokens.keys() for use in uses)
        return is_open and not self.of(known)


def _initiatives(known: KnownMap) -> Iterator[tuple[Hashable, PlayerQuestion]]:
    referee, fight = known.true_referee, known.true_referee.map.fight
    if not (fight and engine_of(referee.rules).rolls_initiative):
        return
    # A fight that was started in a given order has no initiatives, and needs none.
    if fight.round and all(each.initiative is None for each in (known.map.fight or fight).order):
        return
    for slot in (each for each in fight.order if each.initiative is None):
        roll = RollInitiative(slot=slot.id)
        for token_id in [each for each in slot.tokens if each in known.token_ids][:1]:
            if roll.permits(Player(token_id), referee):
                spec = initiative_spec(referee, referee.map.tokens[token_id]).as_rolled(referee)
                dice = () if spec.bonus is None else dice_of(referee, prepare_roll(referee, spec))
                wording = initiative_wording(known, token_id, spec, dice)
                yield ("initiative", slot.id), _worded(token_id, wording, "initiative", dice, roll)


def _phase_offers(known: KnownMap) -> Iterator[tuple[Hashable, PlayerQuestion]]:
    """Yields a choice among the abilities that a token has for the set-up or the clean-up of a round."""
    fight = known.map.fight
    if not (fight and fight.phase):
        return
    for offer in (each for each in offers(known.referee) if each.token.id in known.token_ids):
        uses = [each for ability in offer.abilities for each in _aimed_uses(known, offer.token, ability)]
        details = {use_name(each): ability_detail(known, offer.token.id, each) for each in offer.abilities}
        names = {use_name(each): ability_name(each, known.referee.rules) for each in offer.abilities}
        phase = known.referee.rules.term(fight.phase)
        question = PlayerQuestion(
            token=offer.token.id,
            title=_("{name}: {what}").format(name=offer.token.label, what=phase),
            options={PASS: _("Let it go by"), **{code: label for code, label, _use in uses}},
            option_details={code: details[use.ability] for code, _label, use in uses},
            option_groups={code: names[use.ability] for code, _label, use in uses if use.targets},
            true_options={code: use for code, _label, use in uses},
        )
        if uses:
            yield (fight.round, fight.phase, offer.token.id), question


def _aimed_uses(known: KnownMap, user: Token, ability: Ability) -> Iterator[tuple[str, str, UseAbility]]:
    """Returns the code, the label and the action of each use of an ability on one creature, or on none."""
    referee, name = known.referee, use_name(ability)
    aim, label = aim_of(referee, user, ability), ability_name(ability, referee.rules)
    ways = [(f"use:{name}", label, UseAbility(token=user.id, ability=name))]
    if aim.kind != "none":
        others = sorted(known.map.tokens.values(), key=lambda each: (referee.apart(user, each), each.at))
        ways = [
            (
                f"use:{name}:{other.id}",
                _("{ability} on {name}").format(ability=label, name=other.label),
                UseAbility(token=user.id, ability=name, targets=(other.id,)),
            )
            for other in others
            if is_on_side(user, other, aim.side) and not other.health.dead
        ]
    return (way for way in ways if way[2].permits(Player(user.id), referee))


def _worded(
    token_id: str, wording: QuestionWording, purpose: str, dice: tuple[int, ...], roll: ActionWithRoll | None
) -> PlayerQuestion:
    return PlayerQuestion(
        token=token_id,
        purpose=purpose if roll else "",
        dice=dice if roll else (),
        title=wording.title,
        detail=wording.detail,
        formula=wording.formula,
        totals=wording.totals if roll else None,
        can_roll=bool(roll and dice) and wording.has_bonus,
        true_roll=roll,
    )


def _stored_questions(known: KnownMap) -> Iterator[tuple[Hashable, PlayerQuestion]]:
    """Yields each question with a key that lasts as long as it asks the player the same thing."""
    referee, keys = known.true_referee, set[Hashable]()
    for shown in known.true_questions:
        stored = referee.map.questions[shown.stored]
        for player in map(Player, known.token_ids):
            roll = shown.roll if shown.roll and shown.roll.permits(player, referee) else None
            options = {
                code: action
                for code, action in shown.options.items()
                if action.permits(player, referee) and _is_worth_asking(referee, stored, action)
            }
            key = (player.token_id, shown.id) if roll else (player.token_id, stored.id, *options)
            if not (roll or options) or key in keys:
                continue
            keys.add(key)
            others = [each for each in _others(shown, stored, player.token_id) if each != player.token_id]
            seen = [each for each in dict.fromkeys(others) if each in known.map.tokens]
            if others and not seen and _would_betray(known, stored, player.token_id):
                continue
            if _is_damage_to_the_unseen(known, stored, roll):
                continue
            target = seen[0] if len(seen) == 1 else None
            wording = question_wording(known, player.token_id, stored, shown, roll, target)
            labels = {code: option_label(known, stored, action) for code, action in options.items()}
            if not roll:
                labels = {PASS: pass_label(stored, player.token_id), **labels}
            details = {
                code: option_detail(known, player.token_id, stored, each) for code, each in options.items()
            }
            question = _worded(player.token_id, wording, shown.purpose, shown.dice, roll)
            yield (
                key,
                replace(
                    question,
                    target=target,
                    options=labels,
                    option_details=details,
                    true_id=stored.id,
                    true_options=options,
                ),
            )


def _is_worth_asking(referee: Referee, stored: Question, action: Action) -> bool:
    """A miss goes away by itself, a first choice came with its use, and a higher slot may add nothing."""
    if not isinstance(stored, UseQuestion):
        return True
    if isinstance(action, React) and action.level:
        return gains_from_a_higher_slot(action.offered(referee).ability)
    if isinstance(action, PickChoice) and not stored.ability.trigger:
        places = [index for index, step in enumerate(stored.ability.do) if isinstance(step, ChooseStep)]
        return not places or action.key != f"{FIRST_PART}:{places[0]}"
    return not isinstance(action, Dismiss)


def _others(shown: OpenQuestion, stored: Question, token_id: str) -> list[str]:
    """Returns whom the token acts on in a question, or else who acts on it."""
    named: list[str | None]
    match stored:
        case UseQuestion() | AreaQuestion() if shown.purpose == "attack" and shown.token == token_id:
            named = [shown.target]
        case UseQuestion():
            named = [*stored.targets] if stored.user == token_id else [stored.user]
        case AreaQuestion():
            caught = (each.token for each in stored.targets)
            named = [*caught] if stored.attacker == token_id else [stored.attacker]
        case CheckQuestion() if stored.rolls[0].token != token_id:
            named = [stored.rolls[0].token]
        case CheckQuestion():
            named = [*stored.aimed, stored.token, stored.other]
        case OpportunityQuestion() | DamageQuestion():
            named = [stored.target]
        case _:
            named = [stored.other]
    return list(filter(None, named))


def _is_damage_to_the_unseen(known: KnownMap, stored: Question, roll: ActionWithRoll | None) -> bool:
    """Returns whether a roll is for an area's damage, which so far only unseen creatures are to take."""
    if not (isinstance(stored, UseQuestion) and isinstance(roll, AnswerUse) and stored.area):
        return False
    plans = (plan for plan in plan_use(known.true_referee, stored) if roll.roll in plan.amounts)
    return any(plan.damage and plan.damage.keys().isdisjoint(known.map.tokens) for plan in plans)


def _would_betray(known: KnownMap, stored: Question, token_id: str) -> bool:
    """Returns whether a question that concerns only unseen creatures would be the one sign of them."""
    match stored:
        case UseQuestion() if stored.user != token_id:
            return not any(each in known.map.tokens for each in stored.targets)
        case UseQuestion():
            return stored.area is not None and token_id not in stored.targets
        case AreaQuestion():
            return stored.attacker == token_id and all(each.token != token_id for each in stored.targets)
        case CheckQuestion():
            return (
                stored.area is not None and stored.rolls[0].token == token_id and token_id not in stored.aimed
            )
        case PromptQuestion():
            return stored.cause == OFFERED and stored.title.args.get("damage") is None
    return False
