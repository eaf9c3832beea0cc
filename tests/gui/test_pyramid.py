import errno

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from masume.core.model.features import Picture
from masume.gui.render import pyramid as pyramid_module
from masume.gui.render import tile_store
from masume.gui.render.chunk_store import ChunkStore
from masume.gui.render.pyramid import ImagePyramid, StoredPyramid
from support.pictures import encoded


@pytest.mark.parametrize(("kind", "crisp"), [("PNG", True), ("WEBP", False)])
def test_only_a_png_keeps_square_pixels_when_magnified(themed, kind, crisp):
    halves = Image.new("RGB", (2, 2))
    halves.paste("white", (1, 0, 2, 2))
    pyramid = ImagePyramid(Picture.of(encoded(halves, kind, lossless=True), (2, 2)))
    image = QImage(16, 16, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        pyramid.paint(painter, QRectF(image.rect()), image.rect())
    assert ({image.pixelColor(x, 8).red() for x in range(16)} == {0, 255}) == crisp


def painted(pyramid, width, height):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        pyramid.paint(painter, QRectF(image.rect()), image.rect())
    return image


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("disk_is_full", [False, True])
def test_a_large_picture_waits_on_the_disk_and_looks_the_same(themed, monkeypatch, mode, disk_is_full):
    noise = np.random.default_rng(1).integers(0, 256, (530, 1101, len(mode)), np.uint8)
    picture = Picture.of(encoded(Image.fromarray(noise), compress_level=0), (1101, 530))
    in_memory = ImagePyramid(picture)
    monkeypatch.setattr(pyramid_module, "_MOST_PIXELS_IN_MEMORY", 100_000)

    def no_room(**_settings):
        raise OSError(errno.ENOSPC, "No space left on device")

    if disk_is_full:
        monkeypatch.setattr(tile_store.tempfile, "TemporaryFile", no_room)
    large = ImagePyramid(picture)
    assert (large.sizeInBytes() < in_memory.sizeInBytes() / 10) != disk_is_full
    for size in ((1101, 530), (500, 240), (200, 96)):
        assert painted(large, *size) == painted(in_memory, *size)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_stored_sizes_look_the_same_and_serve_only_while_all_are_there(themed, tmp_path, monkeypatch, mode):
    noise = np.random.default_rng(1).integers(0, 256, (130, 1101, len(mode)), np.uint8)
    picture, store = (
        Picture.of(encoded(Image.fromarray(noise), compress_level=0), (1101, 130)),
        ChunkStore(tmp_path),
    )
    monkeypatch.setattr(pyramid_module, "_MOST_PIXELS_IN_MEMORY", 100_000)
    decoded = ImagePyramid(picture, store)
    store.write()
    stored = StoredPyramid(picture, store)
    assert [stored.is_sharp_at(width) for width in (600, 500, 20)] == [False, True, True]
    completed = ImagePyramid(picture, store, stored)
    for size in ((500, 60), (200, 24)):
        assert painted(stored, *size) == painted(completed, *size) == painted(decoded, *size)
    assert painted(completed, 1101, 130) == painted(decoded, 1101, 130)
    next(tmp_path.iterdir()).unlink()
    assert not StoredPyramid(picture, store).is_sharp_at(20)


@pytest.mark.parametrize(
    ("mode", "colour", "kind"),
    [
        ("L", 200, "JPEG"),
        ("LA", (200, 255), "PNG"),
        ("I;16", 200 * 257, "PNG"),
        ("P", (200, 200, 200), "PNG"),
        ("CMYK", (0, 0, 0, 55), "JPEG"),
    ],
)
def test_a_picture_of_any_depth_keeps_its_colour(themed, mode, colour, kind):
    pyramid = ImagePyramid(Picture.of(encoded(Image.new(mode, (8, 8), colour), kind), (8, 8)))
    assert painted(pyramid, 8, 8).pixelColor(4, 4).getRgb()[:3] == pytest.approx((200,) * 3, abs=12)
