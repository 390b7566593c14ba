"""JPEG XL. imagecodecs gives only the pixels, so its libjxl is asked for the header."""

import ctypes
import struct
from collections.abc import Iterator
from functools import partial

import imagecodecs
import numpy as np
from imagecodecs import _jpegxl

from triage.errors import UnreadableImageError
from triage.images.formats import DAMAGED
from triage.images.frames import Decoded, Frame, Size, image_from

_LIBJXL = ctypes.CDLL(_jpegxl.__file__)
_LIBJXL.JxlDecoderCreate.restype = ctypes.c_void_p
# From jxl/decode.h.
_FINISHED, _COLOUR_ENCODING, _FRAME = 0, 0x100, 0x400
_PROFILE_OF_THE_PIXELS = 1
_BASIC_INFO_BYTES = 1024


def jpeg_xl_frames(data: bytes) -> Iterator[Frame]:
    decoder = ctypes.c_void_p(_LIBJXL.JxlDecoderCreate(None))
    try:
        _LIBJXL.JxlDecoderSubscribeEvents(decoder, _COLOUR_ENCODING | _FRAME)
        _LIBJXL.JxlDecoderSetInput(decoder, data, ctypes.c_size_t(len(data)))
        if _LIBJXL.JxlDecoderProcessInput(decoder) != _COLOUR_ENCODING:
            raise UnreadableImageError(DAMAGED)
        size, bits = _size_and_bits(decoder)
        profile = _profile(decoder)
        index = 0
        while (event := _LIBJXL.JxlDecoderProcessInput(decoder)) == _FRAME:
            yield Frame(size, partial(_decode, data, index, bits, profile))
            index += 1
        if event != _FINISHED:
            raise UnreadableImageError(DAMAGED)
    finally:
        _LIBJXL.JxlDecoderDestroy(decoder)


def _size_and_bits(decoder: ctypes.c_void_p) -> tuple[Size, int]:
    info = ctypes.create_string_buffer(_BASIC_INFO_BYTES)
    _LIBJXL.JxlDecoderGetBasicInfo(decoder, info)
    _has_container, width, height, bits = struct.unpack_from("=4I", info)
    return (width, height), bits


def _profile(decoder: ctypes.c_void_p) -> bytes:
    """That of the pixels as they are decoded, which for a lossy file may not be the original's."""
    length = ctypes.c_size_t()
    _LIBJXL.JxlDecoderGetICCProfileSize(decoder, _PROFILE_OF_THE_PIXELS, ctypes.byref(length))
    profile = ctypes.create_string_buffer(length.value)
    _LIBJXL.JxlDecoderGetColorAsICCProfile(decoder, _PROFILE_OF_THE_PIXELS, profile, length)
    return profile.raw


def _decode(data: bytes, index: int, bits: int, profile: bytes, _wanted: Size) -> Decoded:
    """libjxl turns the picture upright."""
    samples = imagecodecs.jpegxl_decode(data, index)
    if samples.ndim == 4:
        samples = samples[0]
    if samples.dtype.kind == "f":
        samples, bits = np.rint(samples.clip(0, 1) * 255), 8
    return Decoded(image_from(samples, bits), profile)
