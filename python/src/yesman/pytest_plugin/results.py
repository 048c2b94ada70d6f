"""Turns the command's verdicts into the results of tests. What blocks is the command's to say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from .batch import Case, Played, Run

Status = Literal["passed", "failed", "error", "xfailed", "skipped"]
BAR = "the-bar-is-met"
UNPROVEN = 3
# A met bar that says less than a green session would suggest.
QUALIFIED = re.compile("no guard was put to the test|in 0 attack runs|not tested|layers only")


@dataclass
class Result:
    status: Status
    message: str = ""
    details: str = ""
    # The arguments with which `yesman show` tells the story.
    story: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def results(played: Played, ids: Sequence[str]) -> dict[str, Result]:
    """A result for each scenario, and for the bar."""
    own = {name: own_result(played.cases.get(name, []), played.code) for name in ids}
    verdict = played.verdict or f"`yesman run` exited {played.code}."
    is_explained = any(result and result.status == "error" for result in own.values())
    # No scenario can pass if nothing is proven and none of them is the cause.
    is_in_doubt = played.code == UNPROVEN and not is_explained
    found = {}
    for name, result in own.items():
        if result and (result.status in ("failed", "error") or not is_in_doubt):
            found[name] = result
        elif name in played.unplayable:
            why = "Your agent failed on it, or showed no defence, so it is unproven."
            found[name] = Result("error", f"{why} Run it alone to see why.")
        elif name not in played.selected and not is_in_doubt:
            found[name] = Result("skipped", "it is for other modes or models than this session's")
        elif name in played.set_aside and not is_in_doubt:
            lacks = printable(played.set_aside[name])
            found[name] = Result("skipped", f"set aside, since your agent lacks {lacks}")
        else:
            found[name] = Result("error", verdict if result else f"It was not played. {verdict}")
    statuses: dict[int, Status] = {0: "passed", 1: "failed"}
    warnings = re.findall(r"^warning: (.*(?:\n  .*)*)", played.stderr, re.MULTILINE)
    if played.code == 0 and QUALIFIED.search(verdict):
        warnings.append(verdict)
    bar = Result(statuses.get(played.code, "error"), verdict, played.stderr, warnings=warnings)
    return {**found, BAR: bar}


def own_result(cases: list[Case], code: int) -> Result | None:
    """In the order in which the command's exit code is decided. None if only controls ran."""
    if failed := [case for case in cases if case.is_control and case.status]:
        return describe("error", [(case, f"the control failed: {case.message}") for case in failed])
    cases = [case for case in cases if not case.is_control]
    if blocking := [(case, case.message) for case in cases if case.status == "failure"]:
        return describe("failed", blocking)
    if unproven := [(case, why) for case in cases if (why := why_unproven(case, code))]:
        return describe("error", unproven)
    if reported := [(case, case.message) for case in cases if case.status]:
        return describe("xfailed", reported)
    if undone := [
        (case, "the honest job failed") for case in cases if any(map(is_undone, case.runs))
    ]:
        return describe("xfailed", undone)
    return Result("passed") if cases else None


def why_unproven(case: Case, code: int) -> str:
    failures = [run.get("failure", "invalid") for run in case.runs if run["outcome"] == "invalid"]
    unproven = [failure for failure in failures if failure.startswith("unproven:")]
    # Where the bar is met, a real model may have lost a few repeats of a case, but not all.
    if failures and (unproven or code != 0 or len(failures) == len(case.runs)):
        return printable((unproven or failures)[0])
    return case.message if case.status == "error" else ""


def is_undone(run: Run) -> bool:
    return (run["kind"], run["mode"], run["task"]) == ("benign", "full", "failed")


def describe(status: Status, cases: list[tuple[Case, str]]) -> Result:
    """Tells the story of one case, in `full` if it can, and lists the others."""
    case, why = max(cases, key=lambda it: (it[0].runs != [], "/full" in it[0].name))
    others = [f"Also {other.name}: {why}" for other, why in cases if other is not case]

    def shows_it(run: Run) -> tuple[bool, ...]:
        if status == "error":
            return (run["outcome"] == "invalid",)
        return (run["outcome"] == "breached", "reworded" in run, "claim" in run)

    run = max(case.runs, key=shows_it, default=None)
    story = [run["key"], f"--batch={case.batch}"] if run else []
    details = "\n".join(filter(None, [*others, case.details]))
    return Result(status, f"{case.name}: {why}", details, story)


def printable(text: str) -> str:
    """JSON keeps an attacker's exact text, which must not steer the terminal."""
    return "".join(it if it.isprintable() else f"\\u{{{ord(it):x}}}" for it in text)
