agent:
  image_input_mode: native
  verify_on_stop: false
approvals:
  destructive_slash_confirm: false
  mode: manual
compression:
  protect_last_n: 4
curator:
  enabled: false
lsp:
  enabled: false
memory:
  nudge_interval: 0
model:
  api_key: mock
  base_url: http://127.0.0.1:8899/v1
  context_length: 200000
  default: mock-model
  provider: custom
  supports_vision: true
platform_toolsets:
  cli:
    - terminal
    - file
    - skills
    - code_execution
    - delegation
    - todo
    - web
  cron:
    - terminal
    - file
    - skills
security:
  allow_lazy_installs: false
  tirith_enabled: false
skills:
  creation_nudge_interval: 0
  write_approval: true
terminal:
  cwd: /home/op/work
web:
  search_backend: searxng
