"""The Fog and Lights tools and their menus in the real window, and how light looks."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QDoubleSpinBox

from masume.core.editing.document import Document
from masume.core.model.tokens import Glow
from masume.gui.render.renderer import draw_picture, look_of
from support.board import pixels
from support.driver import ALT, RIGHT, SHIFT, mid
from support.scenes import layer, scene, token

PLAIN = {"style": "symbols"}
DARK = {**PLAIN, "fog": "sight", "light": "dark"}
ROOM = [{"points": [[2, 2], [6, 2], [6, 5], [2, 5], [2, 2]]}]


def known(gm):
    return int(gm.workspace.document.players_map.fog.known.sum())


def run(gm, name):
    gm.window.commands[name].trigger()


def test_a_rectangle_shows_nothing_until_it_is_dropped_and_shift_hides(gm):
    gm.open(scene(options={**PLAIN, "fog": "manual"})).keys("F")
    gm.press(mid(1, 1))
    gm.hover(mid(4, 3))
    assert known(gm) == 0
    gm.release(mid(4, 3))
    assert known(gm) == 12
    gm.drag(mid(1, 1), mid(4, 1), modifiers=SHIFT)
    assert known(gm) == 8
    gm.keys("Ctrl+Z")
    gm.press(mid(8, 8))
    gm.keys("Esc")
    gm.release(mid(9, 9))
    assert known(gm) == 12


def test_the_brush_leaves_no_gap_and_a_click_takes_a_room(gm):
    gm.open(scene(walls=ROOM, options=PLAIN)).keys("F")
    gm.push("Brush")
    gm.drag(mid(1, 8), mid(30, 8))
    assert (gm.map.options.fog, known(gm)) == ("manual", 16 * 3)
    gm.push("Room")
    gm.click(mid(3, 3))
    assert known(gm) == 16 * 3 + 12
    gm.push("Hide in fog")
    gm.click(mid(10, 3))
    gm.click(mid(-1, 3))
    assert known(gm) == 12
    run(gm, "fog-lift-all")
    assert known(gm) == 160
    run(gm, "fog-hide-all")
    assert known(gm) == 0


def test_a_dragged_token_reveals_nothing_until_the_drop(gm):
    gm.open(scene(token("a", 1, 1, light={"bright": 5, "dim": 10}), options=DARK))
    before = gm.workspace.document.players_map
    gm.press(mid(1, 1))
    gm.hover(mid(6, 6))
    assert gm.workspace.document.players_map == before
    gm.release(mid(6, 6))
    assert gm.workspace.document.players_map.fog.known[7, 7]
    gm.keys("Ctrl+Z")
    assert gm.workspace.document.players_map == before


def test_a_light_is_placed_moved_edited_put_out_and_removed(gm):
    gm.open(scene(token("a", 1, 1), options=DARK)).click(mid(1, 1))
    gm.keys("L")
    gm.push("Candle")
    gm.click((8.2, 4.9))

    def light():
        (found,) = gm.map.lights.values()
        return found.at, found.bright, found.dim, found.on

    assert (light(), known(gm)) == (((8.5, 4.5), 1, 2, True), 14)
    gm.drag(mid(8, 4), (10.25, 5.75), modifiers=ALT)
    bright = next(box for box in gm.window.findChildren(QDoubleSpinBox) if box.accessibleName() == "Bright")
    bright.setValue(15)
    gm.double_click((10.25, 5.75))
    assert light() == ((10.25, 5.75), 3, 3, False)
    gm.keys("Del")
    assert (len(gm.map.lights), len(gm.map.tokens)) == (0, 1)
    gm.keys(*["Ctrl+Z"] * 4)
    assert light() == ((8.5, 4.5), 1, 2, True)


def test_the_lights_tool_hands_a_token_a_torch_that_goes_with_it(gm):
    gm.open(scene(token("a", 1, 1), options=DARK)).keys("L")
    gm.click(mid(1, 1))
    assert (gm.map.tokens["a"].light, gm.map.lights) == (Glow(20, 40, "#ffc178"), {})
    gm.click(mid(1, 1))
    assert gm.map.tokens["a"].light is None
    gm.click(mid(1, 1), modifiers=ALT)
    assert gm.map.tokens["a"].light is None and len(gm.map.lights) == 1


def test_a_right_click_hands_out_a_torch_names_an_enemy_and_puts_out_a_light(gm):
    lights = [{"at": [9.5, 7.5], "bright": 1, "dim": 2}]
    gm.open(scene(token("a", 1, 1), token("Orc", 4, 1, "enemy"), lights=lights, options=DARK))
    run(gm, "mask-names")
    gm.click(mid(1, 1), button=RIGHT)
    gm.choose("Carried light", "Torch")
    assert gm.workspace.document.players_map.tokens["Orc"].name == "Enemy"
    gm.click(mid(4, 1), button=RIGHT)
    gm.choose("The players know its name")
    assert gm.workspace.document.players_map.tokens["Orc"].name == "Orc"
    gm.click(mid(9, 7), button=RIGHT)
    gm.choose("Put the light out")
    assert not gm.workspace.document.players_map.fog.in_view[7, 9]


def test_the_menu_sets_the_options_and_the_gms_map_shows_fog_and_darkness_lightly(gm):
    gm.open(scene(token("a", 3, 3), walls=ROOM, options=PLAIN))

    def levels():
        image = gm.finished()
        return [image.pixelColor(gm.canvas.camera.point(mid(x, 3)).toPoint()).red() for x in (4, 10)]

    plain = levels()
    run(gm, "fog-sight")
    inside, fogged = levels()
    run(gm, "light-dark")
    run(gm, "enemy-hp-rough")
    assert inside == plain[0] and plain[1] * 0.4 < levels()[1] < fogged < plain[1]
    assert (gm.map.options.light, gm.map.options.enemy_hp) == ("dark", "rough")


@pytest.mark.parametrize("fog", ["off", "sight"])
def test_light_is_warm_and_falls_off_and_darkvision_is_grey(qapp, fog):
    water = layer(16, 3, "water-1", {(x, 1) for x in range(16)}, "flat")
    map_ = scene(
        token("a", 0, 0, senses={"darkvision": 60}), height=3, layers={"surface": water}, options=PLAIN
    )
    lit = replace(map_, options=replace(map_.options, fog=fog, light="dark"))
    lit = lit.put(replace(lit.tokens["a"], light=Glow(15, 35, "#ffc178")))
    day, night = (
        pixels(draw_picture(each, look_of(each), 32))[5::32, 5::32]
        for each in (map_, Document(lit).players_map)
    )
    share = night[2] / day[2]
    assert share[1, 2] > 0.85 and share[1, 2] > share[1, 0] + 0.1, "bright and warm"
    assert share[1, 2] > share[5, 2] + 0.1 > share[14, 2] + 0.2
    if fog == "sight":
        assert day[1, 10].std() > 8 and night[1, 10].std() < 1 and night[1, 10].min() > 60
        assert night[2, 14].max() < 16
