"""Stacks of frames as lists of the few pixels at which something is going on.

Most of a screen looks as it usually does, and so is zero in the fast recipe's input. A convolution
that visits only the rest gives the same sums, in a tenth of the time on most games.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.emulator import Bytes
from ..compiled import entry_point, kernel
from ..deep.layout import Singles

SCALE = np.float32(1 / 32)


class Spots(NamedTuple):
    places: NDArray[np.int32]
    """A row for each spot: its stack, its row and its column."""
    channels: Singles
    """What is unusual in the newest frame, and what changed between each frame and the next."""


@entry_point
def find_spots(stacks: Bytes, background: Bytes, width: int, found: Spots) -> int:
    """Returns how many there are."""
    count = 0
    for n in range(len(stacks)):
        now, last, before, oldest = stacks[n, 0], stacks[n, 1], stacks[n, 2], stacks[n, 3]
        for pixel in range(len(now)):
            a, b, c, d, usual = (
                now[pixel],
                last[pixel],
                before[pixel],
                oldest[pixel],
                background[pixel],
            )
            if (a ^ usual) | (a ^ b) | (b ^ c) | (c ^ d):
                place, channels = found.places[count], found.channels[count]
                place[0], place[1], place[2] = n, pixel // width, pixel % width
                channels[0], channels[1] = _difference(a, usual), _difference(a, b)
                channels[2], channels[3] = _difference(b, c), _difference(c, d)
                count += 1
    return count


@kernel
def _difference(one: int, other: int) -> np.float32:
    return (np.float32(one) - np.float32(other)) * SCALE


@kernel
def _windows(place: int, window: int, stride: int, count: int) -> range:
    """Along one axis: the windows that cover this place."""
    return range(max(0, (place - window) // stride + 1), min(count, place // stride + 1))


@entry_point
def convolve(spots: Spots, weights: Singles, stride: int, outputs: Singles) -> None:
    """Adds to the outputs. The weights lie as height × width × 4 channels × filters."""
    places, channels = spots
    for spot in range(len(places)):
        n, y, x = places[spot, 0], places[spot, 1], places[spot, 2]
        a, b, c, d = channels[spot, 0], channels[spot, 1], channels[spot, 2], channels[spot, 3]
        for row in _windows(y, weights.shape[0], stride, outputs.shape[1]):
            for column in _windows(x, weights.shape[1], stride, outputs.shape[2]):
                sums, w = outputs[n, row, column], weights[y - row * stride, x - column * stride]
                for f in range(len(sums)):
                    sums[f] += a * w[0, f] + b * w[1, f] + c * w[2, f] + d * w[3, f]


@entry_point
def convolve_back(spots: Spots, slopes: Singles, stride: int, gradient: Singles) -> None:
    """Given a loss's slope in each output of `convolve`, adds up its slope in each weight."""
    places, channels = spots
    for spot in range(len(places)):
        n, y, x = places[spot, 0], places[spot, 1], places[spot, 2]
        for row in _windows(y, gradient.shape[0], stride, slopes.shape[1]):
            for column in _windows(x, gradient.shape[1], stride, slopes.shape[2]):
                along, g = slopes[n, row, column], gradient[y - row * stride, x - column * stride]
                for channel in range(len(g)):
                    value = channels[spot, channel]
                    if value:
                        for f in range(len(along)):
                            g[channel, f] += value * along[f]
