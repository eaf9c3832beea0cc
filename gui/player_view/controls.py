"""Carries out what the GM asks of the board, from its menu, its panel, its keys and a right click."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QWindow
from PySide6.QtWidgets import QMenu

from masume.core.editing.patch import Patch
from masume.core.errors import Refusal
from masume.core.formats.opening import PICTURE_SUFFIXES
from masume.core.game.table_actions import SetMiniature
from masume.core.i18n import _
from masume.core.model.tokens import Token
from masume.gui.canvas.map_view import ZOOM_STEP
from masume.gui.file_dialogs import ask_open_paths, last_folder
from masume.gui.menu_actions import MenuAction, WindowExtension
from masume.gui.player_view import wording
from masume.gui.player_view.calibration import CalibrationDialog
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.panel import BoardDock
from masume.gui.player_view.point_tool import PointTool, ping
from masume.gui.player_view.preferences import TrueScale
from masume.gui.player_view.slides import read_handout
from masume.gui.player_view.view_outline import ViewOutline
from masume.gui.player_view.withheld_card import WithheldCard
from masume.gui.player_view.wording import BLACKOUT_KEY, FREEZE_KEY, SHOW_KEY
from masume.gui.render.tokens import token_under
from masume.gui.tool import Pointer

_ROOM_FOR_A_FIGHT = 800


class BoardControls(QObject):
    """This object carries out the GM's commands to the board. It builds its dock and card on first use."""

    def __init__(self, board: BoardController, invite: MenuAction) -> None:
        """`invite` is the command for phones, which has a button on the board's panel."""
        super().__init__(board)
        self._board, self._workspace = board, board.workspace
        self.dock: BoardDock | None = None
        self.outline = board.canvas.handle = ViewOutline(board)
        self.withheld_card: WithheldCard | None = None
        self._handouts: Path | None = None
        self._outlined: object = None
        self.actions = {action.name: action for action in _MenuActions(board, self).rows()}
        self._invite = invite
        _Hotkeys(self, {BLACKOUT_KEY: self.flip_blackout, FREEZE_KEY: self.flip_freeze})
        board.changed.connect(board.canvas.update)
        board.restored.connect(self._restore_panel)
        board.scene.changed.connect(self._show_outline)
        board.scene.partly_changed.connect(self._show_pings)
        board.workspace.changed.connect(self._warn_of_unseen_fight)
        board.workspace.changed.connect(self._make_room_for_fight)
        board.changed.connect(self._refresh_card)
        board.workspace.changed.connect(self._refresh_card)
        self._pings_shown = False
        self._made_room = False
        """The controls are put away only once, since a GM who brings them back wants them."""

    def extension(self) -> WindowExtension:
        return WindowExtension(
            list(self.actions.values()), [PointTool(self._board)], self._fill_menu, self._fill_token_menu
        )

    def _refresh_card(self) -> None:
        if self.withheld_card is None and self._board.withheld:
            self.withheld_card = WithheldCard(self._board)
        if self.withheld_card:
            self.withheld_card.refresh()

    def _warn_of_unseen_fight(self, patch: Patch) -> None:
        """Reminds the GM that the board is on another map, which is easily forgotten as a fight starts."""
        board, fight = self._board, self._workspace.map.fight
        if board.tab and not board.showing_this_map and patch.touches("fight") and fight and not fight.round:
            text = _("The players' board is still on “{map}”. {key} shows them this fight.")
            self._workspace.notify(text.format(map=board.tab.title, key=SHOW_KEY))

    def _restore_panel(self) -> None:
        """Shows the preview of what lifting the blackout will show, unless a fight needs the room."""
        fight = self._workspace.map.fight
        self._show_panel(self._board.preferences.options.panel and not (fight and fight.round))

    def _make_room_for_fight(self, patch: Patch) -> None:
        """Puts the controls away as the turns go round, if they leave the map too little room."""
        fight, board = self._workspace.map.fight, self._board
        is_cramped = self.panel_shown and board.canvas.width() < _ROOM_FOR_A_FIGHT
        if is_cramped and not self._made_room and patch.touches("fight") and fight and fight.round:
            self._made_room = True
            self._show_panel(False)
            self._workspace.notify(
                _("The board's controls are put away to give the map room. The toolbar brings them back.")
            )

    def _show_outline(self) -> None:
        outlined = (self._board.shown_tab, self._board.scene.camera) if self.outline.is_shown else None
        if outlined != self._outlined:
            self._outlined = outlined
            self._board.canvas.update()

    def _show_pings(self) -> None:
        pings = self._board.scene.pings
        was_shown, self._pings_shown = self._pings_shown, pings.moving or pings.pointer is not None
        if was_shown or self._pings_shown:
            self._board.canvas.update()

    def toggle(self) -> None:
        opening = self._board.window is None
        self._board.toggle()
        if opening != (self._board.window is None):
            self._show_panel(opening and (self._board.preferences.options.panel or self.panel_shown))
        if self._board.withheld:
            self._board.canvas.setFocus()

    @property
    def panel_shown(self) -> bool:
        return self.dock is not None and not self.dock.isHidden()

    def flip_panel(self) -> None:
        """Shows or hides the panel. While the board is open, that also holds for the next time."""
        self._show_panel(not self.panel_shown)
        if self._board.window:
            self._board.preferences.change(panel=self.panel_shown)

    def _show_panel(self, shown: bool) -> None:
        if shown and self.dock is None:
            self.dock = BoardDock(self._board, self.actions | {"invite": self._invite})
        if self.dock:
            self.dock.setVisible(shown)
        self._board.preview(shown)
        self._board.changed.emit()

    def flip_blackout(self) -> None:
        self._board.black_out(not self._board.scene.blackout)

    def flip_freeze(self) -> None:
        self._board.freeze(not self._board.frozen)

    def ping(self) -> None:
        if spot := self._board.canvas.pointed_spot:
            ping(self._board, spot)
        else:
            self._workspace.use_tool(PointTool.name)

    def rotate(self) -> None:
        preferences, display = self._board.preferences, self._board.placer.display
        preferences.change_setup(display, turns=(preferences.setup(display).turns + 1) % 4)

    @property
    def true_scale(self) -> TrueScale:
        board = self._board
        return (
            board.preferences.setup(board.placer.display).true_scale
            if board.scene_so_far.metrics.square
            else "off"
        )

    def set_true_scale(self, kind: TrueScale) -> None:
        preferences, display = self._board.preferences, self._board.placer.display
        if kind != "off" and preferences.setup(display).inches is None:
            self.calibrate(kind)
        else:
            preferences.change_setup(display, true_scale=kind)

    def calibrate(self, kind: TrueScale) -> None:
        if self._board.placer.waiting:
            self._workspace.notify(wording.state(self._board))
        else:
            CalibrationDialog(self._board, "inch" if kind == "off" else kind).open()

    def choose_handout(self) -> None:
        kinds = f"{_('Pictures')} ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)})"
        folder = self._handouts or last_folder(self._workspace)
        if not (paths := ask_open_paths(self._board.gms_window, _("Show a handout"), folder, kinds)):
            return
        self._handouts = paths[0].parent
        try:
            self._board.scene.hand_out(read_handout(paths[0]))
        except Refusal as refusal:
            self._workspace.notify(str(refusal))
            return
        if self._board.scene.blackout:
            self._workspace.notify(_("The board is blacked out."))
        self._board.changed.emit()

    def put_away(self) -> None:
        self._board.scene.hand_out(None)
        self._board.changed.emit()

    def flip_miniatures(self, tokens: list[Token]) -> None:
        """Makes all of these tokens stand for miniatures, or none of them if all do already."""
        miniature = not all(token.miniature for token in tokens)
        self._workspace.submit(SetMiniature(tokens=tuple(token.id for token in tokens), miniature=miniature))

    def _fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        board = self._board
        if board.showing_this_map and not token_under(board.canvas.renderer.places, pointer.spot):
            menu.addSeparator()
            menu.addAction(_("Ping here"), lambda: ping(board, pointer.spot))
            menu.addAction(
                _("Centre the players' view here"), lambda: board.camera_control.centre_on(pointer.spot)
            )

    def _fill_token_menu(self, menu: QMenu, token: Token) -> None:
        if self._board.showing_this_map:
            selected = self._workspace.selected
            tokens = selected if token in selected else [token]
            action = menu.addAction(_("Stands for a real miniature"), lambda: self.flip_miniatures(tokens))
            action.setCheckable(True)
            action.setChecked(all(each.miniature for each in tokens))


class _MenuActions:
    """This class declares the board's part of the Players menu."""

    def __init__(self, board: BoardController, controls: BoardControls) -> None:
        self._board, self._workspace, self._controls = board, board.workspace, controls

    def _is_open(self) -> bool:
        return self._board.is_open

    def _has_map(self) -> bool:
        return self._board.shown_tab is not None

    def rows(self) -> Iterator[MenuAction]:
        board, workspace = self._board, self._workspace
        switch = partial(MenuAction, menu="players", group="board", needs_map=False)
        yield switch(
            "player-view",
            label=_("Player view"),
            run=self._controls.toggle,
            shortcut=SHOW_KEY,
            icon="mdi6.monitor",
            checked=lambda: board.showing_this_map and board.window is not None,
            needs_map=True,
        )
        yield switch(
            "board-panel",
            label=_("Board controls and preview"),
            run=self._controls.flip_panel,
            shortcut="F6",
            icon="mdi6.tune-variant",
            checked=lambda: self._controls.panel_shown,
        )
        yield switch(
            "blackout",
            label=_("Blackout"),
            run=self._controls.flip_blackout,
            shortcut=BLACKOUT_KEY,
            icon="mdi6.eye-off",
            checked=lambda: board.scene_so_far.blackout,
        )
        yield switch(
            "freeze",
            label=_("Freeze"),
            run=self._controls.flip_freeze,
            shortcut=FREEZE_KEY,
            icon="mdi6.snowflake",
            checked=lambda: board.frozen,
            enabled=self._is_open,
        )
        show = partial(MenuAction, menu="players", group="board-show", enabled=self._is_open)
        yield show("ping", label=_("Ping under the pointer"), run=self._controls.ping, shortcut="Shift+Q")
        yield show(
            "handout",
            label=_("Show a handout…"),
            run=self._controls.choose_handout,
            shortcut="F8",
            icon="mdi6.image-outline",
            needs_map=False,
        )
        yield show(
            "handout-away",
            label=_("Put the handout away"),
            run=self._controls.put_away,
            shortcut="Shift+F8",
            enabled=lambda: board.scene_so_far.handout is not None,
            needs_map=False,
        )
        yield from self._camera_actions()
        yield from self._setup_actions()
        yield MenuAction(
            "miniature",
            "players",
            _("Stands for a real miniature"),
            lambda: self._controls.flip_miniatures(workspace.selected),
            group="board-setup",
            checked=lambda: bool(workspace.selected) and all(token.miniature for token in workspace.selected),
            enabled=lambda: bool(workspace.tab.selection),
        )

    def _camera_actions(self) -> Iterator[MenuAction]:
        camera_control = self._board.camera_control
        camera = partial(
            MenuAction,
            menu="players/camera",
            group="board-setup",
            enabled=self._has_map,
            submenu=_("Players' camera"),
        )
        for aim, text in wording.aims().items():
            aimed = partial(lambda aim: camera_control.preset.aim == aim, aim)
            yield camera(f"board-{aim}", label=text, run=partial(camera_control.aim, aim), checked=aimed)
        for name, text, factor, key in (
            ("in", _("Zoom the board in"), ZOOM_STEP, "Alt+PgUp"),
            ("out", _("Zoom the board out"), 1 / ZOOM_STEP, "Alt+PgDown"),
        ):
            yield camera(
                f"board-zoom-{name}",
                label=text,
                run=partial(camera_control.zoom, factor),
                shortcut=key,
                enabled=lambda: self._has_map() and not self._board.scene_so_far.metrics.square,
            )
        for key, text, step in (
            ("Left", _("Move the players' view left"), (-1, 0)),
            ("Right", _("Move the players' view right"), (1, 0)),
            ("Up", _("Move the players' view up"), (0, -1)),
            ("Down", _("Move the players' view down"), (0, 1)),
        ):
            yield camera(
                f"board-{key.lower()}",
                label=text,
                run=partial(camera_control.pan, *step),
                shortcut=f"Alt+{key}",
            )
        yield camera("board-rotate", label=_("Rotate the board by 90°"), run=self._controls.rotate)

    def _setup_actions(self) -> Iterator[MenuAction]:
        preferences = self._board.preferences
        scale = partial(
            MenuAction,
            menu="players/scale",
            group="board-setup",
            enabled=lambda: self._board.window is not None,
            submenu=_("True scale"),
        )
        for kind, text in wording.true_scales().items():
            chosen = partial(lambda kind: self._controls.true_scale == kind, kind)
            yield scale(
                f"board-scale-{kind}",
                label=text,
                run=partial(self._controls.set_true_scale, kind),
                checked=chosen,
            )
        yield scale(
            "board-calibrate",
            label=_("Calibrate…"),
            run=lambda: self._controls.calibrate(self._controls.true_scale),
        )

        def switch(name: str) -> tuple[Callable[[], None], Callable[[], bool]]:
            def is_on() -> bool:
                return bool(getattr(preferences.options, name))

            return lambda: preferences.change(**{name: not is_on()}), is_on

        for name, text in wording.switches().items():
            flip, is_on = switch(name)
            yield MenuAction(
                f"board-{name}",
                "players/shows",
                text,
                flip,
                group="board-setup",
                checked=is_on,
                submenu=_("The board shows"),
            )


class _Hotkeys(QObject):
    """These shortcuts work even where Qt holds the window's own back: in a dialog or an open menu.

    They watch native windows, which see a key only if no shortcut took it, and before any widget does.
    """

    def __init__(self, parent: QObject, keys: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(parent)
        self._keys = {QKeySequence(text).toString(): run for text, run in keys.items()}
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.focusWindowChanged.connect(self._watch)

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        run = self._keys.get(QKeySequence(event.keyCombination()).toString())
        if run and not event.isAutoRepeat():
            run()
        return run is not None
