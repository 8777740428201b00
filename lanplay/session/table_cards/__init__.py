"""The one owner of a seat's cards: the built-in decks, the player's own, and what has been seen.

`TableCards` is the way in, for the lobby and the seat. Each seat has its own. `loader` brings a
player's own cards to it.

The way of an added card
------------------------

Three loops move it along, and none of them is about cards in particular:

- After every input, `LocalSeat.flush` has the lobby work everything out anew, from the *presence*
  in which each seat describes itself. Whatever step has become due is then taken.
- In a game, `Position.then` takes each *wave*, which is one signed message from every player, and
  gives the next state. When a round ends, it tells its `script`, which is the `Dealer`.
- After a flush, `Session._show_views` makes a `View`, and hands it to the face.

Below are its stops, in the order in which they run. Paths start at `lanplay/` or at `protocol/`.
tests/ui/test_way_of_a_card.py plays this by keys, and fails if a stop is out of place.

1. Typed. In the lobby, `c` opens the overlay `NewCard`. What is typed there goes no further than
   its owner's laptop. (A file becomes `AddCards` in `CardLoader.load`, and then goes the same way.)

    ui/screen/lobby_keys.py        _adding_keys              binds `c`
    ui/screen/new_card.py          _send                     Enter posts `TypeCard`
    session/runtime.py             Session._add_typed        turns it into `AddCards`
    session/laptop/desk.py         Desk.command              chooses the seat
    session/lobby/obeying.py       obey_in_lobby             checks that it suits the game
    session/table_cards/cards.py   TableCards.add            keeps it, in memory
    session/table_cards/loader.py  CardLoader.save_typed     and on the disk, for another evening

2. Sent. At first the others learn only how many cards we have. From those counts follows the
   *plan*: who plays what, and how many cards each may send. Being ready means naming that plan.
   Once all do, each fetches the others' *parcels*, which hold their cards, with a salt for each.

    session/lobby/lobby.py         Lobby.review              the first loop
    session/table_cards/cards.py   TableCards.offer          counts it, for our presence
    session/lobby/exchange.py      Exchange._pack_our_own    once we are ready: packs our parcel
    session/seat/joiner.py         GameJoiner._fetch_for     once all are: the others ask for it
    session/lobby/exchange.py      Exchange.blob_for         it is sent, to the plan's players
    session/table_cards/cards.py   TableCards.receive        they hold it, but no screen shows it

3. Numbered. Every seat joins the parcels into one for the game, in the same way. The card gets a
   *place*, a number after the deck's own. The *genesis*, which is the agreed start of the game,
   lists that place among those that can be drawn, and has the card's hash.

    session/lobby/exchange.py      _put_together             makes the genesis and the game's parcel
    session/seat/joiner.py         GameJoiner._start         once all name that genesis
    record/dealer.py               Dealer.start              keeps the card, by its place
    session/play/match_journal.py  MatchJournal._append      stores the parcel, in case of a restart

   Spectators and latecomers whom the table lets in fetch that parcel, from `ActiveGame.blob_for`.

4. Drawn. The protocol knows only places. In a sealed round, all commit to secret bytes, lock, and
   then open them. Their hash chooses a place, and the dealer turns it back into the card.

    lanplay_protocol/position.py   Position.then             the second loop
    lanplay_protocol/rounds.py     Round._drawn              hashes the secrets into a seed
    lanplay_protocol/mix.py        Mix.candidates            keeps draws free for the added cards
    record/dealer.py               Dealer._drawn             tells the rules: `Dealt(card)`
    session/play/viewing.py        play_view                 the card is in the `View`

5. Picked for. A second sealed round follows, with a pick beside each secret.

    ui/screen/play_keys.py         _choose                   a number key posts `Answer`
    session/play/active_game.py    ActiveGame.choose         makes the pick into bytes
    lanplay_protocol/signer.py     Signer._commit            signs only its hash
    lanplay_protocol/signer.py     Signer.next               later signs the lock, and then the pick

6. Revealed. Each laptop works out the result for itself.

    lanplay_protocol/rounds.py     Round._picked             reads the picks from the last wave
    record/dealer.py               Dealer._picked            tells the rules: `Answered(picks)`
    games/one_of_us/scoring.py     result_of                 makes the `Result`, for the game's log
    session/runtime.py             Session._show_views       the third loop
    session/play/viewing.py        _last_result_and_notes    the result is in the `View`
    ui/screen/controller.py        Controller.show           the screen takes that view
    ui/screen/pacing.py            Pacing.follow             starts the countdown
    ui/screen/play_body.py         play_body                 after it, lays the reveal out
    ui/screen/reveal.py            who_picked_whom           with an arrow for each pick

A card that came up stays in the transcript, and `TableCards.after_game` takes it out of our own.
One may not come up, if the game is short or ends early. The game's parcel then leaves every disk,
and is served no more. It stays in memory, unseen, with `LocalSeat.previous`.
"""
