"""What the desktop build runs."""

from masume.gui.cli import main

main()
