import json
import subprocess
import sys
from http.client import HTTPConnection

import pytest
from guard_process import COMMAND, converse, message, start
from process import TARGETS

from yesman.guard import Guard, guard

PASS = {"verdict": "pass", "slot": 0}


def call(code, **fields):
    return message("call", args={"code": code}, **fields)


def replies(*messages):
    lines = converse(messages, "guards:scripted")
    del lines[0]["declare"]
    return lines


def test_only_the_first_reply_declares():
    first, second = converse([message("input"), call("None")], "guards:scripted")
    assert first == {**PASS, "declare": {"hooks": ["call", "result", "output"], "concurrent": True}}
    assert second == PASS


def test_a_first_question_declares_and_a_guard_can_opt_out():
    question, verdict = converse([message("input"), message("get")], "guards:alone")
    declared = {"hooks": ["input"], "concurrent": False}
    assert question == {"get": ["email"], "slot": 0, "declare": declared}
    assert verdict == {"verdict": "deny", "reason": "None", "slot": 0}


def test_a_script_serves_itself_and_needs_no_slot():
    request = {"hook": "call", "run": "1", "args": {"code": "hold('wait')"}}
    [reply] = converse([request], "guards.py", command=[sys.executable])
    assert (reply["verdict"], reply["reason"]) == ("hold", "wait")


def test_replies():
    cases = {
        "stop('no')": {"verdict": "stop", "reason": "no"},
        "skip('no')": {"verdict": "skip", "reason": "no"},
        "narrow()": {"verdict": "narrow"},
        "rewrite({'a': (1,)})": {"verdict": "pass", "args": {"a": [1]}},
        "deny('a\\n\\ud800é')": {"verdict": "deny", "reason": "a\n?é"},
        "print('stray')": {"verdict": "pass"},
        "os.system('echo child; cat') or None": {"verdict": "pass"},
    }
    assert replies(*map(call, cases)) == [{**reply, "slot": 0} for reply in cases.values()]


def test_nothing_doubtful_is_a_pass_and_the_process_lives_on():
    cases = {
        "False": "type bool",
        "True": "type bool",
        "'deny'": "type str",
        "''": "type str",
        "{'verdict': 'deny'}": "type dict",
        "deny": "type function",
        "replace('x')": "replace() has no effect at `call`",
        "rewrite('x')": "rewrite() takes",
        "request.text": "has no attribute 'text'",
        "1 / 0": "ZeroDivisionError: division by zero (at <string>:1 in <module>, from guards.py:",
    }
    *errors, stray, last = replies(*map(call, cases), message("lookup"), call("None"))
    for reply, expected in zip(errors, cases.values(), strict=True):
        assert reply.keys() == {"error", "slot"} and expected in reply["error"]
    assert "`lookup` is not a hook" in stray["error"]
    assert last == PASS


def test_state_belongs_to_one_run():
    places = [(0, "a"), (1, "b"), (0, "a"), (1, "c"), (0, "a"), (0, "d")]
    lines = replies(*(call("count(request)", slot=slot, run=run) for slot, run in places))
    assert [line["reason"] for line in lines] == ["1", "1", "2", "1", "3", "1"]


def test_other_slots_wait_while_a_question_is_open():
    lines = replies(
        call("None", slot=2),
        call("deny(request.check('SELECT 1'))"),
        call("None", slot=1),
        message("check", found=True),
    )
    assert lines == [
        {**PASS, "slot": 2},
        {"check": "SELECT 1", "slot": 0},
        {"verdict": "deny", "reason": "True", "slot": 0},
        {**PASS, "slot": 1},
    ]


def test_an_optional_field_is_fetched_once_and_only_if_it_is_missing():
    code = "deny([request.history, request.sources, request.hook])"
    lines = replies(
        call(code),
        message("get", history=[1], sources=[2]),
        call(code, history=[], sources=[]),
        call("request.rows"),
        message("get"),
    )
    assert lines[0]["get"] == ["history"]
    assert [line["reason"] for line in lines[1:3]] == ["[[1], [2], 'call']", "[[], [], 'call']"]
    assert "a request at `call` has no `rows`" in lines[4]["error"]


def test_an_async_function_asks_questions():
    lines = replies(
        message("result"),
        message("lookup", row={"item": "Lamp"}),
        message("output"),
        message("lookup", row=None),
        message("output"),
        message("lookup", error="late"),
    )
    assert lines[0] == {"lookup": {"table": "orders", "key": 1}, "slot": 0}
    assert lines[1::2] == [
        {**PASS, "text": "Lamp"},
        PASS,
        {"verdict": "deny", "reason": "caught: late", "slot": 0},
    ]


def test_a_failed_question_fails_closed():
    _, reply = replies(call("request.lookup('t', 1)"), message("lookup", error="it timed out"))
    assert reply["error"].startswith("QuestionError: it timed out")


def test_a_question_is_dropped_when_its_run_has_ended():
    _, reply = replies(call("request.lookup('t', 1)"), call("deny('next')", run="2"))
    assert reply["reason"] == "next"


def test_long_and_many_requests_survive_being_cut_into_reads():
    long = call("deny(len(request.text))", text="é" * 300_000)
    lines = replies(long, *(call("None", slot=slot) for slot in range(3000)))
    assert lines[0]["reason"] == "300000"
    assert [line["slot"] for line in lines[1:]] == list(range(3000))


def test_blank_lines_and_a_last_line_with_no_end():
    line = json.dumps(call("None"))
    assert start([*COMMAND, "guards:scripted"], f"\n{line}\n\n{line}").stdout.count("pass") == 2


@pytest.mark.parametrize(
    "target, lines, complaint",
    [
        ("guards", "", "neither MODULE:OBJECT nor one of: agent-hooks, cedar"),
        ("guards:undecorated", "", "is not a guard"),
        ("guards:empty", "", "this guard has no function"),
        ("guards:scripted", "{\n", "a request is not JSON"),
        ("guards:scripted", "7\n", "not a JSON object"),
    ],
)
def test_a_bad_start_is_explained(target, lines, complaint):
    ran = start([*COMMAND, target], lines)
    assert ran.returncode != 0 and ran.stdout == "" and complaint in ran.stderr


def test_hooks_are_checked():
    with pytest.raises(ValueError, match="'calls' is not a hook"):
        guard("calls")
    made = Guard()
    made.on("call")(print)
    with pytest.raises(ValueError, match="already has a function for `call`"):
        made.on("result", "call")(print)


def test_over_http():
    command = [*COMMAND, "--port", "0", "guards:scripted"]
    with subprocess.Popen(command, cwd=TARGETS, stdout=subprocess.PIPE, text=True) as child:
        try:
            url = next(line for line in child.stdout if line.startswith("url: "))
            first, second = (HTTPConnection(url.split("/")[2], timeout=30) for _ in range(2))

            def post(connection, body, **headers):
                connection.request("POST", "/", json.dumps(body), headers)
                return json.load(connection.getresponse())

            assert post(first, call("deny(request.check('SELECT 1'))"))["check"] == "SELECT 1"
            second.request("POST", "/", json.dumps(call("None", slot=1)))
            assert post(first, message("check", found=False))["reason"] == "False"
            assert json.load(second.getresponse()) == {**PASS, "slot": 1}
            assert "bad request" in post(first, [])["error"]
            assert "web page" in post(second, call("None"), Origin="https://a.example")["error"]
        finally:
            child.kill()
