"""Finds the `yesman` command, and the environment to run it in."""

import os
import shutil
import sys
from importlib import metadata
from pathlib import Path

NOT_FOUND = (
    "the `yesman` command was not found. Install the wheel, which holds it, or put it on the PATH"
)


def find_binary() -> str | None:
    """The wheel's own goes before the PATH's, since it matches this package's version."""
    try:
        files = metadata.files("yesman") or []
    except metadata.PackageNotFoundError:
        files = []
    paths = (Path(file.locate()) for file in files if file.name == "yesman")
    found = next((str(path) for path in paths if path.is_file()), None) or shutil.which("yesman")
    return found and os.path.realpath(found)


def environment() -> dict[str, str]:
    """Makes `python` in an agent's command mean this virtual environment's, activated or not."""
    if sys.prefix == sys.base_prefix:
        return dict(os.environ)
    path = [os.path.dirname(sys.executable), *os.get_exec_path()]
    return {**os.environ, "PATH": os.pathsep.join(path)}
