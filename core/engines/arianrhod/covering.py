"""A character who has not yet acted may take the damage that is due to another in its engagement."""

from collections.abc import Iterator
from functools import partial

from masume.core.i18n import N_, _
from masume.core.model.message import Phrase
from masume.core.model.questions import AreaQuestion, AreaTarget, UseQuestion
from masume.core.model.tokens import Token
from masume.core.play.action_option import ActionOption
from masume.core.play.areas import due_from_area, is_decided, spare
from masume.core.play.context import ActionContext
from masume.core.play.health import hurt
from masume.core.play.use_records import redirect
from masume.core.play.use_steps import plan_use
from masume.core.rules.engagements import engagement_of
from masume.core.rules.referee import Referee

COVERS = Phrase("engagement.covers", "{who:token} covers for {other:token}")
_WHAT_IT_DOES = N_("Takes the damage in the other’s place")


def _has_acted(referee: Referee, token: Token) -> bool:
    place = referee.map.fight and referee.map.fight.slot_of(token.id)
    return bool(place and (place.acted or (place.begun and token.spent.actions)))


def _coverers(referee: Referee, token_id: str, attacker: str | None) -> Iterator[Token]:
    target, *others = engagement_of(referee, referee.map.tokens[token_id])
    for other in others:
        willing = other.side == target.side and other.id != attacker and not other.hidden
        if willing and referee.status(other).can_act and not _has_acted(referee, other):
            yield other


def in_a_use(referee: Referee, use: UseQuestion) -> Iterator[ActionOption]:
    """One who covers and is hit as well takes both, but it covers for only one other."""
    plans = [] if use.forced else plan_use(referee, use)
    struck = list(dict.fromkeys(each for plan in plans for each in plan.damage if each != use.user))
    for target in (referee.map.tokens[each] for each in struck if each not in use.covered):
        for other in _coverers(referee, target.id, use.user):
            if other.id in use.covered.values():
                continue
            cover = partial(redirect, use_id=use.id, target_id=target.id, coverer_id=other.id)
            if len(struck) == 1:
                label, group = _("{name} covers").format(name=other.label), ""
            else:
                label = _("{name} covers for {other}").format(name=other.label, other=target.label)
                group = _("Covering")
            yield ActionOption(
                f"cover:{other.id}:{target.id}",
                label,
                cover,
                group,
                tooltip=_(_WHAT_IT_DOES),
                player=other.id,
            )


def _cover_in_an_area(context: ActionContext, question_id: str, token_id: str, covered: str) -> None:
    """It takes the other's damage now, and its own with the rest if the area hit it too."""
    question = context.question(question_id, AreaQuestion)
    context.log(COVERS(who=context.token(token_id), other=context.token(covered)))
    spare(context, question_id, covered, True)
    amount, reasons = due_from_area(context.referee, question, AreaTarget(token_id, saved=False))
    hurt(context, token_id, amount, *reasons, hit=question.damage_to(token_id))


def in_a_drawn_area(referee: Referee, question: AreaQuestion) -> Iterator[ActionOption]:
    for each in question.targets if question.amounts else ():
        if is_decided(question, each) and not (each.spared or each.saved):
            covered = referee.map.tokens[each.token]
            for other in _coverers(referee, each.token, question.attacker):
                cover = partial(
                    _cover_in_an_area, question_id=question.id, token_id=other.id, covered=covered.id
                )
                label = _("{name} covers for {other}").format(name=other.label, other=covered.label)
                yield ActionOption(
                    f"cover:{other.id}:{covered.id}",
                    label,
                    cover,
                    _("Covering"),
                    tooltip=_(_WHAT_IT_DOES),
                    player=other.id,
                )
