"""The one owner of a seat's cards: the built-in decks, the player's own, and what has been seen.

`TableCards` is the way in, for the lobby and the seat. `loader` brings a player's own cards to it.

The way of an added card
------------------------

Each leg below lists its stops in the order in which they run. Paths start at `lanplay/`, or at
`protocol/`. tests/ui/test_way_of_a_card.py plays this by keys, and fails if a stop is out of place.

1. Typed. `c` opens the overlay `NewCard`, and Enter posts a `TypeCard` to the session. That makes
   it a `Card`, which stays with its owner's seat. (A file goes by `CardLoader.load` instead.)

    ui/screen/new_card.py           _send                      posts `TypeCard`
    session/runtime.py              Session._add_typed         turns it into `AddCards`
    session/laptop/desk.py          Desk.command               chooses the seat
    session/lobby/obeying.py        obey_in_lobby              checks that it suits the game
    session/table_cards/cards.py    TableCards.add             keeps it

2. Sent. From here on, nothing calls for the card. After every input a seat reviews its lobby, and
   takes the next step if that is due. The others learn only how many cards we have, until every
   player is ready. Then each fetches our *parcel*, which holds the few that could be drawn.

    session/table_cards/cards.py    TableCards.offer           counts it in our presence
    session/lobby/exchange.py       Exchange._pack_our_own     once we are ready: salts and packs it
    session/seat/joiner.py          GameJoiner._fetch_for      once all are: the others ask for it
    session/lobby/exchange.py       Exchange.blob_for          we send it, to players only
    session/table_cards/cards.py    TableCards.receive         they hold it

3. Numbered. Every seat puts the parcels together in the same way. The card gets a *place*, which
   is a number after the deck's own. The genesis has that place in its pool, and the card's hash.

    session/lobby/exchange.py       _put_together              makes the genesis
    record/dealer.py                Dealer.start               keeps the card, by its place

4. Drawn. The protocol knows only places. A sealed round gives a seed, which chooses one. The
   dealer stands between the protocol and the rules, and turns the place back into the card.

    lanplay_protocol/rounds.py      Round._drawn               makes the seed
    lanplay_protocol/mix.py         Mix.candidates             sees to it that added cards come up
    record/dealer.py                Dealer._drawn              tells the rules: `Dealt(card)`
    session/play/viewing.py         play_view                  the card is in the `View`

5. Picked for. A number key posts an `Answer`, and a second sealed round follows.

    ui/screen/play_keys.py          _choose                    posts `Answer`
    session/play/active_game.py     ActiveGame.choose          makes the pick into bytes
    lanplay_protocol/signer.py      Signer._commit             signs its hash
    lanplay_protocol/signer.py      Signer._opening            once all have locked: signs the pick

6. Revealed. The last opening ends the round, and the picks come back the way that the card did.

    lanplay_protocol/rounds.py      Round._picked              reads the picks from the openings
    record/dealer.py                Dealer._picked             tells the rules: `Answered(picks)`
    games/one_of_us/scoring.py      result_of                  makes the `Result`, for the log
    session/play/viewing.py         _last_result_and_notes     the result is in the `View`
    ui/screen/reveal.py             who_picked_whom            draws it, after the countdown

A card that came up stays in the transcript, and `TableCards.after_game` takes it out of our own.
If it didn't come up, the other laptops forget it.
"""
