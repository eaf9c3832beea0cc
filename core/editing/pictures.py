"""Opening a picture within the limits, and making a token's portrait of it."""

import contextlib
import io
import struct
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.features import Picture

if TYPE_CHECKING:
    from PIL.Image import Image as Opened

MAX_PIXELS = 300_000_000
PORTRAIT_PIXELS = 256
_MOST_TEXT = 64 << 20
"""Bytes of one text chunk in a PNG. Photoshop's XMP can pass Pillow's own limit."""


class Oversized(Refusal):
    """Over the limit, which refuses the whole map; a picture that is only damaged is left out."""


@contextlib.contextmanager
def opened(data: bytes, formats: tuple[str, ...] = ("PNG", "JPEG", "WEBP")) -> Iterator["Opened"]:
    """Only the header has been read. What goes wrong in decoding it inside becomes a refusal."""
    from PIL import Image, PngImagePlugin

    Image.MAX_IMAGE_PIXELS = None
    PngImagePlugin.MAX_TEXT_CHUNK = _MOST_TEXT
    # Pillow warns of damaged EXIF, which does the picture no harm.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            if image.width * image.height > MAX_PIXELS:
                text = _("The picture is {width} × {height} pixels; the limit is 300 megapixels.")
                raise Oversized(text.format(width=image.width, height=image.height))
            yield image
    except (OSError, ValueError, SyntaxError, IndexError, EOFError, struct.error) as error:
        raise Refusal(_("The picture is not a readable PNG, JPEG or WebP.")) from error


def portrait(data: bytes) -> Picture:
    """The middle square of a picture, upright, and small enough to keep in every map that uses it."""
    from PIL import ImageOps

    with opened(data) as image:
        image.draft(None, (2 * PORTRAIT_PIXELS, 2 * PORTRAIT_PIXELS))
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):
            # Converting 16-bit grey would clip it to white.
            upright = upright.point(lambda value: value * (1 / 256))
        side = min(PORTRAIT_PIXELS, *upright.size)
        square = ImageOps.fit(upright.convert("RGBA"), (side, side))
    square.info.clear()
    encoded = io.BytesIO()
    if square.getchannel("A").getextrema()[0] == 255:
        square.convert("RGB").save(encoded, "JPEG", quality=90)
    else:
        square.save(encoded, "PNG")
    return Picture.of(encoded.getvalue(), (side, side))
