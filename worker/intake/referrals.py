"""A referral as it was sent, before any of it is believed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class Attachment:
    """An image file: its path, or its bytes."""

    source: str | PathLike[str] | bytes = field(repr=False)
    modality: str | None = None
    """`dermoscopic` or `clinical`. Left out, the model decides."""
    name: str | None = None
    """What readers see it called. By default, the file's name."""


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


@dataclass(frozen=True)
class Remark:
    """Something that the sender should hear about their input."""

    message: str
    refusal: bool = False
    """A referral did not reach the list."""
