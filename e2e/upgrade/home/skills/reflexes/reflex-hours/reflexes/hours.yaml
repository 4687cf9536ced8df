format: 1
name: hours
when:
  requests:
    - log {{hours}} hours
  scope:
    person: owner
    cwd: /srv/studio
slots:
  hours:
    type: number
    min: 1
    max: 50
    decimals: 0
steps:
  - id: hours
    tool: terminal
    args:
      command: bin/hours {{hours}}
    expect:
      exit_code: 0
      matches: ^logged \S.*$
    confirm: true
answer: Logged {{hours}}h.
