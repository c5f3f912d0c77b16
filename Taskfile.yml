version: "3"

tasks:
  default:
    desc: List the tasks
    silent: true
    cmd: "{{.TASK_EXE}} --list"

  build:
    desc: Build bin/synapse
    cmd: go build -o bin/synapse ./cmd/synapse

  npm:
    internal: true
    run: once
    dir: webclient
    sources: [package.json, package-lock.json]
    generates: [node_modules/.package-lock.json]
    cmd: npm ci --no-audit --no-fund
