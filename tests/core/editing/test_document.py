from dataclasses import replace

import pytest

from masume.core.editing.document import Document
from masume.core.editing.patch import Patch
from masume.core.errors import Refusal
from masume.core.model.map import Map
from masume.core.rules.play.throws import roll_openly
from support.sketch import sketch
from support.table import Table, hero


def named(name):
    return lambda map_: replace(map_, name=name)


def adding(name):
    return lambda map_: map_.put(hero(name))


@pytest.fixture
def document():
    return Document(Map.blank(4, 4))


def test_undo_names_its_step_and_a_new_step_ends_redo(document):
    document.do("One", named("1"))
    document.do("Two", named("2"))
    assert (document.undo(), document.map.name, document.undo_label, document.redo_label) == (
        "Two",
        "1",
        "One",
        "Two",
    )
    assert not document.do("Nothing", named("1"))
    assert document.redo_label == "Two"
    document.do("Three", named("3"))
    assert document.redo() is None


def test_unsaved_follows_the_history(document):
    document.do("One", named("1"))
    assert document.unsaved
    document.mark_saved()
    document.undo()
    assert document.unsaved
    document.redo()
    assert not document.unsaved
    assert Document(document.map, saved=False).unsaved


def test_steps_merge_but_not_across_a_save(document):
    for name in "123":
        document.do("Name", named(name), merge="name")
    document.mark_saved()
    for name in "45":
        document.do("Name", named(name), merge="name")
    assert document.unsaved
    assert [document.undo() and document.map.name for _time in range(3)] == ["3", "", None]


def test_merged_steps_that_cancel_out_leave_none(document):
    document.do("Name", named("1"), merge="name")
    document.do("Name", named(""), merge="name")
    assert (document.undo_label, document.unsaved) == (None, False)


def test_a_gesture_is_one_step_which_the_players_see_when_it_is_dropped(document):
    heard = []
    document.listeners.append(heard.append)
    gesture = document.begin("Drag")
    gesture.add(adding("a"))
    gesture.replace(adding("b"))
    gesture.add(adding("c"))
    assert (set(document.map.tokens), document.players_map.tokens, document.unsaved) == (
        {"b", "c"},
        {},
        False,
    )
    assert [patch.touches("tokens") for patch in heard] == [True] * 3
    assert gesture.commit()
    assert set(document.players_map.tokens) == {"b", "c"}
    assert (document.undo(), document.map.tokens) == ("Drag", {})


@pytest.mark.parametrize(
    "event", [Document.cancel_gesture, Document.undo, lambda d: d.do("Same", named("1"))]
)
def test_anything_else_cancels_a_gesture_for_good(document, event):
    document.do("One", named("1"))
    gesture = document.begin("Drag")
    gesture.add(adding("a"))
    event(document)
    gesture.add(adding("b"))
    assert (gesture.commit(), document.map.tokens, document.undo_label) == (False, {}, "One")


def test_play_that_is_refused_halfway_changes_nothing():
    table = Table(hero())
    before = table.map

    def act(play):
        play.change("a", at=(5, 5))
        assert play.referee.board.overlaps()[5, 5]
        roll_openly(play, "nonsense")

    with pytest.raises(Refusal):
        table.do(act)
    assert (table.map, table.document.undo_label) == (before, None)
    assert list(table.referee.board.overlaps()) == [(1, 1)]


def test_redo_never_rolls_again():
    table = Table(seed=None).do(roll_openly, "20d100")
    lines = table.lines
    table.document.undo()
    assert table.lines == []
    table.document.redo()
    assert table.lines == lines


def test_a_patch_keeps_only_what_changed_and_goes_both_ways():
    before, after, resized = sketch("....", "...."), sketch("....", ".#.."), sketch("~")
    assert [(change.path, change.area) for change in Patch.between(before, after).changes] == [
        (("terrain", "obstacle"), (1, 1, 1, 1))
    ]
    for changed in (after.put(hero()), resized):
        patch = Patch.between(before, changed)
        assert (patch.applied(before), patch.reversed().applied(changed)) == (changed, before)
