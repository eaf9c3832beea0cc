"""Working a step out ahead changes nothing, and gives what the step would have given anyway."""

from itertools import islice

import pytest

from masume.core.editing import document as documents
from masume.core.editing.document import Document
from masume.core.game.action import GM, Undo
from masume.core.game.door_actions import LockDoor, SwingDoor
from masume.core.game.game import Accepted, Game
from masume.core.game.move_actions import Move
from support.scenes import scene, token

DOOR, MOVE = SwingDoor(at=(6, 2.5)), Move(token="a", to=(5, 5))


def game():
    walls = [{"points": [[6, 0], [6, 2]]}, {"points": [[6, 3], [6, 6]]}]
    walls.append({"kind": "door", "points": [[6, 2], [6, 3]]})
    tokens = token("a", 0, 2), token("b", 8, 2, "enemy")
    return Game(Document(scene(*tokens, width=10, height=6, walls=walls, options={"fog": "sight"})))


def after(played, *actions):
    for action in actions:
        assert isinstance(played.submit(GM, action), Accepted)
    return played.document.map, played.document.players_map


@pytest.mark.parametrize("pieces", [0, 2, 99])
@pytest.mark.parametrize("action", [DOOR, MOVE], ids=["door", "move"])
def test_a_foreseen_step_is_not_worked_out_again_and_leaves_the_same(action, pieces, monkeypatch):
    expected, ahead = after(game(), action), game()
    list(islice(ahead.foresee(action).pieces, pieces))
    monkeypatch.delattr(documents, "vision_after")
    assert after(ahead, action) == expected


def test_a_step_that_is_foreseen_but_not_taken_leaves_no_trace():
    ahead = game()
    foreseen = ahead.foresee(DOOR)
    list(foreseen.pieces)
    assert "b" in foreseen.players_map.tokens
    assert after(ahead) == after(game()) and not ahead.document.undo_label
    assert after(ahead, MOVE) == after(game(), MOVE)
    assert "b" not in ahead.document.players_map.tokens


def test_a_step_that_was_foreseen_on_an_earlier_map_is_worked_out_afresh():
    ahead = game()
    after(ahead, MOVE)
    list(ahead.foresee(DOOR).pieces)
    assert after(ahead, Undo(), DOOR) == after(game(), DOOR)


def test_an_action_that_would_be_refused_is_not_foreseen():
    ahead = game()
    after(ahead, LockDoor(at=DOOR.at))
    assert ahead.foresee(DOOR) is None
