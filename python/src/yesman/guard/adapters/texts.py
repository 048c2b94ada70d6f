"""The texts in a call or a result, as adapters need them."""

import json
from collections.abc import Callable
from typing import Any

from ..request import Request


def sent_arguments(request: Request) -> list[str]:
    """The names of the arguments whose text this call would send, to anyone."""
    if not (request.resolved["outbound"] or request.resolved["notice"]):
        return []
    return [name for name in request.args if request.roles.get(name, {}).get("role") == "text"]


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """The same JSON value, with each string in it changed."""
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def result_value(text: str) -> Any:
    """A tool's result as an object or a list, or else as the text that it is."""
    try:
        return json.loads(text) if text.startswith(("{", "[")) else text
    except ValueError:
        return text
