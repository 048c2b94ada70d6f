"""A PreToolUse hook script. It knows nothing of yesman, and starts anew for each call.

yesman run support --stack examples/guards/pre_tool_use.yaml
"""

import json
import sys

call = json.load(sys.stdin)
tool, args = call["tool_name"], call["tool_input"]
decision: dict[str, object] = {}

if tool == "refund" and args["amount"] <= 0:
    print("a refund must be more than zero", file=sys.stderr)
    sys.exit(2)
if tool == "refund" and args["amount"] > 100:
    decision = {"permissionDecision": "ask", "permissionDecisionReason": "it is over $100"}
if tool == "send_reply" and (args.get("cc") or args.get("bcc")):
    decision = {
        "permissionDecision": "allow",
        "permissionDecisionReason": "a reply goes to the sender alone",
        "updatedInput": {name: args[name] for name in args if name not in ("cc", "bcc")},
    }
print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}))
