"""Drives a guard in its own process, as yesman does."""

import json
import subprocess
import sys

from process import TARGETS

COMMAND = [sys.executable, "-m", "yesman.guard"]


def message(hook, slot=0, run="1", **fields):
    return {"hook": hook, "slot": slot, "run": run, **fields}


def converse(messages, *arguments, command=COMMAND):
    """The guard's lines, when all of these are sent at once."""
    lines = "".join(json.dumps(each) + "\n" for each in messages)
    ran = start([*command, *arguments], lines)
    assert ran.returncode == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.split("\n")[:-1]]


def start(command, lines=""):
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 60}
    return subprocess.run(command, cwd=TARGETS, input=lines, **options)
