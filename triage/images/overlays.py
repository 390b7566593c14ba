"""Transparent layers to lay over a picture. Only lines: the reader needs the true colours."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from triage.findings import EvidenceFor, ImageFindings, Outline
from triage.images.evidence import marked_region
from triage.images.frames import Size

_LINE = "#00ff7f"


def evidence_layer(
    image: ImageFindings, name: EvidenceFor, size: Size, line: str = _LINE
) -> Image.Image:
    """For the whole upright picture at this size. The marked region ends at the lesion's edge."""
    left, top, right, bottom = image.view.in_pixels(size)
    lesion = _filled(image.outline, size) if image.outline else Image.new("1", size, 1)
    marked = marked_region(image.evidence[name], lesion.crop((left, top, right, bottom)))
    region = Image.new("L", size)
    region.paste(Image.fromarray(marked), (left, top))
    return _border(region, line)


def outline_layer(outline: Outline, size: Size, line: str = _LINE) -> Image.Image:
    return _border(_filled(outline, size).convert("L"), line)


def _filled(outline: Outline, size: Size) -> Image.Image:
    width, height = size
    corners = [(x * width, y * height) for x, y in outline]
    region = Image.new("1", size)
    # Repeating the first corner lets an outline of one point through, which Pillow would refuse.
    ImageDraw.Draw(region).polygon([*corners, corners[0]], 1)
    return region


def _border(region: Image.Image, line: str) -> Image.Image:
    grown = region.filter(ImageFilter.BoxBlur(2)).point(lambda level: 255 * (level > 0))
    layer = Image.new("RGBA", region.size, line)
    layer.putalpha(ImageChops.subtract(grown, region))
    return layer
