"""The pictures of the formats that Pillow opens: pages and frames, but not previews of them."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count

from PIL import ExifTags, Image, PngImagePlugin
from PIL.JpegImagePlugin import JpegImageFile
from PIL.MpoImagePlugin import MpoImageFile
from PIL.TiffImagePlugin import TiffImageFile

from triage.images.formats import Format
from triage.images.frames import Decoded, Frame, Size
from triage.images.jpeg import decode_jpeg, read_header
from triage.images.limits import MAX_PIXELS
from triage.images.profiles import profile_for_code_points, profile_named

# Pillow's own guard, which refuses at twice this, is behind ours.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# It also bounds a colour profile, and those of printers and scanners pass the default of 1 MB.
PngImagePlugin.MAX_TEXT_CHUNK = 32_000_000

_PLUGINS = {
    Format.PNG: ["PNG"],
    Format.WEBP: ["WEBP"],
    Format.TIFF: ["TIFF"],
    Format.BMP: ["BMP"],
    Format.HEIF: ["HEIF", "AVIF"],
    Format.JPEG_2000: ["JPEG2000"],
}
_NEW_SUBFILE_TYPE, _PREVIEW_OR_MASK = 254, 0b101
_MP_ENTRIES = 0xB002
_GAIN_MAP = re.compile(rb"hdrgm|HDRGainMap|urn:iso:std:iso:ts:21496|apdi:AuxiliaryImageType")
# Pillow passes on neither AVIF's colour box nor PNG's cICP chunk.
_CODE_POINTS = {
    "AVIF": re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL),
    "PNG": re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL),
}
_HEADER_BYTES = 65_536


def jpeg_frames(data: bytes) -> Iterator[Frame]:
    yield _jpeg_frame(data)
    image = Image.open(io.BytesIO(data), formats=["JPEG"]) if b"MPF\0" in data else None
    if not isinstance(image, MpoImageFile) or not image.mpinfo:
        return
    for index, entry in enumerate(image.mpinfo[_MP_ENTRIES][1:], start=1):
        kind = entry["Attribute"]["MPType"]
        if "Thumbnail" in kind:
            continue
        try:
            image.seek(index)
        except (ValueError, SyntaxError, OSError):
            # Editors keep a phone's index of pictures, and drop the gain map that it lists.
            if "Multi-Frame" in kind:
                raise
            continue
        if image.mode != "L" and not any(_GAIN_MAP.search(body) for _, body in image.applist):
            yield _jpeg_frame(data[image.offset :])


def pillow_frames(data: bytes, form: Format) -> Iterator[Frame]:
    if form is Format.HEIF:
        import pillow_heif

        pillow_heif.register_heif_opener()
    image = Image.open(io.BytesIO(data), formats=_PLUGINS[form])
    for index in _pictures_in(image):
        yield Frame(image.size, partial(_decode_page, image, index, data))


def _pictures_in(image: Image.Image) -> Iterator[int]:
    """Seeks to each in turn. A HEIC file opens at its primary picture, which comes first."""
    first = image.tell()
    found = not _is_preview(image)
    if found:
        yield first
    for index in count():
        try:
            image.seek(index)
        except EOFError:
            break
        if index != first and not _is_preview(image):
            found = True
            yield index
    if not found:
        image.seek(first)
        yield first


def _is_preview(image: Image.Image) -> bool:
    if not isinstance(image, TiffImageFile):
        return False
    return bool(image.tag_v2.get(_NEW_SUBFILE_TYPE, 0) & _PREVIEW_OR_MASK)


def _jpeg_frame(data: bytes) -> Frame:
    def decode(wanted: Size) -> Decoded:
        image = decode_jpeg(data, wanted)
        return Decoded(image, jpeg_profile(image), _orientation(image))

    return Frame(read_header(data).size, decode)


def jpeg_profile(image: Image.Image) -> bytes | None:
    """A camera that is set to Adobe RGB embeds no profile, and only says "R03" in its EXIF."""
    profile: bytes | None = image.info.get("icc_profile")
    if profile or not isinstance(image, JpegImageFile):
        return profile
    if b"R03\0" in image.info.get("exif", b""):
        with suppress(KeyError):
            interoperability = image.getexif().get_ifd(ExifTags.IFD.Interop)
            if interoperability[ExifTags.Interop.InteropIndex] == "R03":
                return profile_named("ADOBERGB")
    return None


def _decode_page(image: Image.Image, index: int, data: bytes, _wanted: Size) -> Decoded:
    image.seek(index)
    # The TIFF and HEIF decoders turn the picture as they load it, and clear the tag.
    image.load()
    return Decoded(image, _profile(image, data), _orientation(image))


def _profile(image: Image.Image, data: bytes) -> bytes | None:
    profile: bytes | None = image.info.get("icc_profile")
    if profile:
        return profile
    nclx = image.info.get("nclx_profile")
    if nclx:
        return profile_for_code_points(nclx["color_primaries"], nclx["transfer_characteristics"])
    pattern = _CODE_POINTS.get(image.format or "")
    found = pattern.search(data, 0, _HEADER_BYTES) if pattern else None
    return profile_for_code_points(ord(found[1]), ord(found[2])) if found else None


def _orientation(image: Image.Image) -> int:
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    # Damaged EXIF is no reason to refuse whole pixels.
    except (SyntaxError, ValueError, OSError):
        return 1
    return orientation if isinstance(orientation, int) else 1
