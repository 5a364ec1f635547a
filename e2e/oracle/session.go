package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// An answer is one value that the debugger showed, or refused to.
type answer struct {
	question
	judgement
	origin string // evaluated, listed or returned
	text   string
	byGDB  string // what gdb shows for the wrong part
	place
}

// A place is a frame at one of a run's stops.
type place struct {
	site, visit, frame int
}

// A session debugs one run of a program, and checks every stop.
type session struct {
	*build
	agent    *harness.Agent
	truth    string // the file that the program writes
	dataSeed uint64
	// prepare is called at the first stop.
	prepare func() error
	// emulate starts an arm64 program under QEMU, and returns its stub's address.
	emulate func(command ...string) string

	// gated counts the answers that a gate has too, and gateFaults has those in which it differs.
	gated      int
	gateFaults []string

	random  *rand.Rand
	read    int            // bytes of the file
	printed map[int]string // the last text of each probe
	pending []event        // the values for the next stop
	visits  map[int]int
	results map[int]string // the Returned line of each site
	answers []answer
}

// How much is asked. Fewer expressions to a call leave each more room.
const (
	partsOfEach   = 3
	wholesPerCall = 4
	partsPerCall  = 16
)

func (s *session) arguments() []string { return []string{s.truth, fmt.Sprint(s.dataSeed)} }

func (s *session) call(ctx context.Context, tool string, args harness.Args) (string, error) {
	reply, err := s.agent.Call(ctx, tool, args)
	if err == nil && reply.IsError {
		err = fmt.Errorf("%s failed: %s", tool, reply.Text)
	}
	return reply.Text, err
}

func (s *session) run(ctx context.Context) error {
	s.random = rand.New(rand.NewPCG(s.dataSeed, 0))
	s.printed, s.visits, s.results = map[int]string{}, map[int]int{}, map[int]string{}
	var breakpoints []string
	for site := range s.sites {
		breakpoints = append(breakpoints, s.location(site).String())
	}
	start := harness.Args{"fileFullPath": s.executable(), "breakpoints": breakpoints}
	if s.isARM64 {
		start["remote"] = s.emulate(append([]string{s.executable()}, s.arguments()...)...)
	} else {
		start["args"] = s.arguments()
	}
	report, err := s.call(ctx, "start_debugging", start)
	if err == nil && s.prepare != nil {
		err = s.prepare()
	}
	for err == nil && strings.Contains(report, "Stopped: breakpoint") {
		if err = s.stopped(ctx, report); err == nil {
			report, err = s.call(ctx, "continue_execution", nil)
		}
	}
	if err != nil {
		return err
	}
	if !strings.Contains(report, "code 0") {
		return fmt.Errorf("the program did not run to its end:\n%s", report)
	}
	_, err = s.catchUp(-1)
	return err
}

var topFrame = regexp.MustCompile(`(?m)^#0 .* at \S*main\.\w+:(\d+)`)

func (s *session) stopped(ctx context.Context, report string) error {
	found := topFrame.FindStringSubmatch(report)
	if found == nil {
		return fmt.Errorf("a stop is not in the program's source:\n%s", report)
	}
	line, _ := strconv.Atoi(found[1])
	isAtSite, err := s.catchUp(line)
	if !isAtSite || err != nil {
		return err
	}
	values := s.pending
	last := values[len(values)-1]
	s.pending, values = nil, values[:len(values)-1]
	at := place{site: last.number, visit: s.visits[last.number]}
	if s.sites[at.site].returns != "" {
		report, err := s.call(ctx, "step_out", nil)
		// A refusal leaves the result untold. CodeLLDB cannot find the caller of some optimised functions.
		if err != nil && !strings.Contains(err.Error(), "refused to move the program") {
			return fmt.Errorf("at %s: %w", s.location(at.site), err)
		}
		s.results[at.site] = lineAfter(report, "Returned: ")
		return nil
	}
	s.checkLocals(at, lineAfter(report, "Locals: "), values)
	return errors.Join(s.checkFrame(ctx, at, values), s.checkFrame(ctx, place{at.site, at.visit, 1}, values))
}

func lineAfter(report, prefix string) string {
	_, rest, _ := strings.Cut(report, "\n"+prefix)
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// catchUp reads what the program has printed since the last stop, and reports whether it has just reached a site on this line.
// An optimiser may spread a line over several places, and only the first after the site's announcement counts.
func (s *session) catchUp(line int) (bool, error) {
	data, err := os.ReadFile(s.truth)
	if err != nil {
		return false, err
	}
	text := string(data[s.read:])
	if line >= 0 && !strings.HasSuffix(text, "\n") {
		return false, nil
	}
	events, err := parseEvents(text)
	s.read = len(data)
	for i, e := range events {
		switch e.kind {
		case "before":
			s.printed[e.number], s.pending = e.words, append(s.pending, e)
		case "after":
			if e.words != s.printed[e.number] {
				return false, fmt.Errorf("the generator is at fault: %s changed across a stop", s.probes[e.number].expression)
			}
		case "returned":
			s.checkResult(e)
		case "reach":
			s.visits[e.number]++
			if i == len(events)-1 && s.location(e.number).Line == line {
				s.pending = append(s.pending, e)
				return true, nil
			}
			s.missed(e.number)
		}
	}
	return false, err
}

func (s *session) missed(site int) {
	for _, e := range s.pending {
		s.answers = append(s.answers, answer{
			question: question{s.probes[e.number].expression, e.value}, origin: "evaluated", place: place{site: site},
			judgement: judgement{verdict: cannotTell, reason: "the breakpoint was not hit"},
		})
	}
	s.pending = nil
}

var nonsense = regexp.MustCompile(`^<(corrupt|unreadable)`)

func (s *session) record(origin string, at place, q question, text string) {
	a := answer{question: q, origin: origin, text: text, place: at}
	if message, isError := strings.CutPrefix(text, "error: "); isError {
		a.judgement = judgeError(q, message)
	} else {
		a.judgement = judge(q, text)
	}
	// An optimised variable's location may hold nonsense, and then these are all that can be said.
	if s.isOptimised && origin != "returned" && a.verdict == wrong && nonsense.MatchString(a.shown) {
		a.judgement = judgement{verdict: cannotTell, reason: a.shown}
	}
	s.answers = append(s.answers, a)
}

func (s *session) checkResult(e event) {
	text := cmp.Or(s.results[e.number], "error: there is no Returned line")
	s.record("returned", place{site: e.number, visit: s.visits[e.number]}, question{"(" + s.sites[e.number].returns + ")", e.value}, text)
}

// checkLocals checks the list in a stop report. A generated variable that the program did not print there is not in scope.
func (s *session) checkLocals(at place, list string, values []event) {
	for list != "" {
		end := max(extent(list), 1)
		name, text, _ := strings.Cut(list[:end], " = ")
		list = strings.TrimPrefix(list[end:], ", ")
		i := slices.IndexFunc(values, func(e event) bool { return s.probes[e.number].expression == name && s.probes[e.number].frame == 0 })
		if i >= 0 {
			s.record("listed", at, question{name, values[i].value}, text)
		} else if isPlainName.MatchString(name) && !slices.Contains(s.statics, name) {
			s.record("listed", at, question{name, &node{kind: "not in scope"}}, text)
		}
	}
}

func (s *session) checkFrame(ctx context.Context, at place, values []event) error {
	var wholes, parts []question
	for _, e := range values {
		p := s.probes[e.number]
		if p.frame != at.frame {
			continue
		}
		q := question{p.expression, e.value}
		if len(q.want.parts) > 1 {
			wholes = append(wholes, q)
		} else {
			parts = append(parts, q)
		}
		if !p.isComputed {
			inner := q.inner(s.language.hasArrows)
			s.random.Shuffle(len(inner), func(i, j int) { inner[i], inner[j] = inner[j], inner[i] })
			parts = append(parts, inner[:min(len(inner), partsOfEach)]...)
		}
	}
	for _, batch := range slices.Concat(slices.Collect(slices.Chunk(wholes, wholesPerCall)), slices.Collect(slices.Chunk(parts, partsPerCall))) {
		if err := s.evaluate(ctx, at, batch); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) evaluate(ctx context.Context, at place, batch []question) error {
	var expressions []string
	for _, q := range batch {
		expressions = append(expressions, q.expression)
	}
	// With one that cannot fail, the reply is a list of results even if the others all do.
	reply, err := s.call(ctx, "evaluate_expression", harness.Args{"expressions": append(expressions, "0"), "frame": at.frame})
	if err != nil && strings.Contains(err.Error(), "has no frame #") { // CodeLLDB loses the callers of some optimised functions
		for _, q := range batch {
			s.record("evaluated", at, q, "error: the stack ends before this frame")
		}
		return nil
	} else if err != nil {
		return err
	}
	lines := strings.Split(reply, "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, expressions[0]) })
	if first < 0 || len(lines) <= first+len(batch) {
		return fmt.Errorf("the reply does not answer %q:\n%s", expressions, reply)
	}
	for i, q := range batch {
		rest, ok := strings.CutPrefix(lines[first+i], q.expression)
		if !ok {
			return fmt.Errorf("the reply does not answer %q:\n%s", q.expression, reply)
		}
		s.record("evaluated", at, q, strings.TrimPrefix(strings.TrimPrefix(rest, ": "), " = "))
	}
	if at.frame > 0 || s.isARM64 || s.prepare != nil {
		return nil
	}
	return s.compareWithGates(ctx, s.answers[len(s.answers)-len(batch):])
}
