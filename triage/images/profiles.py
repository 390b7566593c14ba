"""Colour profiles: making one for a colour space that is only named, and converting to sRGB."""

import io
from contextlib import suppress
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

_SRGB = ImageCms.createProfile("sRGB")
_D65, _D50, _DCI_WHITE = (0.3127, 0.3290), (0.3457, 0.3585), (0.314, 0.351)
_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))

# The code points of ITU-T H.273, which HEIC, AVIF and PNG use: white, then red, green and blue.
_BT_709, _DISPLAY_P3 = 1, 12
_PRIMARIES = {
    _BT_709: (_D65, (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)),
    9: (_D65, (0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    11: (_DCI_WHITE, *_P3),
    _DISPLAY_P3: (_D65, *_P3),
}
_SRGB_CURVE, _PQ, _HLG = 13, 16, 18
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}
_PAPER_WHITE_NITS = 203

_ADOBE_RGB = (_D65, (0.64, 0.33), (0.21, 0.71), (0.15, 0.06))
_ROMM_RGB = (_D50, (0.7347, 0.2653), (0.1596, 0.8404), (0.0366, 0.0001))
_LEVELS = np.linspace(0, 1, 1024)


@cache
def profile_for_code_points(primaries: int, transfer: int) -> bytes | None:
    """None for sRGB. Unspecified values and the video curves are shown as sRGB, as browsers do."""
    if primaries not in _PRIMARIES:
        primaries = _BT_709
    if primaries == _BT_709 and transfer not in (*_GAMMAS, _PQ, _HLG):
        return None
    return _profile(_PRIMARIES[primaries], _linear_light(transfer))


@cache
def profile_named(name: str) -> bytes | None:
    """For a defined term of DICOM's Color Space (0028,2002). None for sRGB or any other."""
    if name == "ADOBERGB":
        return _profile(_ADOBE_RGB, _LEVELS ** (563 / 256))
    if name == "ROMMRGB":
        return _profile(_ROMM_RGB, _LEVELS**1.8)
    if name == "DISPLAYP3":
        return profile_for_code_points(_DISPLAY_P3, _SRGB_CURVE)
    return None


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """A profile that is damaged, or is for other channels than the picture has, is passed over."""
    if profile and image.mode != "L":
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        with suppress(ImageCms.PyCMSError):
            source = ImageCms.getOpenProfile(io.BytesIO(profile))
            converted = ImageCms.profileToProfile(image, source, _SRGB, outputMode=mode)
            image = cast(Image.Image, converted)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")


def _linear_light(transfer: int) -> NDArray[Any]:
    """For each of `_LEVELS`. The HDR curves of ITU-R BT.2100 are clipped at paper white."""
    if transfer in _GAMMAS:
        return _LEVELS ** _GAMMAS[transfer]
    if transfer == _PQ:
        power = _LEVELS ** (1 / 78.84375)
        ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        nits = 10_000 * ratio ** (1 / 0.1593017578125)
    elif transfer == _HLG:
        highlights = (np.exp((_LEVELS - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(_LEVELS <= 0.5, _LEVELS**2 / 3, highlights) ** 1.2
    else:
        return np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.minimum(nits / _PAPER_WHITE_NITS, 1))


def _profile(chromaticities: tuple[tuple[float, float], ...], curve: NDArray[Any]) -> bytes:
    import imagecodecs

    white, *primaries = chromaticities
    return imagecodecs.cms_profile(
        "rgb",
        whitepoint=[*white, 1],
        primaries=[value for x, y in primaries for value in (x, y, 1)],
        transferfunction=curve.astype(np.float32),
    )
