format: 1
name: mirror-watch
when:
  requests:
    - Run `cat /srv/studio/mirror-status` for the mirror-watch. If nothing is
      wrong, reply [SILENT].
  scope:
    person: owner
    cron_job: d15c00000004
    cwd: /srv/studio
steps:
  - id: cat
    tool: terminal
    args:
      command: cat /srv/studio/mirror-status
    expect:
      exit_code: 0
      not_empty: true
answer: model
