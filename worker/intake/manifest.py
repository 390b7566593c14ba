"""A manifest, one row an image, as referrals."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

from triage.csv_tables import Row, Table, is_given, read_tables
from triage.errors import NoHeaderError
from triage.image_files import ImageFiles
from triage.local_terms import NO_TERMS, OTHER, LocalTerms
from triage.public_tables import case_id_of, modality_of_every_image
from triage.vocabulary import accented_words, fold, folded_words
from worker.errors import ReferralError
from worker.intake.columns import ONE_COLUMN, header_score, read_columns
from worker.intake.dates import order_shown_by
from worker.intake.fields import REFERRAL_FIELDS, id_from_name, read_case_id
from worker.intake.referrals import Attachment, DateOrder, Referral, Remark
from worker.intake.values import means_urgent, sex_initials

_ONE_LINE = (*ONE_COLUMN, "image", "age")
_JOINED_BY = {"site": ", ", "size_mm": " x "}
"""Several columns for one of these are parts of one value."""
_SEVERAL_FILES = re.compile(r"(?<=\.\w{3})\s*[;,|]\s*|(?<=\.\w{4})\s*[;,|]\s*")
_WANTED = "the columns case_id and image, or others that `bcc-triage settings set headings` names"
_ADVICE = "put the images beside it, or run `bcc-triage settings set headings HEADING=image`"
_SLIPPED = "Its row did not fit the columns, so its details may have slipped."
_UNCLEAR_SEX = "The sex 'M' could be masculine, or mujer or mulher, so it was not used."


class ReferralsWithoutImagesError(NoHeaderError):
    """A table says how urgent some referrals are, but not which images are theirs."""


@dataclass(frozen=True)
class ColumnsRead(Remark):
    """What each column of a table was taken for. The message is empty if all is as expected."""

    where: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    """By heading."""

    def reworded(self, change: Callable[[str], str]) -> Self:
        return replace(self, message=change(self.message), where=change(self.where))


def read_manifest(path: Path, terms: LocalTerms = NO_TERMS) -> Iterator[Referral | Remark]:
    """Raises TableError, before it yields anything, if the file as a whole cannot be read."""
    images = ImageFiles(path.parent)
    header_test = partial(header_score, terms=terms)
    tables = [
        part.with_every_column_named()
        for table in read_tables(path, header_test, _WANTED, accented_words())
        for part in table.parts(header_test)
    ]
    readers = [_TableReader(table, terms, images) for table in tables]
    if not any(reader.names_images and not reader.table.is_hidden for reader in readers):
        cells = {cell for table in tables for record in table.records for cell in record.cells}
        gives_urgency = any(reader.gives_urgency for reader in readers)
        error = ReferralsWithoutImagesError if gives_urgency else NoHeaderError
        raise error(f"{path} has no column that names images; {_ADVICE}", cells)
    for reader in readers:
        if reader.table.is_hidden:
            yield Remark(f"{reader.table.where} is hidden, and was passed over")
        elif reader.names_images:
            yield from reader.read()
        elif reader.gives_urgency and reader.names_cases:
            advice = "move its columns to the table that does, and send the file again"
            cause = f"{reader.table.where} gives cases' urgency but names no images; {advice}"
            yield Remark(cause, refusal=True)
        else:
            yield Remark(f"{reader.table.where} has no column of images, and was passed over")


class _TableReader:
    def __init__(self, table: Table, terms: LocalTerms, images: ImageFiles) -> None:
        self.table = table
        self._terms = terms
        self._images = images
        self._rows = table.rows()
        self._columns = columns = read_columns(list(table.headings), self._rows, terms, images)
        self.names_images = bool(columns.of("image"))
        self.names_cases = bool(columns.of("case_id"))
        self.gives_urgency = bool(columns.of("referrer_urgent") and self._rows)
        if any(row.swallowed for row in self._rows):
            self._rows = table.rows([*columns.of("case_id"), *columns.of("image")[:1]])
        self._modality = modality_of_every_image(table.headings)
        self._order = self._date_order("referred_at") or self._date_order("date_of_birth")
        self._sex_initials: Mapping[str, str | None] = {}
        for name in columns.of("sex"):
            initials = sex_initials(name, {row.cells[name] for row in self._rows})
            own = terms.values.get("sex", {})
            self._sex_initials = {each: initials[each] for each in initials if each not in own}
        self._fields = [(f, names) for f, names in columns.by_field.items() if f in REFERRAL_FIELDS]
        self._renamed = frozenset(f for name, f in columns.fields.items() if name != f)
        self._shown = [*columns.of("lesion_id"), *columns.of(OTHER)]

    def read(self) -> Iterator[Referral | Remark]:
        yield self._columns_read()
        by_case: dict[str, list[Row]] = defaultdict(list)
        for row in self._rows:
            if self._is_a_total(row):
                yield Remark(f"{self._place(row)}: it is a total, and was passed over")
                continue
            if self._swallows_rows(row):
                message = "a quotation mark joins it to later lines, whose referrals were not read"
                yield self._refusal(row, message)
            try:
                case_id = self._case_id(row)
                if case_id is None:
                    yield self._referral(None, [row])
                else:
                    by_case[case_id].append(row)
            except ReferralError as error:
                yield self._refusal(row, str(error))
        for case_id, rows in by_case.items():
            yield from self._one_patient_at_a_time(case_id, rows)

    def _columns_read(self) -> ColumnsRead:
        columns, headings = self._columns, self.table.headings
        notes = []
        if not self._rows:
            notes.append("it has no rows")
        elif not (columns.of("case_id") or columns.of("lesion_id")):
            notes.append("no column holds case ids, so each row is a case named after its image")
        if columns.of(OTHER):
            unknown = ", ".join(headings[name] for name in columns.of(OTHER))
            notes.append(f"these columns are not known, and are shown on each case: {unknown}")
        message = f"{self.table.where}: {'; '.join(notes)}" if notes else ""
        fields = {headings[name]: field for name, field in columns.fields.items()}
        return ColumnsRead(message, where=self.table.where, fields=fields)

    def _date_order(self, field: str) -> DateOrder | None:
        names = self._columns.of(field)
        return order_shown_by(row.cells[name] for row in self._rows for name in names)

    def _is_a_total(self, row: Row) -> bool:
        """Such as "Total: 12", with no image. A sum of the ages or a count may be anywhere."""
        if any(self._may_be_a_file(row.cells[name]) for name in self._columns.of("image")):
            return False
        first = next((cell for cell in row.cells.values() if cell), "")
        label = fold(first)
        totals = folded_words("tables", "total")
        return label in totals or (" " in first and label.partition("_")[0] in totals)

    def _may_be_a_file(self, cell: str) -> bool:
        return self._images.is_named_by(cell) or "/" in cell or "\\" in cell

    def _swallows_rows(self, row: Row) -> bool:
        """Free text may run over several lines, but then they must not look like rows."""
        if row.swallowed or not row.is_several_lines:
            return bool(row.swallowed)
        return any("\n" in row.cells[name] for f in _ONE_LINE for name in self._columns.of(f))

    def _case_id(self, row: Row) -> str | None:
        """None if the table gives it none, so that its image must name it."""
        cell = partial(self._columns.cell, row)
        if self._columns.of("case_id"):
            return read_case_id(cell("case_id"))
        case_id = case_id_of(cell("lesion_id"), cell("patient_id"))
        return read_case_id(case_id) if case_id else None

    def _one_patient_at_a_time(self, case_id: str, rows: list[Row]) -> Iterator[Referral | Remark]:
        """Of several patients under one id, the first is taken and the others are conflicts."""
        by_patient: dict[str | None, list[Row]] = defaultdict(list)
        for row in rows:
            patient = self._columns.cell(row, "patient_id")
            by_patient[patient if is_given(patient) else None].append(row)
        if len(by_patient.keys() - {None}) <= 1:
            yield self._referral(case_id, rows)
            return
        for row in by_patient.pop(None, []):
            message = f"case {case_id!r} has several patient ids here, and this row gives none"
            yield self._refusal(row, message)
        yield from (self._referral(case_id, theirs) for theirs in by_patient.values())

    def _referral(self, case_id: str | None, rows: Sequence[Row]) -> Referral:
        attachments = [each for row in rows for each in self._attachments(row)]
        if case_id is None and not attachments:
            raise ReferralError("it names no case and no image")
        problems = {}
        fields = []
        for name, columns in self._fields:
            for text in dict.fromkeys(t for row in rows for t in self._texts(row, name, columns)):
                meant = self._sex_initials.get(text.lower(), text) if name == "sex" else text
                if meant:
                    fields.append({name: meant})
                else:
                    problems["sex"] = _UNCLEAR_SEX

        slipped = [row for row in rows if row.spill or self._swallows_rows(row)]
        if slipped:
            problems["row"] = _SLIPPED
            cells = [cell for row in slipped for cell in (*row.cells.values(), *row.spill)[2:]]
            meanings = [self._terms.translate("referrer_urgent", cell) for cell in cells]
            if self._columns.of("referrer_urgent") and any(map(means_urgent, meanings)):
                fields.append({"referrer_urgent": "yes"})
        return Referral(
            case_id=case_id or id_from_name(Path(attachments[0].name or "")),
            attachments=attachments,
            rows=fields,
            origin=self._place(rows[0]),
            named_after_file=case_id is None,
            date_order=self._order,
            problems=problems,
            renamed=self._renamed,
            other_fields={
                name: "; ".join(filter(None, dict.fromkeys(row.cells[name] for row in rows)))
                for name in self._shown
            },
        )

    def _texts(self, row: Row, field: str, columns: Sequence[str]) -> list[str]:
        texts = [self._columns.with_unit(row, name) for name in columns if row.cells[name]]
        if len(texts) > 1 and field in _JOINED_BY:
            meanings = [self._terms.translate(field, text) for text in texts]
            given = dict.fromkeys(filter(is_given, meanings))
            return [_JOINED_BY[field].join(given)] if given else []
        return texts

    def _attachments(self, row: Row) -> list[Attachment]:
        """A row's modality and mask are those of its first image."""
        columns, path_of = self._columns, self._images.path_of
        sites = self._texts(row, "site", columns.of("site"))
        site = self._terms.translate("site", sites[0]) if sites and is_given(sites[0]) else None
        modality = self._terms.translate("modality", columns.cell(row, "modality"))
        mask_name = columns.cell(row, "mask")
        mask = path_of(mask_name) if is_given(mask_name) else None

        attachments: dict[Path, Attachment] = {}
        for column in columns.of("image"):
            for position, name in enumerate(self._file_names(row.cells[column])):
                path = path_of(name)
                if column == columns.of("image")[0] and position == 0:
                    attachment = Attachment(path, modality or self._modality, name, mask, site)
                else:
                    attachment = Attachment(path, name=name, site=site)
                attachments.setdefault(path, attachment)
        return list(attachments.values())

    def _file_names(self, cell: str) -> list[str]:
        """One cell may list several, as in "a.jpg; b.jpg"."""
        name = cell.replace("\\", "/")
        parts = _SEVERAL_FILES.split(name)
        if len(parts) > 1 and all(map(self._images.is_named_by, parts)):
            return parts
        return [name] if name else []

    def _place(self, row: Row) -> str:
        return f"{self.table.where}, line {row.line}"

    def _refusal(self, row: Row, message: str) -> Remark:
        return Remark(f"{self._place(row)}: {message}", refusal=True)
