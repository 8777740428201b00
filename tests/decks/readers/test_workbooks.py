import contextlib
import datetime
import io
import struct
import sys
import threading
import tracemalloc
import zipfile

import openpyxl
import pytest

from lanplay.decks.cards import Card
from lanplay.decks.readers.files import read_deck
from lanplay.decks.readers.workbook import MAX_UNPACKED_BYTES
from lanplay.errors import LanplayError

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def read(tmp_path):
    def read(data):
        # Content decides, not the name.
        path = tmp_path / "ours.csv"
        path.write_bytes(data)
        return read_deck(str(path))

    return read


def workbook(*sheets, number_format="General", hide_first=False):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, start=1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
        sheet["A2"].number_format = number_format
    if hide_first:
        book.worksheets[0].sheet_state = "hidden"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def edited(data, old, new):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        assert old in source.read(SHEET)
        for name in sorted(source.namelist(), key=SHEET.__eq__):
            content = source.read(name)
            target.writestr(name, content.replace(old, new, 1) if name == SHEET else content)
    return file.getvalue()


def texts(reading):
    return [card.text for card in reading.deck.cards]


def test_a_sheet_as_people_lay_it_out(read):
    rows = [
        ["Our traits"],
        [],
        [None, " Color ", "Added", "Definition", "TRAIT"],
        [None, "Red", datetime.date(2024, 1, 2), "Shouts,_x000D_\noften.", " Громкий "],
    ]
    reading = read(workbook(rows))
    assert reading.deck.cards == (Card("own-1", "trait", "Громкий", "Shouts, often.", "red"),)
    assert 'Ignored columns: "Added".' in reading.notes


@pytest.mark.parametrize(
    ("value", "number_format", "typed"),
    [
        (1984, "General", "1984"),
        (0, "General", "0"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (2.5, "0.00", "2.50"),
        (1.1, "0%", "110%"),
        (1000000, "#,##0", "1,000,000"),
        (5, '"$"#,##0_);[Red]("$"#,##0)', "$5"),
        (9.99, "[$£-809]#,##0.00", "£9.99"),
        (7, "[$€-x-euro2]\\ #,##0", "€ 7"),
        (-5, '#,##0.00\\ "€"', "-5.00 €"),
        (True, "General", "TRUE"),
        (datetime.time(9, 30), "h:mm", "9:30"),
        (datetime.date(1999, 12, 31), "yyyy\\-mm\\-dd", "1999-12-31"),
    ],
)
def test_a_card_that_the_spreadsheet_took_for_a_number(read, value, number_format, typed):
    reading = read(workbook([["text"], [value]], number_format=number_format))
    assert (texts(reading), reading.notes) == ([typed], ())


@pytest.mark.parametrize("number_format", ["# ?/?", "000", '0.0"%"', r"0.0\%"])
def test_a_number_shown_in_some_other_way_is_noted(read, number_format):
    reading = read(workbook([["text"], [0.5]], number_format=number_format))
    assert texts(reading) == ["0.5"]
    assert reading.notes[0].startswith("Row 2: read as a plain number")


@pytest.mark.parametrize(
    ("value", "number_format", "cause"),
    [
        (datetime.date(2024, 1, 2), "d-mmm", "made a date .*: 2024-01-02"),
        ("#NAME?", "General", "shows the error"),
        ("=A1", "General", "no saved result"),
        (1.2e19, "General", "a rounded number"),
    ],
)
def test_a_card_that_cannot_be_recovered_is_refused(read, value, number_format, cause):
    with pytest.raises(LanplayError, match=f"row 2: .*{cause}.*apostrophe"):
        read(workbook([["text"], [value]], number_format=number_format))


def test_a_formula_gives_its_saved_result(read):
    data = workbook([["text"], ["=1+1"], ['=""'], ["Tea"]])
    data = edited(data, b"<f>1+1</f>", b"<f>1+1</f><v>2</v>")
    assert texts(read(edited(data, b'<c r="A3"', b'<c r="A3" t="str"'))) == ["2", "Tea"]


def test_the_first_visible_sheet_with_a_header_is_read_and_the_rest_are_named(read):
    sheets = [["text"], ["Old"]], [["Read me"]], [["text"], ["Tea"]], []
    reading = read(workbook(*sheets, hide_first=True))
    assert texts(reading) == ["Tea"]
    assert reading.notes == ('Read only the sheet "Sheet3", not "Sheet1", "Sheet2".',)


def test_only_a_single_column_can_do_without_a_header(read):
    assert texts(read(workbook([["Tea"], ["Cake"]]))) == ["Tea", "Cake"]
    with pytest.raises(LanplayError, match="row 2: several columns, but no header"):
        read(workbook([["Tea"], ["Cake", "Ada"]]))


def test_a_wrongly_declared_size_loses_no_cards(read):
    data = edited(workbook([["text"], ["Tea"], ["Cake"]]), b'ref="A1:A3"', b'ref="A1:A2"')
    assert texts(read(data)) == ["Tea", "Cake"]


SMALL = [["text"], ["Tea"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "times", "cause"),
    [
        (b"Tea", b"a", MAX_UNPACKED_BYTES, "far larger"),
        (b"<sheetPr>", b"<a/>", 1_000_000, "far larger"),
        (b"</sheetData>", b'<row><c r="XFD1"/></row>', 200, "far larger"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet', 1, "damaged"),
        (b"</sheetData>", b"<", 1, "damaged"),
    ],
    ids=["bytes", "tags", "gaps", "entities", "broken"],
)
def test_a_bloated_or_broken_workbook_is_refused(read, old, new, times, cause):
    tail = old if times > 1 else b""
    with pytest.raises(LanplayError, match=cause):
        read(edited(workbook(SMALL), old, new * times + tail))


def test_a_part_that_lies_about_its_size_is_never_inflated(read):
    data = bytearray(edited(workbook(SMALL), b"Tea", b"a" * MAX_UNPACKED_BYTES))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 1000)
    tracemalloc.start()
    with pytest.raises(LanplayError, match="damaged"):
        read(data)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < MAX_UNPACKED_BYTES / 2


def test_a_workbook_cut_short_is_refused(read):
    with pytest.raises(LanplayError, match="damaged"):
        read(workbook(SMALL)[:-100])


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows):
    kinds = ("office", "table", "text")
    spaces = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{k}:1.0"' for k in kinds)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Cards">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def ods_row(text, rows=1, columns=1):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


def xls(cards):
    """The least that is an Excel 97 file: one column of labels, in a compound file."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def book(sheet_at):
        name = record(0x85, struct.pack("<IHBB", sheet_at, 0, 1, 0) + b"A")
        return record(0x809, struct.pack("<HH12x", 0x600, 5)) + name + record(0xA)

    def entry(name, kind, child, start, size):
        about = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child, start, size
        return struct.pack("<64sHBBiii36xiQ", *about)

    labels = (
        record(0x204, struct.pack("<HHHHB", row, 0, 0, len(card), 1) + card.encode("utf-16-le"))
        for row, card in enumerate(cards)
    )
    sheet = record(0x809, struct.pack("<HH12x", 0x600, 16)) + b"".join(labels) + record(0xA)
    stream = (book(len(book(0))) + sheet).ljust(4096, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10xIi4xIiIiIi", 62, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0, 0
    )
    chains = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    sectors = header.ljust(512, b"\xff"), chains.ljust(512, b"\xff"), folder.ljust(512, b"\0")
    return b"".join(sectors) + stream


ROWS = ["Question", "Чай", "Yes, please"]


@pytest.mark.parametrize("data", [ods("".join(map(ods_row, ROWS))), xls(ROWS)], ids=["ods", "xls"])
def test_other_spreadsheets_are_read_where_their_library_is_installed(read, monkeypatch, data):
    assert texts(read(data)) == ROWS[1:]
    with pytest.raises(LanplayError, match="damaged"):
        read(data[:600])
    monkeypatch.delitem(sys.modules, "lanplay.decks.readers.other_sheets")
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(LanplayError, match=r"can't read \.xls or \.ods\. Save it as"):
        read(data)


@pytest.mark.slow
def test_an_ods_that_repeats_a_cell_millions_of_times_is_refused(read):
    with pytest.raises(LanplayError, match=r"far larger|is huge"):
        read(ods(ods_row("Tea", rows=4000, columns=1000)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_an_ods_that_would_fill_the_memory_stops_at_the_limit(read):
    # A gigabyte of text in few cells. Loaded, it would be refused for its several columns.
    with pytest.raises(LanplayError, match="is huge"):
        read(ods(ods_row("x" * 100_000, rows=10, columns=1000)))


def test_an_ods_that_takes_too_long_is_refused(read, monkeypatch):
    monkeypatch.setattr("lanplay.decks.readers.other_sheets._MAX_S", 0)
    with pytest.raises(LanplayError, match="is huge"):
        read(ods(ods_row("Tea")))


def test_a_loader_that_is_killed_as_it_starts_leaves_nobody_waiting(read, monkeypatch):
    def try_to_read():
        with contextlib.suppress(LanplayError):
            read(ods(ods_row("Tea")))

    for milliseconds in range(0, 30, 2):
        monkeypatch.setattr("lanplay.decks.readers.other_sheets._MAX_S", milliseconds / 1000)
        reader = threading.Thread(target=try_to_read, daemon=True)
        reader.start()
        reader.join(60)  # A guard against a hang, and no measure of speed.
        assert not reader.is_alive()


@pytest.mark.parametrize(
    ("part", "what"), [("word/document.xml", "Word"), ("Index/Document.iwa", "Numbers")]
)
def test_another_kind_of_document_is_named(read, part, what):
    with pytest.raises(LanplayError, match=rf"{what}.*Save it as \.xlsx"):
        read(zipped({"[Content_Types].xml": "<a/>", part: "Tea"}))
