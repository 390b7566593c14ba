"""From the bytes of an image file to upright 8-bit sRGB pixels.

Ordinary JPEG and PNG files are decoded in the caller's process. Every other format needs a larger
and less tried decoder, which runs in a process of its own.
"""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps

from triage.arrays import Flags, Pixels
from triage.errors import UnreadableImageError
from triage.images.formats import DAMAGED, UNKNOWN_FORMAT, Format, format_of, is_plainly_one_picture
from triage.images.frames import Frame
from triage.images.frames import Size as Size
from triage.images.isolation import Result, isolated
from triage.images.jpeg import read_header
from triage.images.limits import MAX_PICTURES, OVER_THE_PIXEL_LIMIT, check_pixels
from triage.images.pillow_formats import jpeg_frames, pillow_frames
from triage.images.profiles import to_srgb

_LARGEST_COPY = 4096
_LARGE = 30_000_000
# Such a picture takes hundreds of megabytes, and there is a thread for each core.
_ONE_LARGE_AT_A_TIME = threading.Lock()
_ON_ITS_SIDE = (5, 6, 7, 8)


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


class Contents(NamedTuple):
    sizes: list[Size]
    """Of each picture, up to `MAX_PICTURES`."""
    problem: str | None = None
    """Why there may be further pictures than these."""


def decode(data: bytes, side: int) -> Picture:
    """The file's first picture, for the network. Raises UnreadableImageError with the cause."""
    image, size = _run(_decode, data, partial(_square, side))
    return Picture(np.asarray(image), size)


def decode_to_fit(data: bytes, longest: int) -> Image.Image:
    """For a person: in its own proportions, never enlarged, and with no metadata."""
    image, _ = _run(_decode, data, partial(_fitted, longest))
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


def first_size(data: bytes) -> Size:
    """That of the picture that `decode` gives, as stored, from the file's header."""
    return _run(_first_size, data)


def contents_of(data: bytes) -> Contents:
    """From the file's headers. Raises UnreadableImageError if not even the first can be read."""
    return _run(_contents_of, data)


def extract(data: bytes, index: int) -> bytes:
    """One of a file's pictures as a PNG file, no larger than a reader is ever shown."""
    return _run(_extract, data, index)


def _square(side: int, _size: Size) -> Size:
    return side, side


def _fitted(longest: int, size: Size) -> Size:
    scale = min(1, longest / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _run(work: Callable[..., Result], data: bytes, *arguments: object) -> Result:
    if not data:
        raise UnreadableImageError("the file is empty")
    form = format_of(data)
    if form is Format.ZIP:
        raise UnreadableImageError("it is a ZIP file, and not an image")
    if form is None:
        raise UnreadableImageError(UNKNOWN_FORMAT)
    if form is Format.JPEG:
        is_ordinary = read_header(data).is_ordinary
    else:
        is_ordinary = form is Format.PNG and is_plainly_one_picture(data)
    return work(data, *arguments) if is_ordinary else isolated(partial(work, data, *arguments))


def _frames(data: bytes) -> Iterator[Frame]:
    """The rarer readers are slow to import, so each is imported when it is needed."""
    form = format_of(data)
    assert form is not None
    if form is Format.JPEG:
        return jpeg_frames(data)
    if form is Format.DICOM:
        from triage.images.dicom import dicom_frames

        return dicom_frames(data)
    if form is Format.PDF:
        from triage.images.pdf import pdf_frames

        return pdf_frames(data)
    if form is Format.JPEG_XL:
        from triage.images.jpeg_xl import jpeg_xl_frames

        return jpeg_xl_frames(data)
    return pillow_frames(data, form)


@contextmanager
def _naming_the_cause() -> Iterator[None]:
    """Running out of memory is the machine's fault, so MemoryError passes through."""
    try:
        yield
    except (UnreadableImageError, MemoryError, ImportError):
        raise
    except Image.DecompressionBombError as error:
        raise UnreadableImageError(f"it is {OVER_THE_PIXEL_LIMIT}") from error
    # Decoders answer damaged input with OSError, SyntaxError, ValueError, EOFError and more.
    except Exception as error:
        raise UnreadableImageError(DAMAGED) from error


def _first_size(data: bytes) -> Size:
    with _naming_the_cause():
        size = next(_frames(data)).size
    check_pixels(*size)
    return size


def _contents_of(data: bytes) -> Contents:
    sizes: list[Size] = []
    try:
        with _naming_the_cause():
            for frame in _frames(data):
                if len(sizes) == MAX_PICTURES:
                    return Contents(sizes, f"a file may hold up to {MAX_PICTURES} pictures")
                sizes.append(frame.size)
                # Seeking the next frame of an animation decodes this one.
                if format_of(data) is Format.PNG:
                    check_pixels(*frame.size)
    except UnreadableImageError as error:
        if not sizes:
            raise
        return Contents(sizes, str(error))
    return Contents(sizes)


def _extract(data: bytes, index: int) -> bytes:
    image, _ = _decode(data, partial(_fitted, _LARGEST_COPY), index)
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _decode(
    data: bytes, wanted: Callable[[Size], Size], index: int = 0
) -> tuple[Image.Image, Size]:
    """The picture at the size wanted, and the size of its upright original."""
    with _naming_the_cause():
        frames = _frames(data)
        frame = next(islice(frames, index, None))
        check_pixels(*frame.size)
        shorter, longer = sorted(frame.size)
        target = wanted(frame.size)
        is_scaled_down = format_of(data) is Format.JPEG and max(target) * 4 < shorter
        is_large = shorter * longer > _LARGE and not is_scaled_down
        with _ONE_LARGE_AT_A_TIME if is_large else nullcontext():
            image, profile, orientation = frame.decode(target)
            is_wide = (image.width > image.height) != (orientation in _ON_ITS_SIDE)
            # Shrink first: turning and converting the original would each copy all its pixels.
            small = _resizable(image).resize(wanted(image.size), Image.Resampling.BICUBIC)
        upright = to_srgb(_upright(small, orientation), profile)
        upright.info = {}
        return upright, (longer, shorter) if is_wide else (shorter, longer)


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
