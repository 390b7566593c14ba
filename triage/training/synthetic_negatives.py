"""Drawn pictures that are not skin: scenes, forms and screens.

A scene is a heap of overlapping shapes of every size, which has much the statistics of a
photograph of the world.
"""

import random
import string

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from triage.arrays import Pixels

_SIDE = 384
_Colour = tuple[int, ...]


def draw_negative(chance: random.Random, side: int) -> Pixels:
    hues = [chance.choices(range(256), k=3) for _ in range(chance.randint(2, 6))]
    vividness = chance.uniform(0.2, 1)

    def colour() -> _Colour:
        hue, light = chance.choice(hues), chance.gauss(0, 35)
        shade = [sum(hue) / 3 + vividness * (level - sum(hue) / 3) + light for level in hue]
        return tuple(int(min(255, max(0, level))) for level in shade)

    kind = chance.choice(["scene", "scene", "scene", "form", "screen"])
    paper = tuple(chance.randint(170, 250) - drop for drop in (0, 0, 25))
    picture = Image.new("RGB", (_SIDE, _SIDE), paper if kind == "form" else colour())
    pen = ImageDraw.Draw(picture)
    shapes = {"scene": chance.choice([30, 200, 1500]), "screen": 12, "form": 0}[kind]
    horizon = chance.choice([0, chance.uniform(0, 0.6) * _SIDE])
    for size in sorted((4 / chance.uniform(0.02, 1) ** 0.9 for _ in range(shapes)), reverse=True):
        x, y = chance.uniform(0, _SIDE), chance.uniform(horizon, _SIDE)
        size *= (1500 / shapes) ** 0.4
        box = (x - size, y - size * chance.random(), x + size * chance.random(), y + size)
        if kind == "screen" or chance.random() < 0.3:
            pen.rectangle(box, colour())
        elif chance.random() < 0.5:
            pen.ellipse(box, colour())
        else:
            pen.polygon([(chance.gauss(x, size), chance.gauss(y, size)) for _ in "abc"], colour())
    if kind != "scene":
        _write(pen, chance, (30, 30, 60) if kind == "form" else colour())
    return _photographed(picture, chance, side)


def draw_gradient(chance: random.Random, side: int) -> Pixels:
    """Smooth washes of colour, as in a test card, a wall or the sky."""
    cells = (chance.randint(1, 4), chance.randint(2, 4))
    corners = Image.frombytes("RGB", cells, chance.randbytes(3 * cells[0] * cells[1]))
    return np.asarray(corners.resize((side, side)).rotate(chance.choice([0, 90])))


def draw_spot(chance: random.Random, side: int) -> Pixels:
    """A spot on skin, as crude as a negative, so that being drawn is not what tells them."""
    skin = np.array([235, 190, 170]) * chance.uniform(0.35, 1.05) + chance.choices(
        range(-15, 16), k=3
    )
    spot = skin * np.array([chance.uniform(0.75, 1.1), 0.7, 0.7]) * chance.uniform(0.2, 1)
    picture = Image.new("RGB", (_SIDE, _SIDE), tuple(skin.astype(int)))
    centre = [_SIDE * chance.uniform(0.4, 0.6) for _ in "xy"]
    ImageDraw.Draw(picture).circle(centre, chance.uniform(20, 130), tuple(spot.astype(int)))
    return _photographed(picture, chance, side)


def _photographed(picture: Image.Image, chance: random.Random, side: int) -> Pixels:
    picture = picture.filter(ImageFilter.GaussianBlur(chance.uniform(0, 1.2)))
    pixels = np.asarray(picture.resize((side, side)), np.float32)
    noise = np.random.default_rng(chance.getrandbits(32))
    for cells, strength in ((3, 25), (side // 6, 8), (side, 6)):
        grain = Image.fromarray(noise.standard_normal((cells, cells), np.float32))
        pixels += chance.uniform(0, strength) * np.asarray(grain.resize((side, side)))[..., None]
    return pixels.clip(0, 255).astype(np.uint8)


def _write(pen: ImageDraw.ImageDraw, chance: random.Random, ink: _Colour) -> None:
    height = chance.randint(7, 20)
    for y in range(10, _SIDE, height * chance.choice([2, 3])):
        words = "".join(chance.choices(string.ascii_letters + " " * 9, k=chance.randint(8, 60)))
        pen.text((chance.uniform(5, 60), y), words, ink, font_size=height)
        if chance.random() < 0.2:
            pen.rectangle((4, y - 3, _SIDE - 5, y + height + 4), outline=ink)
