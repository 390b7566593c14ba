"""What can surround the lesion in a frame: an eyepiece, a border, a screen, a drape, more skin."""

import string
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from triage.images.frames import Size
from triage.training.synthetic_negatives import draw_negative

_DRAPES = ("#2a64b4", "#4f9ad0", "#2f8a78", "#1d3560", "#e8e8ec", "#8a8a90", "#202024", "#a9cde6")
_SCREENS = ("#000000", "#000000", "#ffffff", "#f2f2f7", "#1c1c1e", "#e5ddd5", "#0b141a")


@dataclass(frozen=True)
class Surroundings:
    """A background, and the window in it through which a picture shows."""

    background: Image.Image
    corner: tuple[int, int]
    """Where the picture's top left corner goes."""
    window: Image.Image
    """The picture's opacity, in the picture's size."""
    is_skin: bool = False

    def around(self, picture: Image.Image) -> Image.Image:
        framed = self.background.copy()
        framed.paste(picture, self.corner, self.window)
        return framed


Surround = Callable[[Image.Image, Random], Surroundings]


def round_field(picture: Image.Image, chance: Random) -> Surroundings:
    """A dermatoscope's round field, small in the frame of the phone behind it."""
    diameter = min(picture.size)
    width = diameter / chance.uniform(0.55, 1)
    sides = [round(width), round(width * chance.choice([1, 4 / 3, 4 / 3, 16 / 9]))]
    chance.shuffle(sides)
    frame = (sides[0], sides[1])
    window = _oval(picture.size, (diameter, diameter), chance)
    return Surroundings(_darkness(frame, chance), _near_middle(picture.size, frame, chance), window)


def dark_corners(picture: Image.Image, chance: Random) -> Surroundings:
    """A round field that fills the frame, as it does once it has been cropped."""
    reach = chance.uniform(0.96, 1.3)
    window = _oval(picture.size, (picture.width * reach, picture.height * reach), chance)
    return Surroundings(_darkness(picture.size, chance), (0, 0), window)


def border(picture: Image.Image, chance: Random) -> Surroundings:
    width, height = (
        round(length * chance.choice([1.02, chance.uniform(1.05, 1.6)])) for length in picture.size
    )
    background = Image.new("RGB", (width, height), chance.choice(_SCREENS))
    corner = _near_middle(picture.size, background.size, chance)
    return Surroundings(background, corner, Image.new("L", picture.size, 255))


def screenshot(picture: Image.Image, chance: Random) -> Surroundings:
    """A phone's or a desktop's screen, with the picture among its text and buttons."""
    if chance.random() < 0.7:
        width = round(picture.width * chance.choice([1, chance.uniform(1, 1.4)]))
        height = max(picture.height, round(width * chance.uniform(1.7, 2.2)))
    else:
        height = round(picture.height * chance.uniform(1.2, 1.8))
        width = max(picture.width, round(height * 16 / 9))
    screen = Image.new("RGB", (width, height), chance.choice(_SCREENS))
    pen = ImageDraw.Draw(screen)
    for _ in range(chance.randint(0, 5)):
        left, top = chance.uniform(-0.3, 0.8) * width, chance.uniform(0, 1) * height
        box = (left, top, left + chance.uniform(0.2, 1.3) * width, top + height * 0.06)
        pen.rounded_rectangle(box, 6, chance.choice(_DRAPES + _SCREENS))
    for _ in range(chance.randint(3, 12)):
        words = "".join(chance.choices(string.ascii_letters + " " * 9, k=chance.randint(4, 30)))
        place = (chance.uniform(0, 0.7) * width, chance.uniform(0, 1) * height)
        pen.text(place, words, chance.choice(_SCREENS), font_size=max(6, min(width, height) // 28))
    corner = _near_middle(picture.size, screen.size, chance, wander=0.4)
    return Surroundings(screen, corner, Image.new("L", picture.size, 255))


def drape(picture: Image.Image, chance: Random) -> Surroundings:
    """A limb or a patch of skin, with cloth or a room behind it."""
    width, height = picture.size
    if chance.random() < 0.6:
        limb = chance.sample([chance.uniform(0.6, 1), 4], 2)
        window = _oval(picture.size, (width * limb[0], height * limb[1]), chance)
        grown = [chance.uniform(1, 1.8) if share <= 1 else 1 for share in limb]
    else:
        window = _oval(picture.size, (width * 1.1, height * 1.1), chance)
        grown = [chance.uniform(1, 1.6) for _ in "xy"]
    frame = (round(width * grown[0]), round(height * grown[1]))
    if chance.random() < 0.65:
        background = _mottled(Image.new("RGB", frame, chance.choice(_DRAPES)), 14, chance)
    else:
        background = Image.fromarray(draw_negative(chance, 192)).resize(frame)
    return Surroundings(background, _near_middle(picture.size, frame, chance, wander=0.4), window)


def wider_skin(picture: Image.Image, chance: Random, frame: Size | None = None) -> Surroundings:
    """Plain skin of the picture's own colour, so that the lesion is small and off-centre."""
    if frame is None:
        distance = chance.uniform(1.2, 2.4)
        width, height = (distance * chance.uniform(0.85, 1.3) * each for each in picture.size)
        frame = (round(width), round(height))
    thumbnail = np.asarray(picture.resize((8, 8)))
    rim = np.concatenate([thumbnail[0], thumbnail[-1], thumbnail[:, 0], thumbnail[:, -1]])
    colour = tuple(np.median(rim, 0).astype(int).tolist())
    background = _mottled(Image.new("RGB", frame, colour), 5, chance)
    feather = min(picture.size) // 16
    window = Image.new("L", picture.size)
    window.paste(255, (feather, feather, picture.width - feather, picture.height - feather))
    window = window.filter(ImageFilter.BoxBlur(feather))
    corner = _near_middle(picture.size, frame, chance, wander=0.5)
    return Surroundings(background, corner, window, is_skin=True)


def _near_middle(inner: Size, outer: Size, chance: Random, wander: float = 0.2) -> tuple[int, int]:
    """The corner of `inner`. A `wander` of 0.5 lets it reach the edge."""
    left, top = (
        round((room - length) * (0.5 + chance.uniform(-wander, wander)))
        if room > length
        else (room - length) // 2
        for length, room in zip(inner, outer, strict=True)
    )
    return left, top


def _oval(size: Size, diameters: tuple[float, float], chance: Random) -> Image.Image:
    left, top = (size[0] - diameters[0]) / 2, (size[1] - diameters[1]) / 2
    oval = Image.new("L", size)
    ImageDraw.Draw(oval).ellipse((left, top, size[0] - left, size[1] - top), 255)
    return oval.filter(ImageFilter.BoxBlur(min(size) * chance.choice([0.003, 0.01, 0.03])))


def _darkness(size: Size, chance: Random) -> Image.Image:
    level = chance.choice([0, 5, chance.randint(5, 40)])
    return _mottled(Image.new("RGB", size, (level, level, level)), level / 4, chance)


def _mottled(image: Image.Image, strength: float, chance: Random) -> Image.Image:
    """With folds, blotches and grain of up to `strength` levels each."""
    noise = np.random.default_rng(chance.getrandbits(32))
    pixels = np.asarray(image, np.float32)
    for cells in (4, 24, 160):
        grain = Image.fromarray(noise.standard_normal((cells, cells), np.float32))
        enlarged = np.asarray(grain.resize(image.size, Image.Resampling.BILINEAR))
        pixels += chance.uniform(0, strength) * enlarged[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
