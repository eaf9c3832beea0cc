from dataclasses import replace

import pytest

from masume.core.model.grid import Rect
from masume.core.model.sheet import Health
from masume.core.model.tokens import Token
from masume.core.placement.forced import shove, slide
from support.boards import board_of
from support.sketch import wall

A = Token("a", (1, 0))
WEST = Rect(0, 0, 1, 1)


def outcome(forced):
    return forced.path[-1], forced.stop and forced.stop.code, forced.fall, forced.void


@pytest.mark.parametrize(
    ("rows", "items", "expected"),
    [
        ("..^~f.", [], ((4, 0), None, 0, False)),
        ("..|...", [], ((4, 0), None, 0, False)),
        ("...", [], ((2, 0), "stop.edge", 0, False)),
        ("...#.", [], ((2, 0), "stop.obstacle", 0, False)),
        (".....", [wall("w", (3, 0), (3, 1), kind="window")], ((2, 0), "stop.wall", 0, False)),
        (".....", [Token("b", (3, 0))], ((2, 0), "forced.creature", 0, False)),
        (".....", [Token("b", (3, 0), health=Health(dead=True))], ((4, 0), None, 0, False)),
        ("00133", [], ((2, 0), "forced.rise", 0, False)),
        ("77400", [], ((3, 0), None, 4, False)),
        ("..vvv", [], ((2, 0), None, 0, True)),
        ("~~~..", [replace(A, mode="swim")], ((4, 0), None, 0, False)),
        (".....", [replace(A, elevation=5)], ((2, 0), None, 5, False)),
        ("99v90", [replace(A, mode="fly", elevation=5)], ((4, 0), None, 0, False)),
        ("...vvv ...vvv", [replace(A, size="large")], ((3, 0), None, 0, True)),
        ("...v#. ...v..", [replace(A, size="large")], ((2, 0), "stop.obstacle", 0, False)),
    ],
)
def test_a_push_goes_on_until_something_stops_it_or_it_falls(rows, items, expected):
    board = board_of(rows, A, *items)
    token = board.map.tokens["a"]
    assert outcome(shove(board, token, Rect(0, 0, 1, token.span), 3)) == expected


def test_a_push_keeps_to_the_line_from_the_source():
    token = replace(A, at=(3, 1))
    assert shove(board_of("........ " * 4, token), token, WEST, 3).path == [(3, 1), (4, 1), (5, 2), (6, 2)]


def test_a_pull_ends_beside_the_puller_or_on_an_empty_source():
    token = replace(A, at=(3, 0))
    held = board_of("....", token, Token("b", (1, 0)))
    assert shove(held, token, Rect(1, 0, 1, 1), 9, pull=True).path == [(3, 0), (2, 0)]
    assert outcome(shove(board_of("....", token), token, Rect(1, 0, 1, 1), 9, pull=True))[:2] == (
        (1, 0),
        None,
    )


def test_there_is_no_pushing_away_from_its_own_place():
    assert outcome(shove(board_of("..", A), A, A.footprint, 2))[:2] == ((1, 0), "forced.no-direction")


def test_a_slide_can_go_over_the_side_of_a_bridge():
    assert outcome(slide(board_of(".-. vvv ...", A), A, (1, 2))) == ((1, 1), None, 0, True)


def test_a_slide_takes_the_straight_line_and_cuts_no_corner():
    assert slide(board_of("..... .....", A), A, (4, 1)).path == [(1, 0), (2, 0), (3, 1), (4, 1)]
    assert slide(board_of("..# ...", A), A, (2, 1)).stop.code == "stop.corner"
    assert slide(board_of("..", A), A, A.at).path == [A.at]
