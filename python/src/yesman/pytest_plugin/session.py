"""Adds the tests to a session, and plays the selected scenarios once for all of them."""

import json
import shutil
import tempfile
from collections.abc import Generator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from .batch import NoResults, locked, play
from .command import Command
from .items import ROOT, Scenarios, Test
from .results import BAR, Result, results

PREFIX = f"{ROOT}::"


class ScenarioPlugin:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.command = Command.of(config)
        self.scenarios: Scenarios | None = None
        # The tests that the command line names, as `yesman::ID`.
        self.named: list[str] = []
        self.deselected: set[str] = set()
        self.has_played = False
        # Where pytest-xdist's workers share the results.
        self.shared: str | None = getattr(config, "workerinput", {}).get("yesman")

    def pytest_report_header(self) -> str:
        left_out = "" if self.is_wanted() else " (left out, since only other tests were named)"
        return f"yesman: {self.command.repeat([])}{left_out}"

    def is_wanted(self) -> bool:
        """Scenarios from a setting are left out if the command line names only files."""
        config = self.config
        if config.getoption("yesman") or config.args_source != pytest.Config.ArgsSource.ARGS:
            return True
        files = (config.invocation_params.dir / arg.split("::")[0] for arg in config.args)
        return bool(self.named) or not all(file.is_file() for file in files)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        # pytest would look for a file of that name.
        args = self.config.args
        self.named = [arg.removeprefix(PREFIX) for arg in args if arg.startswith(PREFIX)]
        args[:] = [arg for arg in args if not arg.startswith(PREFIX)]

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed and self.is_wanted():
            self.scenarios = Scenarios.from_parent(
                collector, name=ROOT, nodeid=ROOT, command=self.command
            )
            report.result.append(self.scenarios)
        return report

    @property
    def tests(self) -> dict[str, Test]:
        return self.scenarios.tests if self.scenarios else {}

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, Any]:
        if self.named and self.tests:
            if unknown := [name for name in self.named if name not in self.tests]:
                raise pytest.UsageError(f"no scenario has the id {', '.join(unknown)}")
            others = [test for name, test in self.tests.items() if name not in self.named]
            items[:] = [it for it in items if not isinstance(it, Test) or it.name in self.named]
            self.config.hook.pytest_deselected(items=others)
        done = yield
        # Only the bar fails for what no single scenario shows, so none may run without it.
        names = {item.name for item in items if isinstance(item, Test)}
        if names and BAR not in names:
            items.append(self.tests[BAR])
        return done

    @pytest.hookimpl(wrapper=True)
    def pytest_deselected(self, items: Sequence[pytest.Item]) -> Generator[None, Any, Any]:
        """Keeps the bar out of the count of deselected tests while a scenario is left."""
        self.deselected.update(item.name for item in items if isinstance(item, Test))
        is_any_left = self.tests.keys() - self.deselected - {BAR}
        if is_any_left and isinstance(items, list) and self.tests[BAR] in items:
            items.remove(self.tests[BAR])
        return (yield)

    # Outside the first test, so that a limit on each test's time does not apply to the command.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        if isinstance(item, Test) and self.config.getoption("setuponly", False):
            item.result = Result("skipped", "only setting up")
        elif isinstance(item, Test) and not self.has_played:
            self.has_played = True
            selected = [test for test in item.session.items if isinstance(test, Test)]
            found = self.play_once([test.name for test in selected if test.name != BAR])
            for test in selected:
                test.result = found[test.name]
        return (yield)

    def play_once(self, ids: list[str]) -> dict[str, Result]:
        everything = [name for name in self.tests if name != BAR]
        # Naming no ids lets the command find stale snapshots. The bar alone stands for them all.
        self.tests[BAR].ids = [] if set(ids) == set(everything) else ids
        if self.shared is None:
            return self.play(ids or everything)
        file = Path(self.shared, "results.json")
        with locked(file.parent):
            if not file.exists():
                found = self.play(ids or everything)
                file.write_text(json.dumps({name: asdict(it) for name, it in found.items()}))
            return {name: Result(**it) for name, it in json.loads(file.read_text()).items()}

    def play(self, ids: list[str]) -> dict[str, Result]:
        try:
            return results(play(self.command, self.tests[BAR].ids), ids)
        except (NoResults, OSError, ValueError) as error:
            return dict.fromkeys([*ids, BAR], Result("error", str(error)))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if self.shared is None:
            folder = self.shared = tempfile.mkdtemp(prefix="yesman-pytest-")
            self.config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
        node.workerinput["yesman"] = self.shared
