"""Which language a run of lanplay speaks."""

import os

from lanplay.errors import LanplayError
from lanplay.i18n.language import ENGLISH, code_in, codes, load, own_name, speak, system_code
from lanplay.i18n.sentences import tr
from lanplay.storage.home import stored_settings


def choose_language(flag: str | None, as_json: bool) -> None:
    """The flag outranks LANPLAY_LANG, then comes the preference, and last the system.

    JSON mode is always in English, but still refuses a language that doesn't exist.
    """
    # If the language that is asked for is refused, the refusal is in this one.
    if as_json:
        speak(load(ENGLISH))
    else:
        speak(load(_preferred_code()))
    asked = flag
    if asked is None:
        asked = os.environ.get("LANPLAY_LANG") or None
    if asked is None:
        return
    code = code_in(asked)
    if code is None:
        raise LanplayError(
            tr(
                "lanplay has no language called “{asked}”. It has {languages}.",
                asked=asked,
                languages=tuple(f"{known} ({own_name(known)})" for known in codes()),
            )
        )
    if not as_json:
        speak(load(code))


def _preferred_code() -> str:
    preference = str(stored_settings().get("language"))
    return code_in(preference) or system_code()
