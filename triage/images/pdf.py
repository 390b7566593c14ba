"""The photographs in a PDF, as they were embedded. Its text and drawings are not read."""

import ctypes
import hashlib
from collections.abc import Iterator
from functools import partial

import pypdfium2 as pdfium

from triage.errors import UnreadableImageError
from triage.images.formats import DAMAGED
from triage.images.frames import Decoded, Frame, Size
from triage.images.jpeg import decode_jpeg, read_header
from triage.images.limits import MAX_PDF_PAGES
from triage.images.pillow_formats import jpeg_profile

# Anything smaller is an icon or a rule, and would be too small to assess.
_SHORTEST_SIDE = 96
_BLACK_AND_WHITE = {"CCITTFaxDecode", "JBIG2Decode"}


def pdf_frames(data: bytes) -> Iterator[Frame]:
    """A picture that is repeated, such as a letterhead, is given once."""
    document = _open(data)
    seen = set()
    for page in document:
        for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            size = picture.get_px_size()
            if min(size) < _SHORTEST_SIDE or _BLACK_AND_WHITE.intersection(picture.get_filters()):
                continue
            digest = hashlib.sha256(picture.get_data()).digest()
            if digest not in seen:
                seen.add(digest)
                yield _frame(picture, page)
    if not seen:
        raise UnreadableImageError("it is a PDF with no photograph in it")


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        cause = "it is a PDF that needs a password" if is_locked else DAMAGED
        raise UnreadableImageError(cause) from None
    if len(document) > MAX_PDF_PAGES:
        raise UnreadableImageError(f"it is a PDF of over {MAX_PDF_PAGES} pages")
    return document


def _frame(picture: pdfium.PdfImage, page: pdfium.PdfPage) -> Frame:
    if picture.get_filters(skip_simple=True) != ["DCTDecode"]:
        return Frame(picture.get_px_size(), partial(_decode_bitmap, picture))
    stream = bytes(picture.get_data(decode_simple=True))

    # PDFium would fill in a JPEG that was cut short.
    def decode(wanted: Size) -> Decoded:
        image = decode_jpeg(stream, wanted)
        if image.mode == "CMYK":
            # Only the PDF says whether its inks are inverted.
            return _decode_bitmap(picture, wanted)
        return Decoded(image, jpeg_profile(image) or _profile(picture, page))

    return Frame(read_header(stream).size, decode)


def _decode_bitmap(picture: pdfium.PdfImage, _wanted: Size) -> Decoded:
    """PDFium converts it to sRGB."""
    return Decoded(picture.get_bitmap().to_pil().convert("RGB"))


def _profile(picture: pdfium.PdfImage, page: pdfium.PdfPage) -> bytes:
    read = partial(pdfium.raw.FPDFImageObj_GetIccProfileDataDecoded, picture, page)
    length = ctypes.c_size_t()
    read(None, 0, length)
    profile = (ctypes.c_uint8 * length.value)()
    read(profile, length.value, length)
    return bytes(profile)
