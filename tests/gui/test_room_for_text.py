"""At 1280x720, in each language, every dialog and panel has room for its words, and a glyph for each."""

from importlib import resources

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QMenu,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from masume.core.game.use_actions import AnswerUse, UseAbility
from masume.core.i18n import LANGUAGES
from masume.core.model.features import Light
from masume.core.play.abilities import use_name
from masume.core.play.use_card import use_card
from masume.core.play.use_rulings import abilities_against
from masume.gui.file_dialogs import sample_paths
from masume.gui.player_view.panel import BoardDock
from masume.gui.sight.choices import COLOURS
from masume.gui.widgets import button, choice, label
from support.clipping import clipped
from support.scenes import fighter, scene, token

DIALOGS = (
    *("new", "generate", "resize", "map-settings", "house-rules", "export", "print", "token-sheet"),
    *("send-party", "fight-seed", "legend", "commands", "shortcuts", "campaign-new"),
)
in_each_language = pytest.mark.parametrize("language", LANGUAGES, indirect=True)


def clipped_on_any_page(dialog):
    """With each tab in front, and with each of a short list's choices made."""
    found = clipped()
    for kind in (QTabWidget, QComboBox):
        for chooser in [each for each in dialog.findChildren(kind) if each.isVisible() and each.count() < 16]:
            first = chooser.currentIndex()
            for index in (*range(chooser.count()), first):
                chooser.setCurrentIndex(index)
                found |= clipped()
    return found


@in_each_language
def test_the_dialogs(gm):
    gm.window.files.open(sample_paths()[0])
    gm.keys("Ctrl+2", "P")
    gm.workspace.select([gm.workspace.selected[0].id])
    found = set()
    for name in DIALOGS:
        if not gm.window.commands[name].isEnabled():
            gm.window.commands["draw" if gm.window.mode.name == "play" else "play"].trigger()
        gm.window.commands[name].trigger()
        (dialog,) = [each for each in gm.window.findChildren(QDialog) if each.isVisible()]
        found |= clipped_on_any_page(dialog)
        dialog.close()
    assert not found


@in_each_language
@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.stem)
def test_the_card_of_each_heros_called_out_attack(gm, path):
    gm.window.files.open(path)
    tokens, found = gm.map.tokens.values(), set()
    foe = next(each for each in tokens if each.side == "enemy")
    for hero in (each for each in tokens if each.side == "party"):
        attack = use_name(abilities_against(gm.workspace.referee, hero, foe)[0])
        gm.workspace.select([hero.id])
        gm.workspace.submit(UseAbility(token=hero.id, targets=(foe.id,), ability=attack, by_hand=True))
        assert gm.map.questions
        found |= clipped()
        gm.keys("Ctrl+Z")
    assert not found


@in_each_language
def test_the_card_of_criticals_on_two_long_names(gm):
    rays = {
        "name": "Rays",
        "target": {"range": 60, "count": 2},
        "do": [{"attack": 5, "hit": [{"damage": "99"}]}],
    }
    foes = [fighter(name, 3, y, "enemy", hp=900) | {"name": name * 40} for y, name in enumerate("bc")]
    gm.open(scene(token("a", 1, 1, abilities=[rays]), *foes)).keys("Ctrl+2")
    assert gm.workspace.submit(UseAbility(token="a", ability="Rays", targets=("b", "c")))
    (question,) = gm.map.questions.values()
    for target in use_card(gm.workspace.referee, question).parts[0].targets:
        assert gm.workspace.submit(
            AnswerUse(question=question.id, roll=target.rolls[0].key, verdict=True, critical=True)
        )
    assert not clipped()


@in_each_language
def test_the_boards_controls_with_each_choice(gm):
    gm.open(scene()).keys("F5")
    (dock := gm.window.findChild(BoardDock)).show()
    assert not clipped_on_any_page(dock)


@in_each_language
def test_the_start_page_and_the_panel_of_each_tool(gm):
    found = clipped()
    gm.window.files.open(sample_paths()[0])
    for mode in ("draw", "play"):
        gm.window.commands[mode].trigger()
        for tool in gm.window.mode.tools:
            gm.window.commands[tool.name].trigger()
            found |= clipped()
    assert not found


@in_each_language
@pytest.mark.parametrize("on", [True, False])
def test_the_panel_of_a_light_in_each_colour(gm, on):
    colours, found = (*COLOURS, "#123456"), set()
    lights = [Light(f"l{x}", (2 * x + 0.5, 3.5), 1, 2, colour, on=on) for x, colour in enumerate(colours)]
    gm.open(scene().put(*lights)).keys("L")
    for light in lights:
        gm.click(light.at)
        assert gm.canvas.tool.light == light
        found |= clipped()
    assert not found


def test_no_japanese_is_shown_as_boxes(themed):
    def has_glyph(text):
        layout = QTextLayout(text, QApplication.font())
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())

    catalogue = resources.files("masume.assets") / "locale/ja/LC_MESSAGES/masume.po"
    used = set(catalogue.read_text(encoding="utf-8")) - {"\n"}
    assert [character for character in used if not has_glyph(character)] == []
    assert [sign for sign in "▾✎✓✗↖↙↘↗•" if not has_glyph(f"行動 {sign}")] == []
    assert not has_glyph("\U0010fffd")


@pytest.mark.parametrize(
    "make",
    [
        label,
        lambda text: label(text, wrap=True),
        lambda text: button(text, print),
        lambda text: choice([(1, text)]),
    ],
)
def test_the_check_sees_a_text_with_too_little_room(themed, qtbot, make):
    qtbot.addWidget(window := QWidget())
    window.resize(400, 200)
    (widget := make("Three-quarters cover")).setParent(window)
    widget.setGeometry(0, 0, 300, 30)
    window.show()
    assert not clipped()
    widget.resize(50, 30)
    assert len(clipped()) == 1
    widget.setGeometry(350, 0, 300, 30)
    assert len(clipped()) == 1


def test_the_check_sees_a_menu_that_is_taller_than_the_screen(themed, qtbot):
    qtbot.addWidget(menu := QMenu())
    for _number in range(40):
        menu.addAction("Prone")
    menu.show()
    assert len(clipped()) == 1


def test_the_check_lets_the_layout_catch_up_with_a_text_that_a_timer_has_just_set(themed, qtbot):
    qtbot.addWidget(window := QWidget())
    QVBoxLayout(window).addWidget(inner := QWidget())
    QVBoxLayout(inner).addWidget(text := QLabel("x" * 30))
    window.show()
    timer = QTimer(window, interval=0)
    timer.timeout.connect(lambda: text.setText(text.text() + "xxx"))
    timer.start()
    found = clipped()
    timer.stop()
    assert len(text.text()) > 30 and not found
