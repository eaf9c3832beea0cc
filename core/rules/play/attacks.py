"""Making an attack."""

from dataclasses import replace

from masume.core.model.fight import QuestionKind
from masume.core.model.map import Cover, Overrule, fresh_ids, in_order
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import Attack, Damage
from masume.core.rules.attack import rule_on
from masume.core.rules.play.budget import is_active, spend
from masume.core.rules.play.damage import deal, offer
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import BOARD_ROLLS, Answer, settle

_VERDICTS = {
    True: Phrase("attack.hits", "{who:token} hits {target:token}"),
    False: Phrase("attack.misses", "{who:token} misses {target:token}"),
    None: Phrase("attack.open", "{who:token} attacks {target:token}"),
}
CRITICAL = Phrase("attack.critical", "{who:token} hits {target:token} critically")
WITH = Phrase("attack.with", "{attack}: {roll:message}")
OVERRULED = Phrase("attack.overrule", "The GM rules on {target:token}, seen from {who:token}: {cover:cover}")


def attack(play: Play, attacker: str, target: str, weapon: Attack, by_hand: bool = False) -> None:
    """It goes ahead even where the ruling bars it: the GM has seen that, and has the last word."""
    engine = play.engine
    spend(
        play, attacker, engine.attack_action if is_active(play.map, play.token(attacker)) else engine.reaction
    )
    play.remove(*(question for question in play.map.questions.values() if question.kind == "miss"))
    question = play.ask("attack", token=target, other=attacker, attack=weapon)
    if weapon.bonus is not None and play.automates("rolls") and not by_hand:
        answer_attack(play, question.id, BOARD_ROLLS)


def answer_attack(play: Play, question_id: str, answer: Answer, by_hand: bool = False) -> None:
    """Also turns a miss into a hit, or a hit that waits for its damage into a miss."""
    question = play.question(question_id)
    if not (question.other and question.token and (weapon := question.attack)):
        return
    attacker, target = play.token(question.other), play.token(question.token)
    ruling = rule_on(play.referee, attacker, replace(target, at=question.at or target.at), weapon)
    result, odds = settle(play, ruling.test, answer), ruling.test.odds
    critical = bool(result.success) and (result.critical or odds.gives("critical"))
    first, *rest = result.details
    details: list[Message] = [WITH(attack=weapon.name, roll=first) if weapon.name else first, *rest]
    details += ruling.sight.reasons if answer.verdict is None else ()
    phrase = CRITICAL if critical else _VERDICTS[result.success]
    play.log(phrase(who=attacker, target=target), *details, figure=result.total)
    shown = first if answer.verdict is None else question.result
    if not result.success:
        kind: QuestionKind = "attack" if result.success is None else "miss"
        play.put(replace(question, kind=kind, result=shown, damage=(), amounts=(), critical=False))
        return
    play.remove(question)
    # Whoever threw the attack at the table throws its damage too.
    thrown = bool(answer.faces) or answer.total is not None
    called_out = answer.verdict is not None and question.kind == "attack" and attacker.side == "party"
    offer(
        play,
        by_hand=by_hand or thrown or called_out,
        result=shown,
        token=target.id,
        other=attacker.id,
        attack=weapon,
        damage=weapon.damage or (Damage(),),
        flat=odds.to_damage,
        critical=critical,
        at=question.at,
    )


def hit_for(play: Play, question_id: str, answer: Answer) -> None:
    """Damage that is called out says that the attack hit."""
    answer_attack(play, question_id, Answer(verdict=True), by_hand=True)
    deal(play, in_order(play.map.questions)[-1].id, answer)


def take_opportunity(play: Play, question_id: str) -> None:
    question = play.question(question_id)
    if question.other:
        spend(play, question.other, play.engine.reaction)
        weapon = question.attack or Attack()
        play.put(replace(question, kind="attack", attack=weapon))
        if weapon.bonus is not None and play.automates("rolls"):
            answer_attack(play, question_id, BOARD_ROLLS)


def overrule_cover(play: Play, viewer: str, target: str, cover: Cover | None) -> None:
    """None gives the ruling back to the board."""
    if earlier := play.map.overrule(viewer, target):
        play.remove(earlier)
    if cover:
        play.put(Overrule(next(fresh_ids("o", play.map.overrules)), viewer, target, cover))
        play.log(OVERRULED(who=play.token(viewer), target=play.token(target), cover=cover))
