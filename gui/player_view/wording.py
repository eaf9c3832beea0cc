"""Holds the words and the keys that the menu and the panel share."""

from masume.core.i18n import _, pgettext
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.framing import CameraAim
from masume.gui.player_view.preferences import TrueScale
from masume.gui.player_view.screens import Display

SHOW_KEY, BLACKOUT_KEY, FREEZE_KEY = "F5", "Ctrl+B", "Ctrl+F"


def aims() -> dict[CameraAim, str]:
    return {
        "fit": _("Fit what they know"),
        "gm": _("Follow my view"),
        "active": _("Follow the active token"),
        "free": _("Stay where I put it"),
    }


def true_scales() -> dict[TrueScale, str]:
    return {"off": pgettext("true scale", "Off"), "inch": _("1 inch a square"), "25mm": _("25 mm a square")}


def switches() -> dict[str, str]:
    """Returns the label of each switch, by its name in `BoardOptions`."""
    return {
        "order": _("Turn order"),
        "rolls": _("Public rolls"),
        "grid": _("Grid"),
        "marks": _("Rule marks on every square"),
    }


def display_name(display: Display) -> str:
    width, height = display.pixels
    return " ".join(filter(None, (display.port, f"{width}×{height}", display.make)))


def state(board: BoardController) -> str:
    """Says in a sentence what the players are seeing."""
    if board.withheld and not board.frozen:
        return _("The board stays dark until you choose what the players may see.")
    if board.remote and not board.shown_tab:
        return _("The players see no map. {key} shows them this one.").format(key=SHOW_KEY)
    if not board.is_open or not board.shown_tab:
        return _("The board is closed. This is what it would show.")
    if board.placer.waiting:
        return _("The players' display is unplugged. The board comes back with it.")
    if board.scene.blackout:
        return _("The players see only black. {key} lifts it.").format(key=BLACKOUT_KEY)
    if board.frozen:
        return _("The players keep this picture. {key} lets it go on.").format(key=FREEZE_KEY)
    if board.scene.handout is not None:
        return _("Showing a handout instead of the map.")
    if not board.window:
        return _("Showing “{map}” on the players' devices.").format(map=board.shown_tab.title)
    if display := board.placer.players_display:
        return _("Showing “{map}” on {display}.").format(map=board.shown_tab.title, display=display.port)
    return _("Showing “{map}” in a window.").format(map=board.shown_tab.title)
