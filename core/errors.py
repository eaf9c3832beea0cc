"""The one error that users are meant to read."""


class Refusal(Exception):
    """A file, value or request that cannot be taken. Its text is translated and names the cause."""
