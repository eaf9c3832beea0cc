"""Declares the menu actions that belong to the window itself. Each mode brings its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from importlib import metadata
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from masume.core.i18n import LANGUAGES, _, pgettext
from masume.core.model.map import SETTINGS, STYLES
from masume.core.model.names import name_of
from masume.gui import theme
from masume.gui.canvas.canvas import Canvas
from masume.gui.canvas.map_view import ZOOM_STEP
from masume.gui.exporting import export_actions
from masume.gui.file_dialogs import MessageButton, ask_which, message_box
from masume.gui.importing import import_actions
from masume.gui.map_edits import edit_map
from masume.gui.menu_actions import MenuAction
from masume.gui.render.camera import FULL_SIZE
from masume.gui.settings import SCALES
from masume.gui.tokens.creature_import import creature_import_actions
from masume.gui.window.open_save import MapFiles
from masume.gui.window.undo import undo_or_redo
from masume.gui.workspace import Workspace

if TYPE_CHECKING:
    from masume.gui.window.guide import GuideWindow

SRD_NOTICE = (
    'This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of the '
    "Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is "
    "licensed under the Creative Commons Attribution 4.0 International License available at "
    "https://creativecommons.org/licenses/by/4.0/legalcode."
)


def file_actions(workspace: Workspace, files: MapFiles, quit_: Callable[[], object]) -> Iterator[MenuAction]:
    opening = partial(MenuAction, menu="file", group="open", needs_map=False)
    saving = partial(MenuAction, menu="file", group="save")
    closing = partial(MenuAction, menu="file", group="close")
    yield opening(
        "new",
        label=_("New map…"),
        run=partial(_ask_for_new_map, workspace),
        shortcut="Ctrl+N",
        icon="mdi6.plus",
    )
    yield opening(
        "open",
        label=_("Open…"),
        run=files.choose_and_open,
        shortcut="Ctrl+O",
        icon="mdi6.folder-open-outline",
    )
    yield opening("versions", label=_("Earlier versions…"), run=files.choose_version)
    yield saving(
        "save",
        label=pgettext("file", "Save"),
        run=lambda: files.save(workspace.tab),
        shortcut="Ctrl+S",
        icon="mdi6.content-save-outline",
    )
    yield saving(
        "save-as",
        label=_("Save as…"),
        run=lambda: files.save(workspace.tab, ask=True),
        shortcut="Ctrl+Shift+S",
    )
    yield from creature_import_actions(workspace)
    yield from import_actions(workspace)
    yield from export_actions(workspace)
    yield closing("close", label=_("Close map"), run=lambda: files.close(workspace.tab), shortcut="Ctrl+W")
    yield closing("quit", label=_("Quit"), run=quit_, shortcut="Ctrl+Q", needs_map=False)


def history_actions(workspace: Workspace) -> Iterator[MenuAction]:
    yield MenuAction(
        "undo",
        "edit",
        _("Undo"),
        partial(undo_or_redo, workspace, backward=True),
        "Ctrl+Z",
        "mdi6.undo",
        "history",
        enabled=lambda: bool(workspace.document.undo_label),
    )
    yield MenuAction(
        "redo",
        "edit",
        _("Redo"),
        partial(undo_or_redo, workspace, backward=False),
        "Ctrl+Shift+Z; Ctrl+Y",
        "mdi6.redo",
        "history",
        enabled=lambda: bool(workspace.document.redo_label),
    )


def view_actions(workspace: Workspace, canvas: Canvas) -> Iterator[MenuAction]:
    def switch(
        name: str, text: str, shortcut: str = "", enabled: Callable[[], bool] | None = None
    ) -> MenuAction:
        def flip() -> None:
            change: dict[str, Any] = {name: not getattr(workspace.viewing, name)}
            workspace.view(replace(workspace.viewing, **change))

        return MenuAction(
            f"show-{name}",
            "view",
            text,
            flip,
            shortcut,
            "",
            "show",
            lambda: getattr(workspace.viewing, name),
            enabled,
        )

    def flip_rulers() -> None:
        workspace.settings.rulers = not workspace.settings.rulers
        workspace.repaint()

    def next_tab(step: int) -> None:
        workspace.switch_to(
            workspace.tabs[(workspace.tabs.index(workspace.tab) + step) % len(workspace.tabs)]
        )

    zoom = partial(MenuAction, menu="view", group="zoom")
    yield zoom("zoom-in", label=_("Zoom in"), run=lambda: canvas.zoom(ZOOM_STEP), shortcut="Ctrl++; Ctrl+=")
    yield zoom("zoom-out", label=_("Zoom out"), run=lambda: canvas.zoom(1 / ZOOM_STEP), shortcut="Ctrl+-")
    yield zoom("full-size", label=_("Zoom to 100%"), run=lambda: canvas.zoom(FULL_SIZE / canvas.camera.scale))
    yield zoom(
        "fit",
        label=_("Fit the map"),
        run=lambda: canvas.aim(None),
        shortcut="Ctrl+0",
        icon="mdi6.fit-to-screen-outline",
    )
    yield switch("grid", _("Grid"), "Ctrl+'")
    yield switch("marks", _("Rule marks on every square"))
    yield switch(
        "rules_overlay",
        _("Rules over the picture"),
        "Ctrl+L",
        lambda: workspace.floor_map.background is not None,
    )
    yield MenuAction(
        "rulers", "view", _("Rulers"), flip_rulers, group="show", checked=lambda: workspace.settings.rulers
    )
    yield MenuAction(
        "legend", "view", _("Legend"), partial(_show_legend, workspace), "F2", "mdi6.map-legend", "show"
    )
    yield MenuAction(
        "next-map", "view", _("Next map"), lambda: next_tab(1), "Ctrl+Tab; Ctrl+PgDown", group="tabs"
    )
    yield MenuAction(
        "previous-map",
        "view",
        _("Previous map"),
        lambda: next_tab(-1),
        "Ctrl+Shift+Tab; Ctrl+PgUp",
        group="tabs",
    )


def preference_actions(workspace: Workspace, restart: Callable[[], object]) -> Iterator[MenuAction]:
    settings = workspace.settings

    def offer_restart() -> None:
        text = _("This takes effect when Masume restarts. Your maps come back as they are, saved or not.")
        answers = {MessageButton.Yes: _("Restart now"), MessageButton.Cancel: _("Later")}
        if ask_which(workspace.dialog_parent, text, answers, QMessageBox.Icon.Question) == MessageButton.Yes:
            restart()

    def prefer(name: str, value: object, text: str) -> MenuAction:
        def run() -> None:
            changed = getattr(settings, name) != value
            setattr(settings, name, value)
            workspace.save_settings()
            application = QApplication.instance()
            if name == "theme" and isinstance(application, QApplication):
                theme.apply(application, settings.theme)
                workspace.viewing_changed.emit()
            elif changed:
                offer_restart()

        return MenuAction(
            f"{name}-{value}",
            f"view/{name}",
            text,
            run,
            group="preferences",
            checked=lambda: getattr(settings, name) == value,
            needs_map=False,
        )

    yield prefer("theme", "dark", _("Dark"))
    yield prefer("theme", "light", _("Light"))
    yield from (prefer("scale", scale, f"{scale}%") for scale in SCALES)
    yield from (
        prefer("language", code, text) for code, text in {"": _("As the system"), **LANGUAGES}.items()
    )


def map_actions(workspace: Workspace) -> Iterator[MenuAction]:
    def art(name: str, value: str) -> MenuAction:
        change: dict[str, Any] = {name: value}
        text = name_of(name, value)
        return MenuAction(
            f"{name}-{value}",
            f"map/{name}",
            text,
            lambda: edit_map(
                workspace, text, lambda map_: replace(map_, options=replace(map_.options, **change))
            ),
            group="settings",
            checked=lambda: getattr(workspace.map.options, name) == value,
            enabled=lambda: workspace.floor_map.background is None,
        )

    def house_rules() -> None:
        from masume.gui.house_rules.editor import edit_house_rules

        edit_house_rules(workspace)

    yield MenuAction(
        "map-settings",
        "map",
        _("Map settings…"),
        partial(_ask_for_settings, workspace),
        "Ctrl+,",
        "mdi6.tune",
        "settings",
    )
    yield MenuAction(
        "house-rules", "map", _("House rules…"), house_rules, "", "mdi6.book-edit-outline", "settings"
    )
    yield from (art("style", style) for style in STYLES)
    yield from (art("setting", setting) for setting in SETTINGS)


def guide_action(workspace: Workspace, gms_window: QWidget) -> MenuAction:
    @cache
    def guide() -> "GuideWindow":
        """The window is kept, so that it comes back at the page where it was left."""
        from masume.gui.window.guide import GuideWindow

        window = GuideWindow(gms_window)
        workspace.viewing_changed.connect(window.view.refresh)
        return window

    def run() -> None:
        guide().bring_to_front()

    return MenuAction("guide", "help", _("Guide"), run, icon="mdi6.book-open-outline", needs_map=False)


def about_action(workspace: Workspace) -> MenuAction:
    def run() -> None:
        lines = (
            f"Masume {metadata.version('masume')}",
            _("A map editor and battle board for game masters."),
            SRD_NOTICE,
        )
        message_box(workspace.dialog_parent, "\n\n".join(lines), QMessageBox.Icon.NoIcon).open()

    return MenuAction("about", "help", _("About Masume"), run, group="about", needs_map=False)


def _ask_for_new_map(workspace: Workspace) -> None:
    from masume.gui.window.map_dialogs import NewMapDialog

    NewMapDialog(workspace).open()


def _ask_for_settings(workspace: Workspace) -> None:
    from masume.gui.window.map_dialogs import MapSettingsDialog

    MapSettingsDialog(workspace).open()


def _show_legend(workspace: Workspace) -> None:
    from masume.gui.window.map_dialogs import LegendWindow

    LegendWindow(workspace).show()
