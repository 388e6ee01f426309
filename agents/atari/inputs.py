"""Turns stacks of frames into a network's input: the paper's way, or the fast recipe's."""

from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import conv2d

from ...worlds.emulator import RAM_BYTES, Bytes
from ..deep.layout import Singles
from .frames import STACK, scale_frames
from .parts import Design
from .spots import Spots, convolve, convolve_back, find_spots


class GameInputs:
    def __init__(self, design: Design, background: Bytes) -> None:
        self.design, self._background = design, background
        self._size = design.size or (1, RAM_BYTES)
        self._nothing_illegal = np.zeros((1, design.actions), np.float32)

    def encode(self, stacks: Bytes) -> "Singles | Motion":
        if self.design.sees_motion and self.design.size:
            return Motion(self._spots(stacks), len(stacks), *self._size)
        return self.arranged(self.dense(stacks))

    def mask(self, stacks: Bytes) -> Singles:
        return self._nothing_illegal

    def dense(self, stacks: Bytes) -> Singles:
        """Stacks × pixels × channels."""
        inputs = np.zeros((len(stacks), stacks.shape[2], STACK), np.float32)
        if self.design.sees_motion:
            places, channels = self._spots(stacks)
            inputs.reshape(-1, *self._size, STACK)[*places.T] = channels
        else:
            scale_frames(stacks, inputs)
        return inputs

    def arranged(self, dense: Any) -> Any:  # noqa: ANN401
        """An array or a tensor, as the first layer takes it. In memory the channels stay last."""
        if not self.design.size:
            return dense.reshape(len(dense), -1)
        return dense.swapaxes(1, 2).reshape(-1, STACK, *self._size)

    def _spots(self, stacks: Bytes) -> Spots:
        room = len(stacks) * stacks.shape[2]
        found = Spots(np.empty((room, 3), np.int32), np.empty((room, STACK), np.float32))
        count = find_spots(stacks, self._background, self._size[1], found)
        return Spots(found.places[:count], found.channels[:count])


class Motion:
    """Pictures that are zero but for some spots, and that can take a network's first layer."""

    def __init__(self, spots: Spots, count: int, height: int, width: int) -> None:
        self.spots, self.count, self.size = spots, count, (height, width)

    def convolve(self, weight: Tensor, bias: Tensor, stride: int) -> Tensor:
        if weight.is_cpu:
            return cast(Tensor, _Convolution.apply(weight, bias, stride, self))
        places, channels = (torch.from_numpy(each).to(weight.device) for each in self.spots)
        whole = channels.new_zeros(self.count, *self.size, STACK)
        whole[tuple(places.T)] = channels
        maps = conv2d(whole.permute(0, 3, 1, 2), weight.permute(0, 3, 1, 2), bias, stride)
        return maps.permute(0, 2, 3, 1)


class _Convolution(torch.autograd.Function):
    """On the CPU, it visits only the spots."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, bias: Tensor, stride: int, seen: Motion) -> Tensor:  # noqa: ANN401
        weights: NDArray = np.moveaxis(weight.numpy(), 0, 3).copy()
        sides = (
            (side - n) // stride + 1 for side, n in zip(seen.size, weights.shape, strict=False)
        )
        outputs = bias.expand(seen.count, *sides, -1).contiguous()
        convolve(seen.spots, weights, stride, outputs.numpy())
        ctx.needed = seen.spots, stride, weights.shape
        return outputs

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, Tensor, None, None]:  # noqa: ANN401
        (spots, stride, shape), along = ctx.needed, slopes[0].contiguous()
        gradient = np.zeros(shape, np.float32)
        convolve_back(spots, along.numpy(), stride, gradient)
        of_bias = torch.ones(along.numel() // shape[3]) @ along.view(-1, shape[3])
        return torch.from_numpy(gradient).permute(3, 0, 1, 2), of_bias, None, None
