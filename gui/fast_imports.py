"""This module spares a start the work that the libraries do for features that Masume does not use."""

import builtins
import gc
import os


def prepare_libraries() -> None:
    """Must be called before numpy and pydantic are imported."""
    # Masume multiplies no large matrices, and has no plugins for pydantic to search every package for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def prepare_window() -> None:
    """Must be called before the window's modules are imported."""
    # Importing makes many objects and no garbage. `tune_interpreter` puts the threshold back.
    gc.set_threshold(10_000_000)
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    # PySide would read the source of every module that is imported from now on, to look for `__feature__`.
    builtins.__import__ = plain_import
