"""Small pictures for tests."""

import io

from PIL import Image

from masume.core.model.features import Picture


def encoded(image, kind="PNG", **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def picture(colour="red", size=(4, 4), kind="PNG"):
    return Picture.of(encoded(Image.new("RGB", size, colour), kind), size)


def decoded(data):
    with Image.open(io.BytesIO(data)) as image:
        return image.convert("RGBA")
