"""Shows ways to begin, the samples and the recent maps, while no map is in front."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QIcon, QImage, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from masume.core.campaign.folder import campaign_name
from masume.core.formats.native.samples import translated
from masume.core.formats.opening import open_map
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.rules.loading import rules_of
from masume.gui import theme
from masume.gui.file_dialogs import first_sample, sample_paths
from masume.gui.menu_actions import MenuActions
from masume.gui.render.caches import ArtCache
from masume.gui.render.renderer import draw_picture, look_of
from masume.gui.widgets import button, column, configured, label, list_widget, literal, row, tip
from masume.gui.window.open_save import MapFiles
from masume.gui.workspace import Workspace

_THUMBNAIL = QSize(232, 131)
_ACROSS = 3
_STARTS = ("new", "open", "generate", "campaign-new")


def _thumbnail(map_: Map, cache: ArtCache) -> QImage:
    image = draw_picture(map_, replace(look_of(map_), hidden=frozenset({"tokens"})), 16, cache)
    size = _THUMBNAIL * 2
    image = image.scaled(
        size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
    )
    return image.copy(
        (image.width() - size.width()) // 2,
        (image.height() - size.height()) // 2,
        size.width(),
        size.height(),
    )


class StartPage(QFrame):
    """The start page reads the samples when it is first shown, and the recent files each time."""

    def __init__(self, workspace: Workspace, files: MapFiles, actions: MenuActions) -> None:
        super().__init__()
        self.setObjectName("start")
        self._workspace, self._files = workspace, files
        starts: list[QPushButton] = []
        for action in (action for name in _STARTS for action in actions.table if action.name == name):
            is_first = not starts
            start = button(action.label, actions[action.name].trigger, "primary" if is_first else "")
            start.setIcon(theme.icon(action.icon, "on_accent" if is_first else "text"))
            starts.append(start)
        self.samples: dict[Path, QToolButton] = {}
        self._waiting: dict[Path, Map] = {}
        self._tiles = QGridLayout()
        self._tiles.setSpacing(12)
        self.recent, self._recent_heading = (
            configured(list_widget(), minimumWidth=200, maximumWidth=340),
            label(_("Recent"), "heading"),
        )
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.itemClicked.connect(self._open_recent)
        self.recent.itemActivated.connect(self._open_recent)
        content = column(
            label("Masume", "headline"),
            label(_("Paint the rules, and get a map. Or drop a picture or a map file here."), "secondary"),
            row(*starts, None, spacing=8),
            label(),
            row(
                column(label(_("Samples"), "heading"), self._tiles, None, spacing=8),
                column(self._recent_heading, self.recent, spacing=8),
                spacing=24,
            ),
            None,
            margin=28,
            spacing=8,
        )
        page, scroll = QWidget(), QScrollArea(widgetResizable=True)
        page.setLayout(row(None, content, None))
        scroll.setWidget(page)
        self.setLayout(column(scroll))
        workspace.render_queues.finished.connect(self._show_thumbnails)

    def _open_recent(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self._files.open(Path(item.data(Qt.ItemDataRole.UserRole)))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for name in self._workspace.settings.recent:
            path = Path(name)
            if campaign := campaign_name(path):
                icon, text = "mdi6.book-open-variant", f"{campaign}\n{path}"
            else:
                icon, text = "mdi6.map-outline", f"{path.name}\n{path.parent}"
            item = QListWidgetItem(theme.icon(icon, "secondary"), text)
            # A line of Japanese is taller than the list expects, which would cut the second line off.
            item.setSizeHint(QSize(0, self.recent.fontMetrics().lineSpacing() * 7 // 2))
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setToolTip(tip(name))
            self.recent.addItem(item)
        for widget in (self.recent, self._recent_heading):
            widget.setVisible(self.recent.count() > 0)
        if not self.samples:
            self._add_samples()
        self._show_thumbnails()
        queues = self._workspace.render_queues
        queues.art.request(
            self, {path: partial(_thumbnail, map_, queues.art_cache) for path, map_ in self._waiting.items()}
        )

    def hideEvent(self, event: QHideEvent) -> None:
        # The map that takes this page's place must not wait for its thumbnails.
        self._workspace.render_queues.art.request(self, {})

    def _add_samples(self) -> None:
        paths = dict.fromkeys([first_sample(), *sample_paths()])
        maps, blank = {path: translated(open_map(path).map) for path in paths}, QPixmap(_THUMBNAIL)
        blank.fill(theme.colour("hover"))
        first_of_game = {map_.rules: path for path, map_ in reversed(maps.items())}
        for path in sorted(maps, key=lambda each: each not in first_of_game.values()):
            map_ = maps[path]
            rules = rules_of(map_)
            tile = self.samples[path] = configured(
                QToolButton(),
                text=literal(f"{map_.name}\n{rules.word(rules.label)}"),
                iconSize=_THUMBNAIL,
            )
            tile.setIcon(QIcon(blank))
            tile.setProperty("role", "tile")
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tile.clicked.connect(lambda _checked=False, path=path: self._files.open(path))
            self._tiles.addWidget(tile, *divmod(len(self.samples) - 1, _ACROSS))
        self._waiting = maps

    def _show_thumbnails(self) -> None:
        for path in list(self._waiting):
            if image := self._workspace.render_queues.art.get(path):
                self.samples[path].setIcon(QIcon(QPixmap.fromImage(image)))
                del self._waiting[path]
