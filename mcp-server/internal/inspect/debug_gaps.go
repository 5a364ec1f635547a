package inspect

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

const (
	noDebugInfo = "This code has no debug information, so no source or variables. "
	withG       = "with -g (Rust: -g, or debug = true in the Cargo profile; Zig: -ODebug -fllvm)"
)

// packaged matches the binaries that a Linux distribution installs.
var packaged = regexp.MustCompile(`^/(usr/)?(s?bin|lib(32|64|exec)?)/`)

// ofMacOS matches the binaries that are part of that system.
var ofMacOS = regexp.MustCompile(`^/(System/|usr/lib/(dyld|.*\.dylib)$)`)

// explainGap says why a frame has no variables, and what would give it some.
func explainGap(gap indebugger.DebugGap) string {
	name := filepath.Base(gap.Binary)
	switch gap.Kind {
	case indebugger.GapGenerated:
		return noDebugInfo + "It was not compiled from the program's sources."
	case indebugger.GapSplitFile:
		return explainSplitFile(gap)
	case indebugger.GapLinesOnly:
		return "This code's debug information has lines but leaves out variables, as -g1, line-tables-only and Rust's debug = 1 do. " +
			"Rebuild it with plain -g (Rust: debug = true)."
	case indebugger.GapUnit:
		if packaged.MatchString(gap.Binary) {
			return noDebugInfo + "That of " + name + " leaves it out."
		}
		return noDebugInfo + "Other parts of " + name + " have some; rebuild this one " + withG + "."
	default:
		return noDebugInfo + explainBinary(gap.Binary, gap.Kind == indebugger.GapWithheld)
	}
}

func explainSplitFile(gap indebugger.DebugGap) string {
	problem := "is missing"
	if archive, _, _ := strings.Cut(gap.File, ".a("); isFile(gap.File) || isFile(archive+".a") {
		problem = "is from another build"
	}
	text := fmt.Sprintf("This code's variables are described in %s, which %s. Put back the one that was built with it", gap.File, problem)
	if filepath.Ext(gap.File) == ".dwo" {
		text += fmt.Sprintf(", or its package %s.dwp", gap.Binary)
	} else {
		text += fmt.Sprintf(", or its bundle %s.dSYM", gap.Binary)
	}
	return text + ", or build again; then call restart_debugging."
}

// explainBinary is for one that the debugger has no debug information for at all.
func explainBinary(path string, withheld bool) string {
	name, separate := filepath.Base(path), debuginfo.SeparateFileOf(path)
	const otherAdapter = `this LLDB would lose callers with it; adapter="lldb-dap" reads it, from version 21`
	switch {
	case ofMacOS.MatchString(path):
		return name + " is part of macOS, which comes without any."
	case separate.Found != "" && withheld:
		return fmt.Sprintf("The debug file of %s is installed, but not used, as %s.", name, otherAdapter)
	case separate.Found != "" && separate.IsEmpty:
		return fmt.Sprintf("Nor has its debug file %s; rebuild it %s.", separate.Found, withG)
	case separate.Found != "":
		return fmt.Sprintf("The debugger has not read its debug file %s; call restart_debugging if that is new.", separate.Found)
	case packaged.MatchString(path):
		advice := fmt.Sprintf("%s comes from a package; install that package's debug package (-dbgsym or -dbg on Debian and Ubuntu, -debuginfo on Fedora)", name)
		if separate.Mismatched != "" {
			advice += fmt.Sprintf(" in the same version, as %s is from another", separate.Mismatched)
		}
		if withheld {
			advice += ". But " + otherAdapter
		}
		return advice + "."
	case separate.Mismatched != "":
		return fmt.Sprintf("The debug file %s is from another build of %s; put the right one there, then call restart_debugging.", separate.Mismatched, name)
	case separate.Linked != "":
		return fmt.Sprintf("The debug file of %s is missing; put it at %s, then call restart_debugging.", name, separate.Linked)
	case separate.IsStripped:
		return fmt.Sprintf("%s is stripped; debug the copy from before that, or rebuild it %s and without -s or strip.", name, withG)
	default:
		return fmt.Sprintf("Rebuild %s %s.", name, withG)
	}
}

// explainNoSource is explainGap for an adapter that does not say which binary a frame is in.
func explainNoSource(program string) string {
	if separate := debuginfo.SeparateFileOf(program); program != "" && separate.IsNeeded && separate.Found == "" {
		return noDebugInfo + explainBinary(program, false)
	}
	return noDebugInfo + "If it is yours, rebuild it " + withG + "; a system library needs its debug package."
}
