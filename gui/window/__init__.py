"""The GM's window: menus, tabs, the start page and its dialogs."""
