"""Offers the journey when one of the party ends a move on linked stairs. It never blocks."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from masume.core.editing.journeys.secrecy import gives_away, may_give_away
from masume.core.editing.journeys.travellers import party, with_companions
from masume.core.game.map_links import describe_link, linked_map, linked_stairs_under, place_name
from masume.core.i18n import _
from masume.core.model.features import Feature
from masume.core.model.tokens import Token
from masume.gui.journeys.linking import StairLinks
from masume.gui.journeys.sending import secrecy_box
from masume.gui.widgets import button, column, icon_button, label, literal, restyle, row
from masume.gui.workspace import Workspace

_WIDTH, _TOP = 400, 34
_LONGEST_NAME = 130


class JourneyOffer(QFrame):
    """This card lies over the GM's map while the token that it is about stands on the stairs."""

    def __init__(self, workspace: Workspace, links: StairLinks, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._workspace, self._links = workspace, links
        self._token_id = ""
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        # Clicks on the card are not for the map beneath it.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.text = label(wrap=True)
        self.all = button(_("Send the party"), lambda: self._take(everyone=True), "primary")
        self.one = button("", lambda: self._take(everyone=False))
        self.secret = secrecy_box()
        heading = row(self.text, icon_button("mdi6.close", _("Not now"), self.hide))
        self.setLayout(column(heading, self.secret, row(self.all, self.one, None), margin=10))
        self.hide()
        workspace.changed.connect(self._follow_change)
        workspace.switched.connect(self.hide)
        canvas.installEventFilter(self)
        # Only the keys for which the tool had no use get as far as the window.
        canvas.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return watched is self.window() and self._take_key(event)
        return False

    def _take_key(self, event: QKeyEvent) -> bool:
        """Enter sends the party, but not in a fight, where that key is pressed all the time."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat()
        is_from_map = self.window().focusWidget() is self.parentWidget()
        if is_taken := is_enter and is_from_map and self.isVisible() and not self._workspace.map.fight:
            self.all.click()
        return is_taken

    def open_for(self, token_id: str) -> None:
        """Offers the journey to a token that has just stepped on linked stairs."""
        self._token_id = token_id
        self.secret.setChecked(True)
        self.show()
        self._refresh()

    def _follow_change(self) -> None:
        if not self.isHidden() and not self._workspace.document.dragging:
            self._refresh()

    def _standing(self) -> tuple[Token, Feature] | None:
        map_ = self._workspace.document.settled
        token = map_.tokens.get(self._token_id)
        return (token, stairs) if token and (stairs := linked_stairs_under(map_, token)) else None

    def _refresh(self) -> None:
        workspace = self._workspace
        standing = self._standing()
        link = standing[1].link if standing else None
        if standing is None or link is None:
            self.hide()
            return
        token, stairs = standing
        restyle(self.all, "role", "" if workspace.map.fight else "primary")
        there = describe_link(link, workspace.tab, workspace.tabs)
        text = _("{name} is at {place}, the way to “{there}”.")
        self.text.setText(text.format(name=token.label, place=place_name(stairs), there=there))
        name = self.one.fontMetrics().elidedText(token.label, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
        self.one.setText(literal(_("Only {name}").format(name=name)))
        self.one.setVisible(not {*party(workspace.map)} <= {*with_companions(workspace.referee, [token.id])})
        # A map that is not open is read only at the GM's click, so it may well have no fog.
        tab = linked_map(link, workspace.tab, workspace.tabs)
        self.secret.setVisible(
            gives_away(workspace.map, tab.document.map) if tab else may_give_away(workspace.map)
        )
        self._place()
        self.raise_()

    def _place(self) -> None:
        if parent := self.parentWidget():
            self.resize(_WIDTH, self.heightForWidth(_WIDTH))
            self.move((parent.width() - _WIDTH) // 2, _TOP)

    def _take(self, everyone: bool) -> None:
        if standing := self._standing():
            token_ids = party(self._workspace.map) if everyone else [self._token_id]
            self._links.send_through(standing[1], token_ids, self.secret.isChecked())
