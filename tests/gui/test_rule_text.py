"""What the palette and the menus say of the rules."""

import pytest

from masume.core.game.map_actions import SwitchRules, UsePreset
from masume.core.model.layers import Ceiling, Obstacle
from masume.core.model.map import Map, Options
from masume.core.rules.loading import load_ruleset
from masume.gui import rule_text
from masume.gui.draw.tool_page import ToolPage


@pytest.mark.parametrize("words", [rule_text.summary, rule_text.tooltip])
@pytest.mark.parametrize(
    ("rules", "option", "said"), [("dnd5e", True, True), ("dnd5e", False, False), ("kijin", True, False)]
)
def test_hard_cover_is_said_to_change_damage_only_where_it_does(words, rules, option, said):
    text = words(load_ruleset(rules), Options(hard_cover_damage=option), "obstacle", Obstacle.SMALL_HARD)
    assert ("damage by −3" in text) == said


def test_a_partial_ceiling_is_said_to_hinder_those_above_it_only_where_it_does():
    hinders, harmless = (
        rule_text.summary(load_ruleset(rules), Options(), "ceiling", Ceiling.PARTIAL)
        for rules in ("dnd5e", "arianrhod")
    )
    assert "looks from above, have disadvantage" in hinders
    assert "changes no roll" in harmless


def test_the_palette_and_the_menu_follow_the_maps_rules(gm):
    gm.open(Map.blank(4, 4), "draw")
    page = gm.window.findChild(ToolPage)
    gm.canvas.tool.state.choose(rule=("obstacle", Obstacle.SMALL_HARD))
    assert "−3" in page.meaning.text() and "−3" in gm.find_button("Small hard").toolTip()
    gm.workspace.submit(UsePreset(preset="by-the-book"))
    assert "−3" not in page.meaning.text() + gm.find_button("Small hard").toolTip()

    players = next(item.menu() for item in gm.window.menu_bar.actions() if item.text() == "&Players")
    for rules, title in (("kijin", "Enemies' Life"), ("dnd5e", "Enemies' HP")):
        gm.workspace.submit(SwitchRules(rules=rules))
        players.aboutToShow.emit()
        assert title in [item.text() for item in players.actions()]
