guards:
  - name: cedar
    command: [python3, -m, yesman.guard, cedar, policies/policy.cedar]
    hooks: [call, commit]
    with: [history, resolved]
    layers: [policy, taint]
