"""Everything that can change a map, by name, and a way to do each at random in the real window.

There is an entry for every type of action, every intent of a seat, every kind of shape, and each other job of
the desk. The long runs of the kill test and of the random-use test fail if one of them was never done.
"""

import contextlib
from collections import Counter
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from masume.core.editing.floors import arrange
from masume.core.editing.furnish import ROOM_KINDS
from masume.core.game.action import Player
from masume.core.game.action_types import ACTION_TYPES, action_name
from masume.core.game.map_actions import FitGrid, ResizeMap
from masume.core.game.turn_actions import EndTurn, JoinFight
from masume.core.model.features import PROPS
from masume.core.model.floors import floor_numbers
from masume.core.model.map import in_order
from masume.core.model.shapes import SHAPE_KINDS
from masume.core.table.protocol import ChangingIntent
from masume.gui.draw.path_kinds import PATH_KINDS
from masume.gui.map_edits import edit_whole_map
from support.random_actions import (
    LEAD_UPS,
    NothingToPickError,
    Picker,
    action_of_type,
    is_small,
    random_action,
)
from support.random_seat import RandomSeat
from support.rare_moments import STAGINGS

ACTIONS = {f"action:{action_name(each)}": each for each in ACTION_TYPES}
INTENTS = {f"seat:{each.model_fields['type'].default}": each for each in get_args(ChangingIntent)}
SHAPES = [f"shape:{kind}" for kind in SHAPE_KINDS]
TOOLS = ["tool:prop", "tool:scatter", "tool:door", "tool:roof", "tool:floor-opening"]
FLOOR_JOBS = ["floor:add", "floor:copy", "floor:raise", "floor:lower", "floor:remove"]
DRAWING = [*SHAPES, *TOOLS, *FLOOR_JOBS, "desk:furnish", "desk:move-prop"]
EVERYTHING = [*ACTIONS, *INTENTS, *DRAWING, "desk:encounter"]
_MOST_FLOORS = 4


class Repertoire:
    """A repertoire works on the map in front. `done` counts what was accepted, or has changed the map."""

    def __init__(self, gm, chance, on_done=lambda name: None):
        self.gm, self.chance, self.workspace = gm, chance, gm.workspace
        self.done, self._on_done = Counter(), on_done
        self._seats = {}

    def _note(self, name):
        self.done[name] += 1
        self._on_done(name)

    def one_of(self, names):
        """Does one of these, or else something that may make one possible. A map seldom allows them all."""
        names = self.chance.sample(sorted(names), len(names))
        dear = [name for name in names if name not in ACTIONS]
        if dear and self.chance.random() < max(0.2, len(dear) / len(names)) and self.do(dear[0]):
            return
        if any(self.do(name) for name in names if name in ACTIONS):
            return
        wanted = ACTIONS.get(names[0]) if names else None
        if wanted in STAGINGS and self.chance.random() < 0.7:
            with contextlib.suppress(NothingToPickError):
                for action in STAGINGS[wanted](lambda: Picker(self.workspace.referee, self.chance)):
                    self._submit(action)
            any(self._submit_type(wanted) for _attempt in range(8))
        elif wanted in LEAD_UPS and self.chance.random() < 0.7:
            for action_type in [*LEAD_UPS[wanted], wanted]:
                self._submit_type(action_type)
        else:
            self.play()

    def do(self, name):
        """Tries one thing, and says whether it was done."""
        if name in ACTIONS:
            return self._submit_type(ACTIONS[name])
        if name in INTENTS:
            return self._ask(name)
        self.workspace.document.cancel_gesture()
        group, job = name.split(":")
        mode = self.gm.window.mode.name
        self.gm.window.commands["play" if job == "encounter" else "draw"].trigger()
        jobs = {"shape": self._draw_shape, "tool": self._use_tool, "floor": self._arrange_floors}
        worked = jobs[group](job) if group in jobs else getattr(self, f"_{job.replace('-', '_')}")()
        self.gm.window.commands[mode].trigger()
        if worked:
            self._note(name)
        return worked

    # Play.

    def play(self):
        """Submits an action of any type, weighted so that a fight gets somewhere."""
        map_ = self.gm.map
        if map_.tokens and not map_.fight and self.chance.random() < 0.2:
            self._submit(JoinFight(tokens=tuple(map_.tokens)))
            self._submit(EndTurn())
        elif map_.tokens:
            self._submit(random_action(ACTION_TYPES, self.workspace.referee, self.chance))

    def _submit_type(self, action_type):
        action = action_of_type(action_type, self.workspace.referee, self.chance)
        return bool(action) and self._submit(action)

    def _submit(self, action):
        if isinstance(action, ResizeMap | FitGrid) and not is_small(self.gm.map):
            return False
        self.workspace.document.cancel_gesture()
        if accepted := bool(self.workspace.submit(action)):
            self._note(f"action:{action.do}")
        return accepted

    def _ask(self, name):
        """Has a player send an intent of this type. Only one that becomes a player's action counts."""
        game, actors = self.workspace.tab.game, []
        seat = self._seats.setdefault(game, RandomSeat(game, self.chance))
        game.listeners.append(listener := lambda actor, _action: actors.append(actor))
        with contextlib.suppress(NothingToPickError):
            seat.ask(INTENTS[name])
        game.listeners.remove(listener)
        if accepted := any(isinstance(actor, Player) for actor in actors):
            self._note(name)
        return accepted

    def _encounter(self):
        self.workspace.use_tool("encounter")
        QApplication.processEvents()
        (tool,) = (each for each in self.gm.window.mode.tools if each.name == "encounter")
        panel, before = tool.panel.content, set(self.gm.map.tokens)
        if sum(panel.counts.values()) < 2 and (rows := panel.entries.found.rows):
            panel.entries.scrollTo(index := panel.entries.found.index(self.chance.randrange(len(rows))))
            at = panel.entries.visualRect(index).center()
            QTest.mouseClick(panel.entries.viewport(), Qt.MouseButton.LeftButton, pos=at)
        self.gm.drag(*self._outline()[:3])
        self.workspace.use_tool("select")
        return bool(set(self.gm.map.tokens) - before)

    # Drawing.

    @property
    def _draw_state(self):
        return self.gm.window.mode.tools[0].state

    def _outline(self):
        """Returns the corners of a rectangle on the map, clockwise."""
        map_, (width, height) = self.gm.map, (self.chance.randint(3, 5), self.chance.randint(3, 4))
        x, y = (self.chance.randint(0, max(0, spare)) for spare in (map_.width - width, map_.height - height))
        return [(x, y), (x + width - 0.1, y), (x + width - 0.1, y + height - 0.1), (x, y + height - 0.1)]

    def _drag_with(self, tool, spots):
        before = self.workspace.document.history_state
        self.workspace.use_tool(tool)
        self.gm.drag(*spots)
        return self.workspace.document.history_state is not before

    def _draw_shape(self, kind):
        if kind == "room":
            return self._drag_with("room", self._outline()[:3])
        self._draw_state.next_path.choose(path=self.chance.choice([e for e in PATH_KINDS if e.kind == kind]))
        return self._drag_with("path", self._outline()[:3])

    def _use_tool(self, tool):
        state = self._draw_state
        (state.next_scatter if tool == "scatter" else state.next_prop).choose(
            sources=[self.chance.choice(PROPS)]
        )
        if tool == "floor-opening":
            self._show_any_floor()
        return self._drag_with(tool, self._outline()[: 2 if tool == "door" else 3])

    def _furnish(self):
        (left, top), _right_top, (right, bottom), _left_bottom = corners = self._outline()
        self._drag_with("room", corners[:3])
        self._draw_state.choose(room_kind=self.chance.choice(list(ROOM_KINDS)))
        return self._drag_with("furnish", [((left + right) / 2, (top + bottom) / 2)])

    def _move_prop(self):
        if props := [each for each in in_order(self.workspace.floor_map.features) if each.kind == "prop"]:
            return self._drag_with("edit", [self.chance.choice(props).pose.centre, self._outline()[2]])
        return False

    def _show_any_floor(self):
        self.workspace.show_floor(self.chance.choice(floor_numbers(self.gm.map)))

    def _arrange_floors(self, job):
        workspace, before = self.workspace, self.workspace.document.history_state
        if job in ("add", "copy") and len(self.gm.map.floors) >= _MOST_FLOORS:
            return False
        self._show_any_floor()
        if job != "remove":
            self.gm.window.commands[f"floor-{job}"].trigger()
        elif self.gm.map.floors:  # The command's question would wait for ever.
            edit_whole_map(workspace, "Remove", partial(arrange.remove_floor, number=workspace.floor))
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            self.gm.accept()
            if QApplication.activeModalWidget() is dialog:
                dialog.reject()
        return workspace.document.history_state is not before
