"""A case's evidence as picture files, drawn only when somebody asks."""

from pathlib import Path

from PIL import Image

from triage.dermoscopy.evidence import outline
from triage.findings import Findings
from triage.images.decoding import decode
from worker.client import Client
from worker.store.cases import load_images

_LONGER_SIDE = 1024


def write_evidence(client: Client, case_id: str, folder: Path) -> list[Path]:
    """A PNG for each pattern found in each image, by the latest assessment that could read any."""
    case = client.case(case_id)
    with client.database.reading() as connection:
        stored = load_images(connection, [case["case_id"]])[case["case_id"]]
    current = [a for a in case["assessments"] if a["risk"]][-1:]
    seen = [image for a in current for image in Findings.model_validate(a["findings"]).images]
    written = []
    for number, (image, findings) in enumerate(zip(stored, seen, strict=False), start=1):
        if not (image.digest and findings.evidence):
            continue
        picture = _upright(client.files.get_image(image.digest))
        for pattern, evidence in findings.evidence.items():
            written.append(folder / f"image-{number}-{pattern}.png")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            outline(picture, evidence).save(written[-1])
    return written


def _upright(data: bytes) -> Image.Image:
    picture = decode(data, _LONGER_SIDE)
    width, height = (max(1, side * _LONGER_SIDE // max(picture.size)) for side in picture.size)
    return Image.fromarray(picture.pixels).resize((width, height))
