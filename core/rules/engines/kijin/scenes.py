"""The next scene, and the end of the scenario."""

from collections.abc import Container, Iterator

from masume.core.i18n import _
from masume.core.model.fight import Question
from masume.core.model.map import in_order
from masume.core.model.message import Phrase
from masume.core.model.tokens import Token
from masume.core.rules.deeds import Deed
from masume.core.rules.play.conditions import remove_condition
from masume.core.rules.play.endings import end_fight
from masume.core.rules.play.figures import set_figure
from masume.core.rules.play.health import set_hp
from masume.core.rules.play.prompts import choice, prompt, tick
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

KEEP = Phrase("scene.keep", "Next scene")
WHICH = Phrase(
    "scene.which", "Ailments end, and the down are left with 1 Life and 1 Mana. Pick any that are to stay."
)
NEXT = Phrase("scene.next", "A new scene begins")
ENDS = Phrase("scene.ends", "The scenario ends")


def _ailments(referee: Referee) -> list[tuple[Token, str]]:
    rules, living = referee.rules.conditions, (t for t in in_order(referee.map.tokens) if not t.health.dead)
    return [
        (t, name)
        for t in living
        for name in referee.status(t).conditions
        if name in rules and "ailment" in rules[name].tags
    ]


def _key(token: Token, name: str) -> str:
    return f"{token.id}:{name}"


def change_scene(play: Play, kept: Container[str] = ()) -> None:
    """One who was down comes round with 1 Life and 1 Mana."""
    if play.map.fight:
        end_fight(play)
    play.log(NEXT())
    play.remove(*(each for each in play.map.questions.values() if each.kind in ("attack", "check", "miss")))
    for token, name in _ailments(play.referee):
        if _key(token, name) in kept:
            continue
        for condition in (each for each in token.conditions if each.name == name):
            remove_condition(play, token.id, condition)
        if play.referee.rules.conditions[name].gives("no-turn"):
            if "mp" in token.stats:
                set_figure(play, token.id, "mp", 1)
            if token.health.hp is not None:
                set_hp(play, token.id, 1)
    for token in in_order(play.map.tokens):
        play.befall(token.id, "scene")


def _beaten(referee: Referee) -> tuple[str, ...]:
    rules, enemies = (
        referee.rules.conditions,
        (each for each in _ailments(referee) if each[0].side == "enemy"),
    )
    return tuple(sorted(_key(token, name) for token, name in enemies if rules[name].gives("no-turn")))


def _next_scene(play: Play) -> None:
    """Beaten enemies are picked to stay down, until the GM says otherwise."""
    if _ailments(play.referee):
        prompt(play, "scene", None, KEEP(), WHICH(), picked=_beaten(play.referee))
    else:
        change_scene(play)


def end_scenario(play: Play) -> None:
    """Potential returns to 1. The demon degree stays, and beaten enemies stay down."""
    change_scene(play, _beaten(play.referee))
    play.log(ENDS())
    for token in in_order(play.map.tokens):
        if play.referee.rules.figure(token, "potential") is not None:
            set_figure(play, token.id, "potential", 1)


def choices(referee: Referee, question: Question) -> Iterator[Deed]:
    if question.cause == "scene":
        yield choice(question, _("Change the scene"), lambda play: change_scene(play, question.picked))
        for token, name in _ailments(referee):
            label = _("{name}: {what}").format(name=token.label, what=referee.rules.term(name))
            yield tick(question, _key(token, name), label)


def deeds() -> Iterator[Deed]:
    yield Deed(_("Next scene"), _next_scene)
    yield Deed(_("End the scenario"), end_scenario)
