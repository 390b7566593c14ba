"""What DICOM tags add to a case. They fill in what no referral has said, and replace nothing."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from dateutil.relativedelta import relativedelta

from triage.csv_tables import keyword
from triage.modality import Modality
from worker.cases import Case, CaseImage
from worker.intake.dicom_tags import DicomTags
from worker.intake.fields import MAX_FIELD, MAX_NOTE, read_details
from worker.intake.referrals import Referral

OTHER_PATIENT = "dicom_patient_id"
"""The name of a problem that no later referral clears, since the image stays on the case."""
_REMARKS = "dicom_remarks"


def with_tags(
    case: Case, tags_by_digest: Mapping[str, DicomTags], now: datetime, *, is_study: bool
) -> Case:
    """Nothing is taken from a file that names another patient, but its image is still assessed."""
    own: dict[str | None, DicomTags] = {}
    for image in case.images:
        tags = tags_by_digest.get(image.digest or "")
        if tags is None:
            continue
        if _names_another_patient(case, tags):
            case = _with_mismatch(case, image, tags)
        else:
            case = _with_fields(case, tags, now)
            own[image.digest] = tags
    return _with_sites(_with_modalities(case, own), own, is_study) if own else case


def _names_another_patient(case: Case, tags: DicomTags) -> bool:
    """Case, spaces and punctuation do not count: systems write one number in several ways."""
    ids = {
        keyword(each or "").replace("_", "") for each in (case.context.patient_id, tags.patient_id)
    }
    return len(ids - {""}) > 1


def _with_mismatch(case: Case, image: CaseImage, tags: DicomTags) -> Case:
    doubt = (
        f"The DICOM file {image.name} is of patient {tags.patient_id}, and this case is of "
        f"patient {case.context.patient_id}, so check whose images these are."
    )
    return replace(case, problems={OTHER_PATIENT: doubt} | case.problems)


def _with_fields(case: Case, tags: DicomTags, now: datetime) -> Case:
    details = read_details(Referral(case.case_id, [], [tags.fields]), now)
    said = details.context
    if said.age is None and said.date_of_birth:
        lifetime = relativedelta(case.referred_at.astimezone().date(), said.date_of_birth)
        said = replace(said, age=max(0, lifetime.years))
    merged: dict[str, Any] = said.given | case.context.given
    guessed = case.guessed
    if tags.is_urgent:
        merged["referrer_urgent"] = True
        guessed -= {"referrer_urgent"}
    return replace(
        case,
        context=replace(case.context, **merged),
        guessed=guessed,
        other_fields=tags.other_fields | case.other_fields | _remarks(case, tags),
    )


def _remarks(case: Case, tags: DicomTags) -> dict[str, str]:
    """Each image may have its own, and they add up."""
    earlier = case.other_fields.get(_REMARKS, "")
    new = [remark for remark in tags.remarks if remark not in earlier]
    return {_REMARKS: "; ".join(filter(None, [earlier, *new]))[:MAX_NOTE]} if new else {}


def _with_modalities(case: Case, own: Mapping[str | None, DicomTags]) -> Case:
    """XC is any camera, and many systems file dermoscopy under it too.

    So it means a photograph only beside dermoscopy that is marked as such. Otherwise the model
    decides, as it does for any image with no modality.
    """
    meanings = {"DMS": Modality.DERMOSCOPIC}
    has_dms = any(tags.modality == "DMS" for tags in own.values())
    if has_dms or any(image.modality is Modality.DERMOSCOPIC for image in case.images):
        meanings["XC"] = Modality.CLINICAL
    images = [
        replace(image, modality=image.modality or meanings.get(own[image.digest].modality))
        if image.digest in own
        else image
        for image in case.images
    ]
    return replace(case, images=tuple(images))


def _with_sites(case: Case, own: Mapping[str | None, DicomTags], is_study: bool) -> Case:
    """The referrer's own words stand. A study has none, so each image may make its site exacter."""
    if case.context.site and not is_study:
        return case
    images = [
        replace(image, site=image.site or own[image.digest].site or None)
        if image.digest in own
        else image
        for image in case.images
    ]
    case = replace(case, images=tuple(images))
    site = "; ".join(case.lesion_sites)[:MAX_FIELD]
    return replace(case, context=replace(case.context, site=site or None))
