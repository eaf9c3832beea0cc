"""Real files from other programs. They are read in place, beside the checkout, and never committed."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"


def sample(name):
    """Skips only where the whole folder is absent: a missing file in it is a failure."""
    if not SAMPLES.is_dir():
        pytest.skip("../shared/samples is not beside this checkout")
    path = SAMPLES / name
    assert path.exists(), f"{name} is missing from the samples"
    return path
