"""What counts as too large. Apart from the decoder, so that intake need not load it."""

from triage.errors import UnreadableImageError

MAX_BYTES = 100_000_000
MAX_PIXELS = 120_000_000
OVER_THE_BYTE_LIMIT = f"over the limit of {MAX_BYTES // 10**6} MB"
OVER_THE_PIXEL_LIMIT = f"over the limit of {MAX_PIXELS // 10**6} megapixels"


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableImageError(f"it is {OVER_THE_BYTE_LIMIT}")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableImageError(f"it has {width} x {height} pixels, {OVER_THE_PIXEL_LIMIT}")
