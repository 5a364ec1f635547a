package launch

import (
	"bytes"
	"debug/elf"
	"os"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// sanitizerDefaults holds what each sanitizer needs under a debugger. The leak check traces the
// program, which a traced program cannot do, so it would fail a clean run. Aborting makes sure of
// a stop where LLDB does not recognise the runtime.
var sanitizerDefaults = []struct{ marker, variable, options string }{
	{"__asan_init", "ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1"},
	{"liblsan.so", "LSAN_OPTIONS", "detect_leaks=0"},
}

// addSanitizerOptions puts our options before the user's own, since the last one counts.
func addSanitizerOptions(plan adapter.Launch) {
	names := symbolNames(plan.Program)
	for _, sanitizer := range sanitizerDefaults {
		if !bytes.Contains(names, []byte(sanitizer.marker)) {
			continue
		}
		own, given := plan.Env[sanitizer.variable]
		if !given {
			own = os.Getenv(sanitizer.variable)
		}
		plan.Env[sanitizer.variable] = strings.TrimSuffix(sanitizer.options+":"+own, ":")
	}
}

// symbolNames returns the string tables of an ELF program, and nothing for any other file.
func symbolNames(program string) (names []byte) {
	file, err := elf.Open(program)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	for _, name := range []string{".dynstr", ".strtab"} {
		if section := file.Section(name); section != nil {
			data, _ := section.Data() // a damaged table only hides the sanitizer
			names = append(names, data...)
		}
	}
	return names
}
