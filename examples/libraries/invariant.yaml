guards:
  - name: invariant
    command: [python3, -m, yesman.guard, invariant, policies/rules.invariant]
    hooks: [input, call, commit, result, output]
    with: [history, resolved]
    layers: [egress, policy, taint]
    timeout: 60s
