"""This module tells, while an area is aimed, which allies its user will leave out."""

from collections.abc import Sequence

from masume.core.model.abilities import Ability, AlterStep
from masume.core.model.message import Message
from masume.core.model.tokens import Token
from masume.core.play.abilities import ability_tags, naming, usual_level
from masume.core.play.ability_triggers import triggered
from masume.core.play.formulas import Formulas
from masume.core.play.possible_totals import range_of_amount
from masume.core.play.use_card import SPARED
from masume.core.rules.referee import Referee


def spared_allies(
    referee: Referee, user: Token, ability: Ability, level: int | None, reached: Sequence[Token]
) -> dict[str, Message]:
    """Returns the allies whom a trait of the user's, such as Sculpt Spells, will leave out, and says so."""
    allies = [each.id for each in reached if each.id != user.id and each.side == user.side]
    level = level or usual_level(referee, user, ability)
    spared: dict[str, Message] = {}
    for found in triggered(referee, "declared", user.id, allies[0], ability_tags(ability)) if allies else ():
        trait = found.ability
        if found.token.id == user.id and trait.trigger and trait.trigger.setting == "always":
            formulas = Formulas(referee, user, trait, spell_level=level)
            for step in (each for each in trait.do if isinstance(each, AlterStep) and each.alter == "spare"):
                most = range_of_amount([formulas.amount(str(step.plus or 1), step.scale)]) or (1, 1)
                spared |= dict.fromkeys(allies[: most[0]], SPARED(**naming(trait)))
    return spared
