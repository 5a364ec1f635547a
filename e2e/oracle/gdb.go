package oracle

import (
	"context"
	"fmt"
	"math/big"
	"os/exec"
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// consultGDB runs the program again under gdb for each stop that had wrong answers.
// Where gdb shows the same wrong value, the fault is in the debug information.
func (s *session) consultGDB(ctx context.Context) error {
	disputed := map[place][]*answer{}
	for i := range s.answers {
		if a := &s.answers[i]; a.verdict == wrong && a.origin != "returned" && a.part.expression != "" {
			disputed[a.place] = append(disputed[a.place], a)
		}
	}
	for at, answers := range disputed {
		var expressions []string
		for _, a := range answers {
			expressions = append(expressions, a.part.expression)
		}
		values, err := s.askGDB(ctx, at, expressions)
		if err != nil {
			return err
		}
		for i, a := range answers {
			if a.byGDB = values[i]; sameScalar(a.shown, a.byGDB, a.part.want) {
				a.verdict = misdescribed
			}
		}
	}
	return nil
}

func (s *session) askGDB(ctx context.Context, at place, expressions []string) ([]string, error) {
	gdb, err := harness.GDB.Path()
	if err != nil {
		return nil, err
	}
	const separator = "@value "
	args := []string{"-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex", "set startup-with-shell off"}
	commands := []string{"break " + s.location(at.site).String(), fmt.Sprint("ignore 1 ", at.visit-1), "run", fmt.Sprint("frame ", at.frame)}
	for _, expression := range expressions {
		commands = append(commands, `echo \n`+separator+`\ `, "output "+expression)
	}
	for _, command := range append(commands, `echo \n`) {
		args = append(args, "-ex", command)
	}
	output, err := exec.CommandContext(ctx, gdb, append(append(args, "--args", s.executable()), s.arguments()...)...).CombinedOutput()
	values := strings.Split(string(output), separator)[1:]
	if len(values) != len(expressions) {
		return nil, fmt.Errorf("gdb did not answer (%w):\n%s", err, output)
	}
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
	}
	return values, nil
}

// firstScalar matches the first number, string or name in a value of either debugger, after any brackets, member names and casts.
var firstScalar = regexp.MustCompile(`^(?:len \d+\+? |[\w:]+ = |[\w:<>]+ \{|\([^()]*\*\) |[\[{(])*?(?:(?:0x[0-9a-f]+ )?("[^"\\]*)|('[^']+')|(-?[\w.:+-]+)(?:$|[,)\]}(]| [^={"]))`)

func scalarOf(text string) string {
	found := firstScalar.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	if found[2] != "" {
		return fmt.Sprint(characterCode(strings.Trim(found[2], "'")))
	}
	if found[3] == "NULL" || found[3] == "nullptr" || found[3] == "null" {
		return "0x0"
	}
	return found[1] + found[3]
}

// sameScalar reports whether our text and gdb's begin with one value, and that is not the true one.
func sameScalar(ours, gdbs string, want *node) bool {
	for len(want.parts) > 0 && want.kind != "pointer" && want.kind != "text" {
		want = want.parts[0]
	}
	ours, gdbs = scalarOf(ours), scalarOf(gdbs)
	if ours == "" || strings.HasPrefix(want.String(), ours) && want.kind == "text" || judge(question{want: want}, ours).verdict != wrong {
		return false
	}
	if want.kind == "float" {
		return sameFloat(ours, gdbs, floatFormats[len(want.bytes())][1]+1)
	}
	return ours == gdbs
}

func sameFloat(a, b string, precision int) bool {
	x, _, errX := big.ParseFloat(a, 10, uint(precision), big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, uint(precision), big.ToNearestEven)
	return a == b || errX == nil && errY == nil && x.Cmp(y) == 0
}
