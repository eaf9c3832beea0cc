import json
from dataclasses import replace
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.formats.native.library import open_library, save_library
from masume.core.model.map import Map, in_order
from masume.core.model.sheet import Damage, Health
from masume.core.model.tokens import Speeds, Token
from masume.core.model.weapons import weapon
from masume.core.rules.built_in_creatures import built_in_creatures
from masume.core.rules.ruleset import RULESETS
from masume.core.rules.srd.monsters import all_monsters
from masume.gui.player_view.captions import turns_of
from masume.gui.render.glyphs import glyph
from masume.gui.render.tokens import face_of, token_places, token_places_after
from masume.gui.settings import user_folder
from masume.gui.tokens.appearance import ICONS
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.library_store import save_to_library
from masume.gui.tokens.portraits import drop_picture
from masume.gui.tokens.tool import TokenTool
from masume.gui.tool import Pointer
from masume.gui.widgets import choose
from support.driver import RIGHT, mid
from support.pictures import picture
from support.table import Table, foe, hero


@pytest.fixture
def tool(gm):
    gm.open(Map.blank(12, 8)).keys("T")
    assert isinstance(gm.canvas.tool, TokenTool) and gm.canvas.tool.panel.isVisible()
    return gm.canvas.tool


@pytest.fixture
def notices(gm):
    heard = []
    gm.workspace.noticed.connect(heard.append)
    return heard


def stored():
    return open_library(user_folder() / "library.json")[0]


def pick(tool, name):
    tool.panel.content.search.setText(name)
    tool.panel.content.search.returnPressed.emit()


def sheet_of(gm, token):
    gm.open(Map.blank(12, 8).put(token))
    edit_token(gm.workspace, token.id)
    return gm.dialog()


def test_a_name_is_enough_and_each_click_places_one(gm, tool):
    tool.panel.content.name.setText("Cultist")
    tool.panel.content.hide_it.setChecked(True)
    tool.panel.content.group.setText("Ambush")
    gm.click(mid(1, 1))
    gm.double_click(mid(3, 2))
    gm.click(mid(-1, 2))
    first, second = in_order(gm.map.tokens)
    assert first == Token(first.id, (1, 1), "Cultist", letter="A", side="enemy", hidden=True, group="Ambush")
    assert (second.label, gm.workspace.selected) == ("Cultist B", [second])
    gm.workspace.document.undo()
    assert [token.name for token in gm.map.tokens.values()] == ["Cultist"]


def test_an_entry_lends_its_sheet_until_the_gm_starts_afresh(gm, tool):
    pick(tool, "OGRE")
    tool.panel.content.name.setText("Grub")
    gm.click((4.1, 3.9))
    gm.push("Start from a blank", tool.panel)
    gm.click(mid(0, 0))
    grub, blank = in_order(gm.map.tokens)
    assert (grub.name, grub.at, grub.size, grub.health.hp) == ("Grub", (3, 3), "large", 59)
    assert (blank.name, blank.size, blank.health.hp) == ("Enemy", "medium", None)


def test_a_ghost_shows_under_the_pointer(gm, tool):
    before = gm.finished()
    gm.hover(mid(5, 4))
    at = gm.canvas.camera.point(mid(5, 4)).toPoint()
    assert gm.finished().pixel(at) != before.pixel(at) and not gm.map.tokens


def test_locked_tokens_are_left_alone(gm, tool, notices):
    gm.workspace.view(replace(gm.workspace.viewing, locked=frozenset({"tokens"})))
    gm.click(mid(1, 1))
    assert not gm.map.tokens and notices == ["The tokens are locked. Unlock them under Layers in Draw mode."]


def test_a_dropped_picture_makes_a_token_or_becomes_a_portrait(gm, tool, tmp_path, notices):
    red, blue, broken = (tmp_path / name for name in ("Old_Tom.png", "b.png", "c.png"))
    red.write_bytes(picture("red").data)
    blue.write_bytes(picture("blue").data)
    broken.write_text("not a picture")
    assert not drop_picture(gm.workspace, red, Pointer(mid(2, 2)))
    assert tool.drop_picture(red, Pointer(mid(2, 2)))
    (before,) = gm.map.tokens.values()
    assert tool.drop_picture(blue, Pointer(mid(2, 2))) and tool.drop_picture(broken, Pointer(mid(2, 2)))
    (after,) = gm.map.tokens.values()
    assert after.name == "Old Tom" and list(gm.map.pictures) == [after.picture] != [before.picture]
    assert "c.png" in notices[-1]


def test_the_party_goes_from_one_map_to_another_with_its_pictures(gm, tool):
    face = picture()
    gm.open(Map.blank(5, 5).put(face, Token("k", (1, 1), "Kaede", side="party", picture=face.id)))
    gm.workspace.use_tool("token")
    gm.click(mid(1, 1), button=RIGHT)
    gm.choose("Save to the library")
    gm.open(Map.blank(5, 5))
    gm.workspace.use_tool("token")
    pick(tool, "kae")
    gm.click(mid(2, 2))
    (kaede,) = gm.map.tokens.values()
    assert kaede.side == "party" and gm.map.pictures[kaede.picture].data == face.data


def test_a_newer_library_is_reported_and_never_written(gm, tool, notices):
    user_folder().mkdir(exist_ok=True)
    (path := user_folder() / "library.json").write_text(text := '{"format": "masume-library", "version": 9}')
    gm.click(mid(1, 1))
    save_to_library(gm.workspace, gm.map.tokens)
    assert (
        path.read_text() == text and "newer Masume" in notices[-1] and tool.panel.content.problem.isVisible()
    )


def test_a_damaged_library_stays_reported(gm, tool):
    user_folder().mkdir(exist_ok=True)
    (user_folder() / "library.json").write_text("{")
    for name in ("select", "token", "select", "token"):
        gm.workspace.use_tool(name)
    assert (
        tool.panel.content.problem.isVisible()
        and "library.unreadable-1.json" in tool.panel.content.problem.text()
    )


def test_importing_editing_and_deleting_entries(gm, tool, tmp_path, monkeypatch, notices):
    (path := tmp_path / "m.json").write_text(
        json.dumps([{"name": "Gremlin", "hit_points": 10}, {"name": ""}])
    )
    gm.answer_file_dialogs(monkeypatch, path)
    gm.push("Import creatures", tool.panel)
    gm.push("Choose files", gm.dialog())
    assert "Creature 2" in gm.dialog().remarks.toPlainText()
    gm.push("Add to the library", gm.dialog())
    assert notices[-1] == "Added to the library, or updated there: 1."
    pick(tool, "gremlin")
    gm.push("Edit the entry", tool.panel)
    gm.dialog().name.setText("Orc")
    gm.accept()
    assert "already has “Orc”" in gm.dialog().problem.text()
    gm.dialog().name.setText("Imp lord")
    gm.accept()
    assert stored().named("Imp lord").health.hp == 10 and tool.panel.content.template()[0].name == "Imp lord"
    gm.push("Delete from", tool.panel)
    assert not stored().own and tool.panel.content.template()[0].health.hp is None
    for name in ("Imp lord", "Gremlin"):
        gm.push("Undo the last change", tool.panel)
        assert stored().named(name).health.hp == 10
    gm.push("Undo the last change", tool.panel)
    assert not stored().own and not tool.panel.content.library_store.can_undo


def test_undo_in_the_library_never_loses_what_another_masume_stored(gm, tool, notices):
    pick(tool, "orc")
    gm.push("Delete from", tool.panel)
    save_library(stored().put(Token("", (0, 0), "Theirs")), user_folder() / "library.json")
    gm.push("Undo the last change", tool.panel)
    assert stored().named("Theirs") and "changed elsewhere" in notices[-1]


def test_the_token_tools_menu_hands_out_a_light(gm, tool):
    gm.click(mid(1, 1))
    gm.click(mid(1, 1), button=RIGHT)
    gm.choose("Carried light", "Torch")
    assert all(token.light for token in gm.map.tokens.values())


def test_the_panels_menu_hands_out_a_light(gm):
    gm.open(Map.blank(4, 4).put(Token("a", (1, 1)))).click(mid(1, 1))
    gm.push("More")
    gm.choose("Carried light", "Torch")
    assert gm.map.tokens["a"].light


def test_the_sheet_is_one_undo_step(gm):
    sheet = sheet_of(gm, before := Token("a", (11, 7), "Thing", stats={"will": 3, "dex": 1}))
    sheet.max_hp.setFocus()
    gm.type("22")
    choose(sheet.size_box, "large")
    for field, text in (
        (sheet.stats["ac"], "１５"),
        (sheet.stats["dex"], ""),
        (sheet.speeds["fly"], "60"),
        (sheet.senses["darkvision"], "30"),
        (sheet.immunities, "Fire、 Prone"),
        (sheet.abilities.attack.name, "Claw"),
        (sheet.abilities.attack.bonus, "+4"),
        (sheet.abilities.attack.damage, "1d6 + 2 Slashing + 2d6 fire, 3"),
    ):
        field.setText(text)
    gm.accept()
    assert gm.map.tokens["a"] == replace(
        before,
        at=(10, 6),
        size="large",
        health=Health(22, 22),
        stats={"will": 3, "ac": 15},
        speed_ft=Speeds(fly=60),
        senses_ft={"darkvision": 30},
        immunities=("fire", "prone"),
        abilities=(weapon("Claw", 4, (Damage("1d6+2", "slashing"), Damage("2d6", "fire"), Damage("3"))),),
    )
    gm.workspace.document.undo()
    assert gm.map.tokens["a"] == before


@pytest.mark.parametrize("typed", ["1d6+", "1d6 2 fire", "2d6fire", "fire 1d6"])
def test_a_slip_in_the_dice_keeps_the_sheet_open_and_is_pointed_at(gm, typed):
    field = sheet_of(gm, Token("a", (0, 0))).abilities.attack.damage
    field.setText(typed)
    gm.accept()
    assert (
        typed in gm.dialog().problem.text() and field.property("wrong") and not gm.map.tokens["a"].abilities
    )


def test_icons_terms_and_attacks_are_chosen_with_the_mouse(gm):
    sheet = sheet_of(gm, Token("a", (0, 0), abilities=(weapon("Bite"), weapon("Claw"))))
    gm.push("Icon", sheet)
    gm.push("spider", QApplication.activePopupWidget())
    sheet.resistances.actions()[0].trigger()
    gm.choose("cold")
    sheet.abilities.list.setCurrentIndex(sheet.abilities.list.texts.index(0))
    gm.push("Remove the ability", sheet)
    gm.accept()
    token = gm.map.tokens["a"]
    assert (token.icon, token.resistances, token.abilities) == ("mdi6.spider", ("cold",), (weapon("Claw"),))


def test_a_sheet_that_is_only_looked_at_changes_nothing_and_fits_a_small_screen(gm):
    monsters = list(all_monsters().values())
    odd = Token("", (0, 0), facing=10, health=Health(wounds=4, dead=True), notes="<b>a\u00a0b", reach_ft=7.5)
    for token in (odd, *monsters[::120], max(monsters, key=lambda monster: len(monster.abilities))):
        sheet = sheet_of(gm, replace(token, id="a"))
        assert sheet.width() <= 1200 and sheet.height() <= 660
        gm.accept()
        assert not QApplication.activeModalWidget() and gm.workspace.document.undo_label is None


def test_every_icon_that_is_offered_exists(themed):
    assert not [
        name
        for name in (*ICONS, *(each.icon for name in RULESETS for each in built_in_creatures(name)))
        if glyph(name) is None
    ]


def test_a_click_on_a_token_selects_it_and_a_double_click_opens_its_sheet(gm, tool):
    gm.double_click(mid(1, 1))
    gm.click(mid(3, 3))
    gm.click(mid(1, 1))
    assert len(gm.map.tokens) == 2 and gm.workspace.selected[0].at == (1, 1)
    gm.double_click(mid(3, 3))
    assert gm.dialog().appearance.view.face.mark == "2" and len(gm.map.tokens) == 2


def test_a_right_click_works_after_a_double_click_whose_release_went_to_the_sheet(gm):
    gm.open(Map.blank(4, 4).put(Token("a", (1, 1)))).click(mid(1, 1))
    gm.press(mid(1, 1), double=True)
    gm.lose_release()
    gm.dialog().reject()
    gm.click(mid(1, 1), button=RIGHT)
    gm.choose("Remove")
    assert not gm.map.tokens


def test_a_name_can_be_pasted(gm, tool):
    QApplication.clipboard().setText("アリス")
    tool.panel.content.name.setFocus()
    gm.keys("Ctrl+A", "Ctrl+V")
    assert tool.panel.content.name.text() == "アリス"


def test_a_mount_that_squeezes_fills_its_square_beneath_its_rider():
    horse, rider = Token("h", (1, 1), size="large", squeezing=True), Token("r", (1, 1), mount="h")
    places = token_places(Map.blank(4, 4).put(horse, rider))
    assert [(token.id, round(disc.width(), 1)) for token, disc in places] == [("h", 0.9), ("r", 0.6)]


@pytest.mark.parametrize(("rules", "shown", "typed"), [("dnd5e", "10", "−7.5"), ("dnd4e-house", "2", "-1.5")])
def test_elevation_is_shown_and_typed_in_the_rule_sets_unit(gm, rules, shown, typed):
    gm.open(replace(Map.blank(4, 4), rules=rules).put(Token("a", (0, 0), mode="fly", elevation=4)))
    edit_token(gm.workspace, "a")
    field = gm.dialog().elevation
    assert field.text() == shown
    field.setText("1.2")
    gm.accept()
    assert "multiple of" in gm.dialog().problem.text()
    field.setText(typed)
    gm.accept()
    assert gm.map.tokens["a"].elevation == -3


@pytest.mark.parametrize(
    ("rules", "hp", "badges"), [("dnd4e-house", 10, 1), ("dnd4e-house", 11, 0), ("dnd5e", 10, 0)]
)
def test_bloodied_shows_on_the_token_and_in_the_players_order_under_4e(themed, rules, hp, badges):
    table = Table(replace(hero(), health=Health(hp, 20)), rules=rules).fight("a")
    (turn,) = turns_of(table.document.players_map)
    assert (len(face_of(table.map, table["a"]).badges), len(turn.badges)) == (badges, badges)


def test_the_players_order_keeps_the_unseen_drops_the_beaten_and_cuts_no_name(themed):
    gunners = [replace(foe(name, (5, 5), group="g"), name="Gunner Lv 3") for name in "de"]
    table = Table(hero(), replace(foe(), name="Orc"), foe("c", hp=9), *gunners, enemy_hp="exact")
    table.fight("a", "b", "c", "d", "e").edit_sheet("b", hidden=True).edit_sheet("c", health=Health(0, 9))
    assert [turn.name for turn in turns_of(table.document.players_map)] == ["a", "Orc", "Gunner Lv 3"]


def test_each_check_has_its_own_number_of_dice_under_arianrhod(gm):
    token = Token("a", (0, 0), stats={"evasion-dice": 4, "luck-dice": 3})
    edit_token(gm.open(replace(Map.blank(4, 4), rules="arianrhod").put(token)).workspace, "a")
    gm.dialog().check_dice.fields["accuracy"].setText("3")
    gm.dialog().check_dice.fields["luck"].clear()
    gm.accept()
    assert gm.map.tokens["a"].stats == {"accuracy-dice": 3, "evasion-dice": 4}


def test_a_typed_name_finds_its_monster_and_only_enter_takes_it(gm, tool):
    panel = tool.panel.content
    QTest.keyClicks(panel.name, "wyv")
    assert [row.name for row in panel.entries.found.rows] == ["Wyvern"]
    assert (panel.template()[0].name, panel.template()[0].abilities) == ("wyv", ())
    QTest.keyClicks(panel.name, "x")
    assert not panel.search.text()
    QTest.keyClick(panel.name, Qt.Key.Key_Backspace)
    QTest.keyClick(panel.name, Qt.Key.Key_Return)
    assert (panel.template()[0].name, panel.template()[0].health.hp) == ("Wyvern", 110)


@pytest.mark.parametrize("mount", [None, "t1"])
def test_tokens_make_room_for_a_mover_as_they_would_if_laid_out_afresh(mount):
    random = Random(3)
    map_ = Map.blank(4, 4).put(*(Token(f"t{n}", (n % 2, 0), f"Orc {n}") for n in range(5)))
    map_ = map_.put(Token("rider", (1, 0), "Rider", mount=mount), Token("ogre", (0, 0), "Ogre", "large"))
    places = token_places(map_)
    for _move in range(40):
        mover = map_.tokens[random.choice(sorted(map_.tokens))]
        old, map_ = map_, map_.put(replace(mover, at=(random.randrange(3), random.randrange(2))))
        places = token_places_after(places, old, map_)
        assert places == token_places(map_)
