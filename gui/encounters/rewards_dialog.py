"""Defines the dialog that gives the party its experience and its loot."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QScrollArea, QWidget

from masume.core.encounters.difficulty import party_of
from masume.core.encounters.rewards import (
    EXPERIENCE,
    coin_shares,
    drop_table,
    even_share,
    has_gold,
    is_earned,
    stacked,
    unrewarded_foes,
)
from masume.core.errors import Refusal
from masume.core.game.encounter_actions import MAX_REWARD, GiveRewards, RewardShare
from masume.core.i18n import N_, _
from masume.core.model.foes import Foe
from masume.core.model.sheet import Belonging
from masume.core.model.tokens import Token
from masume.core.spelling import shortened
from masume.gui import widgets
from masume.gui.edit_dialog import EditDialog, submit_or_refuse
from masume.gui.tokens.fields import NumberField, TextField
from masume.gui.widgets import button, choice, column, configured, label, literal, row
from masume.gui.workspace import Workspace

_LONGEST_NAME = 28
_FIELD_WIDTH = 76


def _amount_field(title: str, value: int | None = None) -> NumberField:
    field = NumberField(title, value, 0, MAX_REWARD)
    field.setFixedWidth(_FIELD_WIDTH)
    return field


def _scrolling(*children: widgets.Child) -> QScrollArea:
    area, holder = QScrollArea(widgetResizable=True), QWidget()
    holder.setLayout(column(*children, None, spacing=4))
    area.setWidget(holder)
    return area


def _foe_text(foe: Foe) -> str:
    parts = [shortened(foe.name, _LONGEST_NAME)]
    if foe.xp is not None:
        parts.append(_("{xp:,} XP").format(xp=foe.xp))
    if not is_earned(foe):
        parts.append(_("unseen") if foe.beaten else _("not beaten"))
    return " · ".join(parts)


class HeroRow:
    """This row says whether a hero takes a share, and how large that is."""

    def __init__(self, hero: Token) -> None:
        self.hero = hero
        self.shares = configured(QCheckBox(literal(shortened(hero.label, _LONGEST_NAME))), checked=True)
        self.experience = _amount_field(_("Experience for {name}").format(name=hero.label))
        self.gold = _amount_field(_("Gold for {name}").format(name=hero.label))


class LootRow(QWidget):
    """This row edits one item of the loot, and says who takes it."""

    def __init__(self, item: Belonging, heroes: list[Token]) -> None:
        super().__init__()
        self._item = item
        self.name, self.count = TextField(_("Item"), item.name), NumberField(_("Count"), item.count)
        self.name.setPlaceholderText(_("Item"))
        self.count.setFixedWidth(48)
        takers = [*((hero.id, shortened(hero.label, 16)) for hero in heroes), (None, _("Nobody"))]
        self.taker = configured(choice(takers, takers[0][0]), accessibleName=_("Who takes it"))
        self.setLayout(row(self.name, label("×", "secondary"), self.count, self.taker, spacing=4))

    def item(self) -> Belonging:
        count = self.count.whole()
        return replace(self._item, name=self.name.text().strip(), count=1 if count is None else count)


class RewardsDialog(EditDialog):
    """Ticking a foe fills in the totals, and a total fills in the shares. Each can then be typed over."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, workspace.referee.rules.shared(N_("Experience and loot")))
        self._workspace, self._has_gold = workspace, has_gold(workspace.referee.rules)
        foes = unrewarded_foes(workspace.referee)
        self.foes = [
            (foe, configured(QCheckBox(literal(_foe_text(foe))), checked=is_earned(foe))) for foe in foes
        ]
        self.heroes = [HeroRow(hero) for hero in party_of(workspace.map)]
        self.experience, self.gold = _amount_field(_("Experience in all")), _amount_field(_("Gold in all"))
        self.loot: list[LootRow] = []
        self._carried: dict[str, list[LootRow]] = {}
        self._loot_rows = column(spacing=4)
        for foe, _ticked in self.foes:
            self._carried[foe.id] = [self._add_loot(item) for item in stacked((), foe.items)]
        self._lay_out()
        for _foe, ticked in self.foes:
            ticked.toggled.connect(self._follow_foes)
        for hero in self.heroes:
            hero.shares.toggled.connect(self._share_out)
        self.experience.textChanged.connect(self._share_experience)
        self.gold.textChanged.connect(self._share_gold)
        self._follow_foes()
        self.experience.setFocus()
        self.experience.selectAll()

    def _lay_out(self) -> None:
        ticks: list[QWidget] = []
        for foe, ticked in self.foes:
            ticks.append(ticked)
            token = self._workspace.map.tokens.get(foe.id)
            if token and (drops := drop_table(token)):
                ticks.append(label("\n".join(drops), "secondary", wrap=True))
        ticks = ticks or [label(_("Nobody has been beaten."), "secondary")]
        beaten = column(label(_("Beaten"), "heading"), _scrolling(*ticks))
        more = button(_("Add an item"), lambda: self._add_loot(Belonging()).name.setFocus(), small=True)
        given = column(
            _scrolling(self._shares_grid(), row(label(_("Loot"), "heading"), None, more), self._loot_rows)
        )
        both = row(beaten, given, spacing=20)
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        note = _("The players' log tells what each hero gets, and nothing of the foes.")
        self.lay_out(both, label(note, "secondary", wrap=True))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(_("Give"))
        self.resize(720, 460)

    def _shares_grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setVerticalSpacing(4)
        points = self._workspace.referee.rules.shared(N_("XP"))
        headings = [label(text, "heading") for text in (_("Shares"), points, _("Gold"))]
        lines: list[list[QWidget]] = [[*headings], [label(_("In all")), self.experience, self.gold]]
        lines += [[hero.shares, hero.experience, hero.gold] for hero in self.heroes]
        for number, line in enumerate(lines):
            for place, widget in enumerate(line):
                grid.addWidget(widget, number, place)
            if not self._has_gold:
                line[-1].hide()
        for hero in self.heroes:
            held = hero.hero.stats.get(EXPERIENCE, 0)
            hero.experience.setToolTip(widgets.tip(_("It has {xp:,} XP so far.").format(xp=held)))
        return grid

    def _add_loot(self, item: Belonging) -> LootRow:
        made = LootRow(item, [each.hero for each in self.heroes])
        self.loot.append(made)
        self._loot_rows.addWidget(made)
        return made

    @property
    def _ticked(self) -> list[Foe]:
        return [foe for foe, ticked in self.foes if ticked.isChecked()]

    def _follow_foes(self) -> None:
        self.experience.setText(str(sum(foe.xp or 0 for foe in self._ticked)))
        self.gold.setText(str(sum(foe.gold for foe in self._ticked) if self._has_gold else 0))
        for foe, ticked in self.foes:
            for line in self._carried[foe.id]:
                line.setVisible(ticked.isChecked())

    @property
    def _sharing(self) -> list[HeroRow]:
        return [hero for hero in self.heroes if hero.shares.isChecked()]

    def _share_out(self) -> None:
        for hero in self.heroes:
            for field in (hero.experience, hero.gold):
                field.setEnabled(hero.shares.isChecked())
                field.clear()
        self._share_experience()
        self._share_gold()

    def _share_experience(self) -> None:
        for hero in self._sharing:
            hero.experience.setText(str(even_share(_typed_so_far(self.experience), len(self._sharing))))

    def _share_gold(self) -> None:
        shares = coin_shares(_typed_so_far(self.gold), len(self._sharing))
        for hero, share in zip(self._sharing, shares, strict=True):
            hero.gold.setText(str(share))

    def _share_of(self, hero: HeroRow) -> RewardShare:
        taken = (
            line.item()
            for line in self.loot
            if not line.isHidden() and line.taker.currentData() == hero.hero.id
        )
        return RewardShare(
            token=hero.hero.id,
            experience=hero.experience.whole() or 0,
            gold=hero.gold.whole() or 0,
            items=stacked((), (item for item in taken if item.name and item.count)),
        )

    def on_accept(self) -> None:
        if (self.experience.whole() or 0) + (self.gold.whole() or 0) and not self._sharing:
            raise Refusal(_("Nobody of the party takes a share."))
        shares = [each for each in map(self._share_of, self.heroes) if each != RewardShare(token=each.token)]
        # A foe that was offered and unticked is settled too, or it would be offered again at once.
        is_removed = self._workspace.map.removed_foes.__contains__
        settled = [
            foe.id for foe, ticked in self.foes if ticked.isChecked() or is_earned(foe) or is_removed(foe.id)
        ]
        submit_or_refuse(self._workspace, GiveRewards(foes=tuple(settled), shares=tuple(shares)))


def _typed_so_far(field: NumberField) -> int:
    """Returns a total as it is being typed. A fault in it is named only on accepting."""
    text = field.text().strip()
    return int(text) if text.isdecimal() and len(text) < 9 else 0
