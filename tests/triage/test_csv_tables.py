import csv
from datetime import date, datetime

import pytest
import xlsxwriter
from hypothesis import assume, given
from hypothesis import strategies as st

from triage.csv_tables import read_table
from triage.errors import TableError


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_table(path, ("case_id", "image")))


@pytest.mark.parametrize(
    "content",
    [
        "case_id,image\nA,a.jpg",
        "\ufeffcase_id,image\r\nA,a.jpg\r\n",
        "case_id,image\rA,a.jpg\r",
        "Case ID;IMAGE;;\nA;a.jpg;;\n;;;\n",
        "sep=;\ncase_id;image\nA;a.jpg\n",
        "case_id\timage\nA\ta.jpg\n",
        '"case_id", "image"\n A , "a.jpg"\n',
        "Referrals, week 1\n\ncase_id,image\n\nA,a.jpg\ncase_id,image\n",
        '"(\n,)",case_id,image\n,A,a.jpg\n',
        ",case_id,image\n,A,a.jpg\n",
    ],
)
def test_tables_as_people_save_them_read_alike(tmp_path, content):
    assert [row.cells for row in read(tmp_path, content)] == [{"case_id": "A", "image": "a.jpg"}]


@pytest.mark.parametrize(
    ("rows", "swallowed"),
    [
        ('A,a.jpg,"grows,\nbleeds, 1,5 cm, ""hurts""",no\nB,b.jpg,,', []),
        ('A,a.jpg,"mole" is growing,no\nB,b.jpg,,', []),
        ('A,a.jpg,",no\nB,b.jpg,",yes', [3]),
        ('A,a.jpg,"growing\nB,b.jpg\nC,c.jpg,about 1/4"', [3, 4]),
        ('A,a.jpg,"never closed\nB,b.jpg,,', [3]),
    ],
)
def test_rows_that_a_stray_quote_swallows_are_noticed(tmp_path, rows, swallowed):
    assert read(tmp_path, f"case_id,image,note,urgent\n{rows}")[0].swallowed == swallowed


def test_an_extra_empty_cell_is_a_slip_only_if_other_rows_lack_it(tmp_path):
    assert [bool(r.spill) for r in read(tmp_path, "case_id,image\nA,a,\nB,b,")] == [False, False]
    assert [bool(r.spill) for r in read(tmp_path, "case_id,image\nA,a,\nB,b")] == [True, False]


def test_line_numbers_are_those_of_the_file(tmp_path):
    rows = read(tmp_path, 'Title\ncase_id,image\n\nA,"two\nlines"\nB,b\n')
    assert [row.line for row in rows] == [4, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("id,file\nA,a", "no header row with the columns case_id, image"),
        ("case_id,image,Image\n", "two columns mean image"),
        (b"\xff\xfec\x00\x81", "UTF-8"),
    ],
)
def test_an_unreadable_table_names_the_cause(tmp_path, content, cause):
    with pytest.raises(TableError, match=cause):
        read(tmp_path, content)


cell = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r")).map(str.strip)


@given(st.lists(cell, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path, cells, separator):
    with (path := tmp_path / "table.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "note"), *enumerate(cells)])
    assert [row.cells["note"] for row in read_table(path, ("id", "note"))] == cells


western = st.text("aeins áéñüßçãèì’–°ºÑÉ£½", max_size=30).map(str.strip)  # noqa: RUF001


@given(st.lists(western, max_size=4), st.sampled_from(["cp1252", "utf-8", "utf-8-sig", "utf-16"]))
def test_text_is_read_in_the_encodings_that_excel_saves(tmp_path, notes, encoding):
    text = "case_id;image;note\r\n" + "".join(f"A;a.jpg;{note}\r\n" for note in notes)
    data = text.encode(encoding)
    # A few runs of letters in Windows-1252 are also valid UTF-8.
    assume(encoding != "cp1252" or data.isascii() or "\ufffd" in data.decode(errors="replace"))
    assert [row.cells["note"] for row in read(tmp_path, data)] == notes


def test_a_workbooks_cells_are_read_as_they_would_be_typed(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Cover").write_row(0, 0, ["Referrals"])
        sheet = book.add_worksheet("Week 1")
        sheet.write_row(2, 1, ["ID", "Value"])
        values = [71, 1.5, True, date(2027, 2, 1), datetime(2027, 2, 1, 9, 30), 10**16 + 1]
        sheet.write_column(3, 2, values)
        sheet.merge_range(3, 1, 8, 1, "007")
    rows = read_table(tmp_path / "t.xlsx", ("id", "value"))
    assert [(row.line, row.cells["id"]) for row in rows] == [(n, "007") for n in range(4, 10)]
    assert [row.cells["value"] for row in rows] == [
        *("71", "1.5", "True", "2027-02-01", "2027-02-01 09:30:00", "1.00000000000000E+16")
    ]


def test_a_damaged_or_boundless_workbook_is_an_error_and_not_a_crash(tmp_path):
    (tmp_path / "damaged.xlsx").write_bytes(b"PK\x03\x04")
    with xlsxwriter.Workbook(tmp_path / "boundless.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "x")
    for name in ("damaged.xlsx", "boundless.xlsx"):
        with pytest.raises(TableError, match=name):
            read_table(tmp_path / name, ("id",))
