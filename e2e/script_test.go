package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var update = flag.Bool("update", false, "write the golden transcripts from the codelldb route")

// A route is a way for the sidecar to reach a debugger.
type route struct {
	name string
	// adapter is nil for the editor.
	adapter *harness.Tool
}

// isARM64 reports whether its programs are built for that processor, and run under QEMU.
func (r route) isARM64() bool { return strings.HasPrefix(r.name, "arm64-") }

var (
	onCodeLLDB = route{"codelldb", &harness.CodeLLDB}
	onLLDBDAP  = route{"lldb-dap", &harness.LLDBDAP}
	inEditor   = route{"editor", nil}
)

// A script is an agent in a workspace. It keeps a transcript of the calls made with say.
type script struct {
	*harness.TestAgent
	t      *testing.T
	route  route
	folder string
	// person is nil on a headless route.
	person *harness.Person
	// emulator is nil unless the route is arm64's.
	emulator *harness.Emulator
	// program is the one that was built last.
	program    *harness.Program
	transcript strings.Builder
}

func (r route) begin(t *testing.T, customize ...func(*harness.AgentOptions)) *script {
	t.Helper()
	s := &script{t: t, route: r}
	var options harness.AgentOptions
	if r.adapter == nil {
		s.person = sharedEditor(t)
		s.folder, options.Home = s.person.Folder, s.person.Editor.Home
	} else {
		path, err := r.adapter.Path()
		if err != nil {
			t.Fatal(err)
		}
		s.folder, options.Env = harness.MustWorkspace(t), []string{"DEBUGGERMCP_ADAPTER=" + path}
	}
	options.Dir = s.folder
	withCompilers(t, &options)
	for _, change := range customize {
		change(&options)
	}
	s.TestAgent = harness.MustStartAgent(t, options)
	if r.isARM64() {
		s.emulator = s.UseQEMU(s.folder)
	}
	return s
}

// onRoutes is onEveryRoute, but that the short mode lets the test's name choose one of the two headless adapters.
// Naming a subtest in -run plays both.
func onRoutes(t *testing.T, routes []route, test func(*testing.T, route)) {
	isNamed := strings.Contains(flag.Lookup("test.run").Value.String(), "/")
	if !*long && !*update && !isNamed && slices.Contains(routes, onCodeLLDB) && slices.Contains(routes, onLLDBDAP) {
		spared := headlessRoutes[crc32.ChecksumIEEE([]byte(t.Name()))%2]
		routes = slices.DeleteFunc(slices.Clone(routes), func(r route) bool { return r == spared })
	}
	onEveryRoute(t, routes, test)
}

// onEveryRoute runs a test once on each route. Headless runs overlap; the editor is shared.
func onEveryRoute(t *testing.T, routes []route, test func(*testing.T, route)) {
	for _, r := range routes {
		t.Run(r.name, func(t *testing.T) {
			if r.adapter != nil {
				t.Parallel()
			}
			test(t, r)
		})
	}
}

var (
	headlessRoutes = []route{onCodeLLDB, onLLDBDAP}
	allRoutes      = []route{onCodeLLDB, onLLDBDAP, inEditor}
)

// build compiles a fixture, and returns its path in the workspace.
func (s *script) build(fixture string, flags ...string) string {
	s.t.Helper()
	compile := harness.MustCompile
	if s.route.isARM64() {
		compile = harness.MustCompileForARM64
	}
	s.program = compile(s.t, s.folder, fixture, flags...)
	relative, _ := filepath.Rel(s.folder, s.program.Path)
	return relative
}

// compiler returns the path of GCC or G++, for the route's processor.
func (s *script) compiler(tool harness.Tool) string {
	s.t.Helper()
	if s.route.isARM64() {
		tool, _, _ = harness.ForARM64(tool)
	}
	path, err := tool.Path()
	s.must(err)
	return path
}

// at returns the location of a marker, as an agent writes it.
func (s *script) at(mark string) string {
	s.t.Helper()
	place := s.program.MustMark(s.t, mark)
	return fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line)
}

// line returns the arguments that name a marker's line, with more added.
func (s *script) line(mark string, more args) args {
	s.t.Helper()
	place := s.program.MustMark(s.t, mark)
	all := args{"fileFullPath": filepath.Base(place.File), "line": place.Line}
	maps.Copy(all, more)
	return all
}

// runTo builds a fixture and starts it, to stop at a marker.
func (s *script) runTo(fixture, mark string) string {
	s.t.Helper()
	return s.say("start_debugging", args{"fileFullPath": s.build(fixture), "breakpoints": []string{s.at(mark)}})
}

func (s *script) record(tool string, arguments args, reply string) string {
	var shown strings.Builder
	if len(arguments) > 0 {
		encoder := json.NewEncoder(&shown)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(arguments)
	}
	fmt.Fprintf(&s.transcript, "%s\n%s\n\n", strings.TrimSpace("→ "+tool+" "+shown.String()), reply)
	return reply
}

// say makes a call that must succeed, for the transcript.
func (s *script) say(tool string, arguments args) string {
	s.t.Helper()
	return s.record(tool, arguments, s.OK(tool, arguments))
}

// refused makes a call that must fail, for the transcript.
func (s *script) refused(tool string, arguments args) string {
	s.t.Helper()
	return s.record(tool, arguments, s.Fails(tool, arguments))
}

// varying matches what differs between routes, runs and C libraries.
var varying = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`0x[0-9a-f]{5,}`), "0xADDR"},
	{regexp.MustCompile(`(?m)^(Stopped: .*) \(thread \d+\)$`), "$1"},
	{regexp.MustCompile(`([tT]hread(?:s|Id=| id)? ?)\d{2,}`), "${1}TID"},
	{regexp.MustCompile(`\bs\d+\b`), "sN"},
	{regexp.MustCompile(` \(editor, codelldb\)`), ""},
	{regexp.MustCompile(`\+\d+ library frames?`), "+N library frames"},
	{regexp.MustCompile(` ?// @mark:[\w-]+`), ""},
}

func (s *script) scrubbed(text string) string {
	text = strings.ReplaceAll(text, s.folder, "WORKSPACE")
	for _, v := range varying {
		text = v.pattern.ReplaceAllString(text, v.with)
	}
	return text
}

// matchGolden compares the transcript with the one that all routes share.
func (s *script) matchGolden(name string) {
	s.t.Helper()
	got, path := s.scrubbed(s.transcript.String()), filepath.Join("testdata", "golden", name+".txt")
	if *update && s.route == onCodeLLDB {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			s.t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		s.t.Fatalf("%v; write it with: go test ./e2e -run 'TestScenarios/.*/codelldb' -update", err)
	}
	if s.route.isARM64() {
		want, got = []byte(forARM64(string(want))), forARM64(got)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		s.t.Errorf("the transcript differs from %s (-want +got):\n%s", path, diff)
	}
}

// must fails the test on an error from setting it up.
func (s *script) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

var errNotYet = errors.New("not yet")

// inBackground makes a call that waits, and delivers its reply.
func (s *script) inBackground(tool string, arguments args) <-chan harness.Reply {
	replied := make(chan harness.Reply, 1)
	go func() {
		reply, err := s.Agent.Call(s.t.Context(), tool, arguments)
		if err != nil {
			reply = harness.Reply{Text: err.Error(), IsError: true}
		}
		replied <- reply
	}()
	return replied
}
