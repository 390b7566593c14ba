"""Which of the tables among some files are manifests, and which files they speak for."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from triage import workbooks
from triage.errors import NoHeaderError, NotTextError, TableError
from triage.image_files import ImageFiles, has_an_image_suffix
from triage.local_terms import LocalTerms
from worker.intake.archives import is_clutter
from worker.intake.manifest import ReferralsWithoutImagesError, read_manifest
from worker.intake.referrals import Referral, Remark

_SUFFIXES = {".csv", ".tsv", ".txt", *workbooks.SUFFIXES}


def is_a_table(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def real_path(path: str | Path) -> str:
    return os.path.realpath(os.fsdecode(path).replace("\0", ""))


class FolderTables:
    def __init__(self, terms: LocalTerms) -> None:
        self._terms = terms
        self._claimed: set[str] = set()
        self._unresolved: list[Referral] = []
        self.held_back: set[Path] = set()
        """The folders of the manifests that could not be read."""

    def claims(self, path: Path) -> bool:
        """Whether a manifest names this file. Links are followed only once somebody asks."""
        while self._unresolved:
            self._claimed.update(map(real_path, _files_of(self._unresolved.pop())))
        return real_path(path) in self._claimed

    def read(self, tables: Mapping[Path, bool]) -> Iterator[Referral | Remark]:
        """Each table comes with whether it was asked for by name, and not found in a folder."""
        without_ids: list[Referral] = []
        failures: dict[Path, TableError] = {}
        for path in sorted(tables):
            try:
                for item in read_manifest(path, self._terms):
                    if isinstance(item, Remark):
                        yield item
                    elif item.named_after_file:
                        without_ids.append(item)
                    else:
                        self._unresolved.append(item)
                        yield item
            except TableError as error:
                failures[path] = error

        # A list of checksums or labels beside a manifest must not list its cases a second time.
        own_cases = []
        for referral in without_ids:
            if all(map(self.claims, _files_of(referral))):
                yield Remark(f"{referral.origin} was passed over: another table gives its case")
            else:
                own_cases.append(referral)
        self._unresolved += own_cases
        yield from own_cases

        for path, failure in failures.items():
            if tables[path] or self._is_meant_as_a_manifest(path, failure):
                self.held_back.add(path.parent)
                yield Remark(str(failure), refusal=True)
            else:
                yield Remark(f"{path} is not a manifest, and was passed over")

    def _is_meant_as_a_manifest(self, path: Path, error: TableError) -> bool:
        """Another table in the folder is none of our business, unless it speaks of loose images."""
        is_plain_text = path.suffix.lower() == ".txt"
        if not isinstance(error, NoHeaderError):
            return not (is_plain_text and isinstance(error, NotTextError))
        # A bare list of files says nothing about them, so nothing is lost with it.
        if is_plain_text and not any("\t" in cell for cell in error.cells):
            return False
        if isinstance(error, ReferralsWithoutImagesError) and self._has_loose_images(path.parent):
            return True
        images = ImageFiles(path.parent)
        named = (images.path_of(cell) for cell in error.cells if images.is_named_by(cell))
        return any(os.path.isfile(each) and not self.claims(each) for each in named)

    def _has_loose_images(self, folder: Path) -> bool:
        images = (path for path in folder.rglob("*") if has_an_image_suffix(path.name))
        return any(not is_clutter(path.name) and not self.claims(path) for path in images)


def _files_of(referral: Referral) -> list[Path]:
    sources = (source for each in referral.attachments for source in (each.source, each.mask))
    return [source for source in sources if isinstance(source, Path)]
