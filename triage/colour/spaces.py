"""Converting sRGB to CIELAB and CAM16-UCS, on NumPy arrays or torch tensors of shape (..., 3).

sRGB runs from 0 to 255. colour-science is too slow to call on every image, so it serves only as
the reference in the tests.
"""

import math
from typing import Any

from array_api_compat import array_namespace, device

from triage.colour.names import ColourSpace

Array = Any
"""A NumPy array or a torch tensor. Results are of the same kind. torch's autocast must be off."""

# CAM16's viewing conditions: sRGB's reference room (64 lux, a 20% grey), and the dim surround.
ADAPTING_LUMINANCE = 64 / math.pi * 0.2
BACKGROUND_LUMINANCE = 20.0
_F = 0.9  # the factor for the degree of adaptation
_C = 0.59  # the impact of the surround
_N_C = 0.9  # the chromatic induction factor

_D65 = (0.3127 / 0.3290, 1.0, (1 - 0.3127 - 0.3290) / 0.3290)
_RGB_TO_XYZ = ((0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505))
_M16 = (
    (0.401288, 0.650173, -0.051461),
    (-0.250268, 1.204414, 0.045854),
    (-0.002079, 0.048952, 0.953127),
)


def srgb_to(space: ColourSpace, srgb: Array) -> Array:
    """Converts to a space in which the colour difference is the Euclidean distance.

    For CIELAB that is equation 1 of Serrano et al. 2022, and for CAM16-UCS it is equation 6.
    """
    if space is ColourSpace.RGB:
        return floats_like(srgb, srgb)
    xyz = srgb_to_xyz(srgb)
    return xyz_to_cielab(xyz) if space is ColourSpace.CIELAB else xyz_to_cam16_ucs(xyz)


def floats_like(like: Array, values: object) -> Array:
    """Makes a float32 array of the same kind as `like`, and on the same device."""
    xp = array_namespace(like)
    return xp.asarray(values, dtype=xp.float32, device=device(like))


def srgb_to_xyz(srgb: Array) -> Array:
    """Converts to CIE XYZ as IEC 61966-2-1 defines it. Y runs from 0 to 1."""
    xp = array_namespace(srgb)
    encoded = floats_like(srgb, srgb) / 255
    linear = xp.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return linear @ floats_like(linear, _RGB_TO_XYZ).T


def xyz_to_cielab(xyz: Array) -> Array:
    """Converts to CIE 1976 (L*, a*, b*) under D65. L* runs from 0 to 100."""
    xp = array_namespace(xyz)
    ratio = xyz / floats_like(xyz, _D65)
    f = xp.where(ratio > (6 / 29) ** 3, ratio ** (1 / 3), ratio * 841 / 108 + 4 / 29)
    f_x, f_y, f_z = xp.unstack(f, axis=-1)
    L = 116 * f_y - 16
    a = 500 * (f_x - f_y)
    b = 200 * (f_y - f_z)
    return xp.stack([L, a, b], axis=-1)


def xyz_to_cam16_ucs(xyz: Array) -> Array:
    """Converts to (J', a', b') by equations 2 to 5 of Serrano et al. 2022. J' is from 0 to 100."""
    xp = array_namespace(xyz)
    J, M, h = _xyz_to_cam16(xyz)
    J_prime = 1.7 * J / (1 + 0.007 * J)  # equation 2
    M_prime = xp.log1p(0.0228 * M) / 0.0228  # equation 3, which the paper misprints
    a_prime = M_prime * xp.cos(h)  # equation 4
    b_prime = M_prime * xp.sin(h)  # equation 5
    return xp.stack([J_prime, a_prime, b_prime], axis=-1)


def _xyz_to_cam16(xyz: Array) -> tuple[Array, Array, Array]:
    """Gives the lightness J, the colourfulness M and the hue angle h in radians, each (...).

    The symbols are those of the CAM16 model.
    """
    xp = array_namespace(xyz)

    # The values that depend only on the viewing conditions.
    L_A = ADAPTING_LUMINANCE
    D = _F * (1 - math.exp((-L_A - 42) / 92) / 3.6)  # the degree of adaptation
    k4 = (5 * L_A + 1) ** -4
    F_L = k4 * L_A + 0.1 * (1 - k4) ** 2 * (5 * L_A) ** (1 / 3)  # the luminance adaptation factor
    n = BACKGROUND_LUMINANCE / 100
    z = 1.48 + math.sqrt(n)
    N_bb = 0.725 * n**-0.2

    # The cone responses, adapted to the white and then compressed.
    to_cones = floats_like(xyz, _M16).T
    white = floats_like(xyz, _D65) @ to_cones

    def responses(cones: Array) -> tuple[Array, ...]:
        # The model adds 0.1 to each response. That cancels everywhere but in t, so it goes there.
        adapted = (F_L * cones * (D / white + 1 - D)).clip(0) ** 0.42
        return tuple(xp.unstack(400 * adapted / (adapted + 27.13), axis=-1))

    R, G, B = responses(xyz @ to_cones)
    R_w, G_w, B_w = responses(white)

    # The hue, from the red-green and yellow-blue components.
    a = R - 12 * G / 11 + B / 11
    b = (R + G - 2 * B) / 9
    h = xp.atan2(b, a)

    # The lightness, from the achromatic responses. N_bb cancels in their ratio, and is left out.
    A = 2 * R + G + B / 20
    A_w = 2 * R_w + G_w + B_w / 20
    J = 100 * (A / A_w) ** (_C * z)

    # The chroma C, and from it the colourfulness.
    e_t = (xp.cos(h + 2) + 3.8) / 4
    t = 50_000 / 13 * _N_C * N_bb * e_t * xp.hypot(a, b) / (R + G + 21 * B / 20 + 0.305)
    C = t**0.9 * (J / 100) ** 0.5 * (1.64 - 0.29**n) ** 0.73
    M = C * F_L**0.25
    return J, M, h
