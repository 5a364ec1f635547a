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
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/activity
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions
            - github.com/debugger-mcp/debugger-mcp/skills
        sessions:
          <<: *layer
          files: ["**/mcp-server/internal/sessions/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/headless
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/supervisor
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children
        activity:
          <<: *layer
          files: ["**/mcp-server/internal/activity/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions
            - github.com/debugger-mcp/debugger-mcp/protocol
        report:
          <<: *layer
          files: ["**/mcp-server/internal/report/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate
        investigate:
          <<: *layer
          files: ["**/mcp-server/internal/investigate/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes
        calls:
          <<: *layer
          files: ["**/mcp-server/internal/calls/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes
        probes:
          <<: *layer
          files: ["**/mcp-server/internal/probes/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
        debugger:
          <<: *layer
          files: ["**/mcp-server/internal/debugger/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
        editor:
          <<: *layer
          files: ["**/mcp-server/internal/editor/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/protocol
        headless:
          <<: *layer
          files: ["**/mcp-server/internal/headless/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
        adapter:
          <<: *layer
          files: ["**/mcp-server/internal/adapter/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
        breakpoints:
          <<: *layer
          files: ["**/mcp-server/internal/breakpoints/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
        inspect:
          <<: *layer
          files: ["**/mcp-server/internal/inspect/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
        indebugger:
          <<: *layer
          files: ["**/mcp-server/internal/indebugger/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home
        guard:
          <<: *layer
          files: ["**/mcp-server/internal/guard/*.go", "!$test"]
        supervisor:
          <<: *layer
          files: ["**/mcp-server/internal/supervisor/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children
        children:
          <<: *layer
          files: ["**/mcp-server/internal/children/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard
        home:
          <<: *layer
          files: ["**/mcp-server/internal/home/*.go", "!$test"]
        launch:
          <<: *layer
          files: ["**/mcp-server/internal/launch/*.go", "!$test"]
          allow:
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo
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
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect
            - github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions
        debuginfo:
          <<: *layer
          files: ["**/mcp-server/internal/debuginfo/*.go", "!$test"]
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
