"""A referral as it was sent, before any of it is believed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import BinaryIO, Literal, Self

DateOrder = Literal["day-first", "month-first"]
Source = str | PathLike[str] | bytes | BinaryIO


@dataclass(frozen=True)
class Attachment:
    """An image file: its path, its bytes, or an open file."""

    source: Source = field(repr=False)
    modality: str | None = None
    """`dermoscopic`, `clinical` or `overview`. Left out, the model decides."""
    name: str | None = None
    """What readers see it called. By default, the file's name."""
    mask: Source | None = field(default=None, repr=False)
    """A picture of the same proportions, white on the lesion. Left out, the model outlines it."""
    site: str | None = None
    """Where this image was taken, if a referral's images are not all of one site."""


@dataclass(frozen=True)
class Lesion:
    """Which lesion of which DICOM study some images show, as far as their tags say."""

    study_uid: str
    patient_id: str
    tracking_id: str
    sites: tuple[str, ...]
    is_unplaced: bool = False
    """They could be of more than one of the study's lesions."""
    file_case_ids: tuple[str, ...] = ()
    """The ids under which release 0.1 listed these files, each as a case of its own."""


@dataclass(frozen=True)
class Referral:
    case_id: str
    attachments: Sequence[Attachment]
    rows: Sequence[Mapping[str, object]] = ()
    """The context, under the manifest's column names. Each row may say part of it."""
    origin: str = "referral"
    """Where it came from, for messages."""
    named_after_file: bool = False
    """The id is only a file's name, so it must not add to another lesion's case."""
    date_order: DateOrder | None = None
    problems: Mapping[str, str] = field(default_factory=dict)
    sender: str | None = None
    """An intake account, which may add only to its own cases."""
    other_fields: Mapping[str, str] = field(default_factory=dict)
    """Anything else that was sent, by name. It is kept and shown on the case."""
    lesion: Lesion | None = None
    """Set if the id is only a study's, so that its other lesions must get cases of their own."""
    renamed: frozenset[str] = frozenset()
    """The fields that came under other headings than their own names."""


@dataclass(frozen=True)
class Remark:
    """Something that the sender should hear about their input."""

    message: str
    refusal: bool = False
    """A referral did not reach the list."""

    def reworded(self, change: Callable[[str], str]) -> Self:
        return replace(self, message=change(self.message))
