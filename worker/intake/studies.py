"""DICOM images that come with no referral: one study's images of one lesion are one case."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from triage.csv_tables import keyword
from worker.cases import Case
from worker.errors import ReferralError
from worker.intake.dicom_tags import STUDY_UID, TRACKING_ID, DicomTags
from worker.intake.fields import read_case_id
from worker.intake.referrals import Attachment, Lesion, Referral

# DICOM allows 16 characters for an accession number and 64 for a UID. Both fit in a case id.
_LONGEST_PART = 80
_UNPLACED = "unplaced"


class StudyImage(NamedTuple):
    attachment: Attachment
    tags: DicomTags
    origin: str
    file_case_id: str | None = None
    """The id of the case that the file would be on its own."""


def study_referrals(images: Iterable[StudyImage]) -> Iterator[Referral]:
    by_study: dict[tuple[str, str], list[StudyImage]] = defaultdict(list)
    for image in images:
        by_study[image.tags.study_uid, image.tags.patient_id].append(image)
    for study in by_study.values():
        lesions, unplaced = _by_lesion(study)
        yield from (_referral(group, _lesion_of(group)) for group in lesions)
        if unplaced:
            yield _referral(unplaced, replace(_lesion_of(unplaced), is_unplaced=True))


def possible_ids(case_id: str, lesion: Lesion) -> list[str]:
    """A study's first lesion takes its accession number, and any other adds its own label.

    If another study has that number already, a second such pair of ids is used.
    """
    label = _UNPLACED if lesion.is_unplaced else lesion.tracking_id or "-".join(lesion.sites[:1])
    label = "-".join(label[:_LONGEST_PART].split()) or _UNPLACED
    apart = f"{case_id}-{_short_hash(lesion.study_uid, lesion.patient_id)}"
    return [case_id, f"{case_id}-{label}", apart, f"{apart}-{label}"]


def choose_id(case_id: str, lesion: Lesion, known: Mapping[str, Case]) -> str:
    """The case that these images join, or the id of their new one."""
    first, labelled, apart, apart_labelled = possible_ids(case_id, lesion)
    is_taken = any(not _is_of_study(known[i], lesion) for i in (first, labelled) if i in known)
    is_own = first in known and _is_of_lesion(known[first], lesion)
    if is_taken and is_own:
        return first
    if is_taken or apart in known:
        first, labelled = apart, apart_labelled
    if lesion.is_unplaced or (labelled in known and not is_own):
        return labelled
    return first if first not in known or _is_of_lesion(known[first], lesion) else labelled


def _is_of_study(case: Case, lesion: Lesion) -> bool:
    """A case that was referred under the accession number counts, if it is this patient's."""
    study_uid = case.other_fields.get(STUDY_UID)
    if study_uid is None:
        return case.context.patient_id == lesion.patient_id
    patients = {case.context.patient_id, lesion.patient_id or None} - {None}
    return study_uid == lesion.study_uid and len(patients) < 2


def _is_of_lesion(case: Case, lesion: Lesion) -> bool:
    tracking_id = case.other_fields.get(TRACKING_ID, "")
    held = replace(lesion, tracking_id=tracking_id, sites=tuple(case.lesion_sites))
    return _is_of_study(case, lesion) and not lesion.is_unplaced and _may_be_one(held, lesion)


def _may_be_one(one: Lesion, other: Lesion) -> bool:
    """Tracking IDs decide where both have one. Otherwise no two sites may differ."""
    if one.tracking_id and other.tracking_id:
        return one.tracking_id == other.tracking_id
    pairs = ((_words(a), _words(b)) for a in one.sites for b in other.sites)
    return all(a <= b or b <= a for a, b in pairs)


def _words(site: str) -> set[str]:
    return set(keyword(site).split("_"))


def _by_lesion(study: Sequence[StudyImage]) -> tuple[list[list[StudyImage]], list[StudyImage]]:
    """Also returns the images that could be of more than one of the lesions."""

    def exactness(image: StudyImage) -> tuple[bool, int]:
        return bool(image.tags.tracking_id), len(image.tags.site.split())

    groups: list[list[StudyImage]] = []
    lesions: list[Lesion] = []
    unplaced = []
    for image in sorted(study, key=exactness, reverse=True):
        own = _lesion_of([image])
        fitting = [g for g, lesion in zip(groups, lesions, strict=True) if _may_be_one(lesion, own)]
        if len(fitting) > 1:
            unplaced.append(image)
        elif fitting:
            fitting[0].append(image)
        else:
            groups.append([image])
            lesions.append(own)
    return groups, unplaced


def _lesion_of(images: Sequence[StudyImage]) -> Lesion:
    tags = images[0].tags
    return Lesion(
        study_uid=tags.study_uid,
        patient_id=tags.patient_id,
        tracking_id=tags.tracking_id,
        sites=tuple(dict.fromkeys(image.tags.site for image in images if image.tags.site)),
        file_case_ids=tuple(image.file_case_id for image in images if image.file_case_id),
    )


def _referral(images: Sequence[StudyImage], lesion: Lesion) -> Referral:
    """The other tags are read when the files are stored, as they are for any referral."""
    tags = images[0].tags
    problems = {}
    if lesion.is_unplaced:
        problems["lesion"] = "Its study has several lesions, and these images do not say which."
    return Referral(
        case_id=_case_id(tags),
        attachments=[replace(image.attachment, site=image.tags.site or None) for image in images],
        rows=[{"patient_id": tags.patient_id, "referred_at": tags.study_time}],
        origin=images[0].origin,
        problems=problems,
        other_fields={STUDY_UID: tags.study_uid, TRACKING_ID: tags.tracking_id},
        lesion=lesion,
    )


def _case_id(tags: DicomTags) -> str:
    try:
        return read_case_id(tags.accession_number[:_LONGEST_PART])
    except ReferralError:
        return f"study-{_short_hash(tags.study_uid)}"


def _short_hash(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:10]
