"""The tests: one for each scenario, and one for the bar."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .batch import json_lines
from .command import Command
from .results import BAR, Result, printable

ROOT = "yesman"


class YesmanWarning(UserWarning):
    """A warning of the command, such as that an agent ran unsealed."""


class Test(pytest.Item):
    """Only reports. Its result is set before it runs."""

    result = Result("error", "The scenarios were not played.")

    def __init__(self, *, command: Command, info: dict[str, Any], **node: Any) -> None:
        super().__init__(**node)
        self.command, self.info = command, info
        # The ids with which its command is repeated.
        self.ids = [self.name]
        self.add_marker("yesman")
        words = [info.get("world"), info.get("category"), *info.get("tags", [])]
        self.extra_keyword_matches.update(filter(None, words))

    def setup(self) -> None:
        # pytest counts a failure as an error only if it comes from here.
        if self.result.status == "error":
            pytest.fail(self.explain(), pytrace=False)

    def runtest(self) -> None:
        if self.result.status == "failed":
            pytest.fail(self.explain(), pytrace=False)
        if self.result.status == "xfailed":
            pytest.xfail(self.result.message)
        if self.result.status == "skipped":
            pytest.skip(self.result.message)
        for warning in self.result.warnings:
            warnings.warn_explicit(warning, YesmanWarning, ROOT, 0)

    def explain(self) -> str:
        result, command = self.result, self.command
        parts = [result.message]
        if result.story:
            shown = command.call("show", *result.story, "--db", command.store)
            parts.append(shown.stdout + shown.stderr)
        # A finding comes with a narrower command of its own.
        has_command = result.status == "failed" and result.story
        repeat = "" if has_command else f"Repeat: {command.repeat(self.ids)}"
        parts.append(f"{result.details.rstrip()}\n{repeat}")
        if command.folder != self.config.invocation_params.dir:
            parts.append(f"Run that in {command.folder}")
        return "\n\n".join(part.strip() for part in parts if part.strip())

    def reportinfo(self) -> tuple[Path, int, str]:
        file = self.command.folder / self.info.get("file", ROOT)
        heading = printable(f"{self.name} {self.info.get('title', '')}".strip())
        if file.is_file():
            return file, self.info.get("line", 1) - 1, heading
        return self.config.rootpath / ROOT, 0, heading


class Scenarios(pytest.Collector):
    def __init__(self, *, command: Command, **node: Any) -> None:
        super().__init__(**node)
        self.command = command
        self.tests: dict[str, Test] = {}

    def collect(self) -> Iterator[Test]:
        try:
            listed = self.command.call("list", *self.command.selection(), "--format=jsonl")
        except OSError as error:
            raise self.CollectError(f"cannot start {self.command.binary}: {error}") from None
        if listed.returncode != 0 or not listed.stdout:
            raise self.CollectError(f"`yesman list` exited {listed.returncode}:\n{listed.stderr}")
        for info in [*json_lines(listed.stdout), {"id": BAR}]:
            if info["id"] in self.tests:
                raise self.CollectError(f"a scenario cannot have the id `{BAR}` under pytest")
            test = Test.from_parent(self, name=info["id"], command=self.command, info=info)
            self.tests[test.name] = test
        return iter(self.tests.values())
