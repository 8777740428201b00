"""Real weeks of evenings: five data folders, changing groups, kills, and missed endings.

python -m tests.soak --weeks 20
"""

import signal
from random import Random

import trio

from lanplay.record.audit import audit_file
from tests.namespaces import Lan
from tests.players import PATIENCE_S, Player, open_party, story_of

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed")
EVENINGS = 7
MISHAPS = ("nothing", "one is killed", "one hangs up", "all are killed")
# A stuck game may still get its ending, or its players.
STUCK_S = 3
GIVING_UP_S = 12


async def play_week(seed, folder, counts, evenings=EVENINGS):
    chance, kept, keys = Random(seed), {}, {}
    with Lan(len(NAMES)) as lan:
        lan.lose(2)
        async with open_party(folder, lan) as party:
            for number, name in enumerate(NAMES, start=1):
                party.players.append(Player(party, name, number))
            for _ in range(evenings):
                group = chance.sample(party.players, chance.choice((3, 4, 4, 5)))
                await gather(group, chance, counts)
                await play(party, group, chance, counts)
                for player in group:
                    await player.kill()
                    key = (player.home / "key").read_text()
                    assert keys.setdefault(player, key) == key, f"{player.name}'s key changed"
                    kept[player] = check_games(player, kept.get(player, []))
    counts["stored games, at the ends of weeks"] += sum(map(len, kept.values()))


async def gather(group, chance, counts):
    """Until all share a lobby. Anyone with an old game sees it out, or leaves it for the table."""
    names = sorted(player.name for player in group)

    async def launch(player):
        player.stops_after = None
        await player.relaunch("--cards", 3, "--target", 1)

    async def find_the_table(player):
        await trio.sleep(chance.uniform(0, 2))
        await launch(player)
        stuck_s = 0
        while not all(each.process and in_lobby_with(each) == names for each in group):
            await trio.sleep(0.25)
            if player.process.returncode is not None:
                over = player.last("over")
                counts[f"old games that ended at a later launch: {over['verdict']}"] += 1
                await launch(player)
                stuck_s = 0
            stuck_s = stuck_s + 0.25 if in_lobby_with(player) != names else 0
            if stuck_s and not stuck_s % STUCK_S:
                await get_unstuck(player, stuck_s, counts)

    for player in group:
        player.events = []
    with trio.move_on_after(PATIENCE_S) as waiting:
        async with trio.open_nursery() as nursery:
            for player in group:
                nursery.start_soon(find_the_table, player)
    assert not waiting.cancelled_caught, f"They never met.\n{story_of(group)}"
    notices = (notice["message"] for player in group for notice in player.all("notice"))
    counts["stuck games left for a table"] += sum("left that game" in text for text in notices)
    counts["tables that everyone reached"] += 1


def in_lobby_with(player):
    latest = next((e for e in reversed(player.events) if e["event"] in ("lobby", "playing")), {})
    return latest["players"] if "words" in latest and player.process.returncode is None else None


async def get_unstuck(player, stuck_s, counts):
    tables = player.last("tables").get("tables", ())
    if in_lobby_with(player):
        own = player.last("lobby")["table"]
        if (first := min([own, *(t["id"] for t in tables if not t["playing"])])) != own:
            await player.send(do="join", value=first)
        return
    for name in player.last("waiting").get("offline", ()):
        await player.send(do="skip", player=name)
    if stuck_s >= GIVING_UP_S:
        await player.send(do="end")
    elif tables and "join" in player.last("trouble").get("offers", ()):
        await player.send(do="join", value=tables[0]["id"])


async def play(party, group, chance, counts):
    for player in group:
        player.events, player.stops_after = [], 1
    with trio.fail_after(PATIENCE_S):
        while not all(player.all("playing") for player in group):
            for player in group:
                if not player.all("playing"):
                    await player.send(do="ready")
            await trio.sleep(0.5)
    await party.until(lambda: all(player.all("result") for player in group))
    mishap, victim = chance.choice(MISHAPS), chance.choice(group)
    counts[f"games in which: {mishap}"] += 1
    if mishap == "nothing":
        await party.finish(*group)
    elif mishap != "all are killed":
        victim.process.send_signal(signal.SIGKILL if mishap == "one is killed" else signal.SIGHUP)
        await victim.process.wait()
        victim.take_complaints()
        rest = [player for player in group if player is not victim]
        # Two can't play One of Us, so they go home with the game unfinished.
        if len(rest) > 2:
            for player in rest:
                await player.answer()
                await player.send(do="skip", player=victim.name)
            await party.finish(*rest)


def check_games(player, before):
    now = [audit_file(path) for path in player.home.glob("transcripts/*.lanplay")]
    assert {report.verdict for report in now} <= {"fair", "unfinished"}
    for old in before:
        heirs = {new.verdict for new in now if old.line[-1].hash in {at.hash for at in new.line}}
        assert heirs, f"a game of {player.name}'s got shorter"
        assert old.verdict != "fair" or "fair" in heirs, (
            f"a game of {player.name}'s lost its verdict"
        )
    return now
