"""Serves the table to phones and browsers."""
