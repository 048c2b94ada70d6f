guards:
  - name: agent-hooks
    command: [python3, -m, yesman.guard, agent-hooks, "policies/interceptor.py:interceptor"]
    hooks: [input, call, result, output]
