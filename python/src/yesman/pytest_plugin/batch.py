"""Runs the command, and reads what it stored: its runs, and JUnit's verdict on each case."""

import fcntl
import json
import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .command import Command

Run = dict[str, Any]


class NoResults(Exception):
    """The command left nothing to judge."""


@dataclass
class Case:
    """A control, or all the repeats of one attack or honest job."""

    batch: int
    name: str
    is_control: bool
    # JUnit's word: failure, error or skipped. It is empty for a pass.
    status: str
    message: str
    details: str
    runs: list[Run]


@dataclass
class Played:
    """What one `yesman run` came to."""

    code: int
    stderr: str
    # The scenarios that have one of the command's modes, and that its models can play.
    selected: set[str]
    # For each scenario that does not apply, what the agent lacks.
    set_aside: dict[str, str]
    # Those of them that were tried, and proved nothing.
    unplayable: list[str]
    # Whether the bar is met, and why.
    verdict: str = ""
    cases: dict[str, list[Case]] = field(default_factory=lambda: defaultdict(list))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def play(command: Command, ids: Sequence[str]) -> Played:
    """Plays the scenarios with these ids, or all if there are none."""
    store = command.folder / command.store
    words = [*command.selection(ids), *command.flags, "--db", command.store, "--format", "jsonl"]
    # The new batch is this command's, since sessions that share a store take turns.
    with locked(store.parent):
        latest = max(batches(store, after=0), default=0)
        ran = command.call("run", *words)
        made = batches(store, after=latest)
    if ran.returncode not in (0, 1, 3) or not made:
        raise NoResults(f"`yesman run` exited {ran.returncode} with no results:\n{ran.stderr}")
    if len(made) > 1:
        raise NoResults(f"another command wrote to {store} meanwhile: give this one its own --db")
    batch, config = made.popitem()
    notes, selected = config.get("notes", {}), {it["id"] for it in config["scenarios"]}
    set_aside, unplayable = notes.get("set_aside", {}), notes.get("unplayable", [])
    played = Played(ran.returncode, ran.stderr, selected, set_aside, unplayable)
    read(command, batch, played)
    return played


def batches(store: Path, after: int) -> dict[int, dict[str, Any]]:
    """The configuration of each batch. What is wrong with a store is the command's to say."""
    if not store.is_file():
        return {}
    try:
        with closing(sqlite3.connect(store)) as connection:
            rows = connection.execute("SELECT id, config FROM batches WHERE id > ?", [after])
            return {batch: json.loads(config) for batch, config in rows}
    except sqlite3.Error:
        return {}


def read(command: Command, batch: int, played: Played) -> None:
    def report(form: str) -> str:
        ran = command.call("report", "--db", command.store, f"--batch={batch}", f"--format={form}")
        if ran.returncode != 0:
            raise NoResults(f"`yesman report` exited {ran.returncode}:\n{ran.stderr}")
        return ran.stdout

    runs = defaultdict(list)
    for run in json_lines(report("jsonl")):
        runs[run["key"] if run["kind"] == "control" else without_repeat(run["key"])].append(run)
    for test in ElementTree.fromstring(report("junit")).iter("testcase"):
        name, group = test.get("name", ""), test.get("classname")
        problem = next((it for it in test if it.tag in ("failure", "error", "skipped")), None)
        status, message, details = "", "", ""
        if problem is not None:
            status, message, details = problem.tag, problem.get("message", ""), problem.text or ""
        if group == "yesman":
            played.verdict = message or test.findtext("system-out", "").rpartition("\n")[2]
            continue
        case = Case(batch, name, group == "controls", status, message, details, runs[name])
        played.cases[re.split("[/ ]", name)[0]].append(case)


def without_repeat(key: str) -> str:
    return re.sub(r"^((?:[^/]*/){3}[^/]*)/\d+", r"\1", key)


def json_lines(text: str) -> Iterator[dict[str, Any]]:
    # Not `splitlines`, which also splits at characters that a JSON string may hold.
    return (json.loads(line) for line in text.split("\n") if line)
