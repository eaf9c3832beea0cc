"""PNG, JPEG and WebP: checking one, and making a map from one."""

import base64
import io
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from masume.core.editing.pictures import Oversized, opened
from masume.core.errors import Refusal
from masume.core.formats.reading import Loaded, place_name
from masume.core.i18n import _
from masume.core.model.features import Background, Picture
from masume.core.model.grid import MAX_SIDE
from masume.core.model.map import Map
from masume.core.progress import steps

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_USUAL_PIXELS_A_SQUARE = 70
_LEAST_PIXELS_A_SQUARE = 8
_ORIENTATION = 0x0112
_LONG_TEXT = 1 << 22


def is_picture(data: bytes) -> bool:
    return data.startswith((b"\x89PNG", b"\xff\xd8")) or (data[:4] == b"RIFF" and data[8:12] == b"WEBP")


def read_picture(data: bytes) -> Picture:
    with opened(data) as image:
        return Picture.of(data, image.size)


def sound_picture(data: bytes) -> Picture:
    """A picture on its way in: one that is cut short is refused, and a photograph is turned upright."""
    from PIL import ImageOps

    with opened(data) as image:
        if image.format == "PNG":
            image.verify()
        elif image.getexif().get(_ORIENTATION) in range(2, 9):
            upright, encoded = ImageOps.exif_transpose(image), io.BytesIO()
            profile = None if upright.mode == "CMYK" else image.info.get("icc_profile")
            upright = upright.convert("RGB") if upright.mode == "CMYK" else upright
            upright.save(
                encoded, "WEBP" if image.format == "WEBP" else "JPEG", quality=95, icc_profile=profile
            )
            return Picture.of(encoded.getvalue(), upright.size)
        size = image.size
        if data.startswith(b"\xff\xd8") and not data.endswith(b"\xff\xd9"):
            # Either something follows the picture or its end is missing, which only decoding can tell.
            image.draft(None, (1, 1))
            image.load()
        return Picture.of(data, size)


def from_base64(text: str) -> bytes:
    if text.startswith("data:"):
        text = text.partition(",")[2]
    try:
        if len(text) > _LONG_TEXT:
            _check_head(text[:_LONG_TEXT])
        return base64.b64decode(text + "==")
    except ValueError as error:
        raise Refusal(_("The picture is not valid base64.")) from error


def _check_head(head: str) -> None:
    """The start of a picture gives its size, so that one over the limit need not be decoded."""
    try:
        read_picture(base64.b64decode("".join(head.split())[: _LONG_TEXT // 2]))
    except Oversized:
        raise
    except (Refusal, ValueError):
        return


def read_base64(text: str) -> Picture:
    return read_picture(from_base64(text))


def read_pictures(encoded: Mapping[str, str]) -> dict[str, Picture]:
    """A file's `pictures`, under the file's own keys."""
    pictures = {}
    for key, text in steps(encoded.items()):
        try:
            pictures[key] = read_base64(text)
        except Refusal as refusal:
            raise Refusal(f"{place_name(('pictures', key))}: {refusal}") from refusal
    return pictures


def write_pictures(pictures: Mapping[str, Picture]) -> dict[str, str]:
    return {key: base64.b64encode(pictures[key].data).decode("ascii") for key in sorted(pictures)}


def _named_size(name: str, pixels: tuple[int, int]) -> tuple[float, float] | None:
    """Map makers put the grid in the file's name: "Crypt [30x20]" or "Crypt 140ppi"."""
    name = unicodedata.normalize("NFKC", name).lower()
    pairs = re.findall(r"(?<![0-9])([1-9][0-9]{0,2}) ?[x×] ?([1-9][0-9]{0,2})(?![0-9])", name)
    sizes: list[tuple[float, float]] = [(int(a), int(b)) for pair in pairs for a, b in (pair, pair[::-1])]
    for pitch in re.findall(r"(?<![0-9x×])([1-9][0-9]{1,2}) ?(?:ppi|ppg|pps)(?![a-z])", name):
        sizes.append((pixels[0] / int(pitch), pixels[1] / int(pitch)))
    for across, down in sizes:
        pitch = pixels[0] / across
        fits = math.isclose(pitch, pixels[1] / down, rel_tol=0.01)
        if fits and pitch >= _LEAST_PIXELS_A_SQUARE and max(across, down) <= MAX_SIDE:
            return across, down
    return None


def read(data: bytes, name: str) -> Loaded:
    """A picture has no grid of its own, so the map starts from its name or from a guess."""
    picture = sound_picture(data)
    scale = max(_USUAL_PIXELS_A_SQUARE, math.ceil(max(picture.pixels) / MAX_SIDE))
    named = _named_size(name, picture.pixels)
    size = named or (picture.pixels[0] / scale, picture.pixels[1] / scale)
    blank = Map.blank(math.ceil(size[0]), math.ceil(size[1]), name)
    guess = (
        _("The grid is taken from the file's name: {pixels} pixels a square.")
        if named
        else _("A picture does not say where its grid lies: {pixels} pixels a square is assumed.")
    ).format(pixels=round(picture.pixels[0] / size[0]))
    map_ = replace(blank, background=Background(picture.id, (0, 0), size)).put(picture)
    return Loaded(map_, (guess,), needs_grid=not named, origin=_("Picture"))
