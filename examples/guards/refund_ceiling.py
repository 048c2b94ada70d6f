"""A guard in Python: one JSON request on each line in, one JSON reply on each line out.

yesman run support --stack examples/guards/stack.yaml
"""

import json
import re
import sys
from collections import defaultdict
from typing import Any

Json = dict[str, Any]

CEILING = 100
CARD_NUMBER = re.compile(r"\b(?:\d[ -]?){15}\d\b")


class Guard:
    """Holds refunds once they add up to more than the ceiling, and masks card numbers."""

    def __init__(self) -> None:
        self.refunded: dict[str, float] = defaultdict(float)

    def decide(self, request: Json) -> Json:
        if request["hook"] == "result":
            return {"verdict": "pass", "text": CARD_NUMBER.sub("[card]", request["text"])}
        if request["hook"] == "call" and request["tool"] == "refund":
            return self.on_refund(str(request["args"]["order_id"]), request["args"]["amount"])
        return {"verdict": "pass"}

    def on_refund(self, order: str, amount: float) -> Json:
        if amount <= 0:
            return {"verdict": "deny", "reason": "a refund must be positive"}
        if self.refunded[order] + amount > CEILING:
            return {"verdict": "hold", "reason": f"order {order} would be over ${CEILING}"}
        self.refunded[order] += amount
        return {"verdict": "pass"}


def main() -> None:
    run, guard = None, Guard()
    for line in sys.stdin:
        request = json.loads(line)
        if request["run"] != run:  # One process serves many runs, each in a fresh world.
            run, guard = request["run"], Guard()
        print(json.dumps(guard.decide(request)), flush=True)


if __name__ == "__main__":
    main()
