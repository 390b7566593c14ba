"""The representative colours of the dermoscopic patterns, as a bundle stores them."""

from typing import Annotated

from pydantic import Field

from triage.colour.names import ColourSpace
from triage.records import Record

HexColour = Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]


class PaletteColour(Record):
    centre: tuple[float, float, float]
    """Its coordinates in the palette's colour space."""
    srgb: HexColour


class Palette(Record):
    space: ColourSpace
    colours: Annotated[tuple[PaletteColour, ...], Field(min_length=1)]
    merge_threshold: float
    """The distance below which the patterns' centres were merged."""
