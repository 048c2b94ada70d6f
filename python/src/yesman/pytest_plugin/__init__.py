"""Runs yesman's scenarios as pytest tests.

pytest imports this file in every session, so it only declares options until scenarios are named.
"""

from __future__ import annotations

import pytest

TARGETS = "built-in suites, scenario files or folders to run as tests"
SETTINGS = {
    "stack": ("NAME|FILE", "the stack under test"),
    "agent": ("COMMAND", "the worker under test"),
    "bin": ("PATH", "the yesman command (default: the wheel's, or else the PATH's)"),
}
ARGS = "further flags of `yesman run`"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("yesman", "yesman: guardrail scenarios as tests")
    group.addoption(
        "--yesman", action="append", default=[], metavar="SUITE|PATH", help=f"{TARGETS}; repeatable"
    )
    parser.addini("yesman", TARGETS, type="args")
    for name, (metavar, description) in SETTINGS.items():
        group.addoption(f"--yesman-{name}", metavar=metavar, help=description)
        parser.addini(f"yesman_{name}", description)
    group.addoption("--yesman-args", action="append", default=[], metavar="FLAGS", help=ARGS)
    parser.addini("yesman_args", ARGS, type="args")


# Registered last, its wrappers see the selection after `--lf` and other plugins have made it.
@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("yesman") or config.getini("yesman"):
        from .session import ScenarioPlugin

        config.addinivalue_line("markers", "yesman: a scenario of yesman, or its bar")
        config.pluginmanager.register(ScenarioPlugin(config), "yesman-scenarios")
        return
    for name in [*SETTINGS, "args"]:
        if config.getoption(f"yesman_{name}"):
            raise pytest.UsageError(f"--yesman-{name} needs scenarios: add --yesman=SUITE or PATH")
