"""This package holds the manual, which Help shows in the window."""
