"""This module opens a token's sheet, whose forms load only then."""

from masume.core.game.sheet_actions import EditSheet
from masume.core.model.features import Picture
from masume.core.model.tokens import Token
from masume.core.play.abilities import use_name
from masume.gui.edit_dialog import submit_or_refuse
from masume.gui.tokens.portraits import portrait_of, refuses_locked
from masume.gui.workspace import Workspace


def edit_token(workspace: Workspace, token_id: str, ability: str = "") -> None:
    """Opens the sheet, and over it any ability that is named. Accepting the sheet is one undo step."""
    from masume.gui.tokens.sheet import SheetDialog

    token = workspace.map.tokens[token_id]

    def save(edited: Token, picture: Picture | None) -> None:
        submit_or_refuse(workspace, EditSheet(token=token_id, sheet=edited, portrait=picture))

    if refuses_locked(workspace):
        return
    sheet = SheetDialog(workspace, token, portrait_of(token, workspace.map.pictures), save)
    sheet.open()
    names = [use_name(each) for each in token.abilities]
    if ability in names:
        sheet.abilities.edit(names.index(ability))
