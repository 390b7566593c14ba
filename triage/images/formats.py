"""Telling a file's format from its first bytes. It loads no decoder."""

import re
from enum import Enum, auto

DAMAGED = "the file is damaged or incomplete"
UNKNOWN_FORMAT = (
    "it is not a JPEG, PNG, WebP, TIFF, BMP, HEIC, AVIF, JPEG XL, JPEG 2000, PDF or DICOM file"
)


class Format(Enum):
    DICOM = auto()
    JPEG = auto()
    PNG = auto()
    WEBP = auto()
    TIFF = auto()
    BMP = auto()
    HEIF = auto()
    """HEIC and AVIF, which share a container."""
    JPEG_XL = auto()
    JPEG_2000 = auto()
    ZIP = auto()
    PDF = auto()


_SIGNATURES = {
    # The preamble may be anything, even a TIFF header, so this comes first.
    rb"(.{128})?DICM": Format.DICOM,
    rb"\xff\xd8\xff": Format.JPEG,
    rb"\x89PNG": Format.PNG,
    rb"RIFF....WEBP": Format.WEBP,
    rb"II[*+]\0|MM\0[*+]": Format.TIFF,
    rb"BM": Format.BMP,
    rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1|avi[fs])": Format.HEIF,
    rb"\xff\x0a|\0\0\0\x0cJXL ": Format.JPEG_XL,
    rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ": Format.JPEG_2000,
    rb"PK\x03\x04|PK\x05\x06": Format.ZIP,
    # With no preamble, it opens with an early tag of group 2 or 8, then a type or a short length.
    rb"([\x02\x08]\0.\0|\0\x08\0.)([A-Z]{2}|.\0\0\0)": Format.DICOM,
    rb".{0,1024}?%PDF-": Format.PDF,
}
_PATTERNS = {re.compile(pattern, re.DOTALL): form for pattern, form in _SIGNATURES.items()}
SIGNATURE_BYTES = 1100


def format_of(data: bytes) -> Format | None:
    """The first `SIGNATURE_BYTES` of a file are enough."""
    return next((form for pattern, form in _PATTERNS.items() if pattern.match(data)), None)


def is_plainly_one_picture(data: bytes) -> bool:
    """True of ordinary JPEG, PNG and BMP files. Any other has to be opened to be counted."""
    form = format_of(data)
    if form is Format.JPEG:
        return b"MPF\0" not in data
    if form is Format.PNG:
        return b"acTL" not in data[: data.find(b"IDAT")]
    return form in (Format.BMP, Format.JPEG_2000)
