"""A seat is told what its characters see and can do, in its own language and under its own aliases."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from masume.core.editing.document import Document
from masume.core.editing.floors.stair_ends import link_floors
from masume.core.formats.opening import open_map
from masume.core.game.dice_actions import RollDice
from masume.core.game.game import Game
from masume.core.game.player.questions import PlayerQuestions
from masume.core.game.script import answer_line
from masume.core.game.token_actions import Hide
from masume.core.game.turn_actions import PrepareFight
from masume.core.i18n import language
from masume.core.model.fight import Area
from masume.core.model.grid import to_point
from masume.core.model.sheet import Belonging, Condition, Health
from masume.core.table.seat_log import MOST_LINES
from masume.core.table.seat_view import SeatViewer
from masume.core.table.state_stream import StateStream
from support.secrets import World, floor_numbered_before_a_seen_one
from support.sketch import wall
from support.srd_table import SrdTable
from support.table import SWORD, Table, foe, hero

MAPS = Path(__file__).parents[3] / "maps"


class Watcher:
    """A watcher is a seat without a connection. Each of its readings is of the game as it now is."""

    def __init__(self, game, *token_ids, language="en"):
        self.game, self.token_ids, self.language, self.focus = game, token_ids, language, None
        self.viewer = SeatViewer(PlayerQuestions())

    @property
    def view(self):
        return self.viewer.view(self.game, self.token_ids, self.language, self.focus)

    def __getitem__(self, key):
        return self.view.state[key]

    def all(self, kind):
        return [value for value in self.view.state.values() if value.kind == kind]

    def named(self, kind):
        return {value.name: value for value in self.all(kind)}


def two_rooms(**options):
    """Returns a table with a hero and an enemy on each side of a wall that has a door."""
    return Table(
        hero("a", (3, 1), hp=20, name="Aria", attacks=[SWORD]),
        hero("b", (8, 1), hp=9, name="Bram"),
        foe("c", (1, 1), hp=12, name="Orc"),
        foe("d", (10, 1), hp=12, name="Wolf"),
        wall("w1", (4, 0), (4, 1)),
        wall("door", (4, 1), (4, 2), kind="door"),
        wall("w2", (4, 2), (4, 8)),
        **{"fog": "sight", **options},
    )


def test_a_seat_sees_with_its_own_eyes_and_remembers_with_the_party():
    table = two_rooms()
    aria, both, nobody = (Watcher(table.game, *ids) for ids in ("a", "ab", ""))
    assert set(aria.named("token")) == {"Aria", "Bram", "Orc"}
    assert set(both.named("token")) == set(nobody.named("token")) == {"Aria", "Bram", "Orc", "Wolf"}
    fog = aria.view.copy.fog
    assert (fog.in_view[1, 1], fog.in_view[1, 10], fog.known[1, 10]) == (True, False, True)
    assert "d" not in aria.view.copy.tokens
    table.swing("door")
    assert "Wolf" in aria.named("token")


def test_only_one_with_darkvision_sees_in_the_dark():
    table = Table(
        hero("a"),
        hero("b", (2, 2), senses_ft={"darkvision": 60}),
        foe("c", (6, 1)),
        fog="sight",
        light="dark",
    )
    human, dwarf = Watcher(table.game, "a"), Watcher(table.game, "b")
    assert ("c" in human.named("token"), bool(human.view.copy.fog.greys)) == (False, False)
    assert ("c" in dwarf.named("token"), bool(dwarf.view.copy.fog.greys)) == (True, True)


def test_a_creature_that_comes_back_into_view_has_a_new_alias():
    table = two_rooms().swing("door")
    seat = Watcher(table.game, "a")
    first = seat.named("token")
    table.swing("door")
    assert seat.view.aliases.tokens.find(first["Wolf"].id) is None
    table.swing("door")
    assert {name for name, token in seat.named("token").items() if token.id != first[name].id} == {"Wolf"}


def test_no_alias_outlives_its_map():
    seat = Watcher(two_rooms().game, "a")
    before = seat.view
    seat.viewer.forget()
    after = seat.view
    assert after.scene == before.scene + 1
    assert not [
        key for key in before.state.keys() & after.state.keys() if key.startswith(("token", "ability"))
    ]


def test_each_seat_has_its_own_language_even_for_masked_names():
    table = two_rooms(mask_names=True).fight("a", "c")
    english, japanese = Watcher(table.game, "a"), Watcher(table.game, "a", language="ja")
    assert (english["order"].title, english["order"].rows[1].name) == ("Round 1", "Enemy")
    assert japanese["order"].rows[1].name == "敵"
    before = english.named("ability")["Sword"]
    english.language = "ja"
    assert english[f"ability/{before.id}"].text == japanese.named("ability")["Sword"].text != before.text
    assert language() == "en"


@pytest.mark.parametrize(
    ("shown", "fraction", "text"), [("none", None, ""), ("rough", 0.75, ""), ("exact", 7 / 12, "7/12")]
)
def test_an_enemys_health_is_told_as_far_as_the_gm_allows(shown, fraction, text):
    tokens = Watcher(two_rooms(enemy_hp=shown).type("c", "-5").game, "a").named("token")
    assert (tokens["Orc"].health.fraction, tokens["Orc"].health.text) == (fraction, text)
    assert tokens["Bram"].health.text == "9/9"


def test_the_order_has_the_boards_rows_and_names_only_tokens_in_sight():
    table = two_rooms().fight("d", "a", "c", "b")
    seat = Watcher(table.game, "a")
    table.submit(Hide(token="c"))
    assert [(row.name, len(row.tokens), row.active, row.own, row.note) for row in seat["order"].rows] == [
        ("Wolf", 0, True, False, "Out of sight"),
        ("Aria", 1, False, True, ""),
        ("Orc", 0, False, False, "Out of sight"),
        ("Bram", 1, False, False, ""),
    ]


def test_a_turn_brings_the_reach_the_door_and_what_is_left():
    table = two_rooms().fight("b", "a")
    seat = Watcher(table.game, "a")
    assert not (
        seat["turn/t1"].may_act or seat["turn/t1"].may_end_turn or seat.all("reach") or seat.all("door")
    )
    assert seat.named("ability")["Sword"].objection == "It is not your turn."
    table.next()
    assert (seat["turn/t1"].may_end_turn, seat["door/4,1.5"].open) == (True, False)
    assert (3, 7) in seat["reach"].squares
    table.walk("a", (3, 5))
    turn = seat["turn/t1"]
    assert (turn.movement, seat.all("door")) == ("10 ft left", [])
    assert (3, 2) not in seat["reach"].squares
    assert "Dash" in [option.label for option in turn.options]
    assert {each.left for each in turn.actions} == {1}


def test_the_sheet_follows_spent_slots_and_changed_figures():
    table = SrdTable("Fire Bolt", "Shield", "Magic Missile", **{f"max-slot-{n}": 0 for n in range(3, 10)})
    seat = Watcher(table.game, "a")
    spells = seat.named("ability")
    assert ([each.level for each in spells["Magic Missile"].levels], spells["Shield"].aim) == (
        [1, 2],
        "passive",
    )
    assert "2d10" in spells["Fire Bolt"].summary
    table.edit_sheet("a", stats={**table["a"].stats, "level": 11, "slot-1": 0, "slot-2": 0})
    spells = seat.named("ability")
    assert "3d10" in spells["Fire Bolt"].summary
    assert not spells["Magic Missile"].ready
    assert [(each.left, each.most) for each in seat["sheet/t1"].counters[-2:]] == [(0, 2), (0, 2)]
    listed = [alias for section in seat["sheet/t1"].sections for alias in section.abilities]
    assert sorted(listed) == sorted(each.id for each in spells.values())


def test_a_summary_gives_the_cost_and_range_and_does_not_repeat_the_name():
    seat = Watcher(SrdTable("Ray of Frost", "Mage Armor", "Shortbow").game, "a")
    summaries = [seat.named("ability")[name].summary for name in ("Ray of Frost", "Mage Armor", "Shortbow")]
    assert summaries == ["Cantrip · +7, 2d8 cold · 60 ft", "Level 1", "+5, 1d6+2 piercing · 80/320 ft"]
    assert seat["sheet/t1"].scores_title == "Saving throws"


def test_only_ones_own_conditions_are_explained():
    tokens = Watcher(two_rooms().give("a", "prone").give("c", "prone").game, "a").named("token")
    assert [(each.name, bool(each.text)) for each in tokens["Aria"].conditions] == [("Prone", True)]
    assert [(each.name, bool(each.text)) for each in tokens["Orc"].conditions] == [("Prone", False)]


def test_an_unappraised_item_keeps_its_secret():
    items = (Belonging("Potion", 2, text="Heals"), Belonging("Ring", tags=("unappraised",), text="Cursed"))
    sheet = Watcher(Table(hero(items=items), rules="arianrhod").game, "a")["sheet/t1"]
    assert [(each.label, each.value) for each in sheet.items] == [
        ("Potion ×2", "Heals"),
        ("Ring", "Not yet appraised"),
    ]


def test_a_roll_is_asked_of_its_own_player_only():
    table = two_rooms().fight("a", "c")
    table.place("c", (2, 1)).attack(SWORD, "a", "c", by_hand=True)
    (question,) = Watcher(table.game, "a").all("question")
    assert (question.token, question.is_roll, question.dice, question.can_roll) == ("t1", True, (20,), True)
    assert Watcher(table.game, "b").all("question") == []


def test_log_lines_keep_their_numbers_and_their_order_through_an_undo():
    table = two_rooms()
    seat = Watcher(table.game, "a")

    def totals():
        return {line.number: line.total for line in seat.all("log")}

    for face in range(1, MOST_LINES + 2):
        table.submit(RollDice(dice="1d100", faces=(face,)), RollDice(dice="S1d6", faces=(1,)))
    assert totals() == {face - 1: face for face in range(2, MOST_LINES + 2)}
    table.document.undo()
    table.document.undo()
    assert totals() == {face - 1: face for face in range(1, MOST_LINES + 1)}


def test_an_area_is_sent_as_its_explored_squares():
    table = two_rooms().put(Area("a7", "sphere", to_point((2, 4)), 1, stays=True))
    (area,) = Watcher(table.game, "a").all("area")
    assert (area.style, set(area.squares)) == ("zone", {(1, 3), (2, 3), (1, 4), (2, 4)})


def test_an_engagement_is_marked_where_the_rules_have_them():
    tables = (Table(hero(), foe(), rules=rules).fight("a", "b") for rules in ("arianrhod", "dnd5e"))
    marked = [[(area.style, area.squares) for area in Watcher(each.game, "a").all("area")] for each in tables]
    assert marked == [[("engagement", ((1, 1), (2, 1)))], []]


def test_the_focused_character_decides_the_floor_and_known_stairs_lead_off_it():
    _plain, table = floor_numbered_before_a_seen_one(World(0, "bright", "drawn", "square"), Random(0))
    cellar = table["b"].floor
    table.edit(lambda map_: link_floors(map_, 0, "stairs", cellar))
    seat = Watcher(table.game, "a", "b")
    upstairs = seat.view
    assert [(each.floor, each.label) for each in seat.all("stairs")] == [(1, "Go down")]
    seat.focus = "b"
    assert (seat["map"].floor, seat.view.true_floor, cellar, seat["map"].scene) == (
        1,
        2,
        2,
        upstairs.scene + 1,
    )
    assert [(each.floor, each.label) for each in seat.all("stairs")] == [(0, "Go up")]


def test_a_player_keeps_a_character_that_is_hidden_or_of_another_side():
    table = two_rooms().submit(Hide(token="a"))
    assert Watcher(table.game, "a").named("token")["Aria"].own
    assert "Aria" not in Watcher(table.game, "b").named("token")
    wolf = Watcher(table.game, "d").named("token")
    assert (set(wolf), wolf["Wolf"].health.text) == ({"Bram", "Wolf"}, "12/12")


def test_a_nameless_token_does_not_go_by_an_id_that_counts_the_others():
    table = Table(hero("t7"), foe("t9", hp=5), foe("ogre", (4, 4))).type("t9", "-1")
    seat = Watcher(table.game, "t7")
    assert set(seat.named("token")) == {"Hero", "Enemy", "ogre"}
    table.submit(Hide(token="t9"))
    assert [line.text.split()[0] for line in seat.all("log")][:1] == ["Someone"]


def test_a_secret_step_sends_nothing():
    table, stream = two_rooms().fight("a", "c"), StateStream()
    seat = Watcher(table.game, "a")
    stream.message_for(seat.view.state)
    secret_steps = [
        lambda: table.put(foe("x", (2, 2), hidden=True, hp=9)),
        lambda: table.place("x", (3, 2)).type("x", "-3"),
        lambda: table.submit(RollDice(dice="S1d20", faces=(3,))),
        lambda: table.put(replace(table["a"], notes="Is the heir", conditions=(Condition("Lycanthropy"),))),
        lambda: table.put(replace(table.map.walls["door"], locked=True)),
        lambda: table.edit_sheet("c", stats={"ac": 19}, health=Health(24, 24)),
        table.document.undo,
    ]
    for step in secret_steps:
        step()
        assert stream.message_for(seat.view.state) is None
    table.place("c", (1, 2))
    assert list(stream.message_for(seat.view.state).put) == ["reach", "token/t2"]


@pytest.mark.parametrize("path", sorted(MAPS.glob("*.masume")), ids=lambda path: path.stem)
def test_every_token_of_a_sample_can_be_played_from_a_seat(path):
    game = Game(Document(open_map(path).map))
    token_ids = list(game.document.map.tokens)
    assert answer_line(game, {"do": "start", "order": token_ids})["ok"]
    seat = Watcher(game, *token_ids, language="ja")
    assert len(seat.all("sheet")) == len(token_ids)
    assert StateStream().message_for(seat.view.state).model_dump_json()


def test_a_line_does_not_repeat_its_total_as_its_working():
    table = Table(hero(), foe(stats={"initiative": 2}))
    table.submit(PrepareFight())
    (line,) = (line for line in Watcher(table.game, "a").all("log") if line.total is not None)
    assert line.text == "Initiative: b"
