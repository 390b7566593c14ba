"""One picture, saved in each form in which hospitals send them."""

import io
import struct
import zlib
from functools import partial

import imagecodecs
import numpy as np
import pillow_heif
from PIL import Image
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from pydicom.encaps import encapsulate

from tests.builders import encode

pillow_heif.register_heif_opener()
PROGRESSIVE_JPEG = uid.UID("1.2.840.10008.1.2.4.55")


def dicom_dataset(images, colours="RGB", syntax=None, compress=None, **fields):
    """`images` is one or a list of frames. `compress` makes a frame's stream, for `syntax`."""
    frames = images if isinstance(images, list) else [images]
    dataset = Dataset()
    dataset.file_meta = FileMetaDataset()
    dataset.SOPClassUID = uid.DermoscopicPhotographyImageStorage
    dataset.PatientName = "SECRET"
    pixels = np.stack([frame.convert("RGB" if colours == "RGB" else "YCbCr") for frame in frames])
    dataset.set_pixel_data(pixels if len(frames) > 1 else pixels[0], colours, 8)
    if syntax == uid.JPEGBaseline8Bit:
        compress = compress or partial(encode, quality=95)
    if compress:
        dataset.PixelData = encapsulate([bytes(compress(frame)) for frame in frames])
        dataset["PixelData"].is_undefined_length = True
    if syntax == uid.RLELossless:
        dataset.compress(syntax)
    elif syntax:
        dataset.file_meta.TransferSyntaxUID = syntax
    dataset.update(fields)
    return dataset


def dicom(images, *arguments, **fields):
    file = io.BytesIO()
    dicom_dataset(images, *arguments, **fields).save_as(file, enforce_file_format=True)
    return file.getvalue()


def study_image(image=None, syntax=None, **tags):
    """A new instance, by default of one and the same study."""
    study = {"StudyInstanceUID": "2.25.1", "AccessionNumber": "ACC1", "PatientID": "P1"}
    own = {"SeriesInstanceUID": uid.generate_uid(), "SOPInstanceUID": uid.generate_uid()}
    return dicom(image or Image.new("RGB", (8, 8)), syntax=syntax, **(study | own | tags))


def bare_dicom(image, implicit):
    """With no preamble and no file meta information, as old archives store them."""
    dataset = dicom_dataset(image)
    del dataset.file_meta
    file = io.BytesIO()
    dataset.save_as(file, implicit_vr=implicit, little_endian=True)
    return file.getvalue()


def codec(name, **options):
    return lambda image: bytes(getattr(imagecodecs, f"{name}_encode")(np.asarray(image), **options))


def compressed_dicom(syntax, name, colours="RGB", **options):
    return partial(dicom, colours=colours, syntax=syntax, compress=codec(name, **options))


def twelve_bit_jpeg(image):
    return imagecodecs.jpeg8_encode(np.asarray(image, np.uint16) << 4, 95, bitspersample=12)


def pages(form, **options):
    def save(images):
        # Pillow keeps the options of the last save on an image, so each gets a copy.
        first, *others = map(Image.Image.copy, images)
        return encode(first, form, save_all=True, append_images=others, **options)

    return save


def png_of_sixteen_bits(image):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + row.tobytes() for row in np.asarray(image).repeat(2, axis=2))
    header = b"IHDR" + struct.pack(">IIBBBBB", *image.size, 16, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [header, b"IDAT" + zlib.compress(rows), b"IEND"])
    )


FORMS = {
    "PNG": partial(encode, form="PNG"),
    "16-bit PNG": png_of_sixteen_bits,
    "palette PNG": lambda image: encode(image.quantize(256), "PNG"),
    "PNG with alpha": lambda image: encode(image.convert("RGBA"), "PNG"),
    "progressive JPEG": partial(encode, progressive=True, quality=95),
    "CMYK JPEG": lambda image: encode(image.convert("CMYK"), quality=95),
    "MPO": lambda i: encode(i, "MPO", save_all=True, append_images=[i.rotate(90)], quality=95),
    "TIFF": partial(encode, form="TIFF", compression="tiff_lzw"),
    "BMP": partial(encode, form="BMP"),
    "WebP": partial(encode, form="WEBP", quality=95),
    "HEIC": partial(encode, form="HEIF", quality=90),
    "DICOM": dicom,
    "DICOM in YBR": partial(dicom, colours="YBR_FULL"),
    "DICOM with JPEG": partial(dicom, colours="YBR_FULL", syntax=uid.JPEGBaseline8Bit),
    "DICOM with RLE": partial(dicom, syntax=uid.RLELossless),
    "AVIF": partial(encode, form="AVIF", quality=90, speed=10),
    "JPEG XL": codec("jpegxl", distance=0.5, effort=1),
    "JPEG 2000": partial(encode, form="JPEG2000"),
    "PDF": partial(encode, form="PDF", quality=95),
    "deflated DICOM": partial(dicom, syntax=uid.DeflatedExplicitVRLittleEndian),
    "DICOM with no preamble": lambda image: dicom(image)[132:],
    "bare implicit DICOM": partial(bare_dicom, implicit=True),
    "bare explicit DICOM": partial(bare_dicom, implicit=False),
    "DICOM with progressive JPEG": partial(
        dicom, syntax=PROGRESSIVE_JPEG, compress=partial(encode, progressive=True, quality=95)
    ),
    "DICOM with 12-bit JPEG": partial(
        dicom, syntax=uid.JPEGExtended12Bit, compress=twelve_bit_jpeg
    ),
    "DICOM with lossless JPEG": compressed_dicom(uid.JPEGLosslessSV1, "jpeg8", lossless=True),
    "DICOM with JPEG-LS": compressed_dicom(uid.JPEGLSLossless, "jpegls"),
    "DICOM with JPEG 2000": compressed_dicom(uid.JPEG2000Lossless, "jpeg2k", codecformat="j2k"),
    "DICOM with HTJ2K": compressed_dicom(uid.HTJ2KLossless, "htj2k", reversible=True),
}

SEVERAL_PICTURES = {
    "TIFF": pages("TIFF", compression="tiff_lzw"),
    "HEIC": pages("HEIF", quality=90),
    "AVIF": pages("AVIF", quality=90, speed=10),
    "APNG": pages("PNG"),
    "WebP": pages("WEBP", lossless=True, method=0),
    "MPO": pages("MPO", quality=95),
    "PDF": pages("PDF", quality=95),
    "JPEG XL": lambda images: codec("jpegxl", lossless=True, effort=1)(np.stack(images)),
    "DICOM": dicom,
    "DICOM with JPEG": partial(dicom, syntax=uid.JPEGBaseline8Bit),
    "DICOM with RLE": partial(dicom, syntax=uid.RLELossless),
    "PDF in DICOM": lambda images: dicom(
        images[0], EncapsulatedDocument=pages("PDF", quality=95)(images)
    ),
}
