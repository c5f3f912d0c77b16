version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  exclusions:
    presets: [std-error-handling, comments]
    paths: [node_modules]
  settings:
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    # The import rules of docs/architecture.md.
    depguard:
      rules:
        graphcore:
          list-mode: lax
          files: ["${base-path}/graphcore/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "graphcore imports nothing of ours" }
            - { pkg: os, desc: graphcore does no I/O }
            - { pkg: net/http, desc: graphcore does no I/O }
        crdt:
          list-mode: lax
          files: ["${base-path}/crdt/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/crdt
            - github.com/synapse-rooms/synapse/api
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "crdt imports only api and graphcore" }
        api:
          list-mode: lax
          files: ["${base-path}/api/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/api
            - github.com/synapse-rooms/synapse/crdt
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "api imports only crdt and graphcore" }
        transcript:
          list-mode: lax
          files: ["${base-path}/transcript/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/transcript
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "transcript imports only graphcore" }
        roomfile:
          list-mode: lax
          files: ["${base-path}/roomfile/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/roomfile
            - github.com/synapse-rooms/synapse/transcript
            - github.com/synapse-rooms/synapse/api
            - github.com/synapse-rooms/synapse/crdt
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "roomfile imports only transcript, api, crdt and graphcore" }
        syncd:
          list-mode: lax
          files: ["${base-path}/syncd/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/syncd
            - github.com/synapse-rooms/synapse/roomfile
            - github.com/synapse-rooms/synapse/transcript
            - github.com/synapse-rooms/synapse/api
            - github.com/synapse-rooms/synapse/crdt
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "syncd imports only roomfile, transcript, api, crdt and graphcore" }
        agent:
          list-mode: lax
          files: ["${base-path}/agent/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/agent
            - github.com/synapse-rooms/synapse/api
            - github.com/synapse-rooms/synapse/crdt
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "agent imports only api, crdt and graphcore" }
        gold:
          list-mode: lax
          files: ["${base-path}/gold/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/gold
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "gold imports only graphcore" }
        mcp:
          list-mode: lax
          files: ["${base-path}/mcp/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/mcp
            - github.com/synapse-rooms/synapse/api
            - github.com/synapse-rooms/synapse/crdt
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "mcp imports only api, crdt and graphcore" }
        adr:
          list-mode: lax
          files: ["${base-path}/adr/**", "!$test"]
          allow:
            - github.com/synapse-rooms/synapse/adr
            - github.com/synapse-rooms/synapse/graphcore
          deny:
            - { pkg: github.com/synapse-rooms/synapse, desc: "adr imports only graphcore" }

formatters:
  enable: [gofmt]
