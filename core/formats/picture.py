"""PNG, JPEG and WebP: checking one, and making a map from one."""

import base64
import math
from collections.abc import Mapping
from dataclasses import replace

from masume.core.editing.pictures import opened
from masume.core.errors import Refusal
from masume.core.formats.reading import Loaded, place_name
from masume.core.i18n import _
from masume.core.model.features import Background, Picture
from masume.core.model.grid import MAX_SIDE
from masume.core.model.map import Map

_USUAL_PIXELS_A_SQUARE = 70


def is_picture(data: bytes) -> bool:
    return data.startswith((b"\x89PNG", b"\xff\xd8")) or (data[:4] == b"RIFF" and data[8:12] == b"WEBP")


def read_picture(data: bytes) -> Picture:
    with opened(data) as image:
        return Picture.of(data, image.size)


def read_base64(text: str) -> Picture:
    if text.startswith("data:"):
        text = text.partition(",")[2]
    try:
        data = base64.b64decode(text + "==")
    except ValueError as error:
        raise Refusal(_("The picture is not valid base64.")) from error
    return read_picture(data)


def read_pictures(encoded: Mapping[str, str]) -> dict[str, Picture]:
    """A file's `pictures`, under the file's own keys."""
    pictures = {}
    for key, text in encoded.items():
        try:
            pictures[key] = read_base64(text)
        except Refusal as refusal:
            raise Refusal(f"{place_name(('pictures', key))}: {refusal}") from refusal
    return pictures


def write_pictures(pictures: Mapping[str, Picture]) -> dict[str, str]:
    return {key: base64.b64encode(pictures[key].data).decode("ascii") for key in sorted(pictures)}


def read(data: bytes, name: str) -> Loaded:
    """A picture has no grid of its own, so the map starts from a guess."""
    picture = read_picture(data)
    scale = max(_USUAL_PIXELS_A_SQUARE, math.ceil(max(picture.pixels) / MAX_SIDE))
    size = (picture.pixels[0] / scale, picture.pixels[1] / scale)
    blank = Map.blank(math.ceil(size[0]), math.ceil(size[1]), name)
    guess = _("A picture does not say where its grid lies: {pixels} pixels a square is assumed.")
    map_ = replace(blank, background=Background(picture.id, (0, 0), size)).put(picture)
    return Loaded(map_, (guess.format(pixels=scale),), needs_grid=True)
