"""Random changes that leave a lesion what it is, a batch at a time on the training device.

They stand for the differences between cameras: framing, white balance, exposure and sharpness.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional


def augment(pixels: Tensor, side: int, zoom: float | Tensor = 0.0) -> Tensor:
    """From (images, channels, any, any) to (images, channels, side, side).

    The first three channels are sRGB from 0 to 255. Any others, such as a mask, only move with
    them. `zoom` is the logarithm of the typical enlargement, or (images, 1) of them.
    """
    # A little larger than the output, so that zooming out does not alias, nor zooming in blur.
    working_side = min(pixels.shape[-1], side * 5 // 4)
    shrunk = functional.interpolate(pixels.float(), working_side, mode="bilinear", antialias=True)
    moved = _reframe(shrunk, side, zoom)
    return torch.cat([_recolour(_resharpen(moved[:, :3]) / 255) * 255, moved[:, 3:]], 1)


def _uniform(like: Tensor, reach: float, *shape: int) -> Tensor:
    """For each image, numbers between -reach and reach."""
    return (2 * torch.rand(len(like), *shape, device=like.device) - 1) * reach


def _reframe(pixels: Tensor, side: int, zoom: float | Tensor) -> Tensor:
    angle = _uniform(pixels, math.pi)
    span = (_uniform(pixels, 0.25, 1) + _uniform(pixels, 0.08, 2) - zoom).exp()
    span[:, 0] *= torch.where(_uniform(pixels, 1) < 0, -1, 1)
    rotation = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    affine = torch.cat([rotation * span[:, None, :], _uniform(pixels, 0.12, 2, 1)], 2)
    grid = functional.affine_grid(affine, [len(pixels), 3, side, side], align_corners=False)
    return functional.grid_sample(pixels, grid, padding_mode="reflection", align_corners=False)


def _resharpen(pixels: Tensor) -> Tensor:
    blurred = functional.avg_pool2d(pixels, 3, stride=1, padding=1, count_include_pad=False)
    # Centred on sharpening, which gives back the detail that resampling took.
    return pixels + (_uniform(pixels, 0.9, 1, 1, 1) + 0.3) * (pixels - blurred)


def _recolour(rgb: Tensor) -> Tensor:
    exposure, white_balance = _uniform(rgb, 0.18, 1, 1, 1), _uniform(rgb, 0.08, 3, 1, 1)
    rgb = rgb * (exposure + white_balance).exp()
    grey = rgb.mean(1, keepdim=True)
    rgb = grey + (rgb - grey) * _uniform(rgb, 0.2, 1, 1, 1).exp()
    average = rgb.mean((2, 3), keepdim=True)
    return (average + (rgb - average) * _uniform(rgb, 0.2, 1, 1, 1).exp()).clamp(0, 1)
