"""The benchmark's driver still fits the product. Nothing here depends on speed."""

import pytest

from tests.namespaces import require_namespaces
from tools.benchmark import reveal
from tools.benchmark.bench import Bench
from tools.benchmark.report import Report


@pytest.mark.slow
def test_a_few_real_reveals_make_a_table(tmp_path):
    require_namespaces()
    report = Report()
    reveal.on_loopback(Bench(tmp_path, rounds=2, players=[3]), report)
    row = report.markdown().splitlines()[2]
    assert row.startswith("| Reveal, 3 players, loopback |")
    assert row.endswith(" ms | – | – | ratio ≤ 5 | – |")
    assert len(list(tmp_path.glob("home-*/journals/*.journal"))) == 3


def test_a_goal_is_judged_by_the_ratio():
    report = Report()
    report.against_baseline("Quick", "ms", 6, 2, most_times=3)
    report.against_baseline("Slow", "ms", 7, 2, most_times=3)
    assert report.markdown().splitlines()[2:4] == [
        "| Quick | 6.00 ms | 2.00 ms | 3.00 | ratio ≤ 3 | yes |",
        "| Slow | 7.00 ms | 2.00 ms | 3.50 | ratio ≤ 3 | **no** |",
    ]
