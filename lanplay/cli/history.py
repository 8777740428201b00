"""`lanplay history`: list, show, export and delete past games.

The list is made from each game's stored summary, so that it needn't audit every transcript. A game
whose summary is missing or outdated is audited once, and its summary is then stored.
"""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lanplay.cli import audit as audit_report
from lanplay.cli.notices import tell
from lanplay.cli.progress_bar import progress_bar
from lanplay.cli.stored_games import checked_path, find_game, find_games, stored_games, stored_times
from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.record.past import stored_summary_of, summary_after_an_audit
from lanplay.storage.archive import Archive, game_id, is_demo
from lanplay.storage.forgetting import Forgotten, forget_all, forget_one
from lanplay.storage.game_times import GameTime, stored_time
from lanplay.storage.home import data_folder
from lanplay.storage.photo_edits import StoredPhotoEdits
from lanplay.storage.typed_cards import TypedCards
from lanplay.text import harmless
from lanplay.ui.output import say
from lanplay.ui.wording.game import variant_name, verdict_name

# Fewer old games are done with before a bar could be read.
_WORTH_A_BAR = 10


def run(action: str, which: str | None, file: str | None, as_json: bool) -> int:
    if action == "list":
        _list(as_json)
    elif action == "show":
        transcript = find_game(stored_games(), which or "1")
        audit_report.run([str(transcript)], as_json)
    elif action == "export":
        _export(find_games(stored_games(), which or "1"), file, as_json)
    else:
        _delete(which, as_json)
    return 0


def _list(as_json: bool) -> None:
    # Notices wait until the progress bar has gone.
    notices: list[str] = []
    times = stored_times()
    summaries = _summaries(Archive(data_folder(), notify=notices.append), times)
    for notice in notices:
        tell(notice)
    rows = [
        _row(number, path, times[path], summaries[path])
        for number, path in enumerate(times, start=1)
    ]
    if as_json:
        for row in rows:
            say(json.dumps(row))
    else:
        for line in _table(rows):
            say(line)


def _summaries(
    archive: Archive, times: Mapping[Path, GameTime]
) -> dict[Path, dict[str, object] | None]:
    """Each game's summary, or None if its file can't be read. Outdated ones are stored anew."""
    summaries = {path: stored_summary_of(archive, path) for path in times}
    outdated = [path for path in times if not (summaries[path] and stored_time(path))]
    # Translators: {time} is such as 00:12.
    line = tr("Checking older games, this once: {bar} {time} left", bar="<bar>", time="<time>")
    with progress_bar(line) as show:
        for done, path in enumerate(outdated):
            if len(outdated) >= _WORTH_A_BAR:
                show(done, len(outdated))
            archive.keep_time(path, times[path])
            with contextlib.suppress(LanplayError, OSError):
                summaries[path] = summaries[path] or summary_after_an_audit(archive, path)
    return summaries


def _row(
    number: int, path: Path, time: GameTime, summary: Mapping[str, object] | None
) -> dict[str, object]:
    if summary:
        played = time.played.strftime("%Y-%m-%d %H:%M")
    else:
        summary = {"verdict": "unreadable"}
        played = ""
    return {
        **summary,
        "event": "game",
        "number": number,
        "id": game_id(path),
        "played": played,
        "demo": is_demo(path),
        "transcript": str(path),
    }


def _table(rows: list[dict[str, object]]) -> Iterator[str]:
    if not rows:
        yield tr("No games yet. Try one with `lanplay demo`.")
        return
    # The last game comes last, where a terminal leaves it in sight.
    for row in reversed(rows):
        yield from map(harmless, _describe(row))
    yield ""
    # Translators: all but FILE is typed as it stands.
    yield tr("lanplay history show 1 | export 1 [FILE] | export evening [FILE] | delete 1")


def _describe(row: Mapping[str, Any]) -> Iterator[str]:
    """The row of a damaged file has no game, players or outcome."""
    if game := GAMES.get(str(row.get("game"))):
        variant = variant_name(game, str(row.get("variant")))
        what = f"{game.title} ({variant})"
    else:
        what = tr("A damaged file")
    verdict = verdict_name(str(row.get("verdict")))
    if row["demo"]:
        what = tr("Demo: {game}", game=what)
    yield f"{row['number']:>4}  {row['played']}  {what}, {verdict}"

    players = row.get("players")
    if isinstance(players, list):
        who = ", ".join(map(str, players))
    else:
        who = row["transcript"]
    yield f"      {who}. {row.get('outcome', '')}"
    if caveats := row.get("caveats_in_short"):
        yield "      " + tr("Caveats: {caveats}", caveats=caveats)


def _export(transcripts: list[Path], file: str | None, as_json: bool) -> None:
    from lanplay.ui.export import export

    target = None
    if file:
        target = checked_path(file)
    page = export(transcripts, target)
    message = tr("Wrote {path}. It opens in a browser, with no internet.", path=harmless(str(page)))
    _say_done("export", [page], message, as_json)


def _delete(which: str | None, as_json: bool) -> None:
    if which is None:
        raise LanplayError(
            tr("Say which game to delete, by its number in `lanplay history`, or: all.")
        )
    if which == "all":
        gone = forget_all(data_folder())
    else:
        transcript = find_game(stored_games(), which)
        # A number stands for one file, and an id for all of that game.
        gone = forget_one(data_folder(), transcript, every_copy=which == game_id(transcript))
    if gone.games or not gone.refused:
        told = [_describe_deletion(gone)]
        if which == "all" and _has_typed_anything():
            # Translators: the command stays as it is.
            told.append(
                tr("The cards and captions typed here stay until `lanplay cards delete all`.")
            )
        _say_done("delete", gone.transcripts, " ".join(told), as_json)
    if gone.refused:
        raise LanplayError("\n".join(_describe_refusals(gone)))


def _has_typed_anything() -> bool:
    cards = TypedCards(data_folder(), tell).read()
    captions = StoredPhotoEdits(data_folder(), tell).count_captions()
    return bool(cards or captions)


def _describe_refusals(gone: Forgotten) -> Iterator[str]:
    for folder, error in gone.refused.items():
        yield tr("Couldn't clean {folder}: {cause}.", folder=str(folder), cause=cause(error))
    yield tr("Make sure that you may write there and that no program is using it, and try again.")


def _describe_deletion(gone: Forgotten) -> str:
    told = [
        tr_plural(
            "Deleted {n} game from this laptop. The other players keep their own copies.",
            "Deleted {n} games from this laptop. The other players keep their own copies.",
            len(gone.games),
        )
    ]
    if gone.gave_up_a_seat:
        told.append(
            tr("A game was still under way: if it goes on, you can join it as a new player.")
        )
    for folder in gone.doubtful:
        told.append(
            tr(
                "{folder} has games that an older lanplay saved there for want of a data folder. "
                "They may be another player's, so they remain. To be rid of them, delete it.",
                folder=harmless(str(folder)),
            )
        )
    if gone.in_use:
        told.append(
            tr(
                "The journal of a game under way remains in {folder}, with its picks, since "
                "lanplay is running. Close that window, and run `lanplay history delete all`.",
                folder=harmless(str(gone.in_use[0].parent)),
            )
        )
    return " ".join(told)


def _say_done(event: str, files: Iterable[Path], message: str, as_json: bool) -> None:
    if as_json:
        say(json.dumps({"event": event, "files": list(map(str, files)), "message": message}))
    else:
        say(message)
