"""`lanplay history`: list, show, export and delete past games."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from lanplay.cli import audit as audit_report
from lanplay.cli.stored_games import checked_path, find_game, find_games, stored_games
from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.record.audit import audit_file
from lanplay.record.summary import worded
from lanplay.storage.archive import Archive, game_id
from lanplay.storage.forgetting import Forgotten, forget
from lanplay.storage.home import data_folder
from lanplay.text import harmless
from lanplay.ui.output import say
from lanplay.ui.wording.game import variant_name, verdict_name


def run(action: str, which: str | None, file: str | None, as_json: bool) -> int:
    games = stored_games()
    if action == "list":
        _list(games, as_json)
    elif action == "show":
        transcript = find_game(games, which or "1")
        audit_report.run([str(transcript)], as_json)
    elif action == "export":
        _export(find_games(games, which or "1"), file, as_json)
    else:
        _delete(games, which, as_json)
    return 0


def _list(games: list[Path], as_json: bool) -> None:
    archive = Archive(data_folder())
    rows = [_row(archive, number, path) for number, path in enumerate(games, start=1)]
    lines = map(json.dumps, rows) if as_json else _table(rows)
    for line in lines:
        say(line)


def _row(archive: Archive, number: int, path: Path) -> dict[str, object]:
    try:
        summary = _summary(archive, path)
        played = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
    except (LanplayError, OSError):
        summary = {"verdict": "unreadable"}
        played = ""
    return {
        **summary,
        "event": "game",
        "number": number,
        "id": game_id(path),
        "played": played,
        "transcript": str(path),
    }


def _summary(archive: Archive, path: Path) -> dict[str, object]:
    """The stored one if it will do, since an audit is slow."""
    stored = archive.summary(path)
    if stored and (summary := worded(stored)):
        return summary
    return audit_file(path).summary()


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
    yield f"{row['number']:>4}  {row['played']}  {what}, {verdict}"

    players = row.get("players")
    who = ", ".join(map(str, players)) if isinstance(players, list) else row["transcript"]
    yield f"      {who}. {row.get('outcome', '')}"
    if caveats := row.get("caveats_in_short"):
        yield "      " + tr("Caveats: {caveats}", caveats=caveats)


def _export(transcripts: list[Path], file: str | None, as_json: bool) -> None:
    from lanplay.ui.export import export

    target = checked_path(file) if file else None
    page = export(transcripts, target)
    message = tr("Wrote {path}. It opens in a browser, with no internet.", path=harmless(str(page)))
    _say_done("export", [page], message, as_json)


def _delete(games: list[Path], which: str | None, as_json: bool) -> None:
    if which is None:
        raise LanplayError(
            tr("Say which game to delete, by its number in `lanplay history`, or: all.")
        )
    try:
        if which == "all":
            gone = forget(data_folder(), None, every_copy=True)
        else:
            transcript = find_game(games, which)
            # A number stands for one file, and an id for all of that game.
            gone = forget(data_folder(), transcript, every_copy=which == game_id(transcript))
    except OSError as error:
        path = str(error.filename or data_folder())
        problem = tr("Can't delete it: {cause} ({path}).", cause=cause(error), path=path)
        raise LanplayError(problem) from None
    _say_done("delete", gone.transcripts, _describe_deletion(gone), as_json)


def _describe_deletion(gone: Forgotten) -> str:
    told = [
        tr_plural(
            "Deleted {n} game from this laptop. The other players keep their own copies.",
            "Deleted {n} games from this laptop. The other players keep their own copies.",
            gone.games,
        )
    ]
    if gone.gave_up_a_seat:
        told.append(
            tr("A game was still under way: if it goes on, you can join it as a new player.")
        )
    if gone.in_use:
        told.append(
            tr(
                "The journal of a game under way remains, with its picks, since lanplay is "
                "running. Close that window, and run `lanplay history delete all`."
            )
        )
    return " ".join(told)


def _say_done(event: str, files: Iterable[Path], message: str, as_json: bool) -> None:
    if as_json:
        say(json.dumps({"event": event, "files": list(map(str, files)), "message": message}))
    else:
        say(message)
