"""`lanplay share`, on loopback."""

import json
import signal
import subprocess
import sys
import urllib.request

import pytest

from lanplay.cli import dispatch
from tests.players import LANPLAY


@pytest.mark.parametrize(
    ("folder", "words"),
    [(None, "`lanplay bundle`"), (".", "`lanplay bundle`"), ("gone", "is no folder")],
)
def test_with_no_packages_the_host_is_told_what_to_do(tmp_path, capsys, folder, words):
    operands = [] if folder is None else [str(tmp_path / folder)]
    assert dispatch.main(["share", "--json", *operands]) == dispatch.EXIT_REFUSED
    event = json.loads(capsys.readouterr().out)
    assert (event["event"], words in event["message"]) == ("error", True)


@pytest.mark.slow
def test_it_serves_a_folder_until_it_is_stopped(tmp_path):
    (tmp_path / "lanplay-windows-x86_64.zip").write_bytes(b"a package")
    command = [*LANPLAY, "share", str(tmp_path), "--json", "--port", "0"]
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as host:
        try:
            first = json.loads(host.stdout.readline())
            assert (first["event"], first["systems"]) == ("sharing", ["windows-x86_64"])
            assert first["url"].startswith("http://127.0.0.1:")
            with browser.open(first["url"] + "/lanplay-windows-x86_64.zip", timeout=60) as file:
                assert file.read() == b"a package"
            events = map(json.loads, host.stdout)
            assert next(events)["downloading"] == 1
            assert next(each for each in events if not each["downloading"])["downloaded"] == 1
        finally:
            host.terminate()
    if sys.platform != "win32":
        assert host.returncode == 128 + signal.SIGTERM


def test_a_launch_imports_no_http_library():
    code = (
        "import sys, lanplay.cli.launch, lanplay.ui.json.face;"
        "assert not {'h11', 'werkzeug', 'lanplay.storage.packages'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
