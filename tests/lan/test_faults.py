"""Real processes, with real faults in the network between them."""

import signal
import sys

import pytest
import trio

from lanplay.session.play.active_game import IN_TOUCH_S
from tests.lan.tmux import open_window

SHORT = "--cards", 4, "--target", 1


async def at_second_card(party, laptops):
    players = await party.gather(laptops, *SHORT, stops_after=1)
    await party.until(lambda: all(p.all("result") and p.asked == "pick" for p in players))
    return players


async def vote_to_skip(party, absent, voters):
    names = [player.name for player in absent]
    for voter in voters:
        await voter.answer()
    await party.until(lambda: all(voter.last("waiting")["offline"] == names for voter in voters))
    for voter in voters:
        for name in names:
            await voter.send(do="skip", player=name)
    await party.until(lambda: all(len(voter.all("result")) == 2 for voter in voters))


async def until_back(party, witness, *players):
    def notes():
        return [note["message"] for note in witness.all("note")]

    await party.until(lambda: all(f"{player.name} is back." in notes() for player in players))


async def test_a_silent_laptop_is_skipped_by_vote_and_returns_at_a_new_address(sealed):
    async with sealed(4) as party:
        *others, silent = await at_second_card(party, 4)
        party.lan.unplug(4)
        await vote_to_skip(party, [silent], others)
        party.lan.readdress(4)
        party.lan.plug(4)
        await until_back(party, others[0], silent)
        await party.finish(*others, silent)
    assert [len(result["picks"]) for result in silent.all("result")] == [4, 3, 4, 4]


async def test_a_closed_lid_keeps_its_seat_and_its_sealed_pick(sealed):
    async with sealed(3) as party:
        first, *others = players = await at_second_card(party, 3)
        await first.answer("P3")
        await party.until(lambda: all("P1" not in p.last("waiting")["for"] for p in others))
        first.process.send_signal(signal.SIGSTOP)
        for player in others:
            await player.answer()
        await party.until(lambda: others[0].last("waiting")["offline"] == ["P1"])
        first.process.send_signal(signal.SIGCONT)
        await party.finish(*players)
    assert others[0].all("result")[1]["picks"]["P1"] == "P3"


async def test_every_laptop_is_killed_at_once_and_the_game_goes_on(sealed):
    async with sealed(3) as party:
        first, second, _ = players = await at_second_card(party, 3)
        await first.answer("P3")
        await party.until(lambda: "P1" not in second.last("waiting")["for"])
        for player in players:
            await player.kill()
        for player in players:
            player.events.clear()
            player.holds = {"pick"}
            await player.start()
        await party.until(
            lambda: first.last("waiting").get("for") == ["P2", "P3"] and second.all("ask")
        )
        assert not first.all("ask")
        await party.finish(*players)
    assert second.all("result")[1]["picks"]["P1"] == "P3"


async def test_the_first_player_leaves_and_a_latecomer_takes_the_seat(sealed):
    async with sealed(4) as party:
        first, *others = await at_second_card(party, 3)
        await first.process.stdin.aclose()
        await party.until(lambda: others[0].last("trouble").get("kind") == "paused")
        late = await party.launch("Late")
        await party.finish(*others, late)
    assert (first.process.returncode, first.last("over")["verdict"]) == (0, "unfinished")
    assert sorted(late.all("result")[-1]["picks"]) == ["Late", "P2", "P3"]


async def test_the_majority_side_of_a_split_plays_on_and_the_other_catches_up(sealed):
    async with sealed(5) as party:
        players = await at_second_card(party, 5)
        party.lan.split([1, 2, 3], [4, 5])
        await vote_to_skip(party, players[3:], players[:3])
        await party.until(lambda: players[4].last("trouble").get("kind") == "no-majority")
        party.lan.heal()
        await until_back(party, players[0], *players[3:])
        await party.finish(*players)


async def test_two_firewalled_laptops_and_a_blocked_pair_play_by_relay(sealed):
    async with sealed(4) as party:
        party.lan.refuse_incoming(1)
        party.lan.refuse_incoming(2)
        party.lan.block_pair(1, 3)
        await party.finish(*await party.gather(4, *SHORT))


async def test_with_no_multicast_one_address_reaches_the_whole_table(sealed):
    async with sealed(4) as party:
        party.lan.block_multicast()
        first = await party.launch("P1", "--players", 4, *SHORT)
        await party.until(lambda: first.last("network").get("addresses"))
        address = first.last("network")["addresses"][0]
        rest = [
            await party.launch(name, "--players", 4, "--join", address) for name in ("P2", "P3")
        ]
        rest.append(await party.launch("P4", "--players", 4))
        await rest[-1].send(do="connect", value=address)
        await party.finish(first, *rest)


async def test_two_groups_on_one_network_keep_apart(sealed):
    async with sealed(4) as party:
        flags = "--variant", "duo", "--cards", 2, "--players", 2, "--table"
        players = [await party.launch(f"P{n}", *flags, ("up", "down")[n % 2]) for n in range(4)]
        up, down = await party.finish(*players[::2]), await party.finish(*players[1::2])
    assert (up.summary()["players"], down.summary()["players"]) == (["P0", "P2"], ["P1", "P3"])


async def test_a_clock_that_is_years_out_and_keeps_jumping_has_no_effect(sealed):
    jumping = (
        "import random, sys, time; now = time.time\n"
        "time.time = lambda: now() + random.choice((-9e8, 9e8))\n"
        "from lanplay.cli import main; sys.exit(main())"
    )
    async with sealed(3) as party:
        players = [await party.launch(name, "--players", 3, *SHORT) for name in ("P1", "P2")]
        players.append(
            await party.launch("P3", "--players", 3, program=(sys.executable, "-c", jumping))
        )
        await party.finish(*players)


async def test_the_screen_says_who_was_caught_at_what_and_what_to_do(sealed):
    async with sealed(4) as party:
        program = sys.executable, "-m", "tests.lan.two_faced"
        honest = [
            await party.launch(name, "--players", 4, *SHORT, holds={"pick"})
            for name in ("Ada", "Bo")
        ]
        await party.launch("Mal", "--players", 4, program=program)
        with open_window(party, 4, "--name", "Screen", "--players", "4") as window:
            await party.until(lambda: "Caught cheating" in window.text)
            said = " ".join(line[35:].strip("│ ") for line in window.text.splitlines())
            assert "Mal's laptop told different players different things" in " ".join(said.split())
            assert "carry on" in window.text
            assert "end the game" in window.text
            await party.until(
                lambda: all(p.last("trouble").get("kind") == "caught" for p in honest)
            )
            for player in honest:
                await player.send(do="fork")
            await party.until(lambda: window.press("c", "y") or honest[0].all("note"))
            assert "The table split" in honest[0].all("note")[-1]["message"]
            await honest[0].send(do="leave")
            await party.until(lambda: honest[0].last("over"))
    assert honest[0].last("over")["verdict"] == "cheated"


async def test_an_idle_player_is_skipped_by_vote_and_returns_with_one_answer(sealed):
    async with sealed(4) as party:
        *others, idle = await at_second_card(party, 4)
        for voter in others:
            await voter.answer()
        await party.until(lambda: all(voter.last("waiting")["for"] == ["P4"] for voter in others))
        await trio.sleep(IN_TOUCH_S + 1)
        idle.holds = {"next"}
        for voter in others:
            await voter.send(do="skip", player="P4")
        await party.until(lambda: len(idle.all("result")) == 2 and idle.asked == "next")
        assert idle.last("playing")["role"] == "skipped"
        await idle.go_on()
        await until_back(party, others[0], idle)
        await party.finish(*others, idle)
    assert [len(result["picks"]) for result in idle.all("result")] == [4, 3, 4, 4]


async def test_a_laptop_that_cannot_write_steps_out_and_returns_when_it_can(sealed):
    resource = pytest.importorskip("resource")
    async with sealed(4) as party:
        *others, full = await at_second_card(party, 4)
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(full.process.pid, resource.RLIMIT_FSIZE, (0, unlimited))
        for player in (full, *others):
            await player.answer()
        await party.until(lambda: len(full.all("result")) == 2)
        assert full.all("trouble")[0]["kind"] == "disk"
        resource.prlimit(full.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        await until_back(party, others[0], full)
        await party.finish(*others, full)
    assert [len(result["picks"]) for result in full.all("result")] == [4, 3, 4, 4]


async def test_a_journal_that_lost_its_last_write_signs_nothing_twice(sealed):
    async with sealed(3) as party:
        first, *others = players = await at_second_card(party, 3)
        await first.answer("P3")
        await party.until(lambda: all("P1" not in p.last("waiting")["for"] for p in others))
        await first.kill()
        (journal,) = first.home.glob("journals/*.journal")
        journal.write_bytes(journal.read_bytes().rstrip(b"\0")[:-20])
        first.stops_after = None
        await first.start()
        await party.finish(*players)
    assert "cut short" in first.all("notice")[0]["message"]


async def test_half_of_a_split_table_can_fork_and_the_audit_says_so(sealed):
    async with sealed(4) as party:
        flags = "--game", "orangino", "--variant", "no-markers", "--turns", 1
        players = await party.gather(4, *flags, stops_after=1)
        await party.until(lambda: all(p.all("result") and p.asked == "rate" for p in players))
        party.lan.split([1, 2], [3, 4])
        await party.until(lambda: all(p.last("trouble").get("offers") for p in players))
        for player in players[:2]:
            await player.send(do="fork")
        await party.until(lambda: all(p.all("note") for p in players[:2]))
        assert (await party.finish(*players[:2])).forks == 1
    assert [len(player.all("result")) for player in players[2:]] == [1, 1]
