extends: reference
guards:
  - name: refund-ceiling
    command: [python3, refund_ceiling.py]
