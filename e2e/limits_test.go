package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// The caps leave room for the race detector, which also rules out RLIMIT_AS.
// Processor time, unlike the clock's, does not grow when the machine is busy.
const (
	cpuSecondsCap = 20
	memoryCapMiB  = 200
)

// capResources has the kernel kill a sidecar that works too long, and fails one that held too much.
func (s *script) capResources() {
	s.must(harness.LimitCPU(s.Process.Pid, cpuSecondsCap))
	s.t.Cleanup(func() {
		if peakMiB, _ := usageOf(s.t, s.Process.Pid); peakMiB > memoryCapMiB {
			s.t.Errorf("the sidecar held %d MiB, and the cap is %d", peakMiB, memoryCapMiB)
		}
	})
}

// capExtensionHost caps what one test adds to a window's use. Others share the window, so it is not killed.
func capExtensionHost(t *testing.T, person *harness.Person) {
	host := person.WindowFile().PID
	peakBefore, cpuBefore := usageOf(t, host)
	t.Cleanup(func() {
		if peak, cpu := usageOf(t, host); peak-peakBefore > memoryCapMiB || cpu-cpuBefore > cpuSecondsCap {
			t.Errorf("the extension host took %d MiB and %d s, and the caps are %d and %d", peak-peakBefore, cpu-cpuBefore, memoryCapMiB, cpuSecondsCap)
		}
	})
}

func usageOf(t *testing.T, pid int) (peakMiB, cpuSeconds int) {
	number := func(file, pattern string) int {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
		if err != nil {
			t.Fatal(err)
		}
		n, _ := strconv.Atoi(capture(t, string(text), pattern))
		return n
	}
	const ticksPerSecond = 100
	user, system := number("stat", `\)(?: \S+){11} (\d+)`), number("stat", `\)(?: \S+){12} (\d+)`)
	return number("status", `^VmHWM:\s+(\d+) kB`) >> 10, (user + system) / ticksPerSecond
}

// crowded has a line for each of 1,001 breakpoints from line 4 on, and then prints 4 MB.
var crowded = "#include <stdio.h>\nint main(void) {\nint n = 0, v[3] = {1, 2, 3};\n" + strings.Repeat("n++;\n", 1001) +
	"for (n = 0; n < 5000; n++) printf(\"line %d %0800d\\n\", n, 0);\n}\n"

// TestLimits covers the sidecar's. TestEightSessionsRunSideBySide and the wire tests have the others.
func TestLimits(t *testing.T) {
	onRoutes(t, []route{onCodeLLDB}, func(t *testing.T, r route) {
		s := r.begin(t)
		s.capResources()
		s.gcc(s.folder, s.write("crowded.c", crowded), "-o", "crowded")
		var lines []string
		for line := 4; line < 4+1001; line++ {
			lines = append(lines, fmt.Sprint("crowded.c:", line))
		}
		mustSay(t, s.Fails("start_debugging", args{"fileFullPath": "crowded", "breakpoints": lines}), "limit is 1,000 breakpoints")
		mustSay(t, s.OK("start_debugging", args{"fileFullPath": "crowded", "breakpoints": lines[:1000]}), "Stopped: breakpoint 1\n")
		mustSay(t, s.Fails("add_breakpoint", args{"function": "main"}), "limit is 1,000 breakpoints")
		mustSay(t, s.OK("clear_all_breakpoints", nil), "Removed 1000 ")

		refusesWhatIsTooLarge(s, lines)
		takesHugeNumbersAsTheyAre(s)

		mustSay(t, s.OK("continue_execution", args{"timeoutSeconds": 1 << 53}), "Exited with code 0", "line 4999 ")
		mustSay(t, s.OK("get_output", args{"filter": "line 0 "}), "0: line 0 ", "dropped bytes were not searched")
		mustSay(t, s.OK("get_output", args{"start": 1294, "count": 3}), "line 1294 ", "a session keeps its first and last MiB")
	})
}

func refusesWhatIsTooLarge(s *script, lines []string) {
	long := strings.Repeat("1", 64<<10+1)
	for _, call := range []struct {
		tool      string
		arguments args
		limit     string
	}{
		{"evaluate_expression", args{"expression": long}, "64 KiB"},
		{"evaluate_expression", args{"expressions": []string{"n", long}}, "64 KiB"},
		{"debugger_executeLldbCommand", args{"command": long}, "64 KiB"},
		{"add_breakpoint", args{"function": "main", "condition": long}, "64 KiB"},
		{"add_logpoint", args{"fileFullPath": long, "line": 1, "logMessage": "a"}, "64 KiB"},
		{"add_watchpoint", args{"expression": "n", "condition": long}, "64 KiB"},
		{"continue_execution", args{"until": long}, "64 KiB"},
		{"trace_execution", args{"locations": lines[:1], "stopWhen": long}, "64 KiB"},
		{"trace_execution", args{"locations": lines[:1], "maxHits": 100_001}, "100,000"},
		{"trace_execution", args{"locations": lines}, "1,000 breakpoints"},
		{"evaluate_expression", args{"expressions": slices.Repeat([]string{"n"}, 101)}, "100;"},
		{"evaluate_expression", args{"expressions": slices.Repeat([]string{"n"}, 100_001)}, "100,000"},
		{"get_variables_values", args{"frame": 1 << 32}, "2147483647"},
		{"start_debugging", args{"pid": 1<<32 + s.Process.Pid}, "2147483647"},
	} {
		mustSay(s.t, s.Fails(call.tool, call.arguments), "limit", call.limit)
	}
	// At the limit, the cost is still that of reading it once.
	mustSay(s.t, s.Fails("evaluate_expression", args{"expression": long[2:] + "x"}), "invalid number")

	_, err := s.Agent.Call(s.t.Context(), "send_input", args{"text": strings.Repeat("x", 16<<20)})
	mustSay(s.t, fmt.Sprint(err), "limit of 16 MiB")
}

func takesHugeNumbersAsTheyAre(s *script) {
	for _, huge := range []int{1 << 32, 1 << 53} {
		mustSay(s.t, s.OK("debugger_listStackFrames", args{"count": huge}), "#0 main")
		mustSay(s.t, s.OK("debugger_listStackFrames", args{"start": huge}), fmt.Sprint("no frames from #", huge))
		mustSay(s.t, s.Fails("debugger_listStackFrames", args{"threadId": huge}), "cannot read the stack")
		page := refAfter(s.t, s.OK("get_variables_values", args{"depth": huge}), "^v: ")
		page["count"] = huge
		mustSay(s.t, s.OK("debugger_listVariables", page), "[2]: int = 3")
		page["start"] = huge
		mustSay(s.t, s.OK("debugger_listVariables", page), "only 3 children")
		mustSay(s.t, s.OK("debugger_readMemory", args{"address": "main", "count": huge}), "More: debugger_readMemory")
		mustSay(s.t, s.OK("disassemble", args{"count": huge}), "More: disassemble")
		mustSay(s.t, s.OK("get_output", args{"start": huge, "count": huge}), "printed nothing")
	}
}
