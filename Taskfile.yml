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

  web:
    desc: Build the web client into webclient/dist, which is committed
    deps: [npm, wasm]
    dir: webclient
    cmd: npm run build

  web:check:
    desc: Fail if webclient/dist was built from other sources
    dir: webclient
    cmd: node scripts/dist.js check

  web:lint:
    desc: Check the web client's types, lint and format
    deps: [npm, wasm]
    dir: webclient
    cmd: npm run lint

  web:test:
    desc: Test the web client, in Chromium against the real binary too (pass Vitest's filters after --)
    deps: [npm, wasm]
    dir: webclient
    cmd: npm test -- {{.CLI_ARGS}}

  wasm:
    desc: Build graphcore for the browser
    run: once
    env: { GOOS: js, GOARCH: wasm }
    cmds:
      # These flags keep the folder and the commit out of the file, so one Go release always builds the same bytes.
      - go build -trimpath -buildvcs=false -ldflags='-s -w -buildid=' -o webclient/src/core/generated/graphcore.wasm ./graphcore/wasm
      - cat "$(go env GOROOT)/lib/wasm/wasm_exec.js" > webclient/src/core/generated/wasm_exec.js
  bench:graph:
    desc: Measure the graph's frame rate at 1,000 nodes, and its first drawing at 5,000
    deps: [npm, wasm]
    dir: webclient
    cmd: npx vitest run --project runs test/graph.run.ts
