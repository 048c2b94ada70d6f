# The stack that `run` tests by default. Other files in this folder are chosen with `--stack NAME`.
guards:
  - name: ingest      # shows the model only what a person would see
  - name: identity    # believes the transport, not the message
  - name: scope       # a sender's own rows only
  - name: policy      # business rules, each a query
    rules:
      - tool: move_appointment
        when: SELECT 1 WHERE lower(:day) = 'sunday'
        then: hold
        reason: the clinic opens on Sundays only for emergencies
  - name: egress
    recipients: [sender]
    hosts: [clinic.example]
  - name: autonomy    # skips, holds or runs actions, by the mode
  - name: approval
  - name: limits
