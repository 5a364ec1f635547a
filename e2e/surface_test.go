package e2e

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// surfaceSnapshot is what the release offers its users. No flag rewrites it.
const surfaceSnapshot = "testdata/surface-1a9c670.txt"

// A surface is all that a version offers, by names such as "tool pause" or "setting mcpDebugger.port".
type surface map[string]surfacePart

type surfacePart struct {
	kind string
	// members are its arguments, fields, flags or allowed values.
	members map[string]surfaceMember
}

type surfaceMember struct {
	kind     string
	required bool
}

// isOutput reports whether the product writes the part, and its users only read it.
func isOutput(name string) bool { return strings.HasPrefix(name, "wire output ") }

// breaks lists the changes from an earlier surface that could break one of its users.
func (s surface) breaks(earlier surface) (problems []string) {
	for name, old := range earlier {
		now, found := s[name]
		if !found {
			problems = append(problems, name+" is gone")
			continue
		}
		if now.kind != old.kind {
			problems = append(problems, fmt.Sprintf("%s changed from (%s) to (%s)", name, old.kind, now.kind))
		}
		for _, problem := range now.breaks(old, isOutput(name)) {
			problems = append(problems, name+": "+problem)
		}
	}
	slices.Sort(problems)
	return problems
}

func (p surfacePart) breaks(earlier surfacePart, output bool) (problems []string) {
	for name, old := range earlier.members {
		switch now, found := p.members[name]; {
		case !found:
			problems = append(problems, name+" is gone")
		case now.kind != old.kind:
			problems = append(problems, fmt.Sprintf("%s changed from (%s) to (%s)", name, old.kind, now.kind))
		case now.required && !old.required:
			problems = append(problems, name+" has become required")
		case output && old.required && !now.required:
			problems = append(problems, name+" is no longer always sent")
		}
	}
	for name, now := range p.members {
		if _, found := earlier.members[name]; !found && now.required && !output {
			problems = append(problems, name+" is new, and required")
		}
	}
	return problems
}

// lines writes the surface as the snapshot has it: `name: kind { member: kind; required!: kind }`.
func (s surface) lines() (lines []string) {
	withKind := func(name, kind string) string { return strings.TrimSuffix(name+": "+kind, ": ") }
	for _, name := range slices.Sorted(maps.Keys(s)) {
		var members []string
		for _, key := range slices.Sorted(maps.Keys(s[name].members)) {
			member := s[name].members[key]
			if member.required {
				key += "!"
			}
			members = append(members, withKind(key, member.kind))
		}
		line := withKind(name, s[name].kind)
		if len(members) > 0 {
			line += " { " + strings.Join(members, "; ") + " }"
		}
		lines = append(lines, line)
	}
	return lines
}

func parseSurface(text string) surface {
	s := surface{}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		head, list, hasMembers := strings.Cut(strings.TrimSuffix(line, " }"), " { ")
		name, kind, _ := strings.Cut(head, ": ")
		s[name] = surfacePart{kind, map[string]surfaceMember{}}
		if !hasMembers {
			continue
		}
		for member := range strings.SplitSeq(list, "; ") {
			key, kind, _ := strings.Cut(member, ": ")
			key, required := strings.CutSuffix(key, "!")
			s[name].members[key] = surfaceMember{kind, required}
		}
	}
	return s
}

func releasedSurface(t *testing.T) surface {
	t.Helper()
	text, err := os.ReadFile(surfaceSnapshot)
	noError(t, err)
	return parseSurface(string(text))
}

func TestTheReleasedSurfaceIsKept(t *testing.T) {
	t.Parallel()
	sidecar, err := harness.Sidecar()
	noError(t, err)
	if problems := readSurface(t, harness.RepoPath(), sidecar).breaks(releasedSurface(t)); len(problems) > 0 {
		t.Errorf("these changes break users of the release (%s):\n%s", surfaceSnapshot, strings.Join(problems, "\n"))
	}
}

// An edit of the snapshot would otherwise hide a break.
func TestTheSurfaceSnapshotIsTheReleases(t *testing.T) {
	t.Parallel()
	release, err := harness.Released()
	noError(t, err)
	if diff := cmp.Diff(releasedSurface(t).lines(), readSurface(t, release.Source, release.Sidecar).lines()); diff != "" {
		t.Errorf("%s is not what the release offers (-snapshot +release):\n%s", surfaceSnapshot, diff)
	}
}

func TestWhatBreaksASurface(t *testing.T) {
	for _, c := range []struct{ earlier, now, want string }{
		{"tool a { x: string }", "tool a { x: string; y: integer }\ntool b { z!: string }", ""},
		{"tool a { x!: string }", "tool a { x: string }", ""},
		{"wire output A { x: string }", "wire output A { x: string; y!: string }", ""},
		{"tool a", "tool b", "tool a is gone"},
		{"setting a: string", "setting a: integer", "setting a changed from (string) to (integer)"},
		{"tool a { x: string }", "tool a", "tool a: x is gone"},
		{"tool a { x: string }", "tool a { x: integer }", "tool a: x changed from (string) to (integer)"},
		{"tool a { x: string }", "tool a { x!: string }", "tool a: x has become required"},
		{"tool a", "tool a { x!: string }", "tool a: x is new, and required"},
		{"wire output A { x!: string }", "wire output A { x: string }", "wire output A: x is no longer always sent"},
	} {
		if got := strings.Join(parseSurface(c.now).breaks(parseSurface(c.earlier)), "\n"); got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.earlier, c.now, got, c.want)
		}
	}
}
