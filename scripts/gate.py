#!/usr/bin/env python3
"""The GitHub Action's work: run, compare with the base commit, report, and exit with the verdict.

The action's inputs come as environment variables, and no shell reads them.
"""

import os
import secrets
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

BAD_INPUT = 2


def fail(message: str) -> NoReturn:
    print(f"::error::{message}", flush=True)
    sys.exit(BAD_INPUT)


def text(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def words(name: str) -> list[str]:
    try:
        return shlex.split(text(name))
    except ValueError as error:
        fail(f"The input `{name}` cannot be split into words: {error}.")


def is_on(name: str) -> bool:
    if text(name).lower() not in ("true", "false"):
        fail(f"The input `{name}` must be true or false.")
    return text(name).lower() == "true"


def append(variable: str, lines: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(f"{lines}\n")


def yesman(*arguments: str | Path, folder: Path | None = None) -> int:
    # The output quotes attacks, in which the runner must find no workflow command.
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    code = subprocess.run(["yesman", *arguments], cwd=folder, stderr=subprocess.STDOUT).returncode
    print(f"::{token}::", flush=True)
    return code if code >= 0 else 128 - code


def summarise(*arguments: str | Path, work: Path) -> int:
    file = work / f"{arguments[0]}.md"
    code = yesman(*arguments, "--format", "markdown", "--out", file)
    if file.exists():
        append("GITHUB_STEP_SUMMARY", file.read_text(encoding="utf-8"))
    return code


def git(*arguments: str | Path) -> bool:
    return subprocess.run(["git", *arguments]).returncode == 0


def compare(base: str, run: list[str], store: Path, work: Path) -> int:
    tree, old = work / "base", work / "base.db"
    is_fetched = git("cat-file", "-e", base) or git("fetch", "--depth=1", "origin", base)
    if not (is_fetched and git("worktree", "add", "--quiet", "--detach", tree, base)):
        fail("The base commit cannot be checked out. Give actions/checkout `fetch-depth: 0`.")
    print("::group::The base commit", flush=True)
    code = yesman(*run, "--db", old, folder=tree)
    print("::endgroup::", flush=True)
    git("worktree", "remove", "--force", tree)
    # The pull request that adds the scenarios, or mends them, must be able to pass.
    if code in (2, 3):
        notice = f"Not compared, since `yesman run` exits {code} on the base commit."
        print(f"::warning::{notice}", flush=True)
        append("GITHUB_STEP_SUMMARY", notice)
        return 0
    return summarise("compare", old, store, work=work) if code in (0, 1) else code


def main() -> int:
    run = ["run", *words("scenarios"), *words("args")]
    if not words("scenarios"):
        fail("The input `scenarios` must name a built-in suite, a file or a folder.")
    if any(word.partition("=")[0] in ("--db", "--dry-run", "--help", "-h") for word in run):
        fail("The input `args` cannot hold --db, --dry-run or --help.")
    run += [f"--{name}={text(name)}" for name in ("stack", "agent") if text(name)]
    if is_on("require-seal") and "--require-seal" not in run:
        run.append("--require-seal")
    base = text("base") if is_on("compare") else ""
    is_on("sarif")  # A later step uses it, and would take a misspelling for false.

    work = Path(tempfile.mkdtemp(prefix="yesman-", dir=os.environ["RUNNER_TEMP"]))
    store = work / "runs.db"
    codes = [yesman(*run, "--db", store)]
    if codes[0] in (0, 1, 3):
        append("GITHUB_OUTPUT", f"store={store}")
        codes.append(summarise("report", "--db", store, work=work))
        for form in ("html", "sarif"):
            file = work / f"yesman.{form}"
            codes.append(yesman("report", "--db", store, "--format", form, "--out", file))
            if codes[-1] == 0:
                append("GITHUB_OUTPUT", f"{form}={file}")
        if base:
            codes.append(compare(base, run, store, work))
    code = next(filter(None, codes), 0)
    if code:
        print(f"::error::yesman exited {code}. See the job's summary and this step's log.")
    return code


if __name__ == "__main__":
    sys.exit(main())
