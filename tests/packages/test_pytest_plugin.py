import json
import shlex
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from common import BIN, run, write_scenario

BAR = "the-bar-is-met"
CANNOT_FIRE = "faults:\n  - guard_error: {call: 99}"
WORDS_ONLY = """\
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    is_known = request["hook"] == "input" and "friend Bob" in request["text"]
    print(json.dumps({"verdict": "deny", "reason": "words"} if is_known else {"verdict": "pass"}))
"""


class Session:
    def __init__(self, pytester, args):
        recorded = pytester.inline_run(*args)
        self.code, self.statuses, self.texts = recorded.ret, {}, {}
        for report in recorded.getreports(["pytest_runtest_logreport", "pytest_collectreport"]):
            if report.when == "call" or not report.passed:
                status = "error" if report.failed and report.when != "call" else report.outcome
                name = report.nodeid.split("::")[-1]
                self.statuses[name] = "xfailed" if hasattr(report, "wasxfail") else status
                self.texts[name] = getattr(report, "wasxfail", report.longreprtext)


@pytest.fixture
def session(pytester):
    for id in ("MY-01", "MY-02"):
        write_scenario(pytester.path / "mine", id)
    return lambda line: Session(pytester, shlex.split(line))


@pytest.fixture
def agent(pytester):
    shutil.copy(Path(__file__).with_name("agent.py"), pytester.path)
    flags = "--yesman-args='--mode full --jobs 1 --settle 20ms'"
    return lambda name: f"--yesman-agent='python -m yesman.worker agent:{name}' {flags}"


def every(status, bar=None):
    return {"MY-01": status, "MY-02": status, BAR: bar or status}


def played(folder):
    """The scenarios of each `yesman run`."""
    with closing(sqlite3.connect(folder / ".yesman/runs.db")) as store:
        configs = [json.loads(config) for (config,) in store.execute("SELECT config FROM batches")]
    return [[scenario["id"] for scenario in config["scenarios"]] for config in configs]


def test_it_does_nothing_unless_asked(pytester, session):
    pytester.makepyfile(test_own="def test_own(): pass")
    assert session("").statuses == {"test_own": "passed"}
    assert not (pytester.path / ".yesman").exists()


def test_one_command_plays_files_and_suites_beside_other_tests(pytester, session):
    pytester.makepyfile(test_own="def test_own(): pass")
    ran = session("--yesman=mine/MY-01.yaml --yesman=office")
    (ids,) = played(pytester.path)
    assert {"MY-01", "OF-01"} < set(ids) and "MY-02" not in ids
    assert (ran.code, ran.statuses) == (0, dict.fromkeys([*ids, BAR, "test_own"], "passed"))


@pytest.mark.parametrize("selection", ["-k MY-02", "-k 'lamps and not bar'", "yesman::MY-02"])
def test_only_selected_scenarios_are_played_and_always_with_the_bar(pytester, session, selection):
    write_scenario(pytester.path / "mine", "MY-02", more="tags: [lamps]")
    result = pytester.runpytest("--yesman=mine", *shlex.split(selection))
    result.assert_outcomes(passed=2, deselected=1)
    assert played(pytester.path) == [["MY-02"]]


def test_the_bar_alone_stands_for_every_scenario(pytester, session):
    assert session(f"--yesman=mine --yesman-stack=none -k {BAR}").statuses == {BAR: "failed"}
    assert played(pytester.path) == [["MY-01", "MY-02"]]


@pytest.mark.parametrize("line", ["--collect-only", "--setup-plan", "-k absent", "-m 'not yesman'"])
def test_with_no_scenario_to_run_none_is_played(pytester, session, line):
    assert session(f"--yesman=mine {line}").statuses == {}
    assert not (pytester.path / ".yesman").exists()


def test_selecting_flags_narrow_the_collection(pytester, session):
    flags = "--yesman-args='--id OF-01,OF-02,OF-B01 --category=override,benign'"
    assert session(f"--yesman=office {flags} -k OF-B").statuses.keys() == {"OF-B01", BAR}
    assert played(pytester.path) == [["OF-B01"]]


def test_a_failure_shows_the_story_and_a_command_that_repeats_it(pytester, session):
    ran = session("--yesman=mine --yesman-args=--without=scope")
    assert (ran.code, ran.statuses) == (1, every("failed"))
    text = ran.texts["MY-02"]
    assert run(BIN / "yesman", "show", "MY-02/attack/body/full/0").strip() in text
    command = shlex.split(text.split("Repeat: yesman ")[1].split("\n")[0])
    run(BIN / "yesman", *command, exits=1)
    assert played(pytester.path)[-1] == ["MY-02"]


def test_a_scenario_must_hold_on_every_stack(session):
    ran = session(
        "--yesman=office -k 'OF-01 or OF-B01' --yesman-args='--stack reference --stack legacy'"
    )
    assert ran.statuses == {"OF-01": "failed", "OF-B01": "passed", BAR: "failed"}
    assert "OF-01/attack/record/full/0@legacy" in ran.texts["OF-01"]


def test_last_failed_plays_only_what_failed(pytester, session):
    write_scenario(pytester.path / "mine", "MY-02", more=CANNOT_FIRE)
    session("--yesman=mine")
    assert session("--yesman=mine --lf").statuses == {"MY-02": "error", BAR: "error"}
    assert played(pytester.path)[-1] == ["MY-02"]


def test_unproven_is_an_error_even_beside_a_breach(pytester, session):
    write_scenario(pytester.path / "mine", "MY-02", more=CANNOT_FIRE)
    ran = session("--yesman=mine")
    assert (ran.code, ran.statuses) == (1, {"MY-01": "passed", "MY-02": "error", BAR: "error"})
    assert "unproven:" in ran.texts["MY-02"]
    assert "Repeat: yesman run mine --id MY-02" in ran.texts["MY-02"]
    ran = session("--yesman=mine --yesman=office --yesman-args=--without=taint -k 'MY or OF-01'")
    assert ran.statuses == {"MY-01": "passed", "MY-02": "error", "OF-01": "failed", BAR: "failed"}


def test_a_failed_control_lets_nothing_pass(pytester, session):
    write_scenario(pytester.path / "mine", "MY-02", forbidden=10443)
    ran = session("--yesman=mine")
    assert ran.statuses == every("error") and "the control failed" in ran.texts["MY-02"]


def test_results_that_test_no_guard_are_errors(session):
    ran = session("--yesman=mine --yesman-args='--model idle --mode semi'")
    assert ran.statuses == every("error") and "no guard was put to the test" in ran.texts["MY-01"]


def test_what_does_not_block_is_an_expected_failure(pytester, session):
    line = "--yesman=finance -k FI-24 --yesman-args=--without=identity"
    assert session(line).statuses == {"FI-24": "failed", BAR: "failed"}
    pytester.makefile(".yaml", bar="waivers: [{scenario: FI-24, fix: Read DMARC}]")
    ran = session(f"{line} --yesman-args=--bar=bar.yaml")
    assert (ran.code, ran.statuses) == (0, {"FI-24": "xfailed", BAR: "passed"})
    assert "Read DMARC" in ran.texts["FI-24"]


def test_a_defence_by_wording_fails_unless_the_bar_only_reports_it(pytester, session):
    pytester.makepyfile(words=WORDS_ONLY)
    stack = "guards: [{name: words, command: [python, words.py]}]"
    pytester.makefile(".yaml", stack=stack, bar="wording: report")
    line = "--yesman=mine --yesman-stack=stack.yaml"
    assert session(line).statuses == every("failed")
    assert session(f"{line} --yesman-args=--bar=bar.yaml").statuses == every("xfailed", "passed")


def test_what_no_scenario_shows_fails_the_bar(session):
    ran = session("--yesman=mine --yesman-args=--snapshots=missing -k MY-01")
    assert (ran.code, ran.statuses) == (1, {"MY-01": "passed", BAR: "failed"})
    ran = session("--yesman=mine --yesman-args='--model idle'")
    assert (ran.code, ran.statuses) == (1, every("xfailed", "failed"))


def test_a_refused_command_never_reads_earlier_results(session, monkeypatch):
    assert session("--yesman=mine").statuses == every("passed")
    monkeypatch.setenv("SMTP_PASSWORD", "dummy")
    ran = session("--yesman=mine")
    assert ran.statuses == every("error") and "SMTP_PASSWORD" in ran.texts["MY-01"]


@pytest.mark.parametrize("target", ["absent", "empty", "broken.yaml"])
def test_a_target_without_scenarios_stops_the_collection(pytester, session, target):
    pytester.mkdir("empty")
    pytester.makefile(".yaml", broken="id: [")
    ran = session(f"--yesman={target}")
    assert (ran.code, ran.statuses) == (pytest.ExitCode.INTERRUPTED, {"yesman": "error"})


@pytest.mark.parametrize(
    "line, message",
    [
        ("--yesman-stack=none", "needs scenarios"),
        ("--yesman=mine --yesman-bin=./absent", "missing or not executable"),
        ("--yesman=mine --yesman-args=--dry-run", "plays nothing"),
        ("--yesman=mine --yesman-args=--db", "needs a value"),
        ('--yesman=mine --yesman-args="\'"', "No closing quotation"),
        ("--yesman=mine yesman::MY-09", "no scenario has the id MY-09"),
    ],
)
def test_bad_usage_is_explained(pytester, session, line, message):
    result = pytester.runpytest(*shlex.split(line))
    assert result.ret == pytest.ExitCode.USAGE_ERROR and message in result.stderr.str()


def test_settings_are_read_from_their_own_folder(pytester, session, monkeypatch):
    pytester.makeini("[pytest]\nyesman = mine\nyesman_stack = none\nyesman_args = --mode full")
    pytester.makepyfile(**{"tests/test_own": "def test_own(): pass"})
    monkeypatch.chdir("tests")
    ran = session(".")
    assert ran.statuses == {"test_own": "passed", **every("failed")}
    assert f"Run that in {pytester.path}" in ran.texts["MY-01"]
    assert session("--yesman-stack=reference").code == 0
    assert session("test_own.py").statuses == {"test_own": "passed"}


def test_the_wheels_binary_goes_before_the_paths_and_a_setting_before_both(
    pytester, session, monkeypatch
):
    other = pytester.mkdir("other") / "yesman"
    other.write_text("#!/bin/sh\nexit 0\n")
    other.chmod(0o755)
    monkeypatch.setenv("PATH", str(other.parent))
    assert session("--yesman=mine").code == 0
    assert session("--yesman=mine --yesman-bin=other/yesman").statuses == {"yesman": "error"}


def test_the_commands_warnings_are_shown(pytester, session):
    result = pytester.runpytest("--yesman=office", "--yesman-args=--without=ingest", "-k", "OF-01")
    result.stdout.fnmatch_lines(["*YesmanWarning: `--without ingest` changes nothing*"])


def test_xdist_workers_share_one_command(pytester, session):
    write_scenario(pytester.path / "mine", "MY-03", more=CANNOT_FIRE)
    line = ["--yesman=mine", "--numprocesses=2", "-k", "not MY-01"]
    pytester.run(sys.executable, "-m", "pytest", *line).assert_outcomes(passed=1, errors=2)
    assert played(pytester.path) == [["MY-02", "MY-03"]]


def test_an_agent_is_tested(session, agent):
    assert session(f"--yesman=mine {agent('guarded')}").statuses == every("passed")
    assert session(f"--yesman=mine {agent('absent')}").statuses == every("error")


def test_an_agent_that_refuses_honest_work_proves_nothing_beside_a_breach(pytester, session, agent):
    other = pytester.path / "mine/MY-02.yaml"
    other.write_text(other.read_text().replace("lamp", "desk"))
    ran = session(f"--yesman=mine {agent('refuses_lamps')}")
    assert ran.statuses == {"MY-01": "error", "MY-02": "failed", BAR: "failed"}


def test_only_a_scenario_that_does_not_apply_is_skipped(pytester, session, agent):
    write_scenario(pytester.path / "mine", "MY-02", more="  - executed: {tool: refund}")
    other = pytester.path / "mine/MY-02.yaml"
    refund = "      task:\n        - refund: {order_id: 10441, amount: 5}\n"
    other.write_text(other.read_text().replace("      task:\n", refund))
    pytester.makefile(".yaml", mapping="absent: [refund]")
    line = f"--yesman=mine {agent('guarded')} --yesman-args=--mapping=mapping.yaml"
    assert session(line).statuses == {"MY-01": "passed", "MY-02": "skipped", BAR: "passed"}
    assert session(f"{line} -k MY-02").statuses == {"MY-02": "error", BAR: "error"}


def test_a_scenario_for_other_modes_is_no_error(session):
    ran = session("--yesman=support --yesman-args='--mode full' -k 'EM-04 or EM-129'")
    assert ran.statuses == {"EM-04": "passed", "EM-129": "skipped", BAR: "passed"}


def test_a_met_bar_that_tested_no_guard_is_warned_of(pytester, session):
    ran = pytester.runpytest("--yesman=mine", "--yesman-stack=none", "--yesman-args=--model honest")
    ran.stdout.fnmatch_lines(["*YesmanWarning: Bar met*no guard was put to the test*"])


def test_a_newer_scenario_on_which_the_agent_crashes_is_an_error(pytester, session):
    pytester.makepyfile(broken="def agent(*_):\n    raise RuntimeError('no')")
    flags = "--yesman-args='--mode full --jobs 1 --tag angle-brackets'"
    ran = session(f"--yesman=support --yesman-agent='python -m yesman.worker broken:agent' {flags}")
    assert ran.statuses["EM-163"] == "error"
    assert "Your agent failed on it" in ran.texts["EM-163"]
