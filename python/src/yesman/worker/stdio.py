"""Reads requests from standard input, and writes replies to standard output."""

import json
import os
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any, BinaryIO

from . import certificates, hooks
from .loop import read_input
from .session import Session
from .settings import Worker


def serve(agent: Any) -> None:
    """Runs an agent or a `Worker` until yesman closes standard input."""
    answer_lines(agent, prepare())


def prepare() -> BinaryIO:
    """Readies the process for the agent's code, and returns the stream for replies."""
    replies = claim_stdout()
    certificates.trust_yesman()
    hooks.install()
    return replies


@cache
def claim_stdout() -> BinaryIO:
    """Keeps standard output for replies, and sends all else to standard error."""
    # A stray print must not pass for a reply, even one by a child or by C code.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return replies


def answer_lines(agent: Any, replies: BinaryIO) -> None:
    session = Session(agent if isinstance(agent, Worker) else Worker(agent))
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for line in _lines():
        if line.strip():
            # A lone surrogate is not valid in JSON that yesman reads.
            reply = encode(session.answer(line))
            replies.write(reply.encode(errors="replace") + b"\n")
            replies.flush()


def _lines() -> Iterator[bytes]:
    started: list[bytes] = []
    while chunk := read_input():
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield b"".join([*started, end])
            started = []
        started.append(rest)
    yield b"".join(started)
