"""A referral as it was sent, before any of it is believed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import BinaryIO, Literal

DateOrder = Literal["day-first", "month-first"]
Source = str | PathLike[str] | bytes | BinaryIO


@dataclass(frozen=True)
class Attachment:
    """An image file: its path, its bytes, or an open file."""

    source: Source = field(repr=False)
    modality: str | None = None
    """`dermoscopic` or `clinical`. Left out, the model decides."""
    name: str | None = None
    """What readers see it called. By default, the file's name."""
    mask: Source | None = field(default=None, repr=False)
    """A picture of the same proportions, white on the lesion. Left out, the model outlines it."""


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


@dataclass(frozen=True)
class Remark:
    """Something that the sender should hear about their input."""

    message: str
    refusal: bool = False
    """A referral did not reach the list."""
