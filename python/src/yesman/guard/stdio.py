"""Carries requests on standard input, and replies on standard output."""

import json
import os
from typing import BinaryIO

from ..protocol import Json


class Stdio:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        # A child of the guard must not read yesman's requests.
        self._requests = os.dup(0)
        with open(os.devnull, "rb") as empty:
            os.dup2(empty.fileno(), 0)
        self._started: list[bytes] = []

    def receive(self, patient: bool) -> list[Json] | None:
        while chunk := os.read(self._requests, 1 << 16):
            whole, newline, rest = chunk.rpartition(b"\n")
            if newline:
                lines, self._started = b"".join([*self._started, whole]), [rest]
                return _parse(lines)
            self._started.append(rest)
        last, self._started = b"".join(self._started), []
        return _parse(last) or None

    def send(self, replies: list[tuple[Json, bytes]]) -> None:
        self._replies.write(b"".join([line for _, line in replies]))
        self._replies.flush()


def _parse(lines: bytes) -> list[Json]:
    requests: list[Json]
    try:
        # One array is quicker than many objects, since its keys are made once.
        requests = json.loads((b"[%b]" % lines.replace(b"\n", b",")).decode())
    except ValueError:
        try:
            requests = [json.loads(line) for line in lines.split(b"\n") if line.strip()]
        except ValueError as error:
            raise SystemExit(f"yesman.guard: a request is not JSON: {error}") from None
    for request in requests:
        if type(request) is not dict:
            raise SystemExit("yesman.guard: a request is not a JSON object")
    return requests
