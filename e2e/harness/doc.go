// Package harness runs the product as its users do, for the end-to-end tests
// and the demo. It has three independent parts:
//
//   - A [Program] is a fixture compiled into a [Workspace].
//   - An [Agent] is a real MCP client on the built sidecar.
//   - An [Editor] is real VS Code (code-server) in headless Chromium, and each
//     [Window] of it is driven with the keyboard and the mouse.
//
// A [Release] is the last released version, built from the history.
//
// These return errors. [Person], [TestAgent] and the Must functions wrap them
// to fail a test instead, and to clean up after it:
//
//	person := sharedEditor(t)
//	program := harness.MustCompile(t, person.Folder, "stats.c")
//	person.SetBreakpoint(program.MustMark(t, "divide"))
//	person.Debug(harness.LLDB(program.Path))
//	text := person.Agent().OK("debugger_listStackFrames", nil)
//
// An action returns once the window shows its effect, so a caller never sleeps.
// Programs are found by the variables CODE_SERVER, CODELLDB, CHROMIUM and ZIG,
// then in the tools folder that scripts/test fills, then on PATH.
package harness
