import threading
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from masume.core.editing.document import Document
from masume.core.model.features import Feature, Light
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import GroundMaterial, Obstacle, Surface
from masume.core.model.shapes import Shape
from masume.core.model.walls import Wall
from masume.core.placement.wall_index import WallIndex
from masume.core.vision.explored import with_revealed
from masume.gui.jobs import start_job
from masume.gui.render import art, chunks, worker_pause
from masume.gui.render.art.drawing import bytes_of
from masume.gui.render.camera import Camera
from masume.gui.render.fog import NIGHT
from masume.gui.render.render_queue import RenderQueue, RenderQueues
from masume.gui.render.renderer import PictureRenderer, Renderer, draw_picture, look_of
from masume.gui.render.scene import Look, cut_scene
from support.any_place import any_place
from support.scenes import scene, token
from support.sketch import wall


def painted(renderer, pixels):
    camera = PictureRenderer.camera(renderer.map.bounds, pixels)
    image = QImage(camera.width, camera.height, QImage.Format.Format_RGB32)
    renderer.art_arrived()
    with QPainter(image) as painter:
        renderer.paint_ground(painter, camera, NIGHT)
    return image


def finished(renderer, pixels, render_queues, qtbot):
    painted(renderer, pixels)
    qtbot.waitUntil(lambda: not render_queues.busy)
    return painted(renderer, pixels)


@pytest.fixture
def live(themed, qtbot):
    """The finished ground of a whole map, as a view draws it."""
    render_queues = RenderQueues()
    yield lambda map_, pixels: finished(Renderer(render_queues, map_), pixels, render_queues, qtbot)
    render_queues.stop()


@pytest.mark.parametrize("light", ["bright", "dark"])
def test_ground_under_the_players_fog_gets_no_art_and_looks_the_same(live, monkeypatch, light):
    map_ = scene(width=32, height=8, options={"fog": "manual", "light": light})
    copy = Document(with_revealed(map_, Rect(2, 2, 6, 4), True)).players_map
    expected, drawn, draw = draw_picture(copy, look_of(copy), 16), [], art.draw_scene
    monkeypatch.setattr(art, "draw_scene", lambda cut, *rest: drawn.append(cut.area) or draw(cut, *rest))
    assert live(copy, 16) == expected
    assert drawn == [Rect(0, 0, 16, 8)]


def test_a_distant_view_is_the_same_whichever_thread_finds_its_walls(live, monkeypatch):
    bare = scene(width=80, height=10)
    walls = [Wall("w", ((UNIT, UNIT), (70 * UNIT, UNIT), (70 * UNIT, 8 * UNIT)))]
    map_ = bare.put(*walls, Wall("d", ((64 * UNIT, 3 * UNIT), (64 * UNIT, 5 * UNIT)), "door"))
    expected = live(map_, 8)
    monkeypatch.setattr(chunks, "_MOST_CUT", 0)
    assert live(map_, 8) == expected != live(bare, 8)


def test_art_stays_on_show_through_an_edit_and_a_zoom_at_once(themed, qtbot, monkeypatch):
    map_, render_queues = scene(width=8, height=8), RenderQueues()
    renderer = Renderer(render_queues, map_)
    before = finished(renderer, 32, render_queues, qtbot)
    monkeypatch.setattr(render_queues.art, "request", lambda *_: None)
    renderer.show(map_.put(Wall("w", ((6 * UNIT, 6 * UNIT), (7 * UNIT, 6 * UNIT)))), renderer.look)
    expected, after = before.scaled(128, 128), painted(renderer, 16)
    assert after == painted(renderer, 16) != expected
    assert after.copy(0, 0, 80, 80) == expected.copy(0, 0, 80, 80)
    render_queues.stop()


def test_a_token_that_is_down_fades(themed):
    def contrast(hp):
        map_ = scene(
            token("a", 1, 1, "enemy", health={"hp": hp, "max_hp": 9}), width=3, height=3, rules="arianrhod"
        )
        images = [draw_picture(each, look_of(map_), 32) for each in (map_, replace(map_, tokens={}))]
        one, other = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in images)
        return np.abs(one - other).reshape(96, 96, 4)[44:52, 44:52].mean()

    assert contrast(0) < 0.7 * contrast(1)


def test_a_queue_forgets_old_results_but_keeps_the_last_two_however_large(qtbot):
    queue = RenderQueue(1000, worker_pause.WorkerPause())

    def kept_after(**sides):
        image = QImage.Format.Format_RGB32
        queue.request(None, {key: lambda side=side: QImage(side, side, image) for key, side in sides.items()})
        qtbot.waitUntil(lambda: not queue.busy)
        return [key for key in "abcde" if queue.get(key) is not None]

    assert kept_after(a=10, b=10, c=10) == ["b", "c"]
    assert kept_after(d=50, e=50) == ["d", "e"]


def test_a_worker_waits_for_the_end_of_a_pause(monkeypatch):
    monkeypatch.setattr(worker_pause, "_LONGEST_S", 60)
    pause, other, started = worker_pause.WorkerPause(), worker_pause.WorkerPause(), threading.Event()
    with pause.held():
        waiting = start_job(lambda: (started.set(), pause.wait()))
        started.wait()
        start_job(other.wait).result(timeout=30)
        assert not waiting.done()
    waiting.result(timeout=30)


@pytest.mark.parametrize("most_slots", [1, 600])
def test_an_edit_out_of_view_shows_when_the_view_comes_back(live, qtbot, monkeypatch, most_slots):
    monkeypatch.setattr(chunks, "_MOST_SLOTS_OUT_OF_VIEW", most_slots)
    map_, render_queues = scene(width=32, height=8), RenderQueues()
    renderer = Renderer(render_queues, map_)
    before = finished(renderer, 16, render_queues, qtbot)
    corner = QImage(64, 64, QImage.Format.Format_RGB32)
    with QPainter(corner) as painter:
        renderer.paint_ground(painter, Camera((3, 3), 16, 64, 64), NIGHT)
    edited = map_.put(Wall("w", ((18 * UNIT, 4 * UNIT), (30 * UNIT, 4 * UNIT))))
    renderer.show(edited, renderer.look)
    assert finished(renderer, 16, render_queues, qtbot) == live(edited, 16) != before


def _edits(map_, dice):
    """Yields the map after each of some edits, one of each kind of thing that is drawn."""
    for layer, value in (("material", GroundMaterial.SNOW), ("obstacle", Obstacle.FULL_SOFT), ("height", 3)):
        grid, (x, y) = map_.painted[layer].copy(), (dice.randrange(22), dice.randrange(14))
        grid[y : y + 2, x : x + 2] = value
        yield (map_ := map_.with_layer(layer, grid))
    for layer, value in (("surface", Surface.WATER_2), ("material", GroundMaterial.SAND)):
        grid = map_.painted[layer].copy()
        grid[dice.randrange(16), dice.randrange(24)] = value
        yield (map_ := map_.with_layer(layer, grid))
    for prop in (map_.features["fire"], dice.choice(list(map_.features.values()))):
        moved = prop.pose._replace(centre=(dice.uniform(2, 22), dice.uniform(2, 14)))
        yield (map_ := map_.put(replace(prop, free=moved)))
    road = next(shape for shape in map_.shapes.values() if shape.kind == "road")
    (x, y), *_others = road.points
    yield (map_ := map_.put(replace(road, painted_over=frozenset({("material", int(x), int(y))}))))
    x, y = map_.features["fire"].pose.centre
    yield (map_ := map_.put(wall("screen", (x + 1, y - 1), (x + 1, y + 1))))
    yield (map_ := map_.put(Light("lamp", (dice.uniform(0, 24), 8), 6, 12, "#ffa448")))
    for shape in dice.sample(list(map_.shapes.values()), 2):
        (x, y), *others = shape.points
        yield (map_ := map_.put(replace(shape, points=((x + 0.7, y + 0.4), *others))))
    yield map_.with_items(remove=[shape])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("style", ["symbols", "illustrated"])
def test_edits_leave_the_same_art_as_drawing_afresh(themed, qtbot, style, seed):
    map_, render_queues, look = any_place(seed), RenderQueues(), Look(style)
    renderer = Renderer(render_queues, map_)
    for number, edited in enumerate([map_, *_edits(map_, Random(seed))]):
        renderer.show(edited, look)
        images = (
            finished(renderer, 16, render_queues, qtbot),
            draw_picture(edited, look, 16, render_queues.art_cache),
        )
        retouched, afresh = (bytes_of(image).astype(int) for image in images)
        assert np.abs(retouched - afresh).max() <= 3, number


@pytest.mark.parametrize("style", ["symbols", "illustrated"])
def test_a_part_of_a_scene_equals_one_that_is_cut_alone(style):
    look, whole_map = Look(style), any_place(0)
    fogged = replace(whole_map, options=replace(whole_map.options, fog="manual"))
    for map_ in (whole_map, Document(with_revealed(fogged, Rect(3, 2, 9, 7), True)).players_map):
        walls = WallIndex(map_.walls)
        whole, areas = cut_scene(map_, walls, map_.bounds, look), [Rect(x, 4, 4, 4) for x in range(0, 24, 4)]
        keys = [cut_scene(map_, walls, area, look).key for area in areas]
        assert [whole.part(area).key for area in areas] == keys
        assert len(set(keys)) == len(areas)


def test_a_new_prop_and_a_new_shape_show_before_their_art_is_ready(themed, qtbot, monkeypatch):
    map_, render_queues = scene(width=8, height=8), RenderQueues()
    renderer = Renderer(render_queues, map_)
    before = finished(renderer, 16, render_queues, qtbot)
    monkeypatch.setattr(render_queues.art, "request", lambda *_: None)
    road = Shape("s", "road", ((0, 6.5), (8, 6.5)), material=GroundMaterial.EARTH)
    renderer.show(map_.put(road, Feature("p", "prop", (2, 2), prop="chest")), renderer.look)
    after = painted(renderer, 16)
    changed = [
        before.pixel(x * 16 + 8, y * 16 + 8) != after.pixel(x * 16 + 8, y * 16 + 8)
        for x, y in ((2, 2), (4, 6), (5, 2))
    ]
    assert changed == [True, True, False]
    render_queues.stop()


@pytest.mark.parametrize(("first_x", "ready"), [(3, True), (4, False)])
def test_a_pan_finds_the_art_ahead_of_it_already_drawn(themed, qtbot, first_x, ready):
    render_queues, image = RenderQueues(), QImage(96, 96, QImage.Format.Format_RGB32)
    renderer = Renderer(render_queues, scene(width=32, height=8))

    def look_at(x):
        renderer.art_arrived()
        with QPainter(image) as painter:
            renderer.paint_ground(painter, Camera((x, 4), 16, 96, 96), NIGHT)

    for x in (first_x, 4, 4):
        look_at(x)
        qtbot.waitUntil(lambda: not render_queues.busy)
    look_at(12)
    assert renderer.complete == ready
    render_queues.stop()
