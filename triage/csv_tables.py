"""Reading a table as spreadsheets save it and people type it: delimited text, or a workbook."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from triage import workbooks
from triage.errors import NoHeaderError, NotTextError, TableError

MAX_TABLE_BYTES = 200_000_000
_NOTHING = {"", "na", "n_a", "nan", "nat", "null", "none", "unknown", "not_known"}
_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""What Excel saves in western Europe and the Americas. The first that fits is taken."""
_LINES_ABOVE_HEADER = 50
_LINES_IN_HEADER = 10
_LONGEST_HEADER = 100_000
_LONGEST_REMEMBERED = 100
_LETTER = re.compile(r"[^\W\d_]")
_NOT_A_WORD = re.compile(r"[\W_]+")

HeaderTest = Callable[[Sequence[str]], int]
"""How much these cells look like the header: the more the likelier, and 0 if they cannot be it."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """Trimmed text under each column's name. A short row is filled with empty cells."""
    spill: list[str]
    """Cells past the last column, which mean that the others may have slipped."""
    swallowed: list[int]
    """Later lines that look like rows, but that a stray quotation mark has made part of a cell."""
    is_several_lines: bool = False
    """Whether it takes up more than one line of a text file."""


class _Record(NamedTuple):
    line: int
    cells: list[str]
    separators_in_later_lines: Sequence[int] = ()


@dataclass(frozen=True)
class Table:
    where: str
    """The file, with the sheet if it has several."""
    header: _Record
    records: list[_Record]
    is_hidden: bool = False

    @cached_property
    def headings(self) -> dict[str, str]:
        """From each column's name to its heading as it was typed."""
        return {keyword(heading): heading for heading in self.header.cells if keyword(heading)}

    def parts(self, header_test: HeaderTest) -> list[Self]:
        """Where another table has been pasted below it, with other columns, each is a part."""
        parts = [replace(self, records=[])]
        headings = set(filter(None, self.header.cells))
        for record in self.records:
            looks_alike = len(headings.intersection(record.cells)) > 1
            if looks_alike and record.cells != parts[-1].header.cells and header_test(record.cells):
                parts.append(replace(self, header=record, records=[]))
            else:
                parts[-1].records.append(record)
        return parts

    def with_every_column_named(self) -> Self:
        """A column with words but no heading is named by its place. Row numbers stay nameless."""
        headings = list(self.header.cells)
        last = max(position for position, heading in enumerate(headings) if keyword(heading))
        for position in range(last):
            cells = (each.cells[position] for each in self.records if position < len(each.cells))
            if not keyword(headings[position]) and any(map(_LETTER.search, cells)):
                headings[position] = f"Column {position + 1}"
        return replace(self, header=self.header._replace(cells=headings))

    def rows(self, required: Collection[str] = ()) -> list[Row]:
        """Less the empty ones. People leave the last cells off a row, but not the `required`."""
        names = [keyword(heading) for heading in self.header.cells]
        for name, count in Counter(names).items():
            if name and count > 1:
                raise TableError(f"{self.where}, line {self.header.line}: two columns mean {name}")
        records = [each for each in self.records if _holds_data(each.cells, names)]
        # Some programs end every row with a separator. In only some rows, it is a sign of a slip.
        usual = max(len(names), min((len(each.cells) for each in records), default=0))
        last = max(position for position, name in enumerate(names) if name) + 1
        fewest = max([1, *map(names.index, required)])
        blanks = [""] * len(names)
        return [
            Row(
                line=line,
                cells={
                    name: cell for name, cell in zip(names, cells + blanks, strict=False) if name
                },
                spill=cells[last:] if any(cells[last:]) or len(cells) > usual else [],
                swallowed=[n for n, count in enumerate(counts, start=line + 1) if count >= fewest],
                is_several_lines=bool(counts),
            )
            for line, cells, counts in records
        ]


def keyword(text: str) -> str:
    """One spelling for "Case ID", "case-id" and "case_id"."""
    return _keyword(text) if len(text) > _LONGEST_REMEMBERED else _remembered_keyword(text)


def is_given(cell: str | None) -> bool:
    """False for an empty cell, and for the ways in which people write one."""
    return keyword(cell or "") not in _NOTHING


def read_table(path: Path, required: Collection[str]) -> list[Row]:
    """The rows under the first line that names every `required` column."""

    def names_them(cells: Sequence[str]) -> bool:
        return set(required) <= set(map(keyword, cells))

    tables = read_tables(path, names_them, f"the columns {', '.join(required)}")
    return tables[0].rows(required)


def read_tables(
    path: Path, header_test: HeaderTest, wanted: str, accented_words: frozenset[str] = frozenset()
) -> list[Table]:
    """A text file's table, or that of each sheet with a header. `wanted` describes the header.

    `accented_words` are those to expect, which tell Excel's older encodings from one another.
    """
    try:
        if not path.is_file() and path.exists():
            raise TableError(f"cannot read {path}: it is not a file")
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise TableError(f"{path} is over {MAX_TABLE_BYTES // 10**6} MB; split it")
        if path.suffix.lower() in workbooks.SUFFIXES:
            tables, seen = _read_sheets(path, header_test)
        else:
            tables, seen = _read_delimited(path, _read_text(path, accented_words), header_test)
    except OSError as error:
        raise TableError(f"cannot read {path}: {error.strerror}") from error
    if not tables:
        raise NoHeaderError(f"{path} has no header row with {wanted}", seen)
    return tables


def _keyword(text: str) -> str:
    return _NOT_A_WORD.sub("_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


_remembered_keyword = lru_cache(maxsize=8192)(_keyword)


def _holds_data(cells: list[str], names: list[str]) -> bool:
    """It is neither empty nor the header over again."""
    return any(cells) and not (keyword(cells[0]) == names[0] and [*map(keyword, cells)] == names)


def _read_sheets(path: Path, header_test: HeaderTest) -> tuple[list[Table], set[str]]:
    """With the cells in the first rows of the sheets that have no header."""
    tables = []
    seen: set[str] = set()
    sheets = workbooks.read_workbook(path)
    for sheet in sheets:
        records = [_Record(line, cells) for line, cells in enumerate(sheet.rows, start=1)]
        first = records[:_LINES_ABOVE_HEADER]
        header = max(first, key=lambda record: header_test(record.cells), default=None)
        if header and header_test(header.cells):
            where = f"{path}, sheet {sheet.name}" if len(sheets) > 1 else str(path)
            tables.append(Table(where, header, records[header.line :], sheet.is_hidden))
        else:
            seen.update(cell for record in first for cell in record.cells)
    return tables, seen


def _read_delimited(path: Path, text: str, header_test: HeaderTest) -> tuple[list[Table], set[str]]:
    """With the cells in its first lines, if it has no header."""
    # One oversized cell is its own row's problem, and must not stop the others.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))
    lines = io.StringIO(text, newline="").readlines()
    first = [line[:_LONGEST_HEADER] for line in lines[: _LINES_ABOVE_HEADER + _LINES_IN_HEADER]]
    candidates = [
        (separator, next(_records(first[: start + _LINES_IN_HEADER], start, separator)))
        for start in range(min(len(first), _LINES_ABOVE_HEADER))
        for separator in _SEPARATORS
    ]
    scores = [header_test(record.cells) for _, record in candidates]
    if not any(scores):
        return [], {cell for _, record in candidates for cell in record.cells}
    separator, found = candidates[scores.index(max(scores))]
    header, *records = _records(lines, found.line - 1, separator)
    return [Table(str(path), header, records)], set()


def _read_text(path: Path, accented_words: frozenset[str]) -> str:
    from charset_normalizer import from_bytes

    data = path.read_bytes()
    # Ids and codes look like noise to the library, so none of its readings is ruled out as such.
    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if best is None or best.encoding == "cp1252":
        older = _older_encoding(data, accented_words)
        if older:
            return data.decode(older)
    if best is None:
        raise NotTextError(f'{path} is not text that we can read; save it as "CSV UTF-8"')
    return str(best)


def _older_encoding(data: bytes, accented_words: frozenset[str]) -> str | None:
    """That of "CSV (Macintosh)" or "CSV (MS-DOS)", if it spells more of the expected words."""
    accented = b" ".join({word for word in data.split() if not word.isascii()})

    def words_spelled(encoding: str) -> int:
        text = accented.decode(encoding, errors="replace").lower()
        return len(accented_words.intersection(_NOT_A_WORD.split(text)))

    # Only the Macintosh kind ends its lines with a bare carriage return.
    usual = "mac_roman" if b"\r" in data and b"\r\n" not in data else "cp1252"
    best = max([usual, "cp1252", "mac_roman", "cp850"], key=words_spelled)
    return None if best == "cp1252" else best


def _records(lines: list[str], skipped: int, separator: str) -> Iterator[_Record]:
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    # In prose a comma has a space after it, or is the one in "1,5 cm".
    prose = r"(?!\d+ )" if f"{separator} " in lines[skipped] else r"(?!\d* )"
    divider = re.compile(re.escape(separator) + prose)
    line = skipped + 1
    for cells in reader:
        last_line = skipped + reader.line_num
        counts = [len(divider.findall(_unquoted(later))) for later in lines[line:last_line]]
        yield _Record(line, [cell.strip() for cell in cells], counts)
        line = last_line + 1


def _unquoted(line: str) -> str:
    """Less what follows a closing quotation mark, which is the rest of the row that opened it."""
    return line.replace('""', "").partition('"')[0]
