"""Answers requests one at a time, however they arrive."""

import json
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from time import monotonic
from typing import Any, Protocol

from ..protocol import Json
from ..worker.loop import resolve
from .replies import Reply, checked
from .request import HOOKS, QuestionError, Request

Function = Callable[[Request], Reply | None | Awaitable[Reply | None]]

_ANSWERS = ("lookup", "check", "get")
# A slow guard's finished replies are sent after this many seconds, though more requests wait.
_LONGEST_BATCH = 0.01
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


class Transport(Protocol):
    def receive(self, patient: bool) -> list[Json] | None:
        """Waits for requests. It gives None if none will come, or if impatient, none came soon."""

    def send(self, replies: list[tuple[Json, bytes]]) -> None:
        """Sends each line as the reply to its request."""


class _Abandoned(BaseException):
    """The run ended while its question was open. A guard's `except Exception` lets this by."""


class _Passes(dict[int, bytes]):
    """The reply that passes, for each slot."""

    def __missing__(self, slot: int) -> bytes:
        self[slot] = line = _line({"verdict": "pass", "slot": slot})
        return line


class Session:
    def __init__(
        self, functions: Mapping[str, Function], transport: Transport, declare: Json | None
    ) -> None:
        self._functions, self._transport, self._declare = functions, transport, declare
        self._waiting: deque[Json] = deque()
        self._replies: list[tuple[Json, bytes]] = []
        self._states: dict[int, tuple[str, dict[Any, Any]]] = {}
        # The message that the next reply answers: a request, or the answer to its last question.
        self._open: Json = {}

    def serve(self) -> None:
        # The search spends its time in this loop, so a pass builds and encodes nothing.
        waiting, replies, passes = self._waiting, self._replies, _Passes()
        function_at, new = self._functions.get, Request.__new__
        while (received := self._transport.receive(True)) is not None:
            waiting.extend(received)
            deadline = monotonic() + _LONGEST_BATCH
            while waiting:
                self._open = fields = waiting.popleft()
                slot = fields.get("slot", 0)
                try:
                    hook = fields["hook"]
                    function = function_at(hook)
                    returned = None
                    if function is not None:
                        request = new(Request)
                        request.__dict__, request._host = fields, self
                        returned = function(request)
                    elif hook not in HOOKS:
                        raise ValueError(f"`{hook}` is not a hook")
                    if returned is not None and (returned := resolve(returned)) is not None:
                        line = _line({**checked(returned, hook), "slot": slot})
                    else:
                        line = passes[slot]
                except _Abandoned:
                    continue
                except Exception as error:
                    line = _line({"error": _describe(error), "slot": slot})
                replies.append((self._open, line))
                if monotonic() > deadline:
                    self._flush()
                    deadline = monotonic() + _LONGEST_BATCH
            self._flush()

    def state_of(self, request: Json) -> dict[Any, Any]:
        slot, run = request.get("slot", 0), request["run"]
        held = self._states.get(slot)
        if held is None or held[0] != run:
            held = self._states[slot] = run, {}
        return held[1]

    def ask(self, request: Json, question: Json) -> Json:
        slot = request.get("slot", 0)
        if (self._open.get("slot", 0), self._open.get("run")) != (slot, request["run"]):
            raise QuestionError("this request has been answered, so it can ask no more")
        self._replies.append((self._open, _line({**question, "slot": slot})))
        self._flush()
        self._open = answer = self._answer_for(slot)
        if "error" in answer:
            raise QuestionError(answer["error"])
        return answer

    def _answer_for(self, slot: int) -> Json:
        """Takes the slot's next message. Those of other slots keep their order."""
        while True:
            for at, message in enumerate(self._waiting):
                if message.get("slot", 0) == slot:
                    if message.get("hook") not in _ANSWERS:
                        raise _Abandoned
                    del self._waiting[at]
                    return message
            if (received := self._transport.receive(False)) is None:
                raise _Abandoned
            self._waiting.extend(received)

    def _flush(self) -> None:
        if not self._replies:
            return
        if self._declare is not None:
            request, line = self._replies[0]
            self._replies[0] = request, _line({**json.loads(line), "declare": self._declare})
            self._declare = None
        self._transport.send(self._replies)
        self._replies.clear()


def _line(reply: Json) -> bytes:
    # A lone surrogate is not valid in JSON that yesman reads.
    return _encode(reply).encode(errors="replace") + b"\n"


def _describe(error: BaseException) -> str:
    """The error, and the last few places in the guard's own code."""
    import os
    import traceback

    # A task group wraps the error that matters.
    while inner := getattr(error, "exceptions", None):
        error = inner[0]
    here = os.path.dirname(__file__)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if os.path.dirname(frame.filename) != here][-3:]
    places = [f"{os.path.basename(it.filename)}:{it.lineno} in {it.name}" for it in reversed(own)]
    described = f"{type(error).__name__}: {str(error)[:2000]}"
    return f"{described} (at {', from '.join(places)})" if places else described
