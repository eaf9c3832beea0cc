"""What the party sees and remembers of a map with floors, and that an unseen floor leaves no trace."""

from dataclasses import replace

import pytest

from masume.core.editing.document import Document, on_floor
from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle, remove_shape
from masume.core.editing.floors.openings import make_opening
from masume.core.editing.floors.roofs import roof_over
from masume.core.editing.floors.stair_ends import edit_floor
from masume.core.editing.undo_guard import UndoGuard
from masume.core.formats.native.masume_file import dumps
from masume.core.game.action import GM
from masume.core.game.game import Game
from masume.core.game.move_actions import Move
from masume.core.game.table_actions import KeepSecret
from masume.core.model.features import Feature
from masume.core.model.floors import floor_numbers, floor_view
from masume.core.model.grid import Rect
from masume.core.model.map import Map, in_order
from masume.core.rules.referee import Referee
from masume.core.vision import players_copy
from masume.core.vision.explored import with_revealed
from masume.core.vision.players_log import for_players
from support.secrets import SETTINGS, UNSEEN_FLOORS, pair
from support.sketch import wall
from support.storeys import house
from support.table import foe, hero


def told(table):
    copy = table.document.players_map
    lines = [for_players(entry, table.map, copy.tokens) for entry in in_order(table.map.log)]
    return copy, dumps(copy), [line.message for line in lines if line]


def put(document, token_id, **fields):
    document.do("Put", lambda map_: map_.put(replace(map_.tokens[token_id], **fields)))
    return document.players_map


def with_gallery(map_):
    return edit_floor(map_, 1, lambda view: make_opening(view, Region.of(Rect(4, 2, 4, 6))))


def roofed(map_):
    return edit_floor(map_, len(map_.floors), lambda view: roof_over(view, (6, 6)))


@pytest.mark.parametrize("secret", UNSEEN_FLOORS)
@pytest.mark.parametrize("setting", [SETTINGS[0], SETTINGS[7], (*SETTINGS[4], "manual")])
def test_an_unseen_floor_changes_nothing_that_the_players_are_given(secret, setting):
    plain, changed = map(told, pair(secret, setting, 3))
    assert plain == changed


@pytest.mark.parametrize("secret", UNSEEN_FLOORS)
def test_each_would_show_if_the_copy_held_every_floor(secret, monkeypatch):
    monkeypatch.setattr(players_copy, "seen_floors", lambda map_: tuple(floor_numbers(map_)))
    plain, changed = map(told, pair(secret, SETTINGS[0], 3))
    assert plain != changed


def test_each_floor_has_its_own_fog_and_a_floor_hides_who_is_on_it():
    document = Document(house(3, "sight").put(hero("a", (5, 5)), foe("b", (5, 5), floor=1)))
    assert not document.players_map.floors and set(document.players_map.tokens) == {"a"}
    copy = put(document, "a", at=(6, 6), floor=2)
    assert document.players_floors == (0, 2) and set(copy.tokens) == {"a"} and copy.tokens["a"].floor == 1
    assert copy.fog.known[5, 5] and not copy.fog.in_view.any() and copy.floors[0].fog.in_view[5, 5]
    assert document.map.floors[0].memory is None


def test_a_party_that_starts_upstairs_is_not_told_of_the_ground_floor():
    copy = Document(house(2, "sight").put(hero("a", (5, 5), floor=1))).players_map
    assert not copy.floors and copy.tokens["a"].floor == 0 and copy.fog.known[5, 5]


def test_the_hall_and_the_gallery_see_each_other_but_not_through_the_floor():
    tokens = foe("rail", (8, 5), floor=1), foe("back", (11, 7), floor=1), foe("under", (11, 7))
    document = Document(with_gallery(house(2, "sight")).put(hero("a", (5, 5)), *tokens))
    assert set(document.players_map.tokens) == {"a", "rail", "under"}
    copy = document.players_map
    assert copy.floors[0].fog.known[5, 8] and not copy.floors[0].fog.known[7, 11]
    assert Referee(copy).sees(copy.tokens["a"], copy.tokens["rail"])
    document.do("Hall", lambda map_: map_.put(foe("hall", (4, 4))))
    assert set(put(document, "a", at=(8, 4), floor=1).tokens) == {"a", "rail", "back", "hall"}


def test_the_dark_hides_the_hall_from_the_gallery():
    map_ = with_gallery(house(2, "sight")).put(hero("a", (8, 4), floor=1), foe("hall", (4, 4)))
    document = Document(replace(map_, options=replace(map_.options, light="dark")))
    assert set(document.players_map.tokens) == {"a"}
    assert set(put(document, "a", senses_ft={"darkvision": 60}).tokens) == {"a", "hall"}


def test_a_flyer_beside_an_unseen_storey_is_shown_over_the_ground():
    bat = foe("bat", (1, 1), floor=1, mode="fly", elevation=1)
    copy = Document(house(2, "sight").put(hero("a", (1, 8)), bat)).players_map
    assert not copy.floors and (copy.tokens["bat"].floor, copy.tokens["bat"].elevation) == (0, 5)


def test_stairs_lead_nowhere_until_a_hero_stands_on_them():
    document = Document(house(2, "sight").put(hero("a", (5, 5)), foe("b", (9, 3), floor=1)))
    assert [each.link for each in document.players_map.features.values()] == [None]
    copy = put(document, "a", at=(10, 3))
    assert [each.leads_to for each in copy.features.values()] == [1]
    assert copy.floors[0].fog.known.sum() == 1 and "b" not in copy.tokens


def test_a_walk_through_a_floor_explores_it():
    document = Document(house(3, "sight").put(hero("a", (9, 3))))
    Game(document).submit(GM, Move(token="a", to=(9, 5), floor=2))
    assert document.map.tokens["a"].floor == 2 and document.map.floors[0].memory.known[2:8, 4:12].all()


@pytest.mark.parametrize("fog", ["sight", "off"])
def test_a_roof_is_seen_from_outside_and_lifts_where_the_party_sees_in(fog):
    document = Document(roofed(house(2, fog)).put(hero("a", (1, 5))))
    (roof,) = document.players_map.roofs
    assert roof.lifted is None and not any(each.overhead for each in document.players_map.shapes.values())
    door = wall("front", (4, 2), (4, 5)), wall("rest", (4, 6), (4, 8), (12, 8), (12, 2), (4, 2))
    document.do("Open", lambda map_: replace(map_, walls={}).put(*door))
    (roof,) = document.players_map.roofs
    assert roof.lifted.touches(Rect(9, 5, 1, 1)) and not roof.lifted.touches(Rect(4, 2, 1, 1))
    assert not put(document, "a", at=(6, 5)).roofs


def test_from_indoors_a_roof_does_not_tell_how_large_the_house_is():
    document = Document(roofed(house(2, "sight")).put(hero("a", (5, 5))))
    assert not any(shape.overhead for shape in document.map.memory.shapes.values())


def test_a_long_roof_fades_into_the_fog_and_is_cut_off_there():
    def roofs(length, explored):
        roof = new_shape("roof", rectangle((4, 2), (length, 6)), overhead=True)
        map_ = with_revealed(add_shape(Map.blank(50, 8), roof), explored, True)
        return Document(replace(map_, options=replace(map_.options, fog="manual"))).players_map.roofs

    front, side = Rect(0, 0, 4, 8), Rect(0, 0, 50, 2)
    (roof,) = roofs(30, front)
    assert roofs(45, front) == (roof,) and roof.shape.footprint == Rect(4, 2, 16, 4)
    assert [roof.lifted.touches(Rect(x, 3, 1, 1)) for x in (11, 12, 15)] == [False, True, True]
    for length, explored in ((12, front), (45, side)):
        (whole,) = roofs(length, explored)
        assert whole.shape.footprint.right == length and whole.lifted is None


def test_a_roof_is_remembered_as_it_was_last_seen():
    document = Document(roofed(house(1, "sight")).put(hero("a", (1, 5))))
    put(document, "a", hidden=True)
    document.do("Burn", lambda map_: remove_shape(map_, next(s for s in map_.shapes.values() if s.overhead)))
    assert document.players_map.roofs
    assert not put(document, "a", hidden=False).roofs


def test_the_undo_guard_keeps_a_secret_upstairs():
    chest = Feature("chest", "prop", (6, 6), prop="chest")
    document = Document(edit_floor(house(2, "sight"), 1, lambda view: view.put(chest)))
    guard = UndoGuard(document)
    guard.board_is_open = True
    document.do("Hide", on_floor(1, lambda view: view.put(replace(chest, secret=True))))
    document.undo()
    assert guard.withholds
    Game(document).submit(GM, KeepSecret.of(guard.bared))
    assert floor_view(document.map, 1).features["chest"].secret and not guard.withholds
