"""Assessing cases: image files in, findings out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PIL import Image

from triage.arrays import Flags, Pixels
from triage.bundle import Bundle
from triage.colour.quantisation import main_colours
from triage.context import Context
from triage.errors import DeviceError, UnreadableImageError, cause_of
from triage.features.photograph import NAMES, photograph_features
from triage.findings import Findings, ImageFindings
from triage.images.decoding import Picture, decode, decode_mask
from triage.images.evidence import evidence_map
from triage.images.quality import UNREADABLE_ADVICE, Flaw, flaw_in, refusal
from triage.images.segmentation import lesion_mask, outline_of
from triage.inference.runner import ImageLogits, load_runner
from triage.modality import Modality
from triage.patterns import Pattern

_ONLY_DERMOSCOPY = Flaw(
    "this model reads only images marked dermoscopic", "Send dermoscopy, marked as such."
)
_SIDE_FOR_COLOURS = 64


@dataclass(frozen=True)
class PreparedImage:
    """Either a picture at the network's size, or the flaw that leaves it out."""

    modality: Modality | None
    picture: Picture | None = None
    flaw: Flaw | None = None
    mask: Flags | None = None


class Assessor:
    """A loaded model. Preparing is a step of its own, so originals need not all be in memory."""

    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        self.bundle = bundle
        self.run = load_runner(bundle, device)

    def prepare(
        self, data: bytes, modality: Modality | None = None, mask: bytes | None = None
    ) -> PreparedImage:
        """Decodes one file. With no `modality`, or no usable `mask`, the network finds its own."""
        if modality == Modality.OVERVIEW:
            return PreparedImage(Modality.OVERVIEW)
        if not self.bundle.description.reads(modality):
            return PreparedImage(modality, flaw=_ONLY_DERMOSCOPY)
        try:
            picture = decode(data, self.bundle.description.side)
        except UnreadableImageError as error:
            return PreparedImage(modality, flaw=Flaw(str(error), UNREADABLE_ADVICE))
        if flaw := flaw_in(picture):
            return PreparedImage(modality, flaw=flaw)
        if mask is not None:
            with suppress(UnreadableImageError):
                return PreparedImage(modality, picture, mask=decode_mask(mask, picture))
        return PreparedImage(modality, picture)

    def assess(
        self, cases: Sequence[Sequence[PreparedImage]], contexts: Sequence[Context] | None = None
    ) -> list[Findings]:
        """Findings for each case, from one pass over all their images."""
        rows = iter(self._logits([i.picture.pixels for case in cases for i in case if i.picture]))
        return [
            self.bundle.description.calibration.read_case(
                [self._read(image, next(rows) if image.picture else None) for image in case],
                context,
            )
            for case, context in zip(cases, contexts or [Context()] * len(cases), strict=True)
        ]

    def _logits(self, images: Sequence[Pixels]) -> list[ImageLogits]:
        try:
            return self.run(images)
        # Every picture has the same shape by now, so none of them can be the cause.
        except Exception as error:
            raise DeviceError(f"the network could not run: {cause_of(error)}") from error

    def _read(self, image: PreparedImage, logits: ImageLogits | None) -> ImageFindings:
        calibration = self.bundle.description.calibration
        flaw = image.flaw
        if logits:
            flaw = refusal(flaw, logits.strangeness, calibration.strangeness_limit)
        if flaw:
            return ImageFindings(modality=image.modality, problem=flaw.cause, advice=flaw.advice)
        if not (image.picture and logits):
            return ImageFindings(modality=image.modality)
        modality = Modality(image.modality or logits.likeliest_modality)
        findings = calibration.read_image(logits.diagnoses, logits.patterns, modality)
        more = self._describe_lesion(image.picture, image.mask, logits, modality)
        more["modality_inferred"] = image.modality is None
        if seen := findings.patterns:
            more["evidence"] = {
                pattern: evidence_map(cells)
                for pattern, cells in zip(Pattern, logits.pattern_maps, strict=True)
                if cells.size and seen[pattern] >= calibration.pattern_thresholds[pattern]
            }
        return findings.model_copy(update=more)

    def _describe_lesion(
        self, picture: Picture, mask: Flags | None, logits: ImageLogits, modality: Modality
    ) -> dict[str, object]:
        """Dermoscopy's colours, or a photograph's outline and measurements."""
        model, supplied = self.bundle.description, mask is not None
        if not (supplied or logits.outline.size):
            return {}
        if modality is Modality.DERMOSCOPIC:
            size, nearest = (_SIDE_FOR_COLOURS,) * 2, Image.Resampling.NEAREST
            if mask is None:
                mask = lesion_mask(logits.outline, size)
            pixels, inside = (
                np.asarray(Image.fromarray(each).resize(size, nearest))
                for each in (picture.pixels, mask)
            )
            colours = main_colours(pixels[inside], model.palette)
            return {"colours": colours, "outline_supplied": supplied}
        if mask is None:
            mask = lesion_mask(logits.outline, picture.proportions)
        found: dict[str, object] = {"outline": outline_of(mask), "outline_supplied": supplied}
        if model.svm:
            features = photograph_features(picture.unsqueezed(), mask)
            found["measurements"] = model.svm.read(dict(zip(NAMES, features, strict=True)))
        return found
