"""The one stopwatch."""

import time

now = time.perf_counter
"""`--cpu` puts the thread's processor time here, which other programs disturb less."""


def timed(work, *arguments):
    """In milliseconds."""
    start = now()
    work(*arguments)
    return (now() - start) * 1000
