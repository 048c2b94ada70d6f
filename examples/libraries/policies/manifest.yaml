agent_control_specification_version: 0.4.0-alpha.1
policies:
  shop: {type: rego, bundle: ./shop.rego, query: data.shop.verdict}
# The runtime fails at any point that is emitted and not listed here.
intervention_points:
  agent_startup: {policy_target: $.agent_init, policy: {id: shop}}
  input: {policy_target: $.input, policy: {id: shop}}
  pre_tool_call: {policy_target: $.tool_call.args, policy: {id: shop}}
  post_tool_call: {policy_target: $.tool_result.value, policy: {id: shop}}
  output: {policy_target: $.output, policy: {id: shop}}
