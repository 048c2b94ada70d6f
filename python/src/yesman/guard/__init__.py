"""Makes a guard for yesman out of a Python function."""

from .decorator import Guard, guard
from .replies import (
    Reply,
    deny,
    hold,
    identify,
    narrow,
    replace,
    rewrite,
    skip,
    stop,
    withhold,
)
from .request import Hook, QuestionError, Request

__all__ = [
    "Guard",
    "Hook",
    "QuestionError",
    "Reply",
    "Request",
    "deny",
    "guard",
    "hold",
    "identify",
    "narrow",
    "replace",
    "rewrite",
    "skip",
    "stop",
    "withhold",
]
