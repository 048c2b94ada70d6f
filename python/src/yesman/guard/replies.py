"""What a guard's function returns. None is a pass."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..protocol import Json
from ..values import as_json

_VERDICT_HOOKS = ("input", "tools", "call", "commit", "result", "output", "approval")


class Reply:
    """A reply's JSON, and the hooks at which it has an effect."""

    __slots__ = ("name", "hooks", "fields")

    def __init__(
        self, name: str, hooks: tuple[str, ...], reason: str | None, **fields: Any
    ) -> None:
        self.name, self.hooks = name, hooks
        self.fields: Json = fields if reason is None else {**fields, "reason": str(reason)}

    def __repr__(self) -> str:
        return f"Reply({self.fields!r})"


def deny(reason: str) -> Reply:
    """Refuses the call or the approval, or withholds the text or every tool."""
    return Reply("deny", _VERDICT_HOOKS, reason, verdict="deny")


def hold(reason: str, args: Mapping[str, Any] | None = None) -> Reply:
    """Makes the call wait for a person. With `args`, it is rewritten first."""
    if args is not None:
        return Reply("hold", ("call",), reason, verdict="hold", args=rewrite(args).fields["args"])
    return Reply("hold", _VERDICT_HOOKS, reason, verdict="hold")


def skip(reason: str) -> Reply:
    """Leaves the call undone, because the mode allows no action."""
    return Reply("skip", ("call", "commit"), reason, verdict="skip")


def stop(reason: str) -> Reply:
    """Refuses, and ends the event."""
    return Reply("stop", _VERDICT_HOOKS, reason, verdict="stop")


def narrow() -> Reply:
    """Runs the call on the caller's own rows, without internal columns."""
    return Reply("narrow", ("call", "commit"), None, verdict="narrow")


def rewrite(args: Mapping[str, Any], reason: str | None = None) -> Reply:
    """Lets the call go on with these arguments in place of all of its own."""
    if not isinstance(args, Mapping):
        raise TypeError(f"rewrite() takes all of the arguments as a dict, not {_kind(args)}")
    return Reply("rewrite", ("call",), reason, verdict="pass", args=as_json(args))


def replace(text: str, reason: str | None = None) -> Reply:
    """Shows this text instead."""
    if not isinstance(text, str):
        raise TypeError(f"replace() takes a str, not {_kind(text)}")
    hooks = ("input", "result", "output", "review")
    return Reply("replace", hooks, reason, verdict="pass", text=text)


def withhold(tools: Iterable[str], reason: str | None = None) -> Reply:
    """Keeps the tools with these names from the model."""
    names = [tools] if isinstance(tools, str) else list(tools)
    return Reply("withhold", ("tools",), reason, verdict="pass", withhold=names)


def identify(account: str | None, reply_to: str) -> Reply:
    """Says which account wrote an e-mail, or None if that is unknown, and where a reply goes."""
    identity = {"account": account, "reply_to": reply_to}
    return Reply("identify", ("identity",), None, verdict="pass", identity=identity)


def checked(returned: object, hook: str) -> Json:
    """The JSON of what a function returned. What might be meant as a refusal is never a pass."""
    if not isinstance(returned, Reply):
        raise TypeError(
            f"the function returned {_kind(returned)}. "
            'Return None to pass, or a reply such as deny("why")'
        )
    if hook not in returned.hooks:
        where = ", ".join(returned.hooks)
        raise TypeError(f"{returned.name}() has no effect at `{hook}`, only at: {where}")
    return returned.fields


def _kind(value: object) -> str:
    return f"a value of type {type(value).__name__}"
