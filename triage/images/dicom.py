"""The first frame of a DICOM file. Nothing else in it is read, the patient's details included."""

import io
import logging
import warnings

import numpy as np
import pydicom
from PIL import Image
from pydicom.pixels import apply_color_lut, pixel_array
from pydicom.uid import DeflatedExplicitVRLittleEndian

from triage.errors import UnreadableImageError
from triage.images.limits import check_pixels

# Its complaints about a file quote the file.
logging.getLogger("pydicom").disabled = True
warnings.filterwarnings("ignore", module="pydicom")


def open_dicom(data: bytes) -> Image.Image:
    if DeflatedExplicitVRLittleEndian.encode() in data[:1024]:
        raise UnreadableImageError("it is a deflated DICOM file, whose size cannot be checked")
    dataset = pydicom.dcmread(io.BytesIO(data))
    if "Rows" not in dataset:
        raise UnreadableImageError("it is a DICOM file with no picture in it")
    check_pixels(dataset.Columns, dataset.Rows)
    # pydicom has already turned YBR into RGB.
    pixels, bits = pixel_array(dataset, index=0), dataset.BitsStored
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, dataset)
        bits = 8 * pixels.itemsize
    image = Image.fromarray((pixels >> max(0, bits - 8)).astype(np.uint8, copy=False))
    image.info["icc_profile"] = dataset.get("ICCProfile")
    return image
