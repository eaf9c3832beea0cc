"""The window starts from the user's folder that each format version left."""

import json

from masume.core.campaign.notes.kinds import list_by_kind
from masume.core.formats.exporters.options import recalled
from masume.core.formats.opening import open_map
from masume.gui.player_view.preferences import BoardPreferences
from masume.gui.settings import Settings
from support.frozen import VERSION_1, VERSION_2, unpack


def test_settings_tabs_and_unsaved_work_come_back(new_window, tmp_path):
    folder = unpack(VERSION_1, tmp_path)
    settings = Settings.load()
    assert (settings.problem, settings.theme, settings.scale, settings.rulers) == ("", "light", 110, False)
    assert (recalled(settings.export, "png").pixels, recalled(settings.export, "udonarium").room) == (
        100,
        True,
    )
    gm = new_window(settings)
    board = BoardPreferences(gm.workspace).options
    assert (board.text_size, board.setups["TV"].inches) == (140, 43)
    gm.window.startup.begin([])
    gm.push("Recover", gm.dialog())
    gm.qtbot.waitUntil(lambda: gm.window.startup.done)
    (tab,) = gm.workspace.tabs
    left = open_map(folder / "recovered.masume").map
    assert (tab.path, tab.document.unsaved) == (folder / "maps" / "cellar.masume", True)
    assert (gm.map.walls, gm.map.fight, gm.map.tokens.keys()) == (left.walls, left.fight, left.tokens.keys())


def test_version_2_comes_back_with_its_campaign_its_board_and_a_save_that_was_cut_off(new_window, tmp_path):
    folder = unpack(VERSION_2, tmp_path)
    settings, stored = Settings.load(), json.loads((folder / "home/settings.json").read_bytes())
    assert not settings.problem and not settings.model_extra
    assert {key: getattr(settings, key) for key in stored} == stored
    assert (recalled(settings.export, "png").pixels, recalled(settings.export).room) == (100, True)
    gm = new_window(settings)
    gm.window.startup.begin([])
    gm.push("Recover", gm.dialog())
    gm.qtbot.waitUntil(lambda: gm.window.startup.done)
    (tab,), board = gm.workspace.tabs, gm.window.board
    assert (tab.path, tab.document.unsaved) == (folder / "campaign/maps/Inn.masume", True)
    # The journal goes one step further, which its checkpoint takes back.
    assert gm.map == open_map(folder / "recovered.masume").map
    assert (tab.camera.centre, tab.camera.scale) == ((8, 5), 41.34375)
    assert (board.tab, board.scene.blackout, board.preferences.options.setups["TV"].inches) == (tab, True, 43)
    assert [open_map(path).map.name for path in folder.glob("half-saved/*.masume")] == ["After", "After"]

    notebook = gm.window.notes.notebook
    gm.window.campaigns.refresh()
    campaign = notebook.campaign
    assert (campaign.name, campaign.problems, list(tab.characters.differing)) == ("塩の道", [], [])
    party = {state.sheet.name: state.sheet.health.hp for state in campaign.characters.all().values()}
    assert party == {"Aria": 12, "楓": 20}
    assert sorted(list_by_kind(campaign, notebook.targets).values()) == [
        [".trash/notes/Old idea.md"],
        ["handouts/Letter.md", "handouts/seal.png"],
        ["log/2026-12-31.md"],
        ["log/players/2026-12-31.md"],
        ["maps/Inn.md"],
        ["notes/Plot.md"],
    ]
