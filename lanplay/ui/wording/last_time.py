"""The offer of the last evening's table, for the screen and plain mode."""

from lanplay.i18n.sentences import tr, tr_plural
from lanplay.session.view import LastTime
from lanplay.ui.wording.game import title

_MOST_FILES = 3


def about_last_time(offer: LastTime) -> str:
    """The company, the game and the cards."""
    company = list(offer.guests)
    if offer.bots:
        company.append(tr_plural("{n} bot", "{n} bots", offer.bots))
    game = title(offer.game, offer.settings)
    if company:
        told = [tr("Last time: {game} with {names}.", game=game, names=tuple(company))]
    else:
        told = [tr("Last time: {game}.", game=game)]
    if "family" in offer.settings:
        told.append(tr("The family setting was on."))
    if cards := _cards(offer):
        # Translators: {sources} is a list of files' names, and perhaps "typed ones".
        told.append(tr("Your cards: {sources}.", sources=cards))
    return " ".join(told)


def _cards(offer: LastTime) -> tuple[str, ...]:
    sources = list(offer.files)
    if len(sources) > _MOST_FILES:
        sources = [tr_plural("{n} file", "{n} files", len(sources))]
    if offer.has_typed_cards:
        # Translators: It follows "Your cards:".
        sources.append(tr("typed ones"))
    return tuple(sources)
