"""Remakes docs/screenshot.png. Run it with the project's Python, from the project's root."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication

from masume.core.editing.document import Document
from masume.core.formats.opening import open_map
from masume.core.model.sheet import Condition
from masume.core.rules.advice import Focus, plan_route
from masume.core.rules.play import conditions, health, moves, order, turns
from masume.core.rules.play.state import Play
from masume.core.rules.play.step import command
from masume.gui import theme
from masume.gui.render.camera import Camera
from masume.gui.settings import Settings
from masume.gui.window.main_window import MainWindow
from masume.gui.workspace import Tab

TARGET = Path("docs", "screenshot.png")


def open_the_fight(play: Play) -> None:
    named = {token.name: token.id for token in play.map.tokens.values()}
    order.join(play, order.likely_fighters(play.map))
    for name, to in (("Hana", (17, 10)), ("Bandit captain", (18, 10)), ("Torvald", (14, 11))):
        moves.move(play, named[name], plan_route(play.referee, play.token(named[name]), (to,)))
    health.adjust(play, [named["Hana"]], "-2d6+3 slashing")
    health.adjust(play, [named["Bandit captain"]], "-27")
    conditions.add_condition(play, named["Bandit captain"], Condition("poisoned"))
    while not (play.map.fight and play.map.fight.current and named["Pip"] in play.map.fight.current.tokens):
        turns.end_turn(play)


def main() -> None:
    application = QApplication(["masume", "-platform", "offscreen"])
    theme.apply(application, "dark")
    map_ = open_map(Path("maps", "mill-crossing.masume")).map
    document = Document(replace(map_, options=replace(map_.options, seed=5)))
    document.do("", command(document.referee, open_the_fight))
    window = MainWindow(Settings())
    window.resize(1440, 860)
    window.workspace.add(Tab(document, camera=Camera((18, 11.5), 48)))
    window.show()
    named = {token.name: token.id for token in map_.tokens.values()}
    application.processEvents()
    window.workspace.attend(Focus(named["Pip"], ((12, 13),), target=named["Bandit"]))
    while not window.canvas.renderer.complete:
        application.processEvents()
        time.sleep(0.05)
    window.grab().save(str(TARGET))
    window.workspace.studios.stop()
    with Image.open(TARGET) as image:
        image.convert("RGB").save(TARGET, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MASUME_HOME"] = home
        main()
