"""Changing what the players cannot know changes not one pixel of the board.

`MASUME_SEEDS=50` tries that many maps for each secret in each setting.
"""

import os
from dataclasses import replace
from random import Random

import pytest

from masume.core.play.preview import Focus
from masume.gui.player_view.framing import CameraPreset, ScreenMetrics
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.preferences import BoardOptions
from masume.gui.render.render_queue import RenderQueues
from support.secrets import SECRETS, SETTINGS, UNDER_ANY_FOG, UNDER_MANUAL_FOG, UNSEEN_FLOORS, World, pair

SEEDS = range(int(os.environ.get("MASUME_SEEDS", "1")))
ROUTES = [Focus("a", ((2, 3),)), Focus("a", ((6, 3),)), Focus("a", ((10, 4),)), Focus("a", target="x")]


@pytest.fixture(scope="module")
def render_queues(themed):
    yield (made := RenderQueues())
    made.stop()


@pytest.fixture
def show(render_queues, qtbot):
    """The pixels of the board, with its turn order and its rolls, once for each focus."""

    def pictures(copy, dice, focuses=ROUTES[:1]):
        player_scene = PlayerScene(render_queues, BoardOptions())
        player_scene.begin(
            replace(copy, log={}), CameraPreset("free", (6 + dice.random(), 4), dice.uniform(7, 30))
        )
        player_scene.fit_to(ScreenMetrics(380, 260, dice.choice([1, 1.25])), BoardOptions())
        player_scene.follow(copy)
        player_scene.still()
        while not player_scene.renderer.complete:
            qtbot.wait(2)
            if not render_queues.busy and player_scene.renderer.art_arrived():
                player_scene.hand_out(None)
                player_scene.still()
        player_scene.still_afresh()
        found = []
        for focus in focuses:
            player_scene.set_focus(focus)
            found.append(player_scene.still().copy())
        return found

    return pictures


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("secret", [*SECRETS, *UNSEEN_FLOORS])
def test_a_secret_changes_no_pixel_and_bends_no_route(show, secret, seed):
    for number, setting in enumerate(SETTINGS, seed * len(SETTINGS)):
        tables = pair(secret, setting, number)
        plain, changed = (show(table.document.players_map, Random(number), ROUTES) for table in tables)
        assert plain == changed, (setting, number)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("fog", "secrets"), [("off", UNDER_ANY_FOG), ("manual", UNDER_MANUAL_FOG)])
def test_nor_under_the_other_kinds_of_fog(show, fog, secrets, seed):
    for number, secret in enumerate(secrets, seed * 11):
        setting = (*SETTINGS[number * 3 % len(SETTINGS)], fog)
        tables = pair(secret, setting, number)
        plain, changed = (show(table.document.players_map, Random(number), ROUTES) for table in tables)
        assert plain == changed, (secret.__name__, setting, number)


@pytest.mark.parametrize("secret", SECRETS)
def test_each_secret_would_show_if_the_board_were_given_the_gms_map(show, secret):
    setting = "bright", "picture" if secret.__name__.endswith("picture") else "drawn", "square"
    plain, changed = (show(table.map, Random(0)) for table in pair(secret, setting, 0))
    assert plain != changed


@pytest.mark.parametrize("setting", SETTINGS)
def test_what_the_party_does_see_changes_the_board(show, setting):
    closed, opened = World(0, *setting).table(), World(0, *setting).table()
    opened.edit(lambda map_: map_.put(replace(map_.walls["door"], open=True)))
    assert show(closed.document.players_map, Random(0)) != show(opened.document.players_map, Random(0))
