package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// startAccents builds accents.c in a folder with an accent, and runs it to its second sum.
func (s *script) startAccents() string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "programs", "accents.c"))
	s.must(err)
	source := s.write("prøjet/café.c", string(text))
	s.program = &harness.Program{Source: source, Path: strings.TrimSuffix(source, ".c")}
	s.gcc(filepath.Dir(source), source, "-o", s.program.Path)
	stop := s.OK("start_debugging", args{
		"where": "headless", "fileFullPath": s.program.Path, "workingDirectory": filepath.Dir(source), "stdin": "é\n",
		"args": []string{"ärg☃"}, "env": []string{"GREETING=grüß"}, "breakpoints": []string{s.at("add") + " if número == 1"},
	})
	mustSay(s.t, stop, "añadir at prøjet/café.c:", `número = 1, texto = "naïve ☃", maß = {höhe = 1}`, "got ärg☃ and grüß")
	return stop
}

func folderNamed(t *testing.T, name string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), name)
	noError(t, os.Mkdir(folder, 0o700))
	return folder
}

var localeVariable = regexp.MustCompile(`locale: (.*)`)

func TestAccentsWithoutAUTF8Locale(t *testing.T) {
	onlyInLongMode(t)
	for name, locale := range map[string][]string{"none": nil, "LANG": {"LANG=C"}, "LC_ALL": {"LC_ALL=C"}} {
		t.Run(name, func(t *testing.T) {
			onRoutes(t, []route{onCodeLLDB, onLLDBDAP, onGDB}, func(t *testing.T, r route) {
				s := r.begin(t, func(o *harness.AgentOptions) {
					o.Bare, o.Home, o.Env = true, folderNamed(t, "hömé"), slices.Concat(o.Env, locale)
					if r != onGDB {
						o.Env = append(o.Env, "TMPDIR="+folderNamed(t, "tëmp"))
					}
				})
				var inherited []string
				for _, match := range localeVariable.FindAllStringSubmatch(s.startAccents(), -1) {
					inherited = append(inherited, match[1])
				}
				if !slices.Equal(inherited, locale) {
					t.Errorf("the program's locale is %q, want %q", inherited, locale)
				}
				accentsSurvive(s)
			})
		})
	}
}

func accentsSurvive(s *script) {
	s.OK("add_logpoint", s.line("added", args{"logMessage": "süm ☃ {zähler}"}))
	mustSay(s.t, s.OK("evaluate_expression", args{"expression": "sizeof(struct größe)"}), "= 4")
	if s.onLLDB() {
		trace := s.OK("trace_execution", args{"locations": []string{"añadir"}, "expressions": []string{"texto", "número"}, "maxHits": 2})
		mustSay(s.t, trace, `2 | "naïve ☃" | 3`)
		mustSay(s.t, s.OK("find_writes", args{"expression": "zähler"}), "by añadir at prøjet/café.c:", "maß = {höhe = 2}")
	}
	mustSay(s.t, s.OK("continue_execution", nil), "null pointer", "niño = NULL", "süm ☃ 15")
}

func withoutHOME(t *testing.T) func(*harness.AgentOptions) {
	t.Helper()
	sidecar, err := harness.Sidecar()
	noError(t, err)
	return func(o *harness.AgentOptions) { o.Binary, o.Flags = "env", []string{"-u", "HOME", sidecar} }
}

func TestLaunchesWithoutAUsableHome(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		// This one does install the script in the account's own home folder.
		s := r.begin(t, withoutHOME(t))
		mustSay(t, s.startAccents(), "home [(null)]")

		// Not even root can make a folder under a device.
		temporary := t.TempDir()
		s = r.begin(t, func(o *harness.AgentOptions) { o.Env = append(o.Env, "HOME="+os.DevNull, "TMPDIR="+temporary) })
		mustSay(t, s.startAccents(), "home ["+os.DevNull+"]")
		mustSay(t, s.Stderr(), "the LLDB script is in the temporary folder", temporary)
	})
}

func TestSetupWithoutHOME(t *testing.T) {
	mustSay(t, wantExit(t, 0, []string{"HOME="}, "setup", "vscode", "--print"), "mcp.json")
}
