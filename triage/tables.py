"""Reading a CSV table as spreadsheets save it and people type it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from triage.errors import NoHeaderError, TableError

MAX_TABLE_BYTES = 200_000_000
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """Trimmed text under each column's `keyword`. A short row is filled with empty cells."""
    overflow: bool
    """There is text past the last column, so the cells may have slipped."""


def keyword(text: str) -> str:
    """One spelling for "Case ID", "case-id" and "case_id"."""
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")


def read_table(
    path: Path, required: Collection[str], other_names: Mapping[str, str] | None = None
) -> Iterator[Row]:
    """The rows under the first line that names every `required` column, less the empty ones."""
    lines = io.StringIO(_read_text(path), newline="").readlines()
    skipped, separator, header = _find_header(path, lines, required, other_names or {})
    title = _names(lines[skipped - 1].split(separator))
    # Strict, since a stray quote would otherwise swallow the rows after it without a word.
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells) and not (keyword(cells[0]) == title[0] and _names(cells) == title):
                padded = cells + [""] * len(header)
                named = {name: cell for name, cell in zip(header, padded, strict=False) if name}
                yield Row(line, named, overflow=any(cells[len(header) :]))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"{path}, line {line}: {error}; check the quotation marks") from error


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise TableError(f"{path} is over {MAX_TABLE_BYTES // 10**6} MB; split it")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TableError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise TableError(f'{path} is not UTF-8 text; save it as "CSV UTF-8"') from error


def _names(cells: list[str]) -> list[str]:
    names = [keyword(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _find_header(
    path: Path, lines: list[str], required: Collection[str], other_names: Mapping[str, str]
) -> tuple[int, str, list[str]]:
    """The header's line number, the separator, and the column names."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), start=1):
        for separator in _SEPARATORS:
            header = [other_names.get(name, name) for name in _names(line.split(separator))]
            if set(required) <= set(header):
                for name, count in Counter(header).items():
                    if name and count > 1:
                        raise TableError(f"{path}, line {number}: two columns are called {name}")
                return number, separator, header
    raise NoHeaderError(f"{path} has no header row with the columns {', '.join(required)}")
