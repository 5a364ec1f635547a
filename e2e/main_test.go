// Package e2e tests the built sidecar and the packed extension from outside.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var long = flag.Bool("long", false, "also run the slow tests, and each test on every route, build and version")

func onlyInLongMode(t *testing.T) {
	t.Helper()
	if !*long {
		t.Skip("it is slow, so it runs only with -long")
	}
}

var shared harness.SharedEditor

func TestMain(m *testing.M) {
	code := m.Run()
	if err := shared.Close(); err != nil {
		fmt.Fprintln(os.Stderr, "closing the shared editor:", err)
		code = 1
	}
	os.Exit(code)
}

// sharedEditor returns the person at a window that has the VSIX installed,
// default settings, no session and no breakpoints. Its tests cannot be parallel.
func sharedEditor(t *testing.T) *harness.Person {
	t.Helper()
	return shared.Use(t)
}
