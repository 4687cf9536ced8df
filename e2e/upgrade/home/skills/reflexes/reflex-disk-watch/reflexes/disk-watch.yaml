format: 1
name: disk-watch
when:
  requests:
    - Run `df --output=pcent /srv` for the disk-watch. If nothing is wrong,
      reply [SILENT].
  scope:
    person: owner
    cron_job: d15c00000001
    cwd: /srv/studio
steps:
  - id: df
    tool: terminal
    args:
      command: df --output=pcent /srv
    expect:
      exit_code: 0
      not_empty: true
answer: model
