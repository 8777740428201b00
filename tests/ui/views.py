"""Views that the real rules make from chosen cards and picks, so no draw can change them."""

from dataclasses import replace

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card
from lanplay.games import GAMES
from lanplay.games.base import Answered, Ask, Dealt, Player, Table, results_in
from lanplay.i18n.facts import Fact
from lanplay.session.view import GO_ON, Ending, LobbyView, Person, PlayView, Prompts, Question, View

FOUR = ("Ann", "Bob", "Cleo", "Dev")
CROWD = (
    "Maximiliana Wolkenstein-Rodenegg",
    "山田太郎左衛門三郎四郎五郎六郎七郎八郎九郎十郎山田太郎左衛門三郎",
    "🎉 Zoë 👩‍👩‍👧 🇸🇪 ❤️ 👍🏽",
    "Александра Константинопольская",
    "김수한무거북이와두루미",
    "Αλέξανδρος Παπαδόπουλος",
    "Nguyễn Thị Phương Thảo",
    "Maximiliana Wolkenstein-Rodenegg (2)",
    *(f"{letter}. Featherstonehaugh-Cholmondely" for letter in "IJKLMNOP"),
)
_A_PICTURE = next(card for card in builtin_deck("one-of-us").cards if card.kind == "picture")
PICTURE = replace(_A_PICTURE, text="A picture", detail="What it shows, in words.")
QUOTE = Card("q", "text", "I know a shortcut.", "quote")
SONG = Card("s", "text", "Dancing Queen", "song")
LONG = Card("l", "text", ("Would carry all the bags from the car in one trip. " * 6)[:300])
TRAIT = Card("t", "trait", "Patient", "Can wait without getting cross.", "orange")
BLUE = Card("b", "trait", "Curious", "Wants to know how everything works.", "blue")
LONG_TRAIT = Card("lt", "trait", "Thorough", LONG.text, "grey")


def lobby(game="one-of-us", names=FOUR, ready=(), requested=None, **changes) -> View:
    rules = GAMES[game]
    settings = {"game": game, **rules.settle(requested or {})}
    people = tuple(Person(name, you=name == names[0], done=name in ready) for name in names)
    advice = rules.advise(settings, [Player(name) for name in names], 100)
    words = ("bagel", "lamp", "fork", "raft", "echo", "fruit", "boat", "leaf", "magic", "otter")
    deck = builtin_deck(rules.deck)
    seen = LobbyView("", people, (), rules, settings, deck, 100, 0, advice, words, (), None, False)
    seen = replace(seen, laptops=len(names))
    return View(
        replace(seen, **changes), addresses=("192.168.1.7:24816",), is_by_itself=len(names) == 1
    )


class Script:
    """A game, as its first player sees it."""

    def __init__(self, game, names=FOUR, teams=(), **requested):
        self.game, self.names = GAMES[game], names
        self.settings = {"game": game, **self.game.settle(requested)}
        players = tuple(map(Player, names, teams or [""] * len(names)))
        self.table = Table(players, frozenset(names), 100)
        self.state = self.game.start(self.settings, self.table)
        self._serial = self._page = 0

    def deal(self, card, focus=None):
        self._page = len(self.state.log)
        return self._after(Dealt(card, focus or self.names[0], False))

    def answer(self, *numbers):
        """In seat order, for those who are asked. 0 withholds, and 12 is a 1 and a 2."""
        step = self.state.step(self.table)
        asked = [name for name in self.names if name in step.asked]
        picks = {
            name: tuple(step.options[int(digit) - 1] for digit in str(number)) if number else None
            for name, number in zip(asked, numbers, strict=True)
        }
        return self._after(Answered(picks))

    def _after(self, event):
        self.state, self._serial = self.state.after(event, self.table), self._serial + 1
        return self

    def view(self, done=(), offline=(), **changes) -> View:
        step, you = self.state.step(self.table), self.names[0]
        if not isinstance(step, Ask):
            step = Ask("next", (Prompts.NEXT_CARD(),), self.table.present, ())
        question = Question(self._serial, step.kind, step.questions, step.options or GO_ON)
        own = question.options[:1] * len(step.questions) if you in done else None
        question = replace(question, answered=you in done, changeable=True, own=own)
        page = self.state.log[self._page :]
        people = (
            Person(p.name, p.name == you, False, p.team, p.name in done, p.name in offline)
            for p in self.table.seated
        )
        standing = self.state.standing(self.table)
        play = PlayView(
            id=b"game",
            game=self.game,
            settings=self.settings,
            standing=standing,
            people=tuple(people),
            watchers=(),
            log=tuple(self.state.log),
            result=next(iter(results_in(page)), None),
            notes=tuple(entry for entry in page if isinstance(entry, Fact)),
            role="playing",
            ask=None if step.kind == "next" else step,
            question=question if you in step.asked else None,
            admit=None,
            waiting=tuple(name for name in self.names if name in step.asked - set(done)),
            can_swap=you in step.swappers,
            early=None,
            trouble=None,
            minutes_left=None,
            votes_needed=len(self.names) // 2 + 1,
            teammate=standing.teammates.get(you),
        )
        return View(play=replace(play, **changes))

    def ending(self, **changes) -> View:
        play = self.view(question=None, waiting=(), ask=None).play
        fingerprint = "3f2a 91c4 07be 55d0 c1e8 6a73 0b9f d246"
        path = "/home/ann/.local/share/lanplay/transcripts/2026-01-01-2030-3f2a91c407be.lanplay"
        ending = Ending(play, True, "fair", fingerprint, {}, False, path)
        return replace(lobby(self.game.name, self.names), ending=replace(ending, **changes))
