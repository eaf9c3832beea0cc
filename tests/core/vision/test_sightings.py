"""What the document makes of the walks and the log lines that a step hands over."""

from dataclasses import replace

import pytest

from masume.core.editing.document import Document
from masume.core.model.features import Feature
from masume.core.model.map import Map, Options
from masume.core.model.message import LogEntry, Message
from masume.core.model.sheet import Condition
from masume.core.model.step_result import LoggedLine, StepResult, Walk
from masume.core.model.tokens import Glow, Token
from masume.core.placement.step_reasons import VOID
from masume.core.rules.narrator import Narrator
from masume.core.vision.party_vision import PartyVision
from support.sketch import wall

IN_VIEW, BEHIND = (2, 0), (8, 0)
ABOUT_THE_ORC = Message("move.moves", {"who": {"id": "orc", "name": "Orc"}, "to": [1, 1]})


def hall(orc_at):
    map_ = replace(Map.blank(10, 1), options=Options(fog="sight"))
    hero, orc = Token("hero", (0, 0), side="party"), Token("orc", orc_at, side="enemy")
    return Document(map_.put(hero, orc, wall("w", (5, 0), (5, 1))))


def with_orc(map_, at, **fields):
    return map_.put(replace(map_.tokens["orc"], at=at, **fields))


@pytest.mark.parametrize(("ends", "then", "audience"), [(IN_VIEW, BEHIND, "gm"), (BEHIND, IN_VIEW, "all")])
def test_a_line_is_judged_on_the_map_at_which_it_was_written(ends, then, audience):
    document = hall(ends)
    map_ = document.map.put(LogEntry("1", ABOUT_THE_ORC, (ABOUT_THE_ORC,)))
    document.do("Play", lambda old: StepResult(map_, lines=(LoggedLine(with_orc(old, then), "1"),)))
    entry = document.map.log["1"]
    assert (entry.message.audience, entry.details[0].audience) == (audience, audience)


@pytest.mark.parametrize(
    ("start", "end", "audience"),
    [(IN_VIEW, IN_VIEW, "all"), (IN_VIEW, BEHIND, "gm"), (BEHIND, IN_VIEW, "gm")],
)
def test_a_line_without_its_map_is_public_only_if_both_ends_of_the_step_are_seen(start, end, audience):
    document = hall(start)
    document.do("Play", lambda map_: with_orc(map_, end).put(LogEntry("1", ABOUT_THE_ORC)))
    assert document.map.log["1"].message.audience == audience


@pytest.mark.parametrize(("at", "audience"), [(IN_VIEW, "all"), (BEHIND, "gm")])
def test_a_line_that_only_counts_an_unseen_creature_is_secret(at, audience):
    document, entry = hall(at), LogEntry("1", Message("area.placed"))
    document.do("Play", lambda map_: StepResult(map_.put(entry), lines=(LoggedLine(map_, "1", ("orc",)),)))
    assert document.map.log["1"].message.audience == audience


def test_a_walk_explores_the_map_as_it_was_then():
    hero = Token("hero", (0, 0), side="party", light=Glow(5, 5))
    map_ = replace(Map.blank(13, 2), options=Options(fog="sight", light="dark"))
    document = Document(map_.put(hero, wall("d", (0, 1), (13, 1), kind="door")))
    walk = Walk(document.map, "hero", tuple((x, 0) for x in range(13)))
    after = document.map.put(replace(hero, at=(12, 0)), replace(document.map.walls["d"], open=True))
    document.do("Play", lambda _map: StepResult(after, (walk,)))
    known = document.map.memory.known
    assert known[0].all()
    assert known[1].nonzero()[0].tolist() == [12]


@pytest.mark.parametrize("is_taken_away", [False, True])
def test_what_was_passed_on_a_walk_is_remembered_as_it_was_then(is_taken_away):
    hero = Token("hero", (0, 0), side="party", light=Glow(5, 5))
    passed = wall("w", (6, 1), (7, 1)), Feature("f", "prop", (6, 0), prop="chest")
    map_ = replace(Map.blank(13, 2), options=Options(fog="sight", light="dark"))
    document = Document(map_.put(hero, *passed))
    assert not document.map.memory.walls
    walk = Walk(document.map, "hero", tuple((x, 0) for x in range(13)))
    after = document.map.with_items([replace(hero, at=(12, 0))], passed if is_taken_away else ())
    document.do("Play", lambda _map: StepResult(after, (walk,)))
    memory = document.map.memory
    assert ([each.points for each in memory.walls.values()], [*memory.features]) == (
        [passed[0].points],
        ["f"],
    )


def test_a_step_looks_only_at_the_tokens_that_it_may_have_affected(monkeypatch):
    crowd = [Token(f"t{n}", (n % 30, n // 30), "Rat") for n in range(600)]
    document, asked, shows = Document(Map.blank(30, 30).put(*crowd)), [], PartyVision.shows
    monkeypatch.setattr(
        PartyVision, "shows", lambda party, token: asked.append(token.id) or shows(party, token)
    )
    document.do("Move", lambda map_: map_.put(replace(map_.tokens["t7"], at=(0, 25))))
    assert asked == ["t7"]


def test_an_unseen_creature_appears_when_only_the_viewer_changes():
    document = hall(IN_VIEW)
    document.do("Hide", lambda map_: with_orc(map_, IN_VIEW, conditions=(Condition("invisible"),)))
    assert "orc" not in document.players_map.tokens
    document.do("Sense", lambda map_: map_.put(replace(map_.tokens["hero"], senses_ft={"truesight": 30})))
    assert "orc" in document.players_map.tokens


def test_a_line_about_a_square_that_was_cropped_away_says_so():
    message = replace(ABOUT_THE_ORC, code=VOID.code, args={"at": [-1, 3]})
    assert Narrator(Map.blank(2, 2)).say(message) == "It would fall into the void at a square now off the map"
