"""One seed's game: who plays what, what goes wrong, and the demand that it ends all the same."""

from dataclasses import replace
from functools import partial

from lanplay.record.audit import audit
from lanplay.record.caveats import CaveatKind
from lanplay.record.pool import chosen_cards
from lanplay_protocol.genesis import as_pool
from lanplay_protocol.plan import Offer
from lanplay_protocol.script import DRAW
from lanplay_protocol.stance import Vote
from tools.simulator.cast import STRANGER, VARIANTS, Scenario, cast
from tools.simulator.machine import Node
from tools.simulator.observer import Observer
from tools.simulator.privacy import Privacy
from tools.simulator.promises import require
from tools.simulator.schemes import claims, holds_edition
from tools.simulator.world import REDIAL_S, Weather, World

CALM_AFTER_S = 6.0
ENDS_WITHIN_S = 240.0
_COMPANION_LEFT = "play: a guest or a bot left"


def play(seed: int) -> Scenario:
    """Raises BrokenPromise."""
    world = World(seed, tick_s=1.0)
    scenario = cast(world, list(VARIANTS)[seed % len(VARIANTS)])
    chance, honest = world.chance, scenario.honest
    starters = [node for node in world.nodes if node.config.players]
    observer = Observer(world, honest)
    privacy = Privacy(world, honest.keys())
    strangers = [node for node in world.nodes if node.name == STRANGER]
    for node in dict.fromkeys((*strangers, *scenario.forgers, *starters)):
        # A spectator must be seen before the players are ready, or its say wouldn't be tested.
        delay_s = chance.random() / 20 + (2 * REDIAL_S if node in starters else 0)
        world.after(delay_s, partial(_enter_lobby, scenario, node))
    started = world.run(30, lambda: all(_height(node) for node in starters))
    require(started, "P6: the game never started")

    calm_s = world.now_s + CALM_AFTER_S
    for person in honest.values():
        person.calm_from_s = calm_s
    for node in world.nodes:
        if node in starters:
            # After a restart, nobody starts a second game.
            node.config = replace(node.config, players=None, guests=())
        else:
            world.after(chance.random() / 2, node.start)
    if world.happens(0.15):
        world.after(chance.random(), partial(_change_company, chance.choice(starters)))
    leavers = [] if world.is_calm else _brew_trouble(scenario, starters)
    world.after(CALM_AFTER_S, partial(_calm, scenario))

    def is_done(node: Node) -> bool:
        seats = node.seats.values()
        return bool(node.transcripts) and not any(
            s.active or s.lobby.gathering.knocks for s in seats
        )

    stayers = [n for n in starters if n in honest and n not in leavers and not n.config.bot]
    ended = world.run(ENDS_WITHIN_S, lambda: all(map(is_done, stayers)))
    require(ended, "P6: the game didn't end after the faults had stopped")
    if not stayers:
        world.run(CALM_AFTER_S)
    # Any of these may leave too few players for the rules.
    chose_to_part = any(players.went_on_alone for players in honest.values())
    someone_left = bool(leavers) or world.counts[_COMPANION_LEFT] > 0
    if not (scenario.crooks or someone_left or chose_to_part):
        finished = any(not honest[node].gave_up for node in stayers)
        require(finished, "P6: an honest table had to give up")
    privacy.conclude()
    # Bots and spectators may still be seated, and their transcripts count too.
    for node in honest:
        if node.laptop:
            node.laptop.close()
    observer.conclude()
    _check_the_cards(scenario)
    return scenario


def _enter_lobby(scenario: Scenario, node: Node) -> None:
    node.start()
    for _ in range(scenario.bots.get(node, 0)):
        node.do("bot")
    for name in scenario.pair:
        # A laptop that holds the whole table has started already.
        if name in (node.name, *node.config.guests) and node.view.lobby:
            node.do("team", "Pair", seat=name)
    owner, counts = node.owner, scenario.world.counts
    if owner and node in scenario.forgers and scenario.forgery:
        counts["cheat: hold a made-up edition"] += 1
        for seat in node.seats.values():
            holds_edition(seat, scenario.forgery)
        if node.config.watching:
            claims(owner, changes=(("deck", 9, node.key.hex()),), offer=Offer(deck=9))
    elif owner and node in scenario.crooks and len(scenario.crooks) > 1:
        counts["cheat: lie about the cards seen"] += 1
        claims(owner, seen=as_pool(range(2)))


def _change_company(node: Node) -> None:
    """During the game, a guest or a bot comes, or one goes."""
    if node.laptop is None or node.config.bot:
        return
    world, companions = node.world, node.laptop.companions
    # Either can cause a caveat: a pick that goes with its owner, or a seat that comes too late.
    world.is_calm = False
    if companions and world.happens(0.4):
        world.counts[_COMPANION_LEFT] += 1
        node.do("remove", world.chance.choice(companions).shown_name)
    else:
        world.counts["play: a guest or a bot was added"] += 1
        if world.happens(0.7):
            node.do("guest", "Una")
        else:
            node.do("bot")


def _check_the_cards(scenario: Scenario) -> None:
    """The audit must tell of a made-up deck and a narrowed pool. Spectators can bring neither."""
    forging_player = any(not node.config.watching for node in scenario.forgers)
    for node in scenario.honest:
        for report in map(audit, node.transcripts.values()):
            genesis, facts = report.line[0].genesis, report.summary()
            dealer = report.dealer
            forged = dealer.deck is not None and dealer.deck == scenario.forgery
            require(forging_player or not forged, "P9: spectators chose the deck")
            told = any(caveat.kind is CaveatKind.DECK for caveat in report.caveats)
            require(told == forged, "P9: a made-up edition has no caveat")
            if dealer.deck is not None:
                allowed = chosen_cards(dealer.game, dealer.settings, dealer.deck)
                left_out = len(allowed) + genesis.mix.added - genesis.pool.bit_count()
                require(facts["left_out"] == left_out, "P9: the pool was narrowed in silence")
                scenario.world.counts["edge: the pool was narrowed"] += left_out > 0


def _height(node: Node) -> int:
    """Of its slowest seat."""
    heights = (seat.active.match.head.height if seat.active else 0 for seat in node.seats.values())
    return min(heights, default=0)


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
    if fault == "split" and others:
        side = [node, *chance.sample(others, chance.randrange(len(others)))]
        world.cut(side, [other for other in others if other not in side])
    elif fault == "broken pair" and others:
        world.cut([node], [chance.choice(others)])
    elif fault in ("kill", "kill all"):
        for victim in [node] if fault == "kill" else [n for n in world.nodes if n.owner]:
            victim.stop()
            world.after(chance.random() * 4, victim.start)
    elif fault == "idle" and node in scenario.honest and node.laptop:
        people = [seat.key for seat in node.laptop.people]
        scenario.honest[node].idle = set(chance.sample(people, chance.randint(1, len(people))))
    elif fault == "full disk":
        for disk in node.folder.disks.values():
            disk.full = True
    elif fault == "lost lock":
        _silence_at_its_lock(world, node, others)
    elif fault == "leave" and node.owner:
        node.restarts = False
        node.do("leave")


def _silence_at_its_lock(world: World, node: Node, others: list[Node]) -> None:
    """It hears the other locks and reveals, but the table goes back to the commit without it."""
    # The calm must come later, or nothing would heal this.
    until_s = world.now_s + CALM_AFTER_S / 2

    def strike(sender: Node, receiver: Node, frame: bytes) -> None:
        nonlocal until_s
        active = node.owner and node.owner.active
        if sender is not node or not active or world.now_s >= until_s:
            return
        head = active.match.head
        current = head.play.round
        if current and current.task.what != DRAW and active.match._signer.has_locked(head):
            world.cut([node], others, one_way=True)
            until_s = 0.0

    world.taps.append(strike)


def _gang_up(scenario: Scenario) -> None:
    """The cheats vote an honest player out, or step out themselves, to get a regroup to lie in."""
    chance = scenario.world.chance
    victim = chance.choice(list(scenario.honest))
    for node in scenario.crooks:
        active = node.owner and node.owner.active
        if active and node.key in active.match.head.roster.keys:
            colluding = 2 * len(scenario.crooks) > len(active.match.head.roster.voters)
            with node.step():
                if colluding:
                    active.vote(victim.key, Vote.SKIP)
                else:
                    active.match.take_stance(away=True)


def _calm(scenario: Scenario) -> None:
    world = scenario.world
    world.weather = Weather()
    world.heal()
    for node in world.nodes:
        for disk in node.folder.disks.values():
            disk.full = False
    for person in scenario.honest.values():
        person.idle.clear()
