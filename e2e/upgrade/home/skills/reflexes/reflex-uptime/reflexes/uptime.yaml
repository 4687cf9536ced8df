format: 1
name: uptime
when: { requests: [show the uptime], scope: { cwd: /srv/studio } }
steps:
  - { id: up, tool: terminal, args: { command: uptime } }
answer: "{{up.output}}"
