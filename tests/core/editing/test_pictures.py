import io

from PIL import Image, PngImagePlugin

from masume.core.editing.pictures import portrait


def test_a_png_with_megabytes_of_packed_text_opens():
    notes, data = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_itxt("XML:com.adobe.xmp", " " * (3 << 20), zip=True)
    Image.new("RGB", (8, 8)).save(data, "PNG", pnginfo=notes)
    assert portrait(data.getvalue()).pixels == (8, 8)
