"""The quick reader of saved walls gives what the general one does, or leaves the walls to it."""

from dataclasses import fields

import pytest

from masume.core.formats.native import items
from masume.core.formats.native.file_model import WallPart
from masume.core.formats.native.saved_walls import walls_as_saved
from masume.core.model.walls import Wall

PLAIN = {"id": "w1", "points": [[0, 0], [2, 0.3]]}


def test_it_reads_every_field_as_the_general_reader_does():
    full = PLAIN | {
        "id": "w2",
        "kind": "door",
        "open": True,
        "locked": True,
        "material": "ice",
        "owner": "s1",
    }
    assert {*full, "extra"} == {field.name for field in fields(Wall)}
    general = items.collection("walls", [WallPart.model_validate(each) for each in (PLAIN, full)], "w")
    assert walls_as_saved([PLAIN, full]) == general


@pytest.mark.parametrize(
    "change",
    [
        {"id": "w0"},
        {"id": ""},
        {"id": 7},
        {"kind": "Secret Door"},
        {"kind": None},
        {"open": "yes"},
        {"colour": "red"},
        {"points": [[0, 0]]},
        {"points": [[0, 0], [True, 1]]},
        {"points": [[0, 0], ["２", 1]]},
        {"points": [[0, 0], [float("nan"), 1]]},
        {"points": [[0, 0], [4001, 1]]},
        {"points": [[0, 0], [10**400, 1]]},
        {"points": [[0, 0], [1, 1, 1]]},
        {"points": [[0, 0], "11"]},
        {"material": "cheese"},
    ],
    ids=lambda change: str(change)[:50],
)
def test_it_leaves_walls_in_any_other_form_to_the_general_reader(change):
    assert walls_as_saved([PLAIN | {"id": "w0"}, PLAIN | change]) == {}
