"""The eight configurations of the paper's Tables 2 and 3."""

from enum import StrEnum

from triage.colour.names import ColourSpace


class Texture(StrEnum):
    GREY = "glcm"
    COLOUR = "ccm"


class Configuration(StrEnum):
    """Named architecture-space-texture, in the tables' order."""

    SINGLE = "single"
    DUAL_RGB = "dual-rgb"
    DUAL_CIELAB = "dual-cielab"
    DUAL_CAM16 = "dual-cam16"
    TRIPLE_CIELAB_GLCM = "triple-cielab-glcm"
    TRIPLE_CAM16_GLCM = "triple-cam16-glcm"
    TRIPLE_CIELAB_CCM = "triple-cielab-ccm"
    TRIPLE_CAM16_CCM = "triple-cam16-ccm"

    @property
    def space(self) -> ColourSpace | None:
        """Of the quantised image, if there is one."""
        return next(map(ColourSpace, self.split("-")[1:2]), None)

    @property
    def texture(self) -> Texture | None:
        return next(map(Texture, self.split("-")[2:]), None)
