"""What a skill or a power adds to rolled damage, or takes off it."""

import unicodedata
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.message import Phrase
from masume.core.rules.play.pools import MOST_HP
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import roll, working

MORE = Phrase("damage.more", "More damage for {who:token}")
LESS = Phrase("damage.less", "Less damage for {who:token}")

_MINUS = ("-", "−", "ー")


def change_damage(play: Play, question_id: str, text: str) -> None:
    """`2d6` or `+3` adds to its first type. `-2d6` takes off, from each type in turn."""
    question, text = play.question(question_id), unicodedata.normalize("NFKC", text).strip()
    less = text.startswith(_MINUS)
    if not (dice := text[less:].removeprefix("+").strip()):
        raise Refusal(_("Type dice or a number, such as +2D6 or -3."))
    rolled = roll(play, [dice])[0]
    change, amounts = max(0, rolled.total) * (-1 if less else 1), []
    for amount in question.amounts:
        amounts.append(min(max(0, amount + change), MOST_HP))
        change = min(0, amount + change)
    play.put(replace(question, amounts=tuple(amounts)))
    hidden = any(play.token(name).hidden for name in (question.token, question.other) if name)
    line = (LESS if less else MORE)(who=play.token(question.token or ""), secret=hidden)
    play.log(line, *[working(rolled)] * bool(rolled.faces), figure=rolled.total)
