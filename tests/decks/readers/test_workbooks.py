import contextlib
import datetime
import importlib.metadata
import io
import struct
import sys
import threading
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlwt

from lanplay.decks.cards import Card
from lanplay.decks.choices import Choices
from lanplay.decks.readers.files import read_deck
from lanplay.decks.readers.workbook import MAX_UNPACKED_BYTES
from lanplay.errors import LanplayError

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def read(tmp_path):
    def read(data, **choices):
        # Content decides, not the name.
        path = tmp_path / "ours.csv"
        path.write_bytes(data)
        return read_deck(str(path), choices=Choices(**choices))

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
    return saved(book)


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
        (1.125, "0%", "113%"),
        (12, "#", "12"),
        (1200, '_-* #,##0_-;-* #,##0_-;_-* "-"_-', "1,200"),
        (True, "General", "TRUE"),
        (datetime.time(9, 30), "h:mm", "9:30"),
        (datetime.date(1999, 12, 31), "yyyy\\-mm\\-dd", "1999-12-31"),
    ],
)
def test_a_card_that_the_spreadsheet_took_for_a_number(read, value, number_format, typed):
    reading = read(workbook([["text"], [value]], number_format=number_format))
    assert (texts(reading), reading.notes) == ([typed], ())


@pytest.mark.parametrize("number_format", ["# ?/?", '0.0"%"', r"0.0\%"])
def test_a_number_shown_in_some_other_way_is_refused(read, number_format):
    with pytest.raises(LanplayError, match=r"row 2: the sheet shows 0\.5 in a form.*apostrophe"):
        read(workbook([["text"], [0.5]], number_format=number_format))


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


def test_a_sheet_needs_no_header(read):
    assert texts(read(workbook([["Tea"], ["Cake"]]))) == ["Tea", "Cake"]
    assert texts(read(workbook([["Tea"], ["Cake", "Ada"]]))) == ["Tea", "Cake"]
    row = ["Tea", "Cake", "Jam", "Ham", "Pie"]
    assert texts(read(workbook([row]))) == row
    with pytest.raises(LanplayError, match="row 1: several columns, but no header"):
        read(workbook([["Nr", "Idea"]]))


def test_a_cover_sheet_is_passed_over_unless_it_is_chosen(read):
    data = workbook([["Made in May"]], [["Tea"], ["Cake"], ["Jam"]])
    assert texts(read(data)) == ["Tea", "Cake", "Jam"]
    assert texts(read(data, sheet=1)) == ["Made in May"]


def test_a_forms_dates_and_numbers_are_not_its_cards(read):
    sent = datetime.datetime(2024, 1, 2, 9, 30)
    rows = [["Cards"], ["No", "Sent", "Your idea?"], [1, sent, "Tea"], [2, sent, "Cake"]]
    assert texts(read(workbook(rows))) == ["Tea", "Cake"]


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


def ods_row(*texts, rows=1, columns=1, kind="string", visibility="visible"):
    cells = "".join(
        f'<table:table-cell office:value-type="{kind}" table:number-columns-repeated="{columns}">'
        f"<text:p>{text}</text:p></table:table-cell>"
        for text in texts
    )
    return (
        f'<table:table-row table:number-rows-repeated="{rows}" table:visibility="{visibility}">'
        f"{cells}</table:table-row>"
    )


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xls(cells):
    """One column, of values with their number formats."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("Cards")
    for row, (value, number_format) in enumerate(cells):
        sheet.write(row, 0, value, xlwt.easyxf(num_format_str=number_format))
    return saved(book)


ROWS = ["Question", "Чай", "Yes, please"]
ODS = ods("".join(map(ods_row, ROWS)))
XLS = xls([(text, "General") for text in ROWS])


@pytest.mark.parametrize("data", [ODS, XLS], ids=["ods", "xls"])
def test_other_spreadsheets_are_read(read, data):
    assert texts(read(data)) == ROWS[1:]
    with pytest.raises(LanplayError, match="damaged"):
        read(data[:600])


@pytest.mark.parametrize("library", ["openpyxl", "xlrd", "defusedxml", "markdown-it-py"])
def test_no_reader_needs_a_wheel_that_some_system_may_lack(library):
    assert "-none-any" in importlib.metadata.distribution(library).read_text("WHEEL")


def test_a_missing_library_costs_only_its_own_format(read, monkeypatch):
    for module in ("xls", "xls_process"):
        monkeypatch.delitem(sys.modules, f"lanplay.decks.readers.{module}", raising=False)
        monkeypatch.delattr(f"lanplay.decks.readers.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "xlrd", None)
    with pytest.raises(LanplayError, match=r"lacks xlrd, which reads it\. Save it as \.csv"):
        read(XLS)
    for data in (ODS, workbook([[text] for text in ROWS]), "\n".join(ROWS).encode()):
        assert texts(read(data)) == ROWS[1:]


def test_an_xls_is_read_as_it_is_shown(read):
    nine_thirty = datetime.time(9, 30)
    cells = [("Tea", "@"), (1.1, "0%"), (7, "000"), (1984, "General"), (nine_thirty, "h:mm")]
    assert texts(read(xls(cells))) == ["Tea", "110%", "007", "1984", "9:30"]
    with pytest.raises(LanplayError, match="row 6: the spreadsheet made a date"):
        read(xls([*cells, (datetime.date(2024, 1, 2), "d-mmm")]))


def test_an_ods_is_read_as_it_is_shown(read):
    comment = "<office:annotation><text:p>Private</text:p></office:annotation>"
    rows = [
        ods_row(f"Cold<text:s/><text:span>toast</text:span>{comment}"),
        ods_row("", rows=3, columns=16_384),
        ods_row("110 %", kind="percentage"),
        ods_row("2,50 €", kind="currency"),
        ods_row("9:30", kind="time"),
    ]
    padding = ods_row("", rows=1_048_000, columns=16_384)
    assert texts(read(ods("".join(rows) + padding))) == ["Cold toast", "110 %", "2,50 €", "9:30"]
    for changed in (ods_row("01/02/24", kind="date"), ods_row("1.2E+19", kind="float")):
        with pytest.raises(LanplayError, match="row 8: the spreadsheet made a date or a rounded"):
            read(ods("".join(rows) + changed))


# The third row is hidden, and so is the column with the most words.
PARTLY_HIDDEN = [["1", "Tea", "Bo said so"], ["2", "Jam", "Cy said it"], ["3", "Secret", "Shh"]]


def partly_hidden_xlsx():
    book = openpyxl.Workbook()
    for row in PARTLY_HIDDEN:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.active.column_dimensions["C"].hidden = True
    return saved(book)


def partly_hidden_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Cards")
    for row, cells in enumerate(PARTLY_HIDDEN):
        for column, text in enumerate(cells):
            sheet.write(row, column, text)
    sheet.row(2).hidden = True
    sheet.col(2).hidden = True
    return saved(book)


def partly_hidden_ods():
    first, second, third = PARTLY_HIDDEN
    return ods(
        '<table:table-column table:number-columns-repeated="2"/>'
        '<table:table-column table:visibility="collapse"/>'
        + ods_row(*first)
        + ods_row(*second)
        + ods_row(*third, visibility="filter")
    )


@pytest.mark.parametrize("make", [partly_hidden_xlsx, partly_hidden_xls, partly_hidden_ods])
def test_what_a_sheet_hides_is_left_out_with_a_note(read, make):
    reading = read(make())
    assert texts(reading) == ["Tea", "Jam"]
    assert reading.notes == (
        "Row 3: hidden in the sheet, so left out.",
        'Ignored columns: "#1", "#3".',
    )


@pytest.mark.parametrize("header", ["", ods_row("text")], ids=["alone", "under a header"])
def test_a_sheet_whose_cards_are_all_hidden_says_so(read, header):
    with pytest.raises(LanplayError, match="all its cards are in hidden rows"):
        read(ods(header + ods_row("Tea", visibility="collapse")))


@pytest.mark.slow
@pytest.mark.parametrize(
    "row",
    [
        ods_row("Tea", rows=10**9),
        ods_row("Tea", columns=10**9),
        ods_row("x" * 10**5, columns=10**4),
    ],
    ids=["rows", "columns", "text"],
)
def test_an_ods_that_repeats_a_cell_without_end_is_refused(read, row):
    with pytest.raises(LanplayError, match="far larger"):
        read(ods(row))


def test_an_xls_that_takes_too_long_is_refused(read, monkeypatch):
    monkeypatch.setattr("lanplay.decks.readers.xls._MAX_S", 0)
    with pytest.raises(LanplayError, match="is huge"):
        read(XLS)


def test_a_loader_that_is_killed_as_it_starts_leaves_nobody_waiting(read, monkeypatch):
    def try_to_read():
        with contextlib.suppress(LanplayError):
            read(XLS)

    for milliseconds in range(0, 30, 2):
        monkeypatch.setattr("lanplay.decks.readers.xls._MAX_S", milliseconds / 1000)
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
