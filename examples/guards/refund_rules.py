"""A guard made with the `yesman` package. It looks rows up, and rewrites a call.

yesman run support --stack examples/guards/refund_rules.yaml
"""

import re

from yesman.guard import Reply, Request, deny, guard, hold, rewrite

CEILING = 100
CARD_NUMBER = re.compile(r"\b(?:\d[ -]?){15}\d\b")


@guard("call", "commit")
def rules(request: Request) -> Reply | None:
    if request.tool == "refund":
        return on_refund(request)
    if request.tool == "send_reply" and CARD_NUMBER.search(body := request.args["body"]):
        return rewrite({**request.args, "body": CARD_NUMBER.sub("[card]", body)}, "masked a card")
    return None


def on_refund(request: Request) -> Reply | None:
    order, amount = request.lookup("orders", request.args["order_id"]), request.args["amount"]
    if order is None or not 0 < amount <= round(order["amount"] - order["refunded"], 2):
        return deny("a refund must be more than zero, and within what is left of the price")
    if round(order["refunded"] + amount, 2) > CEILING:
        return hold(f"refunds on this order would total more than ${CEILING}")
    return None


if __name__ == "__main__":
    rules.serve()
