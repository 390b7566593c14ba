"""What counts as too large. Apart from the decoders, so that intake need not load them."""

from triage.errors import UnreadableImageError

MAX_BYTES = 100_000_000
MAX_PIXELS = 120_000_000
MAX_SIDE = 65_535
MAX_INFLATED_BYTES = 400_000_000
"""Of a deflated DICOM file. It holds the largest picture at three bytes a pixel."""
MAX_DICOM_HEADER_BYTES = 16_000_000
"""Intake reads tags only from this much of a file."""
MAX_PICTURES = 32
"""In one file."""
MAX_PDF_PAGES = 200
MAX_CASE_PIXELS = 500_000_000
MAX_CPU_SECONDS = 60
"""To decode one picture."""
MAX_MEMORY = 4_000_000_000
"""To decode one picture."""

OVER_THE_BYTE_LIMIT = f"over the limit of {MAX_BYTES // 10**6} MB"
OVER_THE_PIXEL_LIMIT = f"over the limit of {MAX_PIXELS // 10**6} megapixels"
OVER_THE_CASE_LIMIT = f"the case's pictures come to over {MAX_CASE_PIXELS // 10**6} megapixels"


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableImageError(f"it is {OVER_THE_BYTE_LIMIT}")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableImageError(f"it has {width} x {height} pixels, {OVER_THE_PIXEL_LIMIT}")
    if max(width, height) > MAX_SIDE:
        raise UnreadableImageError(
            f"it has {width} x {height} pixels, over the limit of {MAX_SIDE:,} on a side"
        )


def over_budget(pixel_counts: list[int]) -> set[int]:
    """The positions of the pictures that a case has no room for. The largest are left out."""
    total = 0
    left_out = set()
    for position in sorted(range(len(pixel_counts)), key=pixel_counts.__getitem__):
        total += pixel_counts[position]
        if total > MAX_CASE_PIXELS:
            left_out.add(position)
    return left_out
