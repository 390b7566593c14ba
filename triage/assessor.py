"""Assessing cases: image files in, findings out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from triage.bundle import Bundle
from triage.colour.lesion import lesion_colours
from triage.dermoscopy.evidence import evidence_map
from triage.dermoscopy.patterns import Pattern
from triage.devices import choose_device
from triage.errors import UnreadableImageError
from triage.findings import Findings, ImageFindings
from triage.images.decoding import decode
from triage.images.modality import Modality
from triage.images.quality import unusable_because
from triage.inference import ImageLogits, infer, load_network


@dataclass(frozen=True)
class PreparedImage:
    """Either pixels at the network's size, or the problem that there are none."""

    modality: Modality | None
    pixels: NDArray[np.uint8] | None = None
    problem: str | None = None


class Assessor:
    """A loaded model. Preparing is a step of its own, so originals need not all be in memory."""

    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        self.bundle = bundle
        self.device = choose_device(device)
        self.network = load_network(bundle, self.device)

    def prepare(self, data: bytes, modality: Modality | None = None) -> PreparedImage:
        """Decodes one file. With no `modality`, the network will say which it is."""
        if not self.bundle.description.reads(modality):
            return PreparedImage(
                modality, problem="this model reads only images marked dermoscopic"
            )
        try:
            picture = decode(data, self.bundle.description.side)
        except UnreadableImageError as error:
            return PreparedImage(modality, problem=str(error))
        if problem := unusable_because(picture):
            return PreparedImage(modality, problem=problem)
        return PreparedImage(modality, picture.pixels)

    def assess(self, cases: Sequence[Sequence[PreparedImage]]) -> list[Findings]:
        """Findings for each case, from one batched pass over all their images."""
        usable = [image.pixels for case in cases for image in case if image.pixels is not None]
        readings = zip(infer(self.network, usable), self._colours(usable), strict=True)
        return [
            self.bundle.description.calibration.read_case(
                [
                    ImageFindings(modality=image.modality, problem=image.problem)
                    if image.pixels is None
                    else self._read(image, *next(readings))
                    for image in case
                ]
            )
            for case in cases
        ]

    def _colours(self, images: Sequence[NDArray[np.uint8]]) -> list[dict[str, float]]:
        if not images:
            return []
        thinned = torch.from_numpy(np.stack([pixels[::4, ::4] for pixels in images]))
        return lesion_colours(thinned.to(self.device), self.bundle.description.palette)

    def _read(
        self, image: PreparedImage, logits: ImageLogits, colours: dict[str, float]
    ) -> ImageFindings:
        modality = Modality(image.modality or list(Modality)[logits.modality.argmax()])
        calibration = self.bundle.description.calibration
        findings = calibration.read_image(logits.diagnoses, logits.patterns, modality)
        more: dict[str, object] = {"modality_inferred": image.modality is None}
        if seen := findings.patterns:
            more["colours"] = colours
            more["evidence"] = {
                pattern: evidence_map(cells)
                for pattern, cells in zip(Pattern, logits.pattern_maps, strict=True)
                if cells.size and seen[pattern] >= calibration.pattern_thresholds[pattern]
            }
        return findings.model_copy(update=more)
