package wholerun

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var (
	seeds     = flag.Uint64("wholerun.seeds", 0, "programs for each language, adapter and level, with probes and without; 0 is the short run")
	firstSeed = flag.Uint64("wholerun.first", 1, "the first seed")
)

type args = harness.Args

// A trial is one program, with its log for input 1.
type trial struct {
	*source
	*harness.TestAgent
	t      *testing.T
	seed   uint64
	folder string
	log    []event
}

type setting struct {
	language, adapter, level, gates string
}

var adapters = map[string]harness.Tool{"codelldb": harness.CodeLLDB, "lldb-dap": harness.LLDBDAP}

func settings(seed uint64) (list []setting) {
	if *seeds == 0 {
		return []setting{{"c", "codelldb", "0", ""}, {"cpp", "lldb-dap", "2", ""}, {"rust", "lldb-dap", "0", ""}, {"zig", "codelldb", "0", ""}}
	}
	names := slices.Sorted(maps.Keys(adapters))
	for i, language := range slices.Sorted(maps.Keys(languages)) {
		one, other := names[(int(seed)+i)%2], names[(int(seed)+i+1)%2]
		list = append(list, setting{language, one, "0", ""}, setting{language, other, "2", ""}, setting{language, other, "0", "off"})
	}
	return list
}

func TestToolsAgreeWithTheProgramsLog(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+max(*seeds, 1); seed++ {
		for _, each := range settings(seed) {
			t.Run(fmt.Sprintf("%d/%s-O%s-%s%s", seed, each.language, each.level, each.adapter, each.gates), func(t *testing.T) {
				t.Parallel()
				adapter, err := adapters[each.adapter].Path()
				must(t, err)
				tr := &trial{source: generate(languages[each.language], seed, 0), t: t, seed: seed, folder: harness.MustWorkspace(t)}
				tr.TestAgent = harness.MustStartAgent(t, harness.AgentOptions{Dir: tr.folder, Env: []string{"DEBUGGERMCP_ADAPTER=" + adapter, "DEBUGGERMCP_GATES=" + each.gates}})
				tr.log = tr.run(tr.build(tr.source, "bad", each.level), 1)
				if tr.checkTrace(each.level != "0", each.gates == "off"); each.level != "0" || (*seeds == 0 && each.language != "c") {
					return
				}
				tr.checkTwoBuilds()
				tr.checkTwoInputs()
				tr.OK("start_debugging", args{"fileFullPath": "bad/program", "args": []string{"1"}, "breakpoints": []string{tr.at(tr.end)}})
				tr.checkLife()
				tr.checkGoingBack()
				tr.checkChance()
			})
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (tr *trial) build(s *source, name, level string) string {
	dir := filepath.Join(tr.folder, name)
	must(tr.t, os.MkdirAll(dir, 0o750))
	path, output := filepath.Join(dir, "program."+s.extension), filepath.Join(dir, "program")
	must(tr.t, os.WriteFile(path, []byte(strings.Join(s.lines, "\n")+"\n"), 0o600))
	compiler, err := s.compiler.Path()
	must(tr.t, err)
	if text, err := exec.CommandContext(tr.t.Context(), compiler, s.arguments(path, output, level)...).CombinedOutput(); err != nil {
		tr.t.Fatalf("%v\n%s", err, text)
	}
	return output
}

func (tr *trial) run(program string, input int) []event {
	output, err := exec.CommandContext(tr.t.Context(), program, strconv.Itoa(input)).CombinedOutput()
	must(tr.t, err)
	return parseLog(string(output))
}

func (tr *trial) at(line int) string { return fmt.Sprintf("bad/program.%s:%d", tr.extension, line) }

var qualifier = regexp.MustCompile(`program(::|\.)(fn\d|main)`)

// ask takes the module's name off each function's.
func (tr *trial) ask(tool string, arguments args) string {
	tr.t.Helper()
	return qualifier.ReplaceAllString(tr.OK(tool, arguments), "$2")
}

func (tr *trial) mustSay(reply string, wanted ...string) {
	tr.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(reply, want) {
			tr.t.Errorf("the reply lacks %q:\n%s", want, reply)
		}
	}
}

var (
	treeRow   = regexp.MustCompile(`^( *)(fn\d.*?|… .*?)(?:(?:, \d+ calls? within)? \[ref (\d+)\])?(?: ×(\d+))?$`)
	laterPage = regexp.MustCompile(`start=(\d+)\)?$`)
)

// unfold opens every reference of a tree, and writes out its repeats.
func (tr *trial) unfold(lines []string, margin string) (rows []string) {
	for i := 0; i < len(lines); {
		found := treeRow.FindStringSubmatch(lines[i])
		if found == nil {
			break
		}
		end := i + 1
		for end < len(lines) && strings.HasPrefix(lines[end], found[1]+" ") {
			end++
		}
		own := append([]string{margin + found[1] + found[2]}, tr.unfold(lines[i+1:end], margin)...)
		if ref, _ := strconv.Atoi(found[3]); ref > 0 {
			own = nil
			for more := []string{"", "0"}; more != nil; {
				start, _ := strconv.Atoi(more[1])
				page := tr.ask("debugger_listVariables", args{"variablesReference": ref, "start": start})
				own, more = append(own, tr.unfold(strings.Split(page, "\n"), margin+found[1])...), laterPage.FindStringSubmatch(page)
			}
		}
		repeats, _ := strconv.Atoi(found[4])
		rows, i = append(rows, slices.Repeat(own, max(repeats, 1))...), end
	}
	return rows
}

const mostSlowCalls = 1500

func (tr *trial) checkTrace(isOptimised, isSlow bool) {
	tr.OK("start_debugging", args{"fileFullPath": "bad/program", "args": []string{"1"}})
	want, _ := tr.calls(tr.log)
	if isSlow && len(want) > mostSlowCalls {
		tr.t.Skipf("%d calls would outlast the wait", len(want))
	}
	reply := tr.ask("trace_calls", args{"functions": []string{"fn?"}})
	tr.mustSay(reply, fmt.Sprint(len(want), " calls of"), "Exited with code 0")
	got := tr.unfold(strings.Split(reply, "\n")[1:], "")
	for i, row := range got[:min(len(got), len(want))] {
		// Only a later call shows how far a longjmp went.
		pattern := strings.Replace(regexp.QuoteMeta(row), "has not returned", "(has not returned|was left by longjmp)", 1)
		if isOptimised {
			pattern = strings.ReplaceAll(pattern, `\?`, `[^,)]+`)
		}
		if !regexp.MustCompile("^" + pattern + "$").MatchString(want[i]) {
			tr.t.Fatalf("call %d is %q, and the log has %q:\n%s", i+1, row, want[i], reply)
		}
	}
	if len(got) != len(want) {
		tr.t.Fatalf("the tree has %d calls, and the log %d:\n%s", len(got), len(want), reply)
	}
}

func (tr *trial) checkTwoBuilds() {
	good := generate(tr.language, tr.seed, tr.mixes-int(tr.seed%4))
	_, bad := tr.calls(tr.log)
	_, other := good.calls(tr.run(tr.build(good, "good", "0"), 1))
	reply := tr.ask("compare_runs", args{"fileFullPath": "good/program", "functions": []string{"fn?"}})
	if slices.Equal(bad, other) {
		tr.mustSay(reply, "The runs do not differ")
		return
	}
	first := 0
	for first < min(len(bad), len(other)) && bad[first] == other[first] {
		first++
	}
	tr.mustSay(reply, "The runs part in ", "this run "+append(bad, "made no more calls")[first], "good run "+append(other, "made no more calls")[first])
}

var reachedRow = regexp.MustCompile(`(?m)^  (fn\d) at [^:]+:([\d, -]*\d)(, never called|, …)?`)

func (tr *trial) checkTwoInputs() {
	other := tr.run(filepath.Join(tr.folder, "bad", "program"), 2)
	reply := tr.ask("compare_runs", args{"args": []string{"2"}, "functions": []string{"fn?"}})
	if strings.HasPrefix(reply, "Unfinished") && strings.Contains(reply, "DEBUGGERMCP_GATES is off") {
		tr.t.Log("the slow path did not end within the longest wait")
		return
	}
	reply, _, _ = strings.Cut(reply, "The first line that")
	own, theirs, _ := strings.Cut(reply, "Only the good run reached")
	tr.checkReached(own, tr.log, other)
	tr.checkReached(theirs, other, tr.log)
}

// checkReached holds a list to the lines that log themselves.
func (tr *trial) checkReached(list string, log, other []event) {
	listed, unsure := map[int]bool{}, map[int]bool{}
	has := func(log []event, kind rune, place int) bool {
		return slices.ContainsFunc(log, func(e event) bool { return e.kind == kind && e.place == place })
	}
	for _, row := range reachedRow.FindAllStringSubmatch(list, -1) {
		index := int(row[1][2] - '0')
		if (row[3] == ", never called") == has(other, entered, index) {
			tr.t.Errorf("the logs disagree with %q", row[0])
		}
		for line := tr.functions[index].first; row[3] != "" && line <= tr.functions[index].last; line++ {
			unsure[line] = true
		}
		for part := range strings.SplitSeq(row[2], ", ") {
			var first, last int
			for _, _ = fmt.Sscanf(part+"-"+part, "%d-%d", &first, &last); first <= last; first++ {
				listed[first] = true
			}
		}
	}
	for i, text := range tr.lines[:tr.functions[0].last] {
		line := i + 1
		want := has(log, visited, line) && !has(other, visited, line)
		// Zig gives the jump over a block the line of that block's last statement.
		unsure[line] = unsure[line] || (tr.extension == "zig" && !want && tr.lines[line] == "}")
		if strings.Contains(text, "note('v'") && !unsure[line] && listed[line] != want && !strings.Contains(list, "more [ref") {
			tr.t.Errorf("line %d is reached by this run alone: %t\n%s\n%s", line, want, list, strings.Join(tr.lines[i:min(i+4, len(tr.lines))], "\n"))
		}
	}
}

var lifeRow = regexp.MustCompile(`(?m)^(allocated|freed|\d+\. (\d+))(?: again)? by \w+ at [^:]+:(\d+)( \(inside)?`)

// checkLife compares the events of the blocks that had the last one's address.
func (tr *trial) checkLife() {
	reply := tr.ask("find_writes", args{"expression": tr.cell})
	if cut := regexp.MustCompile(`(?m)^… (\d+) more \[ref (\d+)\].*start=(\d+)\)$`).FindStringSubmatch(reply); cut != nil {
		count, _ := strconv.Atoi(cut[1])
		start, _ := strconv.Atoi(cut[3])
		var middle []string
		for len(middle) < count {
			page := tr.ask("debugger_listVariables", args{"variablesReference": cut[2], "start": start + len(middle), "count": min(count-len(middle), 20)})
			middle = append(middle, strings.Split(page, "\n")[:min(count-len(middle), 20)]...)
		}
		reply = strings.Replace(reply, cut[0], strings.Join(middle, "\n"), 1)
	}
	if fold := regexp.MustCompile(`(?m)^… \d+ earlier blocks? at this address \[ref (\d+)\]$`).FindStringSubmatch(reply); fold != nil {
		earlier := ""
		for more := []string{"", "0"}; more != nil; {
			page := tr.ask("debugger_listVariables", args{"variablesReference": fold[1], "start": more[1]})
			earlier, more = earlier+page+"\n", laterPage.FindStringSubmatch(page)
		}
		reply = strings.Replace(reply, fold[0], earlier, 1)
	}
	var got, want []string
	for _, row := range lifeRow.FindAllStringSubmatch(reply, -1) {
		if row[2] == "" {
			got = append(got, row[1]+" at "+row[3])
		} else if row[4] == "" {
			got = append(got, row[2]+" at "+row[3])
		}
	}
	life := eventsOf(tr.log, allocated, freed, stored)
	block, isOurs := life[len(life)-2].number, false
	for _, e := range life {
		if e.kind != stored {
			isOurs = e.number == block
		}
		if what := map[rune]string{allocated: "allocated", freed: "freed", stored: strconv.Itoa(e.number)}[e.kind]; isOurs {
			want = append(want, fmt.Sprint(what, " at ", e.place))
		}
	}
	// The C library may have used the block too, and a part of a long history is skipped.
	count := len(want)
	if strings.Contains(reply, "after at least") {
		count = 3
	} else if strings.Contains(reply, "Only the program's first allocations") {
		return
	}
	if len(got) < count || !slices.Equal(got[len(got)-count:], want[len(want)-count:]) {
		tr.t.Errorf("the life should end with %q:\n%s", want[len(want)-count:], reply)
	}
}

func (tr *trial) checkGoingBack() {
	log := tr.log[:len(tr.log)-1]
	// backTo cuts the log before the last event that fits.
	backTo := func(fits func(event) bool) (last event, count int) {
		whole := log
		for i, e := range whole {
			if fits(e) {
				last, count, log = e, count+1, whole[:i]
			}
		}
		return last, count
	}
	for range 2 {
		last, count := backTo(func(e event) bool { return e.kind == wrote })
		reply := tr.ask("go_back", args{"write": "g0"})
		if count == 0 {
			tr.mustSay(reply, "Nothing has written g0")
			break
		}
		tr.mustSay(reply, fmt.Sprintf("new: %d, written by fn", last.number), fmt.Sprintf(".%s:%d:", tr.extension, last.place), "Stopped: in the past")
	}
	visits := eventsOf(log, visited)
	if len(visits) == 0 {
		return
	}
	line := visits[int(tr.seed)%len(visits)].place
	last, count := backTo(func(e event) bool { return e.kind == visited && e.place == line })
	tr.mustSay(tr.ask("go_back", args{"to": tr.at(line)}), fmt.Sprintf("pass %d of", count))
	tr.mustSay(tr.ask("evaluate_expression", args{"expression": "acc"}), fmt.Sprint("acc = ", last.number))
}

// checkChance has the program take its input from the clock, and print nothing.
func (tr *trial) checkChance() {
	tr.OK("start_debugging", args{"fileFullPath": "bad/program", "args": []string{"0"}, "breakpoints": []string{tr.at(tr.end)}})
	for tool, arguments := range map[string]args{"go_back": {"to": "fn0"}, "find_writes": {"expression": "g0"}, "compare_runs": {}} {
		if reply := tr.ask(tool, arguments); !regexp.MustCompile(`^The (second run went differently|program does not repeat)`).MatchString(reply) {
			tr.t.Errorf("%s took a program that does not repeat for one that does:\n%s", tool, reply)
		}
	}
}
