"""The images that are timed. Each is made unique, so that the store cannot skip it."""

import io
import uuid
from itertools import cycle

import numpy as np
from PIL import Image

from triage.images.drawings import KINDS, draw_lesion
from worker.client import Attachment, Referral
from worker.intake.manifest import read_manifest

WORKLOADS = {
    "600 x 450": ["dermoscopic"],
    "12 megapixels": ["phone"],
    "Paired cases": ["dermoscopic", "clinical"],
}


def originals(manifest):
    """600 x 450 JPEGs by modality, and 12-megapixel phone pictures made from the photographs."""
    found = {"dermoscopic": [], "clinical": []}
    for referral in read_manifest(manifest) if manifest else ():
        for attachment in getattr(referral, "attachments", ()):
            found[attachment.modality].append(Image.open(attachment.source).convert("RGB"))
    drawn = [draw_lesion(kind) for kind in KINDS]
    images = {
        kind: [_jpeg(image.resize((600, 450))) for image in pictures or drawn]
        for kind, pictures in found.items()
    }
    # Sensor noise is most of a phone picture's bytes, and so of its decoding time.
    noise = np.random.default_rng(0).integers(-6, 7, (3000, 4000, 1), np.int16)
    images["phone"] = []
    for photograph in (found["clinical"] or drawn)[:3]:
        noisy = np.asarray(photograph.resize((4000, 3000))) + noise
        pixels = noisy.clip(0, 255).astype(np.uint8)
        images["phone"].append(_jpeg(Image.fromarray(pixels)))
    return images


def referrals(images, kinds, count):
    sources = {kind: cycle(images[kind]) for kind in kinds}
    context = {"age": 64, "sex": "female", "site": "back"}

    def attachment(kind):
        unique_file = next(sources[kind]) + uuid.uuid4().bytes
        return Attachment(unique_file, "clinical" if kind == "phone" else kind)

    return [
        Referral(uuid.uuid4().hex, [attachment(kind) for kind in kinds], [context])
        for _ in range(count)
    ]


def _jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92)
    return file.getvalue()
