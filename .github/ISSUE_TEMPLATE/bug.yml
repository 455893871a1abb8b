name: Bug report
description: Something is wrong, missing or slow.
labels: [bug]
body:
  - type: textarea
    id: what
    attributes:
      label: What happened, and what did you expect?
      description: Give the steps, the agent and its version, and the terminal or editor. Leave out your conversation.
    validations:
      required: true
  - type: textarea
    id: self-test
    attributes:
      label: Self-test
      description: |
        Run the command for your system, and paste the block that it ends with. That block names no person, computer, folder or session. If it stops early, or you do not use the panel, say so.

        macOS: `~/Applications/Telltale.app/Contents/MacOS/telltale-panel --self-test` (or in `/Applications`)

        Linux: `telltale-panel --self-test`
    validations:
      required: true
