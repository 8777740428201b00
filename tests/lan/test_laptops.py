"""One laptop, one vote, among real processes on a sealed LAN."""

from tests.lan.tmux import open_window

SHORT = "--cards", 3, "--target", 1
COINS = "--game", "orangino", "--turns", 3


async def seated(party, laptops, *flags, **habits):
    """`laptops` gives each owner's guests. All have seen a result, and wait at the next card."""
    size = sum(1 + len(guests) for guests in laptops.values())
    players = []
    for owner, guests in laptops.items():
        own_flags = [word for guest in guests for word in ("--guest", guest)]
        own_flags += ["--players", size, *(flags or SHORT)]
        players.append(await party.launch(owner, *own_flags, stops_after=1, **habits))
    await party.until(lambda: all(p.all("result") and p.asked in ("pick", "rate") for p in players))
    return players


def notes(player):
    return [note["message"] for note in player.all("note")]


def notices(player):
    return [notice["message"] for notice in player.all("notice")]


async def asked_about(party, player, name):
    await party.until(lambda: any(ask.get("player") == name for ask in player.all("ask")))
    return next(ask for ask in player.all("ask") if ask.get("player") == name)


async def test_a_laptop_with_most_seats_removes_nobody(sealed):
    async with sealed(3) as party:
        ada, bo, cy = await seated(party, {"Ada": ("Gus", "Hal"), "Bo": (), "Cy": ()})
        for seat in ({}, {"seat": "Gus"}, {"seat": "Hal"}):
            await ada.send(do="remove", player="Bo", **seat)
        await party.finish(ada, bo, cy)
    assert [len(result["picks"]) for result in cy.all("result")] == [5, 5, 5]
    assert (cy.last("over")["shared"], cy.last("over")["caveats"]) == ({"Ada": ["Gus", "Hal"]}, [])


async def test_a_stranger_with_three_guests_is_voted_out_of_the_lobby(sealed):
    async with sealed(4) as party:
        friends = [await party.launch(name, *SHORT) for name in ("Ada", "Bo", "Cy")]
        mal = await party.launch("Mal", "--guest", "X", "--guest", "Y", "--guest", "Z")

        def everyone_sees(players, count):
            return all(len(p.last("lobby").get("players", ())) == count for p in players)

        await party.until(lambda: everyone_sees([*friends, mal], 7))
        assert friends[0].last("lobby")["laptops"] == 4
        await mal.send(do="remove", player="Ada")
        # His presence holds the vote by the time that it holds the name.
        await mal.send(do="name", value="Mallory")
        await party.until(lambda: all("Mallory" in p.last("lobby")["players"] for p in friends))
        assert everyone_sees(friends, 7)
        for friend in friends:
            await friend.send(do="remove", player="Mallory")
        await party.until(lambda: everyone_sees(friends, 3) and everyone_sees([mal], 4))
        for friend in friends:
            await friend.send(do="ready")
        report = await party.finish(*friends)
    assert report.summary()["players"] == ["Ada", "Bo", "Cy"]


async def test_a_guest_needs_most_laptops_while_one_sleeps_and_a_refusal_stands(sealed):
    async with sealed(2) as party:
        ada, bo = await seated(party, {"Ada": ("Gus",), "Bo": ("Cy",)}, holds={"admit"})
        party.lan.unplug(2)
        await party.until(lambda: ada.last("trouble").get("kind") == "alone")
        await ada.send(do="guest", value="Hal")
        party.lan.plug(2)
        await bo.send(do="answer", id=(await asked_about(party, bo, "Hal"))["id"], value=False)
        await party.until(lambda: "The table voted to play without Hal." in notices(ada))
        await ada.send(do="guest", value="Ivy")
        await bo.send(do="answer", id=(await asked_about(party, bo, "Ivy"))["id"], value=True)
        await party.until(lambda: "Ivy joined, on Ada's laptop." in notes(bo))
        report = await party.finish(ada, bo)
    assert report.summary()["players"] == ["Ada", "Bo", "Cy", "Gus", "Ivy"]


async def test_two_laptops_go_on_when_a_familys_lid_closes(sealed):
    async with sealed(3) as party:
        laptops = {"Ada": ("Gus", "Hal"), "Bo": (), "Cy": ()}
        _, *others = await seated(party, laptops, "--variant", "no-markers", "--turns", 1)
        party.lan.unplug(1)
        for player in others:
            await player.answer()
            await party.until(lambda p=player: "Ada" in p.last("waiting")["offline"])
            await player.send(do="skip", player="Ada")
        report = await party.finish(*others)
    assert set(others[0].all("result")[-1]["picks"]) == {"Bo", "Cy"} and not report.forks


async def test_one_key_goes_on_without_the_other_laptop_which_joins_again_later(sealed):
    async with sealed(2) as party:
        bo = await party.launch("Bo", "--players", 3, *COINS, laptop=2, stops_after=0)
        with open_window(party, 1, "--name", "Ada", "--guest", "Gus", "--players", "3") as window:
            await party.until(lambda: "How well" in window.text and bo.asked == "rate")
            party.lan.unplug(2)
            await party.until(lambda: "Go on without Bo?" in window.text)
            # A key in the first moment of a screen is ignored, so it is pressed until it works.
            await party.until(lambda: "Go on without" not in window.text or window.press("c"))
            party.lan.plug(2)
            await party.until(lambda: "join" in bo.last("trouble").get("offers", ()))
            await bo.send(do="join", value=bo.last("tables")["tables"][0]["id"])
            await party.until(lambda: "Bo asks to join" in window.text)
            await party.until(lambda: "Bo joined." in notes(bo) or window.press("a"))


async def test_nobody_at_a_shared_keyboard_gets_to_see_a_sealed_pick(sealed):
    async with sealed(2) as party:
        await party.launch("Di", "--players", 3, *SHORT, laptop=2, stops_after=0)
        flags = "--plain", "--name", "Ada", "--guest", "Gus", "--players", "3"
        with open_window(party, 1, *flags) as window:
            for cue, line in (
                ("Ada's turn.", "2"),
                ("Pass the keyboard to Gus.", ""),
                ("Gus's turn.", "3"),
                ("Waiting for Di.", "again gus"),
                ("Gus takes a second turn.", "mine"),
            ):
                await party.until(lambda cue=cue: cue in window.text)
                window.press(line, "Enter")
            await party.until(lambda: "never shown again" in window.text)
            assert "Your pick" not in window.text
