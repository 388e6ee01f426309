"""Frames packed for a lecture hall's network: compressed, and mostly without their curves."""

import time
import zlib
from typing import NamedTuple

from ...runs.views.frame import Arrays, View
from ..protocol import encode_frame

SLOW_ARRAYS = ("checks", "progress", "scores", "mistake_frames")
"""These are most of a frame, and change little. A page keeps the last that it got."""
SECONDS_BETWEEN_WHOLE_FRAMES = 1.0


class Parcel(NamedTuple):
    content: bytes
    whole: bool


class Packer:
    def __init__(self) -> None:
        self._subject: object = None
        self._whole_due = 0.0

    def pack(self, command: int, lanes: list[tuple[View, Arrays]]) -> Parcel:
        now, subject = time.monotonic(), [(view.run, view.look) for view, _ in lanes]
        whole = subject != self._subject or now >= self._whole_due or not lanes[0][0].moving
        if whole:
            self._subject, self._whole_due = subject, now + SECONDS_BETWEEN_WHOLE_FRAMES
        else:
            lanes = [(view, _without_slow(arrays)) for view, arrays in lanes]
        return Parcel(zlib.compress(encode_frame(command, lanes), 1), whole)


class Newest:
    """All that is worth sending of a stream of parcels: the last whole one, and the last since."""

    def __init__(self) -> None:
        self.parcels: list[Parcel] = []
        self._begun = False

    def add(self, parcel: Parcel) -> None:
        if parcel.whole:
            self.parcels, self._begun = [parcel], True
        elif self._begun:
            self.parcels = [*(each for each in self.parcels if each.whole), parcel]


def _without_slow(arrays: Arrays) -> Arrays:
    return {name: array for name, array in arrays.items() if name not in SLOW_ARRAYS}
