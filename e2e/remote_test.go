package e2e

import (
	"fmt"
	"io"
	"maps"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"remote": remote, "remote-faults": remoteFaults})
}

// served starts the program that was built last under gdbserver.
func (s *script) served(arguments ...string) *harness.Stub {
	s.t.Helper()
	return harness.MustStartGDBServer(s.t, append([]string{s.program.Path}, arguments...)...)
}

// connect keeps the address, which varies, out of the transcript.
func (s *script) connect(stub *harness.Stub, more args) string {
	s.t.Helper()
	all := args{"fileFullPath": s.program.Path, "remote": stub.Address}
	maps.Copy(all, more)
	return s.record("start_debugging remote", more, s.OK("start_debugging", all))
}

func remote(s *script) {
	s.build("cart.c")
	stub := s.served()
	mustSay(s.t, s.connect(stub, nil), "at the start of main")
	s.say("continue_execution", args{"until": s.at("accumulate") + " if i == 2"})
	s.say("step_into", nil)
	mustSay(s.t, s.OK("debugger_listStackFrames", nil), "__libc_start_main") // so LLDB has found the libraries
	mustSay(s.t, s.say("step_out", nil), "Returned: ")
	mustSay(s.t, s.refused("find_writes", args{"expression": "i"}), "stub")
	mustSay(s.t, s.refused("restart_debugging", nil), "stub")
	s.refused("send_input", args{"text": "x"})
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 3") // the editor adds that it may be a signal
	stub.MustSee(s.t, "exited with status 3")

	s.build("count.c")
	mustSay(s.t, s.connect(s.served("3", "crash"), args{"stopOnEntry": false}), "SIGSEGV", s.at("crash"))
	mustSay(s.t, s.OK("continue_execution", nil), map[bool]string{false: "Killed by SIGSEGV", true: "code 11, or killed"}[s.route == inEditor])

	s.build("spin.c")
	s.connect(s.served(), args{"breakpoints": []string{s.at("call")}})
	s.OK("continue_execution", args{"timeoutSeconds": 0})
	mustSay(s.t, s.OK("pause", nil), "Stopped: paused")
	s.OK("evaluate_expression", args{"expression": "keep_going = 0"})
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0") // so the interrupt's SIGINT was not delivered

	service := s.startService()
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": s.program.Path, "remote": harness.MustStartGDBServer(s.t, "--attach", fmt.Sprint(service.pid)).Address}),
		"Stopped: attached", "main at "+s.at("wait"))
	s.OK("add_watchpoint", args{"expression": "served"})
	service.request()
	s.say("continue_execution", nil)
	s.say("stop_debugging", nil)
	service.mustRunUntraced(2)
}

// listen returns the address of a server that is no stub.
func listen(t *testing.T, serve func(net.Conn)) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	noError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if connection, err := listener.Accept(); err == nil {
			defer connection.Close()
			serve(connection)
		}
	}()
	return listener
}

func remoteFaults(s *script) {
	program := s.build("count.c")
	s.refused("start_debugging", args{"remote": "localhost:1"})
	s.refused("start_debugging", args{"fileFullPath": program, "remote": "localhost:70000"})
	s.refused("start_debugging", args{"fileFullPath": program, "remote": "count.c"})
	s.refused("start_debugging", args{"fileFullPath": program, "remote": ":1", "args": []string{"1"}})

	web := listen(s.t, func(c net.Conn) { _, _ = io.WriteString(c, "HTTP/1.1 400 Bad Request\r\n\r\n") })
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": program, "remote": web.Addr().String()}), "did not answer as a gdb stub", web.Addr().String())
	s.must(web.Close())
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": program, "remote": web.Addr().String()}), "Connection refused", web.Addr().String())

	stub := s.served()
	s.build("cart.c")
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": s.program.Path, "remote": stub.Address}), "the stub's program is not cart-c")

	for _, tool := range []string{"get_variables_values", "continue_execution"} {
		stub = s.served()
		s.OK("start_debugging", args{"fileFullPath": s.program.Path, "remote": stub.Address})
		s.must(stub.Process.Kill())
		<-stub.Ended
		mustSay(s.t, s.Fails(tool, nil), "closed the connection")
		mustSay(s.t, s.OK("stop_debugging", nil), "had ended already", stub.Address)
	}
}

func TestAStubThatFallsSilent(t *testing.T) {
	onlyInLongMode(t)
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("spin.c")
		silent := listen(t, func(c net.Conn) { _, _ = io.Copy(io.Discard, c) })
		mustSay(t, s.Fails("start_debugging", args{"fileFullPath": program, "remote": silent.Addr().String()}), "did not answer as a gdb stub")

		stub := s.served()
		s.connect(stub, nil)
		s.must(stub.Process.Signal(harness.SIGSTOP))
		mustSay(t, s.Fails("evaluate_expression", args{"expression": "keep_going"}), "stopped answering")
	})
}

func TestAnExecUnderAStubIsNamed(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.build("spawner.c")
		mustSay(t, s.connect(s.served("exec"), args{"stopOnEntry": false}), "has called exec")
	})
}

func TestBreakpointsOutlastAStubsChildren(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.build("spawner.c")
		mustSay(t, s.connect(s.served(), args{"breakpoints": []string{s.at("after")}}), "Stopped: breakpoint", "status = 768")
	})
}

func TestAStepOverAStubsForkSparesTheChild(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.build("family.c", "-pthread")
		stub := s.served("fork")
		s.connect(stub, args{"breakpoints": []string{s.at("fork")}})
		mustSay(t, s.OK("step_over", nil), s.at("forked"))
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 0")
		mustSay(t, stub.MustSee(t, `fork: .*`)[0], "code 10")
	})
}

func TestAnUnknownProcessorsResultIsSaidToBeUnknown(t *testing.T) {
	t.Parallel()
	onRoutes(t, []route{onLLDBDAP}, func(t *testing.T, r route) {
		s := r.begin(t)
		source, err := filepath.Abs("testdata/programs/bare.c")
		s.must(err)
		program := filepath.Join(s.folder, "bare")
		flags := strings.Fields("--target=riscv64-linux-gnu -g -nostdlib -static -fuse-ld=lld -mno-relax -o")
		if output, err := exec.CommandContext(t.Context(), s.compiler(harness.NewClang), append(flags, program, source)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		stub := harness.MustStartQEMU(t, harness.RISCVQEMU, program)
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": program, "remote": stub.Address, "breakpoints": []string{"next", "rest"}}), "x = 1")
		mustSay(t, s.OK("step_out", nil), "Returned: ", "cannot tell")
		mustSay(t, s.OK("continue_execution", nil), "#0 rest")
		mustNotSay(t, s.OK("step_out", nil), "Returned")
	})
}

func TestQEMUTakesNoInterrupt(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.build("spin.c")
		stub := harness.MustStartQEMU(t, harness.HostQEMU, s.program.Path)
		s.connect(stub, args{"breakpoints": []string{s.at("call")}})
		s.OK("continue_execution", args{"timeoutSeconds": 0})
		mustSay(t, s.Fails("pause", nil), "SIGINT")
		mustSay(t, s.Fails("add_breakpoint", s.line("end", nil)), "SIGINT")
		s.must(stub.Process.Signal(syscall.SIGINT))
		mustSay(t, s.OK("wait_for_stop", nil), "SIGINT", "spin.c")
		s.OK("evaluate_expression", args{"expression": "keep_going = 0"})
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 0")
	})
}

func TestEntriesThatConnectToAStub(t *testing.T) {
	const codeLLDB = `"type": "lldb", "request": "attach", "targetCreateCommands": ["target create PROGRAM"],
		"processCreateCommands": ["gdb-remote ADDRESS", "memory write --size 4 &discount 7"]`
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("cart.c")
		entries := []string{codeLLDB}
		if r == onLLDBDAP || (*long && r != inEditor) {
			entries = append(entries,
				`"type": "lldb", "request": "launch", "program": "PROGRAM", "processCreateCommands": ["process connect connect://ADDRESS", "c"]`,
				`"type": "lldb-dap", "request": "attach", "program": "PROGRAM", "attachCommands": ["gdb-remote PORT"]`,
				`"type": "lldb-dap", "request": "attach", "program": "PROGRAM", "gdb-remote-port": PORT, "gdb-remote-hostname": "127.0.0.1"`,
				`"type": "cppdbg", "request": "launch", "program": "PROGRAM", "args": ["unused"], "miDebuggerServerAddress": "ADDRESS"`)
		}
		for _, entry := range entries {
			address := s.served().Address
			filled := strings.NewReplacer("PROGRAM", "${workspaceFolder}/"+program, "ADDRESS", address, "PORT", strings.TrimPrefix(address, "127.0.0.1:")).Replace(entry)
			s.write(".vscode/launch.json", `{"configurations": [{"name": "Board", `+filled+`}]}`)
			mustSay(t, s.OK("start_debugging", args{"configurationName": "Board"}), "at the start of main")
			if entry == codeLLDB {
				mustSay(t, s.OK("evaluate_expression", args{"expression": "discount"}), "= 7")
			}
			mustSay(t, s.Fails("restart_debugging", nil), "stub")
			mustSay(t, s.OK("continue_execution", nil), "Exited with code 3")
		}
	})
}

func TestThePersonsSessionWithAStub(t *testing.T) {
	s := inEditor.begin(t)
	s.build("cart.c")
	// If the connection is not waited for, CodeLLDB now and then looks too early and says "Process is not valid".
	connect := []string{"script lldb.debugger.SetAsync(False)", "gdb-remote " + s.served().Address, "script lldb.debugger.SetAsync(True)"}
	s.person.Debug(harness.LLDB(s.program.Path).With("request", "attach").With("processCreateCommands", connect))
	mustSay(t, s.OK("wait_for_stop", nil), "Stopped: attached")
	mustSay(t, s.Fails("restart_debugging", nil), "stub")
	mustSay(t, s.OK("continue_execution", nil), "If the stub is gdbserver")
}
