guards:
  - name: presidio
    command: [python3, -m, yesman.guard, presidio, policies/redaction.json]
    hooks: [call, result, output]
    with: [resolved, schema]
    layers: [egress]
    timeout: 60s
