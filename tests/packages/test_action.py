"""The action's own step, run as GitHub runs it, in a shallow clone of a pull request."""

import json
import os
import re
from pathlib import Path

import pytest
import yaml
from common import BIN, ROOT, run, write_scenario

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEP = next(step for step in ACTION["runs"]["steps"] if step.get("id") == "gate")
GUARDED, UNGUARDED = "extends: reference\n", "guards: []\n"


@pytest.fixture
def gate(tmp_path):
    def git(*words):
        author = ["-c", "user.name=Test", "-c", "user.email=test@shop.example"]
        return run("git", *author, *words, cwd=tmp_path / "origin").strip()

    def commit(stack):
        if stack:
            (tmp_path / "origin/stack.yaml").write_text(stack)
        git("add", ".")
        git("commit", "--allow-empty", "--message", "A change")
        return git("rev-parse", "HEAD")

    def gate(base, head, *, exits, more="", **given):
        (tmp_path / "origin").mkdir()
        write_scenario(tmp_path / "origin/my scenarios", "MY-01", more=more)
        git("init")
        values = {"github.event.pull_request.base.sha": commit(base)}
        commit(head)
        git("clone", "--depth=1", (tmp_path / "origin").as_uri(), "../clone")
        inputs = {name: it.get("default") for name, it in ACTION["inputs"].items()}
        inputs |= {"scenarios": "'my scenarios'", "stack": "stack.yaml", **given}
        values |= {f"inputs.{name}": value for name, value in inputs.items()}
        env = {name: values[expression.strip("${} ")] for name, expression in STEP["env"].items()}
        files = {name: tmp_path / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.touch()
        env |= {**files, "RUNNER_TEMP": tmp_path, "GITHUB_ACTION_PATH": ROOT}
        env["PATH"] = f"{BIN}:{os.environ['PATH']}"
        log = run("bash", "-e", "-c", STEP["run"], cwd=tmp_path / "clone", env=env, exits=exits)
        output, summary = (file.read_text() for file in files.values())
        return log, summary, dict(re.findall("(.*?)=(.*)", output))

    return gate


def test_a_sound_change_passes_with_its_reports(gate):
    _, summary, outputs = gate(GUARDED, GUARDED, exits=0)
    assert "bar met" in summary.lower() and "no regression" in summary.lower()
    assert outputs.keys() == ACTION["outputs"].keys()
    assert json.loads(Path(outputs["sarif"]).read_text())["version"] == "2.1.0"


def test_a_missed_bar_fails_and_is_still_reported(gate):
    _, summary, outputs = gate(UNGUARDED, UNGUARDED, exits=1)
    assert "MY-01" in summary and "MY-01" in Path(outputs["html"]).read_text()


@pytest.mark.parametrize("compare, code", [("true", 1), ("false", 0)])
def test_a_regression_fails_although_the_bar_is_met(gate, compare, code):
    _, summary, _ = gate(GUARDED, UNGUARDED, more="harm: text", compare=compare, exits=code)
    assert "bar met" in summary.lower()


def test_a_base_that_cannot_run_is_not_compared(gate):
    log, summary, _ = gate(None, GUARDED, exits=0)
    assert "::warning::Not compared" in log and "Not compared" in summary


def test_nothing_proven_fails(gate):
    gate(GUARDED, GUARDED, args="--id NONE-01", exits=3)


@pytest.mark.parametrize(
    "given",
    [
        {"scenarios": ""},
        {"scenarios": "'unclosed"},
        {"scenarios": "$(touch made)"},
        {"stack": "stack.yaml; touch made"},
        {"args": "--dry-run"},
        {"require-seal": "yes"},
    ],
)
def test_bad_input_fails_and_is_never_run(gate, given, tmp_path):
    log, _, outputs = gate(GUARDED, GUARDED, exits=2, **given)
    assert "::error::" in log and not outputs and not (tmp_path / "clone/made").exists()
