"""Assessing cases: image files in, findings out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from triage.arrays import Pixels
from triage.bundle import Bundle
from triage.context import Context
from triage.diagnoses import Risk
from triage.errors import DeviceError, UnreadableImageError, cause_of
from triage.findings import WHOLE, Findings, ImageFindings
from triage.fusion import fuse
from triage.images.decoding import decode_mask
from triage.images.originals import Original, read_original
from triage.images.quality import NOT_SKIN, UNREADABLE_ADVICE, Flaw, flaw_in
from triage.inference.image_findings import left_out, read_image, refusal
from triage.inference.lesion_description import Lesion, described, risk_maps
from triage.inference.logits import ImageLogits
from triage.inference.runner import load_runner
from triage.inference.views import Examination, examine
from triage.modality import Modality

_ONLY_DERMOSCOPY = Flaw(
    "this model reads only images marked dermoscopic", "Send dermoscopy, marked as such."
)

_ONLY_AN_OVERVIEW = Flaw("it is an overview, and there is no usable close-up", NOT_SKIN.advice)


@dataclass(frozen=True)
class PreparedImage:
    """A decoded image, or the flaw that leaves it out. An overview has neither."""

    modality: Modality | None
    original: Original | None = None
    flaw: Flaw | None = None
    supplied_lesion: Lesion | None = None


class Assessor:
    """A loaded model. Preparing is a step of its own, so originals need not all be in memory."""

    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        self.bundle = bundle
        self.run = load_runner(bundle, device)

    def prepare(
        self, data: bytes, modality: Modality | None = None, mask: bytes | None = None
    ) -> PreparedImage:
        """Decodes one file. With no `modality`, or no usable `mask`, the network finds its own."""
        modality = Modality(modality) if modality else None
        if modality is Modality.OVERVIEW:
            return PreparedImage(modality)
        if not self.bundle.description.reads(modality):
            return PreparedImage(modality, flaw=_ONLY_DERMOSCOPY)
        try:
            original = read_original(data, self.bundle.description.side)
        except UnreadableImageError as error:
            return PreparedImage(modality, flaw=Flaw(str(error), UNREADABLE_ADVICE))
        if mask is not None:
            with suppress(UnreadableImageError):
                lesion = Lesion(decode_mask(mask, original.whole), original.whole, WHOLE)
                return PreparedImage(modality, original, supplied_lesion=lesion)
        return PreparedImage(modality, original)

    def assess(
        self, cases: Sequence[Sequence[PreparedImage]], contexts: Sequence[Context] | None = None
    ) -> list[Findings]:
        """Findings for each case. All their images go through the network together."""
        images = [image for case in cases for image in case]
        originals = [image.original for image in images if image.original]
        modalities = [image.modality for image in images if image.original]
        labels = self.bundle.description.labels
        examinations = iter(examine(self._run_network, labels, originals, modalities))

        findings = []
        for case, context in zip(cases, contexts or [Context()] * len(cases), strict=True):
            seen = [next(examinations) if image.original else None for image in case]
            findings.append(self._read_case(case, seen, context))
        return findings

    def _run_network(self, images: Sequence[Pixels]) -> list[ImageLogits]:
        try:
            return self.run(images)
        # Every picture has the same shape by now, so none of them can be the cause.
        except Exception as error:
            raise DeviceError(f"the network could not run: {cause_of(error)}") from error

    def _read_case(
        self, case: Sequence[PreparedImage], seen: Sequence[Examination | None], context: Context
    ) -> Findings:
        images = _with_overviews(list(map(self._read_image, case, seen)))
        findings = fuse(images, context, self.bundle.description.calibration)
        for index, examination in enumerate(seen):
            if examination and images[index].diagnoses and images[index].patterns is None:
                images[index] = self._with_risk_maps(images[index], examination, findings)
        return findings.model_copy(update={"images": tuple(images)})

    def _read_image(self, image: PreparedImage, seen: Examination | None) -> ImageFindings:
        if image.flaw:
            return left_out(image.flaw, image.modality)
        if seen is None:
            return ImageFindings(modality=image.modality)
        model = self.bundle.description
        flaw = flaw_in(seen.field.picture)
        cause = refusal(flaw, seen.field.logits, model.calibration)
        if cause:
            return left_out(cause, image.modality)
        findings = read_image(seen.logits, flaw, seen.modality, model.calibration)
        findings = findings.model_copy(update={"modality_inferred": image.modality is None})
        return described(findings, seen, image.supplied_lesion, model)

    def _with_risk_maps(
        self, photograph: ImageFindings, seen: Examination, case: Findings
    ) -> ImageFindings:
        """A map for each risk that can have set the priority, in the case or in its photographs."""
        scores = [*(case.risk or {}).items(), *(case.risk_alone(Modality.CLINICAL) or {}).items()]
        reached = [risk for risk, score in scores if score.reached]
        cancers = [risk for risk in reached if risk is not Risk.MALIGNANT]
        near = [risk for risk, score in scores if risk is Risk.MELANOMA and score.near]
        calibration = self.bundle.description.calibration
        evidence = risk_maps(cancers or [*reached, *near], seen.closest.logits, calibration)
        return photograph.model_copy(update={"evidence": evidence})


def _with_overviews(images: list[ImageFindings]) -> list[ImageFindings]:
    """Beside a usable close-up, a photograph that is none shows the reader where the lesion is."""
    if not any(image.diagnoses for image in images):
        no_close_up = left_out(_ONLY_AN_OVERVIEW, Modality.OVERVIEW)
        return [no_close_up if image.modality is Modality.OVERVIEW else image for image in images]
    overview = ImageFindings(modality=Modality.OVERVIEW, modality_inferred=True)
    return [
        overview
        if image.problem == NOT_SKIN.cause and image.modality is not Modality.DERMOSCOPIC
        else image
        for image in images
    ]
