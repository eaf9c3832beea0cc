"""A player may do only what a player at the table could: for their own token, on its turn or its question."""

import pytest

from masume.core.game.open_questions import open_questions
from support.game import SIXES_STATS, Script
from support.scenes import fighter, token, under_way


def fight(**more):
    walls = [
        {"kind": "door", "points": [[1, 1], [1, 2]]},
        {"kind": "secret-door", "points": [[1, 1], [2, 1]]},
        {"kind": "door", "points": [[9, 1], [9, 2]]},
    ]
    others = fighter("c", 1, 8), fighter("far", 9, 8, "enemy"), token("spy", 1, 2, "enemy", hidden=True)
    return Script(
        fighter("a", 1, 1),
        fighter("b", 2, 1, "enemy"),
        *others,
        walls=walls,
        fight=under_way("a", "b", "c"),
        **more,
    )


OWN_TURN = [
    ("move", {"token": "a", "to": [4, 4]}),
    ("step", {"token": "a", "direction": [1, 1]}),
    ("use", {"token": "a", "ability": "Sword", "targets": ["b"]}),
    ("door", {"at": [1, 1.5]}),
    ("spend", {"token": "a", "action": "dash"}),
    ("end-turn", {}),
]


@pytest.mark.parametrize(("name", "fields"), OWN_TURN)
def test_a_player_acts_only_for_their_own_token_on_its_turn(name, fields):
    script = fight()
    assert not script.player_may("c", name, **fields)
    script.do("end-turn")
    assert not script.player_may("a", name, **fields)
    script.do("undo")
    assert script.player_may("a", name, **fields)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("move", {"token": "a", "to": [15, 9]}),
        ("move", {"token": "a", "to": [4, 4], "or_place": True}),
        ("step", {"tokens": ["a", "c"], "direction": [1, 1]}),
        ("place", {"token": "a", "by": [1, 1]}),
        ("set-elevation", {"token": "a", "elevation": 4}),
        ("use", {"token": "a", "ability": "Sword", "targets": ["far"]}),
        ("use", {"token": "a", "ability": "Sword", "targets": ["b"], "tags": ["advantage"]}),
        ("use", {"token": "a", "ability": "ranged", "targets": ["b"]}),
        ("door", {"at": [9, 1.5]}),
        ("door", {"at": [1, 1.5], "unlock": True}),
        ("damage", {"token": "b", "amount": 5}),
        ("heal", {"token": "a", "amount": 5}),
        ("remove", {"token": "b"}),
        ("undo", {}),
    ],
)
def test_what_only_the_gm_may_do(name, fields):
    script = fight()
    script.do("roll", dice="1d6")
    before = script.map
    assert not script.player_may("a", name, **fields) and script.map is before
    script.do(name, **fields)


def test_a_spent_action_is_not_given_back_by_its_player():
    script = fight()
    assert script.player_may("a", "spend", token="a", action="dash")
    assert not script.player_may("a", "spend", token="a", action="dash")


def test_a_player_gives_their_own_dice_once_and_never_a_verdict():
    script = fight()
    attack = script.do("use", token="a", ability="Sword", targets=["b"])["questions"][0]["id"]
    assert not script.player_may("c", "answer", question=attack, faces=[15])
    assert not script.player_may("a", "answer", question=attack, verdict=True)
    assert not script.player_may("a", "dismiss", question="q1")
    assert script.player_may("a", "answer", question=attack, faces=[15])
    rolled, damage = attack.partition(".")[2], open_questions(script.game.document.referee)[0].id
    assert not script.player_may("a", "answer-use", question="q1", roll=rolled, faces=[20])
    assert script.player_may("a", "answer", question=damage, faces=[1])
    assert not script.player_may("a", "answer-use", question="q1", roll=damage.partition(".")[2], faces=[6])
    assert not script.player_may("a", "apply-use", question="q1")


def test_a_player_answers_their_own_save_out_of_turn():
    script = fight()
    save = script.do("ask-for-saves", token="c", ability="dex")["questions"][0]["id"]
    assert not script.player_may("a", "answer", question=save, faces=[15])
    assert script.player_may("c", "answer", question=save, faces=[15])


def test_a_player_uses_their_own_skill_and_makes_only_their_own_roll_of_a_check():
    sheet = {"stats": SIXES_STATS, "skills": [{"name": "Shout", "timing": "minor", "text": "Loud."}]}
    script = Script({**fighter("a", 1, 1), **sheet}, {**fighter("b", 2, 1), **sheet}, rules="arianrhod")
    assert not script.player_may("b", "use", token="a", ability="Shout")
    assert script.player_may("a", "use", token="a", ability="Shout")
    mine, theirs = script.do("use", token="a", ability="Sword", targets=["b"])["questions"][-2:]
    assert not script.player_may("a", "answer", question=theirs["id"], faces=[1, 1])
    assert script.player_may("a", "answer", question=mine["id"], faces=[3, 4])
