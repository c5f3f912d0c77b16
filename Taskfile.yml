version: "3"

vars:
  GOLANGCI_LINT: github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

tasks:
  default:
    desc: List the tasks
    silent: true
    cmd: "{{.TASK_EXE}} --list"

  build:
    desc: Build bin/synapse
    cmd: go build -o bin/synapse ./cmd/synapse

  test:
    desc: Run every linter and test
    cmds:
      - task: web:check
      - task: lint
      - task: test:go
      - task: test:tools
      - task: web:test

  lint:
    desc: Lint the Go, the Python and the TypeScript, tests included
    cmds:
      - go -C tools run ./generate -check
      - go mod tidy -diff
      - go -C tools mod tidy -diff
      - go run {{.GOLANGCI_LINT}} run
      - cd tools && go run {{.GOLANGCI_LINT}} run
      - task: lint:python
      - task: web:lint

  lint:python:
    desc: Check the training code with Ruff and strict mypy
    dir: tools/finetune
    cmds:
      - python3 -m venv .venv-lint
      - .venv-lint/bin/pip install --quiet --disable-pip-version-check --requirement requirements-lint.txt
      - .venv-lint/bin/ruff check
      - .venv-lint/bin/ruff format --check
      - .venv-lint/bin/mypy

  generate:
    desc: Write the entries' parsers and the browser's types from graphcore's Go types
    cmd: go -C tools run ./generate

  test:go:
    desc: Run the Go tests with the race detector
    deps: [npm] # some compare with Automerge itself
    cmd: go test -race {{.CLI_ARGS | default "./..."}}

  test:tools:
    desc: Run the tests of the cluster and of the other rigs, but not of the benchmark's harness
    dir: tools
    cmd: go test -race $(go list ./... | grep -v /tools/bench)

  test:crash:
    desc: Kill a server under load 200 times, and look for every acknowledged change
    cmd: go test ./cmd/synapse -v -count 1 -run KillingTheServer -kills 200

  test:limits:
    desc: Press on the server's limits from many sockets, and hold it to a memory cap
    cmd: go test ./cmd/synapse -v -count 1 -run PressingOnTheLimits -pressure

  package:
    desc: Build an archive of the binary and the manual, for this platform, in build/
    vars:
      VERSION:
        sh: git describe --tags --always --dirty 2>/dev/null || echo dev
      NAME: synapse-{{.VERSION}}-{{OS}}-{{ARCH}}
    cmds:
      - rm -rf build/synapse
      - go build -trimpath -ldflags "-s -w -X main.release={{.VERSION}}" -o build/synapse/synapse ./cmd/synapse
      - cp -R README.md CHANGELOG.md LICENSE docs build/synapse/
      - tar -C build -czf build/{{.NAME}}.tar.gz synapse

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

  web:engines:
    desc: Run the web client briefly in Firefox and WebKit (apt-get install firefox-esr webkit2gtk-driver xvfb xauth)
    deps: [npm, wasm]
    dir: webclient
    cmd: npx vitest run --project runs test/engines.run.ts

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

  proof:
    desc: Prove the check of changes against Automerge in full (add -- -documents FOLDER for real files)
    deps: [npm]
    cmd: go test ./crdt/check -v -count=1 -timeout 2h -run Proof -mutants 100000 -histories 3000 {{.CLI_ARGS}}

  bench:check:
    desc: Time the check of a change, a document's replay, and a write to a room
    cmds:
      - go test ./crdt/check -run '^$' -bench . -benchtime 0.5s
      - go test ./crdt/room -run '^$' -bench . -benchtime 1000x
  bench:browser:
    desc: Time opening a room, a typed message and its reading, in Chromium (docs/browser.md has the variables)
    deps: [npm, wasm]
    dir: webclient
    cmd: npx vitest run --project runs test/speed.run.ts

  acceptance:
    desc: Play a 40-turn debate three times in three browsers, against the packaged binary (or SYNAPSE_BINARY)
    deps: [npm, package]
    dir: webclient
    env:
      SYNAPSE_BINARY: "{{.ROOT_DIR}}/build/synapse/synapse"
    cmd: npx vitest run --project runs test/acceptance.run.ts

  cluster:
    desc: Run three NATS servers, three nodes and a load balancer on this machine, until Ctrl-C
    deps: [build]
    cmd: go -C tools run ./cluster/local {{.CLI_ARGS}}

  bench:redact:
    desc: Time a signature's check, and a redaction in a room of 10,000 messages
    cmds:
      - go test ./syncd -run '^$' -bench Signatures -benchtime 5000x
      - go test ./syncd -run '^$' -bench Redact -benchtime 5x

  bench:log:
    desc: Time the decision log with 10,000 rooms (add -- -saved FOLDER to copy them from real .automerge files)
    cmd: go test ./syncd -run '^$' -bench DecisionLog -benchtime 1x -timeout 30m {{.CLI_ARGS}}

  bench:store:
    desc: Time a commit, a cold read and an erasure, and backup, restore and start-up with 10,000 rooms
    cmd: go test -p 1 ./syncd/store/badgerstore ./syncd/catalog ./syncd/backup -run '^$' -bench .
  agent:llama:
    desc: Run the agent's pipeline against a real model on llama.cpp's llama-server (MODEL=file.gguf)
    requires: { vars: [MODEL] }
    cmd: go test ./agent -count=1 -v -timeout 1h -run TestARealModel -llama {{if osIsAbs .MODEL}}{{shellQuote .MODEL}}{{else}}{{joinPath .USER_WORKING_DIR .MODEL | shellQuote}}{{end}} -llama-threads {{.THREADS | default "-1"}}

  bench:
    desc: Compare Synapse with other sync servers (about 10 minutes; `task bench -- -help` lists the flags)
    cmd: go -C tools run ./bench -chart {{.ROOT_DIR}}/bin/performance.svg {{.CLI_ARGS}}
  web:screenshot:
    desc: Join `synapse demo` in Chromium and write docs/screenshot.png
    deps: [npm, wasm]
    dir: webclient
    cmd: npx vitest run --project runs test/screenshot.run.ts
  bench:agent:
    desc: Time readings from the send, built-in and model apart, and beside a backlog of 10,000 messages
    cmd: go test ./agent -run '^$' -bench 'Latency|Backlog' -benchtime 1x

  bench:agent-busy:
    desc: Time the agent's readings in 200 busy rooms, with its CPU and memory
    cmd: go test ./agent -run '^$' -bench BusyRooms -benchtime 1x

  bench:agent-memory:
    desc: Follow the agent's memory over 2,000 rooms, and time the feed's scan of 10,000
    cmds:
      - go test ./agent -run '^$' -bench Memory -benchtime 1x
      - go test ./syncd/feed -run '^$' -bench . -benchtime 0.5s

  bench:cluster:
    desc: Compare a cluster of three nodes with one server
    cmd: go -C tools run ./bench -servers synapse,cluster -loads history-10k,peers-50,rooms-200,typing -budget 90s {{.CLI_ARGS}}

  bench:interfaces:
    desc: Time the commands and the HTTP API, small and large (add -- -talk FOLDER for real discussions)
    cmd: go -C tools run ./bench -interfaces {{.CLI_ARGS}}
  bench:view:
    desc: Time the view and the record of a long room, natively and as WebAssembly
    cmds:
      - go test ./graphcore/... -run '^$' -bench . -benchtime 0.3s
      - GOOS=js GOARCH=wasm go test ./graphcore -exec "$(go env GOROOT)/lib/wasm/go_js_wasm_exec" -run '^$' -bench Open -benchtime 3x

  quality:
    desc: Score the first reading; with DATA=/absolute/folder on real discussions too, and with FOLDS=3 by cross-validation
    dir: tools
    cmds:
      - go run ./measure ../gold/debates/test/*.json
      - go run ./measure -folds {{.FOLDS | default 0}} ../gold/debates/dev/*.json ../gold/debates/extra/*.json ../gold/chats/*.jsonl {{if .DATA}}{{shellQuote .DATA}}/meetings/labelled.jsonl {{shellQuote .DATA}}/links/*.jsonl{{end}}

  train:
    desc: Retrain the first reading (DATA=/absolute/folder with meetings/labelled.jsonl and links/*.jsonl)
    requires:
      vars: [DATA]
    dir: tools
    cmd: go run ./train -out ../agent/builtin/weights ../gold/debates/dev/*.json ../gold/debates/extra/*.json ../gold/chats/*.jsonl {{shellQuote .DATA}}/meetings/labelled.jsonl {{shellQuote .DATA}}/links/*.jsonl

  train:look:
    desc: Retrain the second look's model, in 20 minutes or more (MEETINGS=folder; more flags after --)
    requires:
      vars: [MEETINGS]
    cmds:
      - python3 -m venv tools/finetune/.venv
      - tools/finetune/.venv/bin/pip install --quiet --requirement tools/finetune/requirements.txt
      - tools/finetune/.venv/bin/python tools/finetune/train.py {{shellQuote .MEETINGS}} {{.CLI_ARGS}}

  bench:look:
    desc: Time the built-in second look at 300 and at 10,000 messages
    cmd: go test ./agent/builtin/look -run '^$' -bench Read -benchtime 1x

  bench:builtin:
    desc: Time the built-in extractor for each message, in a new room and a long one
    cmd: go test ./agent/builtin -run '^$' -bench Read -benchmem
