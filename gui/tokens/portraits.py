"""Pictures that are dropped on tokens."""

from pathlib import Path

from masume.core.editing.pictures import portrait
from masume.core.editing.tokens import put_token
from masume.core.formats.files import reading
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.gui.render.tokens import token_places, token_under
from masume.gui.tool import Pointer
from masume.gui.workspace import Workspace


def open_portrait(path: Path) -> Picture:
    with reading(path) as data:
        return portrait(data)


def refuses_locked(workspace: Workspace) -> bool:
    """Says so if the tokens may not be changed."""
    if locked := "tokens" in workspace.viewing.locked:
        workspace.notify(_("The tokens are locked. Unlock them under Layers in Draw mode."))
    return locked


def drop_picture(workspace: Workspace, path: Path, pointer: Pointer) -> bool:
    """Makes it the portrait of the token under the pointer. Returns whether there was one."""
    token = token_under(token_places(workspace.map), pointer.spot)
    if token and not refuses_locked(workspace):
        label = _("Picture of {name}").format(name=token.label)
        workspace.do(label, lambda map_: put_token(map_, token, open_portrait(path)))
    return token is not None
