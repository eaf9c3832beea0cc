"""Sends tokens to a place, and takes the GM's view and the board there with them."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING
from weakref import ref

from PySide6.QtWidgets import QCheckBox

from masume.core.editing.journeys.secrecy import as_secret_as, players_follow, shows_whole_map
from masume.core.editing.journeys.travellers import namesakes
from masume.core.i18n import _, ngettext
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.rules.loading import rules_of
from masume.gui.player_view.controller import BoardController
from masume.gui.widgets import configured, tip
from masume.gui.workspace import Tab, Workspace

if TYPE_CHECKING:
    from masume.core.game.journeys import Journey

_SURROUNDINGS = 6


def secrecy_box() -> QCheckBox:
    return configured(
        QCheckBox(_("Hide what they have not seen there")),
        checked=True,
        toolTip=tip(
            _(
                "A map with no fog gets this one's, or What the party sees if it is underground. "
                "Masked names stay masked."
            )
        ),
    )


def namesake_warning(origin: Map, destination: Map, going: Collection[str]) -> str:
    """Names the tokens there that have a traveller's name. The text is empty if there are none."""
    found = namesakes(destination, (origin.tokens[token_id] for token_id in going))
    if not found:
        return ""
    names = _(", ").join(token.label for token in found)
    return _("That map already has a token for {names}.").format(names=names)


def replaces_only_copies(origin: Map, there: Tab, going: Collection[str]) -> bool:
    """Says whether all that the travellers would replace are copies that their campaign keeps in step."""
    found = namesakes(there.document.map, (origin.tokens[token_id] for token_id in going))
    return bool(found) and all(token.character in there.characters.states for token in found)


def cautions(origin: Map, destination: Map, going: Collection[str], replace_namesakes: bool) -> Iterator[str]:
    """Yields what the GM should know about taking these tokens from one map to another."""
    old, new = rules_of(origin), rules_of(destination)
    if old != new:
        text = _("That map is played by “{new}”, not “{old}”. Sheets go as they are.")
        yield text.format(new=new.word(new.label), old=old.word(old.label))
        held = {condition.name for token_id in going for condition in origin.tokens[token_id].conditions}
        idle = sorted(
            old.term(name) for name in held if name in old.conditions and name not in new.conditions
        )
        if idle:
            yield _("These conditions do nothing there: {names}.").format(names=_(", ").join(idle))
    if not replace_namesakes and (warning := namesake_warning(origin, destination, going)):
        yield warning
    if players_follow(origin, going) and shows_whole_map(origin, destination):
        yield _("That map has no fog, so the players see all of it.")


class Sender:
    """The sender starts a journey, and follows the travellers there and through any undo or redo."""

    def __init__(self, workspace: Workspace, board: BoardController) -> None:
        self._workspace, self._board = workspace, board

    def send(
        self,
        here: Tab,
        there: Tab,
        token_ids: Collection[str],
        place: Rect,
        replace_namesakes: bool = False,
        hide_unseen: bool = True,
        floor: int = 0,
    ) -> None:
        """Sends the tokens as `send_tokens` does, and tells the GM what came of it."""
        from masume.core.game.journeys import send_tokens

        origin, destination = here.document.settled, there.document.settled
        journey = send_tokens(here, there, token_ids, place, replace_namesakes, hide_unseen, floor)
        # An undo step outlives its tab, and must not keep a closed map in memory.
        here_ref, there_ref = ref(here), ref(there)

        def follow(forward: bool) -> None:
            start, end = here_ref(), there_ref()
            if start is None or end is None:
                return
            if forward:
                self._follow(start, end, journey.token_ids.values(), journey.players_follow)
            else:
                self._follow(end, start, journey.token_ids.keys(), journey.players_follow)

        for half in journey.halves:
            half.after_both = follow
        follow(True)
        lines = list(_report(journey, there))
        if journey.hid_destination:
            destination = as_secret_as(origin, destination)
        if there is not here:
            lines += cautions(origin, destination, journey.token_ids, replace_namesakes)
        self._workspace.notify("\n".join(lines))

    def _follow(self, start: Tab, end: Tab, token_ids: Collection[str], with_board: bool) -> None:
        workspace = self._workspace
        if with_board and start is not end and self._board.tab is start:
            self._board.show(end)
        workspace.switch_to(end)
        workspace.select(token_ids)
        if squares := [square for token in workspace.selected for square in token.footprint.squares()]:
            workspace.go_to(Rect.around(squares).grown(_SURROUNDINGS).clip(workspace.map.bounds))


def _report(journey: "Journey", there: Tab) -> Iterator[str]:
    count = len(journey.token_ids)
    text = ngettext("{count} token arrived on “{map}”.", "{count} tokens arrived on “{map}”.", count)
    yield text.format(count=count, map=there.title)
    if journey.parted_concentration:
        yield _("An effect was parted from whoever concentrates on it. It now lasts until you remove it.")
    if journey.hid_destination:
        yield _("What the party has not seen there is hidden. The Players menu changes that.")
