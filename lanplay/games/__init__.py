"""The rules of each game, and `GAMES`, the one list of them.

`base` is the interface behind which every game stands, and each game has a folder or a module of
its own. Rules are pure: they know no key, hash, clock or socket, and they tell what happened as
facts, never as sentences. They import only cards, facts and `lanplay.text`.

Everything from `record` upwards may import this module, `base` and `log`. Nothing outside imports
a particular game: it is found in `GAMES`, by the name in the settings. Old transcripts are audited
with today's rules, so a change to what a rule does also changes games that were already played.
docs/adding-a-game.md has the steps for a new game.
"""

from lanplay.games import one_of_us, orangino
from lanplay.games.base import Dial, Game, Settings, names_in, word

# The first is the default.
GAMES: dict[str, Game] = {
    one_of_us.GAME.name: one_of_us.GAME,
    orangino.GAME.name: orangino.GAME,
}
# Ways to leave cards out, each with its values. The first leaves none out, and is never written
# into the settings, so that each game has one genesis.
CHOICES = {"kinds": ("all", "pictures", "texts"), "family": ("off", "on"), "ban": ("",)}


def game_of(settings: Settings) -> Game:
    return GAMES[word(settings, "game", tuple(GAMES))]


def settle(requested: Settings) -> Settings:
    """Complete, valid settings: the game's name, its own settings, and which cards are left out."""
    game = game_of(requested)
    settings = {"game": game.name, **game.settle(requested)}
    for name in game.choices:
        value = _choice(name, requested)
        if value != leaving_none_out(name):
            settings[name] = value
    return settings


def leaving_none_out(name: str) -> str:
    """The value with which that one of the `CHOICES` keeps every card."""
    return CHOICES[name][0]


def _choice(name: str, requested: Settings) -> str:
    if name == "ban":
        return names_in(requested, name)
    return word(requested, name, CHOICES[name])


def every_dial() -> dict[str, Dial]:
    """Each setting that any variant of any game can turn, by name."""
    dials = {}
    for game in GAMES.values():
        for variant in game.variants:
            defaults = game.settle({"variant": variant})
            for dial in game.dials(defaults):
                dials[dial.name] = dial
    return dials
