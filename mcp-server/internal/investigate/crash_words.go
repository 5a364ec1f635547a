package investigate

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// maxMessage is how many characters of the program's message a header holds.
const maxMessage = 400

// maxNullNames is how many null pointers a header names.
const maxNullNames = 3

// faultCodes words Linux's si_code for each fault. The script has -1 for one that it worked out, where a stub gave none.
var faultCodes = map[string]map[int]string{
	"SIGSEGV": {
		-1: "there is no readable memory at %s", 1: "nothing is mapped at %s", 2: "no permission for this access to %s",
		0x80: "invalid pointer or instruction; the processor gives no address",
	},
	"SIGBUS": {1: "misaligned access to %s", 2: "no memory or file backs %s", 0x80: "invalid pointer; the processor gives no address"},
	"SIGFPE": {
		1: "division by zero", 2: "integer overflow", 3: "floating-point division by zero", 4: "floating-point overflow",
		5: "floating-point underflow", 6: "inexact floating-point result", 7: "invalid floating-point operation",
	},
	"SIGILL": {1: "illegal instruction", 2: "illegal instruction, or a trap that the compiler put here"},
}

func (d *diagnosis) wordSignal(description string) {
	var words string
	switch {
	case d.Kind == indebugger.CrashStackOverflow:
		words = "stack overflow"
	case d.Kind == indebugger.CrashQuotient:
		words = "division overflow: the divisor is not zero, but the quotient does not fit"
	case d.Kind == indebugger.CrashTrap:
		words = "a trap that the compiler or a library put here"
	case d.Kind == indebugger.CrashJump:
		words = "jump to " + d.Address + ", where there is no code"
	case d.Kind == indebugger.CrashNull:
		words = "null pointer access at " + d.Address
	case d.Code != 0:
		words = strings.Replace(faultCodes[d.Signal][d.Code], "%s", d.Address, 1)
	case d.Signal == "SIGPIPE" && d.Raised: // the kernel sends it in the writer's name
		words = "broken pipe"
	case d.Raised:
		words = "raised by the program"
	case d.Sender != 0:
		words = fmt.Sprint("sent by process ", d.Sender)
	}
	if words == "" {
		_, words, _ = strings.Cut(description, d.Signal+": ")
	}
	d.cause = d.withMessage(strings.TrimSuffix(cmp.Or(d.Exception, d.Signal)+", "+words, ", "), d.Message)
	if d.Exception != "" && d.Kind != indebugger.CrashTrap {
		d.details = append(d.details, "The debugger takes this fault before it becomes a signal, so continuing repeats it, and no handler of the program's runs.")
	}
	if names := d.Null[:min(len(d.Null), maxNullNames)]; len(names) == 1 {
		d.cause += ": " + names[0] + " is NULL"
	} else if len(names) > 1 {
		d.cause += ": " + strings.Join(names, " and ") + " are NULL"
	}
}

// withMessage adds the program's own words, escaped so that they cannot start a line.
// If they are cut, the output that holds them stays in the report.
func (d *diagnosis) withMessage(cause, message string) string {
	if message = strings.TrimSpace(message); message == "" {
		return cause
	}
	var text strings.Builder
	for i, r := range []rune(message) {
		if i == maxMessage {
			d.retold = nil
			return cause + ": " + text.String() + "…"
		}
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			text.WriteString(strings.Trim(fmt.Sprintf("%q", r), "'"))
		} else {
			text.WriteRune(r)
		}
	}
	return cause + ": " + text.String()
}

func (d *diagnosis) pointToReport() {
	if len(d.retold) > 0 {
		d.details = append(d.details, fmt.Sprintf("Full report: get_output(start=%d)", d.retold[0].Number))
	}
}
