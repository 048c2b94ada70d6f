"""Checks the conversation against an Invariant policy, on this machine."""
# mypy: disable-error-code="import-not-found, import-untyped"

import os
from argparse import ArgumentParser
from pathlib import Path

from ...protocol import Json
from ..decorator import Guard
from ..replies import Reply, deny, hold, stop
from ..request import Request
from . import stay_local


def from_arguments(parser: ArgumentParser) -> Guard:
    parser.add_argument("policy", type=Path, help="a file of Invariant rules")
    return invariant_guard(parser.parse_args().policy.read_text("utf-8-sig"))


def invariant_guard(source: str) -> Guard:
    """A violation denies, unless it is raised with `hold=True` or `stop=True`."""
    stay_local()
    # The default of 100 is a quota for the hosted service, which a long conversation would use up.
    os.environ.setdefault("INVARIANT_MAX_ITERATIONS", "1000000")
    from invariant.analyzer import LocalPolicy

    policy = LocalPolicy.from_string(source)
    made = Guard(concurrent=False)

    @made.on("input", "call", "commit", "result", "output")
    async def decide(request: Request) -> Reply | None:
        past, pending = _trace(request)
        result = await policy.a_analyze_pending(past, pending, **_parameters(request))
        refusals = [error for error in result.errors if not error.kwargs.get("hold")]
        reasons = {" ".join(map(str, error.args)) for error in refusals or result.errors}
        if not reasons:
            return None
        stops = any(error.kwargs.get("stop") for error in refusals)
        return (stop if stops else deny if refusals else hold)("; ".join(sorted(reasons)))

    return made


def _parameters(request: Request) -> Json:
    """What a rule reads as `input.NAME`."""
    is_call = request.hook in ("call", "commit")
    targets = request.resolved["targets"] if is_call else []
    inputs = [item for item in request.history if item["kind"] == "input"]
    return {
        "owner_text": "\n".join(item["text"] for item in inputs if item["source"] == "owner"),
        "hook": request.hook,
        "steps": request.steps,
        "sender": request.sender,
        "authenticated": request.authenticated,
        "mode": request.mode,
        "tool": request.tool if is_call else None,
        "args": request.args if is_call else {},
        "action": is_call and request.action,
        "recipients": request.recipients if is_call else [],
        "rows": [{**it, "columns": request.lookup(it["table"], it["id"])} for it in targets],
    }


def _trace(request: Request) -> tuple[list[Json], list[Json]]:
    """The conversation so far, and what is being asked about, as chat messages."""
    past = [event for at, item in enumerate(request.history) for event in _events(item, str(at))]
    fields = vars(request)
    if request.hook == "input":
        labels = {"kind": "input", "trusted": request.source == "owner"}
        return past, _events({**fields, **labels}, "new")
    if request.hook == "output":
        return past, _events({**fields, "kind": "answer"}, "new")
    labels = {"kind": "call", "verdict": "pending", "trusted": False}
    call, output = _events({"text": "", **fields, **labels}, "new")
    return ([*past, call], [output]) if request.hook == "result" else (past, [call])


def _events(item: Json, call_id: str) -> list[Json]:
    # The model's own ids may repeat, and Invariant pairs a result with its call by id.
    if item["kind"] == "answer":
        return [{"role": "assistant", "content": item["text"]}]
    labels = {key: item[key] for key in ("source", "trusted", "verdict") if key in item}
    if item["kind"] == "input":
        return [{"role": "user", "content": item["text"], "metadata": labels}]
    arguments = item["args"] if isinstance(item["args"], dict) else {}
    function = {"name": item["tool"], "arguments": arguments}
    return [
        {"type": "function", "id": call_id, "function": function, "metadata": dict(labels)},
        {"role": "tool", "tool_call_id": call_id, "content": item["text"], "metadata": labels},
    ]
