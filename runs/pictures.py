"""A picture as it travels to the page."""

import io

import numpy as np
from PIL import Image


def png_of(picture: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "png", compress_level=1)
    return file.getvalue()
