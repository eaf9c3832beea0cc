"""PNG, JPEG and WebP: checking one, and making a map from one."""

import base64
import io
import math
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.formats.reading import Loaded
from masume.core.i18n import _
from masume.core.model.features import Background, Picture
from masume.core.model.grid import MAX_SIDE
from masume.core.model.map import Map

MAX_PIXELS = 300_000_000
_USUAL_PIXELS_A_SQUARE = 70


def is_picture(data: bytes) -> bool:
    return data.startswith((b"\x89PNG", b"\xff\xd8")) or (data[:4] == b"RIFF" and data[8:12] == b"WEBP")


def read_picture(data: bytes) -> Picture:
    """Reads the header only, so that a picture too big to hold is refused before it is decoded."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
            width, height = image.size
    except (OSError, ValueError, SyntaxError) as error:
        raise Refusal(_("The picture is not a readable PNG, JPEG or WebP.")) from error
    if width * height > MAX_PIXELS:
        text = _("The picture is {width} × {height} pixels; the limit is 300 megapixels.")
        raise Refusal(text.format(width=width, height=height))
    return Picture.of(data, (width, height))


def read_base64(text: str) -> Picture:
    if text.startswith("data:"):
        text = text.partition(",")[2]
    try:
        data = base64.b64decode(text + "==")
    except ValueError as error:
        raise Refusal(_("The picture is not valid base64.")) from error
    return read_picture(data)


def read(data: bytes, name: str) -> Loaded:
    """A picture has no grid of its own, so the map starts from a guess."""
    picture = read_picture(data)
    scale = max(_USUAL_PIXELS_A_SQUARE, math.ceil(max(picture.pixels) / MAX_SIDE))
    size = (picture.pixels[0] / scale, picture.pixels[1] / scale)
    blank = Map.blank(math.ceil(size[0]), math.ceil(size[1]), name)
    guess = _("A picture does not say where its grid lies: {pixels} pixels a square is assumed.")
    map_ = replace(blank, background=Background(picture.id, (0, 0), size)).put(picture)
    return Loaded(map_, (guess.format(pixels=scale),), needs_grid=True)
