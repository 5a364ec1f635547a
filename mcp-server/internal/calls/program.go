// Package calls makes sense of what probes record: the tree of a run's calls, their values, and where two runs part.
package calls

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// A Program is the functions that a recording is of.
type Program struct {
	*indebugger.Functions
	// Traits are known once the recording has been set up.
	Traits []probes.Traits

	byStart map[uint64]int
	lines   []func() debuginfo.Lines
}

// NewProgram takes what the script has found.
func NewProgram(found *indebugger.Functions) *Program {
	p := &Program{Functions: found, byStart: map[uint64]int{}}
	for i, function := range found.Functions {
		p.byStart[function.Ranges[0]] = i
	}
	for _, module := range found.Modules {
		p.lines = append(p.lines, sync.OnceValue(func() debuginfo.Lines { return debuginfo.LinesOf(module.Path, found.SourceMap) }))
	}
	return p
}

// Function returns the one with an index.
func (p *Program) Function(index int) *indebugger.Function { return &p.Functions.Functions[index] }

// Count is that of the functions, with the runtime's.
func (p *Program) Count() int { return len(p.Functions.Functions) }

// Name is a function's, as reports have it.
func (p *Program) Name(index int) string { return inspect.ShortFunctionName(p.Function(index).Name) }

// Label is its name where no place is shown beside that. GCC gives every lambda the same.
func (p *Program) Label(index int) string {
	name, function := p.Name(index), p.Function(index)
	if strings.HasPrefix(name, "operator()") && function.Path != "" {
		return fmt.Sprintf("%s@%s:%d", name, filepath.Base(function.Path), function.Line)
	}
	return name
}

// Place is where a function begins.
func (p *Program) Place(index int) indebugger.CodePlace {
	return indebugger.CodePlace{Function: p.Name(index), Path: p.Function(index).Path, Line: p.Function(index).Line}
}

// buildsOwn is what a compiler adds to a name, and need not add to it in another build.
var buildsOwn = regexp.MustCompile(`::h[0-9a-f]{16}$|__anon_\d+|\[[0-9a-f]{8,16}\]`)

// key is the same for a function in another build.
func (p *Program) key(index int) string {
	return buildsOwn.ReplaceAllString(p.Function(index).Name, "")
}

// keys tell namesakes apart by their files, whose names may otherwise differ between builds.
func (p *Program) keys() []string {
	keys, files := make([]string, p.Count()), map[string]map[string]bool{}
	for i := range keys {
		if keys[i] = p.key(i); files[keys[i]] == nil {
			files[keys[i]] = map[string]bool{}
		}
		files[keys[i]][p.Function(i).Path] = true
	}
	for i, key := range keys {
		if len(files[key]) > 1 {
			keys[i] += " " + filepath.Base(p.Function(i).Path)
		}
	}
	return keys
}

// functionAt returns the one that an address is in, or -1.
func (p *Program) functionAt(address uint64) int {
	return slices.IndexFunc(p.Functions.Functions, func(function indebugger.Function) bool {
		for part := range slices.Chunk(function.Ranges, 2) {
			if part[0] <= address && address < part[1] {
				return true
			}
		}
		return false
	})
}

// CallerAt describes the call that returns to an address. It is empty for code that is not recorded.
func (p *Program) CallerAt(returnAddress uint64) indebugger.CodePlace {
	index := p.functionAt(returnAddress - 1)
	if index < 0 {
		return indebugger.CodePlace{}
	}
	module := p.Function(index).Module
	line := p.lines[module]().At(returnAddress - 1 - p.Modules[module].Bias)
	return indebugger.CodePlace{Function: p.Name(index), Path: line.Path, Line: line.Number}
}

// linesOf lists a function's rows, at the addresses that the process has them.
func (p *Program) linesOf(index int) (rows debuginfo.Lines) {
	function := p.Function(index)
	bias := p.Modules[function.Module].Bias
	for part := range slices.Chunk(function.Ranges, 2) {
		for _, row := range p.lines[function.Module]().Within(part[0]-bias, part[1]-bias) {
			row.Address += bias
			rows = append(rows, row)
		}
	}
	return rows
}
