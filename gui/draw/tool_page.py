"""Defines the panel's page for the tool in hand."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from masume.core.editing.drawing.walls import LINE_KINDS
from masume.core.editing.furnish import ROOM_KINDS
from masume.core.i18n import _, pgettext
from masume.core.model.grid import BLOCK
from masume.core.model.layers import LAYERS, MAX_LEVEL, Surface
from masume.core.model.names import name_of
from masume.core.model.shapes import SHAPE_STYLES
from masume.core.model.walls import OPENING_KINDS, WallKind
from masume.core.rules.loading import rules_of
from masume.core.rules.narrator import height_text
from masume.gui import rule_text
from masume.gui.draw.base import DrawTool
from masume.gui.draw.controls import ChoiceCheckBox, Swatch, Swatches, captioned, section, segmented_choice
from masume.gui.draw.feature_tools import MARKINGS
from masume.gui.draw.item_forms import ShapeFields, pose_row, prop_rule_rows, size_field, snap_choice
from masume.gui.draw.item_pages import PathPage, PropPalette
from masume.gui.draw.material_pickers import MaterialPicker, usual_rule, wall_picker
from masume.gui.draw.palette import PicturePalette
from masume.gui.draw.state import BRUSH_SIZES, DrawState
from masume.gui.draw.thumbnails import Thumbnail, draw_named
from masume.gui.menu_actions import ToolGroup
from masume.gui.rule_text import wall_rule
from masume.gui.widgets import SegmentedControl, column, configured, label, row, tip

_MOST_NAMED_TOOLS = 3
_FILLING = ("path", "props")
"""These sections take whatever height is left."""


def _wall_swatches(state: DrawState, field: str, kinds: Sequence[WallKind]) -> Swatches:
    swatches = [
        Swatch(kind, name_of("wall", kind), Thumbnail(draw_named, ("wall", kind)), tip(wall_rule(kind)))
        for kind in kinds
    ]
    return Swatches(state, field, state.thumbnails, [swatches])


class ToolPage(QWidget):
    """This page shows the choices of the tool in hand, and says what they mean in play.

    A section is built when a tool first needs it.
    """

    def __init__(
        self, state: DrawState, groups: Sequence[ToolGroup], own_sections: Mapping[str, Callable[[], QWidget]]
    ) -> None:
        super().__init__()
        self._state = state
        self._tools = {
            tool.name: tool for group in groups for tool in group.tools if isinstance(tool, DrawTool)
        }
        self._switches = [(group, self._tool_switch(group)) for group in groups if len(group.tools) > 1]
        self.meaning = label(role="secondary", wrap=True)
        self.chosen = configured(label(), styleSheet="font-weight: 600")
        self.level = QSpinBox(minimum=-MAX_LEVEL, maximum=MAX_LEVEL, value=state.choices.level)
        self.level.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.level.valueChanged.connect(lambda level: state.choose(level=level, shaping="set"))
        self._makers = {**self._section_makers(), **own_sections}
        self._sections: dict[str, QWidget] = {}
        self._shown: tuple[str, ...] | None = None
        self._column = column(spacing=6)
        self._layout = column(
            *(switch for _group, switch in self._switches),
            self._column,
            self.chosen,
            self.meaning,
            None,
            margin=10,
        )
        self.setLayout(self._layout)
        self._rules, self._options = rules_of(state.workspace.map), state.workspace.map.options
        state.changed.connect(self._refresh)
        state.search_wanted.connect(self._start_search)
        state.workspace.changed.connect(self._follow_rules)
        state.workspace.switched.connect(self._follow_rules)
        self._offer_floor_tools()
        self._refresh()

    def _tool_switch(self, group: ToolGroup) -> SegmentedControl:
        icons = [tool.icon for tool in group.tools] if len(group.tools) > _MOST_NAMED_TOOLS else []
        options = [(tool.name, _(tool.label)) for tool in group.tools]
        switch = SegmentedControl(options, self._state.workspace.use_tool, len(options), icons)
        for tool, segment in zip(group.tools, switch.segments, strict=True):
            segment.setToolTip(tip(f"{_(tool.label)} ({tool.shortcut})"))
        return switch

    def _offer_floor_tools(self) -> None:
        for group, switch in self._switches:
            for tool, segment in zip(group.tools, switch.segments, strict=True):
                if tool.needs_floors:
                    segment.setVisible(bool(self._state.workspace.map.floors))

    def _follow_rules(self) -> None:
        map_ = self._state.workspace.map
        self._offer_floor_tools()
        if rules_of(map_) is not self._rules or map_.options != self._options:
            self._rules, self._options = rules_of(map_), map_.options
            self._refresh()

    def _section_makers(self) -> dict[str, Callable[[], QWidget]]:
        state = self._state
        choice, check = partial(segmented_choice, state), partial(ChoiceCheckBox, state)
        sizes = [(size, str(size)) for size in BRUSH_SIZES]
        shapings = [("raise", _("Raise")), ("lower", _("Lower")), ("set", _("Set")), ("slope", _("Slope"))]
        erasable = [(layer, name_of("layer", layer)) for layer in (*LAYERS, "walls", "features")]
        works = [("draw", _("Build")), ("repaint", _("Repaint")), ("erase", _("Erase"))]
        # The tool's own button, just above, is called Label.
        markings = [
            (kind, _("Name or number") if kind == "label" else name_of("feature", kind)) for kind in MARKINGS
        ]
        densities = [(0.2, _("Sparse")), (0.5, _("Middling")), (1, _("Dense"))]
        return {
            "grid": lambda: section(
                captioned(_("By"), choice("cell", [(BLOCK, _("Block")), (1, _("Square"))]))
            ),
            "size": lambda: section(captioned(_("Size"), choice("size", sizes))),
            "carve": lambda: check("carves", _("A surface carves through rock")),
            "erases": lambda: section(
                label(_("Erases"), "heading"),
                choice("erases", [("", pgettext("all of a list", "Everything")), *erasable], 2),
            ),
            "shaping": lambda: section(choice("shaping", shapings), captioned(_("Set to level"), self.level)),
            "room": lambda: ShapeFields(state, state.next_room),
            "wall": lambda: section(
                choice("wall_work", works),
                wall_picker(state, state, "wall_material"),
                label(_("Rule"), "heading"),
                _wall_swatches(state, "wall", LINE_KINDS),
                snap_choice(state),
            ),
            "opening": lambda: section(
                _wall_swatches(state, "opening", OPENING_KINDS), check("locked", _("Locked"))
            ),
            "roof": lambda: choice(
                "roof_style", [(style, name_of("shape-style", style)) for style in SHAPE_STYLES["roof"]], 2
            ),
            "path": lambda: PathPage(state),
            "props": lambda: PropPalette(state),
            "prop-fields": lambda: section(
                pose_row(state.next_prop),
                *prop_rule_rows(state.next_prop),
                row(
                    ChoiceCheckBox(state.next_prop, "secret", _("Secret")),
                    check("snaps_props", _("Snap to the grid")),
                ),
            ),
            "scatter": lambda: section(
                captioned(_("Brush"), choice("spread", sizes)),
                choice("density", densities),
                captioned(_("Size"), size_field(state.next_scatter)),
            ),
            "furnish": lambda: choice(
                "room_kind", [(name, _(kind.label)) for name, kind in ROOM_KINDS.items()], 2
            ),
            "marking": lambda: choice("marking", markings, 2),
        }

    def _show_sections(self, names: tuple[str, ...]) -> None:
        if names == self._shown:
            return
        self._shown = names
        for widget in self._sections.values():
            widget.hide()
            self._column.removeWidget(widget)
        for name in names:
            if name not in self._sections:
                self._sections[name] = self._makers[name]()
            self._column.addWidget(self._sections[name], name in _FILLING)
            self._sections[name].show()
        fills = any(name in _FILLING for name in names)
        self._layout.setStretchFactor(self._column, fills)
        self._layout.setStretch(self._layout.count() - 1, not fills)

    def _start_search(self) -> None:
        for widget in (self._sections[name] for name in self._shown or ()):
            candidates = [widget, *widget.findChildren(PicturePalette), *widget.findChildren(MaterialPicker)]
            if found := [each for each in candidates if isinstance(each, PicturePalette | MaterialPicker)]:
                if not found[0].isVisibleTo(self):
                    self._state.choose(paints="ground")
                found[0].start_search()
                return

    def _refresh(self) -> None:
        choices = self._state.choices
        if not (tool := self._tools.get(choices.tool)):
            return
        for group, switch in sorted(self._switches, key=lambda each: tool in each[0].tools):
            switch.setVisible(tool in group.tools)
            switch.show_value(tool.name)
        # The swatches keep their places from one painting tool to the next.
        paints = "palette" in tool.sections
        self._show_sections(("grid", "size", "palette", "carve") if paints else tool.sections)
        for name, widget in self._sections.items():
            # Ground fills right up to whatever stops it, and not by blocks.
            idle = (name, tool.name, choices.paints) == ("grid", "fill", "ground")
            widget.setEnabled(name in tool.sections and not idle)
        self.level.setSuffix(f"  ({height_text(choices.level, self._rules)})")
        name, meaning = "", _(tool.hint)
        if paints:
            meaning = self._paint_meaning()
        elif "wall" in tool.sections or "opening" in tool.sections:
            kind = choices.wall if "wall" in tool.sections else choices.opening
            name, meaning = name_of("wall", kind), f"{wall_rule(kind)}\n\n{meaning}"
        elif any(each in (*_FILLING, "selected") for each in tool.sections):
            meaning = ""
        for words, text in ((self.chosen, name), (self.meaning, meaning)):
            words.setText(text)
            words.setVisible(bool(text))

    def _paint_meaning(self) -> str:
        choices, summary = self._state.choices, partial(rule_text.summary, self._rules, self._options)
        if choices.paints == "rule":
            return summary(*choices.rule)
        if choices.ground_rule == "unchanged":
            return _("The squares keep their rules.")
        surface = (
            choices.ground_rule if isinstance(choices.ground_rule, Surface) else usual_rule(choices.ground)
        )
        return f"{name_of('surface', surface.slug)} · {summary('surface', surface)}"
