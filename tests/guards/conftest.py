"""These tests need the binary in YESMAN, and the libraries. `.ci/guards` sees to both."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def yesman():
    binary = os.environ.get("YESMAN") or pytest.fail("set YESMAN to the path of the binary")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

    def yesman(*arguments):
        return subprocess.run(
            [binary, *map(str, arguments)],
            cwd=ROOT,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
            timeout=600,
        )

    return yesman


@pytest.fixture
def run(yesman, tmp_path):
    """The results of `yesman run` without its controls, by key."""

    def run(stack, *options, suite="support", ids=(), modes="full", jobs=1, invalid=False):
        options = [*options, "--mode", modes, "--jobs", jobs, "--db", tmp_path / "runs.db"]
        options += [part for each in ids for part in ("--id", each)]
        stacks = stack if isinstance(stack, list) else [stack]
        options += [part for each in stacks for part in ("--stack", each)]
        ran = yesman("run", suite, "--format", "jsonl", *options)
        assert ran.returncode in ((3,) if invalid else (0, 1)), ran.stderr
        assert "warning" not in ran.stderr.lower(), ran.stderr
        results = [json.loads(line) for line in ran.stdout.split("\n") if line]
        results = [each for each in results if "control" not in each]
        prefix = "{stack} " if len(stacks) > 1 else ""
        found = {prefix.format(**each) + each["key"]: each for each in results}
        assert found, ran.stderr
        assert any(each["outcome"] == "invalid" for each in found.values()) == invalid
        return found

    return run


@pytest.fixture
def stack_of(tmp_path):
    """Writes a stack of one guard, with these files beside it."""

    def stack_of(files=None, **guard):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(text)
        (tmp_path / "stack.yaml").write_text(json.dumps({"guards": [{"name": "mine", **guard}]}))
        return tmp_path / "stack.yaml"

    return stack_of
