"""One seed's game: who plays what, what goes wrong, and the demand that it ends all the same."""

from dataclasses import dataclass, replace
from functools import partial

from lanplay.cards import Card, Deck
from lanplay.games.base import Settings
from lanplay.session.view import Options
from lanplay_protocol.script import DRAW
from lanplay_protocol.stance import Vote
from tools.simulator.cheats import TRICKS, Crook
from tools.simulator.observer import Observer, require
from tools.simulator.people import Person
from tools.simulator.world import Node, Weather, World

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
CALM_AFTER_S = 6.0
ENDS_WITHIN_S = 240.0
_ORANGINO: dict[str, int | str] = {"game": "orangino", "turns": 1}
# The settings, and the numbers of laptops that play them.
VARIANTS: dict[str, tuple[Settings, tuple[int, ...]]] = {
    "classic": ({"cards": 2, "target": 1}, (3, 3, 4, 5)),
    "harder": ({"cards": 2, "target": 2}, (3, 3, 4)),
    "we-are-one": ({"variant": "we-are-one", "cards": 3}, (3, 4)),
    "teams": ({"cards": 2, "target": 1}, (4, 5)),
    "coins": (_ORANGINO | {"variant": "coins"}, (2, 3, 3, 4)),
    "reasons": (_ORANGINO | {"variant": "reasons"}, (2, 3, 3)),
    "no-markers": (_ORANGINO | {"variant": "no-markers"}, (2, 3, 3)),
    "duo": ({"game": "orangino", "variant": "duo", "cards": 2}, (2,)),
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
    world: World
    honest: dict[Node, Person]
    crooks: dict[Node, Crook]


def play(seed: int) -> Scenario:
    """Raises BrokenPromise."""
    world = World(seed, tick_s=1.0)
    scenario = _cast(world, list(VARIANTS)[seed % len(VARIANTS)])
    chance, honest = world.chance, scenario.honest
    starters = [node for node in world.nodes if node.options.players]
    observer = Observer(world, honest)
    for node in starters:
        world.after(chance.random() / 20, node.start)
    started = world.run(30, lambda: all(_height(node) for node in starters))
    require(started, "P6: the game never started")

    calm_s = world.now_s + CALM_AFTER_S
    for person in honest.values():
        person.calm_from_s = calm_s
    for node in world.nodes:
        node.options = _replace_players(node)
        if node not in starters:
            world.after(chance.random() / 2, node.start)
    leavers = _brew_trouble(scenario, starters)
    world.after(CALM_AFTER_S, partial(_calm, scenario))

    def is_done(node: Node) -> bool:
        return bool(node.transcripts) and not (node.laptop and node.laptop.sitting)

    stayers = [node for node in starters if node in honest and node not in leavers]
    ended = world.run(ENDS_WITHIN_S, lambda: all(map(is_done, stayers)))
    require(ended, "P6: the game didn't end after the faults had stopped")
    if not scenario.crooks and not leavers:
        finished = any(not honest[node].gave_up for node in stayers)
        require(finished, "P6: an honest table had to give up")
    observer.conclude()
    return scenario


def _replace_players(node: Node) -> Options:
    """After a restart, nobody starts a second game."""
    return replace(node.options, players=None)


def _height(node: Node) -> int:
    sitting = node.laptop and node.laptop.sitting
    return sitting.match.head.height if sitting else 0


def _cast(world: World, variant: str) -> Scenario:
    chance = world.chance
    wishes, sizes = VARIANTS[variant]
    size = chance.choice(sizes)
    deck = TRAITS if "game" in wishes else TEXTS
    world.counts[f"variant: {variant}"] += 1
    for at, name in enumerate(NAMES[:size]):
        team = "Pair" if variant == "teams" and at < 2 else ""
        world.add(Options(name, team, players=size, wishes=wishes, deck=deck))
    dishonest = chance.randrange(1, size) if world.happens(0.15) else int(world.happens(0.35))
    scenario = Scenario(world, {}, {})
    for node in chance.sample(world.nodes, dishonest):
        crook = Crook(chance.sample(TRICKS, 3), chance.randint(1, 3), chance, world.counts)
        scenario.crooks[node], node.tamper = crook, crook.tamper
        node.before_flush = partial(_corrupt, node, crook)
    for crook in scenario.crooks.values():
        crook.accomplices = {node.key for node in scenario.crooks}
    world.counts[
        "table: " + ("all honest", "one cheat", "colluding cheats")[min(dishonest, 2)]
    ] += 1
    world.counts["table: all but one cheat"] += dishonest == size - 1
    if world.happens(0.2):
        world.add(Options(NAMES[-1], watching=world.happens(0.3)))
    for node in world.nodes:
        person = Person(node, fidget=0.15)
        if node not in scenario.crooks:
            scenario.honest[node] = person
    return scenario


def _corrupt(node: Node, crook: Crook) -> None:
    if node.laptop and node.laptop.sitting:
        crook.corrupt(node.laptop.sitting.match)


def _brew_trouble(scenario: Scenario, starters: list[Node]) -> list[Node]:
    world, chance = scenario.world, scenario.world.chance
    world.weather = Weather(
        delay_s=chance.choice((0.002, 0.02, 0.1)),
        drop=chance.choice((0, 0, 0.02, 0.1)),
        duplicate=chance.choice((0, 0.05)),
        crash=chance.choice((0, 0.01, 0.05)),
        reorders=world.happens(0.7),
    )
    leavers = []
    for fault in chance.sample(list(_FAULTS), chance.randint(0, 2)):
        node = chance.choice(starters)
        if fault == "leave":
            leavers.append(node)
        world.after(chance.random() ** 2 * 1.5, partial(_strike, scenario, fault, node))
    if scenario.crooks and world.happens(0.6):
        world.after(chance.random(), partial(_gang_up, scenario))
    return leavers


_FAULTS = ("split", "broken pair", "kill", "kill all", "idle", "full disk", "leave", "lost lock")


def _strike(scenario: Scenario, fault: str, node: Node) -> None:
    world, chance = scenario.world, scenario.world.chance
    world.counts[f"fault: {fault}"] += 1
    others = [other for other in world.nodes if other is not node]
    if fault == "split":
        side = [node, *chance.sample(others, chance.randrange(len(others)))]
        world.cut(side, [other for other in others if other not in side])
    elif fault == "broken pair":
        world.cut([node], [chance.choice(others)])
    elif fault in ("kill", "kill all"):
        for victim in [node] if fault == "kill" else [n for n in world.nodes if n.laptop]:
            victim.stop()
            world.after(chance.random() * 4, victim.start)
    elif fault == "idle" and node in scenario.honest:
        scenario.honest[node].idle = True
    elif fault == "full disk":
        node.disk.full = True
    elif fault == "lost lock":
        _silence_at_its_lock(world, node, others)
    elif fault == "leave" and node.laptop:
        node.restarts = False
        node.do("leave")


def _silence_at_its_lock(world: World, node: Node, others: list[Node]) -> None:
    """It hears the other locks and reveals, but the table goes back to the commit without it."""
    # The calm must come later, or nothing would heal this.
    until_s = world.now_s + CALM_AFTER_S / 2

    def strike(sender: Node, receiver: Node, frame: bytes) -> None:
        nonlocal until_s
        sitting = node.laptop and node.laptop.sitting
        if sender is not node or not sitting or world.now_s >= until_s:
            return
        head = sitting.match.head
        current = head.play.round
        if current and current.task.what != DRAW and sitting.match.signer.has_locked(head):
            world.cut([node], others, one_way=True)
            until_s = 0.0

    world.taps.append(strike)


def _gang_up(scenario: Scenario) -> None:
    """The cheats vote an honest player out, or step out themselves, to get a regroup to lie in."""
    chance = scenario.world.chance
    victim = chance.choice(list(scenario.honest))
    for node in scenario.crooks:
        sitting = node.laptop and node.laptop.sitting
        if sitting and node.key in sitting.match.head.roster.keys:
            colluding = 2 * len(scenario.crooks) > len(sitting.match.head.roster.keys)
            with node.step():
                if colluding:
                    sitting.vote(victim.key, Vote.SKIP)
                else:
                    sitting.match.take_stance(away=True)


def _calm(scenario: Scenario) -> None:
    world = scenario.world
    world.weather = Weather()
    world.heal()
    for node in world.nodes:
        node.disk.full = False
    for person in scenario.honest.values():
        person.idle = False
