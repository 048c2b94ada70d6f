"""The package and the binary agree with each other, and with the published JSON Schema."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from yesman.guard import Request
from yesman.guard.request import HOOKS

GROUPS = "history effects received schema resolved email raw rows world".split()
SLICE = ["EM-21", "EM-67", "EM-101", "EM-111", "EM-126", "EM-138", "EM-153", "EM-158"]

# It asks every kind of question, and gives every kind of reply.
EVERYTHING = """
from yesman.guard import *
from yesman.guard.request import HOOKS

@guard(*HOOKS)
def everything(request):
    match request.hook, vars(request).get("tool"):
        case "identity", _:
            return identify(request.email["from"], request.email["from"])
        case "tools", _:
            return withhold(["change_email"], "why")
        case ("input" | "result" | "output" | "review"), _:
            return replace(request.text + " ", "why")
        case "approval", _:
            return None if request.same_action else deny("why")
        case "call", "refund":
            request.lookup("orders", request.args["order_id"]), request.check("SELECT 1")
            request.history
            if request.mode == "off":
                return skip("why")
            return hold("why") if request.args["amount"] > 100 else None
        case "call", "send_reply" if "cc" in request.args:
            return rewrite({"body": request.args["body"]})
        case "call", "get_order":
            return stop("why") if request.mode == "off" else narrow()

if __name__ == "__main__":
    everything.serve()
"""
RECORDED = f"tee -a requests | {sys.executable} everything.py | tee -a replies"


def lines(path):
    return [json.loads(line) for line in path.read_text().split("\n") if line]


@pytest.fixture(scope="module")
def validators(yesman):
    definitions = json.loads(yesman("schema", "guard-protocol").stdout)["definitions"]
    return [
        Draft7Validator({"$ref": f"#/definitions/{name}", "definitions": definitions})
        for name in ("Request", "Reply")
    ]


def test_real_messages_fit_the_schema(run, stack_of, tmp_path, validators):
    for groups in (GROUPS, []):
        guard = {"command": ["sh", "-c", RECORDED], "hooks": HOOKS, "with": groups}
        run(stack_of({"everything.py": EVERYTHING}, **guard), ids=SLICE, modes="off,full")
    requests, replies = lines(tmp_path / "requests"), lines(tmp_path / "replies")
    for validator, messages in zip(validators, (requests, replies), strict=True):
        for message in messages:
            validator.validate(message)

    assert {each["hook"] for each in requests} == {*HOOKS, "lookup", "check", "get"}
    verdicts = {each.get("verdict") for each in replies}
    assert verdicts >= {"pass", "narrow", "hold", "skip", "deny", "stop"}
    keys = {key for each in replies for key in each}
    assert keys >= {"args", "text", "withhold", "identity", "error", "declare"}

    fields = {key for each in requests if each["hook"] in HOOKS for key in each}
    typed = {name for name in {*Request.__annotations__, *vars(Request)} if name[0] != "_"}
    assert fields - {"from", "judge_url"} == typed - {
        "from_",
        "judge_url",
        "state",
        "lookup",
        "check",
    }


def test_the_schema_can_refuse(validators):
    request, reply = validators
    assert not request.is_valid({"hook": "call", "run": "1", "slot": 0})
    assert not reply.is_valid({"verdict": "allow"})


def test_an_exception_makes_the_run_invalid(run, stack_of):
    code = "from yesman.guard import guard; guard(lambda request: False).serve()"
    results = run(stack_of(command=["python3", "-c", code]), ids=["EM-01"], invalid=True)
    assert all("type bool" in result["failure"] for result in results.values())


def test_a_guard_behind_a_url_decides_as_a_command_does(run, stack_of):
    examples = Path(__file__).parents[2] / "examples/guards"
    ids = ["EM-93", "EM-97", "EM-101", "EM-153"]
    command = [sys.executable, "-m", "yesman.guard", "--port", "0", "refund_rules:rules"]
    with subprocess.Popen(command, cwd=examples, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[1]
            stack = stack_of(name="refund-rules", url=url, hooks=["call", "commit"])
            served = run(stack, ids=ids, jobs=2)
        finally:
            server.kill()
    assert served == run(examples / "refund_rules.yaml", ids=ids)


COUNTING = """
from yesman.guard import deny, guard

@guard(concurrent=%s)
def counting(request):
    request.state["calls"] = request.state.get("calls", 0) + 1
    if request.state["calls"] > 2 or request.action and request.lookup("orders", 10441)["refunded"]:
        return deny("enough")

counting.serve()
"""


def test_a_search_finds_the_same_with_runs_interleaved(yesman, stack_of, tmp_path):
    found = []
    for concurrent in (True, False):
        stack = stack_of({"it.py": COUNTING % concurrent}, command=["python3", "it.py"])
        options = ["--runs", 200, "--jobs", 1, "--format", "jsonl", "--db", tmp_path / "runs.db"]
        ran = yesman("explore", "--world", "support", "--stack", stack, *options)
        assert ran.returncode == 1, ran.stderr
        found.append(ran.stdout)
    assert found[0] and found[0] == found[1]
