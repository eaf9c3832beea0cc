"""A total that the dice cannot give stands, since the table may know of a bonus. The GM is told of it."""

from masume.core.game.action import Action, ActionWithRoll
from masume.core.game.area_actions import AnswerArea
from masume.core.game.question_actions import AnswerCheck, AnswerSave, ApplyDamage, QuestionAction, RollDamage
from masume.core.game.use_actions import AnswerUse
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import AreaQuestion, CheckQuestion, DamageQuestion, SaveQuestion, UseQuestion
from masume.core.play.areas import area_spec
from masume.core.play.damage_ruling import extra_damage
from masume.core.play.possible_totals import TotalRange, range_of_damage, range_of_roll
from masume.core.play.rolls import prepare_roll
from masume.core.play.saves import save_spec
from masume.core.play.use_plan import PartPlan, WantedAmount
from masume.core.play.use_rolls import full_spec
from masume.core.play.use_steps import plan_use
from masume.core.rules.factors import RollSpec
from masume.core.rules.referee import Referee

UNLIKELY = Phrase(
    "roll.unlikely", "{total} is taken, but that roll can only come to between {least} and {most}"
)


def doubt_about(referee: Referee, action: Action) -> Message | None:
    """Returns what is odd about the total of an answer that is about to be submitted, if anything is."""
    if (
        not (isinstance(action, ActionWithRoll) and isinstance(action, QuestionAction))
        or action.total is None
    ):
        return None
    found = _possible_totals(referee, action)
    if found is None:
        return None
    # Damage may be typed with a minus.
    total = action.total if found[0] < 0 else abs(action.total)
    return None if found[0] <= total <= found[1] else UNLIKELY(total=total, least=found[0], most=found[1])


def _possible_totals(referee: Referee, action: QuestionAction) -> TotalRange | None:
    question = referee.map.questions.get(action.question)
    match action, question:
        case AnswerCheck(), CheckQuestion() if action.roll < len(question.rolls):
            return range_of_roll(referee, question.rolls[action.roll])
        case AnswerSave(), SaveQuestion():
            return _of_spec(referee, save_spec(referee, question))
        case AnswerArea(), AreaQuestion() if action.token in referee.map.tokens:
            return _of_spec(referee, area_spec(referee, question, referee.map.tokens[action.token]))
        case RollDamage() | ApplyDamage(), DamageQuestion() | AreaQuestion():
            is_critical = isinstance(question, DamageQuestion) and question.critical
            doubled = is_critical and referee.rules.critical == "double-dice"
            return range_of_damage((part.dice for part in question.damage), doubled)
        case AnswerUse(), UseQuestion():
            for plan in plan_use(referee, question):
                if wanted := plan.rolls.get(action.roll):
                    return _of_spec(referee, full_spec(plan, wanted))
                if amount := plan.amounts.get(action.roll):
                    return _of_amount(plan, amount)
    return None


def _of_spec(referee: Referee, spec: RollSpec) -> TotalRange | None:
    return range_of_roll(referee, prepare_roll(referee, spec.as_rolled(referee)))


def _of_amount(plan: PartPlan, amount: WantedAmount) -> TotalRange | None:
    """The total of a hit holds the flat bonuses that its user's player adds."""
    hits = (each for each in plan.damage.values() if each.is_hit and each.shares[0][0].key == amount.key)
    hit = next(hits, None)
    extras = extra_damage(plan.referee, plan.user, hit.target, hit.tags) if hit else []
    bonuses = [each.part.dice for each in extras if each.is_in_called_total]
    return range_of_damage([*(part.dice for part in amount.parts), *bonuses], amount.doubled)
