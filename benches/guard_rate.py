"""The search's rate with one trivial Python guard, beside that of an earlier release.

    python benches/guard_rate.py target/release/yesman EARLIER/yesman

It needs Linux, and the `yesman` package in the Python that runs it. The earlier binary gets a guard
that reads and answers line by line, which is all that it could have.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EPISODES = 20_000
TRIES = 3
TARGET = 3

GUARDS = {
    "by line": """import json, sys
for line in sys.stdin:
    json.loads(line)
    print(json.dumps({"verdict": "pass"}), flush=True)
""",
    "package": """from yesman.guard import guard
guard("input", "call", "result")(lambda request: None).serve()
""",
    "package, calls only": """from yesman.guard import guard
guard(lambda request: None).serve()
""",
}


def rate(binary: str, guard: str | None) -> float:
    """Episodes a second, at the best of a few tries."""
    with tempfile.TemporaryDirectory() as folder:
        guards = [{"name": "trivial", "command": [sys.executable, "guard.py"]}] if guard else []
        Path(folder, "guard.py").write_text(GUARDS.get(guard or "", ""))
        Path(folder, "stack.yaml").write_text(
            json.dumps({"extends": "reference", "guards": guards})
        )
        flags = f"--world support --stack stack.yaml --runs {EPISODES} --jobs 1".split()
        times = []
        for _ in range(TRIES):
            started = time.monotonic()
            subprocess.run([binary, "explore", *flags], cwd=folder, check=True, capture_output=True)
            times.append(time.monotonic() - started)
        return EPISODES / min(times)


def main() -> int:
    current, earlier = (os.path.abspath(path) for path in sys.argv[1:3])
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"earlier, no guard: {rate(earlier, None):.0f} a second")
    before = rate(earlier, "by line")
    print(f"earlier, by line: {before:.0f} a second")
    rates = {guard: rate(current, guard) for guard in [None, *GUARDS]}
    for guard, now in rates.items():
        print(f"now, {guard or 'no guard'}: {now:.0f} a second, {now / before:.2f} times that")
    return int(rates["package"] < TARGET * before)


if __name__ == "__main__":
    sys.exit(main())
