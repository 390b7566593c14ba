"""Reading a CSV table as spreadsheets save it and people type it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from triage.errors import NoHeaderError, TableError

MAX_TABLE_BYTES = 200_000_000
_NOTHING = {"", "na", "n_a", "nan", "nat", "null", "none", "unknown", "not_known"}
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """Trimmed text under each column's name. A short row is filled with empty cells."""
    spill: list[str]
    """Cells past the last column, which mean that the others may have slipped."""
    swallowed: list[int]
    """Later lines that look like rows, but that a stray quotation mark has made part of a cell."""


def keyword(text: str) -> str:
    """One spelling for "Case ID", "case-id" and "case_id"."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def meanings(**words: str) -> dict[str, str]:
    """From `yes="y true"` to each of the three words standing for "yes"."""
    return {word: name for name, others in words.items() for word in (name, *others.split())}


def is_given(cell: str | None) -> bool:
    """False for an empty cell, and for the ways in which people write one."""
    return keyword(cell or "") not in _NOTHING


def read_table(
    path: Path, required: Collection[str], name_of: Callable[[str], str] = keyword
) -> list[Row]:
    """The rows under the first line that names every `required` column, less the empty ones."""
    lines = io.StringIO(_read_text(path), newline="").readlines()
    skipped, separator, header = _find_header(path, lines, required, name_of)
    width, first = len(header), keyword(lines[skipped - 1].split(separator)[0])
    records = [
        (span, cells)
        for span, cells in _records(path, lines, skipped, separator)
        if any(cells) and not (keyword(cells[0]) == first and [*map(name_of, cells)] == header)
    ]
    # Some programs end every row with a separator. In only some rows, it is a sign of a slip.
    usual = max(width, min((len(cells) for _, cells in records), default=0))
    last = max(position for position, name in enumerate(header) if name) + 1
    # People leave the last cells off a row, but not the required ones.
    fewest = max(1, *map(header.index, required))
    # In prose a comma has a space after it, or is the one in "1,5 cm".
    prose = r"(?!\d+ )" if f"{separator} " in lines[skipped - 1] else r"(?!\d* )"
    divider = re.compile(re.escape(separator) + prose)
    return [
        Row(
            line=span.start,
            cells={
                name: cell for name, cell in zip(header, cells + [""] * width, strict=False) if name
            },
            spill=cells[last:] if any(cells[last:]) or len(cells) > usual else [],
            swallowed=[
                n for n in span[1:] if len(divider.findall(_unquoted(lines[n - 1]))) >= fewest
            ],
        )
        for span, cells in records
    ]


def _unquoted(line: str) -> str:
    """Less what follows a closing quotation mark, which is the rest of the row that opened it."""
    return line.replace('""', "").partition('"')[0]


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise TableError(f"{path} is over {MAX_TABLE_BYTES // 10**6} MB; split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TableError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise TableError(f'{path} is not UTF-8 text; save it as "CSV UTF-8"') from error


def _find_header(
    path: Path, lines: list[str], required: Collection[str], name_of: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    """The header's line number, the separator, and the column names."""
    seen: set[str] = set()
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], start=1):
        for separator in _SEPARATORS:
            header = [name_of(cell) for cell in line.split(separator)]
            seen.update(header)
            if set(required) <= set(header):
                for name, count in Counter(header).items():
                    if name and count > 1:
                        raise TableError(f"{path}, line {number}: two columns mean {name}")
                return number, separator, header
    raise NoHeaderError(f"{path} has no header row with the columns {', '.join(required)}", seen)


def _records(
    path: Path, lines: list[str], skipped: int, separator: str
) -> Iterator[tuple[range, list[str]]]:
    """Each with the numbers of the lines that it takes up."""
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    line = skipped + 1
    try:
        for record in reader:
            span = range(line, line := skipped + reader.line_num + 1)
            yield span, [cell.strip() for cell in record]
    except csv.Error as error:
        raise TableError(f"{path}, line {line}: {error}; check the quotation marks") from error
