"""JPEG streams (ITU-T T.81): what the header says, and whether every pixel is there.

libjpeg fills in whatever a stream lacks and only warns, and Pillow does not pass the warning on.
"""

import io
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from triage.errors import UnreadableImageError
from triage.images.formats import DAMAGED
from triage.images.frames import Size, image_from

_BASELINE, _EXTENDED, _PROGRESSIVE, _LOSSLESS, _JPEG_LS = 0xC0, 0xC1, 0xC2, 0xC3, 0xF7
_LOSSLESS_PROCESSES = (_LOSSLESS, _JPEG_LS)
_FRAME_MARKERS = {*range(0xC0, 0xD0), _JPEG_LS} - {0xC4, 0xC8, 0xCC}
_APP0, _APP14, _START_OF_SCAN, _END_OF_IMAGE = 0xE0, 0xEE, 0xDA, 0xD9
# Not a stuffed byte, a restart marker or fill, which all occur inside a scan.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_MAX_SEGMENTS = 5000
# Encoders write about ten, and each costs a pass over the whole picture.
_MAX_SCANS = 100

_END = b"\xff\xd9"
_NO_COLOUR_TRANSFORM = b"\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"
_NOISE = bytes(n * 167 % 251 for n in range(1, 200))
_NOISE_AND_RESTARTS = _NOISE + b"".join(bytes([0xFF, 0xD0 + n]) + _NOISE for n in range(8))
_UNWRITTEN = bytes(64)


class Header(NamedTuple):
    process: int
    bits: int
    size: Size
    states_colours: bool
    """Whether the stream itself settles if it is grey, RGB, YCbCr or CMYK."""

    @property
    def is_lossy(self) -> bool:
        return self.process not in _LOSSLESS_PROCESSES

    @property
    def is_ordinary(self) -> bool:
        return self.bits == 8 and self.process in (_BASELINE, _EXTENDED, _PROGRESSIVE)


class _Segment(NamedTuple):
    marker: int
    start: int
    body: bytes


def read_header(data: bytes) -> Header:
    """Also that of a JPEG-LS stream, which is laid out alike."""
    has_colour_marker = False
    for marker, _, body in _segments(data):
        if (marker, body[:5]) in ((_APP0, b"JFIF\0"), (_APP14, b"Adobe")):
            has_colour_marker = True
        elif marker in _FRAME_MARKERS and len(body) > 6:
            bits, height, width, components = struct.unpack_from(">BHHB", body)
            names, sampling = body[6::3], body[7::3]
            is_subsampled = len(set(sampling)) > 1
            is_stated = has_colour_marker or is_subsampled or names == b"RGB" or components != 3
            # The lossless processes have no colour transform, whatever their markers say.
            is_lossy = marker not in _LOSSLESS_PROCESSES
            return Header(marker, bits, (width, height), is_stated and is_lossy)
    raise UnreadableImageError(DAMAGED)


def decode_jpeg(data: bytes, wanted: Size) -> Image.Image:
    """At least as large as `wanted`, if the picture is. Raises unless the stream is whole."""
    header = read_header(data)
    if header.process == _JPEG_LS:
        import imagecodecs

        return image_from(imagecodecs.jpegls_decode(data), header.bits)

    def load(stream: bytes, size: Size) -> Image.Image:
        return _load_ordinary(stream, size) if header.is_ordinary else _load_rare(stream, header)

    if header.is_ordinary and not data.endswith(_UNWRITTEN):
        with suppress(OSError):
            image = load(_without_surplus_scans(data, header), wanted)
            if not _ends_in_grey(image):
                return image

    # Fill bytes may come before the end marker, and would make a marker of whatever is put there.
    scans = data[: _end_of_scans(data, header)].rstrip(b"\xff")
    if scans.endswith(_UNWRITTEN):
        scans = scans.rstrip(b"\0")
    # At an eighth of the size only each block's mean is read, and later scans would not show.
    smallest = header.size if header.process == _PROGRESSIVE else (1, 1)
    _check_whole(scans, lambda stream: load(stream, smallest))
    return load(scans + _END, wanted)


def without_colour_transform(data: bytes) -> bytes:
    """Makes a stream that does not state its colours decode to its three channels as they are."""
    return data[:2] + _NO_COLOUR_TRANSFORM + data[2:]


def _without_surplus_scans(data: bytes, header: Header) -> bytes:
    """Raises if a progressive stream has too few. One that lacks its end marker is left so."""
    if header.process != _PROGRESSIVE:
        return data
    end = _end_of_scans(data, header)
    return data[:end] + _END if data.startswith(_END, end) else data[:end]


def _load_ordinary(data: bytes, wanted: Size) -> Image.Image:
    image = JpegImageFile(io.BytesIO(data))
    # libjpeg can skip most of the work when asked for a half, a quarter or an eighth.
    image.draft(None, (wanted[0] * 4 // 3, wanted[1] * 4 // 3))
    image.load()
    return image


def _load_rare(data: bytes, header: Header) -> Image.Image:
    """Lossless, arithmetic-coded or of more than eight bits."""
    import imagecodecs

    return image_from(imagecodecs.jpeg8_decode(data), header.bits)


def _ends_in_grey(image: Image.Image) -> bool:
    """libjpeg fills what is missing with mid-grey, which then reaches the last pixel."""
    last_pixel = np.array(image.getpixel((image.width - 1, image.height - 1)))
    return bool((abs(last_pixel - 128) <= 12).all())


def _check_whole(scans: bytes, load: Callable[[bytes], Image.Image]) -> None:
    """If every pixel is there, then what follows the last scan cannot change the picture."""
    endings = (_END, _NOISE_AND_RESTARTS + _END)
    checksums = {zlib.crc32(load(scans + ending).tobytes()) for ending in endings}
    if len(checksums) > 1:
        raise UnreadableImageError(DAMAGED)


def _end_of_scans(data: bytes, header: Header) -> int:
    """Where the scan that completes the picture ends. Raises if there is none."""
    missing: set[tuple[int, int]] = set()
    scans = 0
    for marker, start, body in _segments(data):
        if scans and not missing:
            return start
        if marker in _FRAME_MARKERS:
            missing = {(component, k) for component in body[6::3] for k in range(64)}
        elif marker == _START_OF_SCAN:
            scans += 1
            if scans > _MAX_SCANS:
                raise UnreadableImageError(f"it is a JPEG of over {_MAX_SCANS} scans")
            missing -= _completed_by(body, header)
    if missing or not scans:
        raise UnreadableImageError(DAMAGED)
    return len(data)


def _completed_by(scan_header: bytes, header: Header) -> set[tuple[int, int]]:
    """The components and coefficients whose last bit this scan holds."""
    components = scan_header[1:-3:2]
    first, last, approximation = scan_header[-3:]
    if header.process != _PROGRESSIVE:
        first, last = 0, 63
    elif approximation & 0x0F:
        return set()
    return {(component, k) for component in components for k in range(first, last + 1)}


def _segments(data: bytes) -> Iterator[_Segment]:
    """Like libjpeg, it steps over stray bytes between segments."""
    position = 2
    for _ in range(_MAX_SEGMENTS):
        found = _MARKER.search(data, position)
        if not found:
            return
        marker = found[0][1]
        length = int.from_bytes(data[found.end() : found.end() + 2])
        position = found.end() + max(2, length)
        yield _Segment(marker, found.start(), data[found.end() + 2 : position])
        if marker == _END_OF_IMAGE:
            return
    raise UnreadableImageError(DAMAGED)
