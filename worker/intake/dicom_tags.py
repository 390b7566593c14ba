"""What a DICOM file says about its patient, study and lesion. The patient's name is not read."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from triage.images.formats import Format, format_of
from worker.intake.fields import MAX_FIELD, MAX_NOTE

if TYPE_CHECKING:
    from pydicom import Dataset

STUDY_UID, TRACKING_ID = "study_uid", "tracking_id"

_SIDES = {"L": "left", "R": "right"}
# Body Part Examined is a code string, whose terms often run words together.
_BODY_PARTS = {
    "HEADNECK": "head or neck",
    "UPRLIMB": "upper limb",
    "UPPERLIMB": "upper limb",
    "LOWERLIMB": "lower limb",
    "UPPERARM": "upper arm",
    "LOWERLEG": "lower leg",
    **dict.fromkeys(["SKIN", "WHOLEBODY", "UNKNOWN", "OTHER"], ""),
}
# Anonymisers write these in place of an age, which would make the patient a child.
_NO_AGE = {"000Y", "000M", "000W", "000D"}
_URGENT_PRIORITIES = {"STAT", "HIGH"}
_REMARKS = ("ReasonForTheRequestedProcedure", "AdditionalPatientHistory", "ImageComments")
_STANDARD_CLASSES = "1.2.840.10008."


@dataclass(frozen=True)
class DicomTags:
    """A tag that is missing, empty or unreadable is an empty string."""

    study_uid: str = ""
    accession_number: str = ""
    study_time: str = ""
    """In ISO 8601."""
    patient_id: str = ""
    birth_date: str = ""
    age: str = ""
    sex: str = ""
    site: str = ""
    referrer: str = ""
    tracking_id: str = ""
    modality: str = ""
    is_urgent: bool = False
    remarks: tuple[str, ...] = ()
    """The reason for the request, and any comments."""
    may_hold_pictures: bool = True
    """False for a DICOMDIR, a report or a presentation state."""
    is_one_frame: bool = False

    @property
    def fields(self) -> dict[str, str]:
        """Under the manifest's column names."""
        return {
            "patient_id": self.patient_id,
            "date_of_birth": self.birth_date,
            "age": self.age,
            "sex": self.sex,
            "referrer": self.referrer,
        }

    @property
    def other_fields(self) -> dict[str, str]:
        shown = {
            "accession_number": self.accession_number,
            "study_date": self.study_time[: len("YYYY-MM-DD")],
            STUDY_UID: self.study_uid,
            TRACKING_ID: self.tracking_id,
        }
        return {name: text for name, text in shown.items() if text}


def read_tags(data: bytes) -> DicomTags | None:
    """None unless it is a DICOM file whose header can be parsed. Its first 16 MB are enough."""
    if format_of(data) is not Format.DICOM:
        return None
    from triage.images.dicom_files import read_dicom  # slow to import, and seldom needed

    try:
        dataset = read_dicom(data, with_pixels=False)
    # The worker names the damage when it tries to decode the file.
    except Exception:
        return None
    age = _text(dataset, "PatientAge")
    is_image = "Rows" in dataset and "EncapsulatedDocument" not in dataset
    return DicomTags(
        study_uid=_text(dataset, "StudyInstanceUID"),
        accession_number=_text(dataset, "AccessionNumber"),
        study_time=_study_time(dataset),
        patient_id=_text(dataset, "PatientID"),
        birth_date=_date(dataset, "PatientBirthDate"),
        age="" if age in _NO_AGE else age,
        sex=_text(dataset, "PatientSex"),
        site=_site(dataset),
        referrer=_name(_text(dataset, "ReferringPhysicianName")),
        tracking_id=_text(dataset, "TrackingID") or _text(dataset, "TrackingUID"),
        modality=_text(dataset, "Modality").upper(),
        is_urgent=_is_urgent(dataset),
        remarks=_remarks(dataset),
        may_hold_pictures=_may_hold_pictures(dataset),
        is_one_frame=is_image and _text(dataset, "NumberOfFrames") in ("", "1"),
    )


def _text(dataset: "Dataset", *path: str, longest: int = MAX_FIELD) -> str:
    """`path` is a keyword, after those of any sequences whose first item holds it."""
    try:
        for sequence in path[:-1]:
            dataset = dataset[sequence][0]
        text = str(dataset[path[-1]].value or "")
    # pydicom converts a value when it is first read, and one bad value must not cost the others.
    except Exception:
        return ""
    printable = "".join(c if c.isprintable() else " " for c in text[:longest])
    return printable.strip()


def _of_the_request(dataset: "Dataset", keyword: str) -> list[str]:
    """Some systems copy the request's attributes to the top, and others keep them in a sequence."""
    paths = ([keyword], ["RequestAttributesSequence", keyword])
    return [_text(dataset, *path, longest=MAX_NOTE) for path in paths]


def _is_urgent(dataset: "Dataset") -> bool:
    priorities = _of_the_request(dataset, "RequestedProcedurePriority")
    return any(priority.upper() in _URGENT_PRIORITIES for priority in priorities)


def _remarks(dataset: "Dataset") -> tuple[str, ...]:
    texts = [text for keyword in _REMARKS for text in _of_the_request(dataset, keyword)]
    return tuple(dict.fromkeys(filter(None, texts)))


def _date(dataset: "Dataset", keyword: str) -> str:
    digits = "".join(filter(str.isdigit, _text(dataset, keyword)))
    try:
        return datetime.strptime(digits, "%Y%m%d").date().isoformat()
    except ValueError:
        return ""


def _study_time(dataset: "Dataset") -> str:
    day = _date(dataset, "StudyDate")
    time = _text(dataset, "StudyTime").replace(":", "")[: len("HHMMSS")]
    offset = _text(dataset, "TimezoneOffsetFromUTC")
    try:
        return datetime.fromisoformat(f"{day}T{time}{offset}").isoformat()
    except ValueError:
        return day


def _name(person_name: str) -> str:
    """DICOM writes Family^Given^Middle^Prefix^Suffix, with other scripts after "="."""
    family, given, middle, prefix, suffix, *_ = [*person_name.split("=")[0].split("^"), *[""] * 4]
    return " ".join(filter(None, (prefix, given, middle, family, suffix)))


def _site(dataset: "Dataset") -> str:
    """The most exact of the three tags that can name it, after its side."""
    sequences = ("PrimaryAnatomicStructureSequence", "AnatomicRegionSequence")
    names = [_text(dataset, sequence, "CodeMeaning") for sequence in sequences]
    names.append(_text(dataset, "BodyPartExamined"))
    parts = [_BODY_PARTS.get(name.upper(), name.lower().replace("_", " ")) for name in names]
    part = next(filter(None, parts), "")
    laterality = _text(dataset, "ImageLaterality") or _text(dataset, "Laterality")
    side = _SIDES.get(laterality.upper(), "")
    return part if not part or side in part.split() else f"{side} {part}".strip()


def _may_hold_pictures(dataset: "Dataset") -> bool:
    from pydicom.uid import UID

    sop_class = _text(dataset, "SOPClassUID") or _text(dataset.file_meta, "MediaStorageSOPClassUID")
    name = UID(sop_class).name
    is_known = sop_class.startswith(_STANDARD_CLASSES) and name != sop_class
    return "Rows" in dataset or not is_known or "Image" in name or "PDF" in name
