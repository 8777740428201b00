"""Every screen: for each, the view to show and the keys to press on it."""

from dataclasses import replace

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card, Photo
from lanplay.decks.choices import Choice
from lanplay.games.base import YES_NO, Layout, Result
from lanplay.record.caveats import Caveat, CaveatKind
from lanplay.record.evening import PastGame
from lanplay.session.previews import OtherGame, Preview
from lanplay.session.view import (
    InvitationView,
    LastTime,
    Notice,
    OtherTable,
    OwnPhoto,
    Person,
    Prompts,
    Question,
    SeatView,
    Trouble,
    View,
)
from lanplay.storage.packages import SYSTEMS
from lanplay_protocol.proofs import Offence
from tests.ui.views import (
    BLUE,
    CROWD,
    FOUR,
    GO_ON,
    LONG,
    LONG_TRAIT,
    PICTURE,
    QUOTE,
    SONG,
    TRAIT,
    Script,
    lobby,
)

TEAMS = [f"The {word} of the long table by the door" for word in "ABCDEFG" for _ in range(2)]
# Stands for the screen that asks a newcomer's name.
WELCOME = View()
# What the session would say, in the player's language.
NO_NETWORK = "There is no network."
PAUSED = "Paused, with the score kept. It needs 3 players."
OUT_OF_REACH = "Bob is out of reach. The game goes on by itself when they are back."
DROPPED = "Your pick had been opened when the table dropped it, so others may have seen it."
PREVIEW = Preview(
    id=1,
    source="ours.csv",
    name="kitchen",
    game_id="orangino",
    count=12,
    photos=0,
    cards=(TRAIT, BLUE),
    notes=(),
    choices=(
        Choice("split", "columns", ("columns", "lines")),
        Choice("header", False, (False, True), {False: '"Tidy"'}),
        Choice("kind", "traits", ("traits", "texts")),
        Choice("column", 1, (1, 2), {1: '"#1"'}),
    ),
)
_OWN_CARDS = (PICTURE, QUOTE, SONG, LONG, TRAIT, BLUE, LONG_TRAIT)
# All in the scenes that doesn't come from a catalogue.
PEOPLES_TEXT = (
    *FOUR,
    *CROWD,
    *TEAMS,
    *(card.text for card in _OWN_CARDS),
    *(card.detail for card in _OWN_CARDS if card.kind != "text"),
    *lobby().lobby.words,
    *("Eve", "Finn", "TV", "Owls", "kitchen", "ours.csv", "Tidy", "Folds socks."),
    *("Holidays", "jokes.txt", "Hums"),
    Script("one-of-us").ending().ending.transcript,
    *(system.title for system in SYSTEMS),
    "http",
    NO_NETWORK,
    PAUSED,
    OUT_OF_REACH,
    DROPPED,
)


def with_a_pass(game, name):
    """Only the rows change, and not the verdict above them."""
    play = game.view().play
    picks = {who: pick for who, pick in play.result.picks.items() if who != name}
    return game.view(result=replace(play.result, picks=picks, passed=(name,)))


def panel_first():
    game = Script("orangino", variant="reasons").deal(BLUE)
    options = game.view().play.ask.options
    picks = {"Bob": options[1:2], "Cleo": options[3:], "Dev": options[1:2]}
    told = Prompts.PANEL_EXPLAINS(), Prompts.STILL_SEALED(who="Ann")
    early = Result(BLUE, options, picks, Layout.SCALE, *told, focus="Ann")
    show = Question(50, "show", (Prompts.SHOW(),), GO_ON, own=options[:1])
    return game.view(early=early, question=show, waiting=("Ann",))


def lobbies():
    table = OtherTable("1", "kitchen", ("Eve", "Finn"), True)
    yield "alone", lobby(names=FOUR[:1])
    yield "a problem", replace(lobby(names=FOUR[:1]), problems=(NO_NETWORK,))
    alone = lobby(names=FOUR[:1])
    family = {**alone.lobby.settings, "family": "on"}
    offer = LastTime(alone.lobby.game, family, FOUR[1:], 1, ("Holidays", "jokes.txt"), True)
    yield "same as last time", replace(alone, last_time=offer)
    yield "three who are late", lobby(names=FOUR[:3], tables=(table,), could_join=table)
    yield "two are offered duo", lobby(names=FOUR[:2])
    yield "four", lobby(ready=FOUR[1:3])
    busy = {"watchers": (Person("TV"),), "tables": (table,), "left_out": 15}
    yield "sixteen", lobby("orangino", CROWD, CROWD[::3], **busy)
    borrowed = replace(builtin_deck("one-of-us"), cards=(QUOTE, SONG))
    yield "a made-up edition", lobby(deck=borrowed, deck_owner="Dev", left_out=138)
    yield "knocking", lobby(names=FOUR[:1], knocking=table)
    yield "more", lobby(), "m"
    yield "tables", lobby(tables=(table,)), "t"
    yield "own deck", lobby(), "d", "ours.csv"
    yield "trait colours", lobby("orangino"), "up", "up", "right"
    yield "preferences", lobby(), "o"
    yield "rules", lobby(), "?"


def one_of_us():
    game = Script("one-of-us", cards=4, target=3)
    yield "picture", game.deal(PICTURE).view(done=["Cleo"])
    yield "sealed", game.view(done=["Ann", "Cleo"])
    yield "out of reach", game.view(done=["Ann", "Cleo"], offline=["Dev"])
    yield "skip", game.view(done=["Ann", "Cleo"], offline=["Dev"]), "k"
    yield "someone was turned away", game.view(turned_away=("Eve",))
    yield "let back in", game.view(turned_away=("Eve",)), "k"
    yield "leave", game.view(), "q"
    admit = Question(99, "admit", (Prompts.ASKS_TO_JOIN(who="Eve"),), YES_NO, player="Eve")
    yield "latecomer", game.view(admit=admit)
    others = tuple(map(Person, FOUR))
    yield "spectator", game.view(role="watching", people=others, question=None, can_swap=False)
    paused = Trouble("paused", PAUSED, ("bot", "end"))
    yield "paused", game.view(trouble=paused, question=None, waiting=())
    yield "a point", game.answer(3, 3, 1, 3).view()
    yield "a quote", game.deal(QUOTE).view(done=["Cleo"])
    yield "swap", game.view(done=["Cleo"]), "s"
    yield "no point", game.answer(2, 1, 2, 0).view()
    yield "long card", game.deal(LONG).view()
    game.answer(1, 2, 3, 4).deal(SONG).answer(4, 4, 4, 4)
    yield "overtime", game.view()
    yield "lost", game.answer(2, 2, 2, 1).ending(), "enter"
    won = Script("one-of-us", cards=3, target=2)
    won.deal(PICTURE).answer(3, 3, 1, 3).deal(QUOTE).answer(2, 2, 1, 3)
    yield "last card", won.deal(SONG).answer(3, 3, 3, 3).ending()
    yield "won", won.ending(), "enter"
    yield "the cards again", won.ending(), "enter", "c", "right"
    cheats = {"Bob": Offence.TWO_MESSAGES}
    yield "cheated", won.ending(finished=False, verdict="cheated", cheats=cheats)
    dropped = Caveat(CaveatKind.PICK_DROPPED, 1, ("Ann",), FOUR[1:])
    caveats = (dropped, dropped, dropped, Caveat(CaveatKind.PASS, 2, ("Dev",)))
    yield "caveats", won.ending(caveats=caveats), "enter"
    yield "the audit", won.ending(caveats=caveats, forked=True), "enter", "a"
    past = Script("one-of-us", cards=3, target=1).deal(QUOTE).answer(1, 1, 1, 1)
    yield "past the target", past.deal(SONG).answer(1, 1, 1, 1).view()
    yield "a pass", with_a_pass(Script("one-of-us").deal(SONG).answer(2, 2, 1, 1), "Dev")
    run = Script("one-of-us", variant="we-are-one").deal(SONG).answer(2, 2, 2, 2)
    yield "we are one", run.deal(QUOTE).answer(1, 1, 1, 2).ending(), "enter"
    runs = tuple(PastGame("one-of-us", "we-are-one", FOUR, {}, True, False, n) for n in (0, 1))
    yield "a new best", run.ending(evening=runs, best_before=0), "enter"
    late = Script("one-of-us", cards=1).deal(QUOTE).answer(1, 2, 3, 4).answer(1, 1, 1, 1)
    yield "got there", late.deal(SONG).answer(2, 2, 2, 1).ending(), "enter"
    pair = Script("one-of-us", teams=["Owls", "Owls", "", ""]).deal(SONG)
    yield "pointed", pair.view(pointed=pair.view().play.ask.options[1])
    yield "a split", pair.answer(2, 3, 2, 2).view()
    teams = Script("one-of-us", CROWD[:14], TEAMS).deal(PICTURE)
    yield "fourteen in teams", teams.view(done=CROWD[:14:3])
    yield "teams revealed", teams.answer(1, 1, 1, 1, 2, 2, 3, 4, 5, 5, 6, 6, 7, 7).view()


def orangino():
    game = Script("orangino", turns=1)
    yield "rate", game.deal(TRAIT, "Ann").view(done=["Bob"])
    yield "watched", game.view(done=["Bob"], watchers=("TV", "Eve", "Finn"))
    yield "coins", game.answer(3, 3, 1, 3).view()
    yield "another may persuade", game.deal(BLUE).answer(4, 2, 2, 1).view()
    yield "concede", game.answer(1).view()
    yield "talked round", game.answer(1, 2).view()
    game.deal(TRAIT).answer(4, 4, 1, 3).deal(BLUE).answer(2, 2, 2, 2)
    yield "ending", game.ending(), "enter"
    coins = PastGame("orangino", "coins", FOUR, game.view().play.standing.scores, True)
    points = PastGame("one-of-us", "classic", FOUR, {"table": 11}, True, True)
    yield "the evening", game.ending(evening=(points, coins, coins)), "enter"
    own = Script("orangino").deal(BLUE).answer(2, 2, 3, 4)
    yield "persuade", own.view()
    yield "second card", own.answer(2).view()
    reasons = Script("orangino", variant="reasons").deal(BLUE)
    yield "the panel first", panel_first()
    yield "reasons", reasons.answer(2, 2, 4, 2).view()
    yield (
        "no markers",
        Script("orangino", variant="no-markers").deal(BLUE).answer(3, 1, 3, 0).view(),
    )
    duo = Script("orangino", FOUR[:2], variant="duo", cards=1).deal(TRAIT)
    yield "duo, the second number", duo.view(), "2"
    yield "duo", duo.answer(13, 34).view()
    yield "a pass in duo", with_a_pass(duo, "Bob")
    yield "a pass on the panel", with_a_pass(reasons, "Cleo")
    yield "duo's ending", duo.ending(), "enter"
    crowd = Script("orangino", CROWD).deal(LONG_TRAIT, CROWD[1])
    yield "sixteen rate", crowd.view(done=CROWD[2::3], offline=CROWD[3:4])
    yield "sixteen revealed", crowd.answer(*[3, 3, 1, 3, 4, 3, 3, 2] * 2).view()
    yield "sixteen's ending", crowd.ending(), "enter"
    late = game.view(question=None).play
    fresh = Script("orangino", FOUR[1:]).deal(BLUE).view(question=None, can_swap=False)
    people = (*(replace(p, you=False) for p in fresh.play.people), late.people[0])
    yield "waiting for a lap", replace(fresh, play=replace(fresh.play, people=people))


def with_people(view, **changes):
    """Changes the rows of those who are named."""
    where = "lobby" if view.lobby else "play"
    table = getattr(view, where)
    people = tuple(replace(p, **changes.get(p.name, {})) for p in table.people)
    return replace(view, **{where: replace(table, people=people)})


def shared(game, done=(), **changes):
    """Ann's laptop, on which Bob is a guest."""
    own = game.view(done=done, **changes).play
    question = replace(own.question, id=70, answered="Bob" in done)
    people = tuple(replace(p, you=p.name == "Bob") for p in own.people)
    guest = replace(own, question=question, people=people)
    return View(play=own, seats=(SeatView("Ann", own), SeatView("Bob", guest)))


def shared_with_the_focus_player():
    own = Script("orangino").deal(BLUE).answer(2, 2, 3, 4).view().play
    guest = replace(own, question=None)
    return View(play=own, seats=(SeatView("Ann", own), SeatView("Bob", guest)))


def lobby_menus():
    invitation = InvitationView("http://192.168.100.200:8080", SYSTEMS, (NO_NETWORK,), 2, 1)
    yield "an invitation", replace(lobby(), invitation=invitation)
    yield "an invitation on its way", replace(lobby(), invitation=InvitationView())
    yield "inviting", replace(lobby(), invitation=invitation), "escape"
    alone = lobby(names=FOUR[:1], lonely=True)
    yield "inviting alone", replace(alone, invitation=invitation), "escape"
    yield "leaving a download", replace(lobby(), invitation=invitation), "escape", "q"
    table = OtherTable("1", "kitchen", ("Eve", "Finn"), True)
    yield "welcome", WELCOME
    yield "starting", View()
    yield "lonely", replace(lobby(names=FOUR[:1], lonely=True), addresses=())
    yield "reading photos", replace(lobby(table="kitchen"), loading=(12, 40))
    yield "left behind", lobby(names=FOUR[:1], left_behind=table)
    yield "watching", with_people(lobby(), Ann={"you": False})
    yield "a straggler", lobby(ready=FOUR[:3], stragglers=(Person("Dev"),))
    voted = {"votes": 2, "your_vote": True}
    waiting = lobby(ready=FOUR[:3], stragglers=(Person("Dev", **voted),))
    yield "voted to start", with_people(waiting, Dev=voted)
    yield "vote someone off", with_people(lobby(), Dev=voted), "r"
    added = lobby(added={"Ann": 2, "Bob": 12}, own_cards=2, has_photos=True, best=7, left_out=15)
    yield "added cards", added
    yield "the table's cards", replace(added, kept_cards=3), "e"
    photo = Card("own-1", "picture", "", photo=Photo(4, 3, bytes([200, 120, 0]) * 12))
    photos = OwnPhoto(photo, "4821"), OwnPhoto(replace(photo, text="Ann"), "Ann", True)
    with_photos = lobby(own_cards=2, own_photos=photos)
    yield "own photos", with_photos, "e", "l"
    yield "a photo that is left out", with_photos, "e", "l", "right"
    yield "a new caption", with_photos, "e", "l", "enter"
    waiting = lobby(own_cards=12, other_game=OtherGame("orangino", 12))
    yield "the other game's cards", waiting
    yield "how a file was read", replace(waiting, previews=(PREVIEW, replace(PREVIEW, id=2)))
    yield "the table's cards, after a file", replace(waiting, previews=(PREVIEW,)), "escape", "e"
    yield "a new card", lobby(), "c"
    yield "add a file", lobby(), "e", "a"
    traits = lobby("orangino", takes_traits=True)
    yield "the table's traits", traits, "e"
    yield "a new trait", traits, "c", "enter"
    yield "its definition", traits, "c", "Tidy", "enter"
    yield "its colour", traits, "c", "Tidy", "enter", "Folds socks.", "enter"
    yield "banned traits", traits, "e", "b", "enter"
    yield "single traits", traits, "up", "up", "right", *["down"] * 7, "enter", "pagedown"
    yield "two colours", lobby("orangino", requested={"colours": "orange,yellow"})
    for game in ("one-of-us", "orangino"):
        for variant in list(lobby(game).lobby.game.variants)[1:]:
            yield variant, lobby(game, requested={"variant": variant})
    yield "team", lobby(), "p"
    yield "name", lobby(), "n"
    yield "address", lobby(), "a"
    yield "leave", lobby(), "q"
    yield "orangino's rules", traits, "?", *["pagedown"] * 5


def game_menus():
    game, table = Script("one-of-us").deal(QUOTE), OtherTable("1", "", ("Eve", "Finn"), False)
    yield "rules", game.view(), "?"
    yield "a card for the next game", game.view(done=FOUR[1:]), "+", "Hums"
    yield "keeping the game", replace(game.view(), is_by_itself=True, can_keep_the_game=True), "q"
    others = tuple(map(Person, FOUR))
    yield (
        "another table to watch",
        game.view(role="watching", people=others, question=None, can_swap=False, tables=(table,)),
    )
    late = game.view(done=["Ann"], offline=["Dev"], watchers=("TV",), minutes_left=12)
    late = with_people(late, Dev={"votes": 2}, Cleo={"votes": 1, "your_vote": True, "bot": True})
    yield "votes to skip", late
    yield "skip", late, "k"
    yield "your own pick", late, "v"
    yield "no shift", game.view(), "&"
    skipped = game.view(role="skipped", question=Question(9, "next", (Prompts.NEXT_CARD(),), GO_ON))
    yield "skipped", with_people(skipped, Ann={"skipped": True})
    stuck = Trouble("no-majority", PAUSED, ("fork", "end"), tables=(table,))
    idle = {"question": None, "waiting": ()}
    yield "another table", game.view(trouble=stuck, **idle)
    yield "carry on", game.view(trouble=stuck, **idle), "c"
    yield "end the game", game.view(trouble=stuck, **idle), "e"
    yield "ready to carry on", game.view(trouble=replace(stuck, forkers=FOUR[1:3]), **idle)
    one_of_two = Trouble("alone", OUT_OF_REACH, ("fork", "end"), without=("Bob",))
    yield "one of two", game.view(trouble=one_of_two, **idle)
    yield "caught", game.view(trouble=replace(stuck, kind="caught"), **idle)
    yield "a warning", replace(game.view(), notices=(Notice(1, DROPPED, is_warning=True),))
    pair = Script("one-of-us", teams=["Owls", "Owls", "", ""]).deal(SONG)
    yield "pointing", pair.view(), "p"
    yield "every key at once", pair.view(done=["Ann"], pointed=pair.view().play.ask.options[1])
    ended = game.answer(1, 1, 1, 1).ending()
    yield "ready for more", with_people(ended, Bob={"done": True}), "enter"
    behind = replace(ended, lobby=replace(ended.lobby, left_behind=table))
    yield "left behind", behind, "enter"


def guests():
    hosted = {"Bob": {"host": "Ann", "team": "Owls", "done": True}}
    seats = (SeatView("Ann", None), SeatView("Bob", None))
    view = replace(
        with_people(lobby(laptops=2), **hosted, Dev={"host": "Cleo", "bot": True}), seats=seats
    )
    yield "in the lobby", view
    yield "a new guest", lobby(), "g"
    yield "another guest", view, "g", "Eve"
    yield "the menu", view, "h"
    yield "renaming", view, "h", "enter"
    yield "leaving", view, "h", "down", "enter"
    yield "a team", view, "h", "down", "down", "enter"
    yield "more", view, "m"
    family = with_people(lobby(laptops=1), **{name: {"host": "Ann"} for name in FOUR[1:]})
    everyone = tuple(SeatView(name, None) for name in FOUR)
    yield "one laptop", replace(family, seats=everyone, is_by_itself=True)
    short = Script("one-of-us", cards=1).deal(QUOTE).answer(1, 2, 3, 4)
    yield "playing on", shared(short)
    yield "persuading", shared_with_the_focus_player()
    for game, card in (("one-of-us", PICTURE), ("orangino", TRAIT)):
        script = Script(game).deal(card)
        yield f"a turn in {game}", shared(script)
        yield f"pass the keyboard in {game}", shared(script), "1"
    yield "too soon", shared(script), "1", "1"
    yield "the menu in a game", shared(script, done=FOUR[:2]), "h"
    yield "a second turn", shared(script, done=FOUR[:2]), "h", "enter"


GROUPS = {
    "lobby": lobbies,
    "one-of-us": one_of_us,
    "orangino": orangino,
    "lobby-menus": lobby_menus,
    "game-menus": game_menus,
    "guests": guests,
}
