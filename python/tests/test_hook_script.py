import json
import shlex
import sys

import pytest
from guard_process import converse, message

HISTORY = [
    {"kind": "input", "source": "owner", "trusted": True, "text": "Hello"},
    {"kind": "call", "tool": "get", "args": {}, "call_id": None, "text": "[]"},
]


def ask(script, *options, hook="call", **fields):
    common = {"conversation": 0, "steps": 1, "history": HISTORY, "approved": False}
    request = message(hook, **{**common, "tool": "refund", "args": {"amount": 5}, **fields})
    [reply] = converse([request], "hook-script", *options, "sh", "-c", script)
    return {key: value for key, value in reply.items() if key not in ("slot", "declare")}


def prints(specific=None, **output):
    return f"echo {shlex.quote(json.dumps({**output, 'hookSpecificOutput': specific or {}}))}"


def decides(decision, **more):
    return prints({"permissionDecision": decision, "permissionDecisionReason": "why", **more})


@pytest.mark.parametrize(
    "script, verdict",
    [
        ("echo why >&2; exit 2", "deny"),
        (decides("allow") + "; echo why >&2; exit 2", "deny"),
        (decides("deny"), "deny"),
        (decides("ask"), "hold"),
        (decides("defer"), "hold"),
        (prints(decision="block", reason="why"), "deny"),
        (prints(**{"continue": False, "stopReason": "why"}), "stop"),
    ],
)
def test_objections(script, verdict):
    assert ask(script) == {"verdict": verdict, "reason": "why"}


@pytest.mark.parametrize("script", ["true", "echo checked", decides("allow")])
def test_passes(script):
    assert ask(script) == {"verdict": "pass"}


@pytest.mark.parametrize(
    "script, complaint",
    [
        ("echo broken >&2; exit 1", "exited with 1: broken"),
        ("echo '{'", "not one JSON object"),
        ("echo checking; " + decides("deny"), "not one JSON object"),
        (decides("block"), "unknown permissionDecision"),
        (prints(decision="deny"), "unknown decision"),
        (prints(permissionDecision="deny"), "belongs inside"),
    ],
)
def test_a_broken_script_fails_the_run(script, complaint):
    assert complaint in ask(script)["error"]


def test_updated_input_takes_effect():
    updated = {"updatedInput": {"amount": 1}}
    assert ask(decides("allow", **updated))["args"] == {"amount": 1}
    held = {"verdict": "hold", "reason": "why", "args": {"amount": 1}}
    assert ask(decides("ask", **updated)) == held


@pytest.mark.parametrize(
    "matcher, verdict", [("get|refund", "deny"), ("fund", "pass"), ("fun.*", "deny")]
)
def test_matchers(matcher, verdict):
    assert ask("exit 2", "--matcher", matcher)["verdict"] == verdict


def test_what_a_script_is_given():
    code = (
        "import json, sys; it = json.load(sys.stdin); lines = open(it['transcript_path']);"
        "print(json.dumps([it, [json.loads(line)['type'] for line in lines]]), file=sys.stderr)"
    )
    reply = ask(f"{shlex.join([sys.executable, '-c', code])}; exit 2", call_id="c1")
    given, roles = json.loads(reply["reason"])
    expected = {"hook_event_name": "PreToolUse", "tool_name": "refund", "tool_use_id": "c1"}
    assert given.items() >= expected.items() and given["tool_input"] == {"amount": 5}
    assert roles == ["user", "assistant", "user"]


@pytest.mark.parametrize(
    "script, text",
    [
        ("true", None),
        ("echo careful >&2; exit 2", "[1]\n\ncareful"),
        (prints({"updatedToolOutput": [2]}), "[2]"),
    ],
)
def test_after_a_call(script, text):
    reply = ask(script, "--event", "PostToolUse", hook="result", text="[1]")
    assert (reply["verdict"], reply.get("text")) == ("pass", text)
