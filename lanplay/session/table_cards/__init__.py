"""The one owner of a seat's cards: the built-in decks, the player's own, and what has been seen.

`TableCards` is the way in, for the lobby and the seat. Each seat has its own. `loader` brings a
player's own cards to it.

The way of an added card
------------------------

Nothing pushes a card along. A command, frame or tick is followed by `LocalSeat.flush`, in which a
seat takes whatever step has become due, stores it, and only then sends. Then the face gets a new
`View`. So the stops below often don't call each other: the next flush gets to the next one.

They are in the order in which they run, for One of Us. Paths start at `lanplay/` or `protocol/`.
tests/ui/test_way_of_a_card.py plays this by keys, and fails if a stop is out of place.

1. Typed. In the lobby, `c` opens the overlay `NewCard`. What is typed goes from the screen's thread
   to the session's (`ui/screen/terminal.py`), and stays on that laptop.

    ui/screen/lobby_keys.py        _adding_keys              binds `c`
    ui/screen/new_card.py          _send                     Enter posts `TypeCard`
    session/runtime.py             Session._add_typed        turns it into `AddCards`
    session/laptop/desk.py         Desk.command              gives that to the laptop's owner
    session/seat/local_seat.py     LocalSeat.command         which is in a lobby
    session/lobby/obeying.py       obey_in_lobby             checks that it suits the game
    session/table_cards/cards.py   TableCards.add            keeps it, in memory
    session/table_cards/loader.py  CardLoader.save_typed     and on the disk, for another evening

2. Sent. Each seat describes itself to the others in a *presence*, which only counts its cards. From
   the presences follows the *plan*: who plays what, and how many cards each may send. Being ready
   means naming that plan. Once all do, each fetches the others' *parcels*, which hold their cards.

    session/lobby/lobby.py         Lobby.review              at each flush, works all this out anew
    session/table_cards/cards.py   TableCards.offer          counts it, unless the deck has it too
    session/lobby/exchange.py      Exchange._pack_our_own    once we are ready: packs our parcel
    session/table_cards/cards.py   TableCards.for_the_parcel with as many as the plan allows
    session/seat/joiner.py         GameJoiner._fetch_for     once all are: the others ask for it
    session/lobby/exchange.py      Exchange.blob_for         allows it, to the plan's players
    lanplay_protocol/blobs.py      serve                     sends it; players may pass it on
    session/table_cards/cards.py   TableCards.receive        they hold it, but no screen shows it

3. Placed. Every seat joins the parcels into one for the game, and drops any card that came twice.
   The card gets a *place*, which is an index after the deck's own. The *genesis*, the agreed start
   of the game, has its place and its salted hash, and tells which player each added place is from.

    session/lobby/exchange.py      _put_together             makes the genesis and the game's parcel
    session/seat/joiner.py         GameJoiner._start         once all name that genesis
    record/dealer.py               Dealer.start              keeps the card, by its place
    session/play/match_journal.py  MatchJournal._append      stores the parcel, in case of a restart

   Spectators and latecomers whom the table lets in fetch that parcel, from `ActiveGame.blob_for`.

4. Drawn. A game moves by *waves*, each with one signed message from every player. A sealed round is
   three: all commit to secret bytes, lock, and open them. The first five stops repeat for each.
   The first draw starts by itself. A later one waits until each player has pressed Enter (`GoOn`).

    lanplay_protocol/match.py      Match.advance             at each flush, signs what is due
    session/seat/local_seat.py     LocalSeat._send_outbox    sends it, once it is in the journal
    session/seat/router.py         Router.route              on the other laptops, takes the frame
    lanplay_protocol/chain.py      Chain._assemble           until the wave is complete
    lanplay_protocol/position.py   Position.then             gives the game's next state
    lanplay_protocol/rounds.py     Round._drawn              hashes the opened secrets into a seed
    lanplay_protocol/mix.py        Mix.candidates            keeps draws free for the added cards
    record/dealer.py               Dealer._drawn             looks up the place that the seed chose
    games/one_of_us/state.py       OneOfUs.after             the rules are told `Dealt(card)`
    session/play/viewing.py        play_view                 the card is in the `View`

5. Picked for. A second sealed round follows, with a pick beside each secret.

    ui/screen/play_keys.py         _choose                   a number key posts `Answer`
    session/play/obeying.py        obey_in_game              checks it against the open question
    session/play/active_game.py    ActiveGame.choose         makes the pick into bytes
    lanplay_protocol/match.py      Match.choose              holds them for the next flush
    lanplay_protocol/signer.py     Signer._commit            signs only its hash
    lanplay_protocol/signer.py     Signer.next               later signs the lock, and then the pick

6. Revealed. Each laptop works out the result for itself.

    lanplay_protocol/rounds.py     Round._picked             reads the picks from the last wave
    record/dealer.py               Dealer._picked            puts names to them
    games/one_of_us/state.py       OneOfUs.after             the rules are told `Answered(picks)`
    games/one_of_us/scoring.py     result_of                 makes the `Result`, for the game's log
    session/play/story.py          Story.follow              copies that log, by way of the dealer's
    session/runtime.py             Session._show_views       makes a view after the flush
    session/play/viewing.py        _last_result_and_notes    the result is in the `View`
    ui/screen/controller.py        Controller.show           the screen takes that view
    ui/screen/pacing.py            Pacing.follow             starts the countdown
    ui/screen/play_body.py         play_body                 after it, lays the reveal out
    ui/screen/reveal.py            who_picked_whom           with an arrow for each pick

After the game, `TableCards.after_game` takes the cards that were drawn out of our own, and the
transcript keeps them. The rest of ours are offered again for the next game. Every laptop deletes
the game's parcel from its disk, and holds it in memory, unseen, only until the next game ends.
"""
