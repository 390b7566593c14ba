"""Transparent layers to lay over a picture. Only lines: the reader needs the true colours."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from triage.findings import EvidenceMap, Outline
from triage.images.evidence import marked_region

_LINE = "#00ff7f"


def evidence_layer(evidence: EvidenceMap, size: tuple[int, int], line: str = _LINE) -> Image.Image:
    return _border(Image.fromarray(marked_region(evidence, size)).convert("L"), line)


def outline_layer(outline: Outline, size: tuple[int, int]) -> Image.Image:
    region = Image.new("L", size)
    ImageDraw.Draw(region).polygon([(x * size[0], y * size[1]) for x, y in outline * 2], 255)
    return _border(region, _LINE)


def _border(region: Image.Image, line: str) -> Image.Image:
    grown = region.filter(ImageFilter.BoxBlur(2)).point(lambda level: 255 * (level > 0))
    layer = Image.new("RGBA", region.size, line)
    layer.putalpha(ImageChops.subtract(grown, region))
    return layer
