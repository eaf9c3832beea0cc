"""Paints the board's turn order, public rolls and notices. Sizes are in heights of a letter."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from masume.core.i18n import _
from masume.core.model.map import Map, in_order
from masume.core.model.message import LogEntry
from masume.core.model.tokens import LastSeen, Token
from masume.core.play.initiative_slots import group_name, members
from masume.core.play.log_folding import upward
from masume.core.play.wording import death_saves, health_text, round_title
from masume.core.rules.loading import rules_of
from masume.core.rules.narrator import Narrator
from masume.core.rules.status import Status, is_beaten
from masume.gui.player_view.framing import ScreenMetrics, active_tokens
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.kept_pictures import KeptPictures
from masume.gui.render.sprites import Face, health_colour
from masume.gui.render.tokens import condition_icon, face_of, paint_face

ORDER_HEIGHT = 2.9
_LINES = 34
"""Letters in the screen's shorter side. On a 40-inch TV a capital is then a centimetre tall."""
_WIDEST_NAME, _BADGE, _MOST_BADGES = 7.5, 1.15, 3
_PANEL, _CHIP, _QUIET = QColor("#121418"), QColor("#2A2E35"), QColor("#C3C8CF")
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_CENTRE = Qt.AlignmentFlag.AlignCenter


class TurnEntry(NamedTuple):
    """This is one entry of the turn order, as the players read it."""

    face: Face
    name: str
    hp: str
    health: float | None
    active: bool
    badges: tuple[str, ...] = ()


class _Card(NamedTuple):
    total: str
    line: str
    dice: str
    lead: float
    """The width of the total's tile."""
    width: float


def letter_height(metrics: ScreenMetrics, percent: int) -> float:
    return max(9, min(metrics.width, metrics.height) / _LINES * percent / 100)


def turns_of(copy: Map) -> list[TurnEntry]:
    """Returns the turn order. A group that shares a turn is one entry, with a count and no hit points."""
    turns, rules = [], rules_of(copy)
    for slot in copy.fight.order if copy.fight else ():
        # In some rule sets an enemy goes down without dying, and a row of those would crowd out the party.
        standing = [token for token in members(copy, slot) if not is_beaten(Status(token, rules))]
        standing += map(_stand_in, slot.out_of_sight)
        if not standing:
            continue
        token, active = standing[0], bool(copy.fight and slot.id == copy.fight.active)
        waiting = ("mdi6.timer-sand",) if slot.delayed else ()
        if len(standing) > 1:
            name, count = group_name(standing), f"×{len(standing)}"
            turns.append(
                TurnEntry(face_of(copy, token.as_new(), plain=True), name, count, None, active, waiting)
            )
            continue
        health, badges = token.health, (*waiting, *face_of(copy, token).badges)[:_MOST_BADGES]
        exact = health.hp is not None and (token.side == "party" or copy.options.enemy_hp == "exact")
        hp = f"{health_text(health)} {death_saves(health)}".strip()
        face = face_of(copy, token, plain=True)
        turns.append(TurnEntry(face, token.label, hp if exact else "", health.fraction, active, badges))
    return turns


def _stand_in(seen: LastSeen) -> Token:
    """Returns a token for the entry of a creature that is out of sight, with a closed eye for a face."""
    return Token("", (0, 0), seen.name, side=seen.side, number=seen.number, icon="mdi6.eye-off-outline")


def fitting(widths: Sequence[float], active: int, room: float, more: float) -> list[int]:
    """Returns the entries that fit: all, or the active one and those after it, with `more` to spare."""
    if sum(widths) <= room:
        return list(range(len(widths)))
    shown: list[int] = []
    for index in (*range(active, len(widths)), *range(active)):
        if (room := room - widths[index]) < more and shown:
            break
        shown.append(index)
    return shown


def _width(text: str, size: float, bold: bool = True) -> float:
    return marks.text_width(text, size, bold) + 1


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: float,
    ink: QColor,
    align: Qt.AlignmentFlag = _LEFT,
    bold: bool = True,
) -> None:
    painter.setFont(face := marks.font(size, bold))
    painter.setPen(ink)
    line = QFontMetricsF(face).elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideMiddle, box.width() + 1
    )
    painter.drawText(box, int(align) | int(Qt.TextFlag.TextDontClip), line)


def _plate(painter: QPainter, box: QRectF, radius: float, fill: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, radius, radius)


def paint_order(
    painter: QPainter,
    copy: Map,
    turns: Sequence[TurnEntry],
    metrics: ScreenMetrics,
    em: float,
    pictures: KeptPictures,
) -> None:
    if not (copy.fight and turns):
        return
    height, gap = em * ORDER_HEIGHT, em * 0.25
    painter.fillRect(QRectF(0, 0, metrics.width, height), marks.faded(_PANEL, 0.94))
    title = round_title(copy.fight, rules_of(copy))
    left = _width(title, em) + em * 1.2
    _write(painter, QRectF(0, 0, left, height), title, em, marks.AMBER, _CENTRE)
    widths = [_entry_width(turn, em, 2 * _WIDEST_NAME) for turn in turns]
    if sum(widths) + gap * len(widths) > metrics.width - left:
        widths = [_entry_width(turn, em, _WIDEST_NAME) for turn in turns]
    active = next((index for index, turn in enumerate(turns) if turn.active), 0)
    shown = fitting([width + gap for width in widths], active, metrics.width - left, em * 2.4)
    for index in shown:
        box = QRectF(left, gap * 0.8, widths[index], height - gap * 1.6)
        pictures.paint(painter, box, _paint_turn, turns[index], em, metrics.density)
        left += widths[index] + gap
    if len(shown) < len(turns):
        _write(painter, QRectF(left, 0, em * 2.4, height), f"+{len(turns) - len(shown)}", em, _QUIET, _CENTRE)
    _paint_conditions(painter, copy, metrics, em)


def _entry_width(turn: TurnEntry, em: float, widest_name: float) -> float:
    words = max(min(_width(turn.name, em), em * widest_name), _width(turn.hp, em * 0.8) + em * 1.6)
    return em * (2.9 + _BADGE * len(turn.badges)) + words


def _paint_turn(painter: QPainter, box: QRectF, turn: TurnEntry, em: float, density: float) -> None:
    _plate(painter, box, em * 0.4, marks.AMBER if turn.active else _CHIP)
    paint_face(
        painter,
        turn.face,
        QRectF(box.left() + em * 0.35, box.center().y() - em * 0.85, em * 1.7, em * 1.7),
        density,
    )
    words, ink = box.adjusted(em * 2.45, 0, -em * 0.45, 0), marks.DARK if turn.active else marks.WHITE
    for badge in reversed(turn.badges):
        paint_glyph(painter, badge, QRectF(words.right() - em * 0.9, box.center().y() - em / 2, em, em), ink)
        words.setRight(words.right() - em * _BADGE)
    if not turn.hp and turn.health is None:
        _write(painter, words, turn.name, em, ink)
        return
    _write(painter, words.adjusted(0, em * 0.1, 0, -em * 1.05), turn.name, em, ink)
    below = words.adjusted(0, em * 1.35, 0, -em * 0.15)
    _write(painter, below, turn.hp, em * 0.8, ink if turn.active else _QUIET)
    if turn.health is not None:
        start = _width(turn.hp, em * 0.8) + em * 0.3 if turn.hp else 0
        bar = QRectF(below.left() + start, below.center().y() - em * 0.2, below.width() - start, em * 0.4)
        _plate(painter, bar, em * 0.2, _PANEL)
        bar.adjust(em * 0.06, em * 0.06, -em * 0.06, -em * 0.06)
        bar.setWidth(bar.width() * turn.health)
        _plate(painter, bar, em * 0.14, health_colour(turn.health))


def _paint_conditions(painter: QPainter, copy: Map, metrics: ScreenMetrics, em: float) -> None:
    """Paints the conditions of whoever has the turn by name, which also teaches the table the badges."""
    acting, left = active_tokens(copy), em * 0.4
    names = dict.fromkeys(each.name for each in acting[0].conditions) if len(acting) == 1 else {}
    for name in names:
        text = rules_of(copy).term(name)
        box = QRectF(
            left, em * (ORDER_HEIGHT + 0.3), min(_width(text, em * 0.9), em * 12) + em * 2.2, em * 1.6
        )
        if box.right() > metrics.width:
            return
        _plate(painter, box, em * 0.8, marks.CREAM)
        icon = QRectF(left + em * 0.4, box.top() + em * 0.28, em * 1.05, em * 1.05)
        paint_glyph(painter, condition_icon(copy, name), icon, marks.DARK)
        _write(painter, box.adjusted(em * 1.65, 0, -em * 0.55, 0), text, em * 0.9, marks.DARK)
        left = box.right() + em * 0.25


def paint_rolls(
    painter: QPainter, copy: Map, rolls: Sequence[LogEntry], camera: Camera, em: float, pictures: KeptPictures
) -> None:
    """Paints the rolls with the latest lowest, in whichever bottom corner has fewer tokens."""
    if not rolls:
        return
    narrator, gap, height = Narrator(copy, for_players=True), em * 0.3, em * 2.7
    cards = [_card(narrator, roll, em) for roll in reversed(rolls)]
    width = min(max(card.width for card in cards), camera.width - 2 * gap, em * 36)
    stack = len(cards) * (height + gap)
    footprints = [camera.rect(token.footprint) for token in copy.tokens.values()]
    corner = min(
        (QRectF(left, camera.height - stack, width, stack) for left in (gap, camera.width - gap - width)),
        key=lambda box: sum(map(box.intersects, footprints)),
    )
    for age, card in enumerate(cards):
        box = QRectF(corner.left(), corner.bottom() - (age + 1) * (height + gap), width, height)
        pictures.paint(painter, box, _paint_roll, card, not age, em)


def _paint_roll(painter: QPainter, box: QRectF, card: _Card, is_latest: bool, em: float) -> None:
    _plate(painter, box, em * 0.4, marks.faded(_PANEL, 0.92))
    if card.total:
        tile = QRectF(box.left(), box.top(), card.lead, box.height())
        _plate(painter, tile, em * 0.4, marks.AMBER if is_latest else _CHIP)
        _write(painter, tile, card.total, em * 1.7, marks.DARK if is_latest else marks.WHITE, _CENTRE)
    text = box.adjusted(card.lead + em * 0.6, em * 0.15, -em * 0.6, -em * 0.15)
    _write(painter, text.adjusted(0, 0, 0, -em * 1.1) if card.dice else text, card.line, em, marks.WHITE)
    _write(painter, text.adjusted(0, em * 1.3, 0, 0), card.dice, em * 0.85, _QUIET, bold=False)


def _card(narrator: Narrator, roll: LogEntry, em: float) -> _Card:
    line = narrator.say(roll.message)
    line = _("{line} (reversed)").format(line=line) if roll.reversed else line
    dice = " · ".join(filter(None, (narrator.say(detail).strip() for detail in roll.details)))
    total = "" if roll.total is None else str(roll.total)
    dice = "" if dice == total else dice
    lead = max(em * 2.6, _width(total, em * 1.7) + em * 0.8) if total else 0
    words = max(_width(line, em), _width(dice, em * 0.85, bold=False))
    return _Card(total, line, dice, lead, lead + words + em * 1.2)


def paint_notice(painter: QPainter, text: str, metrics: ScreenMetrics, em: float) -> None:
    size = min(em * 0.8, em * metrics.width / (_width(text, em) + em * 2))
    marks.pill(painter, QPointF(metrics.width / 2, metrics.height - em * 1.4), text, size, _CHIP, marks.WHITE)


_SHOWN_MS, _MOST = 20_000, 3


class RecentRolls(QObject):
    """This object picks the latest public rolls, for a while. The players' copy numbers them from 1."""

    faded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: list[LogEntry] = []
        self._stale = self._last = 0
        self.timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self.timer.timeout.connect(self._fade)

    def begin(self, copy: Map) -> None:
        """Turns to another map, and leaves out what was rolled before the board showed it."""
        self.timer.stop()
        self.shown = []
        self._stale = self._last = max(map(int, copy.log), default=0)

    def follow(self, copy: Map) -> None:
        if (last := max(map(int, copy.log), default=0)) > self._last:
            self.timer.start()
        self._stale, self._last = min(self._stale, last), last
        fresh = [roll for roll in in_order(copy.log) if int(roll.id) > self._stale]
        self.shown = list(upward(fresh, len(fresh)))[:_MOST][::-1]

    def hold(self, held: bool) -> None:
        if held:
            self.timer.stop()
        elif self.shown:
            self.timer.start()

    def _fade(self) -> None:
        self.shown, self._stale = [], self._last
        self.faded.emit()
