"""Things that lie on the skin: hair, bubbles in the gel, ink and a ruler's scale."""

import cmath
import math
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter

_INKS = ("#4b2a83", "#5a2d91", "#38206b", "#6a4aa8", "#22307a", "#1c1c28", "#1f4fa0")
_HAIRS = ("#140f0c", "#231812", "#3c281c", "#5a4030", "#d8d0c8")
_SUPERSAMPLING = 2


def hair(image: Image.Image, chance: Random) -> Image.Image:
    image = image.copy()
    along = np.linspace(0, 1, 16)
    with _painting(image, chance.choice(_HAIRS), chance) as (pen, width, height):
        for _ in range(chance.randint(3, 40)):
            start = complex(chance.uniform(0, width), chance.uniform(0, height))
            reach = cmath.rect(chance.uniform(0.2, 1) * width, chance.uniform(0, math.tau))
            bend = 1j * chance.uniform(-0.6, 0.6) * along * (1 - along)
            curve = start + reach * (along - 0.5 + bend)
            thickness = math.ceil(width * chance.uniform(0.001, 0.005))
            pen.line([(point.real, point.imag) for point in curve], 255, thickness)
    return image


def bubbles(image: Image.Image, chance: Random) -> Image.Image:
    image = image.copy()
    with _painting(image, "#f4f0f4", chance) as (pen, width, height):
        for _ in range(chance.randint(3, 25)):
            centre = (chance.uniform(0, width), chance.uniform(0, height))
            radius = width * chance.uniform(0.005, 0.035)
            pen.circle(centre, radius, chance.randint(0, 80), 255, math.ceil(width * 0.004))
    return image


def ink_dots(image: Image.Image, chance: Random) -> Image.Image:
    """A surgeon's marks around the lesion."""
    image = image.copy()
    count = chance.randint(2, 8)
    first_angle = chance.uniform(0, math.tau)
    with _painting(image, chance.choice(_INKS), chance) as (pen, width, height):
        for number in range(count):
            angle = first_angle + math.tau * (number + chance.uniform(-0.2, 0.2)) / count
            offset = cmath.rect(chance.uniform(0.36, 0.5), angle)
            x, y = width * (0.5 + offset.real), height * (0.5 + offset.imag)
            across, down = (width * chance.uniform(0.025, 0.06) for _ in "xy")
            pen.ellipse((x - across, y - down, x + across, y + down), 255)
    return image


def pen_ring(image: Image.Image, chance: Random) -> Image.Image:
    """A referrer's ring around the lesion, which may not quite close."""
    image = image.copy()
    with _painting(image, chance.choice(_INKS), chance) as (pen, width, height):
        radius = chance.uniform(0.28, 0.46) * min(width, height)
        across, down = (radius * chance.uniform(0.88, 1.12) for _ in "xy")
        box = (width / 2 - across, height / 2 - down, width / 2 + across, height / 2 + down)
        start = chance.uniform(0, 360)
        thickness = math.ceil(width * chance.uniform(0.007, 0.028))
        pen.arc(box, start, start + chance.uniform(300, 420), 255, thickness)
    return image


def ruler(image: Image.Image, chance: Random) -> Image.Image:
    image = image.copy()
    with _painting(image, chance.choice(["#101010", "#f0f0f0"]), chance) as (pen, width, height):
        step = width * chance.uniform(0.015, 0.06)
        left = width * chance.uniform(0.05, 0.4)
        top = height * chance.choice([chance.uniform(0.02, 0.15), chance.uniform(0.75, 0.9)])
        for tick in range(chance.randint(6, 21)):
            length = height * (0.07 if tick % 5 == 0 else 0.04)
            x = left + tick * step
            pen.line((x, top, x, top + length), 255, math.ceil(width * 0.004))
    return image


@contextmanager
def _painting(
    image: Image.Image, colour: str, chance: Random
) -> Iterator[tuple[ImageDraw.ImageDraw, int, int]]:
    """Yields a pen and the size of its stencil, through which `colour` is then painted."""
    stencil = Image.new("L", (image.width * _SUPERSAMPLING, image.height * _SUPERSAMPLING))
    yield ImageDraw.Draw(stencil), stencil.width, stencil.height
    softened = stencil.reduce(_SUPERSAMPLING).filter(ImageFilter.BoxBlur(chance.uniform(0, 0.7)))
    opacity = chance.uniform(0.6, 1)
    image.paste(ImageColor.getrgb(colour), mask=softened.point(lambda level: level * opacity))
