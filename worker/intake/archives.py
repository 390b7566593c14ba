"""Reading ZIP files, within limits that are checked from their directory before any unpacking."""

import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from triage.errors import TriageError
from triage.images.formats import DAMAGED
from triage.images.limits import MAX_BYTES

MAX_FILES = 10_000
MAX_UNPACKED_BYTES = 2_000_000_000
_ENCRYPTED, _UTF_8_NAME = 0x1, 0x800
# Python would unpack the other methods' blocks whole, whatever size the directory states.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}


class ArchiveError(TriageError):
    """A ZIP file cannot be read, or is past a limit."""


@dataclass
class Allowance:
    """What is left of the limits. A ZIP file shares one with those inside it."""

    files: int = MAX_FILES
    size: int = MAX_UNPACKED_BYTES


class Member(NamedTuple):
    path: PurePosixPath
    """Relative, and never upwards."""
    archive: zipfile.ZipFile
    entry: zipfile.ZipInfo

    @property
    def is_too_large(self) -> bool:
        return self.entry.file_size > MAX_BYTES

    def read(self) -> bytes:
        with _naming_the_cause(), self.archive.open(self.entry) as file:
            # With no size given, it would inflate up to a gigabyte before cutting it to length.
            return file.read(self.entry.file_size + 1)


def is_clutter(name: str) -> bool:
    # Office keeps a lock file, named ~$..., beside a workbook that is open.
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


@contextmanager
def opened(source: Path | BinaryIO, allowance: Allowance) -> Iterator[list[Member]]:
    """Its files, less the clutter that operating systems add."""
    with _naming_the_cause():
        archive = zipfile.ZipFile(source)
    with archive:
        members = [Member(_path(entry), archive, entry) for entry in archive.infolist()]
        members = [
            member
            for member in members
            if member.path.parts
            and not member.entry.filename.endswith(("/", "\\"))
            and not any(map(is_clutter, member.path.parts))
        ]
        _check(members, allowance)
        yield members


def unpack(source: Path, folder: Path, allowance: Allowance) -> None:
    with opened(source, allowance) as members:
        for number, member in enumerate(members):
            target = folder / member.path
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    target = target.with_stem(f"{target.stem}-{number}")
                target.write_bytes(b"" if member.is_too_large else member.read())
                if member.is_too_large:
                    # A hole of that size takes no disk, and gets the same problem as the file.
                    os.truncate(target, MAX_BYTES + 1)
            except OSError as error:
                raise ArchiveError(f"it could not be unpacked ({error.strerror})") from None


def _check(members: list[Member], allowance: Allowance) -> None:
    allowance.files -= len(members)
    allowance.size -= sum(member.entry.file_size for member in members if not member.is_too_large)
    if allowance.files < 0:
        raise ArchiveError(f"it holds over {MAX_FILES:,} files")
    if allowance.size < 0:
        raise ArchiveError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB")
    if any(member.entry.flag_bits & _ENCRYPTED for member in members):
        raise ArchiveError("it needs a password")
    if any(member.entry.compress_type not in _METHODS for member in members):
        raise ArchiveError("it is compressed by another method than Deflate")


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _UTF_8_NAME:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part != ".."))


@contextmanager
def _naming_the_cause() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    # Damage shows as BadZipFile, zlib.error, EOFError, OSError, ValueError and more.
    except Exception as error:
        raise ArchiveError(DAMAGED) from error
