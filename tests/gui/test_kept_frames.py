"""A frame that is patched, scrolled or stretched shows what a full repaint would, and keeps no secret."""

from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPointF, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from masume.core.editing.document import Document
from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle
from masume.core.model.features import Feature, Light
from masume.core.model.grid import Rect
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import Map
from masume.core.model.sheet import Health
from masume.core.vision.explored import with_revealed
from masume.gui.player_view.framing import CameraPreset, ScreenMetrics
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.preferences import BoardOptions
from masume.gui.render import chunks
from masume.gui.render.art.drawing import bytes_of
from masume.gui.render.camera import Camera
from masume.gui.render.fog import NIGHT
from masume.gui.render.kept_shade import KeptShade
from masume.gui.render.renderer import Renderer, look_of
from masume.gui.render.tokens import token_places, token_places_after
from masume.gui.settings import Settings
from masume.gui.sight import shading
from masume.gui.sight.shading import Shading
from masume.gui.workspace import Tab, Workspace
from support.secrets import SECRETS, SETTINGS, TORCH, UNSEEN_FLOORS, World, pair, unexplored_picture
from support.sketch import wall
from support.storeys import house, with_gallery
from support.table import foe, hero

ROUNDING = 4
"""Qt stretches a picture in fixed-point steps from where it begins to paint, which moves a level or so."""


@pytest.fixture
def workspace(themed):
    yield (made := Workspace(Settings()))
    made.render_queues.stop()
    made.deleteLater()


def _with_options(map_, **options):
    return replace(map_, options=replace(map_.options, **options))


def _halls(light="dark", fog="sight"):
    """Returns two halls with a door between them, wider than a view."""
    map_ = _with_options(Map.blank(40, 24), light=light, fog=fog, style="ink")
    height = map_.painted.height.copy()
    height[10:13, 22:25] = 1
    map_ = map_.with_layer("height", height)
    return map_.put(
        wall("w1", (20, 0), (20, 11)),
        wall("door", (20, 11), (20, 12), kind="door"),
        wall("w2", (20, 12), (20, 24)),
        hero("a", (18, 11), light=TORCH),
        hero("b", (17, 13), senses_ft={"darkvision": 30}),
        Light("lamp", (24.5, 10.5), 2, 4),
    )


def _house():
    map_ = _with_options(with_gallery(house(fog="sight")), light="dim", style="ink")
    map_ = add_shape(map_, new_shape("roof", rectangle((0, 0), (3, 4)), overhead=True))
    return map_.put(replace(hero("a", (5, 3), light=TORCH), floor=1), hero("b", (2, 6)))


PLACES = {
    "dark": _halls,
    "daylight": lambda: _halls("bright"),
    "picture": lambda: World(1, "dark", "picture", "slanted").table().map,
    "floors": _house,
}


def _edits(map_, dice):
    """Returns edits of every kind of thing that the ground shows, near the first hero."""
    x, y = map_.tokens["a"].at

    def near():
        return max(0, x + dice.randint(-3, 1)), max(0, y + dice.randint(-3, 3))

    def painted(layer, value):
        def edit(map_):
            grid = map_.painted[layer].copy()
            grid[Rect(*near(), 2, 2).slices] = value
            return map_.with_layer(layer, grid)

        return edit

    def doors(map_):
        return map_.put(*(replace(w, open=not w.open) for w in map_.walls.values() if w.kind == "door"))

    edits = [
        doors,
        doors,
        painted("height", 2),
        painted("height", 1),
        painted("surface", Surface.WATER_2),
        painted("obstacle", Obstacle.FULL_HARD),
        lambda map_: map_.put(replace(map_.tokens["a"], at=near())),
        lambda map_: map_.put(replace(map_.tokens["b"], at=near())),
        lambda map_: map_.put(Light("new", near(), 1, 3, "#4060ff")),
        lambda map_: map_.put(Light("new", near(), 1, 3, "#4060ff", on=False)),
        lambda map_: map_.put(Feature("words", "label", near(), text="The long gallery of the old kings")),
        lambda map_: map_.put(Feature("chest", "prop", near(), prop="chest")),
        lambda map_: _with_options(map_, light=dice.choice(["bright", "dim", "dark"])),
    ]
    return dice.sample(edits, len(edits))


class View:
    """Paints the ground as the GM's canvas or the board does."""

    def __init__(self, workspace, for_players, marks):
        self.workspace, self.for_players, self.marks = workspace, for_players, marks
        self.renderer = Renderer(workspace.render_queues, workspace.map, for_players)
        self.renderer.lay_over(None if for_players else Shading(workspace))
        self.follow()

    def follow(self):
        workspace = self.workspace
        map_ = workspace.document.players_map if self.for_players else workspace.map
        look = replace(look_of(map_, not self.for_players), marks=self.marks)
        self.renderer.show(map_, look, len(map_.floors), roofs=True)

    def frame(self, camera):
        image = QImage(camera.device_rect.size(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(camera.density)
        self.renderer.art_arrived()
        with QPainter(image) as painter:
            self.renderer.paint_ground(painter, camera, NIGHT)
        return bytes_of(image).astype(int)

    def repainted(self, camera):
        kept = self.renderer._ground
        kept.update(
            kept.camera, [kept.camera.visible.grown(1)], partial(self.renderer._paint_part, surround=NIGHT)
        )
        return self.frame(camera)

    def finished(self, camera, qtbot):
        frame = self.frame(camera)
        while not self.renderer.complete:
            qtbot.waitUntil(lambda: not self.workspace.render_queues.busy)
            frame = self.frame(camera)
        return frame


@pytest.mark.parametrize(
    ("for_players", "place", "scale", "density", "marks"),
    [
        (True, "dark", 21.3, 1, False),
        (True, "daylight", 17.5, 1.25, True),
        (True, "picture", 21.3, 1, False),
        (True, "floors", 17.5, 1.25, False),
        (False, "dark", 17.5, 1.25, True),
        (False, "daylight", 15.5, 2, False),
        (False, "picture", 17.5, 1.25, False),
        (False, "floors", 21.3, 1, True),
    ],
)
def test_a_patched_or_scrolled_frame_equals_a_full_repaint(
    workspace, qtbot, for_players, place, scale, density, marks
):
    dice = Random(f"{place} {scale}")
    workspace.add(Tab(Document(PLACES[place]())))
    workspace.show_floor(len(workspace.map.floors))
    view, hasty = (View(workspace, for_players, marks) for _each in range(2))
    camera = Camera(workspace.map.tokens["a"].at, scale, 333, 251, density)
    previous, differing = view.finished(camera, qtbot), 0
    for number, edit in enumerate([*_edits(workspace.map, dice), None, None]):
        workspace.document.do("Edit", edit) if edit else workspace.document.undo()
        view.follow()
        hasty.follow()
        for _pan in range(dice.randrange(4)):
            camera = camera.panned(QPointF(dice.uniform(-40, 40), dice.choice([0, dice.uniform(-25, 25)])))
            view.frame(camera)
        assert np.abs(hasty.frame(camera) - hasty.repainted(camera)).max() <= ROUNDING, number
        kept = view.finished(camera, qtbot)
        afresh = View(workspace, for_players, marks).finished(camera, qtbot)
        assert np.abs(kept - afresh).max() <= ROUNDING, number
        differing, previous = differing + (kept != previous).any(), kept
    assert differing > 8


def test_a_pan_and_a_dab_paint_only_their_own_pixels_and_cut_no_scene(workspace, qtbot, monkeypatch):
    workspace.add(Tab(Document(_halls("bright", "off"))))
    view, camera = View(workspace, False, False), Camera((20, 12), 16, 600, 360)
    view.finished(camera, qtbot)
    painted, paint = [], chunks.Chunks.paint

    def counted(self, painter, part):
        painted.append(part.width * part.height)
        paint(self, painter, part)

    monkeypatch.setattr(chunks.Chunks, "paint", counted)
    for _frame in range(5):
        view.frame(camera := camera.panned(QPointF(10, 0)))
    assert sum(painted) < 600 * 360 / 4 and len(painted) <= 3
    view.finished(camera, qtbot)
    painted.clear()
    surface = workspace.map.painted.surface.copy()
    surface[5, 5] = Surface.WATER_2
    workspace.document.do("Paint", lambda map_: map_.with_layer("surface", surface))
    view.follow()
    with monkeypatch.context() as patch:
        patch.delattr(chunks, "cut_scene")
        view.frame(camera)
    assert painted == [(3 * 16) ** 2]


def _board(workspace, qtbot, copy, centre=(20, 12)):
    scene = PlayerScene(workspace.render_queues, BoardOptions(), workspace)
    scene.begin(copy, CameraPreset("free", centre, 14))
    scene.fit_to(ScreenMetrics(380, 260), BoardOptions())
    scene.still()
    qtbot.waitUntil(lambda: bool(scene.still()) and scene.renderer.complete)
    scene.still_afresh()
    return scene


def _revealed(*items):
    return with_revealed(_halls("bright", "manual").put(*items), Rect(10, 4, 20, 16), True)


def _hidden_prop(shown):
    prop = Feature("loot", "prop", (22, 9), prop=shown)
    return _revealed(prop), lambda map_: map_.put(replace(prop, secret=True))


def _hidden_door(shown):
    door = wall("vault", (23, 8), (23, 9), kind="door", open=shown == "chest")
    return _revealed(door), lambda map_: map_.put(replace(door, kind="secret-door", open=False))


def _fogged_ground(shown):
    prop = Feature("loot", "prop", (22, 9), prop=shown)
    return _revealed(prop), lambda map_: with_revealed(map_, Rect(22, 7, 5, 5), False)


def _changed_in_a_blackout(shown):
    prop = Feature("loot", "prop", (22, 9), prop=shown)
    return _revealed(prop), lambda map_: map_.put(replace(prop, prop="table"))


@pytest.mark.parametrize("hiding", [_hidden_prop, _hidden_door, _fogged_ground, _changed_in_a_blackout])
def test_no_frame_of_the_board_holds_what_the_gm_has_just_hidden(workspace, qtbot, monkeypatch, hiding):
    """Two boards differ only in what is then hidden. No new art comes, so any old art would stay."""
    boards = []
    for shown in ("chest", "altar"):
        map_, hide = hiding(shown)
        boards.append((document := Document(map_), hide, _board(workspace, qtbot, document.players_map)))
    assert boards[0][2].still() != boards[1][2].still()
    monkeypatch.setattr(workspace.render_queues.art, "request", lambda *_: None)
    films = []
    for document, hide, scene in boards:
        scene.black_out(hiding is _changed_in_a_blackout)
        document.do("Hide", hide)
        scene.follow(document.players_map)
        scene.still()
        scene.black_out(False)
        films.append([scene.still().copy()])
        for centre, across in (((22, 11), 14), ((22, 11), 8), ((5, 5), 8), ((20, 12), 14)):
            scene.frame(CameraPreset("free", centre, across))
            films[-1].append(scene.still().copy())
            qtbot.waitUntil(lambda: not workspace.render_queues.busy)
    assert films[0] == films[1]


@pytest.mark.parametrize(("number", "secret"), list(enumerate([*SECRETS, *UNSEEN_FLOORS])))
def test_no_frame_of_a_glide_or_of_unfinished_art_holds_a_secret(
    workspace, qtbot, monkeypatch, number, secret
):
    # On a drawn map this secret is all the unseen ground, some of which the step would rightly show.
    settings = [each for each in SETTINGS if secret is not unexplored_picture or "picture" in each]
    tables, films = pair(secret, settings[number % len(settings)], number), []
    scenes = [_board(workspace, qtbot, table.document.players_map, (6, 4)) for table in tables]
    monkeypatch.setattr(workspace.render_queues.art, "request", lambda *_: None)
    for table, scene in zip(tables, scenes, strict=True):
        table.edit(lambda map_: map_.put(replace(map_.tokens["a"], at=(4, 1))))
        scene.follow(table.document.players_map)
        films.append([])
        for across in (14, 14, 9, 20):
            scene.frame(CameraPreset("free", (6, 4), across))
            films[-1].append(frame := scene.still().copy())
            with QPainter(frame) as painter:
                scene.paint_moving(painter)
            scene.advance(0.1)
    assert films[0] == films[1]
    assert films[0][0] != films[0][2]


def test_a_zoom_stretches_the_last_frame_until_the_wheel_rests_or_the_map_changes(gm):
    gm.workspace.add(Tab(Document(_halls().put(foe("c", (22, 13))))))
    canvas = gm.canvas

    def frame():
        image = canvas.grab().toImage()
        return bytes_of(image).astype(int)

    def settled():
        gm.qtbot.waitUntil(lambda: canvas.settled)
        return frame()

    canvas.aim(Camera((20, 12), 40))
    canvas.grab()
    before = settled()
    canvas.zoom(1.2, QPointF(100, 100))
    stretched = frame()
    assert not canvas.settled
    sharp = settled()
    assert 0 < np.abs(stretched - sharp).mean() < np.abs(before - sharp).mean() / 3
    canvas.zoom(1.2)
    assert canvas.renderer.can_stretch(canvas.camera)
    gm.workspace.document.do("Open", lambda map_: map_.put(replace(map_.walls["door"], open=True)))
    assert not canvas.renderer.can_stretch(canvas.camera)


def test_a_zoom_is_prepared_behind_the_stretched_frame_and_may_be_taken_back(gm, monkeypatch):
    gm.workspace.add(Tab(Document(_halls())))
    canvas, near = gm.canvas, Camera((20, 12), 44)

    def settled_at(camera):
        canvas.aim(camera)
        canvas.grab()
        gm.qtbot.waitUntil(lambda: canvas.settled)
        image = canvas.grab().toImage()
        return bytes_of(image).astype(int)

    sharp, before = settled_at(near), settled_at(replace(near, scale=40))
    zoomed = replace(canvas.camera, scale=near.scale)
    list(canvas.renderer.prepare_zoom(zoomed))
    assert canvas.renderer.can_stretch(zoomed)
    assert np.abs(settled_at(replace(near, scale=40)) - before).max() <= ROUNDING
    list(canvas.renderer.prepare_zoom(zoomed))
    monkeypatch.setattr(QImage, "scaled", None)
    assert np.abs(settled_at(near) - sharp).max() <= ROUNDING


def test_an_unbroken_zoom_is_painted_sharp_once_it_has_been_stretched_for_long(gm):
    gm.workspace.add(Tab(Document(_halls())))
    canvas = gm.canvas
    canvas.aim(Camera((20, 12), 40))
    canvas.grab()
    for is_overdue in (False, False, True):
        if is_overdue:
            canvas._stretch_limit.stop()
        canvas.zoom(1.05)
        canvas.grab()
        assert canvas.renderer.can_stretch(canvas.camera) != is_overdue


def test_the_gms_window_is_painted_before_the_board(gm):
    gm.workspace.add(Tab(Document(_with_options(_halls(), fog_chosen=True))))
    gm.window.board.toggle()
    board, painted = gm.window.board.window, []
    gm.qtbot.waitUntil(lambda: gm.canvas.settled and board.settled and not gm.workspace.render_queues.busy)
    # A paint of the board that was already due would come first.
    timers = [*board.findChildren(QTimer), *gm.window.board.findChildren(QTimer)]
    gm.qtbot.waitUntil(lambda: not any(timer.isActive() for timer in timers))
    QApplication.sendPostedEvents()

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(watched)
            return False

    watcher = Watcher()
    for view in (board, gm.canvas):
        view.installEventFilter(watcher)
    gm.window.board.scene.hand_out(None)
    gm.canvas.update()
    gm.qtbot.waitUntil(lambda: len(set(painted)) == 2)
    assert painted[0] is gm.canvas


@pytest.mark.parametrize(
    "change",
    [{"name": "Other"}, {"health": Health(0, 9)}, {"at": (3, 3)}, {"size": "large"}, {"mount": "b"}],
)
def test_tokens_are_laid_out_after_a_change_as_they_are_afresh(change):
    old = Map.blank(8, 8).put(hero("b", (2, 2)), foe("a", (2, 2), hp=9), foe("c", (2, 2), hp=9))
    new = old.put(replace(old.tokens["c"], **change))
    assert token_places_after(token_places(old), old, new) == token_places(new) != token_places(old)


def test_a_distant_view_gains_its_lamps_a_few_at_a_time(workspace, qtbot, monkeypatch):
    lamps = [Light(f"l{x}-{y}", (x + 0.5, y + 0.5), 1, 3) for x in (9, 60, 111) for y in (9, 70)]
    workspace.add(Tab(Document(_with_options(Map.blank(120, 80), light="dark").put(*lamps))))
    camera = Camera((60, 40), 3, 360, 240)
    monkeypatch.setattr(shading, "_LAMPS_A_FRAME", 1)
    view = View(workspace, False, False)
    first = view.frame(camera)
    assert not view.renderer.complete
    last = view.finished(camera, qtbot)
    assert first[210, 333].sum() < last[210, 333].sum()
    assert (last == View(workspace, False, False).finished(camera, qtbot)).all()


@pytest.mark.parametrize("place", ["dark", "picture"])
def test_a_foreseen_copy_shows_only_once_it_follows_and_then_as_any_would(
    workspace, place, qtbot, monkeypatch
):
    document, queues = Document(PLACES[place]()), workspace.render_queues
    scenes = [PlayerScene(queues, BoardOptions()) for _scene in range(2)]
    for scene in scenes:
        scene.begin(document.players_map, CameraPreset())
        qtbot.waitUntil(
            lambda scene=scene: not scene.still().isNull() and scene.renderer.complete, timeout=30_000
        )
        scene.still_afresh()
    monkeypatch.setattr(queues.art, "request", lambda *_: None)
    doors = [replace(each, open=True) for each in document.map.walls.values() if each.kind == "door"]
    document.do("Open", lambda map_: map_.put(*doors))
    (ready, unready), before = scenes, scenes[0].still().copy()

    ready.foresee(document.players_map)
    ready.renderer.show(ready.map, ready.renderer.look)
    ready.show_card(None)
    assert ready.still() == before

    unready.follow(document.players_map)
    expected = unready.still()
    monkeypatch.setattr(chunks, "PlainEdits", None)
    monkeypatch.setattr(KeptShade, "_patch_for", None)
    ready.follow(document.players_map)
    assert ready.still() == expected != before
