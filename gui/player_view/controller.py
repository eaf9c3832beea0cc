"""Keeps the board in step with its map. Of the GM's map it passes on only the players' copy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from masume.core.editing.patch import Patch
from masume.core.editing.undo_guard import UndoGuard
from masume.core.game.action import GM
from masume.core.game.game import Refused
from masume.core.game.sight_actions import SetFogMode
from masume.core.game.table_actions import KeepSecret
from masume.core.model.fog import Fog
from masume.core.model.map import FogMode, Map, changed_ids
from masume.core.play.moves import FORCED
from masume.core.play.preview import Focus
from masume.core.vision.players_log import named_in
from masume.gui.canvas.canvas import Canvas
from masume.gui.player_view.camera_control import CameraControl
from masume.gui.player_view.floors import focus_on_seen_floors
from masume.gui.player_view.framing import (
    FRAME_METRICS,
    USUAL_ACROSS,
    CameraAim,
    CameraPreset,
    ScreenMetrics,
    active_tokens,
    middle,
)
from masume.gui.player_view.keep_awake import KeepAwake
from masume.gui.player_view.placer import WindowPlacer
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.player_window import PLAIN_SIZE, PlayerWindow
from masume.gui.player_view.preferences import BoardPreferences
from masume.gui.render.camera import Camera
from masume.gui.settings import StoredSettings
from masume.gui.workspace import Tab, Workspace

_FOLLOW_MS = 80
"""The board follows the GM's view no oftener than this, so that a big one does not slow the GM's."""
_Side = Annotated[int, Field(ge=200, le=16384)]
_Place = Annotated[float, Field(ge=-1e4, le=1e4)]


class _Remembered(StoredSettings):
    aim: CameraAim = "fit"
    centre: tuple[_Place, _Place] | None = None
    across: Annotated[float, Field(ge=0.1, le=1e5)] = USUAL_ACROSS
    size: tuple[_Side, _Side] = PLAIN_SIZE


class BoardController(QObject):
    """The controller opens and closes the board, and gives its scene the players' copy after each step.

    The board stays on the map that it was opened on, so that the GM can look at another in private.

    While it is closed the scene follows the map in front, if the GM is previewing that.
    """

    changed = Signal()
    restored = Signal()

    def __init__(self, workspace: Workspace, gms_window: QMainWindow, canvas: Canvas) -> None:
        super().__init__(gms_window)
        self.workspace, self.gms_window, self.canvas = workspace, gms_window, canvas
        self.window: PlayerWindow | None = None
        self.remote = False
        """This says whether phones and browsers are invited. They follow the board as its window does."""
        self.tab: Tab | None = None
        self.shown_tab: Tab | None = None
        """The map that the scene shows. While the board is frozen that may no longer be `tab`."""
        self._guards: dict[Tab, UndoGuard] = {}
        self.shown_dark = False
        """This says whether the scene shows darkness in place of that map. A freeze keeps it so."""
        self.preferences = BoardPreferences(workspace)
        self.scene_so_far = PlayerScene(workspace.render_queues, self.preferences.options, self)
        """This may be a step behind `scene`. It serves for the switches, and for what is on the screen."""
        self._after_gms_paint = QTimer(self, singleShot=True, interval=0)
        self._after_gms_input = QTimer(self, singleShot=True, interval=0)
        self._after_gms_paint.timeout.connect(self._after_gms_input.start)
        self._after_gms_input.timeout.connect(self._catch_up)
        self.scene_so_far.wanted.connect(self._catch_up)
        self.camera_control = CameraControl(self.scene, self)
        self.placer = WindowPlacer(gms_window, self.preferences)
        self._awake = KeepAwake()
        self.previewing, self._plain_size = False, PLAIN_SIZE
        self._followed_map: Map | None = None
        self._follow_timer = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._follow_timer.timeout.connect(self._follow)
        self.changed.connect(self._mark_on_board)
        workspace.added.connect(self._guard)
        workspace.closed.connect(lambda tab: self._guards.pop(tab))
        workspace.switched.connect(self._switched)
        workspace.focus_changed.connect(self._follow_focus)
        workspace.foreseen.connect(self._foresee)
        workspace.floor_changed.connect(self._gm_moved)
        canvas.camera_changed.connect(self._gm_moved)
        for part in (self.preferences, self.placer):
            part.changed.connect(self._refit)
        self.camera_control.changed.connect(self._follow_and_tell)
        for source in (self.camera_control, self.placer):
            source.noticed.connect(workspace.notify)

    @property
    def scene(self) -> PlayerScene:
        """Returns the scene, which first catches up with any step that it has yet to follow."""
        self._catch_up()
        return self.scene_so_far

    @property
    def is_open(self) -> bool:
        """Says whether players are watching, in the window or on their own devices."""
        return self.window is not None or self.remote

    @property
    def showing_this_map(self) -> bool:
        return self.tab is self.workspace.tab

    @property
    def shows_this_floor(self) -> bool:
        """Says whether the scene shows the very floor that the GM is looking at."""
        workspace = self.workspace
        floor = self.scene.floor if workspace.map.floors else 0
        seen = workspace.document.players_floors
        return self.shown_tab is workspace.tab and seen[floor : floor + 1] == (workspace.floor,)

    @property
    def frozen(self) -> bool:
        return self.camera_control.frozen

    @property
    def _wanted(self) -> Tab | None:
        """This is the map that the scene shows, or would show if it were not frozen."""
        previewed = self.previewing and self.workspace.has_map and not self.remote
        return self.tab or (self.workspace.tab if previewed else None)

    @property
    def withheld(self) -> Tab | None:
        """Returns the map for which the board stays dark until the GM has answered, if there is one."""
        tab = self._wanted
        return tab if tab and self._guards[tab].withholds else None

    def guard_of(self, tab: Tab) -> UndoGuard:
        """Returns the guard that knows why the board would stay dark on this map."""
        return self._guards[tab]

    def choose_fog(self, tab: Tab, mode: FogMode) -> None:
        """Gives a withheld map the fog that the GM has chosen."""
        tab.game.submit(GM, SetFogMode(mode=mode))
        self._guards[tab].accept_fog()
        self._follow_and_tell()

    def settle_secrets(self, tab: Tab, keep_hidden: bool) -> None:
        """Hides again what an undo or a redo has bared, or else lets the players see it."""
        guard = self._guards[tab]
        if keep_hidden:
            result = tab.game.submit(GM, KeepSecret.of(guard.bared))
            if isinstance(result, Refused):
                self.workspace.notify(result.reason)
                return
        guard.accept_secrets()
        self._follow_and_tell()

    def _guard(self, tab: Tab) -> None:
        self._guards[tab] = UndoGuard(tab.document)
        self._guards[tab].board_is_open = self.is_open

    def toggle(self) -> None:
        """Shows the map in front to the players, or closes their window if it already shows it."""
        if self.showing_this_map and self.window:
            self.close()
        else:
            self.show(self.workspace.tab, with_window=self.showing_this_map)

    def set_remote(self, remote: bool) -> None:
        """Starts or stops following a map for phones and browsers: the one in front, if none is shown yet."""
        self.remote = remote
        if remote and self.tab is None and self.workspace.has_map:
            self.tab = self.workspace.tab
        self._audience_changed()

    def show(self, tab: Tab, with_window: bool = False) -> None:
        """Puts this map on the board, whose window opens if nobody watches. A blackout or a freeze stays."""
        self.tab = tab
        self._follow()
        if self.window is None and (with_window or not self.remote):
            self.window = window = PlayerWindow(self.scene, self.camera_control)
            window.plain_size = self._plain_size
            window.closed.connect(self._window_closed)
            window.reshaped.connect(self._fit)
            self._awake.start()
            self.placer.open(window)
        self.changed.emit()

    def close(self) -> None:
        if self.window:
            self.window.close()

    def raise_window(self) -> None:
        """Raises the board, which takes no keyboard and so may be missing from the system's list of
        windows.
        """
        if self.window:
            self.window.raise_()

    def _window_closed(self) -> None:
        if window := self.window:
            self._plain_size = window.plain_size
            window.deleteLater()
        self.window = None
        self.placer.close()
        self._audience_changed()

    def _audience_changed(self) -> None:
        if self.is_open:
            self._awake.start()
        else:
            self.tab = None
            self._awake.stop()
            self.camera_control.frozen = False
            self.scene.black_out(False)
            self.scene.hand_out(None)
        self._refit()

    def black_out(self, blackout: bool) -> None:
        self.scene.black_out(blackout)
        self.changed.emit()

    def freeze(self, frozen: bool) -> None:
        self._catch_up()
        self.camera_control.frozen = frozen and self.is_open
        self.scene.rolls.hold(self.frozen)
        self._follow(cut=True)
        self.changed.emit()

    def preview(self, previewing: bool) -> None:
        self.previewing = previewing
        self._fit()

    def remembered(self) -> dict[str, Any]:
        """Returns what `restore` needs to reopen the board, as JSON values.

        It is empty while that is closed.
        """
        if not self.window:
            return {}
        state = _Remembered(**self.camera_control.preset._asdict(), size=self.window.plain_size)
        return state.model_dump(mode="json")

    def restore(self, tab: Tab, state: Mapping[str, Any]) -> None:
        """Reopens the board as it was, but blacked out."""
        if state:
            was = _Remembered.model_validate(dict(state))
            self._plain_size = was.size
            self.scene.black_out(True)
            self.show(tab)
            self.camera_control.take(CameraPreset(was.aim, was.centre, was.across))
            self.restored.emit()

    def _mark_on_board(self) -> None:
        shown = self.shown_tab if self.is_open and not self.shown_dark else None
        for tab in self.workspace.tabs:
            tab.document.on_board = tab is shown
        for guard in self._guards.values():
            guard.board_is_open = self.is_open

    def _switched(self) -> None:
        if self.tab and self.tab not in self.workspace.tabs:
            self.tab = None
            self.close()
            if self.remote:
                self.freeze(False)
        # The GM's view of the new map is not aimed yet.
        self._follow(with_gm=False)
        self._gm_moved()

    def _gm_moved(self) -> None:
        if self.shown_tab and self.camera_control.preset.aim == "gm" and not self._follow_timer.isActive():
            self._follow_timer.start()

    def _follow_and_tell(self) -> None:
        self._follow()
        self.changed.emit()

    def _refit(self) -> None:
        self._fit()
        self.changed.emit()

    def _fit(self) -> None:
        """Gives the scene the window's shape, or the one that the window would have."""
        if self.remote and not self.window:
            self.scene.fit_to(FRAME_METRICS, self.preferences.options)
        elif self.window or self.previewing:
            display, filled = self.placer.display, self.placer.players_display
            turns = self.preferences.setup(display).turns
            if self.window:
                width, height = self.window.width(), self.window.height()
                density = self.window.devicePixelRatioF()
                self.window.turns = turns
                self.window.update()
            else:
                width, height = filled.area[2:] if filled else self._plain_size
                density = display.density
            if turns % 2:
                width, height = height, width
            if not self.placer.waiting:
                metrics = ScreenMetrics(width, height, density, self.preferences.square_pixels(display))
                self.scene.fit_to(metrics, self.preferences.options)
        self._follow()

    def _foresee(self, copy: Map) -> None:
        if self.shown_tab is self.workspace.tab and not (self.frozen or self.shown_dark):
            self.scene.foresee(copy)

    def _stepped(self, _patch: Patch) -> None:
        """Leaves the following until the GM's window has answered, unless darkness depends on it."""
        if self.shown_dark or self.withheld:
            self._follow()
        else:
            self.scene_so_far.is_behind = True
            self._after_gms_paint.start()

    def _catch_up(self) -> None:
        if self.scene_so_far.is_behind:
            self._follow()

    def _follow_focus(self) -> None:
        if not self.scene_so_far.is_behind:
            self._follow()

    def _follow(self, cut: bool = False, with_gm: bool = True) -> None:
        """Brings the scene up to date. With `cut`, tokens appear in their new places without gliding."""
        self.scene_so_far.is_behind = False
        if self.frozen:
            return
        workspace, tab, dark = self.workspace, self._wanted, self.withheld is not None
        if tab is not self.shown_tab or dark != self.shown_dark:
            self._turn_to(tab, dark)
        if tab is None or dark:
            return
        copy, earlier = tab.document.players_map, self._followed_map
        self._followed_map = tab.document.settled
        if copy is not self.scene.map:
            unseen = cut or self.scene.blackout or (self.remote and not self.window)
            self.scene.follow(copy, copy.tokens if unseen else _teleported(earlier, self._followed_map))
        focus = workspace.focus if tab is workspace.tab else Focus()
        focus = focus_on_seen_floors(focus, self._followed_map, tab.document.players_floors)
        self.scene.set_focus(focus)
        follows_gm = with_gm and self.camera_control.preset.aim == "gm"
        self.camera_control.update(focus, self._gms_camera(tab) if follows_gm else None)

    def _turn_to(self, tab: Tab | None, dark: bool) -> None:
        if self.shown_tab:
            self.shown_tab.document.settled_listeners.remove(self._stepped)
        tell = dark or self.shown_dark
        self.shown_tab, self.shown_dark, self._followed_map = tab, dark, None
        self.camera_control.turn_to(tab)
        copy = Map.blank(1, 1)
        if tab:
            copy = _unexplored(tab.document.settled) if dark else tab.document.players_map
            tab.document.settled_listeners.append(self._stepped)
        self.scene.begin(copy, self.camera_control.preset)
        if tell:
            self.changed.emit()

    @property
    def waiting_for_gm(self) -> bool:
        """Says whether it should follow the GM's view, but that would tell of an unseen creature."""
        tab = self.workspace.tab
        return self.camera_control.preset.aim == "gm" and self.shown_tab is tab and not self._gms_camera(tab)

    def _gms_camera(self, tab: Tab) -> Camera | None:
        """Returns the GM's camera, if the board may follow it.

        It may not on the turn of a creature that the players cannot see, or while the GM's view is
        centred on one, since that view jumps to a creature by itself. Nor may it on another floor.
        """
        map_, seen, camera = tab.document.settled, self.scene.map.tokens, self.canvas.camera
        acting = {token.id for token in active_tokens(map_)}
        unseen = (token for token in map_.tokens.values() if token.id not in seen)
        tells = any(token.id in acting or middle(token.footprint) == camera.centre for token in unseen)
        return camera if tab is self.workspace.tab and self.shows_this_floor and not tells else None


def _unexplored(map_: Map) -> Map:
    """Gives an empty map that is all under fog. It has this one's size, so that the camera can be aimed."""
    return replace(Map.blank(map_.width, map_.height), fog=Fog(np.zeros((map_.height, map_.width), bool)))


def _teleported(before: Map | None, after: Map) -> set[str]:
    """Returns the ids of the tokens that the log's new lines say have teleported."""
    if before is None:
        return set()
    lines = (after.log[key].message for key in changed_ids(before.log, after.log) if key in after.log)
    return {token_id for line in lines if line.code == FORCED["teleport"].code for token_id in named_in(line)}
