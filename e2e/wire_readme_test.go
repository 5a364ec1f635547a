package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// The comparison is exact, so this also shows that a client without hello gets
// the base fields and events and nothing more.
func TestWireReadmeExamplesReplay(t *testing.T) {
	person := sharedEditor(t).NewWindow() // The examples show a window without earlier sessions.
	program := harness.MustCompile(t, person.Folder, "cart.c")
	at := program.MustMark(t, "print")
	person.SetBreakpoint(at)
	actions := map[string]func(){
		"The person presses F5.":             func() { person.Debug(harness.LLDB(program.Path)) },
		"The person presses F10.":            func() { person.StepOver() },
		"The person presses Continue.":       func() { person.AwaitStop(); person.Resume() },
		"The person removes the breakpoint.": func() { person.RemoveBreakpoint(at) },
		"The person sets access to inspect.": func() { person.SetSettings(harness.Settings{"mcpDebugger.access": "inspect"}) },
		"The person cancels the call.": func() {
			person.RunCommand(focusAgents)
			noError(t, person.ClickIn(harness.AgentsView, "Tracing cart.c", button("Cancel Call")))
		},
	}
	values := placeholders{"<folder>": person.Folder, "<file>": at.File, "<line>": float64(at.Line), "<program>": program.Path}
	client := dialWindow(t, person)

	skipping := false
	for _, step := range readmeSteps(t) {
		switch kind, text, _ := strings.Cut(step, " "); {
		case kind == "→":
			client.send(values.fill(parseExample(t, text), nil))
		case kind == "…":
			skipping = true
		case kind == "←":
			values.await(client, text, skipping)
			skipping = false
		case kind == "#" && actions[text] != nil:
			actions[text]()
		default:
			t.Fatalf("the README has a step that this test cannot play: %s", step)
		}
	}
	client.wantNoEvents()
}

func TestWireReadmeCoversTheSchema(t *testing.T) {
	var schema struct {
		Defs map[string]struct {
			Required []string `json:"required"`
			Enum     []string `json:"enum"`
		} `json:"$defs"`
	}
	if err := json.Unmarshal([]byte(protocolFile(t, "schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	examples := strings.Join(readmeSteps(t), "\n")
	for _, list := range []struct {
		names               []string
		text, before, after string
	}{
		{schema.Defs["Commands"].Required, examples, `"type": "` + protocol.TypeRequest + `", "command": "`, `"`},
		{schema.Defs["Events"].Required, examples, `"event": "`, `"`},
		{schema.Defs["Code"].Enum, protocolFile(t, "README.md"), "\n| `", "` |"},
	} {
		if len(list.names) == 0 {
			t.Errorf("schema.json has no names to look for after %q", list.before)
		}
		for _, name := range list.names {
			if want := list.before + name + list.after; !strings.Contains(list.text, want) {
				t.Errorf("protocol/README.md lacks %s", want)
			}
		}
	}
}

func protocolFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(harness.RepoPath("protocol", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// readmeSteps returns the lines of the README's wire blocks, each joined with its indented continuation.
func readmeSteps(t *testing.T) []string {
	t.Helper()
	var steps []string
	for _, block := range regexp.MustCompile("(?s)```wire\n(.*?)```").FindAllStringSubmatch(protocolFile(t, "README.md"), -1) {
		joined := strings.ReplaceAll(block[1], "\n ", " ")
		steps = append(steps, strings.FieldsFunc(joined, func(r rune) bool { return r == '\n' })...)
	}
	if len(steps) == 0 {
		t.Fatal("protocol/README.md has no examples")
	}
	return steps
}

func parseExample(t *testing.T, text string) wireMessage {
	t.Helper()
	return wireAs[wireMessage](t, json.RawMessage(text))
}

// placeholders holds the value of each "<name>" that has been seen.
type placeholders map[string]any

// await reads the message that example shows. When skipping, it passes over other events.
func (p placeholders) await(client *wireClient, example string, skipping bool) {
	t := client.t
	t.Helper()
	for {
		got, trial := client.read(), maps.Clone(p)
		diff := cmp.Diff(trial.fill(parseExample(t, example), got), got)
		if diff != "" && skipping && got["type"] == protocol.TypeEvent {
			t.Logf("skipped %v", got)
			continue
		}
		if diff != "" {
			t.Errorf("%s\n(-README +window):\n%s", example, diff)
		}
		maps.Copy(p, trial)
		return
	}
}

// fill returns example with its placeholders replaced. A "…", and a "<name>" at
// its first use, take the value that actual has in the same place.
func (p placeholders) fill(example, actual any) any {
	switch example := example.(type) {
	case wireMessage:
		fields, _ := actual.(wireMessage)
		for name, value := range example {
			example[name] = p.fill(value, fields[name])
		}
	case []any:
		items, _ := actual.([]any)
		for i := range example {
			var item any
			if i < len(items) {
				item = items[i]
			}
			example[i] = p.fill(example[i], item)
		}
	case string:
		if example == "…" && actual != nil {
			return actual
		}
		if strings.HasPrefix(example, "<") && p[example] == nil {
			p[example] = actual
		}
		if p[example] != nil {
			return p[example]
		}
	}
	return example
}
