"""Remakes the guide's pictures from the real window, in each language. Run it through dev.py screenshots.

The phone is a real Chromium, which must be on the PATH. Names of scenes as arguments remake only those.
"""

import asyncio
import io
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PIL import Image
from playwright.sync_api import Page, sync_playwright
from PySide6.QtCore import QLibraryInfo, QPointF, Qt, QTranslator
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from masume.core import i18n
from masume.core.campaign.folder import make_campaign
from masume.core.editing.document import Document
from masume.core.formats.native.samples import translated
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.game.script import answer_line
from masume.core.play.order import likely_fighters
from masume.gui import theme
from masume.gui.encounters.encounter_panel import EncounterPanel
from masume.gui.exporting.dialog import ExportDialog
from masume.gui.file_dialogs import first_sample
from masume.gui.render.camera import Camera
from masume.gui.render.export import to_pillow
from masume.gui.settings import Settings
from masume.gui.table import addresses
from masume.gui.window.guide import guide_contents
from masume.gui.window.main_window import MainWindow
from masume.gui.workspace import Tab

_LEAST_FRAMES = 20
_QUALITY = 68
# A loopback address stands in for the Wi-Fi, so that the script listens on no real network.
_WIFI = addresses.LocalAddress("127.0.0.2", "wifi")
_PLAYERS = {"en": ("Hana", "Tom"), "ja": ("はな", "たくみ")}
_CAMPAIGN = {"en": "The Salt Road", "ja": "塩の道"}
_INN_ORDER = ("t1", "t2", "t4", "t5", "t9", "t6", "lookout", "t3", "t7")
_INITIATIVES = (21, 19, 17, 14, 12, 11, 9, 6, 4, 3, 2, 1)
_INN_FIGHT: list[dict[str, Any]] = [
    {"do": "move", "token": "t1", "to": [9, 7]},
    {"do": "damage", "token": "t7", "amount": 11, "type": "slashing"},
    {"do": "end-turn"},
    {"do": "move", "token": "t2", "to": [7, 11]},
    {"do": "damage", "token": "t5", "amount": 27, "type": "piercing"},
    {"do": "end-turn"},
    {"do": "move", "token": "t4", "to": [9, 9]},
]


def sample(name: str) -> Tab:
    map_ = translated(open_map(Path("maps", f"{name}.masume")).map)
    return Tab(Document(replace(map_, options=replace(map_.options, seed=5, fog_chosen=True))))


def play(tab: Tab, lines: list[dict[str, Any]]) -> None:
    for line in lines:
        if not (answer := answer_line(tab.game, line))["ok"]:
            raise ValueError(f"{line}: {answer['reason']}")


def start_fight(tab: Tab, order: Sequence[str]) -> None:
    """Starts a fight in this order. A fight that a script starts has no initiatives, so it is given some."""
    play(tab, [{"do": "start", "order": [*order]}])
    fight = tab.document.map.fight
    assert fight
    slots = tuple(replace(slot, initiative=_INITIATIVES[place]) for place, slot in enumerate(fight.order))
    tab.document.do("", lambda map_: replace(map_, fight=replace(fight, order=slots)))


def open_inn_fight(window: MainWindow) -> None:
    inn = sample("wayside-inn")
    start_fight(inn, _INN_ORDER)
    play(inn, _INN_FIGHT)
    inn.camera = Camera((8.5, 6.8), 44)
    window.workspace.add(inn)
    window.workspace.use_tool("select")
    QApplication.processEvents()
    window.workspace.select(["t4"])


def point_at(window: MainWindow, spot: tuple[float, float]) -> None:
    canvas, no_button = window.canvas, Qt.MouseButton.NoButton
    at = canvas.camera.point(spot)
    places = at, QPointF(canvas.mapToGlobal(at))
    event = QMouseEvent(
        QMouseEvent.Type.MouseMove, *places, no_button, no_button, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(canvas, event)


def write(image: Image.Image, name: str) -> None:
    image.convert("RGB").save(guide_contents().with_name(f"{name}.jpg"), optimize=True, quality=_QUALITY)


def keep(widget: QWidget, ready: Callable[[], bool], name: str) -> None:
    frames = 0
    while frames < _LEAST_FRAMES or not ready():
        QApplication.processEvents()
        widget.grab()
        time.sleep(0.1)
        frames += 1
    write(to_pillow(widget.grab().toImage()), name)


def first_start(window: MainWindow) -> None:
    window.files.open(first_sample())
    window.tour.begin()
    keep(window, lambda: window.canvas.settled, "first-start")


def fight(window: MainWindow) -> None:
    open_inn_fight(window)
    keep(window, lambda: window.canvas.settled, "fight")
    point_at(window, (11.5, 3.5))
    keep(window.canvas, lambda: window.canvas.settled, "attack")


def drawing(window: MainWindow) -> None:
    window.workspace.add(sample("harbour-quay"))
    window.workspace.use_tool("draw")
    keep(window, lambda: window.canvas.settled, "drawing")


def encounter(window: MainWindow) -> None:
    window.workspace.add(sample("snowy-pass"))
    window.workspace.use_tool("encounter")
    QApplication.processEvents()
    panel = window.findChild(EncounterPanel)
    assert panel
    for name in ("ogre", "wolf", "wolf", "wolf"):
        panel.entries.field.setText(name)
        panel.entries.field.returnPressed.emit()
    panel.entries.field.clear()
    point_at(window, window.canvas.camera.spot(QPointF(window.canvas.rect().center())))
    keep(window, lambda: window.canvas.settled, "encounter")


def export(window: MainWindow) -> None:
    window.workspace.add(sample("drowned-chapel"))
    dialog = ExportDialog(window.workspace, printing=True)
    dialog.resize(1100, 640)
    dialog.show()
    keep(dialog, lambda: not dialog.preview.busy, "export")
    dialog.reject()


def board(window: MainWindow) -> None:
    dark = sample("glowcap-hollow")
    window.workspace.add(dark)
    start_fight(dark, likely_fighters(dark.document.map))
    window.board.show(dark)
    assert window.board.window
    window.board.window.resize(1280, 720)
    keep(window.board.window, lambda: window.board.scene.renderer.complete, "board")


def home(window: MainWindow) -> None:
    folder = Path(os.environ["MASUME_HOME"], "campaign")
    make_campaign(folder, _CAMPAIGN[i18n.language()])
    for name in ("wayside-inn", "harbour-quay", "snowy-pass", "mill-crossing"):
        map_ = sample(name).document.map
        if name != "wayside-inn":
            others = {key: token for key, token in map_.tokens.items() if token.side != "party"}
            map_ = replace(map_, tokens=others)
        save_map(map_, folder / f"{name}.masume")
    window.files.open(folder / "wayside-inn.masume")
    QApplication.processEvents()
    window.files.save(window.workspace.tab)
    window.campaigns.show_home()
    window.campaigns.refresh()
    QApplication.processEvents()
    assert window.home_page.home
    grid, art = window.home_page.home.content.grid, window.workspace.render_queues.art
    window.resize(1280, 480)
    keep(window, lambda: all(art.get(tile.job) for tile in grid.tiles.rows), "home")


def phone(window: MainWindow) -> None:
    """Admits one player and leaves another waiting, and pictures both the dialog and the first phone."""
    open_inn_fight(window)
    window.workspace.settings.invite_address = _WIFI.ip
    window.phones.invite()
    hosting = window.phones.hosting
    assert hosting and hosting.host.invitation
    host, invitation = hosting.host, hosting.host.invitation
    with sync_playwright() as playwright:
        loop = asyncio.get_running_loop()

        def run_qt() -> None:
            QApplication.processEvents()
            loop.call_later(0.01, run_qt)

        def knock(name: str) -> Page:
            page = browser.new_page(
                viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True, locale=i18n.language()
            )
            page.goto(invitation.url)
            page.get_by_role("textbox").fill(name)
            page.locator("#cover form button").tap()
            while not host.seats.waiting:
                page.wait_for_timeout(100)
            return page

        flags = [
            "--disable-background-networking",
            "--no-proxy-server",
            f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {_WIFI.ip}",
        ]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        run_qt()
        first, second = _PLAYERS[i18n.language()]
        page = knock(first)
        host.admit(next(iter(host.seats.waiting)).id, ["t4"])
        knock(second)
        for _second in range(3):
            page.wait_for_timeout(1000)
            while host.busy:
                page.wait_for_timeout(200)
        write(Image.open(io.BytesIO(page.screenshot())), "phone")
        keep(hosting.dialog, lambda: True, "invite")
        browser.close()


SCENES = (first_start, fight, drawing, encounter, export, board, home, phone)


def in_new_window(scene: Callable[[MainWindow], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MASUME_HOME"] = folder
        window = MainWindow(Settings(rule_preset="placement"))
        window.resize(1280, 760)
        window.show()
        QApplication.processEvents()
        scene(window)
        for tab in window.workspace.tabs:
            tab.document.mark_saved()
        window.close()


def main(names: list[str]) -> None:
    application = QApplication(["masume", "-platform", "offscreen"])
    theme.apply(application, "dark")
    translator = QTranslator()
    for language in i18n.LANGUAGES:
        i18n.set_language(language)
        translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        application.installTranslator(translator)
        for scene in SCENES:
            if scene.__name__ in names or not names:
                print(language, scene.__name__, flush=True)
                in_new_window(scene)


if __name__ == "__main__":
    with patch.object(addresses, "network_addresses", lambda: [_WIFI]):
        main(sys.argv[1:])
