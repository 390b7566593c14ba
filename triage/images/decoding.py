"""From the bytes of an image file to upright 8-bit sRGB pixels."""

import io
from dataclasses import dataclass
from typing import cast

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from triage.errors import UnreadableImageError
from triage.images.limits import MAX_PIXELS

pillow_heif.register_heif_opener()
# Pillow's guard warns at 89 megapixels, below our limit, which is checked before decoding.
Image.MAX_IMAGE_PIXELS = None

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "HEIF")
_LARGEST_COPY = 4096
_ON_ITS_SIDE = (5, 6, 7, 8)
_SRGB = ImageCms.createProfile("sRGB")


@dataclass(frozen=True)
class Picture:
    pixels: NDArray[np.uint8]
    """The whole picture squeezed to shape (side, side, 3), in sRGB from 0 to 255."""
    size: tuple[int, int]
    """The upright original's width and height."""


def decode(data: bytes, side: int) -> Picture:
    """Raises UnreadableImageError with the cause.

    Running out of memory is the machine's fault and not the image's, so MemoryError passes through.
    """
    if not data:
        raise UnreadableImageError("the file is empty")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise UnreadableImageError(
                    f"it has {image.width} x {image.height} pixels, "
                    f"over the limit of {MAX_PIXELS // 10**6} megapixels"
                )
            shorter, longer = sorted(image.size)
            # libjpeg can skip most of the work when asked for a half, a quarter or an eighth.
            image.draft(None, (2 * side, 2 * side))
            # Shrink first: turning and converting the original would each copy all its pixels.
            square = _resizable(image).resize((side, side), Image.Resampling.BICUBIC)
            # The TIFF and HEIF decoders turn the picture as they load it, and clear the tag.
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            square = _to_srgb(_upright(square, orientation), image.info.get("icc_profile"))
            wide = (image.width > image.height) != (orientation in _ON_ITS_SIDE)
            return Picture(np.asarray(square), (longer, shorter) if wide else (shorter, longer))
    except (UnreadableImageError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        raise UnreadableImageError(
            "it is not a JPEG, PNG, WebP, TIFF, BMP or HEIC image"
        ) from error
    except ImageCms.PyCMSError as error:
        raise UnreadableImageError("its colour profile is damaged") from error
    # Decoders answer damaged input with OSError, SyntaxError, ValueError, EOFError and more.
    except Exception as error:
        raise UnreadableImageError("the file is damaged or incomplete") from error


def _resizable(image: Image.Image) -> Image.Image:
    """The same picture in an 8-bit mode that can be interpolated, and that its profile fits."""
    if image.mode in ("RGB", "CMYK", "L"):
        return image
    if max(image.size) > _LARGEST_COPY:
        # The other modes are copied on their way to being resized, which could take a gigabyte.
        size = (min(image.width, _LARGEST_COPY), min(image.height, _LARGEST_COPY))
        image = image.resize(size, Image.Resampling.NEAREST)
    if image.mode.startswith("I;16"):
        # convert() would clip at 255 and turn the picture white.
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("1", "LA", "I", "F"):
        return image.convert("L")
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _upright(square: Image.Image, orientation: int) -> Image.Image:
    square.info = {}
    square.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(square)


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and image.mode != "L":
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        image = cast(Image.Image, ImageCms.profileToProfile(image, source, _SRGB, outputMode=mode))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")
