"""What each format version stored opens whole."""

import json
from dataclasses import replace

import pytest

from masume.core.campaign.character_files import character_bytes, read_character
from masume.core.editing.document import Document
from masume.core.formats.native import library
from masume.core.formats.native.house_file import kept_in
from masume.core.formats.native.masume_file import dumps, loads
from masume.core.formats.opening import open_map
from masume.core.formats.own_art import OwnArtLibrary
from masume.core.formats.recovery import store
from masume.core.game.game import Game
from masume.core.game.open_questions import AnswerQuestion, open_questions
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import in_order
from masume.core.model.shapes import SHAPE_KINDS
from masume.core.model.sheet import Spent
from masume.core.model.tokens import Token
from masume.core.play.abilities import attack_of, find_ability
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import RULESETS
from support.frozen import VERSION_1, VERSION_2, without_older_attacks
from support.table import Table

MAPS = sorted((VERSION_1 / "maps").glob("*.masume"))
HOME = VERSION_1 / "home"
RELABELLED = {
    "cellar": {"Goblin A": "Goblin 2", "Goblin 2": "Goblin 3"},
    "vault": {"Goblin A": "Goblin 2", "Goblin 2": "Goblin 3"},
}
"""The only labels that change, new to old: a copy that the party has not seen gives its number back."""


def lost(stored, written, place=""):
    """Lists the places of the stored values that were not written again."""
    if isinstance(stored, dict) and isinstance(written, dict):
        return [each for key in stored for each in lost(stored[key], written.get(key), f"{place}.{key}")]
    if isinstance(stored, list) and isinstance(written, list) and len(stored) == len(written):
        pairs = enumerate(zip(stored, written, strict=True))
        return [each for index, pair in pairs for each in lost(*pair, f"{place}[{index}]")]
    return [] if stored == written or place == ".version" else [place]


def with_numbers_in_names(map_, stem):
    """Gives the map's JSON with each copy named as version 1 named it."""
    written = json.loads(dumps(map_))
    for token in written.get("tokens", []):
        if (label := map_.tokens[token["id"]].label) != token.get("name", token["id"]):
            token["name"] = RELABELLED.get(stem, {}).get(label, label)
    return written


@pytest.mark.parametrize("path", MAPS, ids=lambda path: path.stem)
def test_a_map_keeps_every_stored_value(path):
    loaded = open_map(path)
    assert not loaded.warnings
    written = with_numbers_in_names(loaded.map, path.stem)
    assert lost(without_older_attacks(json.loads(path.read_bytes()), written), written) == []
    assert loads(dumps(loaded.map)).map == loaded.map
    assert Document(loaded.map).players_map.bounds == loaded.map.bounds


@pytest.mark.parametrize("rules", ["dnd5e", "dnd4e-house", "arianrhod", "kijin"])
def test_a_fight_in_mid_attack_goes_on(rules):
    table = Table()
    table.document = Document(open_map(VERSION_1 / "maps" / f"{rules}-mid-attack.masume").map)
    table.game = Game(table.document)
    assert (table.map.rules, len(table.asked)) == (rules, 1)
    turn, target = table.turn, table.asked[0][1]
    before = table.hp(target)
    while questions := open_questions(table.referee):
        first = questions[0]
        if first.purpose:
            faces = [sides if first.purpose != "check" else 1 for sides in first.dice]
            table.submit(AnswerQuestion(question=first.id, faces=faces, total=None if faces else 0))
        else:
            table.submit(AnswerQuestion(question=first.id, choice=next(iter(first.options))))
    assert table.hp(target) < before
    assert table.next().turn != turn


def test_the_library_keeps_every_entry():
    text = (HOME / "library.json").read_text("utf-8")
    opened = library.loads(text)
    assert len(opened.own) == 9
    written = json.loads(library.dumps(opened))
    assert lost(without_older_attacks(json.loads(text), written), written) == []


@pytest.mark.parametrize("version", [VERSION_1, VERSION_2], ids=lambda path: path.name)
def test_house_rules_open_from_the_folder_and_in_a_map(version):
    texts, refusals = kept_in(version / "home" / "rules")
    carried = open_map(version / "maps" / "house-rules.masume").map.house_rules
    assert texts and not refusals
    for text in (*texts.values(), carried):
        rules = load_ruleset("house", text)
        assert not rules.problems and "burning" in rules.conditions and "dodging" not in rules.conditions


def test_recovery_data_gives_the_map_as_it_was_left():
    (record,) = store.records(HOME / "recovery")
    recovered = store.recover(record, record.versions[0])
    assert (record.about.state, recovered.warnings) == ("unsaved", ())
    assert recovered.map == open_map(VERSION_1 / "recovered.masume").map
    assert [token.label for token in in_order(recovered.map.tokens)][1:] == [
        "Goblin 1",
        "Gunner Lv 3",
        "Goblin A",
        "Goblin 2",
        "Goblin 3",
    ]
    assert [question.kind for question in in_order(recovered.map.questions)] == ["use"]


@pytest.mark.parametrize("rules", ["dnd5e", "dnd4e-house", "arianrhod", "kijin"])
def test_every_stored_attack_and_skill_can_be_used_at_its_old_cost(rules):
    path = VERSION_1 / "maps" / f"{rules}-mid-attack.masume"
    tokens = open_map(path).map.tokens
    for stored in json.loads(path.read_bytes())["tokens"]:
        user = replace(tokens[stored["id"]], id="a", at=(1, 1), conditions=(), mount=None, spent=Spent())
        older = [*stored.get("attacks", ()), *stored.get("skills", ())]
        for old in (each for each in older if each.get("timing") != "passive"):
            table = Table(user, Token("b", (5, 1), "Mark"), rules=rules)
            table.use("a", old["name"], *([] if "timing" in old else ["b"]))
            assert table.uses or any(old["name"] in line for line in table.lines)
            assert user.stats.get("mp", 0) - table["a"].stats.get("mp", 0) == old.get("cost", 0)
            if "damage" in old:
                attack = attack_of(table.referee, user, find_ability(table.referee, user, old["name"]))
                figures = (attack.bonus, attack.range_ft, [part.dice for part in attack.damage])
                assert figures == (
                    old.get("bonus"),
                    old.get("range"),
                    [part["dice"] for part in old["damage"]],
                )


@pytest.mark.parametrize("path", sorted(VERSION_2.rglob("*.masume")), ids=lambda path: path.stem)
def test_a_map_of_version_2_keeps_every_stored_value(path):
    loaded = open_map(path)
    assert not loaded.warnings
    assert lost(json.loads(path.read_bytes()), json.loads(dumps(loaded.map))) == []
    assert loads(dumps(loaded.map)).map == loaded.map
    assert Document(loaded.map).players_map.bounds == loaded.map.bounds


def test_the_shapes_and_props_of_version_2_give_their_squares_the_same_rules():
    map_ = open_map(VERSION_2 / "maps" / "every-field.masume").map
    surface, obstacle, height = map_.terrain.surface, map_.terrain.obstacle, map_.terrain.height
    assert {shape.kind for shape in map_.shapes.values()} == set(SHAPE_KINDS)
    assert surface[10, 14:17].tolist() == [Surface.WATER_1, Surface.WATER_2, Surface.WATER_1]
    assert (surface[4, 7], obstacle[4, 7]) == (Surface.UNEVEN, Obstacle.SMALL_SOFT)
    assert (obstacle[10, 7], obstacle[11, 1]) == (Obstacle.LARGE_HARD, Obstacle.SMALL_HARD)
    assert height[8, 0:5].tolist() == [2, 2, 2, 1, 0]
    assert [(floor.id, floor.base) for floor in map_.floors] == [("loft", 4), ("cellar", -4)]


@pytest.mark.parametrize("rules", RULESETS)
def test_a_fight_of_version_2_in_mid_use_goes_on(rules):
    table = Table()
    table.document = Document(open_map(VERSION_2 / "maps" / f"{rules}-mid-use.masume").map)
    table.game = Game(table.document)
    assert (table.map.rules, len(table.uses), table.hp("c")) == (rules, 1, 16)
    turn = table.turn
    while questions := open_questions(table.referee):
        first = questions[0]
        if first.purpose:
            faces = [sides if first.purpose != "check" else 1 for sides in first.dice]
            table.submit(AnswerQuestion(question=first.id, faces=faces, total=None if faces else 0))
        else:
            table.submit(AnswerQuestion(question=first.id, choice=next(iter(first.options))))
    assert table.hp("c") < 16
    assert table.next().turn != turn


def test_the_library_of_version_2_keeps_every_entry():
    text = (VERSION_2 / "home" / "library.json").read_text("utf-8")
    opened = library.loads(text)
    assert (len(opened.own), opened.under("dnd5e").named("Goblin")) == (4, None)
    assert lost(json.loads(text), json.loads(library.dumps(opened))) == []


def test_own_art_keeps_its_picture_and_its_rule():
    kept = OwnArtLibrary(VERSION_2 / "home" / "art")
    moss, statue = kept.entries()
    assert kept.problems == []
    assert (moss.kind, moss.size, moss.surface, moss.picture.pixels) == (
        "ground",
        (3, 3),
        Surface.ROUGH,
        (8, 8),
    )
    assert (statue.name, statue.kind, statue.size) == ("石像", "prop", (1.5, 1))
    assert (statue.rule.obstacle, statue.rule.light.dim) == (Obstacle.SMALL_HARD, 2)


@pytest.mark.parametrize("name", ["Aria", "楓"])
def test_a_character_keeps_every_stored_value_and_still_knows_its_copy(name):
    stored = read_character(path := VERSION_2 / "campaign" / "characters" / f"{name}.json")
    assert lost(json.loads(path.read_bytes()), json.loads(character_bytes(stored))) == []
    assert stored.copies == {"maps/Inn.masume": stored.state.digest}
