from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.formats.native import saving
from masume.core.formats.opening import open_map
from masume.core.model.features import Feature, Link
from masume.core.model.map import Map, Options
from masume.gui.journeys.offer import JourneyOffer
from masume.gui.render.renderer import Renderer
from support.driver import LEFT, RIGHT, mid
from support.sketch import wall
from support.storeys import house
from support.table import foe, hero

STAIRS = Feature("f1", "prop", (4, 2), prop="stairs-down", size=(2, 2))
HALL = Map.blank(12, 8, "Hall").put(hero("a", (2, 2), hp=9), hero("c", (1, 1)), foe("b", (9, 6)), STAIRS)
CRYPT = replace(Map.blank(10, 8, "Crypt"), options=Options(fog="sight")).put(
    Feature("gate", "arrival", (7, 5), "Gate")
)
LINKED = HALL.put(replace(STAIRS, link=Link("crypt.masume", "gate")))


@pytest.fixture
def both(gm):
    gm.open(CRYPT).open(HALL)
    return gm.workspace.tabs[::-1]


def on(*tabs):
    return ["".join(sorted(tab.document.map.tokens)) for tab in tabs]


def menu(gm, square, text):
    gm.click(mid(*square), button=RIGHT)
    gm.choose(text)


def pick(gm, square):
    preview = gm.dialog().picker.preview
    QTest.mouseClick(preview, LEFT, pos=preview.camera.point(mid(*square)).toPoint())


def send(gm):
    gm.keys("Ctrl+J")
    gm.accept()


def save_as(gm, monkeypatch, tab, path):
    path.parent.mkdir(exist_ok=True)
    gm.workspace.switch_to(tab)
    gm.answer_file_dialogs(monkeypatch, path)
    gm.keys("Ctrl+Shift+S")
    gm.qtbot.waitUntil(lambda: tab.path == path and not tab.document.unsaved)


def saved_link(path):
    return next(each.link for each in open_map(path).map.features.values() if each.link)


def test_an_arrival_point_is_marked_in_either_mode_and_kept_from_the_players(gm):
    gm.open(HALL)
    bare = gm.finished()
    menu(gm, (8, 1), "Mark an arrival point")
    gm.type("Gate")
    gm.accept()
    assert gm.finished() != bare
    gm.keys("Ctrl+1", "A")
    gm.click(mid(9, 3))
    gm.accept()
    gm.drag(mid(9, 3), mid(9, 4))
    assert {f.at: f.text for f in gm.map.features.values() if f.kind == "arrival"} == {
        (8, 1): "Gate",
        (9, 4): "",
    }
    assert [feature.kind for feature in gm.workspace.document.players_map.features.values()] == ["prop"]


def test_the_party_goes_and_comes_back_in_one_step_with_a_board_that_never_lacks_its_fog(
    gm, both, monkeypatch
):
    hall, crypt = both
    gm.window.board.show(hall)
    shown, show, board = [], Renderer.show, gm.window.board.window

    def watch(renderer, map_, *rest, **named):
        if renderer is board.renderer and map_.width == CRYPT.width:
            shown.append(bool(map_.fog))
        show(renderer, map_, *rest, **named)

    monkeypatch.setattr(Renderer, "show", watch)
    send(gm)
    assert (on(*both), gm.map.tokens["a"].at, gm.map.tokens["a"].health.hp) == (["b", "ac"], (7, 5), 9)
    assert gm.workspace.tab is gm.window.board.tab is crypt
    gm.window.commands["undo"].trigger()
    assert (hall.document.map, crypt.document.unsaved) == (HALL, False)
    assert gm.workspace.tab is gm.window.board.tab is hall
    gm.window.commands["redo"].trigger()
    assert (on(*both), gm.window.board.tab, set(shown)) == (["b", "ac"], crypt, {True})


def test_monsters_go_to_a_clicked_square_without_the_board(gm, both):
    gm.window.board.show(both[0])
    gm.workspace.select(["b"])
    gm.window.commands["send-selected"].trigger()
    pick(gm, (1, 6))
    gm.accept()
    assert (on(*both), gm.map.tokens["b"].at, gm.window.board.tab) == (["ac", "b"], (1, 6), both[0])


@pytest.mark.parametrize(("replacing", "hit_points"), [(False, [20, 3]), (True, [3])])
def test_a_namesake_there_is_replaced_unless_the_gm_keeps_it(gm, replacing, hit_points):
    gm.open(CRYPT.put(replace(hero(hp=20), name="Aria"))).open(
        Map.blank(4, 4).put(replace(hero(hp=3), name="Aria"))
    )
    gm.keys("Ctrl+J")
    assert "already has a token for Aria" in gm.dialog().cautions.text()
    if not replacing:
        gm.find_button("Replace the tokens", gm.dialog()).click()
    gm.accept()
    assert [token.health.hp for token in gm.map.tokens.values()] == hit_points


@pytest.mark.parametrize(
    ("answer", "there"), [("Replace them", [3]), ("Keep both", [20, 3]), ("Cancel", [20])]
)
def test_stairs_ask_about_a_namesake_before_anyone_goes(gm, answer, there):
    crypt = gm.open(CRYPT.put(replace(hero(hp=20), name="Aria"))).workspace.tab
    gm.open(Map.blank(8, 8).put(replace(hero(hp=3), name="Aria"), STAIRS))
    menu(gm, (4, 2), "Link to")
    pick(gm, (6, 2))
    gm.accept()
    menu(gm, (4, 2), "Send the party")
    assert "already has a token for Aria" in gm.dialog().text()
    gm.push(answer, gm.dialog())
    assert [token.health.hp for token in crypt.document.map.tokens.values()] == there


@pytest.mark.parametrize("others", [[], [hero("c", (1, 6))]])
def test_what_stand_ins_explored_goes_with_the_last_of_them(gm, others):
    divided = CRYPT.put(wall("w", (4, 0), (4, 8)), replace(hero("a", (1, 1)), name="Aria"), *others)
    gm.open(divided).drag(mid(1, 1), mid(2, 1))
    assert gm.map.memory.known[1, 1]
    gm.open(Map.blank(4, 4).put(replace(hero(), name="Aria"))).keys("Ctrl+J")
    gm.accept()
    known = gm.workspace.document.players_map.fog.known
    assert known[5, 7] and known[1, 1] == bool(others)


@pytest.mark.parametrize(
    ("here", "there", "fog"),
    [("wilderness", "dungeon", "sight"), ("wilderness", "wilderness", "off"), ("cave", "dungeon", "off")],
)
def test_going_underground_from_a_field_brings_fog(gm, here, there, fog):
    gm.open(replace(CRYPT, options=Options(setting=there)))
    send(gm.open(replace(HALL, options=Options(setting=here))))
    assert (gm.map.name, gm.map.options.fog) == ("Crypt", fog)


def test_other_rules_are_said_and_a_place_is_needed(gm):
    gm.open(replace(Map.blank(5, 5), rules="kijin")).open(HALL)
    send(gm)
    assert "That map is played by" in gm.dialog().cautions.text()
    assert gm.dialog().problem.text() == "Click a place on the map."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("Undo on both", ["abc", ""]), ("Only on this", ["abc", "ac"]), ("Cancel", ["b", "ac"])],
)
def test_undo_asks_when_the_other_map_has_changed(gm, both, answer, expected):
    send(gm)
    gm.workspace.document.do("Rename", lambda map_: replace(map_, name="Tomb"))
    gm.workspace.switch_to(both[0])
    gm.keys("Ctrl+Z")
    assert "1 later step" in gm.dialog().text() and "on both maps" in gm.dialog().text()
    gm.push(answer, gm.dialog())
    assert on(*both) == expected


def test_undo_warns_when_the_map_that_they_left_is_closed(gm, both):
    send(gm)
    gm.workspace.close(both[0])
    gm.keys("Ctrl+Z")
    assert "closed" in gm.dialog().text() and "neither" in gm.dialog().text()
    assert on(both[1]) == ["ac"]


def test_stairs_are_linked_both_ways_and_offer_the_journey(gm, both):
    hall, crypt = both
    menu(gm, (5, 3), "Link to")
    pick(gm, (1, 1))
    gm.accept()
    assert [f.prop for f in crypt.document.map.features.values() if f.link] == ["stairs-up"]
    assert not any(f.link for f in hall.document.players_map.features.values())
    gm.drag(mid(2, 2), mid(4, 2))
    offer = gm.window.findChild(JourneyOffer)
    assert offer.isVisible() and "Crypt" in offer.text.text() and not QApplication.activeModalWidget()
    gm.keys("Ctrl+Z")
    assert not offer.isVisible()
    gm.drag(mid(2, 2), mid(4, 2))
    gm.push("Only a")
    assert (on(*both), offer.isVisible()) == (["bc", "a"], False)
    menu(gm, (2, 2), "Send the party to “Hall”")
    assert len(hall.document.map.tokens) == 3
    menu(gm, (5, 3), "Unlink")
    assert not any(f.link for tab in both for f in tab.document.map.features.values())


def test_enter_sends_the_party_through_the_stairs_that_are_offered(gm, both):
    menu(gm, (5, 3), "Link to")
    pick(gm, (1, 1))
    gm.accept()
    gm.drag(mid(2, 2), mid(4, 2))
    gm.keys("Return")
    assert on(*both) == ["b", "ac"]


def test_two_places_on_one_map_are_linked_in_draw(gm):
    gm.open(HALL, "draw").keys("P")
    menu(gm, (5, 3), "Link to")
    pick(gm, (9, 1))
    gm.accept()
    gm.keys("Ctrl+2")
    gm.drag(mid(2, 2), mid(4, 2))
    gm.push("Send the party")
    assert {gm.map.tokens[name].at for name in "ac"} <= {(9, 1), (10, 1), (9, 2), (10, 2)}
    assert gm.window.findChild(JourneyOffer).isHidden()


def test_links_made_before_saving_follow_each_save(gm, both, monkeypatch, tmp_path):
    hall, crypt = both
    menu(gm, (5, 3), "Link to")
    pick(gm, (1, 1))
    gm.accept()
    up, down, copy = tmp_path / "up.masume", tmp_path / "deep/down.masume", tmp_path / "else/copy.masume"
    save_as(gm, monkeypatch, hall, up)
    save_as(gm, monkeypatch, crypt, down)
    assert (saved_link(down).map, hall.document.unsaved) == ("../up.masume", True)
    save_as(gm, monkeypatch, hall, copy)
    assert saved_link(copy).map == "../deep/down.masume"
    assert [f.link.map for f in crypt.document.map.features.values() if f.link] == ["../else/copy.masume"]


def test_a_linked_file_is_opened_only_by_the_click(gm, tmp_path):
    saving.save_map(LINKED, tmp_path / "hall.masume")
    saving.save_map(CRYPT, tmp_path / "crypt.masume")
    gm.window.files.open(tmp_path / "hall.masume")
    gm.drag(mid(2, 2), mid(4, 2))
    assert len(gm.workspace.tabs) == 1
    gm.push("Send the party")
    assert on(*gm.workspace.tabs) == ["b", "ac"]


def test_a_renamed_file_is_found_and_the_link_mended(gm, tmp_path, monkeypatch):
    saving.save_map(LINKED, tmp_path / "hall.masume")
    saving.save_map(CRYPT, tmp_path / "tomb.masume")
    gm.window.files.open(tmp_path / "hall.masume")
    gm.answer_file_dialogs(monkeypatch, tmp_path / "tomb.masume")
    gm.drag(mid(2, 2), mid(4, 2))
    button = gm.find_button("Send the party")
    QTimer.singleShot(0, lambda: gm.push("Find it", gm.dialog()))
    button.click()
    assert on(*gm.workspace.tabs) == ["b", "ac"]
    assert gm.workspace.tabs[0].document.map.features["f1"].link == Link("tomb.masume", "gate")


def test_a_renamed_file_that_is_open_is_known_by_its_stairs(gm, tmp_path):
    saving.save_map(CRYPT.put(Feature("way-0000abcd", "arrival", (1, 1))), tmp_path / "tomb.masume")
    gm.window.files.open(tmp_path / "tomb.masume")
    gm.open(HALL.put(replace(STAIRS, link=Link("crypt.masume", "way-0000abcd"))))
    menu(gm, (5, 3), "Send the party")
    assert on(*gm.workspace.tabs) == ["ac", "b"]


@pytest.mark.parametrize(
    "file", ["gone.masume", ".", "x" * 5000, "a\0b"], ids=["gone", "folder", "long", "nul"]
)
def test_a_link_to_no_file_moves_nobody(gm, tmp_path, file):
    gm.open(HALL.put(replace(STAIRS, link=Link(file, "gate")))).workspace.tab.path = tmp_path / "hall.masume"
    gm.drag(mid(2, 2), mid(4, 2))
    button, said = gm.find_button("Send the party"), []
    QTimer.singleShot(0, lambda: (said.append(gm.dialog().text()), gm.push("Cancel", gm.dialog())))
    button.click()
    assert "is missing" in said[0] and on(*gm.workspace.tabs) == ["abc"]


def test_cut_stairs_keep_their_link_when_pasted(gm):
    top, foot = (
        replace(STAIRS, id=a, at=(x, 2), link=Link("", b)) for a, b, x in (("u", "d", 0), ("d", "u", 4))
    )
    gm.open(Map.blank(12, 8).put(top, foot), "draw").keys("S")
    gm.drag(mid(0, 2), mid(1, 3))
    gm.keys("Ctrl+X", "Ctrl+V")
    gm.click((9, 5))
    assert gm.map.features == {"u": replace(top, at=(8, 4)), "d": foot}
    gm.keys("Del")
    assert gm.map.features == {"d": replace(foot, link=None)}


def test_an_end_that_is_gone_is_said(gm):
    gm.open(HALL.put(replace(STAIRS, link=Link("", "gone"))))
    menu(gm, (5, 3), "Send the party")
    assert "The other end is not on" in gm.window.notice.text.text()
    assert gm.map.tokens == HALL.tokens


def test_reset_for_play_is_one_step(gm):
    gm.open(HALL.put(foe("b", (9, 6), "prone")))
    gm.drag(mid(2, 2), mid(3, 2))
    tried = gm.map
    gm.window.commands["reset-for-play"].trigger()
    gm.dialog().heal.click()
    gm.accept()
    assert (bool(tried.log), gm.map.log, gm.map.tokens["b"].conditions) == (True, {}, ())
    gm.keys("Ctrl+Z")
    assert gm.map == tried


FOGGY = replace(LINKED, options=Options(fog="sight", mask_names=True))
OPEN_CRYPT = replace(CRYPT, options=Options()).put(foe("lich", (1, 1)), wall("w", (4, 0), (4, 8)))


@pytest.mark.parametrize("way", ["card", "menu", "dialog"])
def test_the_board_never_shows_a_map_that_was_left_without_fog(gm, tmp_path, way):
    saving.save_map(OPEN_CRYPT, tmp_path / "crypt.masume")
    saving.save_map(FOGGY, tmp_path / "hall.masume")
    for name in ("crypt", "hall")[way != "dialog" :]:
        gm.window.files.open(tmp_path / f"{name}.masume")
    gm.keys("Ctrl+2", "F5")
    player_scene, shown = gm.window.board.scene, set()
    player_scene.changed.connect(lambda: shown.update(player_scene.map.tokens))
    if way == "card":
        gm.drag(mid(2, 2), mid(4, 2))
        gm.push("Send the party")
    elif way == "menu":
        menu(gm, (5, 3), "Send the party")
    else:
        send(gm)
    crypt = gm.workspace.tab
    assert (gm.map.name, gm.map.options.fog, gm.map.options.mask_names) == ("Crypt", "sight", True)
    assert gm.window.board.tab is crypt and "a" in shown and "lich" not in shown
    gm.keys("Ctrl+Z")
    assert gm.window.board.tab is not crypt and "lich" not in shown


def test_the_gm_can_leave_the_next_map_in_the_open_and_monsters_bring_no_fog(gm):
    gm.open(OPEN_CRYPT).open(FOGGY).click(mid(9, 6))
    hall = gm.workspace.tab
    gm.keys("Ctrl+Shift+J")
    gm.accept()
    assert (gm.map.name, gm.map.options) == ("Crypt", Options())
    gm.workspace.switch_to(hall)
    gm.keys("Ctrl+J")
    gm.dialog().secret.setChecked(False)
    assert "no fog" in gm.dialog().cautions.text()
    gm.accept()
    assert (len(gm.map.tokens), gm.map.options) == (4, Options(fog_chosen=True))


def test_stairs_are_linked_to_an_upper_floor_of_another_map_and_lead_back(gm):
    inn, hall = gm.open(house(3)).open(HALL).workspace.tabs[-2:]
    menu(gm, (4, 2), "Link to")
    gm.dialog().picker.show_floor(2)
    pick(gm, (6, 5))
    gm.accept()
    menu(gm, (4, 2), "Send the party")
    assert {token.floor for token in inn.document.map.tokens.values()} == {2} and gm.workspace.floor == 2
    assert not any(each.link and each.link.map for each in inn.document.map.features.values())
    menu(gm, (6, 5), "Send the party")
    assert [token.floor for token in hall.document.map.tokens.values()] == [0, 0, 0] and on(inn) == [""]


def test_the_whole_party_is_sent_up_the_stairs_of_one_map(gm):
    gm.open(house().put(hero("a", (5, 5)), hero("c", (6, 6))))
    menu(gm, (10, 3), "Send the party")
    assert {token.floor for token in gm.workspace.map.tokens.values()} == {1} and gm.workspace.floor == 1
