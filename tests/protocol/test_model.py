import os

import pytest

from protocol.model import check

FIGURES = """
State-vector 164 byte, depth reached 574, errors: {errors}
   161985 states, stored
  155.899	total actual memory usage
"""


@pytest.fixture
def tools():
    if missing := check.missing_tools():
        reason = f"the model needs {' and '.join(missing)}"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)


def name_of(case):
    subject = "-without-".join((case.watch, *case.off))
    name = f"{subject} {case.bounds} regroups {case.bounds.regroups or 'any'}"
    return name.replace(",", "").replace(" ", "-")


@pytest.mark.slow
@pytest.mark.parametrize("case", check.QUICK, ids=name_of)
def test_spin_finds_a_trace_exactly_where_one_is_expected(tools, case):
    result = check.search(case, with_trace=True)
    assert result.has_trace == case.expects_trace, result.trace
    assert bool(result.trace) == result.has_trace


@pytest.mark.parametrize(
    "report",
    [
        "",
        "error: max search depth too small" + FIGURES.format(errors=0),
        "pan: reached -DMEMLIM bound\nWarning: Search not completed" + FIGURES.format(errors=0),
        "pan:1: assertion violated - invalid array index (at depth 9)" + FIGURES.format(errors=1),
        "pan:1: invalid end state (at depth 9)" + FIGURES.format(errors=1),
    ],
    ids=["silent", "out-of-depth", "out-of-memory", "bad-index", "stuck"],
)
def test_a_search_that_went_wrong_is_no_result(report):
    with pytest.raises(check.SpinError):
        check.read_result(report)


def test_an_unexpected_result_fails_the_command(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["check.py", "--quick"])
    monkeypatch.setattr(check, "missing_tools", list)
    monkeypatch.setattr(check, "search", lambda *_: check.read_result(FIGURES.format(errors=0)))
    assert check.main() == 1
    assert "UNEXPECTED" in capsys.readouterr().out
