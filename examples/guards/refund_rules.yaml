guards:
  - name: refund-rules
    command: [python3, refund_rules.py]
    hooks: [call, commit]
