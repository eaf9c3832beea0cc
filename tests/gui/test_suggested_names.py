"""Whatever a map is called, the name that Save suggests can be used as it stands."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from masume.core.campaign.folder import make_campaign
from masume.core.editing.document import Document
from masume.core.model.map import Map
from masume.gui.file_dialogs import ask_save_path
from masume.gui.workspace import Tab
from support.driver import answer_boxes


@pytest.mark.parametrize(
    ("name", "expected"),
    [("墓" * 200, "墓" * 66 + ".masume"), ("two\nlines", "two lines.masume"), ("CON", "CON_.masume")],
    ids=["too long", "line break", "device"],
)
def test_a_map_is_saved_under_the_name_that_is_suggested(gm, tmp_path, monkeypatch, name, expected):
    suggested = QFileDialog.selectedFiles
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 1)
    monkeypatch.setattr(
        QFileDialog, "selectedFiles", lambda box: [str(tmp_path / Path(suggested(box)[0]).name)]
    )
    complaints = answer_boxes(monkeypatch, QMessageBox.StandardButton.Cancel)
    gm.open(Map.blank(2, 2, name))
    gm.window.commands["save-as"].trigger()
    assert not complaints
    assert [path.name for path in tmp_path.glob("*.masume")] == [expected]


@pytest.mark.parametrize(("suffix", "folder"), [(".masume", "maps"), (".pdf", "")])
def test_an_export_is_suggested_outside_a_campaigns_maps(gm, tmp_path, monkeypatch, suffix, folder):
    make_campaign(tmp_path / "road", "Road")
    (tmp_path / "road/maps").mkdir()
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 1)
    tab = Tab(Document(Map.blank(2, 2)), tmp_path / "road/maps/inn.masume")
    assert ask_save_path(gm.workspace, tab, "", "", suffix) == tmp_path / "road" / folder / f"inn{suffix}"
