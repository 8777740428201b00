"""Which response a request gets: the page, one of the files or a part of it, or a refusal.

A request's path is only ever compared with the files' names, and never reaches the file system.
Nothing of a request is repeated in a response. All of this blocks, so it is run in a thread.
"""

import io
from http import HTTPStatus
from pathlib import Path
from wsgiref.types import WSGIEnvironment

from werkzeug.exceptions import RequestedRangeNotSatisfiable
from werkzeug.utils import send_file
from werkzeug.wrappers import Request, Response
from werkzeug.wsgi import FileWrapper

from lanplay.i18n.language import ENGLISH, Language, code_in, load, speaking_to_a_guest, spoken
from lanplay.i18n.sentences import tr
from lanplay.net.pacing import log
from lanplay.net.web.content import Content, Visit
from lanplay.net.web.limits import CHUNK_BYTES, STALL_S

_PAGE_HEADERS = {
    # untranslated: for the browser
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "Cache-Control": "no-store",
}


def respond(environ: WSGIEnvironment, content: Content, url: str) -> Response:
    """`url` is where the caller has reached us. Whoever takes the response must close it."""
    try:
        return _respond(Request(environ), content, url)
    except Exception as error:
        # Werkzeug trips on some absurd headers, and no stranger's request may end a game.
        log("a browser's request caused %s", ascii(error)[:200])
        return not_understood(HTTPStatus.INTERNAL_SERVER_ERROR, url)


def _respond(request: Request, content: Content, url: str) -> Response:
    with speaking_to_a_guest(_language_of(request)):
        if request.method not in ("GET", "HEAD"):
            # untranslated: for the browser
            return _refusal(HTTPStatus.METHOD_NOT_ALLOWED, _start_at(url), {"Allow": "GET, HEAD"})
        if request.path == "/":
            return _page(request, content, url)
        path = content.files.get(request.path.removeprefix("/"))
        if path is None:
            return _refusal(HTTPStatus.NOT_FOUND, _start_at(url))
        return _file(request, path, url)


def is_download(environ: WSGIEnvironment, response: Response) -> bool:
    has_a_file = response.status_code in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT)
    return has_a_file and response.direct_passthrough and environ["REQUEST_METHOD"] == "GET"


def reaches_the_end(response: Response) -> bool:
    """Whether this download, which may be a resumed one, ends with the file's last byte."""
    part = response.content_range
    return not part or part.stop == part.length


def too_busy(environ: WSGIEnvironment) -> Response:
    with speaking_to_a_guest(_language_of(Request(environ))):
        why = tr("Too many downloads are under way. Try again in a minute.")
    return _refusal(HTTPStatus.SERVICE_UNAVAILABLE, why, {"Retry-After": str(int(STALL_S))})


def not_understood(status: int, url: str) -> Response:
    """In the host's language, since the caller's can't be read."""
    return _refusal(status, _start_at(url))


def _language_of(request: Request) -> Language:
    """A link on the page outranks the browser's own list."""
    accepted = [name for name, quality in request.accept_languages if quality > 0]
    for name in (request.args.get("lang", ""), *accepted):
        if code := code_in(name):
            return load(code)
    return load(ENGLISH)


def _page(request: Request, content: Content, url: str) -> Response:
    visit = Visit(url, request.user_agent.string, request.args.to_dict())
    headers = {**_PAGE_HEADERS, "Content-Language": spoken().code}
    return Response(content.page(visit), headers=headers, mimetype="text/html")


def _file(request: Request, path: Path, url: str) -> Response:
    environ = {**request.environ, "wsgi.file_wrapper": _in_chunks}
    try:
        file = send_file(path.absolute(), environ, "application/octet-stream", as_attachment=True)
    except RequestedRangeNotSatisfiable as error:
        headers = {"Content-Range": f"{error.units} */{error.length}"}
        return _refusal(HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, _start_over(), headers)
    except OSError:
        return _refusal(HTTPStatus.NOT_FOUND, _start_at(url))
    if file.status_code == HTTPStatus.PRECONDITION_FAILED:
        # Werkzeug would send the whole file with this refusal, and it would count as no download.
        file.close()
        return _refusal(HTTPStatus.PRECONDITION_FAILED, _start_over())
    return file


def _in_chunks(file: io.BufferedReader, _usual_size: int) -> FileWrapper:
    return FileWrapper(file, CHUNK_BYTES)


def _start_at(url: str) -> str:
    return tr("There is no such thing here. Open {url} in a browser.", url=url)


def _start_over() -> str:
    return tr("The file has no such part. Download it again from the start.")


def _refusal(status: int, why: str, headers: dict[str, str] | None = None) -> Response:
    return Response(why + "\n", status, headers, mimetype="text/plain")
