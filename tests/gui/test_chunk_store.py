"""Art is drawn as seldom as it can be: chunks are kept on the disk, and unwanted work is dropped."""

import os
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter

from masume.core.model.features import Background, Light, Picture
from masume.core.model.grid import Rect
from masume.core.model.layers import GroundMaterial, Obstacle, Surface, extent
from masume.core.model.map import Map
from masume.core.model.shapes import Shape
from masume.core.placement.wall_index import WallIndex
from masume.gui.render import art, chunk_store, pyramid
from masume.gui.render.art.drawing import bytes_of
from masume.gui.render.caches import ResultCache
from masume.gui.render.chunk_jobs import grouped
from masume.gui.render.chunk_store import ChunkStore
from masume.gui.render.fog import NIGHT
from masume.gui.render.render_queue import RenderQueue, RenderQueues, SeveralResults
from masume.gui.render.renderer import PictureRenderer, Renderer
from masume.gui.render.scene import Look, cut_scene
from masume.gui.render.scene_changes import reach_of_changes
from masume.gui.render.worker_pause import WorkerPause
from support.pictures import encoded
from support.sketch import wall

KEY = (b"scene", 16)


def noise(image_format=QImage.Format.Format_RGB32):
    pixels = np.random.default_rng(1).integers(0xFF000000, 0xFFFFFFFF, (24, 32), np.uint32)
    return QImage(pixels.data, 32, 24, image_format).copy()


def stored(folder, *keys, **options):
    store = ChunkStore(folder, **options)
    for key in keys:
        store.add(key, key, noise())
    store.write()
    return store


@pytest.fixture
def sitting(themed, qtbot, tmp_path, monkeypatch):
    """Shows maps in turn as a new run of the program would. Returns the last frame and the areas drawn."""
    drawn, draw = [], art.draw_scene
    monkeypatch.setattr(art, "draw_scene", lambda cut, *rest: drawn.append(cut.area) or draw(cut, *rest))

    def sit(*maps):
        queues, camera = RenderQueues(chunk_folder=tmp_path), PictureRenderer.camera(maps[0].bounds, 16)
        renderer, image = Renderer(queues, maps[0]), QImage(camera.width, camera.height, noise().format())
        drawn.clear()
        for map_ in maps:
            renderer.show(map_, renderer.look)
            for _frame in range(2):
                renderer.art_arrived()
                with QPainter(image) as painter:
                    renderer.paint_ground(painter, camera, NIGHT)
                qtbot.waitUntil(lambda: not queues.busy)
        assert renderer.complete
        queues.stop()
        return image, list(drawn)

    return sit


def with_water(map_, x, y):
    surface = map_.painted.surface.copy()
    surface[y, x] = Surface.WATER_2
    return map_.with_layer("surface", surface)


def test_a_map_opens_again_as_it_was_left_without_being_drawn(sitting):
    blank = Map.blank(24, 8)
    left, drawn = sitting(blank, edited := with_water(blank, 10, 4))
    assert drawn == [blank.bounds, Rect(7, 1, 7, 7)]
    assert sitting(edited) == (left, [])


def test_a_map_that_was_changed_elsewhere_is_drawn_again_only_where_it_differs(sitting):
    blank = Map.blank(24, 8)
    before, _drawn = sitting(blank)
    after, drawn = sitting(with_water(blank, 23, 4))
    assert drawn == [Rect(16, 0, 8, 8)]
    assert after != before


@pytest.mark.parametrize("image_format", ["Format_RGB32", "Format_ARGB32_Premultiplied"])
def test_only_the_last_chunk_of_a_place_is_written_and_it_comes_back_whole(tmp_path, image_format):
    store, image = ChunkStore(tmp_path), noise(QImage.Format[image_format])
    for key in ((b"earlier", 16), KEY):
        store.add("place", key, image)
    store.write()
    assert [store.read(key) for key in (KEY, (b"earlier", 16), (b"scene", 32))] == [image, None, None]


def test_art_of_other_code_is_never_shown(tmp_path, monkeypatch):
    store = stored(tmp_path, KEY)
    monkeypatch.setattr(chunk_store, "_code_digest", lambda: b"newer")
    assert store.read(KEY) is None


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + bytes(4) + data[103:]]
)
def test_a_damaged_file_is_passed_over_and_then_replaced(tmp_path, damage):
    store, (path,) = stored(tmp_path, KEY), tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert store.read(KEY) is None
    assert stored(tmp_path, KEY).read(KEY) == noise()


def test_a_folder_that_cannot_be_written_only_costs_drawing(tmp_path):
    (tmp_path / "file").touch()
    assert stored(tmp_path / "file" / "chunks", KEY).read(KEY) is None


def test_the_chunks_used_least_lately_make_room(tmp_path):
    keys = [(name, 16) for name in (b"used", b"unused", b"new")]
    store = stored(tmp_path, *keys[:2])
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    store.read(keys[0])
    stored(tmp_path, keys[2], most_bytes=2 * path.stat().st_size)
    assert [store.read(key) is not None for key in keys] == [True, False, True]


@pytest.mark.parametrize(("still_wanted", "kept"), [("", ""), ("b", "ab")])
def test_a_running_job_is_dropped_once_none_of_its_results_is_wanted(qtbot, still_wanted, kept):
    queue, started, asked = RenderQueue(10**6, WorkerPause()), threading.Event(), threading.Event()

    def job():
        started.set()
        asked.wait(30)
        return SeveralResults(dict.fromkeys("ab", ResultCache(1).get(noise)))

    queue.request(None, dict.fromkeys("ab", job))
    started.wait(30)
    queue.request(None, dict.fromkeys(still_wanted, job))
    asked.set()
    qtbot.waitUntil(lambda: not queue.busy)
    assert "".join(key for key in "ab" if queue.get(key)) == kept


def test_art_that_one_view_shows_outlasts_any_amount_of_art_for_another(qtbot):
    queue = RenderQueue(2 * noise().sizeInBytes(), WorkerPause())

    def make(keys):
        queue.request(None, dict.fromkeys(keys, noise))
        qtbot.waitUntil(lambda: not queue.busy)

    make("ab")
    shown = queue.get("a")
    make("cde")
    assert queue.get("a") is shown is not None
    assert queue.get("b") is None


def test_neighbours_are_drawn_together_in_even_parts_and_distant_chunks_apart():
    areas = [Rect(x, y, 4, 4) for y in range(0, 16, 4) for x in range(0, 24, 4)] + [Rect(90, 0, 4, 4)]
    groups = grouped(areas, 16)
    assert [whole for whole, _indexes in groups] == [Rect(0, 0, 12, 16), Rect(12, 0, 12, 16), areas[-1]]
    assert sorted(index for _whole, indexes in groups for index in indexes) == list(range(len(areas)))


@pytest.mark.parametrize("blocker", ["rock", "wall"])
def test_what_comes_between_a_lamp_and_the_floor_redraws_only_its_far_side(themed, blocker):
    lit = Map.blank(20, 20).put(Light("lamp", (10.5, 10.5), 10, 10))
    obstacle = lit.painted.obstacle.copy()
    obstacle[14, 14] = Obstacle.IMPASSABLE
    blocked = (
        lit.with_layer("obstacle", obstacle) if blocker == "rock" else lit.put(wall("w", (15, 14), (14, 15)))
    )
    old, new = (cut_scene(map_, WallIndex(map_.walls), map_.bounds, Look()) for map_ in (lit, blocked))
    images = [art.draw_scene(scene, 16) for scene in (old, new)]
    changed = extent((bytes_of(images[0]) != bytes_of(images[1])).reshape(20, 16, 20, -1).any(axis=(1, 3)))
    assert old.fires != new.fires
    assert Rect(10, 10, 10, 10).encloses(reach := reach_of_changes(old, new))
    assert reach.encloses(changed)


def test_a_picture_that_was_opened_before_is_finished_before_it_is_decoded(
    themed, qtbot, tmp_path, monkeypatch
):
    pixels = np.random.default_rng(1).integers(0, 256, (320, 640, 3), np.uint8)
    picture = Picture.of(encoded(Image.fromarray(pixels), compress_level=0), (640, 320))
    map_ = replace(
        Map.blank(8, 4), pictures={picture.id: picture}, background=Background(picture.id, (0, 0), (8, 4))
    )
    monkeypatch.setattr(pyramid, "_MOST_PIXELS_IN_MEMORY", 100_000)

    def shown(side):
        queues, camera = RenderQueues(chunk_folder=tmp_path), PictureRenderer.camera(map_.bounds, side)
        renderer, image = Renderer(queues, map_), QImage(camera.width, camera.height, noise().format())
        for _frame in range(3):
            renderer.art_arrived()
            with QPainter(image) as painter:
                renderer.paint_ground(painter, camera, NIGHT)
            qtbot.waitUntil(lambda: not queues.busy)
        queues.stop()
        return image, renderer.complete

    first = shown(32)
    monkeypatch.setattr(RenderQueue, "request", _without_decoding(RenderQueue.request, picture.id))
    assert shown(32) == first == (first[0], True)
    assert not shown(64)[1], "The whole size is not kept, so a near view must wait for it."


def _without_decoding(request, picture_id):
    return lambda queue, client, jobs: request(queue, client, {} if picture_id in jobs else jobs)


def test_the_first_stroke_on_a_round_room_redraws_all_of_its_floor():
    room = Shape("r", "room", ((12, 12), (22, 12)), "round", True, material=GroundMaterial.FLAGSTONES)
    painted = replace(room, painted_over=frozenset({("material", 5, 12)}))
    maps = [Map.blank(24, 24).put(shape) for shape in (room, painted)]
    old, new = (cut_scene(map_, WallIndex(map_.walls), Rect(16, 8, 4, 4), Look()) for map_ in maps)
    assert old.key != new.key
    assert reach_of_changes(old, new) == old.area
