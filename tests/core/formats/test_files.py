import contextlib
import errno
import os
import stat
import struct
import sys
import threading
import zlib
from pathlib import Path

import pytest

from masume.core.errors import Refusal
from masume.core.formats import files, limits, opening
from masume.core.formats.native import saving
from masume.core.model.map import Map
from masume.core.model.walls import Wall
from support.pictures import picture

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.masume").write_text("the only good copy")
    return path


@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.replace"])
def test_a_failed_save_leaves_the_old_file_whole_and_nothing_beside_it(old, monkeypatch, step):
    def fail(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(step, fail)
    with pytest.raises(Refusal, match=r"Cannot save .*old\.masume: No space left"):
        saving.save_map(Map.blank(2, 2), old)
    assert old.read_text() == "the only good copy" and list(old.parent.iterdir()) == [old]


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_arguments: False)
    with pytest.raises(Refusal, match="read-only"):
        saving.save_map(Map.blank(2, 2), old)
    assert old.read_text() == "the only good copy"


@posix
def test_saving_keeps_a_link_and_the_files_mode(old):
    old.chmod(0o640)
    (link := old.with_name("link.masume")).symlink_to(old)
    saving.save_map(Map.blank(2, 3), link)
    assert link.is_symlink() and opening.open_map(old).map.height == 3
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@posix
def test_only_a_file_is_ever_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for path in (pipe, tmp_path, tmp_path / "gone" / "a.masume"):
        with pytest.raises(Refusal, match="Cannot save"):
            saving.save_map(Map.blank(2, 2), path)
    assert pipe.is_fifo()


def test_a_missing_file_a_folder_and_an_oversized_file_are_refused(old, monkeypatch):
    for path in (old.with_name("none.masume"), old.parent):
        with pytest.raises(Refusal, match=f"Cannot open .*{path.name}: [A-Z]"):
            opening.open_map(path)
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(Refusal, match="larger than the limit"):
        opening.open_map(old)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_is_known_by_its_content_and_becomes_a_map(tmp_path, kind):
    (path := tmp_path / "Cellar.dat").write_bytes(picture(size=(210, 100), kind=kind).data)
    loaded = opening.open_map(path)
    assert (loaded.map.name, loaded.map.bounds[2:]) == ("Cellar", (3, 2))
    assert loaded.needs_grid and not loaded.native


def test_an_oversized_picture_is_refused_by_its_header(tmp_path):
    data = picture().data
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + data[24:29]
    (path := tmp_path / "a.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    with pytest.raises(Refusal, match="20000 × 20000 pixels; the limit is 300 megapixels"):
        opening.open_map(path)


@pytest.mark.parametrize(("holds", "saved"), [(2, True), (99, False)])
def test_a_file_that_another_program_holds_is_waited_for_a_moment(old, monkeypatch, holds, saved):
    replace, tries = Path.replace, []

    def held(draft, target):
        tries.append(target)
        if len(tries) <= holds:
            raise OSError(errno.EBUSY, "Device or resource busy")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    with contextlib.nullcontext() if saved else pytest.raises(Refusal, match="such as a sync client"):
        saving.save_map(Map.blank(2, 2), old)
    assert (old.read_text() != "the only good copy") == saved


def test_a_map_that_could_not_be_opened_again_is_not_saved(old, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEGMENTS", 1)
    with pytest.raises(Refusal, match=r"Cannot save .* 2 wall segments"):
        saving.save_map(Map.blank(2, 2).put(Wall("w", ((0, 0), (9, 0), (9, 9)))), old)
    monkeypatch.setattr(files, "MAX_BYTES", 20)
    with pytest.raises(Refusal, match=r"Cannot save .* larger than the limit"):
        saving.save_map(Map.blank(2, 2), old)
    assert old.read_text() == "the only good copy"


def test_only_an_abandoned_draft_is_cleared_away(old):
    names = ".masume-0123abcd.tmp", ".masume-notes.tmp", ".masume-4567abcd.tmp"
    for name in names:
        old.with_name(name).touch()
    for name in names[:2]:
        os.utime(old.with_name(name), (0, 0))
    assert saving.save_map(Map.blank(2, 2), old) == files.fingerprint(old)
    assert {each.name for each in old.parent.iterdir()} == {old.name, *names[1:]}


@posix
def test_a_pipe_and_an_impossible_name_are_refused_without_waiting(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.masume")
    for path, cause in ((pipe, "not a file"), (tmp_path / "a\0b", "not a possible name")):
        with pytest.raises(Refusal, match=cause):
            opening.open_map(path)


def test_windows_access_denied_on_replacing_is_explained_as_a_holder(old, monkeypatch):
    def denied(_draft, _target):
        error = PermissionError(errno.EACCES, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(Path, "replace", denied)
    monkeypatch.setattr(files, "_PAUSES", (0,))
    with pytest.raises(Refusal, match="Another program"):
        saving.save_map(Map.blank(2, 2), old)
    assert old.read_text() == "the only good copy"


@pytest.mark.skipif(sys.platform != "win32", reason="Only on Windows does an open file stand in the way.")
def test_a_file_that_is_really_held_is_explained_and_saved_once_it_is_let_go(old):
    with old.open("rb") as holder:
        with pytest.raises(Refusal, match="Another program"):
            saving.save_map(Map.blank(2, 2), old)
        threading.Timer(0.1, holder.close).start()
        saving.save_map(Map.blank(2, 2), old)
    assert old.read_text() != "the only good copy"
