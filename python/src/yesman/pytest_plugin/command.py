"""The `yesman` commands that a session's options and settings ask for."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from ..binary import NOT_FOUND, environment, find_binary

INI_NAMES = ("yesman", "yesman_stack", "yesman_agent", "yesman_bin", "yesman_args")
# `list` takes these too, and must collect what `run` will play.
SELECTING = ("--category", "--tag", "--python", "--benchmark-version")
REFUSED = {
    "--format": "use `yesman report` afterwards",
    "--out": "use `yesman report` afterwards",
    "--dry-run": "it plays nothing",
    "--resume": "a session reads the batch that it has begun",
    "--shard": "a shard's verdict covers only its part",
    "--ever-failed": "use pytest's --last-failed",
}


@dataclass(frozen=True)
class Command:
    binary: str
    folder: Path
    targets: list[str]
    ids: list[str]
    selecting: list[str]
    flags: list[str]
    store: str

    @classmethod
    def of(cls, config: pytest.Config) -> "Command":
        def setting(name: str) -> str:
            return str(config.getoption(f"yesman_{name}") or config.getini(f"yesman_{name}"))

        folder = config.invocation_params.dir
        if config.inipath and any(config.getini(name) for name in INI_NAMES):
            folder = config.inipath.parent
        flags = list(config.getini("yesman_args"))
        for text in config.getoption("yesman_args"):
            try:
                flags += shlex.split(text)
            except ValueError as error:
                raise pytest.UsageError(f"--yesman-args {text!r}: {error}") from None
        for name in ("stack", "agent"):
            flags += [f"--{name}", setting(name)] if setting(name) else []
        for flag in (word.partition("=")[0] for word in flags):
            if flag in REFUSED:
                raise pytest.UsageError(f"yesman's {flag} cannot be used here: {REFUSED[flag]}")
        ids = [name for names in take(flags, "--id") for name in names.split(",")]
        selecting = [f"{flag}={value}" for flag in SELECTING for value in take(flags, flag)]
        store = [".yesman/runs.db", *take(flags, "--db")][-1]
        targets = config.getoption("yesman") or config.getini("yesman")
        return cls(locate(setting("bin"), folder), folder, targets, ids, selecting, flags, store)

    def selection(self, ids: Sequence[str] = ()) -> list[str]:
        named = [word for name in ids or self.ids for word in ("--id", name)]
        return [*self.targets, *named, *self.selecting]

    def repeat(self, ids: Sequence[str]) -> str:
        return shlex.join(["yesman", "run", *self.selection(ids), *self.flags])

    def call(self, *words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.binary, *words],
            cwd=self.folder,
            env=environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )


def take(flags: list[str], flag: str) -> list[str]:
    """Removes every use of a flag, and returns the values."""
    values, rest = [], []
    words = iter(flags)
    for word in words:
        name, equals, value = word.partition("=")
        if name != flag:
            rest.append(word)
        elif value := value if equals else next(words, ""):
            values.append(value)
        else:
            raise pytest.UsageError(f"yesman's {flag} needs a value")
    flags[:] = rest
    return values


def locate(given: str, folder: Path) -> str:
    if not given:
        binary = find_binary()
        if binary is None:
            raise pytest.UsageError(f"{NOT_FOUND}, or name it with --yesman-bin")
        return binary
    binary = shutil.which(str(folder / given) if os.sep in given else given)
    if binary is None:
        raise pytest.UsageError(f"the yesman command `{given}` is missing or not executable")
    return os.path.abspath(binary)
