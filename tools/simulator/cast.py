"""Who plays one seed's game: the laptops, their guests, bots and cards, and which are modified."""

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


def cast(world: World, name: str) -> Scenario:
    chance, variant, scenario = world.chance, VARIANTS[name], Scenario(world)
    world.is_calm = world.happens(0.25)
    _seat_everyone(scenario, chance.choice(variant.sizes))
    people = [node for node in world.nodes if not node.config.bot]
    dishonest = int(world.happens(0.4))
    if len(people) > 1 and world.happens(0.25):
        dishonest = chance.randrange(1, len(people))
    crooks = chance.sample(people, min(dishonest, len(people) - 1))
    if crooks and world.happens(0.3):
        for _ in range(chance.randint(0, variant.most_seats - _seats(scenario))):
            _add_companion(scenario, crooks[0])
    scenario.crooks = _recruit(crooks, people, name in _WITH_FOCUS)
    if name == "teams":
        names = [each for node in people for each in (node.name, *node.config.guests)]
        scenario.pair = tuple(names[:2])
    _choose_the_cards(scenario, variant.requested)
    _count(scenario, name)
    if world.happens(0.2):
        guests = ("Yan",) if world.happens(0.2) else ()
        world.add(
            LaunchConfig(LATECOMER, watching=not guests and world.happens(0.3), guests=guests)
        )
    if world.happens(0.15):
        # Nobody hears of it, so nobody lists it or admits it. It only asks for their cards.
        world.add(LaunchConfig(STRANGER, watching=True)).tamper = lambda key, frame: None
    bots_secret = chance.randbytes(32)
    for node in world.nodes:
        players = Players(node, fidget=0.15, bots_secret=bots_secret)
        if node not in scenario.crooks and node not in scenario.forgers:
            scenario.honest[node] = players
    return scenario


def _seat_everyone(scenario: Scenario, size: int) -> None:
    world = scenario.world
    shares_laptops, has_bot_laptops = world.happens(0.4), world.happens(0.15)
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


def _seats(scenario: Scenario) -> int:
    people = sum(1 + len(node.config.guests) for node in scenario.world.nodes)
    return people + sum(scenario.bots.values())


def _choose_the_cards(scenario: Scenario, requested: Settings) -> None:
    world, size = scenario.world, _seats(scenario)
    deck = TRAITS if "game" in requested else TEXTS
    forges, adds_cards = world.happens(0.05), world.happens(0.3)
    brings_a_deck = not forges and world.happens(0.6)
    for node in world.nodes:
        added = range(world.chance.randint(0, 3) if adds_cards else 0)
        cards = tuple(replace(deck.cards[n], text=private_text(node.name, n)) for n in added)
        node.config = replace(node.config, players=size, requested=requested, added=cards)
        if brings_a_deck:
            marked = (replace(c, text=private_text(node.name, c.text)) for c in deck.cards)
            node.config = replace(node.config, deck=replace(deck, cards=tuple(marked)))
    if forges:
        televisions = [f"TV {n}" for n in range(size + 1)]
        spectators = [world.add(LaunchConfig(name, watching=True)) for name in televisions]
        scenario.forgery = replace(deck, name=game_of(requested).deck)
        scenario.forgers = [*spectators, *scenario.crooks]


def _count(scenario: Scenario, variant: str) -> None:
    world, crooks = scenario.world, scenario.crooks
    counts = world.counts
    playing = [node for node in world.nodes if not node.config.watching]
    voting = [node for node in playing if not node.config.bot]
    crooked_seats = sum(1 + len(n.config.guests) + scenario.bots.get(n, 0) for n in crooks)
    size = _seats(scenario) - (len(world.nodes) - len(playing))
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
    plot, crooks = Plot([node for node in people if node not in nodes]), {}
    plot.objects = people[0].world.happens(0.3)
    for node in nodes:
        chance = node.world.chance
        # Several tricks at once would all be spent on the first draw.
        tricks = chance.choice((chance.sample(TRICKS, 3), chance.sample(SCHEMES, 2)))
        if node is nodes[0] and node.world.happens(0.7 if nodes[1:] else 0.15):
            tricks = [chance.choice((PEEK, PEEK, FORESEE))]
        elif has_focus and node.world.happens(0.2):
            tricks = [STEP_OUT]
        elif node.config.guests and node.world.happens(0.3):
            tricks = [DROP_OWN]
        crook = crooks[node] = Crook(tricks, chance.randint(1, 3), chance, node.world.counts)
        crook.accomplices = nodes
        Schemer(node, crook, plot)
    return crooks
