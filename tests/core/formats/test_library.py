import json
from dataclasses import replace

import pytest

from masume.core.errors import Refusal
from masume.core.formats.library import Library, dumps, loads, open_library, save_library
from masume.core.model.sheet import Condition, Health
from masume.core.model.tokens import Token
from support.mutation import mutants
from support.pictures import picture

KAEDE = Token("t9", (4, 5), "Kaede", side="party", health=Health(3, 31, 5), conditions=(Condition("prone"),))


def test_a_new_library_has_heroes_without_figures_and_monsters_with_them(tmp_path):
    library, problem = open_library(tmp_path / "library.json")
    entries = list(library.entries.values())
    assert (len(entries), problem) == (12, "")
    assert all(e.side == "party" and not e.stats and e.health == Health() for e in entries[:5])
    assert all(e.stats["ac"] and e.health.hp and e.attacks for e in entries[5:])


def test_a_kept_token_comes_back_rested_with_its_picture(tmp_path):
    path, face = tmp_path / "new folder" / "library.json", picture()
    save_library(Library().keep(KAEDE, face), path)
    library, _problem = open_library(path)
    kept = library.named("kaede")
    assert (kept.health, kept.conditions) == (Health(31, 31), ())
    assert library.pictures[kept.picture].data == face.data
    assert not library.without([kept.id]).pictures


def test_keeping_a_numbered_copy_replaces_its_namesake():
    library = Library().keep(Token("t1", (0, 0), "Goblin 3", stats={"ac": 20}))
    assert len(library.entries) == 12 and library.named("Goblin").stats == {"ac": 20}


def test_a_deleted_preset_stays_deleted_and_the_others_are_not_stored():
    text = dumps(Library().without(["preset-orc"]))
    assert "Goblin" not in text
    assert loads(text).named("Goblin") and not loads(text).named("Orc")


def test_an_import_replaces_presets_but_never_the_gms_own_entries():
    mine = Library().keep(replace(KAEDE, name="Lich"))
    library, added = mine.merged(
        Token("", (0, 0), name, notes="new") for name in ("Lich", "Orc", "Imp", "Imp")
    )
    assert (added, len(library.entries)) == (2, 14)
    assert [library.named(name).notes for name in ("Lich", "Orc", "Imp")] == ["", "new", "new"]


def test_unknown_fields_survive():
    stored = {
        "format": "masume-library",
        "version": 1,
        "shelves": [1],
        "tokens": [{"name": "A", "mood": "x"}],
    }
    again = json.loads(dumps(loads(json.dumps(stored)).keep(KAEDE)))
    assert again["shelves"] == [1] and again["tokens"][0]["mood"] == "x"


def test_each_damaged_file_is_set_aside_and_none_is_overwritten(tmp_path):
    path = tmp_path / "library.json"
    for text in ("{first", "{second"):
        path.write_text(text)
        library, problem = open_library(path)
        assert "line 1" in problem and "set aside" in problem
        save_library(library, path)
    assert sorted(each.read_text() for each in tmp_path.glob("*unreadable*")) == ["{first", "{second"]


def test_a_newer_library_is_refused_and_left_in_place(tmp_path):
    path = tmp_path / "library.json"
    path.write_text('{"format": "masume-library", "version": 2}')
    with pytest.raises(Refusal, match="newer Masume"):
        open_library(path)
    assert path.exists()


def test_a_damaged_library_is_refused_or_can_be_saved_again():
    full = Library().keep(KAEDE, picture()).keep(Library().named("Zombie")).without(["preset-orc"])
    for mutant in mutants(json.loads(dumps(full))):
        try:
            library = loads(json.dumps(mutant))
        except Refusal:
            continue
        assert loads(dumps(library)).entries == library.entries
