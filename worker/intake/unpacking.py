"""A referral's files as a case's images: one for each picture, be it a page, a frame or in a ZIP.

A file that holds several pictures is stored whole, and stands for its first. Each of the others
is stored beside it as a PNG file, so that everything after intake meets one picture a file.
"""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from triage.errors import UnreadableImageError
from triage.images.formats import Format, format_of, is_plainly_one_picture
from triage.images.limits import (
    MAX_CASE_PIXELS,
    OVER_THE_BYTE_LIMIT,
    OVER_THE_CASE_LIMIT,
    check_pixels,
)
from worker.cases import MAX_IMAGES, CaseImage
from worker.intake.archives import Allowance, ArchiveError, opened
from worker.intake.attachments import (
    name_of,
    read_attachment,
    storable_name,
    store_attachment,
    unread_image,
)
from worker.intake.dicom_tags import DicomTags, read_tags
from worker.intake.referrals import Attachment
from worker.storage.images import ImageStore

_MOST_NAMED = 5


@dataclass
class Unpacked:
    images: list[CaseImage] = field(default_factory=list)
    tags: dict[str, DicomTags] = field(default_factory=dict)
    """By digest, for the images that came from DICOM files."""
    left_out: list[str] = field(default_factory=list)
    """The names of those for which a case has no room."""
    unread: list[str] = field(default_factory=list)
    """The names of a ZIP's files that are not images."""

    @property
    def unread_problem(self) -> str:
        names = ", ".join(self.unread[:_MOST_NAMED])
        more = len(self.unread) - _MOST_NAMED
        if more > 0:
            names += f" and {more} more"
        return f"A ZIP file held other things than images, which were not read: {names}."


def store_attachments(attachments: Sequence[Attachment], files: ImageStore) -> Unpacked:
    """Each file's first picture comes before any file's second, so none can crowd another out."""
    unpacker = _Unpacker(files)
    for attachment in attachments:
        unpacker.add(attachment)
    unpacker.add_further_pictures()
    return unpacker.unpacked


class _Unpacker:
    def __init__(self, files: ImageStore) -> None:
        self.unpacked = Unpacked()
        self._files = files
        self._allowance = Allowance()
        self._may_hold_more: dict[str, CaseImage] = {}
        self._pixels_left = MAX_CASE_PIXELS

    def add(self, attachment: Attachment) -> None:
        if not self._has_room(name_of(attachment)):
            return
        try:
            data = read_attachment(attachment)
            if format_of(data) is Format.ZIP:
                self._add_archive(attachment, data)
            else:
                self._add_file(attachment, data)
        except (UnreadableImageError, ArchiveError) as error:
            self.unpacked.images.append(unread_image(attachment, str(error)))

    def add_further_pictures(self) -> None:
        for digest, first in self._may_hold_more.items():
            # A file that cannot be opened gets its problem from the worker.
            with suppress(UnreadableImageError):
                for image in self._further_pictures(first, self._files.get_image(digest)):
                    self.unpacked.images.append(image)
                    if image.digest and digest in self.unpacked.tags:
                        self.unpacked.tags[image.digest] = self.unpacked.tags[digest]

    def _has_room(self, name: str) -> bool:
        """If there is none, the name is noted."""
        has_room = len(self.unpacked.images) < MAX_IMAGES
        if not has_room:
            self.unpacked.left_out.append(name)
        return has_room

    def _add_file(self, attachment: Attachment, data: bytes) -> None:
        image = store_attachment(attachment, data, self._files)
        assert image.digest
        self.unpacked.images.append(image)
        tags = read_tags(data)
        if tags:
            self.unpacked.tags[image.digest] = tags
        is_one = tags.is_one_frame if tags else is_plainly_one_picture(data)
        if format_of(data) and not is_one:
            self._may_hold_more[image.digest] = image

    def _add_archive(self, attachment: Attachment, data: bytes) -> None:
        with opened(io.BytesIO(data), self._allowance) as members:
            if not members:
                raise ArchiveError("it is a ZIP file with nothing in it")
            for member in members:
                name = storable_name(f"{name_of(attachment)}/{member.path}")
                inner = replace(attachment, name=name, mask=None)
                if not self._has_room(name):
                    continue
                try:
                    if member.is_too_large:
                        raise ArchiveError(f"it is {OVER_THE_BYTE_LIMIT}")
                    content = member.read()
                except ArchiveError as error:
                    self.unpacked.images.append(unread_image(inner, str(error)))
                    continue
                if _is_an_image(content):
                    self._add_file(inner, content)
                else:
                    self.unpacked.unread.append(name)

    def _further_pictures(self, first: CaseImage, data: bytes) -> Iterator[CaseImage]:
        from triage.images.decoding import contents_of, extract  # most referrals need no decoder

        sizes, problem = contents_of(data)
        blank = replace(first, digest=None, mask=None)
        for index, size in enumerate(sizes[1:], start=1):
            name = storable_name(f"{first.name} (picture {index + 1})")
            if not self._has_room(name):
                continue
            try:
                self._spend_pixels(*size)
                digest = self._files.put_image(extract(data, index))
                yield replace(blank, name=name, digest=digest)
            except UnreadableImageError as error:
                yield replace(blank, name=name, problem=str(error))
        rest = storable_name(f"{first.name} (any pictures after number {len(sizes)})")
        if problem and self._has_room(rest):
            yield replace(blank, name=rest, problem=problem)

    def _spend_pixels(self, width: int, height: int) -> None:
        check_pixels(width, height)
        if width * height > self._pixels_left:
            raise UnreadableImageError(OVER_THE_CASE_LIMIT)
        self._pixels_left -= width * height


def _is_an_image(data: bytes) -> bool:
    tags = read_tags(data)
    return tags.may_hold_pictures if tags else format_of(data) not in (None, Format.ZIP)
