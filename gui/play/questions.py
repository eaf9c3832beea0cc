"""The open questions, stacked in a corner of the map. None of them blocks anything."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QLayout, QLineEdit, QScrollArea, QWidget

from masume.core.game.question_actions import Dismiss
from masume.core.i18n import _
from masume.core.model.fight import Area
from masume.core.model.grid import Rect
from masume.core.model.map import Map, in_order
from masume.core.model.questions import (
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    SaveQuestion,
    UseQuestion,
    area_of,
    tokens_named,
)
from masume.core.model.sheet import Spent
from masume.core.placement.areas import covered
from masume.core.play.action_option import ForQuestion
from masume.core.play.options import options_in
from masume.core.play.questions import is_open
from masume.core.play.rolls import read_roll
from masume.core.rules.referee import Referee
from masume.gui.canvas import rulers
from masume.gui.play import question_cards as cards
from masume.gui.play.area_card import AreaCard, area_content, area_title
from masume.gui.play.area_tool import AreaTool
from masume.gui.play.cards import Card, press_likely_button
from masume.gui.play.controller import PlayController
from masume.gui.play.deferred_call import DeferredCall
from masume.gui.play.use_view import UseView, use_content
from masume.gui.widgets import (
    column,
    configured,
    discard,
    icon_button,
    label,
    lay_out_now,
    row,
    separator,
    show_new_children,
)

_WIDTH, _MARGIN = 304, 8
_SCROLL_BAR = 16
_ROOM_TO_GROW = 48
_MOST_SHOWN, _SHOWN_WHOLE = 12, 3


def _content(controller: PlayController, question: Question) -> cards.CardContent:
    match question:
        case UseQuestion():
            return use_content(controller, question)
        case OpportunityQuestion():
            return cards.opportunity_content(controller, question)
        case DamageQuestion():
            return cards.damage_content(controller, question)
        case SaveQuestion():
            return cards.save_content(controller, question)
        case AreaQuestion():
            return area_content(controller, question)
        case CheckQuestion():
            return cards.check_content(controller, question)
        case PromptQuestion():
            return cards.prompt_content(controller, question)


def _is_part_of_a_use(question: Question) -> bool:
    return isinstance(question, CheckQuestion) and bool(question.use)


def _area_of(map_: Map, question: Question) -> Area | None:
    area_id = area_of(question)
    return map_.areas.get(area_id) if area_id else None


def _lacks_a_total(referee: Referee, question: Question) -> bool:
    """Returns whether a check has dice whose total only their player knows."""
    rolls = question.rolls if isinstance(question, CheckQuestion) else ()
    return any(roll.made and read_roll(referee, roll).total is None for roll in rolls)


class _Corner(NamedTuple):
    left: bool
    low: bool


_CORNERS = [_Corner(left, low) for low in (False, True) for left in (False, True)]


def _waits_for_a_number(question: Question) -> bool:
    match question:
        case CheckQuestion():
            return not all(roll.made for roll in question.rolls)
        case PromptQuestion():
            return question.number is not None
    return False


class Questions(Card):
    """This stacks the open questions' cards, the newest on top. A card is remade only when it has changed."""

    def __init__(self, controller: PlayController, in_play: Callable[[], bool]) -> None:
        super().__init__(controller.canvas)
        self.setObjectName("questions")
        self._controller = controller
        self.cards: dict[str, QWidget] = {}
        self._states: dict[str, tuple[object, ...]] = {}
        self._spare: QWidget | None = None
        """The card of the last use that was closed is hidden, and shows the next."""
        self._blank_area_card: QWidget | None = None
        """This is made while an area is being aimed, and stays hidden until one is placed."""
        self._stack, self._page = column(spacing=0), QWidget()
        self._page.setLayout(self._stack)
        self._scroll = scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(self._page)
        self.setLayout(column(scroll, margin=1))
        self._in_play = in_play
        self._corner = _CORNERS[0]
        self._rise = 0
        """In a low corner the stack begins this far above the map's foot. It is kept, so buttons stay put."""
        self.hide()
        # A card's own control is often what changes the map, so it is replaced only once that has returned.
        self._soon = DeferredCall(self, self._refresh)
        controller.workspace.changed.connect(self.refresh_soon)
        controller.workspace.switched.connect(self.refresh_soon)
        controller.canvas.tool_changed.connect(self.refresh_soon)
        controller.canvas.tool_changed.connect(self._expect_area)
        controller.canvas.camera_changed.connect(self._place)

    def refresh_soon(self) -> None:
        self._soon.ask()

    def _expect_area(self) -> None:
        if isinstance(self._controller.canvas.tool, AreaTool):
            self._controller.workspace.render_queues.idle.request(self, self._make_blank_area_card())

    def _make_blank_area_card(self) -> Iterator[None]:
        if self._blank_area_card is None:
            card = self._blank_area_card = self._card("", column(AreaCard(self._controller)))
            card.setParent(self._page)
            card.hide()
            yield
            card.ensurePolished()
            lay_out_now(card)

    def _newest_first(self) -> list[QWidget]:
        """Returns the cards, after bringing them up to date: a key can come before they have followed."""
        self._soon.run_if_due()
        return self._stack_order()

    def _stack_order(self) -> list[QWidget]:
        questions = reversed(in_order(self._controller.map.questions))
        return [self.cards[question.id] for question in questions if question.id in self.cards]

    def start_typing(self, digit: str) -> bool:
        """A number that is typed over the map goes to the newest card that takes one.

        A check that waits only to be accepted is accepted first, since the number is for what follows it.
        """
        for card in self._newest_first():
            totals = (field for field in card.findChildren(QLineEdit, "total") if field.isVisible())
            area, use = card.findChild(AreaCard), card.findChild(UseView)
            first = use.next_field() if use else area.next_save() if area else None
            if field := first or next(totals, None):
                field.setFocus()
                field.setText(digit)
                return True
            if use and use.card.check and self._accepts_check(card):
                return self.start_typing(digit)
        return False

    def _accepts_check(self, card: QWidget) -> bool:
        before = self._controller.map
        return press_likely_button(card) and self._controller.map is not before

    def answer_newest(self) -> bool:
        """Presses the likely button of the newest card that has one, and returns whether there was one."""
        return any(map(press_likely_button, self._newest_first()))

    def _state(self, question: Question) -> tuple[object, ...]:
        """Returns what a question's card shows, led by what makes it the same question."""
        map_ = self._controller.map
        tokens = [map_.tokens[token_id] for token_id in tokens_named(question)]
        if not isinstance(question, CheckQuestion | AreaQuestion):
            tokens = [replace(token, spent=Spent()) for token in tokens]
        referee = self._controller.referee
        choices = [option.label for option in options_in(referee, ForQuestion(question))]
        area = _area_of(map_, question)
        # A use's card follows whatever may bear on it, and itself finds which of its lines have changed.
        whole = (map_.tokens, map_.questions, map_.areas) if isinstance(question, UseQuestion) else None
        # An area's card shows each creature's cover, which a door or a brush may change.
        ground = referee.map_index.whole_caches if isinstance(question, AreaQuestion) else None
        same = (
            id(self._controller.workspace.tab),
            type(question),
            area and (area.shape, area.size, area.name),
        )
        return same, question, tokens, map_.options, area, choices, map_.features, whole, ground

    def _refresh(self) -> None:
        controller = self._controller
        newest_first = reversed(in_order(controller.map.questions)) if self._in_play() else ()
        still_open = (
            question
            for question in newest_first
            if is_open(controller.referee, question) and not _is_part_of_a_use(question)
        )
        asked = {question.id: question for question in islice(still_open, _MOST_SHOWN)}
        states = {question_id: self._state(question) for question_id, question in asked.items()}
        fresh = [
            each for each in asked.values() if self._states.get(each.id, (None,))[0] != states[each.id][0]
        ]
        focused = QApplication.focusWidget()
        typing_in = next(
            (key for key, card in self.cards.items() if focused and card.isAncestorOf(focused)), None
        )
        field = focused.objectName() if focused else ""
        in_use = self.isVisible() and self.underMouse()
        for question_id in [key for key in self.cards if self._states[key] != states.get(key)]:
            question = asked.get(question_id)
            self._update_or_drop(question_id, None if question in fresh else question)
        self._states = states
        remade = [question for question in asked.values() if question.id not in self.cards]
        self._add_missing_cards(list(asked.values()))
        if fresh and not in_use:
            self._rise = self._wanted_height() + _ROOM_TO_GROW
            self._corner = self._best_corner(fresh)
        workspace = controller.workspace
        if any(isinstance(question, AreaQuestion) for question in fresh) and workspace.focus.target:
            # The area was aimed at that token, whose attack card would lie over this one.
            workspace.set_focus(replace(workspace.focus, target=None))
        self.setVisible(bool(self.cards))
        self._place()
        if remade and _lacks_a_total(controller.referee, remade[0]):
            typing_in, field = remade[0].id, field or "total"
        self._hand_over_keyboard(typing_in, field, fresh)

    def _update_or_drop(self, question_id: str, question: Question | None) -> None:
        """Has a use's or an area's card follow its question. Any other is dropped, to be made again."""
        card, canvas, focused = self.cards[question_id], self._controller.canvas, QApplication.focusWidget()
        if isinstance(question, UseQuestion) and (use := card.findChild(UseView)):
            if focused and card.isAncestorOf(focused):
                canvas.setFocus()
            use.follow(question)
            lay_out_now(card)
            return
        area_card = card.findChild(AreaCard) if question else None
        if focused and card.isAncestorOf(focused) and not (area_card and area_card.keeps(focused)):
            canvas.setFocus()
        if area_card and isinstance(question, AreaQuestion):
            area_card.follow(question)
            card.updateGeometry()
            if canvas.hasFocus() and (save := area_card.next_save()):
                save.setFocus()
            return
        del self.cards[question_id]
        self._stack.removeWidget(card)
        card.hide()
        if self._spare is None and card.findChild(UseView):
            self._spare = card
        else:
            discard(card)

    def _add_missing_cards(self, questions: list[Question]) -> None:
        for index, question in enumerate(questions):
            if question.id not in self.cards:
                card = self.cards[question.id] = self._card_for(question)
                self._stack.insertWidget(index, card)
                card.show()
            self.cards[question.id].findChildren(QFrame, "rule")[0].setVisible(index > 0)
            show_new_children(self.cards[question.id])

    def _hand_over_keyboard(self, typing_in: str | None, field: str, fresh: list[Question]) -> None:
        """Lets a number that only the table knows be typed at once: "17", Enter, "9", Enter."""
        newest = next(iter(self._stack_order()), None)
        use = newest.findChild(UseView) if newest else None
        if use and use.card.waiting and (fresh or typing_in) and self._controller.canvas.hasFocus():
            if next_field := use.next_field():
                next_field.setFocus()
            return
        if fresh and _waits_for_a_number(fresh[0]):
            typing_in, field = fresh[0].id, "total"
        if typing_in and typing_in in self.cards and field and not use and self._controller.canvas.hasFocus():
            for entry in self.cards[typing_in].findChildren(QLineEdit, field):
                if entry.isVisible():
                    entry.setFocus()

    def _card_for(self, question: Question) -> QWidget:
        ready = self._spare_card(question) or self._filled_area_card(question)
        return ready or self._card(*_content(self._controller, question))

    def _filled_area_card(self, question: Question) -> QWidget | None:
        card = self._blank_area_card
        if not (card and isinstance(question, AreaQuestion) and (area := card.findChild(AreaCard))):
            return None
        self._controller.workspace.render_queues.idle.cancel(self)
        self._blank_area_card = None
        if area.rules is not self._controller.rules:
            discard(card)
            return None
        area.follow(question)
        card.findChildren(QLabel, "title")[0].setText(area_title(self._controller, question))
        lay_out_now(area)
        lay_out_now(card)
        return card

    def _spare_card(self, question: Question) -> QWidget | None:
        card = self._spare
        if not (card and isinstance(question, UseQuestion) and (use := card.findChild(UseView))):
            return None
        self._spare = None
        use.follow(question, is_same_use=False)
        card.findChildren(QLabel, "title")[0].setText(self._controller.workspace.say(use.card.title))
        lay_out_now(card)
        return card

    def _dismiss(self, card: QWidget) -> None:
        for question_id in [key for key, each in self.cards.items() if each is card]:
            self._controller.submit(Dismiss(question=question_id))

    def _card(self, title: str, content: QLayout) -> QWidget:
        card = configured(QWidget(), objectName="question")
        heading = configured(label(title, wrap=True), objectName="title", styleSheet="font-weight: 600")
        dismiss = icon_button("mdi6.close", _("Dismiss"), lambda: self._dismiss(card))
        top = row(heading, dismiss)
        top.setStretch(0, 1)
        inner = column(top, content, spacing=3)
        inner.setContentsMargins(10, 5, 8, 10)
        card.setLayout(column(configured(separator(), objectName="rule"), inner, spacing=0))
        return card

    def _full_height(self) -> int:
        return max(self._stack.totalHeightForWidth(_WIDTH - 4), self._stack.minimumSize().height()) + 4

    def _wanted_height(self) -> int:
        """Beyond the few that one action can raise, cards scroll once they have half the map's height."""
        newest = filter(None, map(self._stack.itemAt, range(_SHOWN_WHOLE)))
        least = sum(card.heightForWidth(_WIDTH - _SCROLL_BAR) for card in newest) + 40
        return min(self._full_height(), max(self._controller.canvas.height() // 2, least))

    def _room(self, corner: _Corner, wanted_height: int) -> QRect:
        canvas = self._controller.canvas
        foot = canvas.height() - _MARGIN
        top = max(rulers.TOP + _MARGIN, foot - self._rise if corner.low else 0)
        x = rulers.LEFT + _MARGIN if corner.left else canvas.width() - _WIDTH - _MARGIN
        return QRect(x, top, _WIDTH, min(wanted_height, foot - top))

    def _best_corner(self, questions: list[Question]) -> _Corner:
        """Returns the corner that hides least: of the questions' tokens, then their areas, then others.

        A low corner leaves the card little room to grow, so it is taken only to keep clear of an area.
        """
        map_, camera = self._controller.map, self._controller.canvas.camera
        own = {token_id for question in questions for token_id in tokens_named(question)}
        areas = [area for question in questions if (area := _area_of(map_, question))]
        shown = [(t.footprint, 10.0 if t.id in own else 1.0) for t in self._controller.tokens_in_view]
        for area in areas:
            squares = covered(self._controller.referee.map_index, area, self._controller.floor).squares()
            shown += [(Rect(*square, 1, 1), 2.0) for square in squares]

        # A use that still waits for a roll will gain lines for its damage and its reactions.
        uses = (use for card in self.cards.values() for use in card.findChildren(UseView))
        growth = 140 if any(use.card.waiting for use in uses) else 40
        wanted_height = self._wanted_height()

        def hidden(corner: _Corner) -> float:
            room = QRectF(self._room(corner, wanted_height).adjusted(-20, 0, 20, growth))
            under = Rect.over((*camera.spot(room.topLeft()), *camera.spot(room.bottomRight())))
            return sum(weight for rect, weight in shown if rect.overlaps(under))

        return min((corner for corner in _CORNERS if areas or not corner.low), key=hidden)

    def _place(self) -> None:
        if self.cards:
            room, policy = self._room(self._corner, self._wanted_height()), Qt.ScrollBarPolicy
            # Left to itself, a bar narrows the cards until their text wraps and they need it.
            fits = room.height() >= self._full_height()
            self._scroll.setVerticalScrollBarPolicy(
                policy.ScrollBarAlwaysOff if fits else policy.ScrollBarAsNeeded
            )
            self.setGeometry(room)
