package launch

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
)

func compileZig(ctx context.Context, b sourceBuild) (product, error) {
	// Without -fllvm, LLDB finds no local variables.
	common := []string{"-fllvm", "-ODebug", "-femit-bin=" + b.output(), "--cache-dir", filepath.Join(b.scratch, "cache"), b.source}
	if b.test == "" {
		return b.compile(ctx, append([]string{"zig", "build-exe"}, common...)...)
	}
	// The filter takes any part of a test's symbol, which begins with the names of its file and containers.
	suffix := ".test." + b.test
	built, err := b.compile(ctx, append([]string{"zig", "test", "--test-no-exec", "--test-filter", suffix}, common...)...)
	if err != nil {
		return built, err
	}
	// Zig builds a program with no tests when the filter matches none.
	binary, _ := os.ReadFile(built.program)
	at := bytes.LastIndex(binary, []byte(suffix+"\x00"))
	if at < 0 {
		return built, fmt.Errorf("%s has no test %q; give its whole name", filepath.Base(b.source), b.test)
	}
	built.main = string(binary[bytes.LastIndexByte(binary[:at], 0)+1:at]) + suffix
	if runtime.GOOS == "darwin" {
		built.main = strings.TrimPrefix(built.main, "_") // Mach-O puts one before every symbol
	}
	source, _ := os.ReadFile(b.source) // Zig has just read it
	if others := otherZigTests(debuginfo.SymbolNames(built.program), suffix, built.main, string(source)); len(others) > 0 {
		built.notes = []string{fmt.Sprintf("Zig's filter cannot tell %s from %s, which runs too.", built.main, quoteNames(others))}
	}
	return built, nil
}

// otherZigTests returns those that the filter has let in beside the wanted one.
// What a test declares is named after it, so only the source tells that from a test with a dot in its name.
func otherZigTests(symbols []string, filter, wanted, source string) []string {
	matching := those(symbols, func(symbol string) bool { return strings.Contains(symbol, filter) })
	return those(matching, func(symbol string) bool {
		isDeclaredIn := func(test string) bool {
			return strings.HasPrefix(symbol, test+".") || strings.HasPrefix(symbol, test+"__")
		}
		_, name, _ := strings.Cut(symbol, ".test.")
		return symbol != wanted && (strings.Contains(source, `test "`+name+`"`) || !slices.ContainsFunc(matching, isDeclaredIn))
	})
}
