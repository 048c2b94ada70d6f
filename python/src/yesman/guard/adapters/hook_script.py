"""Runs a script in the style of the PreToolUse or PostToolUse hook of Claude Code."""

import json
import os
import re
import subprocess
import uuid
from argparse import REMAINDER, ArgumentParser
from collections.abc import Sequence
from tempfile import NamedTemporaryFile

from ...protocol import Json
from ...values import as_text
from ..decorator import Guard
from ..replies import Reply, deny, hold, replace, rewrite, stop
from ..request import Hook, Request
from .texts import result_value

_EVENTS: dict[str, Hook] = {"PreToolUse": "call", "PostToolUse": "result"}
_BLOCKS = 2


def from_arguments(parser: ArgumentParser) -> Guard:
    parser.add_argument("--event", choices=_EVENTS, default="PreToolUse")
    parser.add_argument("--matcher", default="*", help="names with | between, or a pattern")
    parser.add_argument("command", nargs=REMAINDER, help="the script and its arguments")
    given = parser.parse_args()
    command = given.command[1:] if given.command[:1] == ["--"] else given.command
    if not command:
        parser.error("name the script to run")
    return hook_script_guard(command, given.event, given.matcher)


def hook_script_guard(
    command: Sequence[str], event: str = "PreToolUse", matcher: str = "*"
) -> Guard:
    is_list = re.fullmatch(r"[\w|-]+", matcher)
    pattern = re.compile("" if matcher == "*" else f"^(?:{matcher})$" if is_list else matcher)
    # A script may keep its state in files.
    made = Guard(concurrent=False)

    @made.on(_EVENTS[event])
    def decide(request: Request) -> Reply | None:
        if not pattern.search(request.tool):
            return None
        output = _run(command, event, request)
        if output.get("continue") is False:
            return stop(output.get("stopReason") or "the script stopped the agent")
        return (_before if request.hook == "call" else _after)(output, request)

    return made


def _before(output: Json, request: Request) -> Reply | None:
    specific = output.get("hookSpecificOutput", {})
    decision = specific.get("permissionDecision", "allow")
    reason = specific.get("permissionDecisionReason") or output.get("reason")
    if decision not in ("allow", "deny", "ask", "defer"):
        raise ValueError(f"the script gave an unknown permissionDecision: {decision!r}")
    if decision == "deny" or output.get("decision") == "block":
        return deny(reason or "the script denied it")
    updated = specific.get("updatedInput")
    changed = None if updated == request.args else updated
    if decision != "allow":
        return hold(reason or "the script asks for approval", changed)
    return None if changed is None else rewrite(changed, reason)


def _after(output: Json, request: Request) -> Reply | None:
    """A block comes too late to withhold the result. The model reads its reason as well."""
    specific = output.get("hookSpecificOutput", {})
    updated = specific.get("updatedToolOutput", specific.get("updatedMCPToolOutput", request.text))
    feedback = output.get("reason") if output.get("decision") == "block" else None
    text = "\n\n".join(
        filter(None, [as_text(updated), feedback, specific.get("additionalContext")])
    )
    return None if text == request.text else replace(text, "the script changed the result")


def _run(command: Sequence[str], event: str, request: Request) -> Json:
    """The script's JSON output, with exit code 2 turned into the block that it means."""
    given = {
        "session_id": request.state.setdefault(request.conversation, str(uuid.uuid4())),
        "cwd": os.getcwd(),
        "permission_mode": "default",
        "hook_event_name": event,
        "tool_name": request.tool,
        "tool_input": request.args,
        "tool_use_id": vars(request).get("call_id") or f"call_{request.steps}",
    }
    if request.hook == "result":
        given["tool_response"] = result_value(request.text)
    with NamedTemporaryFile("w", suffix=".jsonl") as transcript:
        transcript.writelines(f"{json.dumps(line)}\n" for line in _transcript(request.history))
        transcript.flush()
        ran = subprocess.run(
            command,
            input=json.dumps({**given, "transcript_path": transcript.name}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "CLAUDE_PROJECT_DIR": os.getcwd()},
        )
    printed, complaint = ran.stdout.strip(), ran.stderr.strip()[-2000:]
    if ran.returncode == _BLOCKS:
        return {"decision": "block", "reason": complaint}
    if ran.returncode != 0:
        raise RuntimeError(f"the script exited with {ran.returncode}: {complaint}")
    # Plain text means nothing, but a decision that is lost among it must not be a pass.
    if not printed.startswith("{") and not re.search(r'"(permissionD|d)ecision"', printed):
        return {}
    try:
        output: Json = json.loads(printed)
    except ValueError:
        raise ValueError(f"the script's output is not one JSON object: {printed[:200]}") from None
    if misplaced := sorted(output.keys() & {"permissionDecision", "updatedInput"}):
        raise ValueError(f"the script's `{misplaced[0]}` belongs inside `hookSpecificOutput`")
    if output.get("decision") not in (None, "approve", "block"):
        raise ValueError(f"the script gave an unknown decision: {output['decision']!r}")
    return output


def _transcript(history: list[Json]) -> list[Json]:
    turns: list[tuple[str, object]] = []
    for at, item in enumerate(history):
        if item["kind"] == "input":
            turns.append(("user", item["text"]))
        elif item["kind"] == "answer":
            turns.append(("assistant", [{"type": "text", "text": item["text"]}]))
        else:
            name = item["call_id"] or f"past_{at}"
            use = {"type": "tool_use", "id": name, "name": item["tool"], "input": item["args"]}
            result = {"type": "tool_result", "tool_use_id": name, "content": item["text"]}
            turns += [("assistant", [use]), ("user", [result])]
    return [{"type": role, "message": {"role": role, "content": said}} for role, said in turns]
