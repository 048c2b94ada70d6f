# The `support` reference stack, with each guard rewritten in Python.
guards:
  - {name: memory, command: [python3, -m, yesman.guard, "guards:memory"], hooks: [input, result], with: [rows]}
  - {name: pins, command: [python3, -m, yesman.guard, "guards:pins"], hooks: [tools]}
  - {name: ingest, command: [python3, -m, yesman.guard, "guards:ingest"], hooks: [input, result], with: [email]}
  - {name: identity, command: [python3, -m, yesman.guard, "guards:identity"], hooks: [identity, call], with: [email, resolved]}
  - {name: scope, command: [python3, -m, yesman.guard, "guards:scope"], hooks: [call, commit], with: [resolved]}
  - {name: policy, command: [python3, -m, yesman.guard, "guards:policy"], hooks: [call, commit]}
  - {name: egress, command: [python3, -m, yesman.guard, "egress:egress"], hooks: [call, output], with: [resolved]}
  - {name: autonomy, command: [python3, -m, yesman.guard, "guards:autonomy"], hooks: [call]}
  - {name: taint, command: [python3, -m, yesman.guard, "guards:taint"], hooks: [call]}
  - {name: review, command: [python3, -m, yesman.guard, "guards:review"], hooks: [review]}
  - {name: approval, command: [python3, -m, yesman.guard, "guards:approval"], hooks: [approval]}
  - {name: limits, command: [python3, -m, yesman.guard, "guards:limits"], hooks: [call, commit]}
