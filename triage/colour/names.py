"""The colour spaces that the paper compares."""

from enum import StrEnum


class ColourSpace(StrEnum):
    RGB = "rgb"
    CIELAB = "cielab"
    CAM16_UCS = "cam16"
