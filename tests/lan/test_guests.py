"""Guests and bots of real processes, on a sealed LAN."""

import signal

SHORT = "--cards", 3, "--target", 1


async def test_a_family_plays_on_one_laptop_with_no_network(sealed):
    async with sealed(1) as party:
        party.lan.ip(1, "address flush dev eth0", "link set eth0 down")
        ada = await party.launch("Ada", "--guest", "Bo", "--guest", "Cy", "--players", 3, *SHORT)
        report = await party.finish(ada)
    assert report.summary()["players"] == ["Ada", "Bo", "Cy"] and not ada.all("error")
    picks = [ask for ask in ada.all("ask") if ask["kind"] == "pick"]
    assert [ask.get("seat") for ask in picks] == [None, "Bo", "Cy"] * 3
    assert len({ask["id"] for ask in ada.all("ask")}) == len(ada.all("ask"))


async def test_guests_keep_their_seats_and_picks_through_a_kill_and_a_new_address(sealed):
    async with sealed(2) as party:
        flags = "--players", 4, *SHORT
        di = await party.launch("Di", *flags, stops_after=1)
        ada = await party.launch("Ada", "--guest", "Bo", *flags, stops_after=1)
        await ada.send(do="guest", value="Cy")
        await party.until(lambda: ada.all("result") and ada.asked == "pick")
        await party.until(lambda: [a["kind"] for a in ada.all("ask")].count("pick") == 6)
        ask = next(ask for ask in reversed(ada.all("ask")) if ask.get("seat") == "Bo")
        await ada.send(do="answer", id=ask["id"], value="Di")
        await party.until(lambda: di.last("waiting")["for"] == ["Ada", "Cy", "Di"])
        await ada.kill()
        party.lan.readdress(2)
        ada.stops_after = None
        await ada.relaunch()
        report = await party.finish(ada, di)
    assert report.summary()["players"] == ["Ada", "Bo", "Cy", "Di"]
    assert di.all("result")[1]["picks"]["Bo"] == "Di"


async def with_bots(party, people, bots):
    ada, *others = players = await party.gather(
        people, "--players", people + bots, *SHORT, stops_after=1
    )
    for _ in range(bots):
        await ada.send(do="bot")
    await party.until(lambda: all(p.all("result") and p.asked == "pick" for p in players))
    return ada, others


async def test_bots_come_back_when_their_window_is_opened_again(sealed):
    async with sealed(2) as party:
        ada, others = await with_bots(party, 2, 2)
        ada.process.send_signal(signal.SIGHUP)
        await ada.process.wait()
        assert ada.take_complaints().startswith("Your seat is kept")
        ada.stops_after = None
        await ada.relaunch()
        await party.finish(ada, *others)
    assert [len(result["picks"]) for result in others[0].all("result")] == [4, 4, 4]


async def test_bots_leave_with_their_laptop(sealed):
    async with sealed(3) as party:
        ada, (bo, cy) = await with_bots(party, 3, 3)
        await ada.send(do="leave")
        await party.until(lambda: bo.last("trouble").get("kind") == "paused")
        await bo.send(do="bot")
        await party.finish(bo, cy)
    assert ada.process.returncode == 0 and len(bo.all("result")[-1]["picks"]) == 3
