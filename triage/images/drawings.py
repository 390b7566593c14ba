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
    """Draws one of KINDS at 600 x 450 pixels, with a caption that says that it is not a patient."""
    rng = random.Random(f"{kind}{seed}")
    picture = Image.new("RGB", _SIZE, (222 + rng.randint(-8, 8), 178, 166))
    KINDS[kind](picture, rng)
    picture = _with_grain(picture, rng, grain_size=24, strength=0.15)
    picture = _with_grain(picture, rng, grain_size=3, strength=0.105)
    picture = picture.filter(ImageFilter.GaussianBlur(1.2)).resize((600, 450))
    ImageDraw.Draw(picture).text((8, 432), "DRAWN EXAMPLE, NOT A PATIENT", fill=(130, 100, 95))
    return picture


def _with_grain(
    picture: Image.Image, rng: random.Random, grain_size: int, strength: float
) -> Image.Image:
    """Overlays noise, so that the skin is not perfectly smooth."""
    width = _SIZE[0] // grain_size
    height = _SIZE[1] // grain_size
    noise = Image.frombytes("L", (width, height), rng.randbytes(width * height))
    grain = noise.resize(_SIZE, Image.Resampling.BICUBIC).convert("RGB")
    return Image.blend(picture, ImageChops.overlay(picture, grain), strength)


def _moved(start: Point, angle: float, distance: float) -> Point:
    x, y = start
    return x + distance * math.cos(angle), y + distance * math.sin(angle)


def _near(rng: random.Random, radius: float, centre: Point = _CENTRE) -> Point:
    """Picks a point uniformly from a disc."""
    angle = rng.uniform(0, math.tau)
    distance = radius * math.sqrt(rng.random())
    return _moved(centre, angle, distance)


def _blot(
    rng: random.Random, centre: Point, radius: float, raggedness: float, blur: float
) -> Image.Image:
    """Draws the mask of a disc whose radius is rippled by six random sine waves."""
    waves = []
    for frequency in range(2, 8):
        amplitude = rng.uniform(0, raggedness / frequency)
        phase = rng.uniform(0, math.tau)
        waves.append((frequency, amplitude, phase))
    outline = []
    for step in range(90):
        angle = math.tau * step / 90
        ripple = sum(
            amplitude * math.sin(frequency * angle + phase) for frequency, amplitude, phase in waves
        )
        outline.append(_moved(centre, angle, radius * (1 + ripple)))
    mask = Image.new("L", _SIZE)
    ImageDraw.Draw(mask).polygon(outline, fill=255)
    return mask.filter(ImageFilter.GaussianBlur(blur))


def _pigment_network(rng: random.Random, lines: str, holes: str, mesh: int) -> Image.Image:
    """Draws a honeycomb of holes, `mesh` pixels apart. `lines` and `holes` are their colours."""
    network = Image.new("RGB", _SIZE, lines)
    pen = ImageDraw.Draw(network)
    for row, y in enumerate(range(0, _SIZE[1], mesh)):
        indent = mesh // 2 if row % 2 else 0
        for x in range(indent, _SIZE[0], mesh):
            centre = _near(rng, mesh / 5, (x, y))
            radius = mesh * rng.uniform(0.3, 0.42)
            pen.circle(centre, radius, holes)
    return network


def _vessel(
    pen: ImageDraw.ImageDraw, rng: random.Random, at: Point, heading: float, width: int
) -> None:
    """Draws a wandering vessel, which forks into two thinner ones until it is too thin."""
    for _ in range(7):
        heading += rng.uniform(-0.5, 0.5)
        ahead = _moved(at, heading, 11)
        pen.line([at, ahead], "#c2434f", width)
        at = ahead
    if width > 2:
        _vessel(pen, rng, at, heading - 0.6, width - 2)
        _vessel(pen, rng, at, heading + 0.6, width - 2)


def _mole(picture: Image.Image, rng: random.Random) -> None:
    """Paints a small, even pigment network that is darker in the middle."""
    network = _pigment_network(rng, lines="#a05a42", holes="#c08468", mesh=14)
    picture.paste(network, mask=_blot(rng, _CENTRE, radius=140, raggedness=0.04, blur=50))
    picture.paste("#8e4a36", mask=_blot(rng, _CENTRE, radius=56, raggedness=0.04, blur=35))


def _bcc(picture: Image.Image, rng: random.Random) -> None:
    """Paints a pink patch with blue-gray nests and globules, and branching vessels."""
    picture.paste("#e3aeb0", mask=_blot(rng, _CENTRE, radius=250, raggedness=0.2, blur=24))
    nest_radii = [36, 27, 21]
    globule_radii = [8] * 9
    for radius in nest_radii + globule_radii:
        centre = _near(rng, 170)
        picture.paste("#5f6178", mask=_blot(rng, centre, radius, raggedness=0.4, blur=radius / 7))
    for heading in (0.3, 2.2, 4.3):
        start = _moved(_CENTRE, heading, -230)
        _vessel(ImageDraw.Draw(picture), rng, start, heading, width=6)


def _mottled(mask: Image.Image, rng: random.Random) -> Image.Image:
    """Breaks up a mask's soft edge, as pigment fades unevenly."""
    for grain_size in (40, 16, 6):
        mask = _with_grain(mask.convert("RGB"), rng, grain_size, strength=0.6)
    return mask.convert("L")


def _irregular(picture: Image.Image, rng: random.Random) -> None:
    """Paints a large, ragged lesion with scattered dots, a dark blotch and a blue-gray veil."""
    lesion = _blot(rng, _CENTRE, radius=235, raggedness=0.5, blur=22)
    picture.paste("#93593c", mask=_mottled(lesion, rng))
    for _ in range(70):
        dot = _near(rng, 200)
        ImageDraw.Draw(picture).circle(dot, rng.uniform(1.5, 6), "#4a2c22")
    side = _moved(_CENTRE, rng.uniform(0, math.tau), 85)
    for colour, radius in (("#4a2a20", 140), ("#1e1418", 100), ("#66708a", 62)):
        blotch = _blot(rng, _near(rng, 35, side), radius, raggedness=0.6, blur=radius / 3.5)
        picture.paste(colour, mask=_mottled(blotch, rng))


KINDS: dict[str, Painter] = {"mole": _mole, "bcc": _bcc, "irregular": _irregular}
