"""One picture, saved in each form in which hospitals send them."""

import io
import struct
import zlib
from functools import partial

import numpy as np
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from pydicom.encaps import encapsulate

from tests.builders import encode


def dicom(image, colours="RGB", syntax=None, **fields):
    dataset = Dataset()
    dataset.file_meta = FileMetaDataset()
    dataset.SOPClassUID = uid.DermoscopicPhotographyImageStorage
    dataset.PatientName = "SECRET"
    pixels = np.asarray(image.convert("RGB" if colours == "RGB" else "YCbCr"))
    dataset.set_pixel_data(pixels, colours, 8)
    if syntax == uid.JPEGBaseline8Bit:
        dataset.PixelData = encapsulate([encode(image, quality=95)])
        dataset.file_meta.TransferSyntaxUID = syntax
    elif syntax:
        dataset.compress(syntax)
    dataset.update(fields)
    dataset.save_as(file := io.BytesIO(), enforce_file_format=True)
    return file.getvalue()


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
}
