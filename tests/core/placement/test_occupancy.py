"""What follows a collection of tokens through its edits equals what is worked out from scratch."""

from random import Random

import pytest

from masume.core.model.edited import edited, matching, tracked
from masume.core.model.grid import Rect
from masume.core.placement.occupancy import Occupancy
from masume.core.placement.steps import DIRECTIONS
from support.strategies import random_token

PATCH = Rect(0, 0, 7, 7)


def edits(dice, count):
    tokens = tracked({})
    for _edit in range(count):
        put = {name: random_token(dice, PATCH, name) for name in dice.sample("abcdef", dice.randrange(3))}
        yield (tokens := edited(tokens, put, dice.sample("abcdef", dice.randrange(2))))


@pytest.mark.parametrize("span", [1, 3])
def test_an_occupancy_that_follows_edits_holds_just_the_places_on_and_beside_tokens(span):
    dice, occupancy = Random(span), Occupancy(span)
    for tokens in edits(dice, 40):
        unplaced = frozenset(dice.sample("abcdef", dice.randrange(2)))
        occupancy = occupancy.at(tokens, unplaced)
        placed = [token for token in tokens.values() if token.id not in unplaced]
        under = {
            at: [token for token in placed if token.footprint.overlaps(Rect(*at, span, span))]
            for at in PATCH.grown(span).squares()
        }
        assert occupancy.overlaps == {at: found for at, found in under.items() if found}
        assert {(x, y, way) for (x, y), ways in occupancy.beside.items() for way in ways} == {
            (x - dx, y - dy, way) for x, y in occupancy.overlaps for way, (dx, dy) in enumerate(DIRECTIONS)
        }


def flies(token):
    return token.mode == "fly"


def test_the_items_that_match_are_right_however_seldom_they_are_asked_for():
    dice = Random(1)
    for tokens in edits(dice, 300):
        if dice.random() < 0.15:
            expected = {key: token for key, token in tokens.items() if flies(token)}
            assert {token.id: token for token in matching(tokens, flies)} == expected
