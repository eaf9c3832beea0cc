"""What the GM can do with the board: the Players menu, the tool, the right click and the panel."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu

from masume.core.errors import Refusal
from masume.core.formats.opening import PICTURE_SUFFIXES
from masume.core.i18n import _
from masume.core.model.tokens import Token
from masume.gui.actions import Action, Addition
from masume.gui.board import wording
from masume.gui.board.calibration import CalibrationDialog
from masume.gui.board.hotkeys import Hotkeys
from masume.gui.board.link import BoardLink
from masume.gui.board.outline import Outline
from masume.gui.board.panel import BoardDock
from masume.gui.board.point_tool import PointTool, ping
from masume.gui.board.preferences import TrueScale
from masume.gui.board.slides import read_handout
from masume.gui.canvas.map_view import ZOOM_STEP
from masume.gui.file_dialogs import last_folder
from masume.gui.render.tokens import token_under
from masume.gui.tool import Pointer

BLACKOUT_KEY, FREEZE_KEY = "Ctrl+B", "Ctrl+F"


class Controls(QObject):
    def __init__(self, link: BoardLink) -> None:
        super().__init__(link)
        self._link, self._workspace = link, link.workspace
        self.dock: BoardDock | None = None
        self.outline = link.canvas.handle = Outline(link)
        self._handouts: Path | None = None
        self._outlined: object = None
        self.actions = {action.name: action for action in self._actions()}
        Hotkeys(self, {BLACKOUT_KEY: self._flip_blackout, FREEZE_KEY: self._flip_freeze})
        link.changed.connect(link.canvas.update)
        link.stage.changed.connect(self._show_outline)
        link.stage.stirred.connect(self._show_signs)
        self._signs_shown = False

    def addition(self) -> Addition:
        return Addition(list(self.actions.values()), [PointTool(self._link)], self._fill_menu)

    def _show_outline(self) -> None:
        if self._outlined != (outlined := (self._link.staged, self._link.stage.camera)):
            self._outlined = outlined
            self._link.canvas.update()

    def _show_signs(self) -> None:
        signs = self._link.stage.signs
        was_shown, self._signs_shown = self._signs_shown, signs.moving or signs.pointer is not None
        if was_shown or self._signs_shown:
            self._link.canvas.update()

    def _is_open(self) -> bool:
        return self._link.window is not None

    def _is_staged(self) -> bool:
        return self._link.staged is not None

    def _actions(self) -> Iterator[Action]:
        link, workspace = self._link, self._workspace
        board = partial(Action, menu="players", group="board", needs_map=False)
        yield board(
            "player-view",
            label=_("Player view"),
            run=self._toggle,
            shortcut="F5",
            icon="mdi6.monitor",
            checked=lambda: link.showing_this_map,
            needs_map=True,
        )
        yield board(
            "board-panel",
            label=_("Board controls and preview"),
            run=self._flip_panel,
            shortcut="F6",
            icon="mdi6.tune-variant",
            checked=lambda: self.panel_shown,
        )
        yield board(
            "blackout",
            label=_("Blackout"),
            run=self._flip_blackout,
            shortcut=BLACKOUT_KEY,
            icon="mdi6.eye-off",
            checked=lambda: link.stage.blackout,
        )
        yield board(
            "freeze",
            label=_("Freeze"),
            run=self._flip_freeze,
            shortcut=FREEZE_KEY,
            icon="mdi6.snowflake",
            checked=lambda: link.frozen,
            enabled=self._is_open,
        )
        show = partial(Action, menu="players", group="board-show", enabled=self._is_open)
        yield show("ping", label=_("Ping under the pointer"), run=self._ping, shortcut="Shift+Q")
        yield show(
            "handout",
            label=_("Show a handout…"),
            run=self._choose_handout,
            shortcut="F8",
            icon="mdi6.image-outline",
            needs_map=False,
        )
        yield show(
            "handout-away",
            label=_("Put the handout away"),
            run=self._put_away,
            shortcut="Shift+F8",
            enabled=lambda: link.stage.handout is not None,
            needs_map=False,
        )
        yield from self._camera_actions()
        yield from self._setup_actions()
        yield Action(
            "miniature",
            "players",
            _("Stands for a real miniature"),
            lambda: self._flip_miniatures(workspace.selected),
            group="board-setup",
            checked=lambda: bool(workspace.selected) and all(token.miniature for token in workspace.selected),
            enabled=lambda: bool(workspace.tab.selection),
        )

    def _camera_actions(self) -> Iterator[Action]:
        steering = self._link.steering
        camera = partial(
            Action,
            menu="players/camera",
            group="board-setup",
            enabled=self._is_staged,
            submenu=_("Players' camera"),
        )
        for aim, text in wording.aims().items():
            aimed = partial(lambda aim: steering.shot.aim == aim, aim)
            yield camera(f"board-{aim}", label=text, run=partial(steering.aim, aim), checked=aimed)
        for name, text, factor, key in (
            ("in", _("Zoom the board in"), ZOOM_STEP, "Alt+PgUp"),
            ("out", _("Zoom the board out"), 1 / ZOOM_STEP, "Alt+PgDown"),
        ):
            yield camera(
                f"board-zoom-{name}",
                label=text,
                run=partial(steering.zoom, factor),
                shortcut=key,
                enabled=lambda: self._is_staged() and not self._link.stage.glass.square,
            )
        for key, text, step in (
            ("Left", _("Move the players' view left"), (-1, 0)),
            ("Right", _("Move the players' view right"), (1, 0)),
            ("Up", _("Move the players' view up"), (0, -1)),
            ("Down", _("Move the players' view down"), (0, 1)),
        ):
            yield camera(
                f"board-{key.lower()}", label=text, run=partial(steering.pan, *step), shortcut=f"Alt+{key}"
            )
        yield camera("board-rotate", label=_("Rotate the board by 90°"), run=self._rotate)

    def _setup_actions(self) -> Iterator[Action]:
        preferences = self._link.preferences
        scale = partial(
            Action, menu="players/scale", group="board-setup", enabled=self._is_open, submenu=_("True scale")
        )
        for kind, text in wording.true_scales().items():
            chosen = partial(lambda kind: self.true_scale == kind, kind)
            yield scale(
                f"board-scale-{kind}", label=text, run=partial(self._set_true_scale, kind), checked=chosen
            )
        yield scale("board-calibrate", label=_("Calibrate…"), run=lambda: self._calibrate(self.true_scale))

        def switch(name: str) -> tuple[Callable[[], None], Callable[[], bool]]:
            def is_on() -> bool:
                return bool(getattr(preferences.now, name))

            return lambda: preferences.change(**{name: not is_on()}), is_on

        for name, text in wording.switches().items():
            flip, is_on = switch(name)
            yield Action(
                f"board-{name}",
                "players/shows",
                text,
                flip,
                group="board-setup",
                checked=is_on,
                submenu=_("The board shows"),
            )

    def _toggle(self) -> None:
        opening = not self._is_open()
        self._link.toggle()
        if opening or not self._is_open():
            self._show_panel(opening and (self._link.preferences.now.panel or self.panel_shown))

    @property
    def panel_shown(self) -> bool:
        return self.dock is not None and not self.dock.isHidden()

    def _flip_panel(self) -> None:
        """While the board is open, that also says whether the panel opens with it next time."""
        self._show_panel(not self.panel_shown)
        if self._is_open():
            self._link.preferences.change(panel=self.panel_shown)

    def _show_panel(self, shown: bool) -> None:
        if shown and self.dock is None:
            self.dock = BoardDock(self._link, self.actions)
        if self.dock:
            self.dock.setVisible(shown)
        self._link.preview(shown)
        self._link.changed.emit()

    def _flip_blackout(self) -> None:
        self._link.black_out(not self._link.stage.blackout)

    def _flip_freeze(self) -> None:
        self._link.freeze(not self._link.frozen)

    def _ping(self) -> None:
        if spot := self._link.canvas.pointed_spot:
            ping(self._link, spot)
        else:
            self._workspace.use_tool(PointTool.name)

    def _rotate(self) -> None:
        preferences, display = self._link.preferences, self._link.placer.display
        preferences.set_up(display, turns=(preferences.setup(display).turns + 1) % 4)

    @property
    def true_scale(self) -> TrueScale:
        link = self._link
        return link.preferences.setup(link.placer.display).true_scale if link.stage.glass.square else "off"

    def _set_true_scale(self, kind: TrueScale) -> None:
        preferences, display = self._link.preferences, self._link.placer.display
        if kind != "off" and preferences.setup(display).inches is None:
            self._calibrate(kind)
        else:
            preferences.set_up(display, true_scale=kind)

    def _calibrate(self, kind: TrueScale) -> None:
        if self._link.placer.waiting:
            self._workspace.notify(wording.state(self._link))
        else:
            CalibrationDialog(self._link, "inch" if kind == "off" else kind).open()

    def _choose_handout(self) -> None:
        kinds = f"{_('Pictures')} ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)})"
        folder = self._handouts or last_folder(self._workspace)
        name, _kind = QFileDialog.getOpenFileName(
            self._link.gms_window, _("Show a handout"), str(folder), kinds
        )
        if not name:
            return
        self._handouts = Path(name).parent
        try:
            self._link.stage.hand_out(read_handout(Path(name)))
        except Refusal as refusal:
            self._workspace.notify(str(refusal))
            return
        if self._link.stage.blackout:
            self._workspace.notify(_("The board is blacked out."))
        self._link.changed.emit()

    def _put_away(self) -> None:
        self._link.stage.hand_out(None)
        self._link.changed.emit()

    def _flip_miniatures(self, tokens: list[Token]) -> None:
        miniature = not all(token.miniature for token in tokens)
        self._workspace.do(
            _("Stands for a real miniature"),
            lambda map_: map_.put(*(replace(map_.tokens[t.id], miniature=miniature) for t in tokens)),
        )

    def _fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        link, selected = self._link, self._workspace.selected
        if not link.showing_this_map:
            return
        menu.addSeparator()
        menu.addAction(_("Ping here"), lambda: ping(link, pointer.spot))
        menu.addAction(_("Centre the players' view here"), lambda: link.steering.centre_on(pointer.spot))
        if token := token_under(link.canvas.renderer.places, pointer.spot):
            tokens = selected if token in selected else [token]
            action = menu.addAction(_("Stands for a real miniature"), lambda: self._flip_miniatures(tokens))
            action.setCheckable(True)
            action.setChecked(all(each.miniature for each in tokens))
