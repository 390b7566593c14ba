"""sRGB to CIELAB and CAM16-UCS, on NumPy arrays or torch tensors of any shape (..., 3).

sRGB runs from 0 to 255. Tests hold both results to colour-science, which is too slow per image.
"""

import math
from typing import Any

from array_api_compat import array_namespace, device

from triage.colour.names import ColourSpace

Array = Any
"""What comes out is of the kind that went in. Autocast must be off."""

# CAM16's viewing conditions: sRGB's reference room (64 lux, a 20% grey), and the dim surround.
ADAPTING_LUMINANCE = 64 / math.pi * 0.2
BACKGROUND_LUMINANCE = 20.0
_F, _C, _N_C = 0.9, 0.59, 0.9

_D65 = (0.3127 / 0.3290, 1.0, (1 - 0.3127 - 0.3290) / 0.3290)
_RGB_TO_XYZ = ((0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505))
_M16 = (
    (0.401288, 0.650173, -0.051461),
    (-0.250268, 1.204414, 0.045854),
    (-0.002079, 0.048952, 0.953127),
)


def srgb_to(space: ColourSpace, srgb: Array) -> Array:
    """Coordinates in which Euclidean distance is that space's colour difference."""
    if space is ColourSpace.RGB:
        return floats_like(srgb, srgb)
    xyz = srgb_to_xyz(srgb)
    return xyz_to_cielab(xyz) if space is ColourSpace.CIELAB else xyz_to_cam16_ucs(xyz)


def floats_like(like: Array, values: object) -> Array:
    xp = array_namespace(like)
    return xp.asarray(values, dtype=xp.float32, device=device(like))


def srgb_to_xyz(srgb: Array) -> Array:
    """IEC 61966-2-1. Y runs from 0 to 1."""
    xp, encoded = array_namespace(srgb), floats_like(srgb, srgb) / 255
    linear = xp.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return linear @ floats_like(linear, _RGB_TO_XYZ).T


def xyz_to_cielab(xyz: Array) -> Array:
    """CIE 1976 under D65. L* runs from 0 to 100."""
    xp, ratio = array_namespace(xyz), xyz / floats_like(xyz, _D65)
    f = xp.where(ratio > (6 / 29) ** 3, ratio ** (1 / 3), ratio * 841 / 108 + 4 / 29)
    f_x, f_y, f_z = xp.unstack(f, axis=-1)
    return xp.stack([116 * f_y - 16, 500 * (f_x - f_y), 200 * (f_y - f_z)], axis=-1)


def xyz_to_cam16_ucs(xyz: Array) -> Array:
    """J', a', b' (Serrano et al. 2022, equations 2 to 5). J' runs from 0 to 100."""
    xp, (J, M, h) = array_namespace(xyz), _xyz_to_cam16(xyz)
    M_p = xp.log1p(0.0228 * M) / 0.0228
    return xp.stack([1.7 * J / (1 + 0.007 * J), M_p * xp.cos(h), M_p * xp.sin(h)], axis=-1)


def _xyz_to_cam16(xyz: Array) -> tuple[Array, Array, Array]:
    """Lightness J, colourfulness M and hue angle h in radians, named as in the CAM16 standard."""
    L_A, n = ADAPTING_LUMINANCE, BACKGROUND_LUMINANCE / 100
    k4 = (5 * L_A + 1) ** -4
    F_L = k4 * L_A + 0.1 * (1 - k4) ** 2 * (5 * L_A) ** (1 / 3)
    N_bb, z = 0.725 * n**-0.2, 1.48 + math.sqrt(n)
    D = _F * (1 - math.exp((-L_A - 42) / 92) / 3.6)

    xp, m16 = array_namespace(xyz), floats_like(xyz, _M16).T
    white = floats_like(xyz, _D65) @ m16

    def responses(cones: Array) -> tuple[Array, ...]:
        # Without the standard's + 0.1, which cancels everywhere but in t.
        adapted = (F_L * cones * (D / white + 1 - D)).clip(0) ** 0.42
        return tuple(xp.unstack(400 * adapted / (adapted + 27.13), axis=-1))

    R, G, B = responses(xyz @ m16)
    R_w, G_w, B_w = responses(white)
    a, b = R - 12 * G / 11 + B / 11, (R + G - 2 * B) / 9
    h = xp.atan2(b, a)
    J = 100 * ((2 * R + G + B / 20) / (2 * R_w + G_w + B_w / 20)) ** (_C * z)
    e_t = (xp.cos(h + 2) + 3.8) / 4
    t = 50_000 / 13 * _N_C * N_bb * e_t * xp.hypot(a, b) / (R + G + 21 * B / 20 + 0.305)
    C = t**0.9 * (J / 100) ** 0.5 * (1.64 - 0.29**n) ** 0.73
    return J, C * F_L**0.25, h
