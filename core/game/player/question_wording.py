"""This module words a question for the player whom it waits for: with no DC, and no figure of an enemy's."""

from typing import NamedTuple

from masume.core.game.action import Action, ActionWithRoll
from masume.core.game.attack_actions import TakeOption
from masume.core.game.open_questions import OpenQuestion
from masume.core.game.player.amount_wording import amount_wording
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.reaction_wording import area_lines, prompt_line, roll_line, use_lines
from masume.core.game.question_actions import AnswerCheck, BuyDie, KeepDie, RollAgain, TakeOpportunity
from masume.core.game.use_actions import AnswerUse, PickChoice, React
from masume.core.i18n import _, pgettext
from masume.core.model.abilities import Ability
from masume.core.model.questions import (
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    Roll,
    SaveQuestion,
    UseQuestion,
)
from masume.core.play import areas, checks, saves
from masume.core.play.abilities import abilities_of, named
from masume.core.play.engine import engine_of
from masume.core.play.formulas import Formulas
from masume.core.play.opportunity import opportunity_weapons
from masume.core.play.possible_totals import TotalRange, range_of_amount, range_of_damage, range_of_roll
from masume.core.play.prompts import OFFERED
from masume.core.play.recharge import RECHARGE
from masume.core.play.rolls import prepare_roll, read_roll
from masume.core.play.stat_block import ability_entry
from masume.core.play.use_card import ATTACK, CHECK, SAVE, use_card
from masume.core.play.use_rolls import full_spec, stat_rolled
from masume.core.play.use_steps import plan_use
from masume.core.play.wording import choice_name, condition_name, damage_text
from masume.core.rules.ability_text import ability_name
from masume.core.rules.factors import RollSpec
from masume.core.rules.secret_conditions import is_secret


class QuestionWording(NamedTuple):
    """These are the words of a question."""

    title: str
    detail: str = ""
    formula: str = ""
    has_bonus: bool = True
    """What is added to the dice is known."""
    totals: TotalRange | None = None
    """The formula can come to these."""


def initiative_wording(
    known: KnownMap, token_id: str, spec: RollSpec, dice: tuple[int, ...]
) -> QuestionWording:
    return _titled(known, token_id, _of_roll(known, _("Initiative"), "", spec, dice))


def question_wording(
    known: KnownMap,
    token_id: str,
    stored: Question,
    shown: OpenQuestion,
    roll: ActionWithRoll | None,
    other_id: str | None,
) -> QuestionWording:
    """Words a question for a token's player. `other_id` is the other party, if the player sees it."""
    other = known.map.tokens[other_id].label if other_id else ""
    match stored:
        case PromptQuestion():
            is_theirs = stored.title.audience == "all" or stored.cause in (OFFERED, RECHARGE)
            title = known.say(stored.title) if is_theirs else ""
            detail = prompt_line(known, stored) if stored.cause == OFFERED else ""
            formula = stored.number or ""
            title = title or _titled(known, token_id, QuestionWording(_("Roll"))).title
            return QuestionWording(title, detail, formula, totals=range_of_amount([formula]))
        case OpportunityQuestion():
            wording = QuestionWording(_("Opportunity attack"), _against(other))
        case UseQuestion():
            wording = _of_use(known, token_id, stored, shown, roll, other)
        case CheckQuestion():
            wording = _of_check(known, token_id, stored, roll, other)
        case SaveQuestion():
            spec = saves.save_spec(known.true_referee, stored)
            wording = _of_roll(known, _save_title(known, stored), _to_end(known, stored), spec, shown.dice)
        case AreaQuestion() if roll and shown.purpose != "damage":
            caught = known.true_referee.map.tokens[shown.target or token_id]
            spec = areas.area_spec(known.true_referee, stored, caught)
            title = known.say(ATTACK() if stored.attack else SAVE(stat=stored.ability))
            wording = _of_roll(known, title, _against(other), spec, shown.dice)
        case AreaQuestion() if not roll:
            wording = _of_reaction(known, *(list(area_lines(known, stored)) or [_against(other)]))
        case AreaQuestion() | DamageQuestion():
            wording = _of_damage(known, stored, other) if roll else _of_reaction(known, _against(other))
    return _titled(known, token_id, wording)


def _titled(known: KnownMap, token_id: str, wording: QuestionWording) -> QuestionWording:
    name = known.map.tokens[token_id].label
    return wording._replace(title=_("{name}: {what}").format(name=name, what=wording.title))


def _of_reaction(known: KnownMap, *lines: str) -> QuestionWording:
    """In a game of six-sided dice, a reaction is the roll that opposes another."""
    title = _("Act on this?") if known.referee.rules.checks else _("Reaction")
    return QuestionWording(title, "\n".join(filter(None, lines)))


def _against(other: str) -> str:
    return _("Against {name}").format(name=other) if other else ""


def _name(known: KnownMap, ability: Ability) -> str:
    return ability_name(ability, known.referee.rules) if ability.name else known.say(ATTACK())


def _roll_formula(count: int, sides: int, roll: Roll) -> str:
    """Spells what a total is made of. The board adds the flat modifiers of the moment to it."""
    added = [*([str(roll.bonus)] if roll.bonus else []), *roll.added_dice]
    terms = (f"{'−' if text.startswith('-') else '+'} {text.lstrip('+-')}" for text in added)
    return " ".join([f"{count}d{sides}", *terms])


def _of_roll(
    known: KnownMap, title: str, detail: str, spec: RollSpec, dice: tuple[int, ...]
) -> QuestionWording:
    referee, formula = known.true_referee, ""
    spec = spec.as_rolled(referee)
    roll, edge = prepare_roll(referee, spec), "normal" if referee.rules.checks else spec.odds.roll
    if dice and edge == "normal":
        formula = _roll_formula(roll.dice, dice[0], roll)
    elif dice:
        text = _("{roll}, with advantage") if edge == "advantage" else _("{roll}, with disadvantage")
        formula = text.format(roll=_roll_formula(1, dice[0], roll))
    totals = range_of_roll(referee, roll) if dice else None
    return QuestionWording(title, detail, formula, spec.bonus is not None, totals)


def _of_damage(known: KnownMap, stored: AreaQuestion | DamageQuestion, other: str) -> QuestionWording:
    rules = known.referee.rules
    doubled = isinstance(stored, DamageQuestion) and stored.critical and rules.critical == "double-dice"
    formula = damage_text(stored.damage, rules)
    formula = _("{roll}, with twice the dice").format(roll=formula) if doubled else formula
    totals = range_of_damage((part.dice for part in stored.damage), doubled)
    return QuestionWording(_("Damage roll"), _against(other), formula, totals=totals)


def _of_use(
    known: KnownMap,
    token_id: str,
    use: UseQuestion,
    shown: OpenQuestion,
    roll: ActionWithRoll | None,
    other: str,
) -> QuestionWording:
    referee = known.true_referee
    key = roll.roll if isinstance(roll, AnswerUse) else ""
    plans = [plan for plan in plan_use(referee, use) if plan.rolls or plan.amounts or plan.is_blocked]
    for number, plan in enumerate(plans, 1):
        aimed = [known.map.tokens[each] for each in plan.part.targets if each in known.map.tokens]
        is_one_of_several = use.user == token_id and len(plans) > 1 and not plan.part.area
        detail = _use_detail(
            known,
            token_id,
            use,
            plan.part.ability,
            aimed[0].label if is_one_of_several and len(aimed) == 1 else other,
        )
        if is_one_of_several:
            detail = _("{what} ({number} of {count})").format(what=detail, number=number, count=len(plans))
        if amount := plan.amounts.get(key):
            title = _("Damage roll") if amount.purpose == "damage" else known.say(amount.label)
            words = amount_wording(known, plan, amount)
            detail = " · ".join(filter(None, [detail, words.source]))
            return QuestionWording(title, detail, words.formula, totals=words.totals)
        if wanted := plan.rolls.get(key):
            stat = "" if wanted.attack else stat_rolled(plan, wanted)
            label = ATTACK() if wanted.attack else (SAVE if wanted.purpose == "save" else CHECK)(stat=stat)
            return _of_roll(known, known.say(label), detail, full_spec(plan, wanted), shown.dice)
    ability = _use_detail(known, token_id, use, use.ability, "")
    return _of_reaction(known, ability, *use_lines(known, token_id, use))


def _use_detail(known: KnownMap, token_id: str, use: UseQuestion, ability: Ability, other: str) -> str:
    """Only the abilities of the player's own side are named."""
    user = known.map.tokens.get(use.user)
    if use.user == token_id:
        name = _name(known, ability)
        return _("{ability} on {name}").format(ability=name, name=other) if other else name
    if user and user.side == known.map.tokens[token_id].side:
        return _("{name}: {what}").format(name=user.label, what=_name(known, ability))
    return _against(other)


def _of_check(
    known: KnownMap, token_id: str, check: CheckQuestion, answer: ActionWithRoll | None, other: str
) -> QuestionWording:
    referee = known.true_referee
    own = next((each for each in check.rolls if each.token == token_id), None)
    own = check.rolls[answer.roll] if isinstance(answer, AnswerCheck) else own
    if own is None:
        return _of_reaction(known, _against(other))
    # The totals of an attack are said aloud, and a player spends points to beat them.
    made = (each for each in check.rolls if check.attack and each.made and each.token in known.map.tokens)
    opposed = [each for each in made if each is not own and check.rolls[0] in (own, each)]
    against = "\n".join(roll_line(known, each) for each in opposed) or _against(other)
    title = known.say(CHECK(stat=own.ability)) if own.ability else _("Roll")
    if answer:
        formula = _roll_formula(own.dice + own.bought, engine_of(referee.rules).die_sides, own)
        return QuestionWording(title, against, formula, own.bonus is not None, range_of_roll(referee, own))
    result = known.say(checks.in_words(read_roll(referee, own))) if own.made else ""
    return QuestionWording(title, "\n".join(filter(None, [against, result])))


def _save_title(known: KnownMap, save: SaveQuestion) -> str:
    if save.kind == "death-save":
        return _("Death save")
    if save.kind == "concentration":
        return _("Keep concentration")
    if not save.ability:
        return _("Saving throw")
    return known.say((CHECK if saves.is_check(known.true_referee, save) else SAVE)(stat=save.ability))


def _to_end(known: KnownMap, save: SaveQuestion) -> str:
    rules = known.referee.rules
    if save.condition is None or is_secret(save.condition, rules):
        return ""
    return _("To shake off: {condition}").format(condition=condition_name(save.condition, rules))


def pass_label(stored: Question, token_id: str) -> str:
    """Returns the words on the button that does nothing."""
    has_rolled = isinstance(stored, CheckQuestion) and any(each.token == token_id for each in stored.rolls)
    return _("Keep this roll") if has_rolled else _("Let it go by")


def option_detail(known: KnownMap, token_id: str, stored: Question, action: Action) -> str:
    """Returns the cost and the main figures of the ability that an option uses, if it uses one."""
    referee = known.true_referee
    match action, stored:
        case TakeOption(), PromptQuestion() if stored.cause == OFFERED:
            offered = named(abilities_of(known.referee, known.map.tokens[token_id]), stored.subject)
            return ability_detail(known, token_id, offered[0]) if offered else ""
        case TakeOption(), _:
            return action.option(referee).tooltip
        case TakeOpportunity(), OpportunityQuestion():
            weapon = opportunity_weapons(referee, referee.map.tokens[stored.attacker])[action.weapon]
            return ability_entry(known.referee, known.map.tokens[token_id], weapon).text.summary
        case React(), UseQuestion():
            ability = action.offered(referee).ability
            if action.level:
                grown = Formulas(known.referee, known.map.tokens[token_id], ability, action.level).fixed(
                    ability
                )
                ability = grown.model_copy(update={"spend": {**ability.spend, "slot": action.level}})
            return ability_detail(known, token_id, ability)
    return ""


def ability_detail(known: KnownMap, token_id: str, ability: Ability) -> str:
    """Returns the cost and the main figures of an ability, or all its text if it has no such figures."""
    words = ability_entry(known.referee, known.map.tokens[token_id], ability).text
    if words.summary in ("", words.name):
        return words.text
    return " · ".join(filter(None, [words.cost, words.summary]))


def option_label(known: KnownMap, stored: Question, action: Action) -> str:
    """Returns the words on the button of an option that the player may take."""
    referee, rules = known.true_referee, known.true_referee.rules
    match action, stored:
        case TakeOption(), _:
            return action.option(referee).label
        case TakeOpportunity(), OpportunityQuestion():
            return _name(
                known, opportunity_weapons(referee, referee.map.tokens[stored.attacker])[action.weapon]
            )
        case React(), UseQuestion():
            offer = action.offered(referee)
            name = _name(known, offer.ability)
            if action.level:
                name = _("{ability}, level {level}").format(ability=name, level=action.level)
            return (
                _("{name} ({about})").format(name=name, about=known.say(offer.note)) if offer.note else name
            )
        case PickChoice(), UseQuestion():
            choices = (each for part in use_card(referee, stored).parts for each in part.choices)
            picked = next(each for each in choices if each.key == action.key).options[action.index]
            return choice_name(picked, rules, known.map.tokens[stored.user])
        case BuyDie() | RollAgain(), _:
            text = (
                _("Add a die, for 1 {points}")
                if isinstance(action, BuyDie)
                else _("Roll again, for 1 {points}")
            )
            return text.format(points=action.label(referee.map))
        case KeepDie(), CheckQuestion():
            return pgettext("die", "Keep the {face}").format(face=stored.rolls[action.roll].faces[action.die])
    return _("Let it go by")
