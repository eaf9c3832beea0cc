"""Shows how hard a group is for the party, whose levels the GM may type over."""

import re
import unicodedata

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from masume.core.encounters.difficulty import Difficulty, difficulty_of, has_levels, heroes_among, party_of
from masume.core.i18n import _
from masume.core.model.tokens import Token
from masume.gui import theme
from masume.gui.render import marks
from masume.gui.widgets import column, configured, label, mark_wrong, restyle, row, tip
from masume.gui.workspace import Workspace

_GRADE_COLOURS = {"low": "good", "moderate": "accent", "high": "enemy", "beyond": "enemy", None: "secondary"}
_LEVELS = re.compile(r"(?:[1-9][0-9]?(?:[\s,、]+|$))*")


class BudgetMeter(QWidget):
    """This bar has an equal part for each budget, and is filled as far as the group's XP goes."""

    def __init__(self) -> None:
        super().__init__()
        self.difficulty = Difficulty("")
        self.setFixedHeight(25)

    def paintEvent(self, event: QPaintEvent) -> None:
        xp, budgets, width = self.difficulty.xp, self.difficulty.budgets, (self.width() + 3) / 3
        names = _("Low {xp:,}"), _("Moderate {xp:,}"), _("High {xp:,}")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(marks.font(11, bold=False))
            for index, (start, end, name) in enumerate(zip((0, *budgets), budgets, names, strict=False)):
                bar = QRectF(index * width, 0, width - 3, 7)
                share = min(1, max(0, xp - start) / max(1, end - start))
                painter.setPen(Qt.PenStyle.NoPen)
                for colour, part in (("hover", 1), (_GRADE_COLOURS[self.difficulty.grade], share)):
                    painter.setBrush(theme.colour(colour))
                    painter.drawRoundedRect(QRectF(bar.x(), 0, bar.width() * part, bar.height()), 3, 3)
                painter.setPen(theme.colour("secondary"))
                painter.drawText(bar.adjusted(0, 9, 0, 18), Qt.AlignmentFlag.AlignRight, name.format(xp=end))


class DifficultyView(QWidget):
    """This view follows the party on the map. On a map without one, it keeps the last that it knew."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._foes: list[Token] = []
        self._party: list[tuple[str, int | None]] = []
        self.summary = configured(label(wrap=True), styleSheet="font-weight: 600")
        self.cautions, self._meter = label(role="warning", wrap=True), BudgetMeter()
        self.levels = configured(
            QLineEdit(placeholderText="3, 3, 4, 4"),
            accessibleName=_("Party's levels"),
            toolTip=tip(_("One level for each hero. Typing here changes no sheet.")),
        )
        self._levels_row = QWidget()
        self._levels_row.setLayout(row(label(_("Party's levels"), "secondary"), self.levels))
        self.setLayout(column(self.summary, self._meter, self.cautions, self._levels_row, spacing=4))
        self.levels.textEdited.connect(self._refresh)
        workspace.changed.connect(self._follow_party)
        workspace.switched.connect(self._follow_party)

    def weigh(self, foes: list[Token]) -> None:
        self._foes = foes
        self._follow_party()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_party()

    def _heroes(self) -> list[Token]:
        """Returns the party on this map, or else the campaign's, or else that on another open map."""
        workspace = self._workspace
        maps = (tab.document.map for tab in workspace.tabs if tab.document.map.rules == workspace.map.rules)
        elsewhere = filter(None, map(party_of, maps))
        return party_of(workspace.map) or heroes_among(workspace.campaign_party()) or next(elsewhere, [])

    def _follow_party(self) -> None:
        if not self.isVisible():
            return
        # Each map lists the same heroes in its own order, and that must not wipe out typed levels.
        heroes = sorted(self._heroes(), key=lambda hero: hero.label)
        party = [(hero.label, hero.stats.get("level")) for hero in heroes]
        if party and party != self._party:
            self._party = party
            self.levels.setText(", ".join(str(level) for _name, level in party if level))
        self._refresh()

    def _refresh(self) -> None:
        rules, typed = (
            self._workspace.referee.rules,
            unicodedata.normalize("NFKC", self.levels.text()).strip(),
        )
        is_wrong = not _LEVELS.fullmatch(typed)
        if is_wrong != bool(self.levels.property("wrong")):
            mark_wrong(self.levels, is_wrong)
        levels = (
            [] if is_wrong or not has_levels(rules) else [int(each) for each in re.findall(r"\d+", typed)]
        )
        heroes = len(levels) if self.levels.isModified() else len(self._party)
        difficulty = difficulty_of(self._foes, levels, heroes, rules)
        cautions = list(difficulty.cautions)
        unknown = [name for name, level in self._party if not level]
        if levels and unknown and not self.levels.isModified():
            cautions.append(_("Level not known: {names}").format(names=_(", ").join(unknown)))
        self.summary.setText(difficulty.summary)
        self.cautions.setText("\n".join(cautions))
        restyle(self.cautions, "role", "warning" if levels or not has_levels(rules) else "secondary")
        self.cautions.setVisible(bool(cautions))
        self._levels_row.setVisible(has_levels(rules))
        self._meter.difficulty = difficulty
        self._meter.setVisible(bool(difficulty.budgets))
        self._meter.update()
