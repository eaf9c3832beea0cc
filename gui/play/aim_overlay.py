"""Paints an aim on the GM's map: the range, who would be caught, and each one's cover and chances."""

import math
from collections import Counter
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from masume.core.i18n import _
from masume.core.model.fight import Area
from masume.core.model.grid import Rect
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.placement.areas import covered
from masume.core.placement.distance import diagonal_for, level_distance
from masume.core.play.approach import leading_attack
from masume.core.play.attack_ruling import Ruling
from masume.core.play.rolls import hit_chance
from masume.core.play.spared_allies import spared_allies
from masume.core.play.targeting import targets_in
from masume.core.play.use_rulings import first_ruling, use_warnings
from masume.core.play.wording import percentage, roll_text
from masume.core.rules.ability_text import ability_name
from masume.core.rules.referee import Referee, diagonal_of
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.cards import paint_note
from masume.gui.play.controller import PlayController
from masume.gui.play.moving import route_warnings
from masume.gui.render import marks, overlays
from masume.gui.render.borders import Border
from masume.gui.render.camera import Camera

NoteLine = tuple[str, str]
"""A line of a note is its text and the name of its colour."""
_LONGEST_RANGE_DRAWN = 60
_MOST_RULED = 12
"""The chances of only so many are worked out as the pointer moves."""


def paint_aim_under(
    controller: PlayController, aiming: AbilityAim, painter: QPainter, camera: Camera
) -> None:
    """Outlines the squares in range, on level ground, and fills the area."""
    preview, reach = controller.preview, aiming.aim.teleport or aiming.aim.range
    user = preview.viewer
    if user and user.floor == controller.floor and reach and reach <= _LONGEST_RANGE_DRAWN:
        shape = preview.kept(
            ("range", user.footprint, reach), lambda: _in_range(preview.referee, user, reach)
        )
        shape.fill(painter, camera, marks.faded(marks.CREAM, 0.08))
        shape.stroke(painter, camera, marks.CREAM, 1.6, dashed=True)
    if area := aiming.area():
        map_index = controller.workspace.floor_referee.map_index
        shape = preview.kept(
            ("aimed", repr(area), map_index.floor), lambda: overlays.shown_squares(map_index, area)
        )
        overlays.paint_area(painter, camera, replace(area, name=""), shape)


def _in_range(referee: Referee, user: Token, reach: float) -> Border:
    diagonal = diagonal_for(reach, diagonal_of(referee.map))
    near = user.footprint.grown(math.ceil(reach)).clip(referee.map.bounds)
    return Border(
        at for at in near.squares() if level_distance(user.footprint, Rect(*at, 1, 1), diagonal) <= reach
    )


def paint_aim(controller: PlayController, aiming: AbilityAim, painter: QPainter, camera: Camera) -> None:
    """Rings those who are picked or caught, and explains the aim in a note that keeps clear of them."""
    preview, tokens = controller.preview, controller.map.tokens
    key = aiming.number, aiming.level, preview.focus.waypoints
    ringed = [tokens[token_id] for token_id in dict.fromkeys(aiming.picked)]
    lines: list[NoteLine] = []
    beside = QRectF()
    if area := aiming.area():
        ringed, lines, bounds = preview.kept(
            ("caught", key, repr(area)), lambda: _area_note(controller, aiming, area)
        )
        beside = camera.rect(bounds)
    elif target := preview.target:
        lines = preview.kept(("target", key, target.id), lambda: target_lines(controller, aiming, target))
        beside = camera.rect(target.footprint)
    for token in ringed:
        box, ring = camera.rect(token.footprint), QPainterPath()
        ring.addEllipse(box)
        if token not in controller.tokens_in_view:
            overlays.paint_ghost(painter, camera, preview, token, overlays.AREA)
        marks.cased(painter, ring, overlays.AREA, 2.5)
        if (picks := aiming.picked.count(token.id)) > 1:
            marks.pill(painter, box.topRight() + QPointF(-2, 2), f"×{picks}", 12, overlays.AREA)
    if lines:
        avoid = [
            (camera.rect(token.footprint), 50 if token in ringed else 1.0)
            for token in controller.tokens_in_view
        ]
        paint_note(painter, lines, beside, QRectF(0, 0, camera.width, camera.height), avoid)


def _heading(controller: PlayController, aiming: AbilityAim) -> str:
    name = ability_name(aiming.ability, controller.rules)
    return _("{ability}, level {level}").format(ability=name, level=aiming.level) if aiming.level else name


def _chance(referee: Referee, ruling: Ruling | None) -> str:
    chance = hit_chance(referee, ruling.spec) if ruling and ruling.odds.allowed else None
    if ruling is None or chance is None:
        return ""
    text = _("{chance} to hit") if ruling.spec.attack else _("{chance} to save")
    return text.format(chance=percentage(chance))


def _area_note(
    controller: PlayController, aiming: AbilityAim, area: Area
) -> tuple[list[Token], list[NoteLine], Rect]:
    """Returns who is caught, the lines that say so, and the rectangle that the area lies in."""
    referee, user, ability = controller.referee, aiming.user, aiming.ability
    assert user
    caught = targets_in(referee, user, ability, area)
    covers = {token.id: sight.cover for token, sight in referee.caught(area)}
    heading = _("{length}; caught: {count}").format(length=_heading(controller, aiming), count=len(caught))
    warnings = use_warnings(referee, user, ability, level=aiming.level, area=area)
    lines = [(heading, "text"), *((controller.workspace.say(each), "enemy") for each in warnings)]
    spared = spared_allies(referee, user, ability, aiming.level, caught)
    alike: Counter[NoteLine] = Counter()
    # Friends come first and in colour, since catching one is what the GM most needs to notice.
    for token in sorted(caught, key=user.is_hostile_to)[:_MOST_RULED]:
        if token.id in spared:
            alike[f"{token.label} · {controller.workspace.say(spared[token.id])}", "secondary"] += 1
            continue
        cover, is_foe = covers.get(token.id, "none"), user.is_hostile_to(token)
        ruling = first_ruling(referee, user, ability, token, aiming.level, area)
        name = (token.name if is_foe else "") or token.label
        facts = [name, "" if cover == "none" else name_of("cover", cover), _chance(referee, ruling)]
        alike[" · ".join(filter(None, facts)), "secondary" if is_foe else "accent_text"] += 1
    lines += [(f"{count} × {text}" if count > 1 else text, tone) for (text, tone), count in alike.items()]
    if len(caught) > _MOST_RULED:
        lines.append(("…", "secondary"))
    squares = covered(referee.map_index, area).squares()
    return caught, lines, Rect.around(squares) if squares else user.footprint


def target_lines(controller: PlayController, aiming: AbilityAim, target: Token) -> list[NoteLine]:
    """Returns the note for the token that is pointed at."""
    referee, say, user = controller.referee, controller.workspace.say, controller.preview.viewer
    assert user
    distance = referee.rules.length(referee.apart(user, target))
    lines = [(f"{_heading(controller, aiming)} → {target.label} · {distance}", "text")]
    warnings = use_warnings(referee, user, aiming.ability, [target], aiming.level)
    if ruling := first_ruling(
        referee, user, leading_attack(referee, user, aiming.ability, target), target, aiming.level
    ):
        odds = " · ".join(filter(None, [roll_text(ruling.spec, referee.rules), _chance(referee, ruling)]))
        lines.append((odds, "accent_text"))
        lines += [
            (say(factor.reason), "secondary") for factor in ruling.odds.factors if factor.gives != "bar"
        ]
        warnings += [factor.reason for factor in ruling.odds.factors if factor.gives == "bar"]
    problems = [*map(say, warnings), *route_warnings(controller)]
    return [*lines, *((text, "enemy") for text in dict.fromkeys(problems))]
