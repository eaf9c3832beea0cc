"""Actions that take one of the options that a rule set offers, or overrule cover."""

from typing import Annotated, Literal

from masume.core.formats.part import Id, Slug
from masume.core.game.action import Action, Player, find_token
from masume.core.game.question_actions import find_question
from masume.core.i18n import _
from masume.core.model.map import Cover, Map
from masume.core.play import attacks
from masume.core.play.action_option import (
    ActionOption,
    ForQuestion,
    ForTable,
    ForToken,
    OptionScope,
    TowardTarget,
)
from masume.core.play.context import ActionContext
from masume.core.play.options import find_option
from masume.core.rules.referee import Referee


class TakeOption(Action):
    """Takes an option that the rule set offers now, by its key.

    The option is a `question`'s, a `token`'s own, a token's toward a `target`, or else the whole table's.
    """

    do: Literal["option"] = "option"
    key: str
    token: Id | None = None
    target: Id | None = None
    question: Id | None = None

    @classmethod
    def of(cls, scope: OptionScope, option: ActionOption) -> "TakeOption":
        """Returns the action that takes an option which was listed for this scope."""
        match scope:
            case ForQuestion(question):
                return cls(key=option.key, question=question.id)
            case TowardTarget(token, target):
                return cls(key=option.key, token=token.id, target=target.id)
            case ForToken(token):
                return cls(key=option.key, token=token.id)
            case ForTable():
                return cls(key=option.key)

    def label(self, map_: Map) -> str:
        return self.key

    def question_id(self, referee: Referee) -> str | None:
        return self.question

    def ruled_label(self, referee: Referee) -> str:
        return self.option(referee).label

    def permits(self, player: Player, referee: Referee) -> bool:
        option = self.option(referee)
        if option.player != player.token_id or option.objection:
            return False
        return self.question is not None or player.may_act(referee.map, player.token_id)

    def run(self, context: ActionContext) -> None:
        self.option(context.referee).run(context)

    def option(self, referee: Referee) -> ActionOption:
        """Returns the option, or refuses if it is not on offer."""
        return find_option(referee, self._scope(referee.map), self.key)

    def _scope(self, map_: Map) -> OptionScope:
        if self.question is not None:
            return ForQuestion(find_question(map_, self.question))
        if self.token is None:
            return ForTable()
        if self.target is None:
            return ForToken(find_token(map_, self.token))
        return TowardTarget(find_token(map_, self.token), find_token(map_, self.target))


class OverruleCover(Action):
    """Gives the GM's word on a target's cover from a token. With no cover, the board rules on it again."""

    do: Literal["overrule-cover"] = "overrule-cover"
    token: Id
    target: Id
    cover: Annotated[Cover, Slug] | None = None

    def label(self, map_: Map) -> str:
        return _("Overrule cover")

    def run(self, context: ActionContext) -> None:
        viewer, target = context.token(self.token), context.token(self.target)
        attacks.overrule_cover(context, viewer.id, target.id, self.cover)
