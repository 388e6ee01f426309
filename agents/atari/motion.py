"""The fast recipe's input, which takes a network's convolutions by visiting only its spots."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from ..deep.layout import Singles
from ..deep.network import Filters
from .spots import UNREACHED, Links, Spots, convolve, convolve_back, link


class Motion:
    def __init__(self, spots: Spots, count: int, size: tuple[int, int]) -> None:
        self.spots, self.count, self.size = spots, count, size

    def whole(self) -> Singles:
        """Pictures × rows × columns × channels."""
        places, channels = self.spots
        pictures = np.zeros((self.count, *self.size, channels.shape[1]), np.float32)
        pictures[*places.T] = channels[:-1]
        return pictures

    def convolved(self, layers: Sequence[Filters]) -> Tensor:
        """After each of these and its ReLU, laid out as `whole` is."""
        places, channels, size = self.spots.places, torch.from_numpy(self.spots.channels), self.size
        for n, (weight, bias, stride) in enumerate(layers):
            height, width = window = weight.shape[1], weight.shape[2]
            size = (size[0] - height) // stride + 1, (size[1] - width) // stride + 1
            windows, last = self.count * math.prod(size), n == len(layers) - 1
            # The last layer's output is wanted whole, so all its windows have numbers already.
            numbers = np.arange(windows) if last else np.full(windows, UNREACHED)
            numbers = numbers.astype(np.int32).reshape(self.count, *size)
            room = len(places) * math.ceil(height / stride) * math.ceil(width / stride)
            reached, links = np.empty((windows, 3), np.int32), np.empty((3, room), np.int32)
            count, new = link(places, window, stride, numbers, reached, Links(*links))
            plan = Links(*links[:, :count]), windows if last else new
            sums = cast(Tensor, _Convolution.apply(channels, weight, bias, *plan))
            places, channels = reached[:new], sums.relu_()
        return channels[:-1].view(self.count, *size, -1)


class _Convolution(torch.autograd.Function):
    """From `Spots.channels` to the same: what the usual ones give, plus what the spots add."""

    @staticmethod
    def forward(
        ctx: Any,  # noqa: ANN401
        channels: Tensor,
        weight: Tensor,
        bias: Tensor,
        links: Links,
        windows: int,
    ) -> Tensor:
        x, w = channels.numpy(), weight.numpy().reshape(len(weight), -1, weight.shape[3])
        by_offset = w.transpose(1, 2, 0).copy()
        outputs = np.empty((windows + 1, len(w)), np.float32)
        outputs[:] = bias.numpy() + x[-1] @ by_offset.sum(0)
        convolve(links, x, x[-1], by_offset, outputs)
        ctx.needed = links, x, w, weight.shape
        return torch.from_numpy(outputs)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:  # noqa: ANN401
        (links, x, w, shape), along = ctx.needed, slopes[0].contiguous()
        of_bias, of_channels = along.sum(0), None
        of_weight = np.tile(np.outer(x[-1], of_bias.numpy()), (w.shape[1], 1, 1))
        convolve_back(links, x, x[-1], along.numpy(), of_weight)
        if ctx.needs_input_grad[0]:
            of_channels, nothing = torch.zeros(x.shape), np.zeros(len(w), np.float32)
            backwards, by_offset = Links(*links[::-1]), w.transpose(1, 0, 2).copy()
            convolve(backwards, along.numpy(), nothing, by_offset, of_channels.numpy())
            of_all = torch.from_numpy(of_bias.numpy() @ by_offset.sum(0))
            of_channels[-1] = of_all - of_channels.sum(0)
        of_weight = torch.from_numpy(of_weight.transpose(2, 0, 1).reshape(shape))
        return of_channels, of_weight, of_bias, None, None
