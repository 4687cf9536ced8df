# mine
model:
  api_key: zq7modelkey91
skills:
  write_approval: false
memory:
  write_approval: false
plugins:
  enabled:
  - reflex-desk
