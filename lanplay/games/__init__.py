"""The games, by name."""

from lanplay.games import one_of_us, orangino
from lanplay.games.base import Dial, Game, Settings, names_in, word

GAMES: dict[str, Game] = {game.name: game for game in (one_of_us.GAME, orangino.GAME)}
# Ways to leave cards out, each with its values. The first leaves none out, and is never written
# into the settings, so that each game has one genesis.
CHOICES = {"kinds": ("all", "pictures", "texts"), "family": ("off", "on"), "ban": ("",)}


def game_of(settings: Settings) -> Game:
    return GAMES[word(settings, "game", tuple(GAMES))]


def settle(requested: Settings) -> Settings:
    game = game_of(requested)
    choices = {name: _choice(name, requested) for name in game.choices}
    made = {name: value for name, value in choices.items() if value != CHOICES[name][0]}
    return {"game": game.name, **game.settle(requested), **made}


def _choice(name: str, requested: Settings) -> str:
    if name != "ban":
        return word(requested, name, CHOICES[name])
    return names_in(requested, name)


def every_dial() -> dict[str, Dial]:
    """Each setting that any variant of any game can turn, by name."""
    return {
        dial.name: dial
        for game in GAMES.values()
        for variant in game.variants
        for dial in game.dials(game.settle({"variant": variant}))
    }
