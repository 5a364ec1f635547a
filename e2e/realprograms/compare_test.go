package realprograms

import (
	"debug/elf"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var (
	long  = flag.Bool("long", false, "stop in hundreds of functions of each program, on both adapters")
	seed  = flag.Uint64("seed", 1, "chooses the functions, and the steps taken in them")
	notes = flag.Bool("notes", false, "log each value that was not compared, each variable that we lack, and each slow call")
)

const (
	mostSteps    = 6 // from a function's start to the stop
	deepestFrame = 8
)

var columns = []string{"stops", "frames", "variables", "same", "different", "withheld", "unmatched", "lacking"}

func TestEveryScalarIsAsInGDB(t *testing.T) {
	adapters := []string{"codelldb", "lldb-dap"}
	rows := make([]row, len(programs)*len(adapters))
	t.Cleanup(func() { t.Logf("seed %d\n%s", *seed, table(rows)) })
	for n, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			command := p.command(t)
			gdb := startJudge(t, command[0], p.language)
			for i, adapter := range adapters {
				if !*long && i != n%len(adapters) {
					continue
				}
				t.Run(adapter, func(t *testing.T) {
					path := must([]harness.Tool{harness.CodeLLDB, harness.LLDBDAP}[i].Path())(t)
					r := tour{
						t: t, gdb: gdb, random: rand.New(rand.NewPCG(*seed, uint64(i))), counts: map[string]int{}, seen: map[uint64]bool{},
						agent: harness.MustStartAgent(t, harness.AgentOptions{Env: []string{"DEBUGGERMCP_ADAPTER=" + path}}),
					}
					rows[n*len(adapters)+i] = row{p.name + "\t" + adapter, r.counts}
					r.play(p, command)
					if same := r.counts["same"]; same == 0 || same < 4*(r.counts["unmatched"]+r.counts["withheld"]) {
						t.Errorf("too few scalars were compared (-notes says why): %v", r.counts)
					}
				})
			}
		})
	}
}

type row struct {
	title  string
	counts map[string]int
}

func table(rows []row) string {
	var text strings.Builder
	cells := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(cells, "program\tadapter\t%s\t\n", strings.Join(columns, "\t"))
	total := row{"all\t", map[string]int{}}
	for _, r := range rows {
		for column, count := range r.counts {
			total.counts[column] += count
		}
	}
	for _, r := range append(rows, total) {
		if r.counts == nil {
			continue // left out
		}
		fmt.Fprint(cells, r.title, "\t")
		for _, column := range columns {
			fmt.Fprint(cells, r.counts[column], "\t")
		}
		fmt.Fprintln(cells)
	}
	_ = cells.Flush() // a builder cannot fail
	return text.String()
}

// A tour is one run of a program under one adapter.
type tour struct {
	t      *testing.T
	agent  *harness.TestAgent
	gdb    *judge
	random *rand.Rand
	counts map[string]int
	seen   map[uint64]bool // the places that have been compared
}

var (
	threadID      = regexp.MustCompile(`"currentThreadId":(\d+)`)
	variableLine  = regexp.MustCompile(`^(\S+)(?: \(.*?\))?: .*? = (.*?)(?: \[ref \d+\])?$`)
	moreVariables = regexp.MustCompile(`(?m)^\d+ more .*variablesReference=(\d+), start=(\d+)\)$`)
	registerText  = regexp.MustCompile(`(?m)^\$\w+ = (\w+)`)
)

func (r *tour) play(p program, command []string) {
	t, dir := r.t, r.t.TempDir()
	reply := r.agent.OK("start_debugging", harness.Args{"fileFullPath": command[0], "args": command[1:], "env": []string{"PYTHONHASHSEED=0"}})
	thread := threadID.FindStringSubmatch(r.agent.OK("debugger_getState", nil))
	if thread == nil {
		t.Fatalf("the program did not stop:\n%s", reply)
	}
	pid := must(strconv.Atoi(thread[1]))(t) // a process has the id of its first thread
	count := p.functions
	if *long {
		count = p.longFunctions
	}
	r.breakOnceIn(r.drawFunctions(command[0], count), filepath.Join(dir, "breakpoints"))
	for {
		reply = r.call("continue_execution", nil)
		if steps := r.random.IntN(mostSteps + 1); steps > 0 && !strings.Contains(reply, "Exited with") {
			reply = r.call("step_over", harness.Args{"count": steps})
		}
		if strings.Contains(reply, "Exited with") {
			if !strings.Contains(reply, "Exited with code 0") {
				t.Errorf("the program failed:\n%s", reply)
			}
			return
		}
		r.counts["stops"]++
		frames := r.frames()
		if at := r.compare(pid, dir, frames); at != 0 {
			// What we said before the move must be what gdb sees after it.
			r.call("debugger_executeLldbCommand", harness.Args{"command": fmt.Sprintf("breakpoint set --one-shot true --address %#x", at)})
			r.call("continue_execution", nil)
			frames[0].PC, frames[0].HasMoved = at, true
			r.compare(pid, dir, frames[:1])
		}
	}
}

func (r *tour) call(tool string, args harness.Args) string {
	began := time.Now()
	reply := r.agent.OK(tool, args)
	if took := time.Since(began); *notes && took > time.Second {
		r.t.Logf("slow: %s(%v) took %v: %.300s", tool, args, took, reply)
	}
	return reply
}

func (r *tour) drawFunctions(executable string, count int) []string {
	file := must(elf.Open(executable))(r.t)
	defer file.Close()
	const shortest = 64 // bytes of code; a shorter function has little to show
	var names []string
	for _, symbol := range must(file.Symbols())(r.t) {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && symbol.Size >= shortest && !strings.ContainsAny(symbol.Name, "'`\n") {
			names = append(names, symbol.Name)
		}
	}
	slices.Sort(names)
	r.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:min(count, len(names))]
}

// breakOnceIn uses LLDB's own breakpoints, as they take linker names and go when they are hit.
func (r *tour) breakOnceIn(functions []string, file string) {
	var commands strings.Builder
	for _, name := range functions {
		fmt.Fprintf(&commands, "breakpoint set --one-shot true --fullname '%s'\n", name)
	}
	check(r.t, os.WriteFile(file, []byte(commands.String()), 0o600))
	r.agent.OK("debugger_executeLldbCommand", harness.Args{"command": "command source --silent-run true " + strconv.Quote(file)})
}

// frames reads each frame that is at a new place.
func (r *tour) frames() (frames []frame) {
	stack := r.stack()
	for level, f := range stack {
		if !r.seen[f.PC] {
			r.readVariables(&f, level)
			frames = append(frames, f)
		}
	}
	for _, f := range stack {
		r.seen[f.PC] = true
	}
	return frames
}

// stack goes beyond deepestFrame only to finish a run of inlined calls.
func (r *tour) stack() (stack []frame) {
	for level := 0; ; level++ {
		reply := r.agent.Call("evaluate_expression", harness.Args{"frame": level, "expressions": []string{"$rip", "$rsp"}})
		registers := registerText.FindAllStringSubmatch(reply.Text, -1)
		if reply.IsError && level > 0 {
			return stack
		}
		if len(registers) != 2 {
			r.t.Fatalf("no registers in frame %d:\n%s", level, reply.Text)
		}
		f := frame{PC: must(strconv.ParseUint(registers[0][1], 0, 64))(r.t), SP: must(strconv.ParseUint(registers[1][1], 0, 64))(r.t)}
		inner := level - 1
		for ; inner >= 0 && stack[inner].PC == f.PC && stack[inner].SP == f.SP; inner-- {
			stack[inner].InlinedIn++
		}
		if level > deepestFrame && inner == level-1 {
			return stack
		}
		stack = append(stack, f)
	}
}

func (r *tour) readVariables(f *frame, level int) {
	heading, rest, _ := strings.Cut(r.call("get_variables_values", harness.Args{"frame": level, "depth": 4}), "\n")
	f.Heading = heading
	for more := moreVariables.FindStringSubmatch(rest); more != nil; {
		page := r.call("debugger_listVariables", harness.Args{"variablesReference": must(strconv.Atoi(more[1]))(r.t), "start": must(strconv.Atoi(more[2]))(r.t)})
		rest, more = strings.Replace(rest, more[0], page, 1), moreVariables.FindStringSubmatch(page)
	}
	for line := range strings.SplitSeq(rest, "\n") {
		if names, found := strings.CutPrefix(line, "Not declared yet: "); found {
			f.Undeclared = strings.Split(names, ", ")
		} else if parts := variableLine.FindStringSubmatch(line); parts != nil {
			f.Variables = append(f.Variables, variable{parts[1], parts[2]})
		} else if *notes && line != "" && line != "Locals: none" && !strings.HasPrefix(line, "This code") {
			r.t.Logf("not a variable: %s", line)
		}
	}
}

// compare has gdb judge the frames in the process as it is now, and returns the verdict's RetryAt.
func (r *tour) compare(pid int, dir string, frames []frame) uint64 {
	core := filepath.Join(dir, fmt.Sprint("core", r.counts["cores"])) // gdb caches a file by its name
	r.counts["cores"]++
	writeCore(r.t, r.agent, pid, core)
	v := r.gdb.compare(r.t, core, frames)
	check(r.t, os.Remove(core))
	for outcome, count := range v.Counts {
		r.counts[outcome] += count
	}
	for _, note := range v.Notes {
		if note.Outcome == "different" {
			r.t.Errorf("different: %s", note.Text)
		} else if *notes {
			r.t.Logf("%s: %s", note.Outcome, note.Text)
		}
	}
	return v.RetryAt
}
