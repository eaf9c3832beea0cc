"""What the players are shown of a creature that has gone out of sight, or that stands at the edge of it."""

from dataclasses import replace

import pytest

from masume.core.editing.document import Document
from masume.core.formats.native.masume_file import dumps, loads
from masume.core.game.sight_actions import ChangeFog
from masume.core.game.turn_actions import EndFight
from masume.core.model.layers import Surface
from masume.core.model.map import in_order
from masume.core.model.sheet import Condition, Health
from masume.core.model.tokens import LastSeen
from support.sketch import wall
from support.table import Table, foe, hero

BEHIND = (9, 1)


def skirmish(**options):
    """The orc is in view, and the rat has never been seen."""
    orc, rat = replace(foe(hp=9), name="Orc"), replace(foe("c", (9, 5)), name="Rat")
    return Table(hero(), orc, rat, wall("w", (5, 0), (5, 8)), fog="sight", **options).fight("a", "b", "c")


def fight(table):
    return table.document.players_map.fight


def test_a_creature_that_was_met_keeps_its_row_and_its_turn():
    table = skirmish().place("b", BEHIND)
    assert [place.id for place in fight(table).order] == ["p:a", "p:b"]
    assert fight(table).order[1].out_of_sight == (LastSeen("Orc", None, "enemy"),)
    assert set(table.document.players_map.tokens) == {"a"}
    assert [fight(table.next()).active for _turn in range(3)] == ["p:b", "p:a", "p:a"]
    assert Document(loads(dumps(table.map)).map).players_map.fight == fight(table)
    assert fight(table.place("b", (2, 1))).order[1].tokens == ("b",) and not table["b"].last_seen


@pytest.mark.parametrize(
    "fate",
    [
        {"health": Health(0, 9, dead=True)},
        {"conditions": (Condition("unconscious"),)},
        {"name": "Vampire", "side": "neutral", "icon": "mdi6.bat"},
        {"at": (12, 6), "hidden": True},
    ],
)
def test_nothing_that_befalls_it_unseen_reaches_the_players(fate):
    table = skirmish(enemy_hp="exact").place("b", BEHIND)
    before = dumps(table.document.players_map), fight(table)
    table.put(replace(table["b"], **fate))
    assert (dumps(table.document.players_map), fight(table)) == before


def test_its_turn_still_comes_after_it_has_fallen_unseen_and_only_the_gm_is_told_why():
    plain, table = (skirmish().place("b", BEHIND) for _each in range(2))
    table.edit_sheet("b", health=Health(0, 9, dead=True))
    assert fight(table.next()) == fight(plain.next()) and fight(table).active == "p:b"
    assert table.lines[-1] == "Orc cannot act, but the players do not know that. End the turn"
    assert in_order(table.map.log)[-1].message.audience == "gm"
    assert fight(table.next()) == fight(plain.next())
    assert table.place("b", (2, 1)).next(2).turn == (2, "c"), "Once it has been found, it is skipped."


def test_its_row_stays_masked():
    assert fight(skirmish(mask_names=True).place("b", BEHIND)).order[1].out_of_sight[0].name == "Enemy"


def test_one_that_was_seen_to_fall_gets_no_row_back():
    table = skirmish().edit_sheet("b", health=Health(0, 9, dead=True)).place("b", BEHIND)
    assert [place.id for place in fight(table).order] == ["p:a"]


def test_a_creature_of_an_earlier_fight_does_not_show_in_the_next():
    table = skirmish().place("b", BEHIND).submit(EndFight()).fight("a", "b")
    assert [place.id for place in fight(table).order] == ["p:a"]


def test_a_hero_on_unrevealed_ground_stands_on_its_square_and_leaves_no_trail():
    table = Table(hero(at=(0, 0)), rows="~.. ...", fog="manual")
    copy = table.document.players_map
    assert (copy.fog.known.sum(), copy.terrain.surface[0, 0]) == (1, Surface.WATER_2)
    known = table.place("a", (2, 1)).document.players_map.fog.known
    assert (known.sum(), known[1, 2], table.map.memory.known.any()) == (1, True, False)


def test_a_large_creature_with_one_square_in_view_has_ground_under_all_of_it():
    table = Table(foe(at=(4, 4), size="large"), fog="manual")
    fog = table.submit(ChangeFog(lift=True, area=(4, 4, 1, 1))).document.players_map.fog
    assert fog.known[4:6, 4:6].all() and fog.known.sum() == 4


def test_a_creature_seen_through_a_hairline_gap_has_ground_under_it():
    walls = wall("w1", (5, 0), (5, 3.99)), wall("w2", (5, 4.01), (5, 8))
    foes = (foe(f"f{x}-{y}", (x, y)) for x in (7, 10) for y in range(8))
    copy = Table(hero(at=(2, 3)), *foes, *walls, fog="sight").document.players_map
    assert len(copy.tokens) > 1
    for token in copy.tokens.values():
        cells = [int(view.over(token.footprint).cells.item()) for view in copy.fog.views]
        assert max(each.bit_count() for each in cells) >= 32, token.id
