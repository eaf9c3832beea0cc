"""Puts an SVG file together: the ground, then lettering, fog, tokens and the legend."""

import base64
from collections.abc import Callable
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from masume.core.errors import Refusal
from masume.core.formats.exporters.options import Export
from masume.core.formats.exporters.pictures import encode
from masume.core.formats.exporters.text import plain
from masume.core.formats.exporters.views import ExportedFloor
from masume.core.i18n import _
from masume.core.model.grid import Rect
from masume.core.model.map import Map, in_order
from masume.core.progress import part, report
from masume.gui.render.art import paper_colour
from masume.gui.render.art.drawing import blank_image
from masume.gui.render.art.layers import paint_art
from masume.gui.render.export import ExportRenderer, draw_export, legend_for, look_for, picture_size
from masume.gui.render.vectors.vector_canvas import UNITS, VectorCanvas, add, paint

_MOST_SQUARES = 90_000
_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"


def is_all_lines(map_: Map, export: Export) -> bool:
    """Says whether the ground can be vectors. The illustrated style and a map's picture are pixels."""
    return look_for(map_, export).style in ("ink", "symbols")


def check_svg(map_: Map, export: Export, pixels: int) -> None:
    if not is_all_lines(map_, export):
        picture_size(map_, export, pixels)
    elif map_.width * map_.height > _MOST_SQUARES:
        text = _("The map is too big for an SVG of lines, which takes {most} squares. Export a PNG instead.")
        raise Refusal(text.format(most=_MOST_SQUARES))


class _Ground(ExportRenderer):
    """Draws only the ground. A map's picture is a secret beneath the players' fog, so those become one."""

    @property
    def covered(self) -> bool:
        return bool(self.pyramid and self.map.fog)

    def draw(self, area: Rect, pixels: int) -> QImage:
        image = QImage(area.width * pixels, area.height * pixels, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint_art(painter, area, pixels)
            if self.covered:
                self.paint_fog_and_labels(painter, area, pixels)
        return image


def svg_of(floor: ExportedFloor, export: Export, pixels: int) -> bytes:
    map_ = floor.pictured
    check_svg(map_, export, pixels)
    renderer, legend = _Ground(floor.whole, export, floor=floor.number), legend_for(map_, export, UNITS)
    width, height = map_.width * UNITS, map_.height * UNITS
    tall = height + (legend.height if legend else 0)
    root = Element("svg", {"xmlns": _SVG, "xmlns:xlink": _XLINK, "viewBox": f"0 0 {width} {tall}"})
    root.attrib |= {"width": str(map_.width * pixels), "height": str(round(tall * pixels / UNITS))}
    if title := floor.named(map_.name):
        add(root, "title").text = plain(title)
    definitions = add(root, "defs")
    add(root, "rect", width=width, height=height, **paint("fill", paper_colour(renderer.look)))
    if is_all_lines(map_, export):
        report(text=_("Drawing the map…"))
        ground = add(root, "g", id="ground", fill="none", stroke_linecap="round", stroke_linejoin="round")
        scratch = blank_image(1, 1)
        with QPainter(scratch) as painter:
            scene = next(renderer.scenes(map_.bounds, max(map_.width, map_.height)))
            paint_art(VectorCanvas(scene, painter, renderer.art_cache, definitions, ground))
    else:
        with part(0, 0.9):
            data = base64.b64encode(encode(draw_export(renderer, pixels), "jpeg")).decode("ascii")
        source = {"xlink:href": f"data:image/jpeg;base64,{data}"}
        add(root, "image", id="ground", width=width, height=height, **source)

    def paint_rest(painter: QPainter) -> None:
        if not renderer.covered:
            renderer.paint_fog_and_labels(painter, map_.bounds, UNITS)
        renderer.paint_tokens(painter, map_.bounds, UNITS)
        if legend:
            painter.translate(0, height)
            painter.fillRect(0, 0, width, legend.height, paper_colour(renderer.look))
            legend.paint(painter, renderer.art_cache, 2)

    root.extend(_recorded(paint_rest))
    _add_tips(add(root, "g", id="tips", fill_opacity=0), map_, export.tokens)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _recorded(draw: Callable[[QPainter], None]) -> list[Element]:
    generator, buffer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), QBuffer()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        draw(painter)
    recorded = ElementTree.fromstring(plain(bytes(buffer.data().data()).decode("utf-8", "replace")))
    for element in recorded.iter():
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        element.attrib = {key.replace(f"{{{_XLINK}}}", "xlink:"): value for key, value in element.items()}
    # Qt opens a group for every change of the painter's state, and draws in few of them.
    for element in reversed(list(recorded.iter())):
        element[:] = _faded_together([child for child in element if len(child) or child.tag != "g"])
    return [element for element in recorded if element.tag in ("defs", "g")]


def _faded_together(elements: list[Element]) -> list[Element]:
    """Groups the shapes of one opacity. Qt fades each by itself, but a token is to fade as one."""
    joined: list[Element] = []
    for opacity, run in groupby(elements, lambda element: element.attrib.pop("opacity", "1")):
        if opacity == "1":
            joined += run
        else:
            joined.append(group := Element("g", opacity=opacity))
            group.extend(list(run))
    return joined


def _add_tips(group: Element, map_: Map, tokens: bool) -> None:
    """Adds tooltips for labels, notes and tokens, since their lettering is only outlines."""
    texts = [(feature.footprint, feature.text) for feature in in_order(map_.features)]
    texts += [(token.footprint, token.label) for token in in_order(map_.tokens) if tokens]
    for area, text in texts:
        if text:
            x, y, width, height = (side * UNITS for side in area)
            add(add(group, "rect", x=x, y=y, width=width, height=height), "title").text = plain(text)
