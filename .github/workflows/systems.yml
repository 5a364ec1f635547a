# The headless scenarios on macOS and Windows. scripts/test covers Linux.
name: macOS and Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  # Keep these in step with scripts/lib/tools.sh.
  CODELLDB_VERSION: 1.11.8
  ZIG_VERSION: 0.15.2

jobs:
  scenarios:
    name: ${{ matrix.platform }}, ${{ matrix.adapter }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, platform: darwin-arm64, adapter: codelldb }
          - { runner: macos-15, platform: darwin-arm64, adapter: lldb-dap }
          - { runner: windows-2025, platform: win32-x64, adapter: codelldb }
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the fixtures' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      # The runners have Rust, and a gcc: Apple's Clang, or MinGW's.
      - uses: mlugg/setup-zig@v2
        with:
          version: ${{ env.ZIG_VERSION }}

      - name: Allow debugging
        if: runner.os == 'macOS'
        run: sudo DevToolsSecurity -enable
      - name: Unpack CodeLLDB
        if: matrix.adapter == 'codelldb'
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          PACKAGE: codelldb-${{ matrix.platform }}.vsix
        run: |
          gh release download "v$CODELLDB_VERSION" --repo vadimcn/codelldb --pattern "$PACKAGE"
          unzip -q "$PACKAGE"
          chmod +x extension/adapter/codelldb* extension/lldb/bin/*
          adapter=$RUNNER_TEMP/extension/adapter/codelldb$(go env GOEXE)
          printf '%s\n' "CODELLDB=$adapter" "ADAPTER=$adapter" >>"$GITHUB_ENV"
      - name: Find Xcode's lldb-dap
        if: matrix.adapter == 'lldb-dap'
        run: |
          adapter=$(xcrun --find lldb-dap)
          printf '%s\n' "LLDB_DAP=$adapter" "ADAPTER=$adapter" >>"$GITHUB_ENV"

      - name: Doctor
        run: DEBUGGERMCP_ADAPTER=$ADAPTER go run ./mcp-server/cmd/debugger-mcp doctor
      - name: Processes and streams
        if: ${{ !cancelled() }}
        run: go test ./mcp-server/internal/headless
      - name: Scenarios
        if: ${{ !cancelled() }}
        env:
          ROUTE: ${{ matrix.adapter }}
        run: go test ./e2e -v -timeout 35m -run "^TestThisSystem$/./^$ROUTE$"
