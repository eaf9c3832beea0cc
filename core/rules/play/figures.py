"""The figures that play spends and gains: MP, Fate, money and the like."""

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.message import Message, Phrase
from masume.core.rules.play.conditions import GAINS, LOSES
from masume.core.rules.play.state import Play

CHANGES = Phrase("figure.changes", "{who:token}: {name:term} {change:signed}, now {value}")

_MOST = 10**9


def set_figure(play: Play, name: str, key: str, value: int, *why: Message) -> None:
    """A condition that follows from the figure is logged as it comes or goes."""
    token, value = play.token(name), max(-_MOST, min(value, _MOST))
    if change := value - (play.referee.rules.figure(token, key) or 0):
        play.log(CHANGES(who=token, name=key, change=change, value=value, secret=token.side != "party"), *why)
    before = play.referee.status(token).conditions
    play.put(token := token.with_figures({key: value}))
    after = play.referee.status(token).conditions
    for phrase, these, those in ((GAINS, after, before), (LOSES, before, after)):
        for condition in (each for each in these if each not in those):
            play.log(phrase(who=token, condition=condition))
    play.engine.after_figure(play, name, key)


def gain(play: Play, name: str, key: str, amount: int, *why: Message) -> None:
    set_figure(play, name, key, (play.referee.rules.figure(play.token(name), key) or 0) + amount, *why)


def use_up(play: Play, name: str, key: str, amount: int, *why: Message) -> None:
    """Nothing is counted where the sheet lacks the figure: the player keeps track of that."""
    token, rules = play.token(name), play.referee.rules
    if amount and (held := rules.figure(token, key)) is not None:
        if held < amount:
            text = _("{name} has {held} {figure}, and that takes {amount}.")
            raise Refusal(text.format(name=token.label, held=held, figure=rules.term(key), amount=amount))
        set_figure(play, name, key, held - amount, *why)
