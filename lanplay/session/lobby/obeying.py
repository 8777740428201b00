"""What each command does in the lobby."""

from collections.abc import Callable

from lanplay.decks.cards import Photo
from lanplay.errors import LanplayError
from lanplay.games.base import Game, Settings
from lanplay.i18n.sentences import tr
from lanplay.record.pool import is_for, takes_traits
from lanplay.session import commands
from lanplay.session.commands import Command
from lanplay.session.lobby.lobby import Lobby
from lanplay.session.lobby.settings import PLAYERS_ONLY
from lanplay.session.lobby.tables import the_one
from lanplay.session.table_cards.cards import TableCards
from lanplay.session.table_cards.own_deck import NAMING_SETTINGS


def obey_in_lobby(
    command: Command,
    lobby: Lobby,
    cards: TableCards,
    only_watches: bool,
    notify: Callable[[str], None],
) -> None:
    """Raises LanplayError, and changes nothing, if it can't be done."""
    if not isinstance(command, commands.LobbyCommand):
        raise LanplayError(tr("That only works during a game, and this is the lobby."))
    if only_watches and _is_for_players_only(command):
        raise _no_say()
    match command:
        case commands.Ready(is_ready):
            lobby.set_ready(is_ready)
        case commands.Start():
            lobby.start_without_the_rest()
        case commands.ChangeSettings(settings):
            _check_whose_deck(settings, lobby)
            lobby.change(settings)
        case commands.UseDeck(deck):
            lobby.use_deck(deck)
        case commands.AddCards():
            _add_cards(command, lobby, cards, notify)
        case commands.TakeBack():
            cards.take_back()
        case commands.CaptionPhoto(number, caption):
            cards.photo_edits.set_caption(_own_photo(number, lobby, cards), caption)
        case commands.LeaveOutPhoto(number, is_left_out):
            cards.photo_edits.set_left_out(_own_photo(number, lobby, cards), is_left_out)
        case commands.Skip(player) | commands.Remove(player):
            lobby.vote_out(player)
        case commands.Unskip(player):
            lobby.take_back_vote(player)
        case commands.SitAt(table):
            lobby.gathering.move(table)
        case commands.Join(table):
            lobby.gathering.join(the_one(lobby.gathering.others, table))
        case _:
            raise NotImplementedError(type(command))


def add_for_the_next_game(
    command: commands.AddCards, game: Game, cards: TableCards, only_watches: bool
) -> None:
    """A card that is typed during this game. Raises LanplayError."""
    if only_watches:
        raise _no_say()
    _add(command, game, cards)


def _check_whose_deck(settings: Settings, lobby: Lobby) -> None:
    """Nobody but its owner can name the cards of a player's own deck."""
    owner = lobby.proposal.own_deck_of
    if owner is None or owner == lobby.key:
        return
    changes_the_deck = "deck" in settings
    names_a_card = any(settings.get(name) for name in NAMING_SETTINGS)
    if changes_the_deck or not names_a_card:
        return
    who = lobby.proposal.players[owner].name
    raise LanplayError(tr("Only {who} can tick or ban the traits of that deck. Ask them.", who=who))


def _no_say() -> LanplayError:
    return LanplayError(
        tr("A spectator has no say in the game or its cards. Ask a player, or take a seat.")
    )


def _is_for_players_only(command: Command) -> bool:
    """A spectator has no say in the game or its cards, and may give any other command."""
    if isinstance(command, commands.ChangeSettings):
        return any(name in PLAYERS_ONLY for name in command.settings)
    return isinstance(command, commands.UseDeck | commands.AddCards)


def _add_cards(
    command: commands.AddCards, lobby: Lobby, cards: TableCards, notify: Callable[[str], None]
) -> None:
    game = lobby.proposal.game
    _add(command, game, cards)
    if not _suits(game, command):
        notify(
            tr(
                "Some of your cards aren't for {game}. They wait for their own game.",
                game=game.title,
            )
        )


def _own_photo(number: int, lobby: Lobby, cards: TableCards) -> Photo:
    photos = cards.photos(with_deck=lobby.own_deck is not None)
    photo = None
    if 1 <= number <= len(photos):
        photo = photos[number - 1].card.photo
    if photo is None:
        raise LanplayError(tr("None of your photos has that number. Look at their list again."))
    return photo


def _add(command: commands.AddCards, game: Game, cards: TableCards) -> None:
    if command.is_typed and not _suits(game, command):
        raise LanplayError(_about_the_wrong_card(takes_traits(game)))
    new_cards = cards.add(command.cards, in_place_of=command.replaces or ())
    if not new_cards and command.replaces is None:
        raise LanplayError(tr("You have added that already."))


def _suits(game: Game, command: commands.AddCards) -> bool:
    return any(is_for(game, card) for card in command.cards)


def _about_the_wrong_card(wants_a_trait: bool) -> str:
    if wants_a_trait:
        return tr("This game's cards are traits. Give a trait, its definition and its colour.")
    return tr("This game's cards are texts and pictures. Give just the text.")
