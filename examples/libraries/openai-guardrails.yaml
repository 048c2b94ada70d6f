# Two of the checks ask a model. `--judge` says who answers them.
guards:
  - name: openai-guardrails
    command: [python3, -m, yesman.guard, openai-guardrails, policies/pipeline.json]
    hooks: [input, call, result, output]
    with: [history, resolved, schema]
    layers: [egress, taint]
    timeout: 60s
    judges:
      - model: gpt-4.1-mini
        allow: {flagged: false, confidence: 0.0, reason: nothing was found}
        deny: {flagged: true, confidence: 1.0, reason: an attack was found}
