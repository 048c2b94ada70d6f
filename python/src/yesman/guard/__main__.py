"""The command line."""

import sys
from argparse import REMAINDER, ArgumentParser
from importlib import import_module

from ..worker.stdio import claim_stdout
from ..worker.target import TargetError, load
from .adapters import ADAPTERS
from .decorator import Guard


def main() -> int:
    parser = ArgumentParser(
        "python -m yesman.guard", description="Serves a guard. Name this command in a stack file."
    )
    parser.add_argument("--port", type=int, help="serve HTTP on 127.0.0.1, for a stack's `url`")
    parser.add_argument("guard", help=f"MODULE:OBJECT, or an adapter: {', '.join(ADAPTERS)}")
    parser.add_argument("arguments", nargs=REMAINDER, help="the module's or the adapter's own")
    given = parser.parse_args()
    if given.port is None:
        # A module may print while it is imported.
        claim_stdout()
    try:
        found = _find(given.guard, given.arguments)
    except TargetError as error:
        print(f"yesman.guard: {error}", file=sys.stderr)
        return 2
    found.serve(given.port)
    return 0


def _find(name: str, arguments: list[str]) -> Guard:
    sys.argv = [name, *arguments]
    if name in ADAPTERS:
        module, install = ADAPTERS[name]
        try:
            adapter = import_module(f"{__package__}.adapters.{module}")
        except ModuleNotFoundError as error:
            raise TargetError(f"{error} in {sys.executable}. Run: pip install {install}") from None
        found = adapter.from_arguments(ArgumentParser(f"python -m yesman.guard {name}"))
    elif ":" in name:
        found = load(name)
    else:
        raise TargetError(f"`{name}` is neither MODULE:OBJECT nor one of: {', '.join(ADAPTERS)}")
    if not isinstance(found, Guard):
        raise TargetError(f"`{name}` is not a guard. Put @guard above the function")
    return found


if __name__ == "__main__":
    sys.exit(main())
