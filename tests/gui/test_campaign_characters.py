"""A character is one thing on every map of its campaign, and no copy that differs is ever lost."""

import json
import shutil
from dataclasses import replace

import pytest
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from masume.core.editing.journeys.travellers import namesakes
from masume.core.formats.native.masume_file import dumps
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.game.health_actions import DealDamage
from masume.core.game.sheet_actions import EditSheet, PlaceToken
from masume.core.game.token_actions import Remove
from masume.core.model.map import Map
from masume.core.model.sheet import Condition, End
from masume.core.model.tokens import Token
from support.campaigns import GATE, character, map_path, place, three_maps, write_campaign
from support.driver import RIGHT, Answer, answer_boxes, mid
from support.scenes import fighter


class Table:
    """The window, with the campaign's maps and characters by name."""

    def __init__(self, gm, folder):
        self.gm, self.folder, self.workspace = gm, folder, gm.workspace

    def go(self, name):
        self.gm.window.files.open(map_path(self.folder, name))
        QApplication.processEvents()
        return self.workspace.tab

    def who(self, name):
        (token,) = (token for token in self.gm.map.tokens.values() if token.name == name)
        return token

    def hp(self, name):
        return self.who(name).health.hp

    def hurt(self, name, amount):
        assert self.workspace.submit(DealDamage(token=self.who(name).id, amount=amount))

    def edit(self, who, **changes):
        token = self.who(who)
        assert self.workspace.submit(EditSheet(token=token.id, sheet=replace(token, **changes)))

    def send(self, name):
        self.gm.keys("Ctrl+J")
        maps = self.gm.dialog().picker.maps
        maps.activated.emit(maps.findText(name))
        self.gm.accept()
        QApplication.processEvents()

    def save_and_reopen(self):
        self.gm.window.files.save_all()
        self.gm.window.commands["campaign-close"].trigger()
        assert not self.workspace.tabs

    def hurt_in_file(self, map_name, name, hp):
        map_ = open_map(path := map_path(self.folder, map_name)).map
        token = map_.tokens[name]
        save_map(map_.put(replace(token, health=replace(token.health, hp=hp))), path)

    def stored_hp(self, name):
        return json.loads((self.folder / "characters" / f"{name}.json").read_bytes())["token"]["health"]["hp"]

    @property
    def differing(self):
        return list(self.gm.window.differing.lines.values())


@pytest.fixture
def table(gm, tmp_path):
    made = Table(gm, three_maps(tmp_path / "campaign"))
    made.go("Road")
    gm.window.campaigns.refresh()
    return made


@pytest.fixture
def split(table):
    """The campaign's witch has 15 hit points. The crypt's was given 3 while its file was away."""
    table.hurt("Witch", 5)
    table.save_and_reopen()
    table.hurt_in_file("Crypt", "Witch", 3)
    table.go("Crypt")
    return table


@pytest.mark.parametrize("reopened", [False, True])
def test_a_change_on_one_map_reaches_the_others_but_for_what_belongs_to_the_map(table, reopened):
    table.edit("Witch", name="Hag", stats={"level": 9, "slot-1": 2}, hidden=True, side="neutral")
    table.hurt("Hag", 5)
    conditions = Condition("poisoned", "Witch"), Condition("blinded", end=End("turn-end", "Witch"))
    table.workspace.document.do(
        "Curse", lambda map_: map_.put(replace(table.who("Hag"), conditions=conditions))
    )
    if reopened:
        table.save_and_reopen()
    tab = table.go("Crypt")
    hag = table.who("Hag")
    assert (hag.stats, hag.health.hp, hag.conditions) == (
        {"level": 9, "slot-1": 2},
        15,
        (Condition("poisoned"),),
    )
    assert (hag.hidden, hag.side, table.differing) == (False, "enemy", [])
    assert tab.document.unsaved != reopened


def test_undoing_a_change_undoes_it_on_the_other_maps(table):
    table.hurt("Witch", 5)
    table.go("Crypt")
    table.go("Road")
    table.gm.keys("Ctrl+Z")
    table.go("Crypt")
    assert table.hp("Witch") == 20


def test_saving_the_older_of_two_changes_and_discarding_the_later_keeps_the_older(table, monkeypatch):
    road = table.workspace.tab
    table.hurt("Witch", 5)
    crypt = table.go("Crypt")
    table.hurt("Witch", 5)
    table.gm.window.files.save(road)
    answer_boxes(monkeypatch, Answer.Discard)
    table.gm.window.files.close(crypt)
    table.go("Crypt")
    assert table.hp("Witch") == table.stored_hp("Witch") == 15


def test_a_character_keeps_its_last_state_off_the_map_and_is_placed_again(table):
    table.hurt("Witch", 5)
    table.workspace.submit(Remove(tokens=("Witch",)))
    table.save_and_reopen()
    table.go("Inn")
    table.gm.click(mid(6, 6), button=RIGHT)
    table.gm.choose("Place a character", "Witch")
    assert (table.hp("Witch"), table.who("Witch").side, table.differing) == (15, "enemy", [])


def test_a_copy_that_differs_changes_nothing_until_the_gm_chooses(split):
    assert split.differing == ["HP: 3/20 here, 15/20 in the campaign"]
    split.hurt("Witch", 1)
    split.save_and_reopen()
    split.go("Road")
    assert split.hp("Witch") == split.stored_hp("Witch") == 15
    split.go("Crypt")
    assert split.differing == ["HP: 2/20 here, 15/20 in the campaign"]


@pytest.mark.parametrize(
    ("choice", "crypt", "road"),
    [("Use the campaign's", 15, 15), ("Use this map's", 3, 3), ("Keep both", 3, 15)],
)
def test_one_click_chooses_between_copies(split, choice, crypt, road):
    split.gm.push(choice)
    assert not split.gm.window.differing.isVisible()
    split.save_and_reopen()
    for name, hp in (("Crypt", crypt), ("Road", road)):
        split.go(name)
        assert (split.hp("Witch"), split.differing) == (hp, [])


@pytest.mark.parametrize(
    ("choice", "steps"), [("Use the campaign's", 1), ("Use this map's", 2), ("Keep both", 1)]
)
def test_undo_brings_the_choice_back(split, choice, steps):
    split.gm.push(choice)
    split.gm.keys(*["Ctrl+Z"] * steps)
    assert split.differing == ["HP: 3/20 here, 15/20 in the campaign"]


def test_a_renamed_map_is_still_only_out_of_date(table):
    table.gm.keys("Ctrl+S")
    table.hurt("Witch", 5)
    table.save_and_reopen()
    map_path(table.folder, "Crypt").rename(map_path(table.folder, "Tomb"))
    table.go("Tomb")
    assert (table.hp("Witch"), table.differing) == (15, [])


def test_a_character_file_changed_outside_does_not_overwrite_unsaved_work(table):
    table.gm.keys("Ctrl+S")
    table.hurt("Witch", 5)
    file = table.folder / "characters" / "Witch.json"
    file.write_text(file.read_text("utf-8").replace('"hp": 20', '"hp": 7'), "utf-8")
    table.gm.keys("Ctrl+S")
    assert table.differing == ["HP: 15/20 here, 7/20 in the campaign"] and table.stored_hp("Witch") == 7


def test_a_damaged_or_doubled_character_file_is_named_and_never_written_over(table):
    table.gm.keys("Ctrl+S")
    table.save_and_reopen()
    file = table.folder / "characters" / "Witch.json"
    file.write_text("<<<<<<< HEAD")
    table.go("Road")
    table.gm.keys("Ctrl+S")
    shutil.copy(file.with_name("Witch 2.json"), file.with_name("Witch 2 (conflicted copy).json"))
    table.gm.window.campaigns.refresh()
    damaged, doubled = table.gm.window.campaigns.campaign.problems
    assert "characters/Witch.json" in damaged and "conflicted copy" in doubled
    assert file.read_text() == "<<<<<<< HEAD" and table.stored_hp("Witch 2") == 20


def test_a_journey_replaces_a_renamed_characters_copy_and_undo_keeps_the_latest_state(table):
    table.go("Inn")
    crypt = table.go("Crypt")
    table.gm.click(mid(6, 6), button=RIGHT)
    table.gm.choose("Place a character", "The whole party")
    table.go("Inn")
    table.edit("Aria", name="Lady Aria")
    table.hurt("Bram", 4)
    table.send("Crypt")
    assert table.workspace.tab is crypt
    assert sorted(token.name for token in table.gm.map.tokens.values()) == [
        "Bram",
        "Goblin",
        "Lady Aria",
        "Witch",
    ]
    table.gm.keys("Ctrl+Z")
    for name in ("Inn", "Crypt"):
        table.go(name)
        assert (table.hp("Bram"), table.hp("Lady Aria"), table.differing) == (16, 20, [])


def test_continue_follows_the_party_and_not_its_copies(table):
    table.go("Inn")
    table.send("Road")
    table.go("Crypt")
    table.gm.click(mid(6, 6), button=RIGHT)
    table.gm.choose("Place a character", "The whole party")
    table.save_and_reopen()
    table.gm.window.files.open(table.folder)
    table.gm.window.commands["campaign-continue"].trigger()
    assert table.gm.map.name == "Road"


def test_wounds_from_a_map_outside_the_campaign_come_back_with_the_party(table):
    inn = table.go("Inn")
    table.workspace.add_new(Map.blank(12, 12, "Ambush").put(GATE))
    table.workspace.switch_to(inn)
    table.send("Ambush")
    table.hurt("Aria", 6)
    table.send("Crypt")
    table.gm.keys("Ctrl+S")
    assert table.stored_hp("Aria") == 14 and table.differing == []


def test_journeys_match_by_id_and_by_name_only_without_one():
    def matched(traveller, there):
        return bool(namesakes(place("", there), place("", traveller).tokens.values()))

    aria, stored = character("Aria"), fighter("Aria", 1, 1)
    assert matched(aria, aria | {"name": "Renamed"}) and not matched(aria, aria | {"character": "another"})
    assert matched(aria, stored) and matched(stored, aria) and matched(stored, stored)


def test_placing_a_party_token_makes_a_character_in_the_same_step(table):
    table.workspace.submit(PlaceToken(sheet=Token("", (4, 4), "Cora", side="party")))
    characters = table.gm.window.campaigns.campaign.characters
    cora = table.who("Cora")
    assert characters.latest(cora.character).sheet.name == "Cora"
    table.gm.keys("Ctrl+Z")
    assert table.workspace.document.undo_label is None and characters.latest(cora.character) is None


def test_the_party_of_stored_maps_becomes_one_set_of_characters(gm, tmp_path):
    maps = place("Old", fighter("Aria", 1, 1)), place("Older", fighter("Aria", 1, 1, hp=9))
    table = Table(gm, write_campaign(tmp_path / "campaign", *maps))
    table.go("Old")
    table.hurt("Aria", 1)
    table.go("Older")
    assert table.differing == ["HP: 9/9 here, 19/20 in the campaign"]


def test_the_players_copy_holds_nothing_of_the_campaign(table):
    table.go("Inn")
    shown = dumps(table.workspace.document.players_map)
    assert "Aria" in shown and "id-Aria" not in shown and "Salt Road" not in shown


def test_recovery_tells_later_work_from_a_copy_that_differs(table, new_window):
    table.gm.keys("Ctrl+S")
    table.hurt("Witch", 2)
    table.go("Crypt")
    table.hurt("Witch", 3)
    table.gm.window.autosave.handing_over = True
    table.gm.window.files.finish()
    again = Table(new_window(), table.folder)
    for record in again.gm.window.autosave.left_unsaved():
        again.workspace.add(again.gm.window.files.resume(record)[0], to_front=False)
    again.go("Road")
    assert (again.hp("Witch"), again.differing) == (15, [])


def test_a_map_can_be_saved_elsewhere_when_the_campaign_cannot_be_written(table, tmp_path, monkeypatch):
    table.hurt("Witch", 5)
    (table.folder / "characters").write_text("in the way")
    asked = answer_boxes(monkeypatch, Answer.Yes)
    table.gm.answer_file_dialogs(monkeypatch, rescued := tmp_path / "rescued.masume")
    assert table.gm.window.files.save(table.workspace.tab) and "characters" in asked[0]
    assert open_map(rescued).map.tokens["Witch"].health.hp == 15
    assert open_map(map_path(table.folder, "Road")).map.tokens["Witch"].health.hp == 20


def test_a_monster_is_made_a_character_edited_from_home_and_removed_with_undo(table):
    gm = table.gm

    def menu_of_goblin():
        gm.window.campaigns.show_home()
        QApplication.processEvents()
        listed = gm.window.home_page.home.content.characters
        row = [each.hit.title for each in listed.hits.rows].index("Goblin")
        spot = listed.visualRect(listed.hits.index(row)).center()
        listed.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot))

    table.go("Crypt")
    gm.click(mid(3, 3), button=RIGHT)
    gm.choose("Make it a character")
    menu_of_goblin()
    gm.choose("Edit sheet")
    gm.dialog().name.setText("Goblin")
    gm.accept()
    table.hurt("Goblin", 2)
    table.workspace.submit(Remove(tokens=("Goblin",)))
    gm.keys("Ctrl+Alt+S")
    menu_of_goblin()
    gm.choose("Remove from the campaign")
    assert not (table.folder / "characters" / "Goblin.json").exists()
    gm.push("Undo", gm.window.home_page)
    assert table.stored_hp("Goblin") == 18


def test_the_rows_of_who_goes_do_not_overlap(themed, table):
    table.go("Inn")
    table.gm.keys("Ctrl+J")
    who = table.gm.dialog().who
    QApplication.processEvents()
    assert who.visualItemRect(who.item(0)).bottom() < who.visualItemRect(who.item(1)).top()


def test_saving_all_keeps_the_campaigns_maps_though_the_gm_names_no_file_for_a_new_one(table, monkeypatch):
    monkeypatch.setattr("masume.gui.window.open_save.ask_save_path", lambda *_arguments: None)
    table.gm.open(Map.blank(4, 4))
    assert table.workspace.submit(PlaceToken(sheet=Token("", (1, 1), "Rat")))
    table.go("Crypt")
    table.hurt("Witch", 5)
    table.gm.keys("Ctrl+Alt+S")
    assert [tab.path for tab in table.workspace.tabs if tab.document.unsaved] == [None]
    assert table.stored_hp("Witch") == 15
