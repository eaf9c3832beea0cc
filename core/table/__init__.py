"""Phones at the table: what each seat sees, what it may do, and the messages that carry both."""
