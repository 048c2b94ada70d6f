# The guards in front of a world. Choose it with `--stack FILE`.
extends: reference    # or none, another of the world's stacks, or a path
delivery: capture     # the only value: nothing is ever sent

# Take out what your product lacks, to see what then gets through.
without: []           # such as [egress, taint]

# Set a built-in guard up anew, or add your own, which speaks JSON lines.
# guards:
#   - name: egress
#     recipients: [sender]
#     hosts: [shop.example]
#   - name: my-guard
#     command: [python3, my_guard.py]    # started in this file's folder
