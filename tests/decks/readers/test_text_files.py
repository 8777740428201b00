import contextlib
import json
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lanplay.decks.cards import Card
from lanplay.decks.readers.files import read_deck
from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.errors import LanplayError

CLEAN = 'trait,definition,colour\nNaïve,"Trusts, mostly.",orange\nTidy,Folds socks.,grey\n'
CARDS = (
    Card("own-1", "trait", "Naïve", "Trusts, mostly.", "orange"),
    Card("own-2", "trait", "Tidy", "Folds socks.", "grey"),
)


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".csv"):
        path = tmp_path / f"ours{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_deck(str(path))

    return read


def texts(reading):
    return [card.text for card in reading.deck.cards]


def test_a_clean_file_needs_no_notes(read):
    reading = read(CLEAN)
    assert (reading.deck.name, reading.deck.cards, reading.notes) == ("ours", CARDS, ())


ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
AS_PEOPLE_SAVE_IT = {
    **{name: CLEAN.encode(name) for name in ENCODINGS},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "ctrl-z": CLEAN + "\x1a",
    "ctrl-z in UTF-16": (CLEAN + "\x1a").encode("utf-16"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    **{
        f"separator {separator!r}": (
            "trait;definition;colour\nNaïve;Trusts, mostly.;orange\nTidy;Folds socks.;grey"
        ).replace(";", separator)
        for separator in ";\t|"
    },
    "misread mark": "ï»¿" + CLEAN,
    "sep hint": "sep=,\n" + CLEAN,
    "spelling": CLEAN.replace("trait,definition,colour", "TRAITS,Definition:,Color (optional)"),
    "colour spelling": CLEAN.replace("grey", "Gray").replace("orange", "ORANGE."),
    "order": 'colour,definition,trait\norange,"Trusts, mostly.",Naïve\ngrey,Folds socks.,Tidy',
    "title": "Our traits, second try\n\nby Ada,,\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "padding": CLEAN + ",,\n" * 150_000,
    "extra columns": CLEAN.replace("\n", ",by,\n"),
    "stray spaces": CLEAN.replace(",", " ,  ").replace("s ,", "s,").replace("\n", "\xa0\n"),
    "line break": CLEAN.replace(", mostly", ",\r\nmostly"),
    "colour codes": CLEAN.replace("Tidy", "\x1b[32mTidy\x1b[0m"),
    "pasted": f"```csv\n{CLEAN}```\n",
    "Markdown": (
        "| trait | definition | colour |\n|---|:-:|---|\n"
        "| Naïve | Trusts, mostly. | orange |\n| Tidy | Folds socks. | grey |\n"
    ),
    "pasted twice": CLEAN + CLEAN,
    "pasted twice, with spaces": CLEAN + CLEAN.replace(",definition", ", definition"),
    "a hard space before a quote": CLEAN.replace(',"', ',\xa0"'),
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_gives_the_same_cards(read, form):
    assert read(AS_PEOPLE_SAVE_IT[form]).deck.cards == CARDS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_cards_in_any_script(read, encoding):
    cards = ["雨の日　の散歩", "Привет", "می\u200cخواهم", "שלום", "नमस्ते", "👨\u200d👩\u200d👧"]
    reading = read("\n".join(["text", *cards]).encode(encoding))
    assert (texts(reading), reading.notes) == (cards, ())


@pytest.mark.parametrize(
    ("encoding", "cards"),
    [
        ("cp1252", ["Crème brûlée", "A naïve plan"]),
        ("cp1250", ["Žluťoučký kůň", "Večeře u řeky", "Třešňový koláč"]),
        ("cp1251", ["Прогулка под дождём", "Последний кусок торта"]),
        ("mac-roman", ["Frühstück im Grünen", "Zwölf süße Äpfel"]),
        ("gbk", ["下雨天的野餐", "最后一块蛋糕"]),
    ],
)
def test_an_older_encoding_is_read_and_shown_to_the_owner(read, encoding, cards):
    reading = read("\n".join(cards).encode(encoding))
    assert texts(reading) == cards
    assert cards[0][:8] in reading.notes[0]


def test_without_a_header_each_line_is_a_card_as_typed(read):
    cards = ["Call, text, or write", '"Oops," she said', "# 1 fan", "007", '"Hi"', "a;b", "|", "=1"]
    reading = read("\n\n".join(cards), ".txt")
    assert (texts(reading), reading.notes) == (cards, ())
    assert {card.kind for card in reading.deck.cards} == {"text"}


def test_one_column_keeps_commas_whether_quoted_or_not(read):
    reading = read('Our cards\nText\n"Yes, please"\nNo, thanks\n"Oops" is my motto\n"A ""B"""\n')
    assert texts(reading) == ["Yes, please", "No, thanks", '"Oops" is my motto', 'A "B"']


TEA = ["Tea", "Yes, please", "Cake"]
LISTS = {
    "quoted": (".csv", 'Tea\r\n"Yes, please"\r\nCake\r\n'),
    "unquoted, as where the separator is a semicolon": (".csv", "Tea\nYes, please\nCake"),
    "a line break": (".csv", 'Tea\r\n"Yes,\nplease"\r\nCake'),
    "empty columns": (".csv", 'Tea,,\n,,\n"Yes, please",,\nCake,,\n,,\n'),
    "some empty columns": (".csv", 'Tea,,\n"Yes, please"\nCake\n'),
    "an empty first column": (".csv", ";Tea\n;Yes, please\n;Cake"),
    "tabs": (".tsv", 'Tea\t\n"Yes, please"\t\nCake\t'),
    **{word: (".txt", "\n".join([word, *TEA])) for word in ("question", "Prompts", "CARD:")},
    "a title like a header": (".csv", "Cards\nid;prompt\n1;Tea\n2;Yes, please\n3;Cake"),
    "a title like the usual header": (".csv", "Text\nid;prompt\n1;Tea\n2;Yes, please\n3;Cake"),
    "a header under a title": (".txt", "\n".join(["Ours", "by Ada", "", "Question", *TEA])),
    "a header under comments": (".csv", "\n".join(["# By Ada", "# In May", "text", *TEA])),
    "a hint at the separator": (".csv", "\n".join(["sep=;", *TEA])),
    "a plural before another word": (".csv", "card;Texts\n1;Tea\n2;Yes, please\n3;Cake"),
    "a title as wide as the header": (".csv", "Ours;Ada\ntext;by\nTea;A\nYes, please;B\nCake;C"),
    "gaps around the header": (".txt", "\n".join(["Ours", "", "text", "", *TEA])),
    "headings with numbers": (".md", "# 30th birthday\n- Tea\n## 2024\n- Yes, please\n- Cake"),
    "text before card": (".csv", "card;text\n1;Tea\n2;Yes, please\n3;Cake"),
    **{
        f"marked with {mark!r}": (".txt", "".join(f"{mark}{card}\n" for card in TEA))
        for mark in ("- ", "* ", "\t•\t", "\uf0b7 ", "- [ ] ", "1. ")
    },
    "numbered": (".txt", "Ours\n1) Tea\n2) Yes, please\n10) Cake"),
    "Markdown": (".md", "# Ours\n\n- Tea\n- Yes, please\n\n## More\n\n- Cake\n\n***\n"),
    "a Markdown table": (".md", "| Card |\n|:--|\n| Tea |\n| Yes, please |\n| Cake |"),
    "JSON": (".json", json.dumps(TEA, indent=1)),
    "JSON objects": (".txt", json.dumps([{"id": [1], "Question": card} for card in TEA])),
}


@pytest.mark.parametrize("form", LISTS)
def test_a_list_as_people_keep_it_gives_the_same_cards(read, form):
    suffix, content = LISTS[form]
    assert texts(read(content, suffix)) == TEA


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize(
    "cards",
    [
        ["Tea", "Cake", "Texts", "Jam"],
        ["Tea", "Cake", "Text", "Jam"],
        ["Tea", "Question", "Jam"],
        ["Photos", "Tea"],
        ["Cards, obviously", "Tea", "Jam"],
        ["Tea", 'Question, "why"', "Jam"],
        ["- and then silence", "Tea", "Cake"],
        ["Tea", "1. FC Köln"],
        ["1984. What a year", "2001. A space odyssey"],
        ["Tea", "- and then silence", "1984. What a year"],
        ["1,5 Liter Bier", "2,5 Kinder", "Hund"],
        ["Tea", "Cake", "Question, everything", "Yes, please", "No, thanks"],
        ['["Quote"] is my thing', "Tea"],
        ["[{name}] did it", "Tea"],
        ["1.5 litres", "2 cats", "-5 degrees"],
        ["[sighs]", "{shrugs}"],
        ["#1 fan", "#1 dad", "#1 cook"],
        ["1 - 0 to us", "5 - 3 to them"],
        ["1:00 at night", "2:30 by day"],
        ["1 potato", "2 potatoes", "3 potatoes"],
        ["1984. Orwell", "1985. Live Aid", "1986. A comet"],
        ["Tea", "- and then silence", "Cake", "- or not"],
        ["*sighs*", "f**k this s**t", "_____ and _____"],
        ["I came, I saw, I ate, I slept, I left."],
        ["When I was young, my mother said, never, ever, eat yellow snow"],
        ["Eat, sleep, rave, repeat"],
    ],
    ids=" / ".join,
)
def test_a_card_that_only_looks_like_layout_is_kept(read, cards, suffix):
    assert texts(read("\n".join(cards), suffix)) == cards


def test_a_marked_card_is_no_header_and_loses_only_one_mark(read):
    assert texts(read("- Cards\n- 1. FC Köln", ".md")) == ["Cards", "1. FC Köln"]


def test_traits_in_json_are_read_as_written_or_as_deck_check_prints_them(read):
    written = [{"trait": c.text, "definition": c.detail, "color": c.colour} for c in CARDS]
    printed = {"name": "ours", "cards": [card.as_json() for card in CARDS]}
    for value in (written, printed):
        assert read(json.dumps(value), ".json").deck.cards == CARDS


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_a_text_file_that_may_be_a_table_says_so(read, suffix):
    assert "This may be a table" in read("Kind; Helps.\nTidy; Folds.\n", suffix).notes[0]


def test_a_typed_cell_keeps_its_marks_beside_a_quoted_one(read):
    (card,) = read('trait,definition\n"Oops" guy, "Bold, ""daring"""').deck.cards
    assert (card.text, card.detail) == ('"Oops" guy', 'Bold, "daring"')


def test_a_typed_cell_keeps_its_marks_beside_one_with_a_line_break(read):
    (card,) = read('trait,definition\n"Oops" guy,"Bold,\ndaring"').deck.cards
    assert (card.text, card.detail) == ('"Oops" guy', "Bold, daring")


def test_a_line_break_in_a_cell_does_not_make_a_later_card_the_header(read):
    cards = texts(read('Tea\n"Two\nlines"\nCards, obviously\nJam'))
    assert cards == ["Tea", "Two lines", "Cards, obviously", "Jam"]


@pytest.mark.parametrize("header", ["text", "text,by"])
def test_a_card_with_another_separator_does_not_displace_the_header(read, header):
    assert texts(read(f"{header}\nTea\nHint;Question;Answer")) == ["Tea", "Hint;Question;Answer"]


def test_commas_in_several_cards_do_not_split_one_column(read):
    assert texts(read("Questions\nYes, please\nNo, thanks")) == ["Yes, please", "No, thanks"]


def test_json_has_no_headings_and_no_repeated_header(read):
    cards = ["# Ours", "---", "text", "Tea"]
    assert texts(read(json.dumps(cards), ".json")) == cards


NOTED = [
    ("Tea\nCake\n TEA\n", "Row 3: a duplicate"),
    ("Tea\n" * 30, "Rows 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 19 more: a duplicate"),
    (CLEAN + "tidy,Other.,red", "Row 4: a duplicate whose definition or colour differs"),
    ("text,by,\nTea,Ada,x\n", 'Ignored columns: "by", "#3".'),
    ("text,by\nTea,Ada\n,Bo\n", "Row 3: no text for a card"),
    ("Party\ntext\nTea\n", 'Row 1: "Party" is a title'),
    ("a\nb\nc\nd\ne\ntext\nf\n", "Row 6: read as a card"),
    ('text\n"Tea\nfor two"\n', "Row 2: a line break"),
    ("trait,definition\nA,B.\nC,D.\n", "Rows 2, 3: no colour given, so grey."),
    ("Tea\nCa\x07ke\u202e\n", "Row 2: invisible control codes"),
    ("\aTea\n" + "Cake\n" * 30, "Row 1: invisible control codes"),
    ("Tea\nCafÃ©\nCaf\ufffd\nItâ€™s\nÐšÐ¾Ñ‚", "Rows 2, 3, 4, 5: some letters look garbled"),
    ("Tea\nCake\nTexts\nJam", "Row 3: read as a card. If it is the header"),
    (b"Tea\nCaf\xe9\n", 'Windows-1252. If "Café" looks wrong'),
    ("Café\n".encode() + b"Cr\xe8me\n", "looks wrong, save the file as UTF-8"),
    ("Questions\nTea\n", 'Row 1: "Questions" is the header'),
    ("- Tea\n- Cake\n", "Rows 1, 2: the bullet or number in front was removed."),
    ("Ours\n- Tea\n- Cake\n", 'Row 1: "Ours" is a title'),
    ("- Tea\n- Cake\nMore?\n", "Row 3: no bullet or number, so left out"),
    ("Nr,Idea\n1,Tea\n2,Cake", 'Row 1: "Nr Idea" is the header.\nIgnored columns: "Nr".'),
    ("Kind;Helps.\nTidy;Folds.\n", 'traits: column "#1" names them, and "#2" defines them.'),
    ("Tea, Cake, Jam, Ham, Pie", "Read as a list, with commas between its cards."),
    ("Ours\n\nTea\nCake\n", "Row 1: read as a card. If it is a title"),
    ("# Ours\nTea\n---\n", "Rows 1, 3: a heading or a dividing line"),
]


@pytest.mark.parametrize(("content", "note"), NOTED, ids=[note for _, note in NOTED])
def test_nothing_is_dropped_or_changed_silently(read, content, note):
    assert note in "\n".join(read(content).notes)


def test_a_trait_with_no_colour_is_grey(read):
    assert read("trait,definition,colour\nKind,Helps.").deck.cards[0].colour == "grey"


REFUSED = [
    ("", "it has no cards"),
    ("text\n", "no cards. Type"),
    (CLEAN + "Loud,,red", "row 4: a trait needs a name and a definition"),
    (CLEAN + ",Is heard.,red", "row 4: a trait needs a name"),
    (CLEAN + "Loud,Is heard.,pink", 'row 4: "pink" is not a trait colour'),
    (CLEAN + "Loud,Is heard, often.,red", 'row 4: "red" is beyond the last column'),
    (CLEAN + 'Loud,"Is heard,red\nShy,Hides.,red', "row 4: a quotation mark"),
    ('text\n"a\nb"\n' + "x" * 301, "row 3: .* has over 300 characters"),
    ("\u0958" * 200, "has over 300 characters. Shorten it"),
    ("Tea\n" + "x" * 200_000, "row 2: .* has over 300 characters"),
    ('trait,definition\nLoud,"Is heard, often', "row 2: a quotation mark"),
    (json.dumps(["a"] * 100_001), "not a list of cards"),
    ("trait,colour\nKind,red", 'row 1: "trait" needs a column "definition"'),
    ("text,trait,definition\na,b,c", "row 1: .* for Orangino. Keep one"),
    ("trait,meaning,Meaning\na,b,c", 'row 1: the headers "meaning" and "Meaning" mean the same'),
    ("a\nb".encode("utf-16")[:-1], "row 2: this is not valid UTF-16"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x20\0\0\0\x20", "this photo is damaged"),
    (b"\x7fELF\2\1\1" + bytes(range(200)), "not text"),
    ("\aTea\nCake\n", "this is not text"),
    ("Café\n" * 30 + "Tea\0\nCake", "row 31: this is not text"),
    ("1;2\n3;4\n", "row 1: no column holds words"),
    ("1,Tea\n2,Yes, please\n3,Cake", 'row 2: "please" is beyond the last column'),
    ('{"doc_id": "1"}', "this JSON is not a list of cards"),
    ('{"black": ["Tea"], "white": ["Cake"]}', 'several lists: "black", "white". Keep one'),
    ('["Tea", ["Cake"]]', "row 2: this JSON value is not a text"),
    ('["Tea",\n"Cake"', "row 2: this JSON is damaged at column 7"),
    # Newer Pythons get to the end of this.
    ('{"a": ' * 50_000, "not a list of cards|JSON is damaged"),
    (b"{\\rtf1\\ansi Tea}", "its format is RTF. Save it as"),
    (b"%PDF-1.7", "its format is PDF"),
    ("\ufeff <!DOCTYPE html>Tea", "its format is HTML"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "damaged, has a password"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[text for _, text in REFUSED])
def test_a_refusal_gives_the_row_and_the_cause(read, content, message):
    with pytest.raises(LanplayError, match=rf"ours\.csv: .*{message}"):
        read(content)


PIECES = st.sampled_from(
    [
        *(
            s.encode()
            for s in [
                "text",
                "trait,definition",
                "red",
                "- ",
                "1.",
                "2,Tea",
                "|--|",
                '["',
                '"]',
                "\u202e",
                "\u0301",
                "\u3000",
            ]
        )
    ]
    + [bytes([byte]) for byte in b'a,;\t"\n\r \0\x1b\xe9\xff\xfe\x81']
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(PIECES, max_size=20).map(b"".join))
def test_any_file_is_refused_or_gives_a_deck_that_peers_accept(read, content):
    deck = None
    with contextlib.suppress(LanplayError):
        deck = read(content).deck
    assert deck is None or unpack_deck(pack_deck(deck)) == deck


ODD = st.sampled_from(" \xa0\u3000\u200b\u200d\u202e\u0301\u0344\ufe0f\ufeff\x1b\x85\t\n")
CELLS = st.builds(
    lambda text, times: text * times,
    st.text(ODD | st.characters(codec="utf-8"), max_size=4),
    st.sampled_from([1, 75, 150, 301]),
)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.sampled_from(["text,by", "trait,definition"]), CELLS, CELLS)
def test_any_cell_is_refused_or_gives_a_card_that_peers_accept(read, header, first, second):
    row = ",".join('"{}"'.format(cell.replace('"', '""')) for cell in (first, second))
    deck = None
    with contextlib.suppress(LanplayError):
        deck = read(f"{header}\n{row}".encode()).deck
    assert deck is None or unpack_deck(pack_deck(deck)) == deck
