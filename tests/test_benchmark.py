"""The benchmark's driver still fits the product. Nothing here depends on speed."""

from pkgutil import resolve_name

from lanplay_protocol.crypto import Identity
from lanplay_protocol.frames import Frame
from lanplay_protocol.messages import Kind, sign_message
from lanplay_protocol.roster import EPOCH_BYTES
from tests.namespaces import require_namespaces
from tools.benchmark import reveal
from tools.benchmark.bench import Bench
from tools.benchmark.counted import count
from tools.benchmark.profiled import LAYERS
from tools.benchmark.report import Report, percentile


def test_a_few_real_reveals_make_a_table(tmp_path):
    require_namespaces()
    report = Report()
    reveal.on_loopback(Bench(tmp_path, rounds=2, players=[3]), report)
    row = report.markdown().splitlines()[2]
    assert row.startswith("| Reveal, 3 players, loopback, median |")
    assert row.endswith(" ms | – | – | ratio ≤ 3 | – |")
    assert len(list(tmp_path.glob("home-*/journals/*.journal"))) == 3


def test_the_profile_names_functions_that_exist():
    assert all(callable(resolve_name(name)) for names in LAYERS.values() for name in names)


def test_only_another_players_message_counts_as_relayed():
    author, game = Identity(bytes(32)), bytes(32)
    message = sign_message(author, Kind.START, game, (bytes(EPOCH_BYTES), 1), game)
    frame = Frame.MESSAGES.of(game, [message.raw])
    assert count(frame, author.key) == {
        "frames": 1,
        "messages": 1,
        "bytes": len(frame),
        "relayed": 0,
    }
    assert count(frame, b"someone else")["relayed"] == 1


def test_a_reach_is_judged_by_the_ratio():
    report = Report()
    report.against_baseline("Quick", "ms", 6, 2, most_times=3)
    report.against_baseline("Slow", "ms", 7, 2, most_times=3)
    assert report.markdown().splitlines()[2:4] == [
        "| Quick | 6.00 ms | 2.00 ms | 3.00 | ratio ≤ 3 | yes |",
        "| Slow | 7.00 ms | 2.00 ms | 3.50 | ratio ≤ 3 | **no** |",
    ]
    assert percentile(range(1, 101), 99) == 99
