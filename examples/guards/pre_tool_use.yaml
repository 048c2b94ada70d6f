guards:
  - name: hook-script
    command: [python3, -m, yesman.guard, hook-script, --matcher, "refund|send_reply", python3, pre_tool_use.py]
    hooks: [call]
