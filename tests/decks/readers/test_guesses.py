"""Files with no header that we know: what the reader guesses, and how their owner overrules it."""

import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lanplay.decks.choices import Choices
from lanplay.decks.readers.files import read_deck
from lanplay.errors import LanplayError

CARDS = ["Lost keys", "A late night bus", "Flat cola"]
TRAITS = [("Calm", "Sleeps through a fire drill."), ("Frugal", "Irons old wrapping paper.")]


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".csv", **choices):
        path = tmp_path / f"ours{suffix}"
        path.write_bytes(content.encode())
        return read_deck(str(path), choices=Choices(**choices))

    return read


def texts(reading):
    return [card.text for card in reading.deck.cards]


def each(form, cards=CARDS, start=1):
    return "".join(form.format(n=n, card=card) + "\n" for n, card in enumerate(cards, start))


@pytest.mark.parametrize("suffix", [".csv", ".txt"])
@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
@pytest.mark.parametrize("header", ["", "Nr,Idea", "Ours\n\n#,Kortti", ",0"])
def test_a_column_of_numbers_is_never_the_cards(read, header, separator, suffix):
    content = f"{header}\n{each('{n},{card}')}".replace(",", separator)
    if header == ",0" and separator == ", ":
        content = each("{n}, {card}", start=0)
    assert texts(read(content, suffix)) == CARDS


TABLES = {
    "numbers under a known word": "Card,Wording\n" + each("{n},{card}"),
    "numbers under our own word": "text,Wording\n" + each("{n},{card}"),
    "codes under a known word": "Question,Wording\n" + each("Q{n}0,{card}"),
    "scores on the right": "Idea,Votes\n" + each("{card},{n}.5"),
    "authors": "Idea,Author\n" + each("{card},Ada"),
    "authors and no header": each("{card},Ada"),
    "a first number that is missing": each("{n},{card}")[1:],
    "a first number that is odd": "n/a" + each("{n},{card}")[1:],
    "a category": "Kind,Idea\n" + each("Mishap,{card}"),
    "a form": "Timestamp,Email,What is your idea?\n"
    + each("1/2/2026 9:3{n}:00,someone.with.a.long.name{n}@example.org,{card}"),
    "a form with a time zone": "When,Idea\n" + each("2026/01/02 9:3{n}:00 AM GMT+2,{card}"),
    "dates in words": "Idea,Added\n" + each("{card},1{n} September 2026"),
    "numbers with a unit": "Idea,Score\n" + each("{card},{n} votes out of ten"),
    "numbered labels": "Card,Wording\n" + each("Card {n},{card}"),
    "long ids": "id,Idea\n" + each("{n}f2504e0-4f89-11d3-9a0c-0305e82c3301,{card}"),
    "links": each("{n},{card},https://example.org/a/long/way/to/{n}"),
    "one long remark": each("{n},{card},").replace("cola,", "cola,Bo wrote this on the way home"),
    "two known words": "Question,Prompt\n" + each("Why,{card}"),
    "a heading across it": "Nr,Idea\n" + each("{n},{card}") + "Round two,\n",
}


@pytest.mark.parametrize("form", TABLES)
def test_the_cards_are_in_the_column_that_holds_them(read, form):
    reading = read(TABLES[form])
    assert texts(reading) == CARDS
    assert not reading.deck.holds_traits


def test_numbers_may_be_cards_under_our_own_word_or_alone(read):
    assert texts(read("text,by\n1984,Ada\n007,Bo")) == ["1984", "007"]
    assert texts(read("Card\n1\n2")) == ["1", "2"]


@pytest.mark.parametrize(
    "header", ["", "Nr,Idea", "Card,Idea", "text,Idea", ",Idea", "trait,meaning"]
)
def test_numbers_beside_an_empty_column_are_no_cards(read, header):
    with pytest.raises(LanplayError, match="no column holds words"):
        read(f"{header}\n1,\n2,\n3,\n")


def test_a_quoted_card_after_a_number_and_a_space(read):
    content = 'Nr, Idea\n1, Tea\n2, "Yes, please"\n3, Jam'
    assert texts(read(content)) == ["Tea", "Yes, please", "Jam"]
    years = ["1984, what a year", "2020, never again"]
    assert texts(read("\n".join(years))) == years


def test_tick_boxes_are_no_cards(read):
    assert texts(read("Idea,Done\nTea,FALSE\nJam,TRUE")) == ["Tea", "Jam"]


def test_a_numbered_card_is_no_header(read):
    assert texts(read("1,Question\n2,Text\n3,Tea")) == ["Question", "Text", "Tea"]


@pytest.mark.parametrize(
    "header", ["", "Word,Meaning", "Adjective,Description", "Sana,Selitys", "Trait,What it is"]
)
def test_short_words_beside_sentences_are_traits(read, header):
    cards = read("\n".join([header, *map(",".join, TRAITS)])).deck.cards
    assert [(card.text, card.detail) for card in cards] == TRAITS


def test_traits_keep_their_colours_with_no_header(read):
    cards = read("1,Calm,Sleeps well.,blue\n2,Frugal,Saves string.,red").deck.cards
    assert [(card.text, card.colour) for card in cards] == [("Calm", "blue"), ("Frugal", "red")]


MARKS = [
    "({n}) ",
    "#{n} ",
    "{n} - ",
    "{n}: ",
    "{n}\t",
    "{n}.",
    "[{n}] ",
    "{n}、",
    "{n}\uff0e",
    "・",
    "{n}.\t",
    "☐ ",
    "-",
    "[x] ",
]


@pytest.mark.parametrize("suffix", [".txt", ".md", ".csv"])
@pytest.mark.parametrize("mark", MARKS)
def test_the_marked_lines_are_the_cards(read, mark, suffix):
    content = f"Some for Friday:\n\n{each(mark + '{card}')}\nAsk me for more of them.\n"
    assert texts(read(content, suffix)) == CARDS


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize("start", [1, 4])
def test_numbering_may_restart_or_go_on_after_a_heading(read, start, suffix):
    more = ["Warm socks", "A free seat"]
    content = f"Bad\n{each('{n}. {card}')}Good\n{each('{n}. {card}', more, start)}"
    assert texts(read(content, suffix)) == CARDS + more


def test_a_wrapped_item_is_one_card(read):
    assert texts(read("- Lost keys\n- A late\n  night\n  bus\n- Flat cola", ".txt")) == CARDS
    assert texts(read("- Lost\n  keys\n- A late\n  night\n  bus", ".txt")) == CARDS[:2]


def test_short_sections_are_a_marked_list(read):
    content = "Ours\n\nBad\n1. Lost keys\n2. A late night bus\nWorse\n1. Flat cola\nThanks!"
    assert texts(read(content, ".txt")) == CARDS


def test_a_card_may_begin_with_a_digit_right_after_its_bracket(read):
    assert texts(read("1)5 cats\n2)Tea", ".txt")) == ["5 cats", "Tea"]


MARKDOWN = {
    "emphasis": "- **Lost keys**\n- A *late* _night_ `bus`\n- ~~Flat~~ <b>cola</b>",
    "links": "* [Lost keys](a)\n* A late night [bus][b]\n* Flat cola ![x](x.png)\n\n[b]: b",
    "task boxes": "1. [ ] Lost keys\n2. [x] A late night bus\n3. [X] Flat cola",
    "plain lines": "Ours\n====\n\n**Lost keys**\nA late night bus  \nFlat&nbsp;cola",
    "a quotation": "> - Lost keys\n> - A late night bus\n> - Flat cola",
    "what doesn't show": "---\ntitle: Ours\n---\n<!--\nOld\n-->\n" + each("{card}"),
    "a table": "Ours:\n\n| # | Idea |\n|--|--|\n" + each("| {n} | **{card}** |") + "\nEnjoy!",
    "a table of one column": "| Idea |\n|--|\n" + each("| {card} |"),
}


@pytest.mark.parametrize("form", MARKDOWN)
def test_markdown_is_read_as_it_shows(read, form):
    assert texts(read(MARKDOWN[form], ".md")) == CARDS


def test_a_bar_in_a_markdown_table_stays_in_its_cell(read):
    content = '| # | Idea |\n|--|--|\n| 1 | *Tea* \\| "jam" |\n| 2 | Flat cola |'
    assert texts(read(content, ".md")) == ['Tea | "jam"', "Flat cola"]


@pytest.mark.parametrize(
    ("line", "times"), [("[" * 200, 501), ("- a", 25_001)], ids=["signs", "lines"]
)
def test_markdown_that_would_be_slow_is_refused_unparsed(read, line, times):
    with pytest.raises(LanplayError, match="far larger than a deck needs"):
        read(f"{line}\n" * times, ".md")


def test_markdown_that_was_pasted_into_a_text_file(read):
    assert texts(read(each("{n}. **{card}**"), ".txt")) == CARDS


def test_markdown_keeps_what_only_looks_like_its_marks(read):
    cards = ['"____" and "____"', "2 * 3 * 4", "I love <name>", "snake_case_name", "1984. Orwell"]
    assert texts(read("\n".join(cards), ".md")) == cards


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize("comma", [", ", ",", "; ", "、"])
def test_one_line_of_short_items_is_a_list(read, comma, suffix):
    cards = ["Photo", "Question", "1,000 bees", *CARDS]
    line = comma.join(cards)
    assert texts(read(line + "\n", suffix)) == cards


@pytest.mark.parametrize(
    "value",
    [
        {"prompts": CARDS, "name": "Ours", "tags": []},
        {"deck": {"items": CARDS}},
        {"cards": CARDS, "authors": ["Ada"]},
        {"rows": [{"card": n, "wording": card} for n, card in enumerate(CARDS, 1)]},
    ],
)
def test_the_only_list_in_json_is_the_cards(read, value):
    assert texts(read(json.dumps(value), ".json")) == CARDS


PEOPLE = "Who,Idea\nAda,A late night bus\nBo,Keys in the door\n"


@pytest.mark.parametrize(
    ("content", "choices", "cards"),
    [
        (PEOPLE, {}, ["Ada", "Bo"]),
        (PEOPLE, {"kind": "texts"}, ["A late night bus", "Keys in the door"]),
        (PEOPLE, {"kind": "texts", "column": 1}, ["Ada", "Bo"]),
        (PEOPLE, {"header": False}, ["Who", "Ada", "Bo"]),
        (PEOPLE, {"split": "lines"}, PEOPLE.splitlines()),
        ("Idea\nTea\nCake", {"header": True}, ["Tea", "Cake"]),
        ("Question\nTea", {"header": False}, ["Question", "Tea"]),
        ("Tea, Cake\nJam, Ham", {"split": "commas"}, ["Tea", "Cake", "Jam", "Ham"]),
        ("Tea, Ada\nJam, Ada", {"split": "columns"}, ["Tea", "Jam"]),
        ("a, b, c, d, e", {"split": "lines"}, ["a, b, c, d, e"]),
        ("Jam\n- Tea\n- Cake", {"marked": False}, ["Jam", "Tea", "Cake"]),
        ("a\nb\nc\n- Tea\n- Cake", {"marked": True}, ["Tea", "Cake"]),
    ],
)
def test_the_owner_overrules_a_guess(read, content, choices, cards):
    assert texts(read(content, **choices)) == cards


@pytest.mark.parametrize(
    ("content", "offered"),
    [
        ("text\nTea\nCake", []),
        ("trait,definition,colour\nCalm,Sleeps.,red", []),
        ("- Tea\n- Cake", []),
        ("Tea\nCake", ["header"]),
        ("text,by\nTea,Ada", ["kind", "column"]),
        ("a, b, c, d, e", ["split"]),
        (PEOPLE, ["split", "header", "kind", "column"]),
    ],
)
def test_only_a_real_doubt_is_offered_as_a_choice(read, content, offered):
    assert [choice.name for choice in read(content).choices] == offered


@pytest.mark.parametrize("choices", [{"column": 3}, {"kind": "traits"}, {"marked": True}])
def test_a_choice_that_cannot_apply_is_refused(read, choices):
    (name,) = choices
    for attempt in (
        lambda: read("Tea\nCake", **choices),
        lambda: read_deck("orangino", choices=Choices(**choices)),
    ):
        with pytest.raises(LanplayError, match=f"choice of “{name}” doesn't fit"):
            attempt()


@pytest.mark.parametrize(
    "value", [[], {"row": 1}, {"column": 0}, {"column": True}, {"header": 1}, {"split": []}]
)
def test_choices_from_outside_are_checked(value):
    with pytest.raises(LanplayError):
        Choices.from_json(value)


def test_a_later_choice_drops_those_that_it_outdates():
    earlier = Choices(header=True, kind="texts", column=2)
    assert earlier.then(Choices(header=False)) == Choices(header=False, kind="texts", column=2)
    assert earlier.then(Choices(kind="traits")) == Choices(header=True, kind="traits")
    assert earlier.then(Choices(split="lines")) == Choices(split="lines")


CELLS = st.sampled_from(
    [
        *("", "1", "2", "Tea", "Ada", "red", "Sleeps well.", "- a", "# a", "---", '"'),
        "text",
        "trait",
    ]
)
ROWS = st.lists(st.lists(CELLS, min_size=1, max_size=4).map(",".join), min_size=1, max_size=5)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(ROWS, st.sampled_from([".csv", ".txt", ".md"]))
def test_any_offered_choice_is_taken_or_refused_with_a_reason(read, rows, suffix):
    content = "\n".join(rows)
    with contextlib.suppress(LanplayError):
        for choice in read(content, suffix).choices:
            with contextlib.suppress(LanplayError):
                changed = read(content, suffix, **choice.changed().as_json())
                ways = {each.name: each.way for each in changed.choices}
                assert ways[choice.name] == choice.next_way


@pytest.mark.parametrize("names", [("T0", "T1", "T2"), ("Type 1", "Type 2", "Type 3")])
def test_traits_that_look_like_labels_stay_traits_under_our_own_header(tmp_path, names):
    rows = "".join(f"{name},It is {name}.,red\n" for name in names)
    (path := tmp_path / "ours.csv").write_text(f"Trait,Definition,Colour\n{rows}")
    assert tuple(card.text for card in read_deck(str(path)).deck.cards) == names
