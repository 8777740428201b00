"""Who plays one seed's game: the laptops, their guests, bots and cards, and which are modified.

Everything is settled by chance before any laptop starts. The "table:" counts record which kinds
of table came up, so that a long run shows what it has covered.
"""

from dataclasses import dataclass, field, replace

from lanplay.decks.cards import Card, Deck
from lanplay.games import game_of
from lanplay.games.base import Settings
from lanplay.session.config import LaunchConfig
from tools.simulator.cheats import TRICKS, Crook
from tools.simulator.machine import Node
from tools.simulator.people import Players
from tools.simulator.privacy import private_text
from tools.simulator.schemes import DROP_OWN, FORESEE, PEEK, SCHEMES, STEP_OUT, Plot, Schemer
from tools.simulator.world import World

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lou", "Max")
LATECOMER = "Zoe"
STRANGER = "Sam"
_WITH_FOCUS = ("coins", "reasons", "no-markers")
_TABLES = ("all honest", "one cheat", "colluding cheats")
_ORANGINO: dict[str, int | str] = {"game": "orangino", "turns": 1}
_MOST_COLOURS = 7


@dataclass(frozen=True)
class Variant:
    """Some settings, and the tables that play them."""

    requested: Settings
    sizes: tuple[int, ...]
    # As far as a modified laptop may fill the table with seats of its own.
    most_seats: int = _MOST_COLOURS


VARIANTS = {
    "classic": Variant({"cards": 2, "target": 1}, (3, 3, 4, 5)),
    "harder": Variant({"cards": 2, "target": 2}, (3, 3, 4)),
    "we-are-one": Variant({"variant": "we-are-one", "cards": 3}, (3, 4)),
    "teams": Variant({"cards": 2, "target": 1}, (4, 5)),
    "coins": Variant(_ORANGINO | {"variant": "coins"}, (2, 3, 3, 4), most_seats=5),
    "reasons": Variant(_ORANGINO | {"variant": "reasons"}, (2, 3, 3), most_seats=5),
    "no-markers": Variant(_ORANGINO | {"variant": "no-markers"}, (2, 3, 3), most_seats=5),
    "duo": Variant({"game": "orangino", "variant": "duo", "cards": 2}, (2,), most_seats=2),
}
# Small decks keep a game quick, and can run out.
TEXTS = Deck("texts", tuple(Card(f"own-{n}", "text", f"Text {n}") for n in range(9)))
TRAITS = Deck(
    "traits",
    tuple(
        Card(f"own-{n}", "trait", f"Trait {n}", "It is.", ("orange", "red")[n % 2])
        for n in range(9)
    ),
)


@dataclass
class Scenario:
    """The cast of one game. Laptops that run only a bot are among the honest."""

    world: World
    honest: dict[Node, Players] = field(default_factory=dict)
    crooks: dict[Node, Crook] = field(default_factory=dict)
    # How many bots each laptop adds in the lobby, and who there join a team.
    bots: dict[Node, int] = field(default_factory=dict)
    pair: tuple[str, ...] = ()
    # A made-up edition of the built-in deck, which these laptops say that they ship.
    forgers: list[Node] = field(default_factory=list)
    forgery: Deck | None = None


def cast(world: World, variant_name: str) -> Scenario:
    variant = VARIANTS[variant_name]
    scenario = Scenario(world)
    world.is_calm = world.happens(0.25)
    _seat_everyone(scenario, world.chance.choice(variant.sizes))
    people = [node for node in world.nodes if not node.config.bot]
    crooks = _choose_crooks(world, people)
    if crooks and world.happens(0.3):
        free_seats = variant.most_seats - _seats(scenario)
        for _ in range(world.chance.randint(0, free_seats)):
            _add_companion(scenario, crooks[0])
    scenario.crooks = _recruit(crooks, people, has_focus=variant_name in _WITH_FOCUS)
    if variant_name == "teams":
        names = [name for node in people for name in (node.name, *node.config.guests)]
        scenario.pair = tuple(names[:2])
    _choose_the_cards(scenario, variant.requested)
    _count(scenario, variant_name)
    _add_outsiders(world)
    bots_secret = world.chance.randbytes(32)
    for node in world.nodes:
        players = Players(node, fidget=0.15, bots_secret=bots_secret)
        if node not in scenario.crooks and node not in scenario.forgers:
            scenario.honest[node] = players
    return scenario


def _choose_crooks(world: World, people: list[Node]) -> list[Node]:
    """At least one laptop with people stays honest."""
    how_many = int(world.happens(0.4))
    if len(people) > 1 and world.happens(0.25):
        how_many = world.chance.randrange(1, len(people))
    return world.chance.sample(people, min(how_many, len(people) - 1))


def _add_outsiders(world: World) -> None:
    if world.happens(0.2):
        if world.happens(0.2):
            world.add(LaunchConfig(LATECOMER, guests=("Yan",)))
        else:
            world.add(LaunchConfig(LATECOMER, watching=world.happens(0.3)))
    if world.happens(0.15):
        stranger = world.add(LaunchConfig(STRANGER, watching=True))
        # Nobody hears of it, so nobody lists it or admits it. It only asks for their cards.
        stranger.tamper = lambda key, frame: None


def _seat_everyone(scenario: Scenario, size: int) -> None:
    world = scenario.world
    shares_laptops = world.happens(0.4)
    has_bot_laptops = world.happens(0.15)
    world.add(LaunchConfig(NAMES[0]))
    for name in NAMES[1:size]:
        if shares_laptops and world.happens(0.4):
            owners = [node for node in world.nodes if not node.config.bot]
            _add_companion(scenario, world.chance.choice(owners))
        else:
            world.add(LaunchConfig(name, bot=has_bot_laptops and world.happens(0.5)))


def _add_companion(scenario: Scenario, node: Node) -> None:
    if scenario.world.happens(0.3):
        scenario.bots[node] = scenario.bots.get(node, 0) + 1
    else:
        guest = NAMES[_seats(scenario)]
        node.config = replace(node.config, guests=(*node.config.guests, guest))


def _seats_at(scenario: Scenario, node: Node) -> int:
    return 1 + len(node.config.guests) + scenario.bots.get(node, 0)


def _seats(scenario: Scenario) -> int:
    return sum(_seats_at(scenario, node) for node in scenario.world.nodes)


def _choose_the_cards(scenario: Scenario, requested: Settings) -> None:
    world = scenario.world
    size = _seats(scenario)
    is_orangino = "game" in requested
    deck = TRAITS if is_orangino else TEXTS
    forges = world.happens(0.05)
    adds_cards = world.happens(0.3)
    brings_a_deck = not forges and world.happens(0.6)
    for node in world.nodes:
        node.config = replace(node.config, players=size, requested=requested)
        if adds_cards:
            added = _private_cards(deck, node.name, world.chance.randint(0, 3))
            node.config = replace(node.config, added=added)
        if brings_a_deck:
            node.config = replace(node.config, deck=_private_deck(deck, node.name))
    if forges:
        televisions = [f"TV {n}" for n in range(size + 1)]
        spectators = [world.add(LaunchConfig(name, watching=True)) for name in televisions]
        scenario.forgery = replace(deck, name=game_of(requested).deck)
        scenario.forgers = [*spectators, *scenario.crooks]


def _private_cards(deck: Deck, owner: str, count: int) -> tuple[Card, ...]:
    return tuple(replace(deck.cards[n], text=private_text(owner, n)) for n in range(count))


def _private_deck(deck: Deck, owner: str) -> Deck:
    cards = tuple(replace(card, text=private_text(owner, card.text)) for card in deck.cards)
    return replace(deck, cards=cards)


def _count(scenario: Scenario, variant: str) -> None:
    world = scenario.world
    crooks = scenario.crooks
    counts = world.counts
    playing = [node for node in world.nodes if not node.config.watching]
    voting = [node for node in playing if not node.config.bot]
    crooked_seats = sum(_seats_at(scenario, node) for node in crooks)
    size = sum(_seats_at(scenario, node) for node in playing)
    counts[f"variant: {variant}"] += 1
    counts["table: " + _TABLES[min(len(crooks), 2)]] += 1
    counts["table: with bots"] += bool(scenario.bots) or voting != playing
    counts["table: with guests"] += any(node.config.guests for node in playing)
    counts["table: with added cards"] += any(node.config.added for node in playing)
    counts["table: with a player's own deck"] += any(node.config.deck for node in playing)
    counts["table: one laptop has a vote"] += len(voting) == 1
    counts["table: two laptops have a vote"] += len(voting) == 2
    counts["table: cheats hold most seats"] += 2 * crooked_seats > size
    counts["table: cheats hold most laptops"] += 2 * len(crooks) > len(voting)
    counts["table: all honest, and no fault"] += world.is_calm and not (crooks or scenario.forgers)


def _recruit(nodes: list[Node], people: list[Node], has_focus: bool) -> dict[Node, Crook]:
    """Modifies these laptops, and gives them one plot to share."""
    world = people[0].world
    honest = [node for node in people if node not in nodes]
    plot = Plot(honest, objects=world.happens(0.3))
    crooks = {}
    for node in nodes:
        tricks = _choose_tricks(node, nodes, has_focus)
        crook = Crook(tricks, world.chance.randint(1, 3), world.chance, world.counts)
        crook.accomplices = nodes
        Schemer(node, crook, plot)
        crooks[node] = crook
    return crooks


def _choose_tricks(node: Node, gang: list[Node], has_focus: bool) -> list[str]:
    world = node.world
    chance = world.chance
    # Several tricks at once would all be spent on the first draw.
    tricks = chance.choice((chance.sample(TRICKS, 3), chance.sample(SCHEMES, 2)))
    is_ringleader = node is gang[0]
    chance_of_a_rewind = 0.7 if len(gang) > 1 else 0.15
    if is_ringleader and world.happens(chance_of_a_rewind):
        return [chance.choice((PEEK, PEEK, FORESEE))]
    if has_focus and world.happens(0.2):
        return [STEP_OUT]
    if node.config.guests and world.happens(0.3):
        return [DROP_OWN]
    return tricks
