"""Declares the Campaign menu, and the campaign's part of the map's right-click menus."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from masume.core.campaign.campaign import Campaign
from masume.core.campaign.character_files import CharacterState
from masume.core.campaign.sheets import characters_on
from masume.core.game.token_actions import ImportCharacters
from masume.core.i18n import _
from masume.core.model.grid import Square
from masume.core.model.tokens import Token
from masume.gui.campaign.campaign_files import CampaignFiles, NewCampaignDialog
from masume.gui.campaign.store import CampaignStore
from masume.gui.menu_actions import MenuAction, WindowExtension
from masume.gui.tool import Pointer
from masume.gui.widgets import literal
from masume.gui.workspace import Workspace


def campaign_extension(workspace: Workspace, files: CampaignFiles) -> WindowExtension:
    return WindowExtension(
        list(_actions(workspace, files)),
        fill_menu=partial(_offer_characters, workspace),
        fill_token_menu=partial(_offer_to_make_character, workspace),
    )


def _actions(workspace: Workspace, files: CampaignFiles) -> Iterator[MenuAction]:
    store = CampaignStore.of(workspace)
    always = partial(MenuAction, menu="campaign", group="open", needs_map=False)
    within = partial(always, enabled=lambda: store.campaign is not None)

    def search() -> None:
        if workspace.has_map:
            from masume.gui.campaign.hit_list import CampaignSearchDialog

            CampaignSearchDialog(workspace.dialog_parent, store).open()
        else:
            store.show_home()

    def show_folder() -> None:
        if store.campaign:
            QDesktopServices.openUrl(QUrl.fromLocalFile(store.campaign.folder))

    yield always(
        "campaign-new",
        label=_("New campaign…"),
        run=lambda: NewCampaignDialog(workspace).open(),
        icon="mdi6.book-plus-outline",
    )
    yield always(
        "campaign-open", label=_("Open a campaign…"), run=files.choose_and_open, icon="mdi6.book-open-variant"
    )
    yield within("campaign-save", label=_("Save all maps"), run=files.save_all, shortcut="Ctrl+Alt+S")
    yield within("campaign-close", label=_("Close the campaign"), run=files.close)
    yield MenuAction(
        "samples", "help", _("Samples"), lambda: store.show_front_page(samples=True), needs_map=False
    )
    going = partial(within, group="go")
    yield going(
        "campaign-home", label=_("Home"), run=store.show_home, shortcut="Alt+Home", icon="mdi6.home-outline"
    )
    yield going("campaign-continue", label=_("Continue with the party"), run=files.go_on, icon="mdi6.play")
    yield going(
        "campaign-search",
        label=_("Search the campaign…"),
        run=search,
        shortcut="Ctrl+Shift+F",
        icon="mdi6.magnify",
    )
    adding = partial(within, group="add")
    yield adding(
        "campaign-add-files", label=_("Add maps…"), run=files.choose_and_add, icon="mdi6.file-import-outline"
    )
    yield adding(
        "campaign-add-map",
        label=_("Add this map to the campaign"),
        run=lambda: files.add(workspace.tab),
        needs_map=True,
        enabled=lambda: files.can_add(workspace.tab),
    )
    yield adding("campaign-folder", label=_("Show the campaign's folder"), run=show_folder)


def _campaign_in_front(workspace: Workspace) -> Campaign | None:
    owner = CampaignStore.of(workspace).owner_of(workspace.tab)
    editable = "tokens" not in workspace.viewing.locked
    return owner if owner and editable and owner.relative(workspace.tab.path) else None


def _offer_characters(workspace: Workspace, menu: QMenu, pointer: Pointer) -> None:
    campaign, square = _campaign_in_front(workspace), pointer.square
    taken = any(token.footprint.holds(square) for token in workspace.floor_map.tokens.values())
    if campaign is None or taken or not workspace.map.bounds.holds(square):
        return
    here = characters_on(workspace.map)
    absent = [state for character, state in campaign.characters.all().items() if character not in here]
    if not absent:
        return
    submenu = menu.addMenu(_("Place a character"))
    party = [state for state in absent if state.side == "party" and not state.sheet.health.dead]
    if party[1:]:
        submenu.addAction(_("The whole party"), partial(_place, workspace, party, square))
        submenu.addSeparator()
    for state in absent:
        submenu.addAction(literal(state.sheet.name), partial(_place, workspace, [state], square))


def _place(workspace: Workspace, states: Sequence[CharacterState], square: Square) -> None:
    action = ImportCharacters(
        sheets=tuple(state.token for state in states),
        portraits=tuple(state.portrait for state in states if state.portrait),
        at=square,
        floor=workspace.floor,
    )
    if accepted := workspace.submit(action):
        workspace.select(accepted.new_token_ids)


def _offer_to_make_character(workspace: Workspace, menu: QMenu, token: Token) -> None:
    if (campaign := _campaign_in_front(workspace)) and not token.character:

        def make() -> None:
            campaign.characters.make_separate(workspace.tab, [token.id])
            text = _(
                "{name} is now a character. Right-click a square of any map of the campaign to place it."
            )
            workspace.notify(text.format(name=token.label))

        menu.addAction(_("Make it a character of the campaign"), make)
