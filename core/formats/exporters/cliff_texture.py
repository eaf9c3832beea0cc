"""This module draws the side of raised ground, for a program that shows it in three dimensions."""

import io
from random import Random

from PIL import Image, ImageDraw, ImageFilter

_SIDE = 256
_COURSE = 32
_JOINT = (52, 46, 40)


def cliff_texture() -> bytes:
    """Returns a JPEG of courses of rock, which is the same at every export."""
    chance, image = Random(1), Image.new("RGB", (_SIDE, _SIDE), _JOINT)
    draw = ImageDraw.Draw(image)
    for top in range(0, _SIDE, _COURSE):
        left = -chance.randrange(40)
        while left < _SIDE:
            right, light = left + chance.randrange(44, 96), chance.randrange(104, 140)
            for inset, lift in ((1, 22), (4, 0)):
                colour = light + lift, light + lift - 9, light + lift - 22
                draw.rounded_rectangle((left + inset, top + inset, right - 2, top + _COURSE - 3), 7, colour)
            left = right
    image.filter(ImageFilter.SMOOTH).save(encoded := io.BytesIO(), "JPEG", quality=88)
    return encoded.getvalue()
