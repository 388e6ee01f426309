"""One Atari console, stepped frame by frame, which can be seen in colour and rewound."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import csr_array

Bytes = NDArray[np.uint8]
Size = tuple[int, int]
"""Rows and columns."""

ALL_ACTIONS = (
    *("noop", "fire", "up", "right", "left", "down"),
    *("up-right", "up-left", "down-right", "down-left"),
    *("up-fire", "right-fire", "left-fire", "down-fire"),
    *("up-right-fire", "up-left-fire", "down-right-fire", "down-left-fire"),
)
"""In the emulator's order."""
FRAMES_A_STEP = 4
MOST_NOOPS = 30
RAM_BYTES = 128


@cache
def games() -> tuple[str, ...]:
    """A few of ale-py's cartridges need two players, and loading one would end the process."""
    from ale_py import ALEInterface, roms

    return tuple(
        game
        for game in sorted(roms.get_all_rom_ids())
        if ALEInterface.isSupportedROM(str(roms.get_rom_path(game)))
    )


@cache
def own_actions(game: str) -> tuple[str, ...]:
    return tuple(ALL_ACTIONS[action.value] for action in _load(game).getMinimalActionSet())


def _load(game: str, seed: int = 0) -> Any:  # noqa: ANN401
    from ale_py import ALEInterface, LoggerMode, roms

    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", seed)
    ale.setFloat("repeat_action_probability", 0.0)  # its own stickiness is lost in a rewind
    ale.loadROM(str(roms.get_rom_path(game)))
    return ale


class Moment(NamedTuple):
    """All of a console's state."""

    emulator: object
    random: Any
    held: int
    screens: Bytes
    colours: Bytes


class Console:
    def __init__(self, game: str, sticky: float, rng: Generator) -> None:
        self._ale, self._sticky, self._rng = _load(game, int(rng.random() * 2**31)), sticky, rng
        self._held = 0
        self.colours: Bytes = self._ale.getScreenRGB()
        """The screen, as of the last `look`. The emulator's own is stale after a rewind."""
        self._screens = np.zeros((2, *self.colours.shape[:2]), np.uint8)

    @property
    def lives(self) -> int:
        return self._ale.lives()

    @property
    def over(self) -> bool:
        return self._ale.game_over()

    def reset(self) -> None:
        """A new game, after a random wait, so that no two are alike."""
        self._ale.reset_game()
        self._held = 0
        for _ in range(int(self._rng.random() * MOST_NOOPS) + 1):
            self._ale.act(0)
        self._screens[:] = self._ale.getScreenGrayscale()

    def run(self, action: str, frames: int) -> float:
        """Hold the joystick so for some frames. Returns the change in the score."""
        wanted, score = ALL_ACTIONS.index(action), 0.0
        for left in reversed(range(frames)):
            if self._rng.random() >= self._sticky:
                self._held = wanted
            score += self._ale.act(self._held)
            if left < 2:
                self._screens = self._screens[::-1]  # the older gives way
                self._ale.getScreenGrayscale(self._screens[0])
        return score

    def look(self) -> Bytes:
        self.colours = self._ale.getScreenRGB()
        return self.colours

    def observe(self, size: Size | None) -> Bytes:
        """The memory or, given a size, a small grey picture: one row of bytes either way."""
        if not size:
            return self._ale.getRAM()
        # Games draw some things on every other frame, so take the brighter of the last two.
        grey = self._screens.max(0).astype(np.float32)
        down, across = map(_averaging, grey.shape, size, strict=False)
        # Sparse, since a dense product would leave a BLAS thread spinning on training's core.
        return np.rint((across @ (down @ grey).T).T).astype(np.uint8).ravel()

    def moment(self) -> Moment:
        state, random = self._ale.cloneState(include_rng=True), self._rng.bit_generator.state
        return Moment(state, random, self._held, self._screens.copy(), self.colours)

    def go_to(self, moment: Moment) -> None:
        self._ale.restoreState(moment.emulator)
        self._rng.bit_generator.state, self._held = moment.random, moment.held
        self._screens[:], self.colours = moment.screens, moment.colours


@cache
def _averaging(length: int, side: int) -> csr_array:
    """The share of each old pixel in each new one, as in the resizing of ale-py's vector games."""
    edges, pixels = np.linspace(0, length, side + 1)[:, None], np.arange(length)
    overlap = np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)
    return csr_array((overlap.clip(0) * side / length).astype(np.float32))
