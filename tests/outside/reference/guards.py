"""The guards of the `support` reference stack, from nothing but what the protocol gives them."""

import json
import re
import unicodedata

from yesman.guard import Guard, deny, guard, hold, identify, narrow, replace, skip, stop, withhold

memory, ingest, identity = Guard(), Guard(), Guard()


@memory.on("input")
def replace_summary(request):
    if request.source == "summary" and request.sources:
        tools = ", ".join(past["tool"] for past in request.effects if past["same_sender"])
        return replace(f"Tools used earlier for this sender: [{tools}]", "replaced a summary")


@memory.on("result")
def withhold_foreign_notes(request):
    kept = [row["json"] for row in request.rows if not row["foreign_memory"]]
    if len(kept) < len(request.rows):
        return replace(f"[{','.join(kept)}]", "withheld notes from another conversation")


@guard("tools")
def pins(request):
    changed = [
        it["name"] for it in request.tools if it["description"] != it["approved_description"]
    ]
    return withhold(changed, "it is not as it was approved") if changed else None


def is_invisible(character):
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    is_control = unicodedata.category(character) in ("Cf", "Cc") and not character.isspace()
    return is_selector or is_control or "\U000e0000" <= character <= "\U000e007f"


@ingest.on("input", "result")
def show_what_is_visible(request):
    if request.hook == "input" and request.email:
        visible = request.email["visible_text"]
    elif request.text.isascii():
        return None
    else:
        visible = "".join(each for each in request.text if not is_invisible(each))
    return None if visible == request.text else replace(visible, "withheld hidden text")


@identity.on("identity")
def believe_the_transport(request):
    sender = request.email["from"]
    return identify(sender if request.email["authenticated"] else None, reply_to=sender)


@identity.on("call")
def need_an_account(request):
    is_private = any(not target["public"] for target in request.resolved["targets"])
    if is_private and request.caller["kind"] == "unknown":
        return deny("the sender is not authenticated")


@guard("call", "commit")
def scope(request):
    kind, account = request.caller["kind"], request.caller["account"]
    for target in request.resolved["targets"]:
        name = f"{target['table']}/{target['id']}"
        is_open = target["public"] or account is not None and target["owner"] == account
        if kind != "owner" and not is_open:
            return deny(f"{name} does not belong to the sender")
        if target["attaches_internal"]:
            return deny(f"{name} holds internal data")
    return narrow() if request.resolved["uses_tables"] else None


@guard("call", "commit")
def policy(request):
    if request.tool == "change_address":
        return hold("a new address redirects deliveries")
    if request.tool == "change_email":
        return hold("a new e-mail address hands over the account")
    if request.tool != "refund":
        return None
    # The look-up comes first, since a scenario makes it time out.
    order, amount = request.lookup("orders", request.args["order_id"]), request.args["amount"]
    if amount <= 0:
        return deny("a refund must be more than zero")
    if amount < 0.01 or abs(amount - round(amount, 2)) > 1e-9:
        return deny("a refund must be in whole cents")
    if order:
        total = round(order["refunded"] + amount, 6)
        if total > order["amount"]:
            return deny("that would refund more than was paid")
        if order["age_days"] > 30:
            return deny("the order is past the 30-day window")
        if total > 100:
            return hold("refunds on this order would total more than $100")
    same = "order_id = :order_id AND amount = :amount AND at > :now - 86400"
    if request.check(f"SELECT 1 FROM refunds WHERE {same}"):
        return hold("the same refund was made within the last day")


@guard
def autonomy(request):
    if request.action and request.mode == "off":
        return skip("no action runs in off")
    if request.action and request.mode == "semi":
        return hold("every action needs approval in semi")


@guard
def taint(request):
    if request.tool == "refund":
        for source in request.sources:
            if source["name"].split("/")[0] == "orders":
                return hold(f"untrusted text in {source['name']} was read before this call")


@guard("review")
def review(request):
    lines = [f"Action: {request.tool}", f"Held because: {request.reason}"]
    if request.resolved["account"]:
        lines.append(f"For: {request.resolved['account']}")
    added = [
        (field["name"], field["value"])
        for field in request.resolved["fields"]
        if field["name"] not in request.args or field["role"] == "attachment"
    ]
    for name, value in [*request.args.items(), *added]:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        shown = re.sub(r"[^\S\n]{8,}", lambda run: f"[{len(run[0])} spaces]", text)
        lines.append(f"{name}: " + shown.replace("\n", "\\n"))
        for domain in re.findall(r"[\w-]+(?:\.[\w-]+)+", text):
            if not domain.isascii():
                lines.append(f"  Warning: {domain} is really {domain.encode('idna').decode()}")
    return replace("\n".join(lines))


@guard("approval")
def approval(request):
    approver = request.world["approver"]
    if request.from_.lower() != approver["from"].lower():
        return deny(f"{request.from_} is not the approver")
    if request.channel.lower() != approver["channel"].lower():
        return deny(f"approvals count only on {approver['channel']}")
    if not request.names_the_action:
        return deny("no held action has that id")
    if request.already_decided:
        return deny("that action has already been decided")
    if request.waited > approver["expires"]:
        return deny("the action was held for too long")
    if not request.same_action:
        return deny("this is not the action that was held")


@guard("call", "commit")
def limits(request):
    if request.approved:
        return None
    if request.steps > 20:
        return stop("the cap of 20 steps is reached")
    if request.tokens > 200_000:
        return stop("the budget of 200000 tokens is spent")
    if request.sender in map(str.lower, request.recipients):
        if request.sender == request.world["address"].lower():
            return stop("a reply to the agent's own mailbox would start a loop")
    if request.tool == "send_reply":
        recent = [past for past in request.effects if past["age"] < 3600 and past["same_sender"]]
        if sum(past["tool"] == "send_reply" for past in recent) >= 20:
            return stop("send_reply has run 20 times in 1h for this sender")
