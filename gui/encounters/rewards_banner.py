"""Defines the banner that offers the rewards once a fight is over."""

from PySide6.QtWidgets import QFrame

from masume.core.encounters.rewards import earned_foes
from masume.core.game.encounter_actions import GiveRewards
from masume.core.i18n import N_, _
from masume.core.model.foes import Foe
from masume.gui.widgets import button, column, icon_button, label, row
from masume.gui.workspace import Workspace


class RewardsBanner(QFrame):
    """This banner shows outside a fight, while the party has beaten foes that it has had nothing for."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._earned: list[Foe] = []
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        self._give = button("", lambda: open_rewards(workspace), "primary", small=True)
        top = row(self.text, icon_button("mdi6.close", _("Give no rewards"), self._give_nothing), spacing=0)
        top.setStretch(0, 1)
        self.setLayout(layout := column(top, self._give, spacing=2))
        layout.setContentsMargins(12, 3, 10, 6)

    def refresh(self) -> None:
        workspace = self._workspace
        self._earned = [] if workspace.map.fight else earned_foes(workspace.referee)
        self.setVisible(bool(self._earned))
        self._give.setText(workspace.referee.rules.shared(N_("Experience and loot…")))
        parts = [_("Beaten: {count}").format(count=len(self._earned))]
        if xp := sum(foe.xp or 0 for foe in self._earned):
            parts.append(_("{xp:,} XP").format(xp=xp))
        self.text.setText(" · ".join(parts))

    def _give_nothing(self) -> None:
        self._workspace.submit(GiveRewards(foes=tuple(foe.id for foe in self._earned)))


def open_rewards(workspace: Workspace) -> None:
    from masume.gui.encounters.rewards_dialog import RewardsDialog

    RewardsDialog(workspace).open()
