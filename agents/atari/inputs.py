"""Turns stacks of frames into a network's input: the paper's way, or the fast recipe's."""

from typing import Any

import numpy as np

from ...worlds.emulator import RAM_BYTES, Bytes
from ..deep.layout import Singles
from .frames import STACK, scale_frames
from .motion import Motion
from .parts import Design
from .spots import Spots, find_spots


class GameInputs:
    def __init__(self, design: Design, background: Bytes) -> None:
        self.design, self._background = design, background
        self._size = design.size or (1, RAM_BYTES)
        self._nothing_illegal = np.zeros((1, design.actions), np.float32)

    def encode(self, stacks: Bytes) -> Singles | Motion:
        if self.design.sees_motion and self.design.size:
            return self._motion(stacks)
        return self.arranged(self.dense(stacks))

    def mask(self, stacks: Bytes) -> Singles:
        return self._nothing_illegal

    def dense(self, stacks: Bytes) -> Singles:
        """Stacks × pixels × channels."""
        if self.design.sees_motion:
            return self._motion(stacks).whole().reshape(len(stacks), -1, STACK)
        inputs = np.empty((len(stacks), stacks.shape[2], STACK), np.float32)
        scale_frames(stacks, inputs)
        return inputs

    def arranged(self, dense: Any) -> Any:  # noqa: ANN401
        """An array or a tensor, as the first layer takes it. In memory the channels stay last."""
        if not self.design.size:
            return dense.reshape(len(dense), -1)
        return dense.swapaxes(1, 2).reshape(-1, STACK, *self._size)

    def _motion(self, stacks: Bytes) -> Motion:
        room = len(stacks) * stacks.shape[2] + 1
        found = Spots(np.empty((room, 3), np.int32), np.empty((room, STACK), np.float32))
        count = find_spots(np.ascontiguousarray(stacks), self._background, self._size[1], found)
        spots = Spots(found.places[:count], found.channels[: count + 1])
        return Motion(spots, len(stacks), self._size)
