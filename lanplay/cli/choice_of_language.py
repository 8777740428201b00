"""Which language a run of lanplay speaks."""

import os

from lanplay.errors import LanplayError
from lanplay.i18n.language import ENGLISH, code_in, codes, load, own_name, speak, system_code
from lanplay.i18n.sentences import tr
from lanplay.storage.home import stored_settings


def choose_language(flag: str | None, as_json: bool) -> None:
    """The flag outranks LANPLAY_LANG, then comes the preference, and last the system."""
    speak(load(ENGLISH if as_json else _preferred_code()))
    asked = flag if flag is not None else os.environ.get("LANPLAY_LANG") or None
    if asked is None:
        return
    if (code := code_in(asked)) is None:
        raise LanplayError(
            tr(
                "lanplay has no language called “{asked}”. It has {languages}.",
                asked=asked,
                languages=tuple(f"{code} ({own_name(code)})" for code in codes()),
            )
        )
    if not as_json:
        speak(load(code))


def _preferred_code() -> str:
    return code_in(str(stored_settings().get("language"))) or system_code()
