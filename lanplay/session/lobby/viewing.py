"""The lobby, as its player should see it."""

from collections.abc import Set
from dataclasses import replace
from math import ceil

from lanplay.games.base import Advice, Common
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import in_figures
from lanplay.record.pool import takes_traits
from lanplay.session.lobby.deck_news import deck_owner
from lanplay.session.lobby.lobby import Lobby
from lanplay.session.lobby.proposal import Advises
from lanplay.session.lobby.tables import Sighting, players_among
from lanplay.session.lobby.votes import LobbyVotes
from lanplay.session.table_cards.cards import TableCards
from lanplay.session.view import LobbyView, OtherTable, Person
from lanplay.text import harmless
from lanplay_protocol.blobs import Arrival
from lanplay_protocol.words import check_words

_STALLED_S = 15.0


def lobby_view(
    lobby: Lobby, cards: TableCards, late: Set[bytes], arrival: Arrival, now_s: float
) -> LobbyView:
    """Those who are `late` said ready, but haven't signed the start."""
    proposal = lobby.proposal
    gathering = lobby.gathering
    votes = LobbyVotes(lobby.members)
    everyone = _everyone(lobby, votes, late)
    players = {key: each for key, each in everyone.items() if not lobby.members[key].watching}
    stragglers = lobby.stragglers()
    nonces = {key: player.nonce for key, player in players_among(lobby.members).items()}
    settings = proposal.settings
    deck = proposal.deck
    own = lobby.own_deck
    if own is not None:
        settings = own.settings_with_choices(settings)
        deck = own.deck
    other_game = None
    if lobby.key in players:
        other_game = cards.other_game(proposal.game)
    return LobbyView(
        table=harmless(gathering.table),
        people=tuple(players.values()),
        watchers=tuple(person for key, person in everyone.items() if key not in players),
        game=proposal.game,
        settings=settings,
        deck=deck,
        cards=proposal.cards,
        left_out=proposal.left_out,
        advice=_advice(lobby, arrival, now_s),
        words=check_words(nonces),
        tables=tuple(other.view() for other in gathering.others),
        knocking=_view_of(gathering.knocking_at),
        lonely=gathering.is_lonely,
        deck_owner=deck_owner(cards, proposal, lobby.members),
        added={proposal.players[key].name: count for key, count in proposal.added.items()},
        own_cards=cards.own_count,
        other_game=other_game,
        has_photos=any(offer.has_photos for offer in proposal.offers.values()),
        own_photos=cards.photos(with_deck=own is not None),
        takes_traits=takes_traits(proposal.game),
        stragglers=tuple(person for key, person in players.items() if key in stragglers),
        laptops=len(votes.voters),
        could_join=_view_of(gathering.could_join),
        left_behind=_view_of(gathering.left_behind_by),
    )


def _view_of(table: Sighting | None) -> OtherTable | None:
    if table is None:
        return None
    return table.view()


def _everyone(lobby: Lobby, votes: LobbyVotes, late: Set[bytes]) -> dict[bytes, Person]:
    names = lobby.names()
    everyone = {}
    for key, name in names.items():
        presence = lobby.members[key]
        everyone[key] = Person(
            name,
            you=key == lobby.key,
            bot=presence.seat.bot,
            team=harmless(presence.seat.team),
            done=lobby.is_ready(key) and key not in late,
            votes=votes.against(key),
            your_vote=key in lobby.members[lobby.key].removes,
            host=names.get(presence.seat.owner or b""),
        )
    return everyone


def _advice(lobby: Lobby, arrival: Arrival, now_s: float) -> Advice | None:
    if lobby.is_fetching_briefly:
        return None
    proposal = lobby.proposal
    if keys := lobby.still_fetching:
        return Advice(Advises.SENDING_CARDS(who=tuple(proposal.players[key].name for key in keys)))
    advice = lobby.advice
    if advice is None or arrival.digest != _what_we_fetch(lobby):
        return advice
    return replace(advice, text=about_the_download(advice.text, arrival, now_s))


def _what_we_fetch(lobby: Lobby) -> bytes:
    """The hash of the parcel that we wait for, or else of the deck."""
    awaited = lobby.exchange.awaited
    if awaited is None:
        return lobby.proposal.deck_hash
    return awaited.digest


def about_the_download(what: Fact, arrival: Arrival, now_s: float) -> Fact:
    """`what` is the sentence that says what is being fetched."""
    if now_s - arrival.moved_s >= _STALLED_S:
        return Advises.DOWNLOAD_STALLED()
    if not arrival.total_bytes:
        return what
    # In steps of ten, since plain mode reads each one out.
    tenths = 10 * arrival.received_bytes // arrival.total_bytes
    kilobytes = in_figures(ceil(arrival.total_bytes / 1000))
    progress = Advises.DOWNLOADED(percent=10 * tenths, kilobytes=kilobytes)
    return Common.TWO_SENTENCES(first=what, second=progress)
