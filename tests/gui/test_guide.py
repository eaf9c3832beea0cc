"""Help opens the guide in the window's language, and the guide names only labels and keys that exist."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.model.map import Map
from masume.gui.window.guide import GuideWindow, guide_contents, read_page

ROOT = Path(__file__).parents[2]
each_language = pytest.mark.parametrize("language", ["en", "ja"], indirect=True)


def plain(label):
    """Returns a label as the guide writes it, without its access key and its dots."""
    return re.sub(r"\(&.\)|&|…$", "", label)


def marked(pattern):
    texts = (" ".join(page.read_text("utf-8").split()) for page in guide_contents().parent.glob("*.md"))
    return {found for text in texts for found in re.findall(pattern, text)}


def menu_paths(actions):
    for action in actions:
        yield (label := plain(action.text()))
        if action.menu():
            yield from (f"{label} > {rest}" for rest in menu_paths(action.menu().actions()))


def open_guide(gm):
    gm.window.commands["guide"].trigger()
    QApplication.processEvents()
    (guide,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, GuideWindow))
    return guide


def click_entry(guide, entry):
    centre = guide.contents.visualItemRect(entry).center()
    QTest.mouseClick(guide.contents.viewport(), Qt.MouseButton.LeftButton, pos=centre)


@each_language
def test_every_bold_word_is_a_label_and_every_menu_path_and_key_is_real(gm, language):
    with (ROOT / "assets/locale/ja/LC_MESSAGES/masume.po").open("rb") as file:
        worded = [message.string if language == "ja" else message.id for message in read_po(file)]
    labels = {plain(label) for label in worded if isinstance(label, str)}
    bold = marked(r"\*\*(.+?)\*\*")
    paths = {each for each in bold if " > " in each}
    assert len(paths) > 20 and bold - paths - labels == set()
    for rules in ("dnd5e", "arianrhod"):
        gm.open(replace(Map.blank(4, 4), rules=rules))
        paths -= set(menu_paths(gm.window.menu_bar.actions()))
    assert paths == set()

    commands = gm.window.commands
    bound = {key for action in commands.table for key in commands[action.name].shortcuts()}
    keys = marked(r"`((?:Ctrl\+|Shift\+)*(?:F\d+|Pg\w+|[A-Z])|Ctrl\+\d)`")
    assert len(keys) > 30 and {key for key in keys if QKeySequence(key) not in bound} == set()
    for label, key in marked(r"\*\*([^*]+)\*\*(?: tool|ツール)? ?[(（]`([^`]+)`[)）]"):
        owners = {
            plain(action.label)
            for action in commands.table
            if QKeySequence(key) in commands[action.name].shortcuts()
        }
        groups = {
            group.label
            for group in gm.window.modes["draw"].groups
            if key in (tool.shortcut for tool in group.tools)
        }
        assert label.rpartition(" > ")[2] in owners | groups, key


@each_language
def test_help_shows_every_chapter_with_its_pictures(gm, language):
    guide = open_guide(gm)
    assert guide.isVisible() and not guide.isModal() and guide.view.width() > 2 * guide.contents.width() - 100
    assert guide.view.toPlainText().startswith({"en": "The Masume guide", "ja": "Masume ガイド"}[language])
    shown = set()
    for index in range(guide.contents.topLevelItemCount()):
        click_entry(guide, chapter := guide.contents.topLevelItem(index))
        text = guide.view.toPlainText()
        assert text.startswith(chapter.text(0)) and "**" not in text
        assert guide.view.horizontalScrollBar().maximum() == 0
        for name in read_page(guide.view.path).pictures:
            picture = guide.view.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
            assert 200 < picture.width() < guide.view.width()
            shown.add(name)
        shown.add(guide.view.path.name)
    assert shown == {path.name for path in guide_contents().parent.iterdir()}


@each_language
def test_links_and_the_contents_lead_to_their_headings_and_back(gm, language):
    view = (guide := open_guide(gm)).view
    assert not guide.back.isEnabled()
    view.anchorClicked.emit(QUrl("fighting.md"))
    chapter = guide.contents.currentItem()
    click_entry(guide, chapter.child(2))
    assert (place := view.verticalScrollBar().value()) > 0
    (inner,) = (link for link in read_page(view.path).links if link.startswith("#"))
    view.anchorClicked.emit(QUrl(inner))
    assert view.verticalScrollBar().value() > place

    view.anchorClicked.emit(QUrl("../arianrhod.md"))
    assert view.toPlainText().startswith("Arianrhod")
    for outside in ("https://example.invalid/dice.md", "../README.md"):
        view.anchorClicked.emit(QUrl(outside))
    assert view.path.name == "arianrhod.md"
    gm.click_widget(guide.back)
    gm.click_widget(guide.back)
    assert (view.path.name, view.verticalScrollBar().value()) == ("fighting.md", place)
    guide.close()
    assert open_guide(gm) is guide and view.path.name == "fighting.md"
