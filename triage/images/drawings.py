"""Drawn lesions, for trying the product with no patient's images."""

import math
import random
from collections.abc import Callable

from PIL import Image, ImageChops, ImageDraw, ImageFilter

_SIZE = (900, 675)
_CENTRE = (450, 337)

Point = tuple[float, float]
Painter = Callable[[Image.Image, random.Random], None]


def draw_lesion(kind: str, seed: int = 0) -> Image.Image:
    """A 600 x 450 picture of one of KINDS that says in its corner that it is drawn."""
    chance = random.Random(f"{kind}{seed}")
    picture = Image.new("RGB", _SIZE, (222 + chance.randint(-8, 8), 178, 166))
    KINDS[kind](picture, chance)
    for coarseness, strength in ((24, 0.05), (3, 0.035)):
        size = (_SIZE[0] // coarseness, _SIZE[1] // coarseness)
        grain = Image.frombytes("L", size, chance.randbytes(size[0] * size[1]))
        grain = grain.resize(_SIZE, Image.Resampling.BICUBIC).convert("RGB")
        picture = Image.blend(picture, ImageChops.overlay(picture, grain), 3 * strength)
    picture = picture.filter(ImageFilter.GaussianBlur(1.2)).resize((600, 450))
    ImageDraw.Draw(picture).text((8, 432), "DRAWN EXAMPLE, NOT A PATIENT", fill=(130, 100, 95))
    return picture


def _near(chance: random.Random, reach: float, centre: Point = _CENTRE) -> Point:
    angle, distance = chance.uniform(0, math.tau), reach * math.sqrt(chance.random())
    return centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle)


def _blot(
    chance: random.Random, centre: Point, radius: float, raggedness: float, blur: float
) -> Image.Image:
    """A mask with a wavy outline."""
    waves = [
        (k, chance.uniform(0, raggedness / k), chance.uniform(0, math.tau)) for k in range(2, 8)
    ]
    outline = []
    for angle in (math.tau * step / 90 for step in range(90)):
        reach = radius * (1 + sum(size * math.sin(k * angle + at) for k, size, at in waves))
        outline.append((centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)))
    mask = Image.new("L", _SIZE)
    ImageDraw.Draw(mask).polygon(outline, fill=255)
    return mask.filter(ImageFilter.GaussianBlur(blur))


def _network(chance: random.Random, lines: str, holes: str, mesh: int) -> Image.Image:
    net = Image.new("RGB", _SIZE, lines)
    pen = ImageDraw.Draw(net)
    for row, y in enumerate(range(0, _SIZE[1], mesh)):
        for x in range(row % 2 * mesh // 2, _SIZE[0], mesh):
            pen.circle(_near(chance, mesh / 5, (x, y)), mesh * chance.uniform(0.3, 0.42), holes)
    return net


def _vessel(
    pen: ImageDraw.ImageDraw, chance: random.Random, at: Point, heading: float, width: int
) -> None:
    for _ in range(7):
        heading += chance.uniform(-0.5, 0.5)
        ahead = (at[0] + 11 * math.cos(heading), at[1] + 11 * math.sin(heading))
        pen.line([at, ahead], "#c2434f", width)
        at = ahead
    for turn in (-0.6, 0.6) if width > 2 else ():
        _vessel(pen, chance, at, heading + turn, width - 2)


def _mole(picture: Image.Image, chance: random.Random) -> None:
    net = _network(chance, "#8a4f3a", "#b07a5e", 14)
    picture.paste(net, mask=_blot(chance, _CENTRE, 100, 0.08, 30))


def _bcc(picture: Image.Image, chance: random.Random) -> None:
    picture.paste("#e3aeb0", mask=_blot(chance, _CENTRE, 250, 0.2, 24))
    for radius in (36, 27, 21, *[8] * 9):
        picture.paste("#5f6178", mask=_blot(chance, _near(chance, 170), radius, 0.4, radius / 7))
    for heading in (0.3, 2.2, 4.3):
        start = (_CENTRE[0] - 230 * math.cos(heading), _CENTRE[1] - 230 * math.sin(heading))
        _vessel(ImageDraw.Draw(picture), chance, start, heading, 6)


def _irregular(picture: Image.Image, chance: random.Random) -> None:
    net = _network(chance, "#55301f", "#9c6c4e", 17)
    picture.paste(net, mask=_blot(chance, _CENTRE, 245, 0.5, 9))
    for colour, radius in (("#24171a", 105), ("#6f7c93", 70), ("#d8b9b8", 48), ("#1c1214", 30)):
        picture.paste(colour, mask=_blot(chance, _near(chance, 150), radius, 0.7, radius / 6))


KINDS: dict[str, Painter] = {"mole": _mole, "bcc": _bcc, "irregular": _irregular}
