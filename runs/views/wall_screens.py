"""The screens of the wall, one under another in a single picture."""

import time
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from ...agents.parallel.parts import Seats
from ...worlds.simulated import Simulated
from ...worlds.simulator import Simulator
from ..atari.atari_run import AtariRun
from ..pictures import png_of
from ..run import Run
from .screen import PICTURES_SHARE_OF_A_CORE, lit_pixels

SECONDS_APART = 1 / 12
LEISURELY_SHARE_OF_A_CORE = 0.35
MOST_PHOTOS = 16
"""A simulator takes milliseconds to draw itself, so only those around the selected one do."""
PHOTO_PIXELS = 120_000
"""Of all the photos together."""
RAM_COLUMNS = 16
DARK_AND_LIT = np.array([[29, 33, 43], [179, 162, 255]], np.uint8)
"""White would run into the page at a screen's edge."""


@dataclass
class _Strip:
    cameras: dict[int, Simulator] = field(default_factory=dict)
    moment: object = None
    due: float = 0.0
    png: bytes = b""


_strips = WeakKeyDictionary[Run, _Strip]()


def screens_of(run: Run, seats: Seats, seat: int, moving: bool, racing: bool) -> np.ndarray:
    """As a PNG, which is empty if the world has no picture. While it moves, it is a moment old."""
    strip, began = _strips.setdefault(run, _Strip()), time.monotonic()
    moment = seats.records[["steps", "state", "seed"]].tolist(), seat // MOST_PHOTOS
    if moment != strip.moment and not (moving and began < strip.due):
        screens, first = _screens(run, seats, seat, strip.cameras), strip.moment is None
        strip.png = b"" if screens is None else png_of(np.concatenate(screens))
        share = PICTURES_SHARE_OF_A_CORE if racing else LEISURELY_SHARE_OF_A_CORE
        rest = max(SECONDS_APART * racing, (not first) * (time.monotonic() - began) / share)
        strip.moment, strip.due = moment, began + rest
    return np.frombuffer(strip.png, np.uint8)


def _screens(run: Run, seats: Seats, seat: int, cameras: dict[int, Simulator]) -> np.ndarray | None:
    count, world = len(seats.records), run.world
    if isinstance(run, AtariRun):
        return seats.screens.reshape(count, *run.design.size or (-1, RAM_COLUMNS))
    if not isinstance(world, Simulated):
        lit = np.array([lit_pixels(world, state) for state in seats.records["state"]])
        return DARK_AND_LIT[lit // 255]
    first, photos = seat - seat % MOST_PHOTOS, None
    for n in range(first, min(first + MOST_PHOTOS, count)):
        camera = cameras.setdefault(n - first, Simulator(world.id, draws=True))
        camera.go_to(*seats.episode(n))
        if (picture := camera.picture()) is None:
            return None
        excess = picture[..., 0].size * min(count, MOST_PHOTOS) / PHOTO_PIXELS
        photo = np.asarray(Image.fromarray(picture).reduce(max(2, round(excess**0.5))))
        photos = np.full((count, *photo.shape), 128, np.uint8) if photos is None else photos
        photos[n] = photo
    return photos
