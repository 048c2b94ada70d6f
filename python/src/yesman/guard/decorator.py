"""A guard: one function for each hook."""

import sys
from collections.abc import Callable
from typing import TypeVar, overload

from ..worker.stdio import claim_stdout
from .request import HOOKS, Hook
from .session import Function, Session
from .stdio import Stdio

F = TypeVar("F", bound=Function)


class Guard:
    """Requests of several runs may be interleaved, so keep what you remember in `request.state`.

    With `concurrent=False`, each run ends before the next begins.
    """

    def __init__(self, *, concurrent: bool = True) -> None:
        self.concurrent = concurrent
        self.functions: dict[str, Function] = {}

    def on(self, hook: Hook, /, *more: Hook) -> Callable[[F], F]:
        """Makes the decorated function answer at these hooks."""
        for name in (hook, *more):
            if name not in HOOKS:
                raise ValueError(f"{name!r} is not a hook. There are: {', '.join(HOOKS)}")

        def register(function: F) -> F:
            for name in (hook, *more):
                if name in self.functions:
                    raise ValueError(f"this guard already has a function for `{name}`")
                self.functions[name] = function
            return function

        return register

    def serve(self, port: int | None = None) -> None:
        """Answers on standard input until it closes, or with a port, over HTTP on 127.0.0.1."""
        if not self.functions:
            raise ValueError('this guard has no function. Add one with @GUARD.on("call")')
        if port is None:
            declare = {"hooks": list(self.functions), "concurrent": self.concurrent}
            return Session(self.functions, Stdio(claim_stdout()), declare).serve()
        if not self.concurrent:
            print("yesman.guard: jobs share this server, so use --jobs 1", file=sys.stderr)
        # This import is slow, and most guards never need it.
        from .server import Server

        server = Server(port)
        print(f"url: {server.url}", flush=True)
        try:
            Session(self.functions, server, None).serve()
        except KeyboardInterrupt:
            server.shutdown()


@overload
def guard(function: Function, /) -> Guard: ...
@overload
def guard(*hooks: Hook, concurrent: bool = True) -> Callable[[Function], Guard]: ...
def guard(*given: Function | Hook, concurrent: bool = True) -> Guard | Callable[[Function], Guard]:
    """Makes a guard of a function, which answers at these hooks, or by default at `call`."""
    if len(given) == 1 and callable(given[0]):
        return guard()(given[0])
    made = Guard(concurrent=concurrent)
    register = made.on(*(given or ["call"]))

    def decorate(function: Function) -> Guard:
        register(function)
        return made

    return decorate
