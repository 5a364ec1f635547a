package sessions

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

// Location is a place and a rule as the agent gave them, before the file has been looked for.
type Location struct {
	File     string
	Line     int
	Function string

	Condition, HitCondition, LogMessage string
}

var (
	// The file is the shortest that fits, since a condition may hold ":1" too. A column is ignored.
	fileAndLine = regexp.MustCompile(`(?s)^(.*?[^:]):(\d+)(?::\d+)?(?:\s+if\b\s*(.*))?$`)
	function    = regexp.MustCompile(`(?s)^(.+?)(?:\s+if\b\s*(.*))?$`)
	sourceName  = regexp.MustCompile(`(?i)[/\\]\w|\.(c|cc|cpp|cxx|h|hh|hpp|rs|zig|go|py)(:[^:]*)?$`)
	beforeIf    = regexp.MustCompile(`(?s)^(.+?)\s+if[\s(!*]`)
	emptyIf     = regexp.MustCompile(`\sif$`)
)

// ParseLocation reads "file:line" or a function's name, with an optional " if CONDITION".
func ParseLocation(text string) (Location, error) {
	text = strings.TrimSpace(text)
	var location Location
	if match := fileAndLine.FindStringSubmatch(text); match != nil && !hasFunctionsCondition(match[1]) {
		line, _ := strconv.ParseInt(match[2], 10, 32) // too large becomes the largest, which no file has
		location = Location{File: match[1], Line: int(line), Condition: match[3]}
	} else if match := function.FindStringSubmatch(text); match != nil && !sourceName.MatchString(match[1]) && strings.Trim(match[1], "0123456789:") != "" {
		location = Location{Function: match[1], Condition: match[2]}
	} else {
		return location, fmt.Errorf(`%.200q is not a location; write "file:line" or a function's name, then optionally " if CONDITION"`, text)
	}
	if location.Condition == "" && emptyIf.MatchString(text) {
		return location, fmt.Errorf("the location %.200q has nothing after its if; add the condition", text)
	}
	return location, nil
}

// hasFunctionsCondition recognises a function's name and the start of its condition, in which ":1" is no line.
func hasFunctionsCondition(file string) bool {
	match := beforeIf.FindStringSubmatch(file)
	return match != nil && !sourceName.MatchString(match[1])
}

const maxFunctionName = 1000

// place finds the location's file.
func (l Location) place(sources launch.Sources) (spec breakpoints.Spec, err error) {
	spec = breakpoints.Spec{Condition: l.Condition, HitCondition: l.HitCondition, LogMessage: l.LogMessage}
	switch {
	case l.Function != "" && l.Line == 0:
		// CodeLLDB would take "/re …" for a pattern.
		if spec.Function = strings.TrimSpace(l.Function); strings.HasPrefix(spec.Function, "/") {
			return spec, fmt.Errorf("%.200q is not a function's name; give one function by its name, with no pattern", spec.Function)
		}
		if len(spec.Function) > maxFunctionName {
			return spec, fmt.Errorf("the function's name has %d bytes and the limit is 1,000; leave out its template arguments and parameters", len(spec.Function))
		}
		return spec, nil
	case l.Function != "":
		return spec, errors.New("both function and line are given; keep one")
	case l.File == "" || l.Line < 1 || l.Line > math.MaxInt32:
		return spec, errors.New("the place is incomplete; give fileFullPath with a line from 1, or a function")
	}
	path, err := sources.Find(l.File)
	if spec.Path, spec.Line = inspect.RealPath(path), l.Line; spec.Path != path {
		spec.Spelling = path
	}
	return spec, err
}

// spec is place for a new breakpoint, which is checked too. syntax is that of the session that it is for.
func (l Location) spec(sources launch.Sources, syntax breakpoints.Syntax) (breakpoints.Spec, error) {
	spec, err := l.place(sources)
	if err != nil {
		return spec, err
	}
	if info, err := os.Stat(spec.Path); err == nil && len(inspect.SourceLines(spec.Path, spec.Line, spec.Line)) == 0 {
		if info.IsDir() {
			return spec, fmt.Errorf("%s is a folder; name a source file", l.File)
		}
		return spec, fmt.Errorf("%s has no line %d; check the number", l.File, l.Line)
	}
	return spec.Checked(adapter.SyntaxIn(spec.Path, syntax))
}

// checkLocations finds the faults that show without the program, so that no build is spent on them.
func (m *Manager) checkLocations(texts []string) error {
	if len(m.lasting())+len(texts) > breakpoints.Max {
		return errTooManyBreakpoints
	}
	for _, text := range texts {
		if _, err := ParseLocation(text); err != nil {
			return err
		}
	}
	return nil
}

func (m *Manager) locateAll(texts []string, sources launch.Sources, syntax breakpoints.Syntax) ([]breakpoints.Spec, error) {
	if err := m.checkLocations(texts); err != nil {
		return nil, err
	}
	var specs []breakpoints.Spec
	found := map[string]string{}
	for _, text := range texts {
		location, err := ParseLocation(text)
		if err != nil {
			return nil, err
		}
		name := location.File
		if path, known := found[name]; known && name != "" {
			location.File = path // looking a name up can mean reading the whole program
		}
		spec, err := location.spec(sources, syntax)
		if err != nil {
			return nil, err
		}
		spec.Lifetime, found[name] = breakpoints.ThisSession, spec.Spellings()[0]
		specs = append(specs, spec)
	}
	return specs, nil
}

// Locate resolves locations for a session.
func (m *Manager) Locate(session *debugger.Session, texts ...string) ([]breakpoints.Spec, error) {
	return m.locateAll(texts, m.sourcesOf(m.recordOf(session)), session.Profile.Syntax)
}

func (m *Manager) sourcesOf(r *record) launch.Sources {
	if r == nil {
		return launch.Sources{Workspace: m.Workspace}
	}
	sources := launch.Sources{Workspace: m.Workspace, Program: r.Program, Dir: r.Dir}
	if r.start != nil {
		sources = r.start.sources(m.Workspace)
	}
	sources.Reported = r.ReportedSources()
	return sources
}
