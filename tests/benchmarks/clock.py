"""The one stopwatch."""

import os
import time

now = time.thread_time if os.environ.get("BENCH_CPU") else time.perf_counter
"""On a busy machine the thread's own processor time says more, though it leaves out all waiting."""


def timed(work, *arguments):
    """In milliseconds."""
    start = now()
    work(*arguments)
    return (now() - start) * 1000
