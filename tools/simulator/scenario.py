"""One seed's game: who plays what, what goes wrong, and the demand that it ends all the same.

The game starts in fair weather. For `CALM_AFTER_S` after that, frames are lost, laptops crash and
the network splits. Then every fault is mended, and the honest players must reach an ending.
"""

from dataclasses import replace
from functools import partial

from lanplay.record.audit import Report, audit
from lanplay.record.caveats import CaveatKind
from lanplay.record.pool import chosen_cards
from lanplay.session.seat.local_seat import LocalSeat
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
_STARTS_WITHIN_S = 30.0
_FAULTS = ("split", "broken pair", "kill", "kill all", "idle", "full disk", "leave", "lost lock")
_COMPANION_LEFT = "play: a guest or a bot left"


def play(seed: int) -> Scenario:
    """Raises BrokenPromise."""
    world = World(seed, tick_s=1.0)
    scenario = cast(world, list(VARIANTS)[seed % len(VARIANTS)])
    starters = [node for node in world.nodes if node.config.players]
    observer = Observer(world, scenario.honest)
    privacy = Privacy(world, scenario.honest.keys())

    _start_the_game(scenario, starters)
    _schedule_arrivals(world, starters)
    leavers = []
    if not world.is_calm:
        leavers = _brew_trouble(scenario, starters)
    _schedule_the_calm(scenario)
    _play_to_the_end(scenario, starters, leavers)

    privacy.conclude()
    # Bots and spectators may still be seated, and their transcripts count too.
    for node in scenario.honest:
        if node.laptop:
            node.laptop.close()
    observer.conclude()
    _check_the_cards(scenario)
    return scenario


def _start_the_game(scenario: Scenario, starters: list[Node]) -> None:
    world = scenario.world
    strangers = [node for node in world.nodes if node.name == STRANGER]
    for node in dict.fromkeys((*strangers, *scenario.forgers, *starters)):
        delay_s = world.chance.random() / 20
        if node in starters:
            # A spectator must be seen before the players are ready, or its say wouldn't be tested.
            delay_s += 2 * REDIAL_S
        world.after(delay_s, partial(_enter_lobby, scenario, node))
    started = world.run(_STARTS_WITHIN_S, lambda: all(map(_has_started, starters)))
    require(started, "P6: the game never started")
    for node in starters:
        # After a restart, nobody starts a second game.
        node.config = replace(node.config, players=None, guests=())


def _schedule_arrivals(world: World, starters: list[Node]) -> None:
    chance = world.chance
    for node in world.nodes:
        if node not in starters:
            world.after(chance.random() / 2, node.start)
    if world.happens(0.15):
        world.after(chance.random(), partial(_change_company, chance.choice(starters)))


def _schedule_the_calm(scenario: Scenario) -> None:
    world = scenario.world
    for players in scenario.honest.values():
        players.calm_from_s = world.now_s + CALM_AFTER_S
    world.after(CALM_AFTER_S, partial(_calm, scenario))


def _play_to_the_end(scenario: Scenario, starters: list[Node], leavers: list[Node]) -> None:
    world = scenario.world
    honest = scenario.honest
    people = [node for node in starters if node in honest and not node.config.bot]
    stayers = [node for node in people if node not in leavers]
    ended = world.run(ENDS_WITHIN_S, lambda: all(map(_is_done, stayers)))
    require(ended, "P6: the game didn't end after the faults had stopped")
    if not stayers:
        world.run(CALM_AFTER_S)
    # Any of these may leave too few players for the rules.
    chose_to_part = any(players.went_on_alone for players in honest.values())
    someone_left = bool(leavers) or world.counts[_COMPANION_LEFT] > 0
    if not (scenario.crooks or someone_left or chose_to_part):
        finished = any(not honest[node].gave_up for node in stayers)
        require(finished, "P6: an honest table had to give up")


def _has_started(node: Node) -> bool:
    """Whether each of its seats holds the game's first wave."""
    seats = node.seats.values()
    return bool(seats) and all(seat.active and seat.active.match.head.height for seat in seats)


def _is_done(node: Node) -> bool:
    is_busy = any(seat.active or seat.lobby.gathering.knocks for seat in node.seats.values())
    return bool(node.transcripts) and not is_busy


def _enter_lobby(scenario: Scenario, node: Node) -> None:
    node.start()
    for _ in range(scenario.bots.get(node, 0)):
        node.do("bot")
    for name in scenario.pair:
        # A laptop that holds the whole table has started already.
        if name in (node.name, *node.config.guests) and node.view.lobby:
            node.do("team", "Pair", seat=name)
    if node.owner:
        _lie_in_the_lobby(scenario, node, node.owner)


def _lie_in_the_lobby(scenario: Scenario, node: Node, owner: LocalSeat) -> None:
    counts = scenario.world.counts
    if node in scenario.forgers and scenario.forgery:
        counts["cheat: hold a made-up edition"] += 1
        for seat in node.seats.values():
            holds_edition(seat, scenario.forgery)
        if node.config.watching:
            claims(owner, changes=(("deck", 9, node.key.hex()),), offer=Offer(deck=9))
    elif node in scenario.crooks and len(scenario.crooks) > 1:
        counts["cheat: lie about the cards seen"] += 1
        claims(owner, seen=as_pool(range(2)))


def _change_company(node: Node) -> None:
    """During the game, a guest or a bot comes, or one goes."""
    if node.laptop is None or node.config.bot:
        return
    world = node.world
    companions = node.laptop.companions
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
    for node in scenario.honest:
        for report in map(audit, node.transcripts.values()):
            _check_the_deck(scenario, report)
            _check_the_pool(scenario.world, report)


def _check_the_deck(scenario: Scenario, report: Report) -> None:
    """The audit must tell of a made-up deck, and spectators alone can't bring one."""
    deck = report.dealer.deck
    is_forged = deck is not None and deck == scenario.forgery
    has_forging_player = any(not node.config.watching for node in scenario.forgers)
    require(has_forging_player or not is_forged, "P9: spectators chose the deck")
    is_told = any(caveat.kind is CaveatKind.DECK for caveat in report.caveats)
    require(is_told == is_forged, "P9: a made-up edition has no caveat")


def _check_the_pool(world: World, report: Report) -> None:
    """The summary must tell how many cards were kept out of the pool."""
    told = report.summary()["left_out"]
    dealer = report.dealer
    if dealer.deck is None:
        return
    genesis = report.line[0].genesis
    allowed = chosen_cards(dealer.game, dealer.settings, dealer.deck)
    left_out = len(allowed) + genesis.mix.added - genesis.pool.bit_count()
    require(told == left_out, "P9: the pool was narrowed in silence")
    world.counts["edge: the pool was narrowed"] += left_out > 0


def _brew_trouble(scenario: Scenario, starters: list[Node]) -> list[Node]:
    """Sets the weather, and schedules the faults. Returns the laptops that will leave."""
    world = scenario.world
    chance = world.chance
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


def _strike(scenario: Scenario, fault: str, node: Node) -> None:
    world = scenario.world
    chance = world.chance
    world.counts[f"fault: {fault}"] += 1
    others = [other for other in world.nodes if other is not node]
    if fault == "split" and others:
        side = [node, *chance.sample(others, chance.randrange(len(others)))]
        world.cut(side, [other for other in others if other not in side])
    elif fault == "broken pair" and others:
        world.cut([node], [chance.choice(others)])
    elif fault == "kill":
        _kill_for_a_while([node])
    elif fault == "kill all":
        _kill_for_a_while([each for each in world.nodes if each.owner])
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


def _kill_for_a_while(nodes: list[Node]) -> None:
    for node in nodes:
        node.stop()
        node.world.after(node.world.chance.random() * 4, node.start)


def _silence_at_its_lock(world: World, node: Node, others: list[Node]) -> None:
    """Cuts off what the node sends, from the moment that it locks a pick.

    It still hears the others' locks, and reveals. But they go back to the commit without it.
    """
    # The calm must come later, or nothing would heal this.
    until_s = world.now_s + CALM_AFTER_S / 2

    def strike(sender: Node, receiver: Node, frame: bytes) -> None:
        nonlocal until_s
        active = node.active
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
        active = node.active
        if active is None or node.key not in active.match.head.roster.keys:
            continue
        have_a_majority = 2 * len(scenario.crooks) > len(active.match.head.roster.voters)
        with node.step():
            if have_a_majority:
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
