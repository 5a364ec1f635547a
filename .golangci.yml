version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    # The import table of docs/architecture.md.
    depguard:
      rules:
        tools:
          <<: &layer
            list-mode: lax
            deny:
              - pkg: github.com/debugger-mcp/debugger-mcp
                desc: the import table in docs/architecture.md does not allow it
          files: ["**/mcp-server/internal/tools/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report
            - github.com/debugger-mcp/debugger-mcp/skills
        sessions:
          <<: *layer
          files: ["**/mcp-server/internal/sessions/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
        report:
          <<: *layer
          files: ["**/mcp-server/internal/report/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
        investigate:
          <<: *layer
          files: ["**/mcp-server/internal/investigate/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
        debugger:
          <<: *layer
          files: ["**/mcp-server/internal/debugger/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
        editor:
          <<: *layer
          files: ["**/mcp-server/internal/editor/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/protocol
        headless:
          <<: *layer
          files: ["**/mcp-server/internal/headless/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
        adapter:
          <<: *layer
          files: ["**/mcp-server/internal/adapter/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home
        launch:
          <<: *layer
          files: ["**/mcp-server/internal/launch/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
        setup:
          <<: *layer
          files: ["**/mcp-server/internal/setup/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/skills
        doctor:
          <<: *layer
          files: ["**/mcp-server/internal/doctor/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
        httpserver:
          <<: *layer
          files: ["**/mcp-server/internal/httpserver/*.go", "!$test"]
        tooldoc:
          <<: *layer
          files: ["**/mcp-server/internal/tooldoc/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/tools
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions
        protocol:
          <<: *layer
          files: ["**/protocol/**"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/protocol
        e2e:
          <<: *layer
          files: ["**/e2e/**"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/e2e
            - github.com/debugger-mcp/debugger-mcp/protocol
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/debugger-mcp/debugger-mcp

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
