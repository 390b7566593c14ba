"""Parsing a DICOM file, with or without its preamble and file meta information."""

import io
import logging
import warnings
import zlib

from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from pydicom.filereader import read_dataset
from pydicom.tag import BaseTag

from triage.errors import UnreadableImageError
from triage.images.limits import MAX_DICOM_HEADER_BYTES, MAX_INFLATED_BYTES

# Its complaints about a file quote the file.
logging.getLogger("pydicom").disabled = True
warnings.filterwarnings("ignore", module="pydicom")

_PIXEL_GROUP = 0x7FE0


def read_dicom(data: bytes, *, with_pixels: bool = True) -> Dataset:
    file = io.BytesIO(data)
    if data[128:132] == b"DICM":
        file.seek(132)
    elif data.startswith(b"DICM"):
        file.seek(4)
    meta = read_dataset(file, False, True, stop_when=lambda tag, *_: tag.group != 2)
    syntax = meta.get("TransferSyntaxUID")

    body = file.read(-1 if with_pixels else MAX_DICOM_HEADER_BYTES)
    if syntax == uid.DeflatedExplicitVRLittleEndian:
        body = _inflated(body) if with_pixels else _inflate(body, MAX_DICOM_HEADER_BYTES)
    is_big_endian = body.startswith(b"\0\x08")

    def has_ended(tag: BaseTag, *_: object) -> bool:
        # Zeros that pad a file would each be parsed as an element.
        return tag == 0 or (tag.group >= _PIXEL_GROUP and not with_pixels)

    # pydicom tells from the first element whether the value representations are explicit.
    dataset = read_dataset(io.BytesIO(body), False, not is_big_endian, stop_when=has_ended)
    dataset.file_meta = FileMetaDataset(meta)
    if not syntax:
        plain = uid.ExplicitVRBigEndian if is_big_endian else uid.ExplicitVRLittleEndian
        dataset.file_meta.TransferSyntaxUID = plain
    return dataset


def _inflated(body: bytes) -> bytes:
    inflated = _inflate(body, MAX_INFLATED_BYTES + 1)
    if len(inflated) > MAX_INFLATED_BYTES:
        raise UnreadableImageError(f"it unpacks to over {MAX_INFLATED_BYTES // 10**6} MB")
    return inflated


def _inflate(body: bytes, most: int) -> bytes:
    return zlib.decompressobj(-zlib.MAX_WBITS).decompress(body, most)
