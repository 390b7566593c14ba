"""A: the paper's triple network written the plain way. Its weights do not affect its time."""

import io

import colour
import numpy as np
import torch
import torchvision
from PIL import Image

from triage.bundle import read_bundle
from triage.colour.clustering import VIEWING
from triage.colour.cooccurrence import COLOUR_OFFSETS
from triage.networks.devices import choose_device


def paper_pipeline(device):
    device = choose_device(device)
    palette = read_bundle().description.palette.colours
    centres = np.array([each.centre for each in palette])
    paints = np.array([list(bytes.fromhex(each.srgb[1:])) for each in palette]) / 255
    branches = [torchvision.models.vgg16().features.eval().to(device) for _ in range(2)]
    head = torch.nn.Linear(2 * 512 + 7 * len(COLOUR_OFFSETS), 7).to(device)

    @torch.inference_mode()
    def assess(data):
        rgb = np.asarray(Image.open(io.BytesIO(data)).convert("RGB").resize((256, 256))) / 255
        ucs = colour.XYZ_to_CAM16UCS(colour.sRGB_to_XYZ(rgb), **VIEWING)
        indices = np.linalg.norm(ucs[:, :, None] - centres, axis=-1).argmin(-1)
        texture = np.concatenate([_measures(indices, centres, *step) for step in COLOUR_OFFSETS])
        pictures = torch.tensor(
            np.array([rgb, paints[indices]]), dtype=torch.float32, device=device
        )
        pooled = [
            branch(picture.permute(2, 0, 1)[None]).mean((2, 3))[0]
            for branch, picture in zip(branches, pictures, strict=True)
        ]
        return head(torch.cat([*pooled, pooled[0].new_tensor(texture)])).sigmoid().tolist()

    return assess


def _measures(indices, centres, down, right):
    colours = len(centres)
    neighbours = np.roll(indices, (-down, -right), (0, 1))
    pairs = indices * colours + neighbours
    counts = np.bincount(pairs.ravel(), minlength=colours**2)
    P = counts.reshape(colours, colours) / pairs.size
    mean = P.sum(1) @ centres
    delta = np.linalg.norm(centres - mean, axis=1)
    variance = P.sum(1) @ delta**2
    homogeneity = (P / (1 + np.square(centres[:, None] - centres).sum(-1))).sum()
    entropy = -(P[P > 0] * np.log(P[P > 0])).sum()
    correlation = delta @ P @ delta / (variance + 1e-9)
    return [homogeneity, *mean, variance, correlation, entropy]
