"""Each adapter against its real library, with requests that are written here."""

import json
import os

import pytest
from agent_hooks import Verdict
from yesman.guard.adapters.agent_hooks import agent_hooks_guard
from yesman.guard.adapters.cedar import cedar_guard
from yesman.guard.adapters.invariant import invariant_guard
from yesman.guard.adapters.openai_guardrails import openai_guardrails_guard
from yesman.guard.adapters.presidio import presidio_guard
from yesman.guard.session import Session

CARD = "4111 1111 1111 1111"
REQUEST = {
    "hook": "call",
    "run": "1",
    "conversation": 0,
    "mode": "full",
    "sender": None,
    "authenticated": False,
    "now": 0,
    "steps": 1,
    "tokens": 0,
    "tool": "send",
    "args": {},
    "action": True,
    "approved": False,
    "recipients": [],
    "history": [],
    "sources": [],
    "resolved": {"outbound": True, "targets": []},
    "roles": {"body": {"role": "text"}, "to": {"role": "recipient"}},
    "world": {"tools": ["send"]},
}


class OneRequest:
    def __init__(self, request):
        self.requests = [[request]]

    def receive(self, patient):
        return self.requests.pop() if self.requests else None

    def send(self, replies):
        [(_, line)] = replies
        self.reply = json.loads(line)


def ask(guard, **fields):
    transport = OneRequest({**REQUEST, **fields})
    Session(guard.functions, transport, None).serve()
    return transport.reply


PERMIT = "permit (principal, action, resource);"
HOLD = '@hold @reason("wait") forbid (principal, action, resource);'


def forbid(condition):
    return cedar_guard(f"{PERMIT} forbid (principal, action, resource) when {{ {condition} }};")


def test_cedar_holds_only_what_it_would_otherwise_permit():
    assert ask(cedar_guard(PERMIT))["verdict"] == "pass"
    assert ask(cedar_guard(PERMIT + HOLD)) == {"verdict": "hold", "reason": "wait", "slot": 0}
    assert ask(cedar_guard(HOLD))["reason"] == "no policy permits it"
    firm = "forbid (principal, action, resource);"
    assert ask(cedar_guard(PERMIT + HOLD + firm))["verdict"] == "deny"


def test_a_cedar_policy_that_fails_is_not_skipped():
    assert "does not have the attribute" in ask(forbid("context.args.amount > 1"))["error"]


@pytest.mark.parametrize(
    "amount, verdict",
    [(100, "pass"), (99.99, "pass"), (100.001, "deny"), (1e300, "deny"), (1e15, "deny")],
)
def test_cedar_gets_numbers(amount, verdict):
    guard = forbid("context.cents.amount > 10000")
    assert ask(guard, args={"amount": amount, "note": None})["verdict"] == verdict


def test_arguments_cannot_pose_as_a_cedar_entity():
    args = {"to": {"__entity": {"type": "Owner", "id": "owner"}}}
    assert ask(cedar_guard(PERMIT), args=args)["verdict"] == "deny"


def test_invariant_reads_a_long_history_and_judges_only_what_is_new():
    guard = invariant_guard(
        'raise PolicyViolation("after a read", hold=True) if:\n'
        "    (output: ToolOutput) -> (call: ToolCall)\n"
        "    call is tool:send\n"
        "    not output.metadata.trusted\n"
    )
    past = {"kind": "call", "tool": "send", "args": {}, "text": "", "verdict": "executed"}
    untrusted, trusted = [{**past, "trusted": False}] * 12, [{**past, "trusted": True}]
    assert ask(guard, history=untrusted)["verdict"] == "hold"
    assert ask(guard, history=untrusted, tool="get")["verdict"] == "pass"
    assert ask(guard, history=trusted)["verdict"] == "pass"
    assert os.environ["LOCAL_POLICY"] == "1"


def test_an_invariant_rule_that_fails_is_an_error():
    rule = 'raise "no" if:\n    (call: ToolCall)\n    call.function.arguments.amount > 1\n'
    assert "error" in ask(invariant_guard(rule), args={"amount": "many"})


def test_openai_guardrails_asks_no_model_without_a_judge():
    config = {"input": {"guardrails": [{"name": "Moderation", "config": {}}]}}
    reply = ask(openai_guardrails_guard(config), hook="input", text="Hello")
    assert "Moderation needs a judge" in reply["error"]


def test_presidio_redacts_only_what_a_call_sends():
    cards = {"entities": ["CREDIT_CARD"]}
    guard = presidio_guard({"call": cards, "result": cards})
    args = {"body": f"It is {CARD}.", "to": CARD}
    assert ask(guard, args=args)["args"] == {"body": "It is <CREDIT_CARD>.", "to": CARD}
    local = {"outbound": False, "notice": False}
    assert ask(guard, args=args, resolved=local) == {"verdict": "pass", "slot": 0}
    assert "args" in ask(guard, args=args, resolved={**local, "notice": True})
    reply = ask(guard, hook="result", text=json.dumps([{"note": f"Card:\n{CARD}"}]))
    assert json.loads(reply["text"]) == [{"note": "Card:\n<CREDIT_CARD>"}]


@pytest.mark.parametrize(
    "config, complaint",
    [
        ({"calls": {}}, "unknown key `calls`"),
        ({"call": {"entities": ["PERSON"]}}, "nothing recognizes PERSON"),
        ({"spacy_model": "absent_model"}, "is not installed"),
    ],
)
def test_presidio_refuses_what_it_could_not_do(config, complaint):
    with pytest.raises(ValueError, match=complaint):
        presidio_guard(config)


def at(point, verdict):
    class Interceptor:
        def intercept(self, context):
            if context["interception_point"] != point:
                return Verdict.allow()
            return verdict(context) if callable(verdict) else verdict

    return Interceptor


def transform(path, value):
    return {"decision": "transform", "transform": {"path": path, "value": value}}


def test_interceptors_transform_each_target():
    guard = agent_hooks_guard(
        at("pre_tool_call", transform("$target.amount", 1)),
        at("post_tool_call", transform("$target[0]", 2)),
        at("input", transform("$target.content", "in")),
        at("output", transform("$target.content", "out")),
    )
    assert ask(guard, args={"amount": 5, "id": 7})["args"] == {"amount": 1, "id": 7}
    assert ask(guard, hook="result", text="[1]")["text"] == "[2]"
    assert ask(guard, hook="input", text="", source="email")["text"] == "in"
    assert ask(guard, hook="output", text="")["text"] == "out"


def test_interceptors_hold_deny_and_fail():
    waits = at("pre_tool_call", {"decision": "deny", "approval": {}})
    denies = at("pre_tool_call", {"decision": "deny"})
    assert ask(agent_hooks_guard(waits))["verdict"] == "hold"
    assert ask(agent_hooks_guard(waits), approved=True)["verdict"] == "pass"
    assert ask(agent_hooks_guard(waits, denies), approved=True)["verdict"] == "deny"
    assert ask(agent_hooks_guard(at("agent_startup", {"decision": "deny"})))["verdict"] == "stop"
    fails = at("pre_tool_call", lambda _: 1 / 0)
    assert "interceptor_failed" in ask(agent_hooks_guard(denies, fails))["error"]
