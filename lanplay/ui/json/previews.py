"""The fields of the events about a player's own cards."""

from lanplay.session.previews import OtherGame, Preview
from lanplay.ui.json.events import Event
from lanplay.ui.wording.files import waiting_cards


def json_preview(preview: Preview) -> Event:
    return {
        "id": preview.id,
        "source": preview.source,
        "name": preview.name,
        "game": preview.game_id,
        "count": preview.count,
        "photos": preview.photos,
        "cards": [card.as_json() for card in preview.cards],
        "notes": preview.notes,
        "choices": [choice.as_json() for choice in preview.choices],
    }


def json_other_game(other: OtherGame | None) -> Event | None:
    if other is None:
        return None
    return {"message": waiting_cards(other), "count": other.cards, "fix": other.settings}
