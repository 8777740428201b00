"""`lanplay history`: list, show, export and delete past games."""

import json
import time
from pathlib import Path

from lanplay.cli import audit as audit_report
from lanplay.cli.stored_games import checked_path, find_game, find_games, stored_games
from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.i18n.system_errors import cause
from lanplay.record.audit import audit_file
from lanplay.record.summary import worded
from lanplay.storage.archive import Archive, game_id
from lanplay.storage.home import data_folder
from lanplay.text import harmless
from lanplay.ui.output import say
from lanplay.ui.wording.game import variant_name, verdict_name


def run(action: str, which: str | None, file: str | None, as_json: bool) -> int:
    games = stored_games()
    if action == "list":
        archive = Archive(data_folder())
        rows = [_row(archive, number, path) for number, path in enumerate(games, start=1)]
        lines = map(json.dumps, rows) if as_json else _table(rows)
        for line in lines:
            say(line)
        return 0
    if action == "show":
        audit_report.run([str(find_game(games, which or "1"))], as_json)
        return 0
    if action == "export":
        text, files = _export(find_games(games, which or "1"), file)
    elif which is None:
        raise LanplayError(
            tr("Say which game to delete, by its number in `lanplay history`, or: all.")
        )
    else:
        try:
            game = None if which == "all" else find_game(games, which)
            text, files = _delete(game, every_copy=game is None or which == game_id(game))
        except OSError as error:
            path = str(error.filename or data_folder())
            problem = tr("Can't delete it: {cause} ({path}).", cause=cause(error), path=path)
            raise LanplayError(problem) from None
    say(json.dumps({"event": action, "files": files, "message": text}) if as_json else text)
    return 0


def _row(archive: Archive, number: int, path: Path) -> dict[str, object]:
    try:
        facts = worded(archive.summary(path) or {}) or audit_file(path).summary()
        played = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
    except (LanplayError, OSError):
        facts, played = {"verdict": "unreadable"}, ""
    own = {"event": "game", "number": number, "id": game_id(path), "played": played}
    return facts | own | {"transcript": str(path)}


def _table(rows: list[dict[str, object]]) -> list[str]:
    if not rows:
        return [tr("No games yet. Try one with `lanplay demo`.")]
    lines = []
    # The last game comes last, where a terminal leaves it in sight.
    for row in reversed(rows):
        game, players = GAMES.get(str(row.get("game"))), row.get("players")
        variant, verdict = str(row.get("variant")), verdict_name(str(row.get("verdict")))
        what = f"{game.title} ({variant_name(game, variant)})" if game else tr("A damaged file")
        who = ", ".join(map(str, players)) if isinstance(players, list) else row["transcript"]
        lines.append(harmless(f"{row['number']:>4}  {row['played']}  {what}, {verdict}"))
        lines.append(harmless(f"      {who}. {row.get('outcome', '')}"))
        if caveats := row.get("caveats_in_short"):
            lines.append(harmless("      " + tr("Caveats: {caveats}", caveats=str(caveats))))
    return [
        *lines,
        "",
        # Translators: all but FILE is typed as it stands.
        tr("lanplay history show 1 | export 1 [FILE] | export evening [FILE] | delete 1"),
    ]


def _export(transcripts: list[Path], file: str | None) -> tuple[str, list[str]]:
    from lanplay.ui.export import export

    target = export(transcripts, checked_path(file) if file else None)
    text = tr("Wrote {path}. It opens in a browser, with no internet.", path=harmless(str(target)))
    return text, [str(target)]


def _delete(transcript: Path | None, every_copy: bool) -> tuple[str, list[str]]:
    """With None, all games."""
    from lanplay.storage.forgetting import forget

    gone = forget(data_folder(), transcript, every_copy)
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
    return " ".join(told), list(map(str, gone.transcripts))
