"""Pixels beyond a wall are the same whether the lamp behind it is lit or not."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from masume.core.model.features import Light
from masume.core.model.grid import to_point
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map, Options
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.rules.referee import Referee
from masume.core.vision.players_copy import PlayersCopy
from masume.gui.render.fog import paint_players_fog, paint_shade, shade_area_for, veil_pixels
from masume.gui.render.renderer import PictureRenderer
from masume.gui.render.shade import gms_shade

HALF_A_WALL = 0.178


def shaded(map_, audience, pixels):
    image = QImage(map_.width * pixels, map_.height * pixels, QImage.Format.Format_RGB32)
    image.fill(0xFFC8C8C8)
    camera, referee = PictureRenderer.camera(map_.bounds, pixels), Referee(map_)
    with QPainter(image) as painter:
        if audience == "players":
            copy = PlayersCopy().of(referee)
            paint_players_fog(painter, copy, copy.fog, camera)
        else:
            shade_area = shade_area_for(map_, camera)
            shade = gms_shade(None, "dark", referee.pools_in(shade_area.area), shade_area)
            paint_shade(painter, veil_pixels(shade), shade_area, camera)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 1].astype(int)


@pytest.mark.parametrize("pixels", [6, 12, 20, 64])
@pytest.mark.parametrize("audience", ["gm", "players"])
@pytest.mark.parametrize(("top", "bottom"), [(5, 5), (4.3, 6.6)])
def test_no_light_glows_on_the_far_side_of_a_wall(themed, audience, pixels, top, bottom):
    dark = replace(Map.blank(10, 8), options=Options(fog="sight", light="dark")).put(
        Wall("w", (to_point((top, 0)), to_point((bottom, 8)))),
        Token("a", (2, 4), "Near", side="party"),
        Token("b", (8, 4), "Far", side="party"),
        Light("far", (8.5, 4.5), 0, 9),
    )
    lit = dark.put(Light("near", (3.5, 4.5), 4, 8))
    glow = shaded(lit, audience, pixels) - shaded(dark, audience, pixels)
    ys, xs = (np.indices(glow.shape) + 0.5) / pixels
    slope = (bottom - top) / 8
    beyond = (xs - top - slope * ys) / np.hypot(1, slope)
    assert glow[(beyond < -0.5) & (beyond > -1)].max() > 40
    assert glow[beyond > HALF_A_WALL].max() <= 2


@pytest.mark.parametrize("audience", ["gm", "players"])
def test_a_light_on_a_wall_glows_on_one_side_only(themed, audience):
    dark = replace(Map.blank(10, 8), options=Options(fog="sight", light="dark")).put(
        Wall("w", (to_point((6, 0)), to_point((6, 8)))),
        Token("a", (2, 4), "Near", side="party"),
        Token("b", (8, 4), "Far", side="party"),
        Light("far", (8.5, 4.5), 0, 9),
    )
    glow = shaded(dark.put(Light("torch", (6, 4.5), 4, 8)), audience, 20) - shaded(dark, audience, 20)
    beyond = (np.arange(glow.shape[1]) + 0.5) / 20 - 6
    assert glow[:, beyond < -0.5].max() > 40
    assert glow[:, beyond > HALF_A_WALL].max() <= 2


def test_a_light_in_the_midst_of_cover_keeps_its_own_square():
    blank = Map.blank(10, 8)
    obstacle = blank.terrain.obstacle.copy()
    obstacle[4:6, 6:8] = Obstacle.FULL_SOFT
    map_ = blank.with_layer("obstacle", obstacle).put(Light("glow", (7, 5), 2, 4))
    [(_lamp, reach)] = Referee(map_).pools_in(map_.bounds)
    assert reach.cells[5 - reach.area.y, 7 - reach.area.x]
