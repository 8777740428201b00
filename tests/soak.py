"""Real games under random kills, restarts, splits and 10% packet loss.

python -m tests.soak --games 50
python -m tests.soak --weeks 20
"""

import argparse
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path
from random import Random

import trio

from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence
from tests.namespaces import Lan
from tests.players import open_party
from tests.weeks import play_week

GAMES = (
    "--cards 15",
    "--game orangino --turns 6",
    "--variant reasons --turns 6",
    "--variant no-markers --turns 6",
)
FAULTS = ("kill", "kill", "kill all", "split", "unplug", "new address")
FAULTS_EACH_GAME = 4
CALM_S = 3
# One of Us has no more colours.
MOST_PLAYERS = 7


def guest_flags(laptop, count):
    return [word for n in range(1, count + 1) for word in ("--guest", f"G{laptop}{n}")]


async def strike(party, players, chance, counts):
    fault, lan = chance.choice(FAULTS), party.lan
    laptops = list(range(1, len(players) + 1))
    laptop = chance.choice(laptops)
    counts[f"fault: {fault}"] += 1
    victims = {"kill": [players[laptop - 1]], "kill all": players}.get(fault, [])
    # One that has the ending has nothing to come back to.
    victims = [victim for victim in victims if not victim.last("over")]
    for victim in victims:
        await victim.kill()
    if fault == "split":
        lan.split(chance.sample(laptops, len(laptops) // 2))
    elif fault == "unplug":
        lan.unplug(laptop)
    elif fault == "new address":
        lan.readdress(laptop)
    await trio.sleep(chance.uniform(0.2, 6))
    lan.heal()
    lan.lose(10)
    for victim in victims:
        await victim.start()


async def vote_on_the_absent(players):
    while True:
        await trio.sleep(1)
        for player in players:
            for name in player.last("waiting").get("offline", ()):
                await player.send(do="skip", player=name)


async def play(seed, folder, counts):
    chance = Random(seed)
    size = chance.choice((3, 4, 5))
    with Lan(size) as lan:
        lan.lose(10)
        async with open_party(folder, lan) as party:
            # The last card waits for the calm: nobody can rejoin players who have gone home.
            flags = GAMES[seed % len(GAMES)].split()
            last = 14 if "--cards" in flags else 6 * (size // 2 + 1) - 1
            hosts = chance.choices(range(size), k=chance.randint(1, MOST_PLAYERS - size))
            guests = [hosts.count(laptop) for laptop in range(size)]
            flags += ["--players", size + sum(guests)]
            players = [
                await party.launch(
                    f"P{n}", *flags, *guest_flags(n, count), think_s=0.6, stops_after=last
                )
                for n, count in enumerate(guests, 1)
            ]
            await party.until(lambda: all(player.all("result") for player in players))
            async with trio.open_nursery() as nursery:
                nursery.start_soon(vote_on_the_absent, players)
                for _ in range(FAULTS_EACH_GAME):
                    await trio.sleep(chance.uniform(0, 2))
                    await strike(party, players, chance, counts)
                nursery.cancel_scope.cancel()
            lan.heal()
            # A vote that is still on its way mustn't skip someone just as the rest sprint home.
            await trio.sleep(CALM_S)
            await party.until(lambda: not any(p.last("waiting").get("offline") for p in players))
            names = players[0].all("lobby")[-1]["players"]
            for player in players:
                for name in names:
                    await player.send(do="unskip", player=name)
                await player.send(do="back")
                player.think_s = 0
            await party.until(lambda: all_are_seated(names, players))
            report = await party.finish(*players)
    notes = [sentence(entry) for entry in report.dealer.log if isinstance(entry, Fact)]
    counts["cards played"] += len(report.dealer.log) - len(notes)
    counts["players skipped"] += sum(note.endswith("was skipped.") for note in notes)
    counts["players back"] += sum(note.endswith("is back.") for note in notes)
    counts["guests"] += sum(guests)
    counts["transcripts audited as fair"] += size


def all_are_seated(names, players):
    notes = [event["message"] for event in players[0].all("note")]
    for name in names:
        moves = [note for note in notes if note in (f"{name} was skipped.", f"{name} is back.")]
        if moves[-1:] == [f"{name} was skipped."]:
            return False
    return all(player.last("playing").get("role") == "playing" for player in players)


async def soak(what, seeds, at_once):
    counts, failed, limit = Counter(), [], trio.CapacityLimiter(at_once)

    async def one(seed):
        async with limit:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    await (play_week if what == "weeks" else play)(seed, Path(folder), counts)
                except Exception:
                    failed.append(seed)
                    print(
                        f"--first {seed} --{what} 1 failed:\n{traceback.format_exc()}", flush=True
                    )

    async with trio.open_nursery() as nursery:
        for seed in seeds:
            nursery.start_soon(one, seed)
    for event, times in sorted(counts.items()):
        print(f"{times:>6}  {event}")
    print(f"{len(seeds)} {what}, {len(failed)} failed")
    return int(bool(failed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--weeks", type=int, help="play weeks of evenings instead")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--at-once", type=int, default=4, help="games side by side")
    given = parser.parse_args()
    what, runs = ("weeks", given.weeks) if given.weeks else ("games", given.games)
    sys.exit(trio.run(soak, what, range(given.first, given.first + runs), given.at_once))
