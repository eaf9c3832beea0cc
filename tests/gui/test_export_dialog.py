import json
from dataclasses import replace

import pytest
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication

from masume.core.formats.exporters.options import FORMATS
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.progress import Cancelled
from masume.gui.exporting import dialog as dialog_module
from masume.gui.settings import Settings
from masume.gui.widgets import choose
from support.exports import ODD_AS_WRITTEN, vault
from support.pictures import decoded
from support.scenes import scene, token


def settled(gm, target=None, **choices):
    dialog = gm.dialog()
    if target:
        dialog.formats.pick(target)
    for name, value in choices.items():
        field = dialog.choices.fields[name]
        assert field.isVisible(), name
        if hasattr(field, "itemData"):
            choose(field, value)
        else:
            field.setProperty("checked" if isinstance(value, bool) else "value", value)
    gm.qtbot.waitUntil(lambda: not dialog.preview.busy)
    return dialog


def test_a_picture_is_exported_with_its_account_and_the_choices_are_kept(gm, monkeypatch, tmp_path):
    gm.open(vault()).keys("Ctrl+E")
    gm.answer_file_dialogs(monkeypatch, tmp_path / "map.webp")
    assert "160 × " in settled(gm, "webp", pixels=20, legend=True).preview.summary.text()
    assert "without their text" in gm.dialog().losses.text()
    gm.accept()
    width, height = decoded((tmp_path / "map.webp").read_bytes()).size
    assert width == 160 and height > 80
    assert "map.webp" in gm.window.notice.text.text() and not QApplication.activeModalWidget()
    gm.workspace.settings.export = Settings.load().export
    gm.keys("Ctrl+E")
    export = gm.dialog().choices.export
    assert (export.target, export.pixels, export.legend) == ("webp", 20, True)


def test_every_format_has_a_preview_that_follows_the_view_and_fits_the_screen(gm):
    gm.open(vault("sight").put(Token("orc", (6, 1), side="enemy"))).keys("Ctrl+E")
    for target in FORMATS:
        shown = []
        for for_players in (False, True):
            dialog = settled(gm, target, for_players=for_players)
            shown.append((dialog.preview.image_view.image, dialog.preview.pages.count()))
            assert dialog.go.isEnabled() and not dialog.problem.text()
        assert shown[0] != shown[1], target
        assert dialog.minimumSizeHint().width() <= 1000 and dialog.minimumSizeHint().height() <= 600


def test_the_players_view_outlasts_a_change_to_another_kind_of_picture(gm):
    gm.open(vault()).keys("Ctrl+E")
    settled(gm, "png", for_players=True)
    assert settled(gm, "pdf").choices.export.for_players


def test_too_big_a_picture_is_refused_before_a_name_is_asked_for(gm):
    gm.open(Map.blank(100, 4)).keys("Ctrl+E")
    dialog = settled(gm, "webp", pixels=512, style="symbols")
    assert "too big" in dialog.problem.text() and not dialog.go.isEnabled()
    assert settled(gm, pixels=10).go.isEnabled() and not dialog.problem.text()


@pytest.mark.parametrize("role", ["path", "source", "files_read"])
def test_the_maps_own_file_is_never_overwritten(gm, monkeypatch, tmp_path, role):
    (own := tmp_path / "cave.png").write_bytes(b"mine")
    gm.open(vault()).keys("Ctrl+E")
    setattr(gm.workspace.tab, role, (own,) if role == "files_read" else own)
    gm.answer_file_dialogs(monkeypatch, own)
    gm.accept()
    assert "own file" in gm.dialog().problem.text() and own.read_bytes() == b"mine"


def test_an_export_gets_its_own_suffix_and_so_never_replaces_a_saved_map(gm, monkeypatch, tmp_path):
    (other := tmp_path / "other.masume").write_bytes(b"mine")
    gm.open(Map.blank(2, 2)).keys("Ctrl+E")
    gm.answer_file_dialogs(monkeypatch, other)
    gm.accept()
    assert other.read_bytes() == b"mine" and (tmp_path / "other.masume.png").exists()


def test_a_cancelled_export_leaves_the_dialog_open(gm, monkeypatch, tmp_path):
    def cancelled(*_arguments):
        raise Cancelled

    monkeypatch.setattr(dialog_module, "export_map", cancelled)
    gm.open(vault()).keys("Ctrl+E")
    gm.answer_file_dialogs(monkeypatch, tmp_path / "map.png")
    gm.accept()
    assert "Cancelled" in gm.dialog().status.text()


def test_characters_are_copied_one_by_one_from_the_selected_token_on(gm):
    map_ = vault()
    gm.open(map_.put(replace(map_.tokens["spy"], hidden=False))).workspace.select(["spy"])
    gm.keys("Ctrl+E")
    names = []
    for _turn in range(2):
        settled(gm, "ccfolia-characters")
        gm.accept()
        names.append(json.loads(QApplication.clipboard().text())["data"]["name"])
    assert names == ["hush spy", ODD_AS_WRITTEN]


def test_the_party_is_copied_before_its_enemies(gm):
    sides = {"a": "party", "b": "enemy", "c": "party"}
    gm.open(scene(*(token(name, x, 0, side) for x, (name, side) in enumerate(sides.items())))).keys("Ctrl+E")
    pages = settled(gm, "ccfolia-characters").preview.pages
    assert [pages.itemText(index) for index in range(pages.count())] == ["a", "c", "b"]


def test_print_shows_each_page_and_can_go_to_a_file(gm, monkeypatch, tmp_path):
    def answer(asking):
        asking.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", answer)
    gm.open(vault()).keys("Ctrl+P")
    preview = settled(gm, scale="inch", for_players=False, orientation="portrait").preview
    assembly = preview.image_view.image
    gm.push("Next", preview)
    assert settled(gm).preview.image_view.image != assembly and preview.pages.currentText() == "Page 2 of 4"
    gm.accept()
    assert (tmp_path / "printed.pdf").read_bytes().count(b"/Type /Page\n") == 4


def test_a_handout_is_the_bare_map_on_one_sheet_and_the_gms_copy_has_everything(gm):
    gm.open(vault()).keys("Ctrl+P")
    dialog = settled(gm, for_players=True)
    assert not dialog.choices.export.tokens and dialog.preview.pages.count() <= 1
    choose(dialog.choices.fields["for_players"], False)
    assert dialog.choices.export.tokens and dialog.choices.export.legend
    dialog.reject()
