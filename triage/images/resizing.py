"""Bicubic resizing, which in Pillow takes three times as long as decoding a JPEG."""

from cykooz_resizer import FilterType, ImageData, PixelType, ResizeAlg, ResizeOptions, Resizer
from PIL import Image

_MOST_PIXELS_COPIED = 20_000_000


def resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The usual case goes through SIMD code, with Pillow's filter but for rounding."""
    shrinks = size[0] < image.width and size[1] < image.height
    if not (image.mode == "RGB" and shrinks and image.width * image.height <= _MOST_PIXELS_COPIED):
        return image.resize(size, Image.Resampling.BICUBIC)
    small = ImageData(*size, PixelType.U8x3)
    bicubic = ResizeOptions(ResizeAlg.convolution(FilterType.catmull_rom))
    Resizer().resize(ImageData(*image.size, PixelType.U8x3, image.tobytes()), small, bicubic)
    return Image.frombytes("RGB", size, small.get_buffer())
