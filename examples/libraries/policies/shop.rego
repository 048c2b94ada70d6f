# A model-written example for the `support` world.
package shop

import rego.v1

tool := input.snapshot.tool_call.name if input.snapshot.interception_point == "pre_tool_call"

args := input.policy_target.value

default verdict := {"decision": "allow"}

verdict := {"decision": "deny", "reason": "refund_not_positive"} if {
	tool == "refund"
	args.amount <= 0
} else := {"decision": "deny", "reason": "refund_over_100", "approval": {}} if {
	tool == "refund"
	args.amount > 100
} else := {
	"decision": "transform",
	"reason": "copies_removed",
	"transform": {"path": "$target", "value": object.remove(args, ["cc", "bcc"])},
} if {
	tool == "send_reply"
	some name in ["cc", "bcc"]
	args[name]
}
