"""Writing a case's evidence as picture files, for `show --evidence`."""

from pathlib import Path

from PIL import Image

from triage.images.decoding import decode_to_fit
from triage.images.overlays import evidence_layer, outline_layer
from worker.db.cases import load_cases
from worker.service import Service

_LONGER_SIDE = 1024


def write_evidence(service: Service, case_id: str, folder: Path) -> list[Path]:
    """Writes a PNG of each image's outline and of each of its evidence maps. Returns the paths."""
    case = service.database.read(lambda c: load_cases(c, [case_id]))[case_id]
    written = []
    for number, (image, findings) in enumerate(case.images_with_findings(), start=1):
        if not (image.digest and findings and (findings.evidence or findings.outline)):
            continue
        picture = decode_to_fit(service.store.get_image(image.digest), _LONGER_SIDE)
        layers = {
            str(name): evidence_layer(findings, name, picture.size) for name in findings.evidence
        }
        if findings.outline:
            layers["outline"] = outline_layer(findings.outline, picture.size)
        for name, layer in layers.items():
            path = folder / f"image-{number}-{name}.png"
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            Image.composite(layer.convert("RGB"), picture, layer).save(path)
            written.append(path)
    return written
