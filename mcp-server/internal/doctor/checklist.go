package doctor

import (
	"fmt"
	"io"
	"strings"
)

// A checklist prints results, and counts the failures.
type checklist struct {
	out      io.Writer
	failures int
}

func (c *checklist) heading(text string) { fmt.Fprintln(c.out, text) }

func (c *checklist) pass(format string, args ...any) { c.item("ok", fmt.Sprintf(format, args...)) }

// note is for what is absent but not needed.
func (c *checklist) note(format string, args ...any) { c.item("-", fmt.Sprintf(format, args...)) }

func (c *checklist) fail(cause, remedy string) {
	c.failures++
	c.item("FAIL", strings.TrimSpace(cause)+"\nRemedy: "+remedy)
}

func (c *checklist) item(mark, text string) {
	fmt.Fprintf(c.out, "  %-4s  %s\n", mark, strings.ReplaceAll(text, "\n", "\n        "))
}
