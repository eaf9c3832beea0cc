"""This panel is the one place to run the board from: its preview, display, camera and what it shows."""

from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import (
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QStandardItemModel,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QDockWidget,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from masume.core.i18n import _, pgettext
from masume.gui import theme
from masume.gui.menu_actions import MenuAction
from masume.gui.player_view import placer, screens, wording
from masume.gui.player_view.camera_control import CameraControl
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.invitation_slide import paint_invitation
from masume.gui.player_view.placer import is_wayland
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.player_window import PlayerSceneView
from masume.gui.player_view.preferences import TEXT_SIZES
from masume.gui.render import marks
from masume.gui.widgets import button, choose, column, configured, flow, icon_button, label, row, tip

_MARGINS = 29
_WIDTH = 252
_Area = Qt.DockWidgetArea


class _Picker(QComboBox):
    """This box takes the panel's width, and leaves the keyboard with the map."""

    def __init__(self, name: str, options: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for value, text in options:
            self.addItem(text, value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignores the wheel, since scrolling the panel must not send the board to another display."""
        event.ignore()


class BoardDock(QDockWidget):
    """The dock stands across the map from the other panel. Widening it enlarges the preview."""

    def __init__(self, board: BoardController, actions: Mapping[str, MenuAction]) -> None:
        super().__init__(features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setObjectName("board")
        self._board, self._actions = board, actions
        self._buttons: list[tuple[QAbstractButton, MenuAction]] = []
        self.preview = BoardPreview(board.scene, board.camera_control)
        self.state = label(role="secondary", wrap=True)
        self._send = button(
            _("Show this map to the players"), lambda: board.show(board.workspace.tab), "primary"
        )
        self._raise = button(_("Bring the board to the front"), board.raise_window)
        self.display = _Picker(_("Display"))
        self.display.activated.connect(self._choose_display)
        self.aim = self._one_of(
            {f"board-{aim}": text for aim, text in wording.aims().items()}, _("Players' camera")
        )
        self.scale = self._one_of(
            {f"board-scale-{k}": text for k, text in wording.true_scales().items()}, _("True scale")
        )
        sizes = (
            pgettext("text size", "Small text"),
            pgettext("text size", "Medium text"),
            pgettext("text size", "Large text"),
        )
        self.text_size = _Picker(_("Text size"), zip(TEXT_SIZES, sizes, strict=True))
        self.text_size.activated.connect(
            lambda: board.preferences.change(text_size=self.text_size.currentData())
        )
        self._lay_out()
        self.setTitleBarWidget(QWidget())
        others = board.gms_window.findChildren(QDockWidget)
        for other in others:
            other.dockLocationChanged.connect(self._dock_opposite)
        self._dock_opposite(
            board.gms_window.dockWidgetArea(others[0]) if others else _Area.RightDockWidgetArea
        )
        board.changed.connect(self.refresh)
        board.workspace.switched.connect(self.refresh)

    def _lay_out(self) -> None:
        self._handout, self._away = self._button("handout"), self._button("handout-away")
        page = configured(QWidget(), objectName="panel")
        page.setLayout(
            column(
                row(
                    label(_("Players' board"), "heading"),
                    None,
                    icon_button(
                        "mdi6.close", _("Hide the board's controls"), self._actions["board-panel"].run
                    ),
                ),
                self.preview,
                self.state,
                self._send,
                self._raise,
                row(self._button("blackout"), self._button("freeze")),
                self._handout,
                self._away,
                self._button("invite"),
                label(_("Display"), "heading"),
                row(self.display, self._icon("board-rotate", "mdi6.rotate-right"), spacing=2),
                row(
                    label(_("Players' camera"), "heading"),
                    None,
                    self._icon("board-zoom-out", "mdi6.minus"),
                    self._icon("board-zoom-in", "mdi6.plus"),
                    spacing=0,
                ),
                self.aim,
                row(label(_("True scale"), "heading"), None, self._button("board-calibrate")),
                self.scale,
                label(_("The board shows"), "heading"),
                flow([self._tick(f"board-{name}") for name in wording.switches()], _WIDTH - 32, spacing=6),
                self.text_size,
                None,
                margin=10,
                spacing=5,
            )
        )
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(page)
        scroll.setMinimumWidth(_WIDTH)
        self.setWidget(scroll)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The preview goes by the dock's width. By its own it would shrink as the scroll bar came, which
        would send the bar away again, and so on until Qt's stack overflowed.
        """
        super().resizeEvent(event)
        self.preview.setFixedHeight((self.width() - _MARGINS) * 5 // 8)

    def _dock_opposite(self, taken: Qt.DockWidgetArea) -> None:
        window, hidden = self._board.gms_window, self.isHidden()
        left = taken != _Area.LeftDockWidgetArea
        window.addDockWidget(_Area.LeftDockWidgetArea if left else _Area.RightDockWidgetArea, self)
        window.resizeDocks([self], [_WIDTH], Qt.Orientation.Horizontal)
        self.setHidden(hidden)

    def _run(self, name: str) -> None:
        self._actions[name].run()
        self.refresh()

    def _bound(self, made: QAbstractButton, name: str) -> QAbstractButton:
        action = self._actions[name]
        made.setCheckable(action.checked is not None)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolTip(tip(f"{action.label} ({action.shortcut})" if action.shortcut else action.label))
        self._buttons.append((made, action))
        return made

    def _button(self, name: str) -> QAbstractButton:
        made = button(self._actions[name].label, partial(self._run, name))
        if icon := self._actions[name].icon:
            made.setIcon(theme.icon(icon))
        return self._bound(made, name)

    def _icon(self, name: str, icon: str) -> QAbstractButton:
        return self._bound(icon_button(icon, self._actions[name].label, partial(self._run, name)), name)

    def _tick(self, name: str) -> QAbstractButton:
        made = QCheckBox(self._actions[name].label)
        made.clicked.connect(lambda: self._run(name))
        return self._bound(made, name)

    def _one_of(self, actions: Mapping[str, str], name: str) -> QComboBox:
        made = _Picker(name, actions.items())
        made.activated.connect(lambda: self._run(made.currentData()))
        return made

    def _choose_display(self) -> None:
        self._board.preferences.change(display=self.display.itemData(self.display.currentIndex()))
        self._board.placer.choose()

    def _list_displays(self) -> None:
        displays, chosen = placer.connected(), self._board.preferences.options.display
        free = screens.spare(displays, self._board.placer.gms_display)
        options = {
            screens.AUTOMATIC: _("Automatic"),
            screens.PLAIN_WINDOW: _("A window, to share"),
        }
        for display in displays:
            name = wording.display_name(display)
            options[display.key] = name if display in free else _("{display} (yours)").format(display=name)
        current = screens.matching(chosen, options)
        if chosen and not current:
            current = chosen
            options[chosen] = _("{display} (unplugged)").format(display=chosen.rpartition("@")[2])
        box = self.display
        if list(options.items()) != [(box.itemData(i), box.itemText(i)) for i in range(box.count())]:
            box.clear()
            for key, text in options.items():
                box.addItem(text, key)
            if isinstance(model := box.model(), QStandardItemModel):
                for display in displays:
                    model.item(box.findData(display.key)).setEnabled(display in free)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 16)
        choose(box, current)

    def refresh(self) -> None:
        if self.isHidden():
            return
        board = self._board
        for made, action in self._buttons:
            made.setEnabled(action.enabled is None or action.enabled())
            made.setChecked(action.checked is not None and action.checked())
        for box in (self.aim, self.scale):
            actions = [self._actions[box.itemData(index)] for index in range(box.count())]
            choose(box, next((a.name for a in actions if a.checked and a.checked()), None))
            box.setEnabled(all(a.enabled is None or a.enabled() for a in actions))
        choose(self.text_size, board.preferences.options.text_size)
        self._list_displays()
        self.state.setText(wording.state(board))
        self._send.setVisible(board.workspace.has_map and not board.showing_this_map)
        # Wayland lets no program raise a window, but lists the board among the others.
        self._raise.setVisible(board.window is not None and board.window.is_plain and not is_wayland())
        self._away.setVisible(board.scene_so_far.handout is not None)
        self._handout.setVisible(board.scene_so_far.handout is None)
        self.preview.update()


BLACKOUT_COLOUR, FREEZE_COLOUR = marks.DANGER, marks.RANGE


class BoardPreview(PlayerSceneView):
    """The preview is the GM's small, upright copy of the board. It shows dimly what a blackout hides."""

    def __init__(self, scene: PlayerScene, camera_control: CameraControl) -> None:
        super().__init__(scene, camera_control)
        self.setAccessibleName(_("Preview of the board"))
        self.setToolTip(_("Drag to pan the board, and turn the wheel to zoom it."))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._small: tuple[object, QImage] = None, QImage()

    def from_scene(self) -> QTransform:
        metrics = self.scene.metrics
        scale = min(self.width() / metrics.width, self.height() / metrics.height)
        left, top = (self.width() - metrics.width * scale) // 2, (self.height() - metrics.height * scale) // 2
        return QTransform(scale, 0, 0, scale, left, top)

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, still = self.scene, self.scene.still()
        box = self.from_scene().mapRect(QRectF(0, 0, scene.metrics.width, scene.metrics.height)).toRect()
        size = (box.size() * self.devicePixelRatioF()).expandedTo(QSize(1, 1))
        if self._small[0] != (key := (still.cacheKey(), size)):
            self._small = key, still.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("panel"))
            painter.drawImage(box, self._small[1])
            painter.save()
            painter.setClipRect(box)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(self.from_scene())
            scene.paint_moving(painter)
            if scene.invitation:
                paint_invitation(painter, scene.invitation, scene.metrics)
            painter.restore()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if scene.dark:
                painter.fillRect(box, marks.faded(marks.DARK, 0.6))
            if scene.dark or self._camera_control.frozen:
                text, colour = (
                    (_("Blacked out"), BLACKOUT_COLOUR) if scene.dark else (_("Frozen"), FREEZE_COLOUR)
                )
                marks.pill(painter, QRectF(box).center(), text, 13, colour)
