"""A spreadsheet's cells as text, read in a process of its own.

The reader lays a sheet out in full, so one stray cell in a far corner can ask for more memory
than there is. That must end the reader's process, and not ours.
"""

import json
import os
import resource
import subprocess
import sys
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple

from triage.errors import TableError, cause_of

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
MAX_CELLS = 20_000_000
_MOST_MEMORY = 4 * 2**30
_MOST_SECONDS = 600
# A spreadsheet keeps 15 digits of a number, so a longer id has lost its end.
_ROUNDED_FROM = 1e15


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: list[list[str]]


def read_workbook(path: Path) -> list[Sheet]:
    command = [sys.executable, "-P", "-m", __name__, str(path.absolute())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, check=True, timeout=_MOST_SECONDS
        )
    except subprocess.SubprocessError:
        raise TableError(f"{path} is damaged, or too large to read; save it as CSV") from None
    answer = json.loads(done.stdout)
    if "problem" in answer:
        raise TableError(f"{path} cannot be read as a spreadsheet: {answer['problem']}")
    return [Sheet(*sheet) for sheet in answer["sheets"]]


def _read_sheets(path: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    cells_left = MAX_CELLS
    workbook = CalamineWorkbook.from_path(path)
    merges = {} if path.lower().endswith(".ods") else {"load_merged_cells": True}
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, **merges)
        last_row, last_column = sheet.end or (0, 0)
        cells_left -= (last_row + 1) * (last_column + 1)
        if cells_left < 0:
            raise TableError(f"it spans over {MAX_CELLS:,} cells; split it")
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        # A cell that is merged down several rows speaks for each of them.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row) and any(row):
                    row[left] = rows[top][left]
        sheets.append(Sheet(about.name, about.visible != SheetVisibleEnum.Visible, rows))
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float | int) and abs(cell) >= _ROUNDED_FROM:
        return f"{cell:.14E}"
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell).strip()


def _main(path: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS has no such limit, and a lower one may be in force already.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    try:
        print(json.dumps({"sheets": _read_sheets(path)}))
    except Exception as error:
        print(json.dumps({"problem": cause_of(error)}))


if __name__ == "__main__":
    _main(sys.argv[1])
