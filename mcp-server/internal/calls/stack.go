package calls

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// A frame is a call in progress.
type frame struct {
	function           int
	address, returnsTo uint64
	// number counts the thread's calls before it. position is for the stack's owner.
	number   int
	position int
	// isTail is set if the frame below jumped to it, and so ends with it.
	isTail bool
}

// An ending is how a call ended: with a result, unseen, or with some words.
type ending struct {
	hasResult bool
	result    []uint64
	words     string
}

// A stack works out one thread's calls in progress. Only those that return are recorded as ending, so the stack pointer tells of the rest.
type stack struct {
	program *Program
	frames  []frame
	calls   int
	// escape says what is leaving the calls that began before the one numbered escapeAt.
	escape   string
	escapeAt int
	// ended is called for each call that ends, with its frame off the stack.
	ended func(frame, ending)
}

// otherStack is a distance beyond which a frame is taken to be on a stack of its own, as a signal's handler may be.
const otherStack = 64 << 20

func (s *stack) top() *frame { return &s.frames[len(s.frames)-1] }

func (s *stack) pop(how ending) {
	left := *s.top()
	s.frames = s.frames[:len(s.frames)-1]
	if how.hasResult && left.number < s.escapeAt {
		s.escape = ""
	}
	s.ended(left, how)
}

func (s *stack) isEscaped(call *frame) bool { return s.escape != "" && call.number < s.escapeAt }

// unwindTo ends the calls that a stack pointer has left.
func (s *stack) unwindTo(pointer uint64) {
	for len(s.frames) > 0 && pointer-s.top().address < otherStack {
		s.popUnseen()
	}
}

func (s *stack) popUnseen() {
	switch top := s.top(); {
	case s.isEscaped(top):
		s.pop(ending{words: s.escape})
	case s.program.Traits[top.function].MayLeaveUnseen:
		s.pop(ending{})
	default:
		s.pop(ending{words: "did not return"})
	}
}

// enter reports whether the record begins a call, which is then on top.
func (s *stack) enter(record *probes.Record) bool {
	function, isTail := record.Probe/2, false
	role := s.program.Function(function).Role
	for len(s.frames) > 0 && record.Frame-s.top().address < otherStack {
		if top := s.top(); top.address == record.Frame && top.returnsTo == record.Return && role == "" {
			traits := &s.program.Traits[top.function]
			if top.function == function && traits.LoopsToStart && !s.isEscaped(top) {
				return false
			}
			isTail = slices.Contains(traits.TailCalls, s.program.Function(function).Ranges[0]) || (traits.MayJumpAnywhere && top.function != function)
			if isTail {
				break
			}
		}
		s.popUnseen()
	}
	if role != "" {
		s.escape, s.escapeAt = s.program.escapeOf(function, record.Values), s.calls
		return false
	}
	s.frames = append(s.frames, frame{function: function, address: record.Frame, returnsTo: record.Return, number: s.calls, isTail: isTail})
	s.calls++
	return true
}

// leave reports whether the record ends a call that was seen to begin.
func (s *stack) leave(record *probes.Record) bool {
	function, address := record.Probe/2, record.Frame&^1
	for len(s.frames) > 0 && address-s.top().address < otherStack {
		if top := *s.top(); top.function == function && top.address == address {
			s.pop(ending{hasResult: !record.IsJump(), result: record.Values})
			for top.isTail {
				top = *s.top()
				how := s.program.passedOn(function, top.function, record.Values)
				how.hasResult = how.hasResult && !record.IsJump()
				s.pop(how)
			}
			return true
		}
		s.popUnseen()
	}
	return false
}

// passedOn gives a function the result of one that it jumped to.
func (p *Program) passedOn(from, to int, result []uint64) ending {
	given, taken := p.Function(from).Result, p.Function(to).Result
	if taken == nil {
		return ending{hasResult: true}
	}
	return ending{hasResult: given != nil && given.Layout == taken.Layout && slices.Equal(given.Pieces, taken.Pieces), result: result}
}

func (p *Program) escapeOf(function int, words []uint64) string {
	switch runtime := p.Function(function); {
	case runtime.Role == indebugger.Catches:
		return ""
	case runtime.Role == indebugger.Jumps:
		return "was left by longjmp"
	case len(runtime.Arguments) > 0:
		data, form, _ := p.valueIn(words, &runtime.Arguments[0])
		class := string(data.copied(&form.Parts[0]))
		name, isWhole := data.cString(&form.Parts[1])
		if class == "MOZ\x00RUST" || class == "TSUR\x00ZOM" {
			return "panicked"
		} else if strings.HasPrefix(class, "\x00++C") && isWhole {
			return strings.TrimSpace("threw " + typeName(string(name)))
		}
	}
	return "threw"
}

var (
	builtInTypes = map[string]string{"i": "int", "l": "long", "j": "unsigned", "m": "unsigned long", "d": "double", "c": "char", "PKc": "const char *"}
	countedName  = regexp.MustCompile(`^\d+`)
)

// typeName demangles a class's name as far as its template arguments. It is empty for the rarer types.
func typeName(mangled string) string {
	if name, found := builtInTypes[mangled]; found {
		return name
	}
	var parts []string
	rest, isStandard := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(mangled, "*"), "N"), "St")
	if isStandard {
		parts = []string{"std"}
	}
	for digits := countedName.FindString(rest); digits != ""; digits = countedName.FindString(rest) {
		length, _ := strconv.Atoi(digits)
		if rest = rest[len(digits):]; length > len(rest) {
			return ""
		}
		if part := rest[:length]; !strings.HasPrefix(part, "_GLOBAL__N") && part != "__1" && part != "__cxx11" {
			parts = append(parts, part)
		}
		rest = rest[length:]
	}
	if strings.HasPrefix(rest, "I") && len(parts) > 0 {
		parts[len(parts)-1] += "<…>"
	}
	return strings.Join(parts, "::")
}
