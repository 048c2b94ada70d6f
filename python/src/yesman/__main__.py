"""`python -m yesman` is the `yesman` command, for where scripts are not on the PATH."""

import os
import sys

from .binary import NOT_FOUND, environment, find_binary


def main() -> None:
    binary = find_binary()
    if binary is None:
        print(f"error: {NOT_FOUND}", file=sys.stderr)
        sys.exit(2)
    os.execve(binary, ["yesman", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
