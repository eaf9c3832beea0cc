"""Pictures with a grid drawn on them."""

import io

import numpy as np
from PIL import Image


def gridded(size, pitch, corner, contrast=-30):
    """A grainy JPEG with a bold wall off the grid, and a line every `pitch` pixels from `corner`."""
    grey = np.random.default_rng(1).normal(128, 8, size[::-1])
    grey[20 : size[1] // 2, 101:105] = 0
    grey[:, np.arange(corner[0], size[0], pitch).astype(int)] += contrast
    grey[np.arange(corner[1], size[1], pitch).astype(int)] += contrast
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(encoded := io.BytesIO(), "JPEG")
    return encoded.getvalue()
