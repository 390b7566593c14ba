"""From the bytes of an image file to upright 8-bit sRGB pixels."""

import io
import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import cast

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from triage.arrays import Flags, Pixels
from triage.errors import UnreadableImageError
from triage.images.limits import MAX_PIXELS, OVER_THE_PIXEL_LIMIT, check_pixels

pillow_heif.register_heif_opener()
# Pillow's own guard, which refuses at twice this, also covers a JPEG inside a DICOM file.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)

Size = tuple[int, int]

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "HEIF")
_DAMAGED = "the file is damaged or incomplete"
_LARGEST_COPY = 4096
_LARGE = 30_000_000
# Such a picture takes hundreds of megabytes, and there is a thread for each core.
_ONE_LARGE_AT_A_TIME = threading.RLock()
_ON_ITS_SIDE = (5, 6, 7, 8)
_SRGB = ImageCms.createProfile("sRGB")


@dataclass(frozen=True)
class Picture:
    pixels: Pixels
    """The whole picture squeezed to shape (side, side, 3)."""
    size: Size
    """The upright original's width and height."""

    @property
    def proportions(self) -> Size:
        """The original's shape, with the shorter side at `side` and the longer up to 3 times it."""
        width, height = (min(3, each / min(self.size)) * len(self.pixels) for each in self.size)
        return round(width), round(height)

    def unsqueezed(self) -> Pixels:
        return np.asarray(Image.fromarray(self.pixels).resize(self.proportions))


def decode(data: bytes, side: int) -> Picture:
    """For the network. Raises UnreadableImageError with the cause."""
    image, size = _decode(data, lambda _: (side, side))
    return Picture(np.asarray(image), size)


def decode_to_fit(data: bytes, longest: int) -> Image.Image:
    """For a person: in its own proportions, never enlarged, and with no metadata."""

    def fitted(size: Size) -> Size:
        width, height = (max(1, round(each * min(1, longest / max(size)))) for each in size)
        return width, height

    image, _ = _decode(data, fitted)
    image.info = {}
    return image


def decode_mask(data: bytes, picture: Picture) -> Flags:
    """For `picture.unsqueezed`. The lesion is what is over half as bright as the brightest."""
    mask = decode(data, len(picture.pixels))
    if not np.allclose(mask.proportions, picture.proportions, rtol=0.02):
        raise UnreadableImageError("it has other proportions than its image")
    levels = Picture(mask.pixels, picture.size).unsqueezed().max(2)
    lesion: Flags = levels > levels.max() // 2
    if not lesion.any():
        raise UnreadableImageError("it marks no lesion")
    return lesion


def _decode(data: bytes, wanted: Callable[[Size], Size]) -> tuple[Image.Image, Size]:
    """Running out of memory is the machine's fault, so MemoryError passes through."""
    if not data:
        raise UnreadableImageError("the file is empty")
    try:
        with ExitStack() as stack:
            image = stack.enter_context(_open(data, stack))
            check_pixels(*image.size)
            shorter, longer = sorted(stored := image.size)
            # libjpeg can skip most of the work when asked for a half, a quarter or an eighth.
            width, height = wanted(stored)
            image.draft(None, (width * 4 // 3, height * 4 // 3))
            if image.width * image.height > _LARGE:
                stack.enter_context(_ONE_LARGE_AT_A_TIME)
            # The TIFF and HEIF decoders turn the picture as they load it, and clear the tag.
            image.load()
            if image.format in ("JPEG", "MPO") and _ends_in_filler(image):
                raise UnreadableImageError(_DAMAGED)
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            wide = (image.width > image.height) != (orientation in _ON_ITS_SIDE)
            # Shrink first: turning and converting the original would each copy all its pixels.
            small = _resizable(image).resize(wanted(image.size), Image.Resampling.BICUBIC)
            upright = _to_srgb(_upright(small, orientation), image.info.get("icc_profile"))
            return upright, (longer, shorter) if wide else (shorter, longer)
    except (UnreadableImageError, MemoryError, ImportError):
        raise
    except UnidentifiedImageError as error:
        raise UnreadableImageError(
            "it is not a JPEG, PNG, WebP, TIFF, BMP, HEIC or DICOM image"
        ) from error
    except Image.DecompressionBombError as error:
        raise UnreadableImageError(f"it is {OVER_THE_PIXEL_LIMIT}") from error
    except ImageCms.PyCMSError as error:
        raise UnreadableImageError("its colour profile is damaged") from error
    # Decoders answer damaged input with OSError, SyntaxError, ValueError, EOFError and more.
    except Exception as error:
        raise UnreadableImageError(_DAMAGED) from error


def _open(data: bytes, stack: ExitStack) -> Image.Image:
    if data[128:132] == b"DICM":
        from triage.images.dicom import open_dicom  # slow to import, and seldom needed

        stack.enter_context(_ONE_LARGE_AT_A_TIME)
        return open_dicom(data)
    return Image.open(io.BytesIO(data), formats=_FORMATS)


def _ends_in_filler(image: Image.Image) -> bool:
    """A JPEG that was cut short and then closed decodes without complaint, the rest flat grey."""
    last_row = np.asarray(image.crop((0, image.height - 1, image.width, image.height)))
    return bool((last_row == 128).all())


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


def _upright(image: Image.Image, orientation: int) -> Image.Image:
    image.info = {}
    image.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(image)


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and image.mode != "L":
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        image = cast(Image.Image, ImageCms.profileToProfile(image, source, _SRGB, outputMode=mode))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image.convert("RGB")
