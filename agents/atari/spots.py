"""Pictures as lists of the few places at which something is going on.

Most of a screen looks as it usually does, and so is zero in the fast recipe's input. A convolution
that visits only the rest gives the same sums, and its output is again the same in most places.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...worlds.emulator import Bytes
from ..compiled import entry_point, kernel
from ..deep.layout import Singles

SCALE = np.float32(1 / 32)
WORD = 8
"""The pixels that are compared at once. A frame is a whole number of these."""
UNREACHED = -1

Numbers = NDArray[np.int32]


class Spots(NamedTuple):
    places: Numbers
    """A row for each spot: its picture, its row and its column."""
    channels: Singles
    """A row for each spot, and a last one for everywhere else."""


class Links(NamedTuple):
    """A convolution, with an entry for each spot in each window that covers it."""

    spots: Numbers
    offsets: Numbers
    """Where the spot lies in the window."""
    windows: Numbers


@entry_point
def find_spots(stacks: Bytes, background: Bytes, width: int, found: Spots) -> int:
    """Returns how many there are.

    The channels are what is unusual in the newest frame, and each frame's change from the last.
    """
    count, words, usual_words = 0, stacks.view(np.uint64), background.view(np.uint64)
    for n in range(len(stacks)):
        for word in range(len(usual_words)):
            if not _unusual(words[n], usual_words, word):
                continue
            for pixel in range(WORD * word, WORD * word + WORD):
                if _unusual(stacks[n], background, pixel):
                    place, channels = found.places[count], found.channels[count]
                    place[0], place[1], place[2] = n, pixel // width, pixel % width
                    a, b, c, d = stacks[n, :, pixel]
                    channels[0], channels[1] = _difference(a, background[pixel]), _difference(a, b)
                    channels[2], channels[3] = _difference(b, c), _difference(c, d)
                    count += 1
    found.channels[count] = 0
    return count


@kernel
def _unusual(stack: NDArray, background: NDArray, at: int) -> int:
    usual = background[at]
    newer = (stack[0, at] ^ usual) | (stack[1, at] ^ usual)
    return newer | (stack[2, at] ^ usual) | (stack[3, at] ^ usual)


@kernel
def _difference(one: int, other: int) -> np.float32:
    return (np.float32(one) - np.float32(other)) * SCALE


@kernel
def _windows(place: int, window: int, stride: int, count: int) -> range:
    """Along one axis: the windows that cover this place."""
    return range(max(0, (place - window) // stride + 1), min(count, place // stride + 1))


@entry_point
def link(
    places: Numbers,
    window: tuple[int, int],
    stride: int,
    numbers: Numbers,
    reached: Numbers,
    links: Links,
) -> tuple[int, int]:
    """Fills `links`. A window that is still `UNREACHED` gets a number, and its place in `reached`.

    `numbers` lies as pictures × rows × columns. Returns how many links and new windows there are.
    """
    count, new, (height, width) = 0, 0, window
    for spot in range(len(places)):
        n, y, x = places[spot, 0], places[spot, 1], places[spot, 2]
        for row in _windows(y, height, stride, numbers.shape[1]):
            for column in _windows(x, width, stride, numbers.shape[2]):
                if numbers[n, row, column] == UNREACHED:
                    numbers[n, row, column] = new
                    reached[new, 0], reached[new, 1], reached[new, 2] = n, row, column
                    new += 1
                links.spots[count], links.windows[count] = spot, numbers[n, row, column]
                links.offsets[count] = (y - row * stride) * width + x - column * stride
                count += 1
    return count, new


@entry_point
def convolve(
    links: Links, channels: Singles, usual: Singles, weights: Singles, outputs: Singles
) -> None:
    """Adds what the spots give, beyond what the usual channels would.

    The weights lie as offsets × channels × filters, and the channels come in fours.
    """
    for n in range(len(links.spots)):
        x, w, sums = channels[links.spots[n]], weights[links.offsets[n]], outputs[links.windows[n]]
        for four in range(len(x) // 4):
            i, j, k, m = 4 * four, 4 * four + 1, 4 * four + 2, 4 * four + 3
            a, b, c, d = x[i] - usual[i], x[j] - usual[j], x[k] - usual[k], x[m] - usual[m]
            for f in range(len(sums)):
                sums[f] += a * w[i, f] + b * w[j, f] + c * w[k, f] + d * w[m, f]


@entry_point
def convolve_back(
    links: Links, channels: Singles, usual: Singles, slopes: Singles, gradient: Singles
) -> None:
    """Given a loss's slope in each output of `convolve`, adds up its slope in each weight."""
    for n in range(len(links.spots)):
        x, g, along = channels[links.spots[n]], gradient[links.offsets[n]], slopes[links.windows[n]]
        for channel in range(len(x)):
            value = x[channel] - usual[channel]
            for f in range(len(along)):
                g[channel, f] += value * along[f]
