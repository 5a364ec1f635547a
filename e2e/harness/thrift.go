package harness

import (
	_ "embed"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Only tests take these short cuts, so that a benchmark measures what a user has.

//go:embed thrift.js
var thriftScript string

func (w *Window) injectThrift() error {
	if !testing.Testing() {
		return nil
	}
	_, err := chromedp.Call(w.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: thriftScript})
	return err
}

// CachedBytecode returns the variables with which a sidecar's debuggers cache their bytecode.
func CachedBytecode() []string { return bytecodeEnv("DEBUGGERMCP_") }

// bytecodeEnv turns on bytecode/sitecustomize.py.
func bytecodeEnv(prefix string) []string {
	if !testing.Testing() {
		return nil
	}
	return []string{prefix + "PYTHONPATH=" + RepoPath("e2e", "harness", "bytecode"), "HARNESS_BYTECODE=" + toolsPath("cache", "bytecode")}
}
