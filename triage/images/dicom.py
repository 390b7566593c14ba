"""The frames of a DICOM file.

Programs that wrap a camera's file often describe it wrongly. So a compressed frame is decoded by
what its own header says, and DICOM's attributes only fill in what that leaves open.
"""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
from PIL import Image, ImageOps
from pydicom import Dataset, uid
from pydicom.encaps import generate_frames
from pydicom.pixels import apply_color_lut, pixel_array

from triage.errors import UnreadableImageError
from triage.images.dicom_files import read_dicom
from triage.images.formats import DAMAGED, Format, format_of
from triage.images.frames import Decoded, Frame, Size, image_from
from triage.images.jpeg import decode_jpeg, read_header, without_colour_transform
from triage.images.limits import check_pixels
from triage.images.pillow_formats import jpeg_profile
from triage.images.profiles import profile_named

_CODING_STYLE = b"\xff\x52"
# On 789 lesions the ratio in `_holds_ycbcr` was at most 0.52 in RGB, and at least 0.99 in YCbCr.
_PLAINLY_RGB, _PLAINLY_YCBCR = 0.6, 0.9


def dicom_frames(data: bytes) -> Iterator[Frame]:
    dataset = read_dicom(data)
    if "EncapsulatedDocument" in dataset:
        from triage.images.pdf import pdf_frames

        yield from pdf_frames(dataset.EncapsulatedDocument)
        return
    if "Rows" not in dataset:
        raise UnreadableImageError("it is a DICOM file with no picture in it")
    size = (dataset.Columns, dataset.Rows)
    check_pixels(*size)
    count = max(1, int(dataset.get("NumberOfFrames") or 1))

    syntax = dataset.file_meta.TransferSyntaxUID
    if syntax in uid.MPEGTransferSyntaxes:
        raise UnreadableImageError("it is a DICOM video")
    is_encapsulated = dataset["PixelData"].is_undefined_length
    if syntax == uid.RLELossless or not is_encapsulated:
        if not is_encapsulated and syntax not in uid.UncompressedTransferSyntaxes:
            dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        for index in range(count):
            yield Frame(size, partial(_decode_plain, dataset, index))
    else:
        for stream in generate_frames(dataset.PixelData, number_of_frames=count):
            yield Frame(size, partial(_decode_stream, dataset, stream))


def _decode_plain(dataset: Dataset, index: int, _wanted: Size) -> Decoded:
    """Uncompressed or run-length encoded."""
    is_rle = dataset.file_meta.TransferSyntaxUID == uid.RLELossless
    plugin = "pydicom" if is_rle else ""
    samples = pixel_array(dataset, index=index, raw=True, decoding_plugin=plugin)
    if _label(dataset) == "PALETTE COLOR":
        return Decoded(_from_palette(samples, dataset), _profile(dataset))
    image = image_from(samples, dataset.BitsStored)
    return Decoded(_interpreted(image, dataset), _profile(dataset))


def _decode_stream(dataset: Dataset, stream: bytes, wanted: Size) -> Decoded:
    form = format_of(stream)
    if form is Format.JPEG:
        header = read_header(stream)
        _check_size(header.size, dataset)
        is_settled = header.states_colours
        if header.is_lossy and not is_settled:
            stream = without_colour_transform(stream)
        image = decode_jpeg(stream, wanted)
        profile = jpeg_profile(image)
    elif form is Format.JPEG_2000:
        image = Image.open(io.BytesIO(stream), formats=["JPEG2000"])
        _check_size(image.size, dataset)
        image.load()
        is_settled = _has_component_transform(stream)
        profile = image.info.get("icc_profile")
    elif form is Format.JPEG_XL:
        from triage.images.jpeg_xl import jpeg_xl_frames

        frame = next(jpeg_xl_frames(stream))
        _check_size(frame.size, dataset)
        return frame.decode(wanted)
    else:
        raise UnreadableImageError(DAMAGED)

    if _label(dataset) == "PALETTE COLOR" and image.mode == "L":
        image = _from_palette(np.asarray(image), dataset)
    elif not is_settled or image.mode == "L":
        image = _interpreted(image, dataset)
    return Decoded(image, profile or _profile(dataset))


def _check_size(size: Size, dataset: Dataset) -> None:
    """Rows and columns may be swapped. Any other difference suggests another image's pixels."""
    if sorted(size) != sorted((dataset.Columns, dataset.Rows)):
        raise UnreadableImageError(
            f"its DICOM header says {dataset.Columns} x {dataset.Rows} pixels, "
            f"but the picture inside has {size[0]} x {size[1]}"
        )


def _has_component_transform(stream: bytes) -> bool:
    """If a JPEG 2000 stream has one, its decoder undoes it and gives RGB."""
    return stream[stream.index(_CODING_STYLE) + 8] == 1


def _label(dataset: Dataset) -> str:
    return str(dataset.get("PhotometricInterpretation", "")).upper()


def _from_palette(indices: np.ndarray, dataset: Dataset) -> Image.Image:
    colours = apply_color_lut(indices, dataset)
    return image_from(colours, 8 * colours.itemsize)


def _interpreted(image: Image.Image, dataset: Dataset) -> Image.Image:
    """`image` holds the channels as they were stored."""
    label = _label(dataset)
    if image.mode == "L" and label == "MONOCHROME1":
        return ImageOps.invert(image)
    is_labelled_ycbcr = label.startswith(("YBR_FULL", "YBR_PARTIAL"))
    if image.mode == "RGB" and _holds_ycbcr(image, is_labelled_ycbcr):
        return Image.merge("YCbCr", image.split()).convert("RGB")
    return image


def _holds_ycbcr(image: Image.Image, is_labelled_so: bool) -> bool:
    """The label stands unless the pixels plainly contradict it, as they do after a careless PACS.

    A photograph varies more in brightness than in colour. Read the wrong way, its brightness
    turns into colour, so the two readings' variation in colour tells them apart.
    """
    small = np.asarray(image.resize((64, 64), Image.Resampling.BOX), np.float32)
    steps = np.concatenate([np.diff(small, axis=axis).reshape(-1, 3) for axis in (0, 1)])
    brightness = steps @ np.array([0.299, 0.587, 0.114], np.float32)
    colour_if_rgb = (
        0.564 * abs(steps[:, 2] - brightness).mean() + 0.713 * abs(steps[:, 0] - brightness).mean()
    )
    colour_if_ycbcr = abs(steps[:, 1]).mean() + abs(steps[:, 2]).mean()
    if is_labelled_so:
        return bool(colour_if_rgb >= _PLAINLY_RGB * colour_if_ycbcr)
    return bool(colour_if_rgb > _PLAINLY_YCBCR * colour_if_ycbcr)


def _profile(dataset: Dataset) -> bytes | None:
    for holder in (dataset, *dataset.get("OpticalPathSequence", [])):
        name = str(holder.get("ColorSpace", "")).upper()
        profile: bytes | None = holder.get("ICCProfile") or profile_named(name)
        if profile:
            return profile
    return None
